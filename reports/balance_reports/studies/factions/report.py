"""The report on whether the factions are level, and who beats whom."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance_reports.evidence.factions import FactionSums
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import brief
from balance_reports.page.prose import listed, percentages, upper_first
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Statement
from balance_reports.sections.basis import keep_only_tables, new_report
from balance_reports.sections.checks import add_checks
from balance_reports.sections.networks import add_networks
from balance_reports.stats.estimates import FEW_GAMES
from balance_reports.stats.verdicts import seat_verdict
from balance_reports.studies.factions import words
from balance_reports.studies.factions.answer import (
    factions_answer,
    headline_table,
    judged_counts,
    lopsided_table,
    overall_word,
)
from balance_reports.studies.factions.evidence import (
    FactionsEvidence,
    Judged,
    MatchUp,
    circle_in,
    judged,
    match_ups,
    teams_of,
)
from balance_reports.studies.factions.sections import (
    circle_text,
    faction_row,
    match_up_row,
    match_ups_section,
    seats_section,
    side_by_side,
    standings_section,
    teams_section,
    teams_text,
)

_OWN = "own"  # This lineup is the study's own players, on fresh seeds.
_SKILLS = {"novice": "novices", "expert": "experts"}
_METHOD = (
    "A {noun} is too strong or too weak only if it is surely further from level than the margin, after "
    "correcting for the number of them and of player counts. It is fair only if it is surely within the "
    "margin. A shared win is split among the winners."
)


def factions_report(
    evidence: FactionsEvidence, game: GameReport, info: ScenarioInfo, margin: float
) -> Report:
    tables = judged_counts(evidence, info, margin)
    first, answer = tables[0], factions_answer(evidence, info, margin)
    question = f"are {words.all_nouns(first.sums)} level?"
    report = new_report(question, game, info, _subtitle(evidence, info), checked=True)
    report.answer, report.advice = answer.statement, answer.advice
    report.games |= answer.games or {"A game": GameLink(1, first.sums.scenario)}
    report.basis["The verdicts"] = _METHOD.format(noun=words.noun(first.furthest.field))
    report.summary |= {
        **_summary(first),
        "verdict": overall_word(tables),
        "player_counts": [_summary(table) for table in sorted(tables, key=lambda own: own.sums.players)],
    }
    report.sections += answer.sections
    report.sections += [standings_section(first, field.dealt, info) for field in first.sums.fields]
    _add_key_figures(report, headline_table(tables))
    _add_pushed_out(report, headline_table(tables))
    _add_match_ups(report, tables, evidence, margin)
    _add_teams(report, first, evidence)
    _add_player_counts(report, tables)
    _add_by_lot(report, first, evidence, margin)
    _add_skills(report, tables, evidence, margin)
    _add_seats(report, first, margin)
    report.findings += evidence.left_out.values()
    report.sections = list({section.name: section for section in report.sections}.values())
    undecided = [own for own in first.standings if first.placings[own.name] == "undecided"]
    what = "score" if first.sums.is_for_score else "wins"
    shown = undecided if answer.verdict == "undecided" else first.standings
    add_networks(report, {f"the {what} of {own.name}": own.figure for own in shown}, info)
    if first.sums.everyone.count < FEW_GAMES:
        keep_only_tables(report)
    return report


def _subtitle(evidence: FactionsEvidence, info: ScenarioInfo) -> str:
    counts = [sums.players for sums in evidence.counts]
    players = words.at_counts(*counts).removeprefix("with ") if counts[1:] else info.phrases["players"]
    chosen = {"factions": f"{evidence.chosen} at every table"} if evidence.chosen else {}
    return ", ".join({**info.phrases, "players": players, **chosen}.values())


def _summary(table: Judged) -> Row:
    return {
        "players": table.sums.players,
        "verdict": table.word,
        "factions": [faction_row(table, own) for own in table.standings],
    }


def _add_key_figures(report: Report, table: Judged) -> None:
    some = [own for own in table.standings if own.field == table.furthest.field]
    if some[words.MAX_LISTED :] or any(own.figure.is_vague for own in some):
        return
    what = "the average score as" if table.sums.is_for_score else "of games are won with"
    for own in {own.name: own for own in (some[0], some[-1])}.values():
        label = f"of its games are won by {own.name}" if table.sums.has_rivals else f"{what} {own.name}"
        report.key_figures.append(KeyFigure(brief(own.figure), label))


def _add_pushed_out(report: Report, table: Judged) -> None:
    """Tell of those that are out of level, and that the answer does not blame."""
    furthest = table.furthest
    rest = [own for own in table.out if own not in table.at_fault]
    if not rest or furthest.side is not None or not furthest.field.ids[2:]:
        return
    names, verb = words.names_of(rest), "are" if rest[1:] else "is"
    if all(map(table.is_level_otherwise, rest)):
        report.findings.append(f"{names} {verb} off level only because of {furthest.name}.")
    else:
        report.findings.append(f"{names} {verb} off level too, but {furthest.name} may be the cause.")


def _add_match_ups(
    report: Report, tables: Sequence[Judged], evidence: FactionsEvidence, margin: float
) -> None:
    first = tables[0]
    by_field = [pairs for field in first.sums.fields if (pairs := match_ups(first.sums, field, margin))]
    report.summary["match_ups"] = [match_up_row(pair) for pairs in by_field for pair in pairs]
    report.summary["cycle"] = next(filter(None, map(circle_in, by_field)), [])
    picks = evidence.picks.get(first.sums.players, {})
    # Two factions have one match-up, which says nothing new.
    report.sections += [match_ups_section(first, pairs, picks) for pairs in by_field if pairs[1:]]
    lopsided = lopsided_table(tables, margin)
    if lopsided and lopsided[1][1:] and overall_word(tables) == "unfair":
        table, pairs = lopsided
        players = table.sums.players
        wins = words.match_up_wins(pairs[0], evidence.picks.get(players, {}), players)
        where = f" {words.at_counts(players)}" if tables[1:] else ""
        if not any(own.name in pairs[0].names for own in table.at_fault):  # Otherwise it is no news.
            report.findings.append(f"In the most lopsided match-up{where}, {wins}.")
        if circle := circle_text(pairs):
            report.findings.append(f"Some match-ups go round in a circle: {circle}.")
    elif by_field and by_field[0][1:] and all(pair.verdict == "even" for own in by_field for pair in own):
        nouns = words.nouns(*(pairs[0].field.dealt for pairs in by_field))
        report.findings.append(f"Every match-up between {nouns} is even.")


def _add_teams(report: Report, table: Judged, evidence: FactionsEvidence) -> None:
    sums = table.sums
    report.summary["teams"] = []
    for field in (field for field in sums.fields if teams_of(sums, field)):
        picks = evidence.picks.get(sums.players, {}) if field is sums.fields[0] else {}
        report.sections.append(section := teams_section(sums, field, picks))
        report.summary["teams"] += [
            {"ids": row["ids"].split(","), "win_rate": row["win_rate"]} for row in section.rows
        ]
        if text := teams_text(field, picks):
            report.findings.append(f"{text}.")


def _state(table: Judged) -> str:
    """A clause with one table's verdict."""
    if table.out:
        return words.fault(table)
    nouns = words.all_nouns(table.sums)
    return (
        f"{nouns} are level" if table.word == "fair" else f"the games cannot tell whether {nouns} are level"
    )


