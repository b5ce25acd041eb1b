"""Reduces trials of pieces. A game tries a piece once at most, so its trials are independent."""

import math
from collections.abc import Collection, Mapping

import polars as pl

from balance_reports.evidence.model import Evidence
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
_TALLIES = ("offered", "taken", "first_round", "first_round_squares", "owners_won", "owners_won_squares")


class PieceTrials(Evidence):
    # What taking the piece changed, against barring it, over all its trials.
    win_share: Sample
    score: Sample
    margin: Sample
    # The change in the margin, over each kind of trial.
    early: Sample
    late: Sample
    chosen: Sample  # by the player's own accord
    forced: Sample
    # How the games treated it as they came.
    offered: Sample
    taken: Sample  # of the games that offered it
    first_round: Sample
    owners: Sample  # their win share

    @property
    def effect(self) -> Estimate:
        return trial_effect(self.margin)

    def with_trials_of(self, other: "PieceTrials") -> "PieceTrials":
        """With those added to its own."""
        trials = (*_OUTCOMES, "early", "late", "chosen", "forced")
        return self.model_copy(update={name: getattr(self, name) + getattr(other, name) for name in trials})


def effect_change(
    after: Mapping[str, PieceTrials], before: Mapping[str, PieceTrials], pieces: Collection[str]
) -> Estimate:
    """In the effect of those pieces, taken together. A few trials would give a falsely narrow one."""
    sides = [sum((side[name].margin for name in pieces), NO_GAMES) for side in (after, before)]
    if min(side.count for side in sides) < FEW_GAMES:
        return Estimate(math.nan, -math.inf, math.inf, "change")
    return unpaired_change(*sides)


def lead_deviation(rows: Rows) -> float:
    """It is taken within each seat, or a seat that is always far ahead would make every piece look sound."""
    leads = [seat["lead"] for seat in rows.samples("trials", ["seat"], lead=pl.col("margin_barred")).values()]
    trials = sum(lead.count for lead in leads)
    return math.sqrt(sum(lead.count * lead.variance for lead in leads) / trials) if trials else 0.0


def last_early_round(rows: Rows) -> int:
    """Early purchases are those of the rounds that hold the first half of the offers."""
    rounds = rows.counts("trials", "round")
    return max(1, min(quantile(rounds, 0.5), max(rounds) - 1)) if rounds else 1


def reduce_trials(rows: Rows, pieces: Mapping[str, str], early: int) -> dict[str, PieceTrials]:
    """`pieces` gives the id under which each was tried. `early` is the last round that counts as early."""
    effects = {name: pl.col(f"{name}_taken") - pl.col(f"{name}_barred") for name in _OUTCOMES}
    cases = {
        "early": pl.col("round") <= early,
        "late": pl.col("round") > early,
        "chosen": pl.col("chosen"),
        "forced": ~pl.col("chosen"),
    }
    effects |= {name: pl.when(case).then(effects["margin"]) for name, case in cases.items()}
    found = (
        _weighted(rows, effects) if "weights" in rows.files else rows.samples("trials", ["piece"], **effects)
    )
    tallies = rows.samples("offers", ["piece"], **{name: pl.col(name) for name in _TALLIES})
    reduced = {}
    for own_id, piece in pieces.items():
        sums = {
            name: each.total for name, each in tallies.get(piece, dict.fromkeys(_TALLIES, NO_GAMES)).items()
        }
        offered, taken = round(sums["offered"]), round(sums["taken"])
        reduced[own_id] = PieceTrials(
            **found.get(piece, dict.fromkeys(effects, NO_GAMES)),
            offered=Sample.of_events(offered, rows.games),
            taken=Sample.of_events(min(taken, offered), offered),
            first_round=Sample(taken, sums["first_round"], sums["first_round_squares"]),
            owners=Sample(taken, sums["owners_won"], sums["owners_won_squares"]),
        )
    return reduced


def _with_weights(part: Rows) -> pl.LazyFrame:
    return pl.concat([part.scan("trials"), part.scan("weights").select("weight")], how="horizontal")


def _weighted(rows: Rows, effects: Mapping[str, pl.Expr]) -> dict[str, dict[str, Sample]]:
    weight, sums = pl.col("weight"), dict[str, pl.Expr]()
    for name, effect in effects.items():
        sums[f"{name}_weight"] = pl.when(effect.is_not_null()).then(weight)
        sums[name], sums[f"{name}_cross"] = weight * effect, weight * weight * effect
    found = rows.samples(_with_weights, ["piece"], **sums)
    return {
        piece: {
            name: Sample.of_weighted(own[f"{name}_weight"], own[name], own[f"{name}_cross"].total)
            for name in effects
        }
        for piece, own in found.items()
    }
