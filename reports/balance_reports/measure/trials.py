"""Reduces trials of pieces. A game holds one trial at most, so trials are independent."""

from collections.abc import Collection

import polars as pl

from balance_reports.document.report import Row
from balance_reports.measure.rows import Rows, quantile
from balance_reports.stats.estimates import NO_GAMES, Sample

_OUTCOMES = ("win_share", "score", "margin")
_TALLIES = ("offered", "taken", "first_round", "first_round_squares", "owners_won", "owners_won_squares")


def last_early_round(rows: Rows) -> int:
    """Early purchases are those of the rounds that hold the first half of the offers."""
    rounds = rows.counts("trials", "round")
    return max(1, min(quantile(rounds, 0.5), max(rounds) - 1)) if rounds else 1


def reduce_trials(rows: Rows, pieces: Collection[str], early: int) -> dict[str, Row]:
    """For each piece: its effects, those on the margin taken apart, and how the games treated it."""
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
        reduced[piece] = {
            **found.get(piece, dict.fromkeys(effects, NO_GAMES)),
            "offered": Sample.of_events(offered, rows.games),
            "taken": Sample.of_events(min(taken, offered), offered),
            "first_round": Sample(taken, sums["first_round"], sums["first_round_squares"]),
            "owners": Sample(taken, sums["owners_won"], sums["owners_won_squares"]),
        }
    return reduced
