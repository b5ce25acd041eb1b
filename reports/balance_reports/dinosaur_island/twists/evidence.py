"""The evidence of `twists`, and the choice of the combinations to play again."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import polars as pl
from pydantic import Field

from balance_reports.dinosaur_island.figures import FIGURES, MEASURES
from balance_reports.evidence.figures import contrasts, differences, per_game, seat_figures, style_figures
from balance_reports.evidence.goals import Goal, Reading, Totals, goal_difference, total_miss, totals_of
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.scenario_info import PieceInfo, ScenarioInfo
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.stats.pooling import Pooled, pooled_shares

# Which combinations of twists serve the user's goals, and which do not.

Combination = tuple[str, ...]  # of twists' ids; the empty one is the game with none

NO_TWIST: Combination = ()
PICKS = 3  # to recommend, and as many to avoid
_MIN_FOR_MEDIAN = 5  # pairs; fewer are judged against no twist


class Ranked(Evidence):
    ids: Combination
    seats: Pooled
    reading: Reading  # with the pooled seats


class Pick(Evidence):
    ids: Combination
    fresh: Reading
    experts: Reading | None = None


class Advice(Evidence):
    goals: list[Goal]
    is_default: bool
    usual: Reading  # with no twist, in the screening
    ranked: list[Ranked]  # the best first
    fresh_usual: Reading | None = None
    expert_usual: Reading | None = None
    recommended: list[Pick] = Field(default_factory=list)
    avoid: list[Pick] = Field(default_factory=list)  # the worst first

    @property
    def candidates(self) -> list[Ranked]:
        return [each for each in self.ranked if len(each.ids) > 1] or self.ranked

    @property
    def has_typical_pair(self) -> bool:
        return len(self.candidates) >= _MIN_FOR_MEDIAN

    @property
    def reference(self) -> Reading:
        """What a pick must beat, or fall short of."""
        return self.candidates[len(self.candidates) // 2].reading if self.has_typical_pair else self.usual

    @property
    def fresh_reference(self) -> Reading:
        """The same, for a pick that was played again. The middling pair was not."""
        return self.reference if self.has_typical_pair else self.fresh_usual or self.usual

    def gain(self, found: Reading, reference: Reading) -> Estimate:
        return goal_difference(*(total_miss(self.goals, each, self.usual) for each in (reference, found)))

    def picks(self) -> tuple[list[Combination], list[Combination]]:
        """Those to recommend, and those to avoid."""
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


def win_products(played: Mapping[Combination, Rows], players: int) -> list[list[float]]:
    """For each two combinations, the product of a seat's wins in them, summed over seats and games."""
    games, figures = min(rows.games for rows in played.values()), seat_figures(players)
    products = np.zeros((len(played), len(played)))
    for part in zip(*(rows.parts(per_game(figures), games) for rows in played.values()), strict=True):
        wins = np.array([each.select(*figures).collect().to_numpy().ravel() for each in part])
        products += wins @ wins.T
    return list(products.tolist())


def pooled_seats(
    totals: Mapping[Combination, Totals], products: list[list[float]]
) -> dict[Combination, Pooled]:
    """The game with no twist comes first."""
    shares = np.array([[seat.average for seat in each.wins] for each in totals.values()])
    games = totals[NO_TWIST].wins[0].count
    covariance = (np.array(products) / games - shares @ shares.T) / shares.shape[1]
    return dict(zip(totals, pooled_shares(list(totals), shares, covariance, games), strict=True))


# The evidence of `twists`, and the choice of the combinations to play again.

Played = Mapping[Combination, Rows]

SHOWN = {name: FIGURES[name] for name in ("rounds", "score", "points_a_round", "margin", "comeback", "eaten")}


class Effects(Evidence):
    """What one combination does to each figure, game by game."""

    ids: Combination
    change: dict[str, Sample]  # against no twist
    against_average: dict[str, Sample] = Field(default_factory=dict)  # of the pairs, where there are several
    interaction: dict[str, Sample] = Field(default_factory=dict)  # beyond the sum of its cards, if several


class Screened(Effects):
    used: Sample | None  # the share of seats that took it up, for a twist that players may ignore


class Closer(Effects):
    """A combination that was played again, on fresh seeds."""

    seats: list[Sample]
    seat_changes: list[Sample]
    styles: dict[str, Sample]  # the change in each one's win share


class TwistsEvidence(Evidence):
    no_twist: dict[str, Sample]
    usual_seats: list[Sample]  # with no twist, on the fresh seeds
    screened: list[Screened]
    closer: list[Closer]
    headline_ids: Combination
    headline_figure: str
    checks: dict[str, Estimate]  # by lineup
    advice: Advice | None = None


class Screening(Evidence):
    """The sums of the first games. Like a `Look`, it has the combinations in the order of play."""

    screened: list[Screened]
    totals: list[Totals]
    win_products: list[list[float]]

    @property
    def usual(self) -> dict[str, Sample]:
        """The figures with no twist."""
        return {name: self.totals[0].figures[name] for name in SHOWN}


