"""Reduces trials of pieces. A game holds one trial at most, so trials are independent."""

from collections.abc import Collection

import polars as pl

from balance_reports.measure.evidence import Evidence
from balance_reports.measure.rows import Rows, quantile
from balance_reports.stats.estimates import NO_GAMES, Sample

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

    def with_tallies_of(self, other: "PieceTrials") -> "PieceTrials":
        tallies = ("offered", "taken", "first_round", "owners")
        return self.model_copy(update={name: getattr(other, name) for name in tallies})


def last_early_round(rows: Rows) -> int:
    """Early purchases are those of the rounds that hold the first half of the offers."""
    rounds = rows.counts("trials", "round")
    return max(1, min(quantile(rounds, 0.5), max(rounds) - 1)) if rounds else 1


def reduce_trials(rows: Rows, pieces: Collection[str], early: int) -> dict[str, PieceTrials]:
    """`early` is the last round that counts as early."""
    effects = {name: pl.col(f"{name}_taken") - pl.col(f"{name}_barred") for name in _OUTCOMES}
    cases = {
        "early": pl.col("round") <= early,
        "late": pl.col("round") > early,
        "chosen": pl.col("chosen"),
        "forced": ~pl.col("chosen"),
    }
    effects |= {name: pl.when(case).then(effects["margin"]) for name, case in cases.items()}
    found = rows.samples("trials", ["piece"], **effects)
    tallies = rows.samples("offers", ["piece"], **{name: pl.col(name) for name in _TALLIES})
    reduced = {}
    for piece in pieces:
        sums = {
            name: each.total for name, each in tallies.get(piece, dict.fromkeys(_TALLIES, NO_GAMES)).items()
        }
        offered, taken = round(sums["offered"]), round(sums["taken"])
        reduced[piece] = PieceTrials(
            **found.get(piece, dict.fromkeys(effects, NO_GAMES)),
            offered=Sample.of_events(offered, rows.games),
            taken=Sample.of_events(min(taken, offered), offered),
            first_round=Sample(taken, sums["first_round"], sums["first_round_squares"]),
            owners=Sample(taken, sums["owners_won"], sums["owners_won_squares"]),
        )
    return reduced
