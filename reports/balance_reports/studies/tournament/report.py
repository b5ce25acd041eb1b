"""The report on a tournament, as a round robin or a ladder."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from balance_reports.evidence.matches import MatchEvidence
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.charts import heat_map
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import brief, hedged, percent
from balance_reports.page.prose import counted, heading, listed
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section, Statement
from balance_reports.sections.basis import new_report
from balance_reports.stats.estimates import MIN_GAMES, Estimate, paired_change
from balance_reports.stats.verdicts import holm

_WIN_AXIS = "Wins for each seat held (%)"
_MAX_SHOWN = 4  # The key figures show at most this many strategies.


def _start_report(title: str, game: GameReport, info: ScenarioInfo, unit: str) -> Report:
    report = new_report(title, game, info)
    report.trust = Statement(
        "Every strategy had the same seats and the same deals, so none had a head start.",
        "A person might play a style better than its program does.",
    )
    report.basis["Players"] = (
        f"{unit} One seed with all its orders is the unit of each interval. A strategy is one program's way "
        "of playing a style; a person might play that style better."
    )
    report.games["The first game"] = GameLink(1)
    return report


def tournament_report(match: MatchEvidence, game: GameReport, info: ScenarioInfo, margin: float) -> Report:
    report = _start_report(
        "which strategy wins?", game, info, f"Each seed was played in {match.orders} seating orders."
    )
    names = [entrant.name for entrant in match.entrants]
    shares = {entrant.name: entrant.win_share.share() for entrant in match.entrants}
    report.summary["strategies"] = [{"name": name, "win_share": share} for name, share in shares.items()]
    ranked = dict(sorted(shares.items(), key=lambda item: -item[1].value))
    beats = _beats(match, names)
    _add_win_shares(report, ranked, beats, info, margin)
    _add_lineups(report, match, info.players)
    _add_match_ups(report, match, list(ranked), beats)
    if _sources(match):
        _add_profiles(report, match, list(ranked), game)
    return report


def judge_with(name: str, info: ScenarioInfo) -> Statement:
    """Advise a strategy but no change of rules, since a tournament cannot tell a fault from weak rivals."""
    cards = " The components study shows whether any card is out of line for it." if info.has_pieces else ""
    return Statement(
        f"Judge the game with {name}.",
        f"Its wins show that it plays better than these rivals, and not that the game is at fault.{cards}",
    )


def _beats(match: MatchEvidence, names: Sequence[str]) -> dict[str, set[str]]:
    """Whom each strategy beats, after correcting for the number of pairs."""
    beats: dict[str, set[str]] = {name: set() for name in names}
    decided = holm([paired_change(duel.edge, is_share=True).p_value for duel in match.duels])
    for duel, sure in zip(match.duels, decided, strict=True):
        if sure:
            winner, loser = (duel.one, duel.other) if duel.edge.average > 0 else (duel.other, duel.one)
            beats[names[winner]].add(names[loser])
    return beats


def _add_win_shares(
    report: Report,
    ranked: Mapping[str, Estimate],
    beats: Mapping[str, set[str]],
    info: ScenarioInfo,
    margin: float,
) -> None:
    fair, (best, *_, worst) = 1 / info.players, ranked
    named = list(ranked) if len(ranked) <= _MAX_SHOWN else [*list(ranked)[: _MAX_SHOWN - 1], worst]
    report.key_figures += [
        KeyFigure(brief(ranked[name]), f"wins for {name}") for name in named if not ranked[name].is_vague
    ]
    peers = [name for name in ranked if name != best and name not in beats[best]]
    dominates = not peers and ranked[best].low > fair + margin
    report.summary |= {"dominant": best if dominates else None, "strongest": None if peers else best}
    wins = f"wins {hedged(ranked[best])} of its games, where {percent(fair)} is level"
    if not peers:
        title = f"The strategy {best} {'dominates' if dominates else 'is ahead'}"
        detail, report.advice = f"It beats every rival, and {wins}.", judge_with(best, info)
    elif betters := [name for name in peers if best in beats[name]]:
        title, detail = "No strategy beats all the others", f"{best} {wins}, but loses to {listed(betters)}."
        report.advice = Statement("Judge the game with more than one of them.")
    elif all(fair - margin <= share.low and share.high <= fair + margin for share in ranked.values()):
        title, detail = "The strategies are level", f"The best, {best}, {wins}."
        report.advice = Statement("Judge the game with any of them.")
    else:
        title = "No strategy clearly dominates"
        detail = f"{best} {wins}, but is not shown to beat {listed(peers, 'or')}."
        report.advice = Statement("Play more games before you pick the strongest.", "--games sets how many.")
    report.answer = Statement(f"{title}.", detail)
    chart = charts.bars({"": ranked}, _WIN_AXIS, level=(100 * fair, "Equal share"), margin=100 * margin)
    table = [{"name": name, "win_share": share} for name, share in ranked.items()]
    note = "Every strategy held every seat equally often, against the same rivals and the same luck."
    report.sections.append(Section("strategies", title, note, table, chart))


def _lineup_rows(match: MatchEvidence) -> list[Row]:
    names = [entrant.name for entrant in match.entrants]
    return [
        {
            "table": " + ".join(
                f"{count} {names[entrant]}" for entrant, count in Counter(lineup.lineup).items()
            ),
            "strategy": names[lineup.entrant],
            "seats": lineup.lineup.count(lineup.entrant),
            "win_share": lineup.win_share.share(),
        }
        for lineup in match.lineups
    ]


def _add_lineups(report: Report, match: MatchEvidence, players: int) -> None:
    if not (table := _lineup_rows(match)):
        return
    report.summary["tables"] = table
    series: dict[str, dict[str, Estimate]] = {}
    for row in table:
        series.setdefault(row["strategy"], {})[row["table"].replace(" + ", "\n")] = row["win_share"]
    title = "Each mix of seats, taken apart"
    if len(series) == 2:
        lone = [
            f"a lone {row['strategy']} wins {hedged(row['win_share'])}" for row in table if row["seats"] == 1
        ]
        report.findings.append(f"Against a table of the other, {listed(lone)}.")
        title = f"Against a table of the other, {lone[0]}"
    chart = charts.bars(series, _WIN_AXIS, level=(100 / players, "Equal share"))
    note = (
        "There are more seats than strategies, so some strategy holds several. Each mix is played in every "
        "order."
    )
    report.sections.append(Section("tables", title, note, table, chart))


def find_cycle(beats: Mapping[str, set[str]]) -> list[str]:
    """A cycle of strategies in which each beats the next, or an empty list if there is none."""
    try:
        TopologicalSorter({name: sorted(beaten) for name, beaten in beats.items()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1][1:]))
    return []


def _add_match_ups(
    report: Report, match: MatchEvidence, ranked: list[str], beats: Mapping[str, set[str]]
) -> None:
    names = [entrant.name for entrant in match.entrants]
    edges = {}
    for duel in match.duels:
        edges[names[duel.one], names[duel.other]] = edge = paired_change(duel.edge, is_share=True)
        edges[names[duel.other], names[duel.one]] = edge.times(-1)
    table: list[Row] = [
        {
            "strategy": one,
            "against": other,
            "edge": edges[one, other],
            "decided": other in beats[one] or one in beats[other],
        }
        for one in ranked
        for other in ranked
        if one != other
    ]
    cycle = find_cycle(beats)
    report.summary |= {"match_ups": table, "cycle": cycle}
    title = "No match-up is decided"
    if cycle:
        title = f"There is a cycle: {' beats '.join([*cycle, cycle[0]])}"
    elif len(ranked) == 2 and beats[ranked[0]]:
        title = f"{ranked[0]} beats {ranked[1]}"
    elif any(beats.values()):
        title = "No strategies are seen to beat each other in a ring, like rock, paper and scissors"
    if len(ranked) > 2:
        report.findings.append(f"{title}.")
    cells = {one: {other: edges[one, other] for other in ranked if other != one} for one in ranked}
    undecided = {(row["strategy"], row["against"]) for row in table if not row["decided"]}
    note = (
        "The percentage points of wins by which the row's strategy outdoes the column's at the tables that "
        "they share. "
        "Grey is undecided, after correcting for the number of pairs."
    )
    chart = heat_map(cells, "", columns=ranked, greyed=undecided)
    report.sections.append(Section("match_ups", title, note, table, chart))


def _sources(match: MatchEvidence) -> list[str]:
    """The sources of wins to show.

    One from which nobody ever scores, such as an unused handicap, is left out.
    """
    profiles = [entrant.profile for entrant in match.entrants]
    return [key for key in profiles[0] if any(profile[key].squares for profile in profiles)]


def _add_profiles(report: Report, match: MatchEvidence, ranked: list[str], game: GameReport) -> None:
    found = {
        entrant.name: {key: entrant.profile[key].mean() for key in _sources(match)}
        for entrant in match.entrants
    }
    profiles = {name: found[name] for name in ranked}
    table = [{"strategy": name, **profile} for name, profile in profiles.items()]
    report.summary["profiles"] = table
    best, worst = profiles[ranked[0]], profiles[ranked[-1]]
    gaps = {key: abs(best[key].value - worst[key].value) for key in best}
    apart = [key for key in best if gaps[key] > best[key].half_width + worst[key].half_width]
    title = f"{ranked[0]} and {ranked[-1]} do not clearly differ in how they earn their wins"
    if apart and match.entrants[0].win_share.count >= MIN_GAMES:
        key = max(apart, key=gaps.__getitem__)
        title = (
            f"{ranked[0]} differs from {ranked[-1]} most in {key.replace('_', ' ')}: "
            f"{brief(best[key])} against {brief(worst[key])} {game.profile_unit}"
        ).rstrip()
    report.findings.append(f"{title}.")
    cells = {heading(source): {name: profiles[name][source] for name in ranked} for source in best}
    report.sections.append(Section("profiles", title, game.profile_note, table, heat_map(cells, "")))


@dataclass(frozen=True)
class _Rung:
    """One step of a ladder: a strategy against the one below it. The fields are keys of `summary.json`."""

    strategy: str
    below: str
    seeds: int
    win_share: Estimate  # This is for the strategy alone at a table of the one below it.
    weaker_alone: Estimate


def ladder_report(matches: Sequence[MatchEvidence], game: GameReport, info: ScenarioInfo) -> Report:
    report = _start_report(
        "how far does skill beat luck?", game, info, "Each rung played each seed in every seating order."
    )
    rungs, fair = [_rung(match) for match in matches], 1 / info.players
    table = [vars(rung) for rung in rungs]
    climbers = [matches[0].entrants[0], *(match.entrants[1] for match in matches)]
    report.summary |= {
        "strategies": [
            {"name": climber.name, "win_share": climber.win_share.share()} for climber in climbers
        ],
        "rungs": table,
    }
    edges = [rung.win_share.shifted(-fair, "share_change") for rung in rungs]
    decided = [
        rung
        for rung, is_sure in zip(rungs, holm([edge.p_value for edge in edges]), strict=True)
        if is_sure and rung.seeds >= MIN_GAMES
    ]
    proven = [rung for rung in decided if rung.win_share.value > fair]
    report.summary["strongest"], clear = proven[-1].strategy if proven else None, len(proven)
    title = (
        f"Of the {counted(len(rungs), 'step')} up in skill, {clear or 'none'} clearly "
        f"{'pays' if clear < 2 else 'pay'}"
    )
    if len(rungs) == 1:
        title = f"The step up {'clearly pays' if clear else 'loses' if decided else 'does not clearly pay'}"
    least = min(rungs, key=lambda rung: rung.win_share.value)
    report.answer = Statement(
        f"{title}.",
        f"{'On the step that pays least, a' if len(rungs) > 1 else 'A'} lone {least.strategy} wins "
        f"{hedged(least.win_share)} against {least.below}, where {percent(fair)} is level.",
    )
    if proven:
        report.advice = Statement(
            f"Judge the game with {proven[-1].strategy}.", "It is the highest that beats the one below it."
        )
    elif len(decided) == len(rungs):  # Each strategy loses to the one below it.
        report.summary["strongest"], report.advice = rungs[0].below, judge_with(rungs[0].below, info)
    else:
        report.advice = Statement("Play more games before you pick the strongest.", "--games sets how many.")
    report.key_figures += [
        KeyFigure(brief(rung.win_share), f"{rung.strategy}, alone against {rung.below}")
        for rung in rungs
        if not rung.win_share.is_vague
    ]
    report.findings.append(
        f"A lone {least.below} wins {hedged(least.weaker_alone)} against {least.strategy}. "
        "The nearer that is to level, the more luck decides."
    )
    labelled = {f"{rung.strategy}\nand {rung.below}": rung for rung in rungs}
    series = {
        "The stronger, alone": {label: rung.win_share for label, rung in labelled.items()},
        "The weaker, alone": {label: rung.weaker_alone for label, rung in labelled.items()},
    }
    chart = charts.bars(series, "Share of wins (%)", level=(100 * fair, "Equal share"))
    note = (
        "The further a pair of bars is from the equal share, the less luck can make up for that step in "
        "skill."
    )
    report.sections.append(Section("ladder", title, note, table, chart))
    return report


def _rung(match: MatchEvidence) -> _Rung:
    below, above = match.entrants
    alone = {
        lineup.entrant: lineup.win_share
        for lineup in match.lineups
        if lineup.lineup.count(lineup.entrant) == 1
    }
    weaker, stronger = (
        alone.get(place, entrant.win_share).share() for place, entrant in enumerate(match.entrants)
    )
    return _Rung(above.name, below.name, above.win_share.count, stronger, weaker)
