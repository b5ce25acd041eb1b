"""Reduces trials of pieces. A game tries a piece once at most, so its trials are independent."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from operator import add, not_
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pydantic import Field

from balance_reports.evidence.model import Evidence, Mergeable
from balance_reports.evidence.rows import Rows, quantile
from balance_reports.stats.estimates import (
    FEW_GAMES,
    NO_GAMES,
    Estimate,
    Sample,
    trial_effect,
    unpaired_change,
)

_OUTCOMES = ("win_share", "score", "margin")


class PieceTrials(Evidence):
    # These are what taking the piece changed, against barring it, over all its trials.
    win_share: Sample
    score: Sample
    margin: Sample
    # These are the change in the margin, over each kind of trial.
    early: Sample
    late: Sample
    chosen: Sample  # In these trials the player took the piece of its own accord.
    forced: Sample
    # These are from the games that were played without intervention.
    offered: Sample
    taken: Sample  # This is out of the games that offered the piece.
    first_round: Sample
    owners: Sample  # This is the owners' win share.

    @property
    def effect(self) -> Estimate:
        return trial_effect(self.margin)

    def with_trials_of(self, other: "PieceTrials") -> "PieceTrials":
        """A copy with the other's trials added."""
        trials = (*_OUTCOMES, "early", "late", "chosen", "forced")
        return self.model_copy(update={name: getattr(self, name) + getattr(other, name) for name in trials})


def effect_change(
    after: Mapping[str, PieceTrials], before: Mapping[str, PieceTrials], pieces: Collection[str]
) -> Estimate:
    """The change in the pooled effect of those pieces.

    With few trials it is unknown, and not falsely narrow.
    """
    sides = [sum((side[name].margin for name in pieces), NO_GAMES) for side in (after, before)]
    if min(side.count for side in sides) < FEW_GAMES:
        return Estimate(math.nan, -math.inf, math.inf, "change")
    return unpaired_change(*sides)


class WeightedSums(NamedTuple):
    """The sums of one effect over some trials. A product is a trial's weight times its effect."""

    trials: float = 0
    weights: float = 0
    weight_squares: float = 0
    products: float = 0
    product_squares: float = 0
    weighted_products: float = 0

    def merge(self, later: "WeightedSums") -> "WeightedSums":
        return WeightedSums(*map(add, self, later))

    def sample(self, *, is_weighted: bool) -> Sample:
        products = Sample(round(self.trials), self.products, self.product_squares)
        weights = Sample(round(self.trials), self.weights, self.weight_squares)
        return Sample.of_weighted(weights, products, self.weighted_products) if is_weighted else products


class OfferSums(NamedTuple):
    """One piece's sums over the games without intervention. The fields are columns of the `offers` table."""

    offered: float = 0
    taken: float = 0
    first_round: float = 0
    first_round_squares: float = 0
    owners_won: float = 0
    owners_won_squares: float = 0

    def merge(self, later: "OfferSums") -> "OfferSums":
        return OfferSums(*map(add, self, later))


