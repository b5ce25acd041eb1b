"""The starting hand that gives the collapse rate which the designer wants."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from balance_reports.document import charts
from balance_reports.document.numbers import brief
from balance_reports.document.prose import counted, listed, span
from balance_reports.document.report import Report, Section, Statement
from balance_reports.measure.rhino_hero.collapse import CollapseEvidence, Target
from balance_reports.stats.estimates import FEW_GAMES, Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HAND_AXIS = "Starting hand (roofs)"
_AS_NEAR = 0.05  # No player would notice a hand that comes this much nearer to the target.


def _rates(evidence: CollapseEvidence, players: int) -> dict[int, Estimate]:
    return {cell.hand: cell.collapse.share() for cell in evidence.cells if cell.players == players}


def _rivals(rates: Mapping[int, Estimate], hand: int, target: float) -> list[int]:
    """The hands that may, for all that the games show, come noticeably nearer to the target."""
    furthest = max(rates[hand].high - target, target - rates[hand].low)
    return [
        other
        for other, rate in rates.items()
        if other != hand and max(0.0, rate.low - target, target - rate.high) + _AS_NEAR < furthest
    ]


def _is_beyond(rates: Mapping[int, Estimate], target: float) -> bool:
    """Whether every hand surely misses the target by a noticeable amount, on the same side."""
    return all(rate.high + _AS_NEAR < target for rate in rates.values()) or all(
        rate.low - _AS_NEAR > target for rate in rates.values()
    )


def _is_confirmed(evidence: CollapseEvidence, found: Target, target: float) -> bool:
    rates = _rates(evidence, found.players)
    return found.collapse.count >= FEW_GAMES and not (
        _is_beyond(rates, target) or _rivals(rates, found.hand, target)
    )


def _advice(evidence: CollapseEvidence, own: Target, target: float) -> Statement:
    rates = _rates(evidence, own.players)
    wanted = f"a collapse rate of {100 * target:g}% with {own.players} players"
    if _is_beyond(rates, target):
        return Statement(
            f"Look beyond the starting hand for {wanted}.",
            f"No hand that was tried comes nearer than {brief(rates[own.hand])}.",
        )
    if rivals := _rivals(rates, own.hand, target):
        hands = span(min(own.hand, *rivals), max(own.hand, *rivals))
        return Statement(
            "Play more games before you pick a hand.", f"For {wanted}, these allow any of {hands} roofs."
        )
    doubt = f"Real towers may be steadier or shakier, so the best number may be from {own.low} to {own.high}."
    return Statement(
        f"To come nearest to {wanted}, deal {counted(own.hand, 'roof')} each.",
        f"The tower then falls in {brief(rates[own.hand])} of games.",
    ).plus(doubt if own.low < own.high else "")


def add_targets(report: Report, evidence: CollapseEvidence, target: float, players: int) -> None:
    targets = evidence.targets
    table = [
        {
            "players": each.players,
            "smallest_hand": each.low,
            "largest_hand": each.high,
            "hand": each.hand,
            "confirmed": _is_confirmed(evidence, each, target),
            "collapse": each.collapse.share(),
            "out_of_reach": each.out_of_reach,
        }
        for each in targets
    ]
    report.summary |= {"target": target, "targets": table}
    own = next(each for each in targets if each.players == players)
    report.advice = _advice(evidence, own, target)
    if unreachable := [each.players for each in targets if each.out_of_reach > 0.5 and each is not own]:
        report.advice = report.advice.plus(f"For {listed(unreachable)} players probably no hand gets there.")

    def draw(axes: Axes) -> None:
        places = [f"{each.players} players" for each in targets]
        low, high = [each.low for each in targets], [each.high for each in targets]
        axes.hlines(
            places,
            low,
            high,
            color=charts.GREY,
            alpha=0.5,
            linewidth=9,
            capstyle="round",
            label="Doubt over the model",
        )
        axes.plot(
            [each.hand for each in targets],
            places,
            "o",
            markersize=7,
            color=charts.colour(0),
            label="The model as it stands",
        )
        charts.label_axes(axes, HAND_AXIS, "")
        axes.set(xlim=(0.5, max(high) + 1), ylim=(len(places) - 0.5, -0.5))
        charts.legend(axes)

    title = (
        f"A collapse rate of {100 * target:g}% takes a hand of "
        f"{span(min(each.low for each in targets), max(each.high for each in targets))}"
    )
    if any(_is_beyond(_rates(evidence, each.players), target) for each in targets):
        title = f"The hands that come nearest to a collapse rate of {100 * target:g}%"
    note = (
        "'Out of reach' is the share of plausible models under which the target lies beyond every hand tried."
    )
    tips = [
        charts.Tip(
            f"{each.players} players: a hand of {each.hand}, or {span(each.low, each.high)}",
            "y",
            row - 0.5,
            row + 0.5,
        )
        for row, each in enumerate(targets)
    ]
    report.sections.append(Section("target", title, note, table, charts.Chart(draw, 2.5, tips)))
