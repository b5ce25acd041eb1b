"""The sections on the tower's risk by storey and by turn, and on the hand for a wanted collapse rate."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from balance_reports.page import charts
from balance_reports.page.numbers import brief, hedged
from balance_reports.page.prose import counted, listed, span, upper_first
from balance_reports.page.report import Report, Row, Section, Statement
from balance_reports.rhino_hero.collapse.evidence import (
    CellEvidence,
    CollapseEvidence,
    Risk,
    TargetHand,
    TurnRisks,
)
from balance_reports.rhino_hero.model import TowerEnd, falls_by_storey, tower_survival
from balance_reports.stats.estimates import FEW_GAMES, Estimate, share_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


# A point with less than this share of the commonest point's games is too vague to draw.
_MIN_SHARE_DRAWN = 0.005

HAND_AXIS = "Starting hand (roofs)"
_NOTICEABLE_RATE = 0.05  # No player would notice a hand that comes this much nearer to the target.


def _setup_name(focus: CellEvidence) -> str:
    return f"{focus.players} players with hands of {focus.hand}"


def _well_seen(risks: Sequence[Risk]) -> dict[int, Estimate]:
    most = max((risk.turns for risk in risks), default=0)
    return {risk.hand or 0: risk.topples for risk in risks if risk.turns >= _MIN_SHARE_DRAWN * most}


def add_turns(report: Report, turns: TurnRisks, focus: CellEvidence) -> None:
    storey, fixed = turns.storey, turns.on_storey_by_hand
    readings = {
        "Over the whole game": turns.every,
        f"Storey {storey}, no rhino to move": [risk for risk in fixed if not risk.rhino],
        f"Storey {storey}, moving the rhino": [risk for risk in fixed if risk.rhino],
    }
    series = {name: _well_seen(risks) for name, risks in readings.items()}
    table = [
        {
            "turns_counted": name,
            "roofs_in_hand": risk.hand,
            "turns": risk.turns,
            "topples": risk.topples,
        }
        for name, risks in readings.items()
        for risk in risks
    ]
    report.summary["turns"] = table
    every = next(iter(series.values()))
    least, full = min(every), min(focus.hand, max(every))
    fuller = f", and one holding {full} on {hedged(every[full])}" if full > least else ""
    is_riskier = every[least].low > every[full].high
    why = " That is only because small hands come late, on a high tower." if is_riskier else ""
    by_rhino = listed(
        f"{hedged(risk.topples)} with {'the' if risk.rhino else 'no'} rhino to move"
        for risk in turns.on_storey
    )
    report.findings += [
        f"A builder holding {counted(least, 'roof')} topples the tower on {hedged(every[least])} of "
        f"turns{fuller}.{why}",
        f"On storey {storey}, the risk is {by_rhino}.",
    ]
    note = (
        f"The whole game is for {_setup_name(focus)}; the single storey pools every starting hand. The model "
        "gives the hand no effect of its own, so what is left on one storey comes from the roofs below it."
    )
    chart = charts.lines(
        {name: curve for name, curve in series.items() if curve},
        "Roofs in the builder's hand",
        "Turns that topple the tower (%)",
    )
    report.sections.append(
        Section("turns", "Hand size acts only through the tower's height", note, table, chart)
    )


def add_survival(report: Report, ends: Sequence[TowerEnd], focus: CellEvidence) -> None:
    failed, steps = falls_by_storey(ends), tower_survival(ends)
    games = steps[1].at_risk
    table: list[Row] = [
        {
            "storey": storey,
            "games": step.at_risk,
            "hazard": step.hazard,
            "survival": step.survival,
            "fallen_by": share_of(sum(count for at, count in failed.items() if at <= storey), games),
        }
        for storey, step in steps.items()
    ]
    report.summary["storeys"] = table
    seen = [row for row in table if row["games"] >= _MIN_SHARE_DRAWN * games]
    remaining = {row["storey"]: row["games"] / games for row in seen}
    axis = "Storey, and the share of games that start it"

    def section(name: str, title: str, note: str, unit: str, curves: dict[str, str]) -> Section:
        series = {label: {row["storey"]: row[column] for row in seen} for label, column in curves.items()}
        columns = [{key: row[key] for key in ("storey", "games", *curves.values())} for row in table]
        return Section(name, title, note, columns, charts.lines(series, axis, unit, remaining=remaining))

    known = [row for row in seen if not row["hazard"].is_vague] or seen
    half = next((row for row in known if row["survival"].value <= 0.5), known[-1])
    report.sections += [
        section(
            "survival",
            f"{upper_first(hedged(half['survival']))} of towers would stand through storey {half['storey']}",
            f"For {_setup_name(focus)}. 'Would stand' allows for the games that ended with the tower up.",
            "Towers (%)",
            {"Would stand": "survival", "Have fallen, of all games": "fallen_by"},
        ),
        section(
            "hazard",
            f"Storey {half['storey']} brings the tower down {hedged(half['hazard'])} of the time",
            f"For {_setup_name(focus)}: the chance of a collapse on each storey, among the games that start "
            "it.",
            "Falls on this storey (%)",
            {"": "hazard"},
        ),
    ]


def _rates(evidence: CollapseEvidence, players: int) -> dict[int, Estimate]:
    return {cell.hand: cell.collapse.share() for cell in evidence.cells if cell.players == players}


def _rivals(rates: Mapping[int, Estimate], hand: int, target: float) -> list[int]:
    """The hands that may, for all that the games show, come noticeably nearer to the target."""
    furthest = max(rates[hand].high - target, target - rates[hand].low)
    return [
        other
        for other, rate in rates.items()
        if other != hand and max(0.0, rate.low - target, target - rate.high) + _NOTICEABLE_RATE < furthest
    ]


def _is_beyond(rates: Mapping[int, Estimate], target: float) -> bool:
    """Whether every hand surely misses the target by a noticeable amount, on the same side."""
    return all(rate.high + _NOTICEABLE_RATE < target for rate in rates.values()) or all(
        rate.low - _NOTICEABLE_RATE > target for rate in rates.values()
    )


def _is_confirmed(evidence: CollapseEvidence, found: TargetHand, target: float) -> bool:
    rates = _rates(evidence, found.players)
    return found.collapse.count >= FEW_GAMES and not (
        _is_beyond(rates, target) or _rivals(rates, found.hand, target)
    )


def _advice(evidence: CollapseEvidence, own: TargetHand, target: float) -> Statement:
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
            "players": choice.players,
            "smallest_hand": choice.low,
            "largest_hand": choice.high,
            "hand": choice.hand,
            "confirmed": _is_confirmed(evidence, choice, target),
            "collapse": choice.collapse.share(),
            "out_of_reach": choice.out_of_reach,
        }
        for choice in targets
    ]
    report.summary |= {"target": target, "targets": table}
    own = next(choice for choice in targets if choice.players == players)
    report.advice = _advice(evidence, own, target)
    if unreachable := [
        choice.players for choice in targets if choice.out_of_reach > 0.5 and choice is not own
    ]:
        report.advice = report.advice.plus(f"For {listed(unreachable)} players probably no hand gets there.")

    def draw(axes: Axes) -> None:
        places = [f"{choice.players} players" for choice in targets]
        low, high = [choice.low for choice in targets], [choice.high for choice in targets]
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
            [choice.hand for choice in targets],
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
        f"{span(min(choice.low for choice in targets), max(choice.high for choice in targets))}"
    )
    if any(_is_beyond(_rates(evidence, choice.players), target) for choice in targets):
        title = f"The hands that come nearest to a collapse rate of {100 * target:g}%"
    note = (
        "'Out of reach' is the share of plausible models under which the target lies beyond every hand tried."
    )
    tips = [
        charts.Tip(
            f"{choice.players} players: a hand of {choice.hand}, or {span(choice.low, choice.high)}",
            "y",
            row - 0.5,
            row + 0.5,
        )
        for row, choice in enumerate(targets)
    ]
    report.sections.append(Section("target", title, note, table, charts.Chart(draw, 2.5, tips)))