class TrialSums(Mergeable):
    """The trials of one batch, by the id under which each piece was tried."""

    games: int
    is_weighted: bool
    outcomes: dict[str, dict[str, WeightedSums]]  # These are keyed by outcome, and then by piece.
    # The next two split the effect on the margin. Rounds are kept apart, since which are early is known only
    # once all the games are in.
    # These are keyed by "chosen" or "forced", and then by piece.
    by_choice: dict[str, dict[str, WeightedSums]]
    by_round: dict[int, dict[str, WeightedSums]]
    offers: dict[str, OfferSums]
    leads: dict[int, Sample]  # Each seat has a sample of its lead when the piece was barred.
    # If several networks played the games in turn, this has the same sums for each.
    by_network: list["TrialSums"] = Field(default_factory=list, exclude_if=not_)

    def merge(self, later: Self) -> Self:
        fields = ("outcomes", "by_choice", "by_round", "offers", "leads", "by_network")
        return self.merge_fields(later, *fields, games=self.games + later.games)

    @property
    def lead_deviation(self) -> float:
        """The standard deviation of a lead, within each seat.

        Across seats, one that is always far ahead would make all pieces sound.
        """
        leads = self.leads.values()
        trials = sum(lead.count for lead in leads)
        return math.sqrt(sum(lead.count * lead.variance for lead in leads) / trials) if trials else 0.0

    @property
    def last_early_round(self) -> int:
        """The last early round. The early rounds are those that hold the first half of the offers."""
        rounds = {
            number: round(sum(sums.trials for sums in pieces.values()))
            for number, pieces in self.by_round.items()
        }
        return max(1, min(quantile(rounds, 0.5), max(rounds) - 1)) if rounds else 1

    def of_piece(self, piece: str, early: int) -> PieceTrials:
        """One piece's trials. `early` is the last round that counts as early."""
        parts = [own._samples(piece, early) for own in self.by_network]
        found = self._samples(piece, early)
        return PieceTrials(**{name: found[name].split_into([part[name] for part in parts]) for name in found})

    def _samples(self, piece: str, early: int) -> dict[str, Sample]:
        effects = {
            name: pieces.get(piece, WeightedSums())
            for name, pieces in (self.outcomes | self.by_choice).items()
        }
        effects |= {"early": WeightedSums(), "late": WeightedSums()}
        for number, pieces in sorted(self.by_round.items()):
            if piece in pieces:
                period = "early" if number <= early else "late"
                effects[period] = effects[period].merge(pieces[piece])
        offers = self.offers.get(piece, OfferSums())
        offered, taken = round(offers.offered), round(offers.taken)
        return {
            **{name: sums.sample(is_weighted=self.is_weighted) for name, sums in effects.items()},
            "offered": Sample.of_events(offered, self.games),
            "taken": Sample.of_events(min(taken, offered), offered),
            "first_round": Sample(taken, offers.first_round, offers.first_round_squares),
            "owners": Sample(taken, offers.owners_won, offers.owners_won_squares),
        }


def trial_sums(rows: Rows) -> TrialSums:
    whole = _sums(replace(rows, networks=1))
    if rows.networks == 1:
        return whole
    first_game, parts = min(rows.tables["offers"]["game"], default=1), []
    for number in range(rows.networks):
        tables = {name: table.filter(rows.network == number) for name, table in rows.tables.items()}
        parts.append(
            _sums(Rows(tables, len(range((number - first_game) % rows.networks, rows.games, rows.networks))))
        )
    return whole.model_copy(update={"by_network": parts})


def _sums(rows: Rows) -> TrialSums:
    trials, offers, is_weighted = rows.tables["trials"], rows.tables["offers"], "weights" in rows.tables
    weights = (
        rows.tables["weights"]["weight"].cast(pl.Float64).to_numpy() if is_weighted else np.ones(len(trials))
    )
    effects = {
        name: (trials[f"{name}_taken"] - trials[f"{name}_barred"]).cast(pl.Float64).to_numpy()
        for name in _OUTCOMES
    }
    chosen, rounds = trials["chosen"].to_numpy(), trials["round"].to_numpy()
    tried = _Pieces(trials["piece"])

    def effect_sums(outcome: str, among: Any = slice(None)) -> dict[str, WeightedSums]:
        weight = weights[among]
        product = weight * effects[outcome][among]
        terms = [np.ones(len(weight)), weight, weight**2, product, product**2, weight * product]
        return {piece: WeightedSums(*sums) for piece, sums in tried.sums(terms, among).items()}

    offer_sums = _Pieces(offers["piece"]).sums([offers[name].to_numpy() for name in OfferSums._fields])
    leads = rows.samples("trials", ["seat"], lead=pl.col("margin_barred"))
    return TrialSums(
        games=rows.games,
        is_weighted=is_weighted,
        outcomes={name: effect_sums(name) for name in _OUTCOMES},
        by_choice={"chosen": effect_sums("margin", chosen), "forced": effect_sums("margin", ~chosen)},
        by_round={number: effect_sums("margin", rounds == number) for number in np.unique(rounds).tolist()},
        offers={piece: OfferSums(*sums) for piece, sums in offer_sums.items()},
        leads={seat: samples["lead"] for seat, samples in leads.items()},
    )


class _Pieces:
    """Sums columns by piece, in the order of the rows, so that the last bits never vary."""

    def __init__(self, column: pl.Series) -> None:
        self._ids = column.unique().sort().to_list()
        self._places = column.rank("dense").to_numpy().astype(np.int64) - 1

    def sums(self, columns: Sequence[NDArray[Any]], among: Any = slice(None)) -> dict[str, list[float]]:
        """Sum each column by piece. `among` selects the rows that the columns are of."""
        places = self._places[among]
        totals = np.array([np.bincount(places, column, len(self._ids)) for column in columns]).T
        return {self._ids[place]: totals[place].tolist() for place in np.unique(places)}