class Look(Evidence):
    """The sums of some combinations that one lineup played again."""

    closer: list[Closer]
    totals: list[Totals]

    def change(self, combination: Combination, figure: str) -> Estimate:
        return SHOWN[figure].change(
            next(each for each in self.closer if each.ids == combination).change[figure]
        )


def widest_effect(played: Played) -> float:
    """The largest half-width of any change in rounds."""
    rounds = {"rounds": FIGURES["rounds"]}
    found = contrasts(played, rounds, {each: {each: 1, NO_TWIST: -1} for each in played if each})
    return max(each["rounds"].mean().half_width for each in found.values())


def _effects(played: Played, average_of: Sequence[Combination]) -> list[Effects]:
    """Each combination against no twist, against the average pair, and against the sum of its cards."""
    wanted: dict[tuple[Combination, str], dict[Combination, float]] = {}
    for each in filter(None, played):
        wanted[each, "change"] = {each: 1, NO_TWIST: -1}
        if len(each) > 1 and all((card,) in played for card in each):
            wanted[each, "interaction"] = {each: 1, **{(card,): -1 for card in each}, NO_TWIST: len(each) - 1}
        if average_of:
            weights = dict.fromkeys(average_of, -1 / len(average_of))
            wanted[each, "against_average"] = weights | {each: weights.get(each, 0) + 1}
    found = contrasts(played, SHOWN, wanted)
    return [
        Effects(
            ids=each,
            change=found[each, "change"],
            against_average=found.get((each, "against_average"), {}),
            interaction=found.get((each, "interaction"), {}),
        )
        for each in filter(None, played)
    ]


def screen(played: Played, info: ScenarioInfo) -> Screening:
    pairs = [each for each in played if len(each) == 2]
    cards = {row["id"]: row for row in info.pieces["twists"]}
    screened = []
    for effects in _effects(played, pairs if len(pairs) > 1 else []):
        use = _use(cards[effects.ids[0]], info) if len(effects.ids) == 1 else None
        used = None if use is None else _share_of_seats(played[effects.ids], use)
        screened.append(Screened(**dict(effects), used=used))
    return Screening(
        screened=screened,
        totals=[totals_of(rows, MEASURES, info.players) for rows in played.values()],
        win_products=win_products(played, info.players),
    )


def _use(card: PieceInfo, info: ScenarioInfo) -> pl.Expr | None:
    """Whether a seat took up a twist that players may ignore; None for one that acts by itself."""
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
        lambda part: part.scan("seats").group_by("game", maintain_order=True).agg(used=used.mean()),
        used=pl.col("used"),
    )["used"]


def size_of(change: float, usual: Sample) -> float:
    """The size of a change, in standard deviations of a game with no twist."""
    return float(abs(change) / (usual.variance**0.5 or 1))


def standout_combinations(
    screened: Sequence[Screened], usual: Mapping[str, Sample], count: int
) -> list[Combination]:
    """The ends of the range in rounds and score, the two least like their cards, then other extremes."""
    pairs = [each for each in screened if len(each.ids) == 2]
    if not pairs:
        return []
    ends = [
        pick(pairs, key=lambda each: each.change[name].average)
        for name in ("rounds", "score")
        for pick in (min, max)
    ]
    odd = sorted(
        pairs, key=lambda each: -max(size_of(each.interaction[name].average, usual[name]) for name in SHOWN)
    )
    others = [max(pairs, key=lambda each: abs(each.change[name].average)) for name in SHOWN]
    return list(dict.fromkeys(each.ids for each in [*ends, *odd[:2], *others]))[:count]


def look_at(played: Played, styles: Sequence[str], players: int) -> Look:
    """`styles` are those of a mixed lineup, or none."""
    found = {ids: totals_of(rows, MEASURES, players) for ids, rows in played.items()}
    wanted = {ids: {ids: 1, NO_TWIST: -1} for ids in played if ids}
    seats = contrasts(played, seat_figures(players), wanted)
    by_style = contrasts(played, style_figures(styles), wanted) if styles else {}
    closer = [
        Closer(
            **dict(effects),
            seats=found[effects.ids].wins,
            seat_changes=list(seats[effects.ids].values()),
            styles=by_style.get(effects.ids, {}),
        )
        for effects in _effects(played, [])
    ]
    return Look(closer=closer, totals=list(found.values()))


def largest_effect(
    screened: Sequence[Screened], usual: Mapping[str, Sample], among: Collection[Combination]
) -> tuple[Combination, str]:
    """The combination, of those given, and the figure that have the largest effect in the screening."""
    places = [(each, name) for each in screened if each.ids in among for name in ("rounds", "score")]
    effects, name = max(places, key=lambda place: size_of(place[0].change[place[1]].average, usual[place[1]]))
    return effects.ids, name


def headline_figures(played: Played, first: str) -> dict[str, Estimate]:
    """What one combination changes, by label, with the figure `first` first."""
    combination = next(filter(None, played))
    changes = differences(played[combination], played[NO_TWIST], SHOWN)
    return {
        f"The change in {SHOWN[name].noun} with {','.join(combination)}": SHOWN[name].change(changes[name])
        for name in dict.fromkeys([first, *SHOWN])
    }
