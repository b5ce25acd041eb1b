"""The evidence of `collapse`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from pydantic import Field

from balance_reports.evidence.figures import differences, samples_of, win_shares
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.rows import Rows, quantile
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.rhino_hero.figures import COLLAPSE
from balance_reports.rhino_hero.model import (
    Floats,
    Sequences,
    TowerEnd,
    band,
    plausible_settings,
    tower_ends,
    with_clumsiness,
)
from balance_reports.stats.estimates import ALPHA, Estimate, Sample, wilson

_COLLAPSE = {"collapse": COLLAPSE}


@dataclass(frozen=True)
class CellRows:
    """The games of one player count and starting hand."""

    players: int
    hand: int
    rows: Rows
    steady: Rows  # the turns of games in which the tower cannot fall
    other_side: Rows | None = None  # on the other side of the foundation; for the marked hands only


class CellEvidence(Evidence):
    players: int
    hand: int
    marked: bool  # whether the hand is the official one, or the user's
    collapse: Sample
    band: tuple[float, float]  # the middle 95% of the odds, over plausible models
    seats: list[Sample]


class Target(Evidence):
    """The hand that comes nearest to the collapse rate asked for."""

    players: int
    hand: int
    collapse: Sample
    low: int  # with `high`, the hands that do so under plausible models
    high: int
    out_of_reach: float  # the share of those models under which no hand gets there


class Foundations(Evidence):
    players: int
    hand: int
    easy: Sample
    expert: Sample
    change: Sample


class Risk(Evidence):
    """The chance that a turn topples the tower, over the turns with this hand, this rhino move, or both."""

    hand: int | None = None
    rhino: bool | None = None
    turns: int
    topples: Estimate


class TurnRisks(Evidence):
    every: list[Risk]  # by the builder's hand, over the whole game
    storey: int  # the one that the rest are for
    on_storey: list[Risk]  # by whether the rhino moves
    on_storey_by_hand: list[Risk]


class CollapseEvidence(Evidence):
    cells: list[CellEvidence]
    targets: list[Target]
    foundations: list[Foundations]
    ends: list[TowerEnd]
    turns: TurnRisks
    highest: int  # the numbers of games to replay
    lowest: int
    typical: int
    checks: dict[str, Sample] = Field(default_factory=dict)  # the marked hand's collapses, by lineup


def collapses(rows: Rows) -> Sample:
    return samples_of(rows, _COLLAPSE)["collapse"]


def widest_rate(rows: Rows) -> float:
    """The half-width of the collapse rate, in points."""
    return 100 * collapses(rows).share().half_width


def headline_figures(rows: Rows) -> dict[str, Estimate]:
    return {"The collapse rate at the marked hand": collapses(rows).share()}


def collapse_evidence(
    played: Sequence[CellRows], focus: CellRows, info: ScenarioInfo, target: float, checks: Mapping[str, Rows]
) -> CollapseEvidence:
    settings = plausible_settings(info)
    odds = [_plausible_odds(each, info, settings) for each in played]
    cells = [
        CellEvidence(
            players=each.players,
            hand=each.hand,
            marked=each.other_side is not None,
            collapse=collapses(each.rows),
            band=band(draws).tolist(),
            seats=win_shares(each.rows),
        )
        for each, draws in zip(played, odds, strict=True)
    ]
    storeys, middle = pl.col("storeys"), max(1, quantile(focus.rows.counts("games", "storeys"), 0.5))
    return CollapseEvidence(
        checks={lineup: collapses(rows) for lineup, rows in checks.items()},
        cells=cells,
        targets=[
            _target(cells, odds, players, target) for players in sorted({cell.players for cell in cells})
        ],
        foundations=[_foundations(each, each.other_side, info) for each in played if each.other_side],
        ends=tower_ends(focus.rows.counts("games", "storeys", COLLAPSE.value.alias("fell"))),
        turns=_turns([each for each in played if each.players == focus.players], focus, middle),
        highest=focus.rows.first_game(-storeys),
        lowest=focus.rows.first_game(storeys),
        typical=focus.rows.first_game((storeys - middle).abs()),
    )


def _plausible_odds(cell: CellRows, info: ScenarioInfo, settings: Floats) -> Floats:
    if not info.setting("towers_fall"):
        return np.zeros(len(settings))
    turns = with_clumsiness(cell.steady.scan("turns").collect(), info.setting("clumsiness"))
    return Sequences.of(turns).collapse_odds(settings)


def _target(cells: Sequence[CellEvidence], odds: list[Floats], players: int, target: float) -> Target:
    chosen = [index for index, cell in enumerate(cells) if cell.players == players]
    hands = np.array([cells[index].hand for index in chosen])
    draws = np.array([odds[index] for index in chosen])
    best = cells[min(chosen, key=lambda index: abs(cells[index].collapse.average - target))]
    nearest = Counter(hands[np.abs(draws - target).argmin(axis=0)].tolist())
    return Target(
        players=players,
        hand=best.hand,
        collapse=best.collapse,
        low=min(best.hand, quantile(nearest, ALPHA / 2)),
        high=max(best.hand, quantile(nearest, 1 - ALPHA / 2)),
        out_of_reach=float(((draws.max(axis=0) < target) | (draws.min(axis=0) > target)).mean()),
    )


def _foundations(cell: CellRows, other_side: Rows, info: ScenarioInfo) -> Foundations:
    easy, expert = (
        (cell.rows, other_side) if info.setting("foundation") == "easy" else (other_side, cell.rows)
    )
    return Foundations(
        players=cell.players,
        hand=cell.hand,
        easy=collapses(easy),
        expert=collapses(expert),
        change=differences(expert, easy, _COLLAPSE)["collapse"],
    )


def _turns(cells: Sequence[CellRows], focus: CellRows, storey: int) -> TurnRisks:
    """Collapses by the builder's hand: over the focus's turns, and on one storey over all starting hands."""
    fell = pl.col("failed") != ""
    pooled = replace(focus.rows, files={str(cell.hand): cell.rows.files["turns"] for cell in cells})

    def on_storey(*keys: str) -> Counter[tuple[int, ...]]:
        def by_game(part: Rows) -> pl.LazyFrame:
            turns = pl.concat([part.scan(name).filter(storey=storey) for name in part.files])
            return turns.group_by("game", *keys, maintain_order=True).agg(turns=pl.len(), falls=fell.sum())

        return pooled.counts(by_game, *keys, "turns", "falls")

    # Within one game each turn is a fresh trial given the turns so far, so it counts on its own.
    every = focus.rows.counts("turns", "hand", pl.lit(1).alias("turns"), fell.alias("falls"))
    return TurnRisks(
        every=_risks(every, "hand"),
        storey=storey,
        on_storey=_risks(on_storey("rhino_moved"), "rhino"),
        on_storey_by_hand=_risks(on_storey("rhino_moved", "hand"), "rhino", "hand"),
    )


def _risks(counts: Counter[tuple[int, ...]], *keys: str) -> list[Risk]:
    groups: dict[tuple[int, ...], Counter[tuple[int, int]]] = {}
    for (*key, turns, falls), count in counts.items():
        groups.setdefault(tuple(key), Counter())[turns, falls] = count
    return [
        risk_per_turn(group).model_copy(update=dict(zip(keys, key, strict=True)))
        for key, group in groups.items()
    ]


def risk_per_turn(games: Counter[tuple[int, int]]) -> Risk:
    """The risk, from how many games had each number of turns and of falls.

    One game number meets the same luck at every starting hand, so its turns together are the unit.
    """
    turns, falls, count = np.array([(*key, count) for key, count in games.items()], float).T
    total = turns @ count
    risk = falls @ count / total
    scatter = (falls - risk * turns) ** 2 @ count
    trials = min(total, risk * (1 - risk) * total**2 / scatter) if scatter else count.sum()
    return Risk(turns=int(total), topples=wilson(float(risk), float(trials)))
