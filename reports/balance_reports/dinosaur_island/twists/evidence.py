"""The evidence of `twists`, the choice of combinations to play again, and their ranking by goals."""

from collections.abc import Collection, Mapping, Sequence
from typing import Self

import numpy as np
import polars as pl
from pydantic import Field

from balance_reports.dinosaur_island.figures import FIGURES
from balance_reports.dinosaur_island.twists.pooling import Pooled, pooled_shares
from balance_reports.evidence.figures import (
    ScenarioRows,
    contrasts,
    seat_figures,
    style_figures,
    win_shares,
    wins_by_game,
)
from balance_reports.evidence.goals import Goal, Reading, Totals, goal_difference, total_miss
from balance_reports.evidence.model import Evidence, Mergeable
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.scenario_info import PieceInfo, ScenarioInfo
from balance_reports.stats.estimates import Estimate, Sample

Combination = tuple[str, ...]  # A combination holds twists' ids, and the empty one is the game with none.

NO_TWIST: Combination = ()
PICKS = 3  # This many are recommended, and as many are to be avoided.
_MIN_FOR_MEDIAN = 5  # With fewer pairs than this, they are judged against no twist.

RowsByCombination = Mapping[Combination, ScenarioRows]
SHOWN = {name: FIGURES[name] for name in ("rounds", "score", "points_a_round", "margin", "comeback", "eaten")}


class Ranked(Evidence):
    ids: Combination
    seats: Pooled
    reading: Reading  # This reading has the pooled seats.


class Pick(Evidence):
    ids: Combination
    fresh: Reading
    experts: Reading | None = None


class Advice(Evidence):
    goals: list[Goal]
    is_default: bool
    usual: Reading  # This is the game with no twist, in the screening.
    ranked: list[Ranked]  # The best comes first.
    fresh_usual: Reading | None = None
    expert_usual: Reading | None = None
    recommended: list[Pick] = Field(default_factory=list)
    avoid: list[Pick] = Field(default_factory=list)  # The worst comes first.

    @property
    def candidates(self) -> list[Ranked]:
        return [candidate for candidate in self.ranked if len(candidate.ids) > 1] or self.ranked

    @property
    def has_typical_pair(self) -> bool:
        return len(self.candidates) >= _MIN_FOR_MEDIAN

    @property
    def reference(self) -> Reading:
        """What a pick must beat, or fall short of."""
        return self.candidates[len(self.candidates) // 2].reading if self.has_typical_pair else self.usual

    @property
    def fresh_reference(self) -> Reading:
        """The reference for a pick that was played again.

        The middling pair was not, so it keeps its first games.
        """
        return self.reference if self.has_typical_pair else self.fresh_usual or self.usual

    def gain(self, found: Reading, reference: Reading) -> Estimate:
        return goal_difference(*(total_miss(self.goals, side, self.usual) for side in (reference, found)))

    def picks(self) -> tuple[list[Combination], list[Combination]]:
        """The combinations to recommend, and those to avoid."""
        gains = {
            candidate.ids: self.gain(candidate.reading, self.reference).value for candidate in self.candidates
        }
        return (
            [ids for ids, gain in gains.items() if gain > 0][:PICKS],
            [ids for ids, gain in reversed(gains.items()) if gain < 0][:PICKS],
        )


def ranked_combinations(
    seats: Mapping[Combination, Pooled],
    readings: Mapping[Combination, Reading],
    goals: Sequence[Goal],
    *,
    is_default: bool,
) -> Advice:
    pooled = {
        ids: readings[ids].model_copy(
            update={"gaps": [share.shifted(-1 / len(seat.shares), "share_change") for share in seat.shares]}
        )
        for ids, seat in seats.items()
    }
    order = sorted(
        filter(None, seats), key=lambda ids: total_miss(goals, pooled[ids], pooled[NO_TWIST]).value
    )
    return Advice(
        goals=list(goals),
        is_default=is_default,
        usual=pooled[NO_TWIST],
        ranked=[Ranked(ids=ids, seats=seats[ids], reading=pooled[ids]) for ids in order],
    )


class WinProducts(Mergeable):
    """For each two combinations, the product of a seat's wins in them, summed over seats and games."""

    sums: list[list[float]]

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, sums=np.add(self.sums, later.sums).tolist())


