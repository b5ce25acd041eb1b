"""The figures of a game that a user wrote: its length, its scores, and those that its file names."""

from collections.abc import Sequence
from typing import Protocol

import polars as pl

from balance_reports.measure.figures import Figure, samples_of
from balance_reports.measure.game import GameMeasures
from balance_reports.measure.rows import Rows
from balance_reports.measure.sums import Sums, Tally, ungrouped


class NamedFigure(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def label(self) -> str: ...
    @property
    def by_seat(self) -> bool: ...
    @property
    def is_share(self) -> bool: ...


_SCORE = pl.col("score")


def measures_of(named: Sequence[NamedFigure]) -> GameMeasures:
    own = {
        each.name: Figure(each.label, pl.col(each.name).mean(), each.is_share, "seats")
        if each.by_seat
        else Figure(each.label, pl.col(each.name), each.is_share)
        for each in named
    }
    rounds = {"rounds": Figure("Rounds", pl.col("rounds"))}
    scores = {
        "score": Figure("Winning score", _SCORE.max(), table="seats"),
        "lead": Figure("Winner's lead", _SCORE.max() - _SCORE.top_k(2).min(), table="seats"),
    }
    figures = {**rounds, **scores, **own}
    solo_figures = {"score": Figure("Score", _SCORE.max(), table="seats"), **rounds, **own}
    profile = {
        "score": _SCORE,
        **{each.name: pl.col(each.name).cast(pl.Float64) for each in named if each.by_seat},
    }

    def sums(rows: Rows, players: int) -> Sums:
        samples = {
            "figures": ungrouped(samples_of(rows, figures if players > 1 else solo_figures)),
            "seats": rows.samples("seats", ["seat"], **profile),
        }
        return Sums(tallies=[Tally.of(rows, "games", name) for name in ("rounds", "moves")], samples=samples)

    return GameMeasures(figures, solo_figures, profile, sums=sums)
