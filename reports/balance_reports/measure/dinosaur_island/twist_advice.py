"""Which combinations of twists serve the user's goals, and which do not."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from balance_reports.measure.evidence import Evidence
from balance_reports.measure.figures import per_game, seat_figures
from balance_reports.measure.goals import Goal, Reading, Totals, difference, total_miss
from balance_reports.measure.rows import Rows
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.pooling import Pooled, pooled_shares

Combination = tuple[str, ...]  # of twists' ids; the empty one is the game with none

NO_TWIST: Combination = ()
PICKS = 3  # to recommend, and as many to avoid
_FEWEST_FOR_MEDIAN = 5  # pairs; fewer are judged against no twist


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
        return len(self.candidates) >= _FEWEST_FOR_MEDIAN

    @property
    def reference(self) -> Reading:
        """What a pick must beat, or fall short of."""
        return self.candidates[len(self.candidates) // 2].reading if self.has_typical_pair else self.usual

    @property
    def fresh_reference(self) -> Reading:
        """The same, for a pick that was played again. The middling pair was not."""
        return self.reference if self.has_typical_pair else self.fresh_usual or self.usual

    def gain(self, found: Reading, reference: Reading) -> Estimate:
        return difference(*(total_miss(self.goals, each, self.usual) for each in (reference, found)))

    def picks(self) -> tuple[list[Combination], list[Combination]]:
        """Those to recommend, and those to avoid."""
        gains = {each.ids: self.gain(each.reading, self.reference).value for each in self.candidates}
        return (
            [ids for ids, gain in gains.items() if gain > 0][:PICKS],
            [ids for ids, gain in reversed(gains.items()) if gain < 0][:PICKS],
        )


def ranked(
    seats: Mapping[Combination, Pooled],
    readings: Mapping[Combination, Reading],
    goals: Sequence[Goal],
    *,
    is_default: bool,
) -> Advice:
    pooled = {
        ids: readings[ids].model_copy(
            update={"gaps": [share.shifted(-1 / len(each.shares), "share_change") for share in each.shares]}
        )
        for ids, each in seats.items()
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