def win_products(played: Mapping[Combination, Rows]) -> WinProducts:
    wins = np.array([wins_by_game(rows).ravel() for rows in played.values()])
    # BLAS would be quicker, but its last bits depend on how many threads it has.
    return WinProducts(sums=np.einsum("ij,kj->ik", wins, wins).tolist())


def pooled_seats(totals: Mapping[Combination, Totals], products: WinProducts) -> dict[Combination, Pooled]:
    """Each combination's pooled win shares. In `totals`, the game with no twist comes first."""
    shares = np.array([[seat.average for seat in total.wins] for total in totals.values()])
    games = totals[NO_TWIST].wins[0].count
    covariance = (np.array(products.sums) / games - shares @ shares.T) / shares.shape[1]
    return dict(zip(totals, pooled_shares(list(totals), shares, covariance, games), strict=True))


class Effects(Mergeable):
    """What one combination does to each figure, game by game."""

    ids: Combination
    change: dict[str, Sample]  # This is against the game with no twist.
    # This is against the average pair, if there are several pairs.
    against_average: dict[str, Sample] = Field(default_factory=dict)
    # This is what a combination of several cards does beyond their sum.
    interaction: dict[str, Sample] = Field(default_factory=dict)

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, "change", "against_average", "interaction")


class Screened(Effects):
    used: Sample | None  # For a twist that players may ignore, this is the share of seats that took it up.

    def merge(self, later: Self) -> Self:
        effects = super().merge(later)
        return effects.merge_fields(later, "used") if self.used else effects


class FreshEffects(Effects):
    """A combination that was played again, on fresh seeds."""

    seats: list[Sample]
    seat_changes: list[Sample]
    styles: dict[str, Sample]  # This is the change in each style's win share.

    def merge(self, later: Self) -> Self:
        return super().merge(later).merge_fields(later, "seats", "seat_changes", "styles")


class TwistsEvidence(Evidence):
    no_twist: dict[str, Sample]
    usual_seats: list[Sample]  # These are the seats' wins with no twist, on the fresh seeds.
    screened: list[Screened]
    closer: list[FreshEffects]
    headline_ids: Combination
    headline_figure: str
    checks: dict[str, Estimate]  # The checks are keyed by lineup.
    advice: Advice | None = None


def widest_effect(screened: Sequence[Screened]) -> float:
    """The largest half-width of any change in rounds."""
    return max(effects.change["rounds"].mean().half_width for effects in screened)


def _effects(played: RowsByCombination, average_of: Sequence[Combination]) -> list[Effects]:
    """Each combination against no twist, against the average pair, and against the sum of its cards."""
    wanted: dict[tuple[Combination, str], dict[Combination, float]] = {}
    for ids in filter(None, played):
        wanted[ids, "change"] = {ids: 1, NO_TWIST: -1}
        if len(ids) > 1 and all((card,) in played for card in ids):
            wanted[ids, "interaction"] = {ids: 1, **{(card,): -1 for card in ids}, NO_TWIST: len(ids) - 1}
        if average_of:
            weights = dict.fromkeys(average_of, -1 / len(average_of))
            wanted[ids, "against_average"] = weights | {ids: weights.get(ids, 0) + 1}
    found = contrasts(played, SHOWN, wanted)
    return [
        Effects(
            ids=ids,
            change=found[ids, "change"],
            against_average=found.get((ids, "against_average"), {}),
            interaction=found.get((ids, "interaction"), {}),
        )
        for ids in filter(None, played)
    ]


