"""The report on a ladder: each strategy against the next."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.numbers import brief
from balance_reports.document.prose import counted
from balance_reports.document.report import KeyFigure, Report, Section, Statement
from balance_reports.measure.matches import MatchEvidence
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.stats.estimates import Estimate
from balance_reports.studies.tournament.round_robin import opened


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
    clear = sum(rung.win_share.low > fair for rung in rungs)
    title = (
        f"Of the {counted(len(rungs), 'step')} up in skill, {clear or 'none'} clearly "
        f"{'pays' if clear < 2 else 'pay'}"
    )
    if len(rungs) == 1:
        title = f"The step up {'clearly pays' if clear else 'does not clearly pay'}"
    closest = min(rungs, key=lambda rung: rung.win_share.value)
    report.answer = Statement(
        f"{title}.",
        f"On the closest, a lone {closest.strategy} wins {brief(closest.win_share)} against "
        f"{closest.below}, where {fair:.0%} is level.",
    )
    proven = [rung.strategy for rung in rungs if rung.win_share.low > fair]
    report.advice = Statement("Play more games, or take it that luck decides between these players.")
    if proven:
        report.advice = Statement(
            f"Check what matters with --strategy {proven[-1]}.",
            "It is the highest that beats the one below it.",
        )
    report.key_figures += [
        KeyFigure(brief(rung.win_share), f"{rung.strategy}, alone against {rung.below}") for rung in rungs
    ]
    report.findings.append(
        f"A lone {closest.below} still wins {brief(closest.weaker_alone)} against {closest.strategy}. "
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