def _add_player_counts(report: Report, tables: Sequence[Judged]) -> None:
    if not tables[1:]:
        return
    ordered, states = sorted(tables, key=lambda table: table.sums.players), dict[str, list[int]]()
    for table in ordered:
        states.setdefault(_state(table), []).append(table.sums.players)
    headline = headline_table(tables)
    for state, counts in states.items():
        others = [players for players in counts if players != headline.sums.players]
        if state != _state(headline):
            report.findings.append(f"{upper_first(words.at_counts(*counts))}, {state}.")
        elif others and headline.out:
            report.findings.append(f"The verdict is the same {words.at_counts(*others)}.")
    title = "The verdict is the same at every player count" if len(states) == 1 else "By player count"
    note = "Level moves with the number of players, so the chart shows how far each is from it."
    if not headline.sums.has_rivals:
        note = "The chart shows what each adds at that player count. The figures are of the games with it."
    by_count = {
        "Solo" if table.sums.players == 1 else f"{table.sums.players} players": table for table in ordered
    }
    report.sections.append(side_by_side("player_counts", title, note, by_count))


def _add_by_lot(report: Report, first: Judged, evidence: FactionsEvidence, margin: float) -> None:
    if not evidence.by_lot:
        return
    (by_lot,) = judged([evidence.by_lot], margin)
    report.summary["by_lot"] = _summary(by_lot)
    report.findings.append(f"When all are dealt by lot, {_state(by_lot)}.")
    tables = {f"With {evidence.chosen}": first, "All by lot": by_lot}
    note = "Those that you chose took every seat in turn, so the order in which you gave them does not count."
    report.sections.append(side_by_side("by_lot", "Your table, beside tables dealt by lot", note, tables))


