"""The report on a ladder: each strategy against the next."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.numbers import brief, hedged, percent
from balance_reports.document.prose import counted
from balance_reports.document.report import KeyFigure, Report, Section, Statement
from balance_reports.measure.matches import MatchEvidence
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.stats.estimates import MIN_GAMES, Estimate
from balance_reports.stats.verdicts import holm
from balance_reports.studies.tournament.round_robin import judge_with, opened


@dataclass(frozen=True)
class _Rung:
    """Its fields are the keys of `summary.json`."""

    strategy: str
    below: str
    seeds: int
    win_share: Estimate  # of the strategy, alone among those below it
    weaker_alone: Estimate


def ladder_report(matches: Sequence[MatchEvidence], game: GameReport, info: ScenarioInfo) -> Report:
    report = opened(
        "how far does skill beat luck?", game, info, "Each rung played each seed in every seating order."
    )
    rungs, fair = [_rung(match) for match in matches], 1 / info.players
    table = [vars(rung) for rung in rungs]
    climbers = [matches[0].entrants[0], *(match.entrants[1] for match in matches)]
    report.summary |= {
        "strategies": [{"name": each.name, "win_share": each.win_share.share()} for each in climbers],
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
    elif len(decided) == len(rungs):  # Each one loses to the one before it.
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
    alone = {each.entrant: each.win_share for each in match.lineups if each.lineup.count(each.entrant) == 1}
    weaker, stronger = (alone.get(place, each.win_share).share() for place, each in enumerate(match.entrants))
    return _Rung(above.name, below.name, above.win_share.count, stronger, weaker)
