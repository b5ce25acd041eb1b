"""Sorts pieces into tiers by their effect on the margin."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Protocol

from balance_reports.stats.estimates import Sample
from balance_reports.stats.verdicts import holm

_SELDOM = 0.02  # of its trials; a piece chosen less often than this has no moment of its own


class Tier(StrEnum):
    """The values are those of `summary.json`."""

    TOO_GOOD = "too good"
    SOUND = "sound"
    NEVER = "never worth taking"
    UNDECIDED = "undecided"
    UNTRIED = "never offered"


class MarginEffects(Protocol):
    """What taking a piece did to the margin: over all its trials, and over each kind of them."""

    @property
    def margin(self) -> Sample: ...
    @property
    def early(self) -> Sample: ...
    @property
    def late(self) -> Sample: ...
    @property
    def chosen(self) -> Sample: ...


def tiers(pieces: Mapping[str, MarginEffects], bar: float) -> dict[str, Tier]:
    """Too good surely gains more than `bar` even when forced at a random moment.

    Never worth taking surely loses, early and late, and gains nothing when the players themselves want it.
    """
    margins = [piece.margin.mean("change") for piece in pieces.values()]
    above = holm([each.shifted(-bar, "change").p_value if each.value > bar else 1.0 for each in margins])
    below = holm([each.p_value if each.value < 0 else 1.0 for each in margins])
    return {
        name: _tier(piece, bar, surely_good=good, surely_bad=bad)
        for (name, piece), good, bad in zip(pieces.items(), above, below, strict=True)
    }


def _tier(piece: MarginEffects, bar: float, *, surely_good: bool, surely_bad: bool) -> Tier:
    if not piece.margin.count:
        return Tier.UNTRIED
    if surely_good:
        return Tier.TOO_GOOD
    timed = [each.mean() for each in (piece.early, piece.late) if each.count > 1]
    wanted, seldom = piece.chosen.mean(), piece.chosen.count < _SELDOM * piece.margin.count
    no_use_when_wanted = not wanted.low > 0 and (seldom or wanted.high < 0)
    if surely_bad and all(each.high < 0 for each in timed) and no_use_when_wanted:
        return Tier.NEVER
    has_a_moment = any(each.low > -bar for each in (*timed, wanted))
    return Tier.SOUND if piece.margin.mean().high < bar and has_a_moment else Tier.UNDECIDED