def _add_skills(report: Report, tables: Sequence[Judged], evidence: FactionsEvidence, margin: float) -> None:
    first, lineups = tables[0], [lineup for lineup in _SKILLS if lineup in evidence.lineups]
    found = dict(zip(lineups, judged([evidence.lineups[lineup] for lineup in lineups], margin), strict=True))
    report.summary["skills"] = {lineup: _summary(table) for lineup, table in found.items()}
    where = f" {words.at_counts(first.sums.players)}" if tables[1:] else ""
    apart = {
        lineup: words.fault(table)
        for lineup, table in found.items()
        if any(first.placings[own.name] != table.placings[own.name] for own in table.at_fault)
    }
    clauses = [f"among {_SKILLS[lineup]}, {fault}" for lineup, fault in apart.items()]
    if first.out:
        _check_furthest(report, first, {_OWN: judged([evidence.lineups[_OWN]], margin)[0], **found})
        report.findings += [f"{upper_first(clause)}." for clause in clauses]
    elif (lopsided := lopsided_table(tables, margin)) and lopsided[0] is first:
        _check_match_up(report, lopsided[1][0], evidence.lineups, margin)
        report.findings += [f"{upper_first(clause)}." for clause in clauses]
    elif clauses:
        report.trust = Statement(
            f"It depends on skill{where}: {'; '.join(clauses)}.",
            " ".join(f"Among {_SKILLS[own]}, {words.furthest_figures(found[own])}." for own in apart),
        )
        if report.advice.sentence.endswith("for these players."):
            who = listed(_SKILLS[lineup] for lineup in apart)
            report.advice = report.advice.plus(f"They do need one if the game is meant for {who}.")
    else:
        report.trust = _none_shown(found, where)
    if "expert" not in found:
        report.trust = report.trust.plus("No experts played.")
    if found:
        by_skill = {"Novices": found.get("novice"), "These players": first, "Experts": found.get("expert")}
        who = listed(_SKILLS[lineup] for lineup in found)
        title = "The verdict depends on skill" if apart else f"Among {who}"
        note = (
            f"{upper_first(words.at_counts(first.sums.players))}. The whole table has the same skill. "
            f"{upper_first(who)} played fewer games, so their figures are less sure."
        )
        shown = {heading: table for heading, table in by_skill.items() if table}
        report.sections.append(side_by_side("skills", title, note, shown))


def _none_shown(found: Mapping[str, Judged], where: str) -> Statement:
    """How far to trust a verdict that no other lineup contradicts."""
    fair, unsure = (
        listed((_SKILLS[lineup] for lineup, table in found.items() if table.word == word), joiner)
        for word, joiner in (("fair", "and"), ("undecided", "or"))
    )
    detail = "Programs played these games, and people may differ."
    if not fair:
        return Statement(f"The games among {unsure} are too few to tell for them.", detail)
    but = f", but the games among {unsure} are too few to tell for them" if unsure else ""
    return Statement(
        upper_first(f"{where}{',' * bool(where)} they are level among {fair}{but}.".strip()), detail
    )


def _check_furthest(report: Report, first: Judged, lineups: Mapping[str, Judged]) -> None:
    """Say whether the furthest faction's gap holds on fresh seeds, and at other skills."""
    furthest = first.furthest
    found = {
        lineup: replace(own.gap, df=own.results.count - 1)
        for lineup, table in lineups.items()
        for own in table.standings
        if own.name == furthest.name
    }
    roles = words.side_of(first, furthest)
    name = words.side_name(first, roles) if roles else furthest.name
    claim = f"The {'advantage' if furthest.gap.value > 0 else 'disadvantage'} of {name}"
    aside = replace(report, sections=[])  # The section on skill has these figures already.
    report.trust = add_checks(aside, claim, "", found, written=lambda gap: words.gap_text(first, gap))
    if not report.trust.detail and not found[_OWN].is_vague:
        report.trust = report.trust.plus(f"On fresh games, {name} is {words.gap_text(first, found[_OWN])}.")
    experts = lineups.get("expert")
    if experts and experts.placings[furthest.name] not in (first.placings[furthest.name], "undecided"):
        report.advice = report.advice.plus("Experts do not need that change, so decide whom the game is for.")


def _check_match_up(report: Report, pair: MatchUp, lineups: Mapping[str, FactionSums], margin: float) -> None:
    found = {}
    for lineup, sums in lineups.items():
        field = next(field for field in sums.fields if field.dealt == pair.field.dealt)
        for own in (own for own in match_ups(sums, field, margin) if set(own.ids) == set(pair.ids)):
            found[lineup] = own.edge.times(1 if own.ids == pair.ids else -1)
    if _OWN in found:
        claim = f"The edge of {pair.names[0]} over {pair.names[1]}"
        report.trust = add_checks(replace(report, sections=[]), claim, "", found)


def _add_seats(report: Report, table: Judged, margin: float) -> None:
    sums = table.sums
    if not sums.has_rivals or not sums.seats:
        return
    report.sections += [seats_section(table, field) for field in sums.fields]
    seats = list(sums.seats.values())
    if not sums.contest.sides and seat_verdict(seats, margin).word == "unfair":
        wins = percentages(seat.average for seat in seats)
        noun = words.noun(table.furthest.field)
        report.findings.append(f"The seats are not level: they win {wins}. That favours no {noun} here.")
