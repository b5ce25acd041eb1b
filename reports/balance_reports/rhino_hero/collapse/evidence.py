"""The evidence of `collapse`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from pydantic import Field

from balance_reports.evidence.figures import ScenarioRows, differences, samples_of
from balance_reports.evidence.model import Evidence, Mergeable
from balance_reports.evidence.rows import Rows, quantile
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.sums import Sums, Tally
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
_RISK = ("turns", "falls")


class PlausibleFalls(Mergeable):
    """How many of some games would end in a collapse, under each plausible model."""

    games: int
    falls: list[float]

    def merge(self, later: Self) -> Self:
        falls = np.add(self.falls, later.falls).tolist()
        return self.merge_fields(later, games=self.games + later.games, falls=falls)


@dataclass(frozen=True)
class CellSums:
    """The games of one player count and starting hand."""

    players: int
    hand: int
    collapse: Sample
    seats: list[Sample]
    plausible: PlausibleFalls
    # Only a marked hand is played on the other side of the foundation. It has the collapses there, and the
    # change from the easy side to the expert one.
    other_side: tuple[Sample, Sample] | None


class CellEvidence(Evidence):
    players: int
    hand: int
    marked: bool  # The hand is the official one, or the one that the user gave.
    collapse: Sample
    band: tuple[float, float]  # This is the middle 95% of the odds, over plausible models.
    seats: list[Sample]


class TargetHand(Evidence):
    """The hand that comes nearest to the collapse rate asked for."""

    players: int
    hand: int
    collapse: Sample
    low: int  # The hands from `low` to `high` come nearest under plausible models.
    high: int
    out_of_reach: float  # Under this share of those models, no hand gets there.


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
    every: list[Risk]  # These are by the builder's hand, over the whole game.
    storey: int  # The remaining fields are for this storey.
    on_storey: list[Risk]  # These are by whether the rhino moves.
    on_storey_by_hand: list[Risk]


class CollapseEvidence(Evidence):
    cells: list[CellEvidence]
    targets: list[TargetHand]
    foundations: list[Foundations]
    ends: list[TowerEnd]
    turns: TurnRisks
    highest: int  # This and the next two are the numbers of games to replay.
    lowest: int
    typical: int
    # These are the marked hand's collapses, by lineup.
    checks: dict[str, Sample] = Field(default_factory=dict)


def collapses(rows: Rows) -> Sample:
    return samples_of(rows, _COLLAPSE)["collapse"]


def more_collapses(changed: Rows, baseline: Rows) -> Sample:
    return differences(changed, baseline, _COLLAPSE)["collapse"]


def plausible_falls(steady: ScenarioRows) -> PlausibleFalls:
    """The expected falls under each plausible model, from games in which the tower cannot fall."""
    info = steady.info()
    turns = with_clumsiness(steady.tables["turns"], info.setting("clumsiness"))
    odds = Sequences.of(turns).collapse_odds(plausible_settings(info))
    return PlausibleFalls(games=steady.games, falls=(odds * steady.games).tolist())


def turn_tallies(hands: Sequence[Rows]) -> Sums:
    """Tally the turns of every starting hand at one player count. `hands` has the marked one first.

    Every storey is tallied, since the one that is reported is the median, which is not yet known.
    """
    marked, fell = hands[0], pl.col("failed") != ""
    columns = ("game", "storey", "rhino_moved", "hand")
    turns = pl.concat([rows.scan("turns").select(*columns, falls=fell) for rows in hands])
    by_hand = turns.group_by(*columns).agg(pl.col("falls").sum(), turns=pl.len()).collect().lazy()
    by_rhino = by_hand.group_by(*columns[:-1]).agg(pl.col("turns", "falls").sum())
    # Within one game each turn is a fresh trial given the turns so far, so it counts on its own.
    single = marked.scan("turns").with_columns(turns=1, falls=fell)
    games = marked.scan("games").with_columns(fell=COLLAPSE.value)
    return Sums(
        tallies=[
            Tally.of(marked, "games", "storeys", "fell", query=games),
            Tally.of(marked, "turns", "hand", *_RISK, query=single),
            Tally.of(marked, "by rhino", "storey", "rhino_moved", *_RISK, query=by_rhino),
            Tally.of(marked, "by hand", "storey", "rhino_moved", "hand", *_RISK, query=by_hand),
        ]
    )


def headline_figures(collapse: Sample) -> dict[str, Estimate]:
    return {"The collapse rate at the marked hand": collapse.share()}


def collapse_evidence(
    played: Sequence[CellSums], turns: Sums, info: ScenarioInfo, target: float, checks: dict[str, Sample]
) -> CollapseEvidence:
    """Assemble the study's evidence. `turns` comes from `turn_tallies`."""
    odds = [
        np.array(cell.plausible.falls) / cell.plausible.games * info.setting("towers_fall") for cell in played
    ]
    cells = [
        CellEvidence(
            players=cell.players,
            hand=cell.hand,
            marked=cell.other_side is not None,
            collapse=cell.collapse,
            band=band(draws).tolist(),
            seats=cell.seats,
        )
        for cell, draws in zip(played, odds, strict=True)
    ]
    storeys, middle = pl.col("storeys"), max(1, quantile(turns.counts("games", "storeys"), 0.5))
    return CollapseEvidence(
        checks=checks,
        cells=cells,
        targets=[
            _target(cells, odds, players, target) for players in sorted({cell.players for cell in cells})
        ],
        foundations=[_foundations(cell, *cell.other_side, info) for cell in played if cell.other_side],
        ends=tower_ends(turns.counts("games", "storeys", "fell")),
        turns=_turn_risks(turns, middle),
        highest=turns.first_game(-storeys),
        lowest=turns.first_game(storeys),
        typical=turns.first_game((storeys - middle).abs()),
    )


