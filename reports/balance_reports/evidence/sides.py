"""The sums behind a game of sides: who was on each, and how often it won."""

from dataclasses import replace

import polars as pl

from balance_reports.evidence.contest import Contest, Side
from balance_reports.evidence.figures import HAS_RIVALS
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.sums import Sums, Tally, ungrouped

SIDES, ONE_SIDE = "sides", "one side"
_WIN = pl.col("win_share")


def side_sums(rows: Rows) -> Sums:
    """Each side's wins in the games in which it had a rival, and apart from those, the games without one.

    `equal` is the average share of a game's sides, which is what the side would win with no edge.
    """
    sides = (
        rows.scan("seats")
        .group_by("game", "side", maintain_order=True)
        .agg(_WIN.first(), seats=pl.len())
        .with_columns(has_rivals=HAS_RIVALS.over("game"), equal=_WIN.mean().over("game"))
    )
    figures = {"win": _WIN, "equal": pl.col("equal"), "seats": pl.col("seats")}
    samples = {
        SIDES: rows.samples(sides.filter("has_rivals"), ["side"], **figures),
        ONE_SIDE: ungrouped(rows.overall(sides.filter(~pl.col("has_rivals")), win=_WIN)),
    }
    return Sums(tallies=[Tally.of(rows, "seats", "seat", "side")], samples=samples)


def as_played(contest: Contest, sums: Sums, players: int) -> Contest:
    """The contest with the sides that the games had, since its own are from a few trial games."""
    held = sums.counts("seats", "seat", "side")
    if len(held) == players and contest.has_fixed_sides:
        return contest
    sides = (Side(number, contest.side_names.get(number, "")) for number in sums.samples[SIDES])
    return replace(contest, sides=tuple(sides))
