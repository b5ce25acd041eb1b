"""Win share by seat, for any game."""

from collections.abc import Iterable, Sequence

import polars as pl

from balance_reports.measure.rows import Rows
from balance_reports.stats import gaps
from balance_reports.stats.estimates import Estimate, Sample

Seats = Sequence[Sample]  # each one's wins


def win_shares(rows: Rows) -> list[Sample]:
    return [seat["win"] for seat in rows.samples("seats", ["seat"], win=pl.col("win_share")).values()]


def widest_seat(rows: Rows) -> float:
    """The largest half-width of any seat's win share, in points."""
    return max(100 * seat.share().half_width for seat in win_shares(rows))


def seat_gaps(seats: Seats) -> list[Estimate]:
    """Each seat's win share less an equal share."""
    return [seat.share().shifted(-1 / len(seats), "share_change") for seat in seats]


def furthest_seat(setups: Iterable[Seats]) -> tuple[int, Estimate]:
    """The seat, from 1, that is furthest from an equal share in any of the set-ups; and its gap."""
    found = (each for seats in setups for each in enumerate(seat_gaps(seats), start=1))
    return max(found, key=lambda each: abs(each[1].value))


def widest_gap(seats: Seats) -> Estimate:
    """The distance from an equal share of the seat that is furthest from it."""
    return gaps.widest(seat_gaps(seats))
