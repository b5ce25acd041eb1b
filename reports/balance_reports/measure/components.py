"""The evidence of `components`, and the choice of the pieces to measure again."""

import math
from collections.abc import Mapping

from pydantic import Field

from balance_reports.measure.evidence import Evidence
from balance_reports.measure.trials import PieceTrials
from balance_reports.stats.changes import trial_effect
from balance_reports.stats.estimates import Estimate, Sample

SELDOM = 0.05  # of the games that offer a piece
_STANDOUTS = 3  # of each kind


class PriceSweep(Evidence):
    id: str
    column: str  # that holds the price
    now: int
    effects: dict[int, Sample]  # on the margin, by price


class ComponentsEvidence(Evidence):
    pieces: dict[str, PieceTrials]
    kinds: dict[str, str]
    early: int  # the last round that counts as early
    fresh: dict[str, PieceTrials]  # the standouts, on fresh seeds
    headline: str  # the piece that was checked with other players
    checks: dict[str, Estimate]  # by lineup
    prices: list[PriceSweep]
    second_opinion: dict[str, PieceTrials] = Field(default_factory=dict)  # the seldom taken, by `learned`

    def best_measured(self) -> dict[str, PieceTrials]:
        """A strong piece is snapped up, and so has few offers to try. Its second measurement has more."""
        return self.pieces | {
            name: again.with_tallies_of(self.pieces[name])
            for name, again in self.fresh.items()
            if again.margin.count > self.pieces[name].margin.count
        }


def ranked(pieces: Mapping[str, PieceTrials]) -> list[str]:
    """The ids, best first, with those never tried last."""
    return sorted(
        pieces, key=lambda name: -pieces[name].margin.average if pieces[name].margin.count else math.inf
    )


def standouts(pieces: Mapping[str, PieceTrials]) -> list[str]:
    """The ids to measure again: those that look best, perhaps on few trials, and the surest at each end."""
    order = ranked(pieces)
    found = {name: trial_effect(pieces[name].margin) for name in order}
    surely_good = sorted(order, key=lambda name: -found[name].low)
    surely_bad = sorted(order, key=lambda name: found[name].high)
    return list(
        dict.fromkeys(name for each in (order, surely_good, surely_bad) for name in each[:_STANDOUTS])
    )


def seldom_taken(pieces: Mapping[str, PieceTrials]) -> tuple[str, ...]:
    return tuple(name for name, each in pieces.items() if each.taken.average < SELDOM)


def median_width(pieces: Mapping[str, PieceTrials]) -> float:
    """The half-width of the middling piece's effect on the margin: a rare piece would hold up the rest."""
    widths = sorted(piece.margin.mean().half_width for piece in pieces.values())
    return widths[len(widths) // 2]


def headline_figures(name: str, piece: PieceTrials) -> dict[str, Estimate]:
    return {f"The effect of {name}": piece.margin.mean("change")}
