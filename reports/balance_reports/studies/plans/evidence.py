"""What `plans` keeps: a seat's play with each card or move barred or required, and with pairs of cards."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from balance_reports.evidence.matches import Floats, Seatings, entrant_by_seed
from balance_reports.evidence.model import Evidence, Mergeable
from balance_reports.evidence.restrictions import (
    WINS,
    Element,
    Members,
    RestrictedPlay,
    choices_in,
    seat_values,
)
from balance_reports.evidence.rows import by_game
from balance_reports.stats.estimates import Estimate, Sample, paired_change

_RIDGE = 5  # Each card's own worth is shrunk as if by this many games in which it did nothing.


class PairScreen(Mergeable):
    """For every two cards, how far the seats that took both did better than the two would explain.

    Taking a card is not its effect, so this only says which pairs to try.
    """

    totals: list[list[float]]
    squares: list[list[float]]

    def merge(self, later: Self) -> Self:
        sums = {name: np.add(own, getattr(later, name)).tolist() for name, own in self}
        return self.model_copy(update=sums)

    def best(self, ids: Sequence[str]) -> list[tuple[str, str]]:
        """The pairs that did better, from the clearest on. `ids` has the cards that were screened."""
        totals, squares = (np.reshape(sums, (len(ids), len(ids))) for sums in (self.totals, self.squares))
        # Rounding keeps the last bits of a matrix product, which differ between machines, out of the order.
        scores = np.triu(totals / np.sqrt(squares + 1e-9), 1).round(3)
        places = sorted(zip(*np.nonzero(scores > 0), strict=True), key=lambda place: -scores[place])
        return [(ids[one], ids[other]) for one, other in places]


def pair_screen(seatings: Seatings, cards: Members, column: str) -> PairScreen:
    """Regress the result on the cards that were taken, and set each pair's product against what is left."""
    totals, squares = np.zeros((2, len(cards), len(cards)))
    for rows, seats, times, _ in choices_in(seatings, cards):
        result = seat_values(rows, seats, column) * (1 if column == WINS else rows.contest.sign)
        inputs = np.hstack([times > 0, times]).astype(float)
        inputs, result = inputs - inputs.mean(axis=0), result - result.mean()
        normal = inputs.T @ inputs + _RIDGE * np.eye(inputs.shape[1])
        left, took = result - inputs @ np.linalg.solve(normal, inputs.T @ result), inputs[:, : len(cards)]
        totals += (took.T * left) @ took
        squares += (took.T**2 * left**2) @ took**2
    return PairScreen(totals=totals.tolist(), squares=squares.tolist())


class PairPlay(Mergeable):
    """A seat's results on the same seeds with both cards, the first alone, the second alone, and neither."""

    results: list[Sample]  # Higher is better, even if the lowest score wins.
    products: list[list[float]]  # These are the sums of the products of every two of the results.
    together: Sample  # The seat that could have both took both in this share of its games.
    apart: list[Sample]  # A seat that could have only the first, or only the second, took it in these shares.
    is_share: bool
    ids: tuple[str, ...]
    is_required: bool = False  # The seat had to take each card that was not barred, at its first chance.
    scenario: str = ""  # This names the games in which the seat has the first place, and may have both.
    won_in: int = 0  # In this one of those games it took both and won.

    def merge(self, later: Self) -> Self:
        products = np.add(self.products, later.products).tolist()
        return self.merge_fields(
            later, "results", "together", "apart", products=products, won_in=self.won_in or later.won_in
        )

    def contrast(self, weights: Sequence[float] | Floats) -> Estimate:
        """A weighted sum of the four results, with its paired interval."""
        first = self.results[0]
        parts = np.array([[total for _, total in own.by_network] for own in self.results])
        by_network = zip(
            (count for count, _ in first.by_network), np.dot(weights, parts).tolist(), strict=True
        )
        total = float(np.dot(weights, [own.total for own in self.results]))
        squares = float(np.dot(weights, np.dot(self.products, weights)))
        return paired_change(Sample(first.count, total, squares, tuple(by_network)), is_share=self.is_share)

    @property
    def worths(self) -> tuple[Estimate, Estimate, Estimate]:
        """What the seat gains over having neither: from both, from the first, and from the second."""
        return self.contrast([1, 0, 0, -1]), self.contrast([0, 1, 0, -1]), self.contrast([0, 0, 1, -1])

    @property
    def worths_when_together(self) -> list[float]:
        """Each card's worth alone, counting only as many games as those in which the two meet.

        The interaction comes only from those games, so this is what it can be set against.
        """
        return [
            worth.value * self.together.average / (taken.average or 1)
            for worth, taken in zip(self.worths[1:], self.apart, strict=True)
        ]

    @property
    def gains(self) -> list[Estimate]:
        """What the seat gains with both, over each of the other three."""
        return [self.contrast([1, *-other]) for other in np.eye(3)]

    @property
    def interaction(self) -> Estimate:
        """How much better the seat does with both than their worths alone would add up to.

        Wins are added as log-odds. Otherwise any two good cards would seem a pair to a seat that seldom wins
        without them. The interval is by the delta method.
        """
        if not self.is_share:
            return self.contrast([1, -1, -1, 1])
        shares = np.array([(own.total + 1 / 2) / (own.count + 1) for own in self.results[1:]])
        signs = np.array([1, 1, -1])
        expected = 1 / (1 + np.exp(-signs @ np.log(shares / (1 - shares))))
        found = self.contrast([1, *(-signs * expected * (1 - expected) / (shares * (1 - shares)))])
        both = self.results[0]
        return found.shifted(
            float((both.total + 1 / 2) / (both.count + 1) - expected) - found.value, found.kind
        )


def pair_play(arms: Sequence[Seatings], cards: Members, column: str) -> PairPlay:
    played = [rows for arm in arms for rows in arm.values()]
    sign = 1 if column == WINS else played[0].contest.sign
    results = np.array([sign * entrant_by_seed(arm, 0, column) for arm in arms])
    choices = list(choices_in(arms[0], cards))
    together = np.array([times.all(axis=1) for _, _, times, _ in choices])
    rows, seats, *_ = choices[0]
    won_in = rows.tables["games"]["game"].filter(together[0] & (seat_values(rows, seats, WINS) > 1 / 2))
    return PairPlay(
        results=[by_game(own, played) for own in results],
        products=(results[:, None] * results[None]).sum(axis=2).tolist(),
        together=by_game(together.mean(axis=0), played),
        apart=[
            by_game(
                np.mean([times[:, place] > 0 for _, _, times, _ in choices_in(arm, cards)], axis=0), played
            )
            for place, arm in enumerate(arms[1:3])
        ],
        is_share=column == WINS,
        ids=tuple(cards),
        won_in=won_in[0] if len(won_in) else 0,
    )


class Stage(Evidence):
    """A seat's play with each element barred, or required once. Both are keyed by the element's id."""

    bans: dict[str, RestrictedPlay]
    requirements: dict[str, RestrictedPlay]


class PlansEvidence(Evidence):
    elements: list[Element]
    # This is the free seat against which restrictions are screened. Its own baseline is the table's player.
    usual: RestrictedPlay
    at_random: RestrictedPlay  # This seat makes random moves.
    screened: Stage
    confirmed: Stage  # These were picked from the screening, and played on fresh seeds.
    pairs: list[PairPlay]  # So were these.
    unfinished: list[str]  # With these barred, some game could not be played to its end.
    can_adapt: bool  # The players are networks that the study can train.