def screen(played: RowsByCombination) -> list[Screened]:
    info = played[NO_TWIST].info()
    pairs = [ids for ids in played if len(ids) == 2]
    cards = {row["id"]: row for row in info.pieces["twists"]}
    screened = []
    for effects in _effects(played, pairs if len(pairs) > 1 else []):
        use = _use(cards[effects.ids[0]], info) if len(effects.ids) == 1 else None
        used = None if use is None else _share_of_seats(played[effects.ids], use)
        screened.append(Screened(**dict(effects), used=used))
    return screened


def _use(card: PieceInfo, info: ScenarioInfo) -> pl.Expr | None:
    """An expression for whether a seat took up an optional twist, or None for a twist that acts by itself."""
    optional = {
        "die_money": pl.col("dice_claimed") > 0,
        "storage_excitement": pl.col("cold_storages") > 0,
        "specialist_limit": pl.col("specialists") > info.setting("specialist_limit"),
    }
    word, _, amount = card["ongoing"].partition(" ")
    alone = not card["once"] and not card["each_round"] and amount.isdigit()
    return optional.get(word) if alone else None


def _share_of_seats(rows: Rows, used: pl.Expr) -> Sample:
    return rows.overall(
        rows.scan("seats").group_by("game", maintain_order=True).agg(used=used.mean()),
        used=pl.col("used"),
    )["used"]


def size_of(change: float, baseline: Sample) -> float:
    """The size of a change, in standard deviations of a game with no twist."""
    return float(abs(change) / (baseline.variance**0.5 or 1))


def standout_combinations(
    screened: Sequence[Screened], baseline: Mapping[str, Sample], count: int
) -> list[Combination]:
    """The pairs to play again: the extremes in rounds and score, the two least like their cards, and more."""
    pairs = [pair for pair in screened if len(pair.ids) == 2]
    if not pairs:
        return []
    ends = [
        pick(pairs, key=lambda pair: pair.change[name].average)
        for name in ("rounds", "score")
        for pick in (min, max)
    ]
    odd = sorted(
        pairs,
        key=lambda pair: -max(size_of(pair.interaction[name].average, baseline[name]) for name in SHOWN),
    )
    others = [max(pairs, key=lambda pair: abs(pair.change[name].average)) for name in SHOWN]
    return list(dict.fromkeys(pair.ids for pair in [*ends, *odd[:2], *others]))[:count]


def look_at(played: RowsByCombination, styles: Sequence[str]) -> list[FreshEffects]:
    """Each combination's effects on figures, seats and styles.

    `styles` are those of a mixed lineup, or none.
    """
    wanted = {ids: {ids: 1, NO_TWIST: -1} for ids in played if ids}
    seats = contrasts(played, seat_figures(played[NO_TWIST].players), wanted)
    by_style = contrasts(played, style_figures(styles), wanted)
    return [
        FreshEffects(
            **dict(effects),
            seats=win_shares(played[effects.ids]),
            seat_changes=list(seats[effects.ids].values()),
            styles=by_style[effects.ids],
        )
        for effects in _effects(played, [])
    ]


def largest_effect(
    screened: Sequence[Screened], baseline: Mapping[str, Sample], among: Collection[Combination]
) -> tuple[Combination, str]:
    """The combination, of those given, and the figure that have the largest effect in the screening."""
    places = [
        (candidate, name) for candidate in screened if candidate.ids in among for name in ("rounds", "score")
    ]
    effects, name = max(
        places, key=lambda place: size_of(place[0].change[place[1]].average, baseline[place[1]])
    )
    return effects.ids, name


def headline_figures(
    changes: Mapping[str, Sample], combination: Combination, first: str
) -> dict[str, Estimate]:
    """What one combination changes, by label, with the figure `first` first."""
    return {
        f"The change in {SHOWN[name].noun} with {','.join(combination)}": SHOWN[name].change(changes[name])
        for name in dict.fromkeys([first, *SHOWN])
    }
