"""The report on whether the seats are level, where a seat's edge comes from, and what would level them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance_reports.evidence.contest import Side, lone_seats
from balance_reports.evidence.figures import Seats, furthest_seat, seat_gaps
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.charts import heat_map
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import brief, from_to, hedged
from balance_reports.page.prose import counted, heading, listed, upper_first
from balance_reports.page.report import GameLink, Report, Row, Section
from balance_reports.sections.basis import new_report
from balance_reports.sections.checks import MIN_CHECK_GAMES, add_checks, checked_share, has_other_players
from balance_reports.sections.networks import add_networks
from balance_reports.sections.seats import (
    BY_LOT,
    are_vague,
    named_wins,
    seats_answer,
    seats_figures,
    seats_note,
    side_rows,
    side_wins,
    sides_figures,
)
from balance_reports.stats.estimates import FEW_GAMES, Estimate, paired_change
from balance_reports.stats.verdicts import clear_changes, equal_share
from balance_reports.studies.fairness.evidence import FairnessEvidence, SetupEvidence, Sources, Worth
from balance_reports.studies.fairness.fixes import add_advice, add_fixes, add_rule
from balance_reports.studies.fairness.setups import (
    Judged,
    JudgedFix,
    Setups,
    by_seat,
    by_skill,
    each_seat,
    leader,
    shares,
)

_FULL_SAMPLE = 100_000  # A verdict should rest on this many games.


def one_more(setups: Setups, worth: Worth) -> dict[str, Estimate]:
    """What one more unit of the handicap gives a seat."""
    return {
        name: paired_change(sample, is_share=name == "win_share").times(1 / setups.handicap.gift)
        for name, sample in worth.gift.items()
    }


def add_worth(report: Report, setups: Setups, focus: Worth) -> None:
    handicap, gain, now = (
        setups.handicap,
        one_more(setups, focus)["win_share"],
        each_seat(setups.focus.seats, setups.focus.sides)[-1].share(),
    )
    unit = handicap.form.format(1)
    gift = f"Adding {unit} to the last seat's {handicap.noun}"
    wins = "its side's wins" if setups.focus.sides else "its wins"
    title = f"{gift} does not clearly change {wins}"
    if gain.excludes(0):
        # The gift was played on only some of the games, so the sum could fall below 0 or above 1.
        after = now.shifted(min(1 - now.value, max(-now.value, gain.value)), "share")
        way = "raises" if gain.value > 0 else "lowers"
        title = f"{gift} {f'{way} {wins}' if now.is_vague else f'takes {wins} {from_to(now, after)}'}"
    report.findings.append(f"{title}.")
    table: list[Row] = [
        {
            "set_up": setup.name,
            "going_first": each_seat(seat_gaps(setup.worth.equal), setup.sides)[0],
            **one_more(setups, setup.worth),
        }
        for setup in setups.members
        if setup.worth
    ]
    series = {"": {row["set_up"]: row["win_share"] for row in table}}
    chart = charts.dots(series, f"Percentage points of wins for {unit} more")
    note = f"From giving the last seat {handicap.form.format(handicap.gift)} more in the same games."
    report.sections.append(Section("worth", title, note, table, chart))


def add_sources(report: Report, setups: Setups, sources: Sources, game: GameReport) -> None:
    sections = []
    if sources.openings:
        sections.append(_openings(sources.openings))
    # A source in which the seats never differ, such as a handicap that is not in use, is left out.
    profile = {name: seats for name, seats in sources.profile.items() if any(seat.squares for seat in seats)}
    if profile:
        place, sides = furthest_seat([setups.focus.seats])[0], setups.focus.sides
        sections.append(_profile(profile, sides[place - 1].seats[0] if sides else place, game))
    report.sections += sections
    if setups.focus.seats[0].count >= FEW_GAMES:
        report.findings += [f"{section.title}." for section in sections]


def _profile(profile: Mapping[str, Seats], seat: int, game: GameReport) -> Section:
    edges = {heading(name): [paired_change(sample) for sample in seats] for name, seats in profile.items()}
    own = {name: edge[seat - 1] for name, edge in edges.items()}
    title = f"No one source clearly sets seat {seat} apart from the table"
    if (clear := clear_changes(own)) and next(iter(profile.values()))[0].count >= FEW_GAMES:
        source = max(clear, key=lambda name: abs(own[name].value))
        gap = f"{brief(own[source])} {game.profile_unit}".rstrip()
        title = f"Seat {seat} differs from the others most in {source.lower()}: {gap} against the average"
    cells = {name: by_seat(edge) for name, edge in edges.items()}
    table = [{"source": name, **cell} for name, cell in cells.items()]
    note = f"Each seat against its table's average. {game.profile_note}"
    return Section("sources", title, note, table, heat_map(cells, "Difference from the table"))


def _openings(openings: Mapping[str, Seats]) -> Section:
    cells = {name: shares(seats) for name, seats in openings.items()}
    values = {name: [share.value for share in by_name.values()] for name, by_name in cells.items()}
    name = max(values, key=lambda opening: max(values[opening]) - min(values[opening]))
    title = (
        f"In round 1, the seats take {name.lower()} in {listed(map(brief, cells[name].values()))} of games"
    )
    if openings[name][0].count < FEW_GAMES:
        title = "What the seats take in round 1"
    table = [{"takes": label, **by_name} for label, by_name in cells.items()]
    note = "Per cent of games in which the seat takes one in the first round."
    return Section("openings", title, note, table, heat_map(cells, "Games (%)"))


def fairness_report(
    evidence: FairnessEvidence, game: GameReport, info: ScenarioInfo, margin: float
) -> Report:
    dealt = info.contest.sides if info.contest.has_dealt_sides else ()
    info = replace(info, contest=replace(info.contest, sides=info.contest.fixed_sides))
    setups, subtitle = Setups(evidence, info, margin), info.description
    if len(setups.members) > 1:
        subtitle = f"{len(setups.members)} set-ups; in detail, {subtitle}"
    checked = has_other_players(evidence.checks)
    report = new_report(f"are the {info.contest.unit}s fair?", game, info, subtitle, checked=checked)
    report.summary["setups"] = [
        _summary(setups, *pair, evidence) for pair in zip(setups.now, setups.advised, strict=True)
    ]
    _add_verdict(report, setups, by_lot=game.starts_by_lot(info))
    fixes, figures = _fixes(setups, setups.focus, evidence), game.measures.figures
    add_advice(report, fixes, figures, setups.own_table(evidence.fixes), seats_only=bool(dealt))
    add_networks(report, named_wins(setups.focus.seats, setups.focus.sides), info)
    if dealt:
        _add_dealt_sides(report, evidence.dealt_sides, dealt)
    if evidence.fixes:
        add_fixes(report, fixes, evidence.fixes, figures)
    if evidence.tries_handicap:
        add_rule(report, setups)
    if setups.focus.worth:
        add_worth(report, setups, setups.focus.worth)
    add_sources(report, setups, evidence.sources, game)
    _add_trust(report, evidence, info)
    report.games["A game as the rules stand"] = GameLink(1)
    return report


def _add_dealt_sides(report: Report, wins: Seats, sides: Sequence[Side]) -> None:
    """Keep a verdict on the seats from passing for one on the sides."""
    report.summary["sides"] = side_rows(wins, sides)
    shares = "" if are_vague(wins) else f": {side_wins(wins, sides)}"
    report.answer = report.answer.plus(
        f"That does not judge the sides, which change from game to game{shares}. "
        "The simulate study judges those."
    )


def _fixes(setups: Setups, setup: SetupEvidence, evidence: FairnessEvidence) -> list[JudgedFix]:
    """The ranked fixes of a set-up. Only the one that the user named is searched with every lever."""
    if setup is setups.focus and evidence.fixes:
        return setups.ranked(setup, evidence.fixes)
    return [setups.handicap_alone(setup)]


def _add_trust(report: Report, evidence: FairnessEvidence, info: ScenarioInfo) -> None:
    seat, level = evidence.checked_seat, equal_share(evidence.checks["own"])
    checks = {
        lineup: checked_share(seats[seat - 1]).shifted(-equal_share(seats), "share_change")
        for lineup, seats in evidence.checks.items()
    }
    side = "advantage" if checks["own"].value > 0 else "disadvantage"
    noun = (info.contest.sides or lone_seats(info.players))[seat - 1].noun

    def its(what: str) -> str:
        return f"The {what} for {noun}" if info.contest.sides else f"{upper_first(noun)}'s {what}"

    claim = its(side) + (" with this network" if info.has_trained_network else "")
    is_shown = checks["own"].excludes(0) and evidence.checks["own"][0].count >= MIN_CHECK_GAMES
    report.trust = add_checks(
        report,
        its("gap from an equal share"),
        "percentage points",
        checks,
        claim=claim if is_shown else its("gap from an equal share"),
        written=lambda gap: f"{hedged(gap.shifted(level, 'share'))} of wins",
    ).plus("Each fix was picked on some games, and then measured on fresh ones.")
    if (games := evidence.setups[evidence.focus].seats[0].count) < _FULL_SAMPLE:
        report.trust = report.trust.plus(f"The verdict on this set-up is from {counted(games, 'game')}.")


def _scored_seats(setups: Setups, setup: SetupEvidence) -> list[Row]:
    rows = setups.rows(each_seat(setup.seats, setup.sides))
    for row, score in zip(rows, setup.scores, strict=False):  # A game may have no scores.
        row["score"] = score.mean()
    return rows


def _summary(setups: Setups, now: Judged, advised: Judged, evidence: FairnessEvidence) -> Row:
    setup, key = now.setup, setups.handicap.key
    summary = {
        "players": setup.players,
        **setup.options,
        key: now.amounts,
        "verdict": now.verdict.word,
        "games_needed": now.verdict.games_needed,
        **setups.wins(setup, setup.seats),
        "seats": _scored_seats(setups, setup),
    }
    if evidence.tries_handicap:
        summary["recommended"] = {
            key: advised.amounts,
            "verdict": advised.verdict.word,
            "confirmed": setups.handicap_alone(setup).is_confirmed,
            **setups.wins(setup, advised.seats),
        }
    fixes = _fixes(setups, setup, evidence)
    summary["fixes"] = [fix.summary(setups.strategies) for fix in fixes]
    summary["advised"] = leader(fixes).fix.changes if leader(fixes).is_confirmed else None
    skills = by_skill(fixes)
    for table, name in (("novice", "for_beginners"), ("expert", "for_experts")):
        summary[name] = skills[table].fix.changes if table in skills else None
    if setup.worth:
        summary |= {
            "equal": setups.wins(setup, setup.worth.equal)["seats"],
            "one_more": one_more(setups, setup.worth),
        }
    return summary


def _add_verdict(report: Report, setups: Setups, *, by_lot: bool) -> None:
    focus, verdict = setups.focus, setups.focus_now.verdict
    amounts, table = (
        setups.amounts(focus.amounts),
        setups.table(focus.seats) if focus.sides else _scored_seats(setups, focus),
    )
    rules = {amounts: focus.seats}
    if focus.worth:
        rules["Equal amounts"] = focus.worth.equal
        for row, wins in zip(table, focus.worth.equal, strict=True):
            row["with_all_the_same"] = wins.share()
    report.answer = seats_answer(
        focus.seats,
        verdict,
        setups.margin,
        setups.info,
        is_order=len(set(setups.strategies)) == 1 and not by_lot,
    )
    if focus.sides:
        report.key_figures += sides_figures(focus.seats, focus.sides)
    else:
        report.key_figures += seats_figures(focus.seats, "wins by seat, as the rules stand")
    note = f"For {focus.name}. The bars are named by the {setups.handicap.noun}. {seats_note(by_lot=by_lot)}"
    report.sections.append(
        Section("seats", report.answer.sentence.rstrip("."), note, table, setups.bars(rules))
    )
    if verdict.games_needed:
        unless = ", unless the networks turn out to disagree" if setups.info.networks > 1 else ""
        report.answer = report.answer.plus(
            f"About {verdict.games_needed:,} games would probably tell{unless}."
        )
    if by_lot:
        report.answer = report.answer.plus(BY_LOT)
    if len(setups.members) > 1:
        report.answer = report.answer.plus(f"That is with {focus.name}. {_every_verdict(setups.now)}.")
        report.sections.append(setups.grid("setups", _every_verdict(setups.now), setups.now))


def _every_verdict(judged: Sequence[Judged]) -> str:
    words = Counter(item.verdict.word for item in judged)
    if len(words) == 1:
        return f"All {len(judged)} set-ups are {next(iter(words))}"
    counts = listed(f"{count} {'is' if count == 1 else 'are'} {word}" for word, count in words.most_common())
    return f"Of the {len(judged)} set-ups, {counts}"