def _target(cells: Sequence[CellEvidence], odds: list[Floats], players: int, target: float) -> TargetHand:
    chosen = [index for index, cell in enumerate(cells) if cell.players == players]
    hands = np.array([cells[index].hand for index in chosen])
    draws = np.array([odds[index] for index in chosen])
    best = cells[min(chosen, key=lambda index: abs(cells[index].collapse.average - target))]
    nearest = Counter(hands[np.abs(draws - target).argmin(axis=0)].tolist())
    return TargetHand(
        players=players,
        hand=best.hand,
        collapse=best.collapse,
        low=min(best.hand, quantile(nearest, ALPHA / 2)),
        high=max(best.hand, quantile(nearest, 1 - ALPHA / 2)),
        out_of_reach=float(((draws.max(axis=0) < target) | (draws.min(axis=0) > target)).mean()),
    )


def _foundations(cell: CellSums, other_side: Sample, change: Sample, info: ScenarioInfo) -> Foundations:
    is_easy = info.setting("foundation") == "easy"
    easy, expert = (cell.collapse, other_side) if is_easy else (other_side, cell.collapse)
    return Foundations(players=cell.players, hand=cell.hand, easy=easy, expert=expert, change=change)


def _turn_risks(turns: Sums, storey: int) -> TurnRisks:
    """Collapses by the builder's hand: over the marked hand's turns, and on one storey over all hands."""

    def on_storey(tally: str, *keys: str) -> Counter[tuple[int, ...]]:
        counts = turns.counts(tally, "storey", *keys, *_RISK)
        return Counter({key[1:]: count for key, count in counts.items() if key[0] == storey})

    return TurnRisks(
        every=_risks(turns.counts("turns", "hand", *_RISK), "hand"),
        storey=storey,
        on_storey=_risks(on_storey("by rhino", "rhino_moved"), "rhino"),
        on_storey_by_hand=_risks(on_storey("by hand", "rhino_moved", "hand"), "rhino", "hand"),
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
