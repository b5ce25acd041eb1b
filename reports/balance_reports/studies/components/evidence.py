"""The evidence of `components`, the pieces to measure again, and the prices to suggest."""

import math
from collections.abc import Mapping

from pydantic import Field

from balance_reports.evidence.appraisal import Appraisal
from balance_reports.evidence.goals import Confirmed, goal_difference
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.restrictions import RestrictedPlay
from balance_reports.evidence.trials import PieceTrials
from balance_reports.stats import slopes
from balance_reports.stats.estimates import FEW_GAMES, Estimate, Sample, trial_effect
from balance_reports.stats.tiers import SELDOM
from balance_reports.studies.rebalance.evidence import Harm

_STANDOUTS = 3  # This many pieces are measured again from each ranking.


class PriceSweep(Evidence):
    id: str
    column: str  # This column holds the price.
    now: int
    effects: dict[int, Sample]  # These are the piece's effects on the margin, by price.

    def values(self, appraisal: Appraisal) -> dict[int, Estimate]:
        """The piece's value against its deck, at each price with enough trials."""
        median = appraisal.median_for(self.id)
        known = {price: effect for price, effect in self.effects.items() if effect.count >= FEW_GAMES}
        return (
            {}
            if math.isnan(median)
            else {price: trial_effect(effect).shifted(-median, "change") for price, effect in known.items()}
        )


def crossing(values: Mapping[int, Estimate]) -> Estimate:
    """The price at which the values pass through 0. It is unknown unless the price surely matters."""
    if not values:
        return slopes.UNKNOWN
    rise = goal_difference(values[max(values)], values[min(values)])
    if not rise.excludes(0):
        return slopes.UNKNOWN
    # A piece may be priced by what it pays, and then it gains as its price rises.
    sign = -1 if rise.value > 0 else 1
    return slopes.break_even({price: values[price].times(sign) for price in sorted(values)})


class Price(Evidence):
    column: str
    now: int
    break_even: Estimate  # At this price the piece would be level with its deck.
    suggested: int  # This is the price that was tried. It is the present one if there was none to try.
    harm: Harm | None = None  # A price that did harm was left out of the repriced games.


class Ban(Evidence):
    """A piece's worth as a plan: what a seat loses if it may never take it."""

    cost: Estimate
    is_share: bool  # The cost is in win share, and not in score.
    is_adapted: bool

    @staticmethod
    def of(play: RestrictedPlay) -> "Ban":
        return Ban(cost=play.cost, is_share=play.is_share, is_adapted=play.is_adapted)


class ComponentsEvidence(Evidence):
    pieces: dict[str, PieceTrials]
    kinds: dict[str, str]
    early: int  # This is the last round that counts as early.
    fresh: dict[str, PieceTrials]  # The standouts and the pieces in doubt were tried again on fresh seeds.
    pooled: dict[str, PieceTrials]  # These are the same pieces, with their first and fresh trials together.
    headline: str  # This piece was checked with other players.
    checks: dict[str, Estimate]  # The checks are keyed by lineup.
    prices: list[PriceSweep]
    second_opinion: dict[str, PieceTrials]  # `learned` tried the pieces that are seldom taken.
    appraisal: Appraisal  # This is made from all the trials.
    suggestions: dict[str, Price]
    repriced: Appraisal | None  # Every suggested price was played at once, on fresh seeds.
    whole_games: Confirmed | None  # These games were played at those prices and at the old ones.
    bans: dict[str, Ban] = Field(default_factory=dict)  # A small study has none.

    @property
    def tried(self) -> dict[str, Price]:
        """The pieces that were played at a new price."""
        return {name: price for name, price in self.suggestions.items() if price.suggested != price.now}

    def at_tried_price(self, piece: str) -> Estimate | None:
        price = self.tried.get(piece)
        return self.repriced.values[piece] if price and self.repriced and not price.harm else None

    def by_price(self, sweep: PriceSweep, appraisal: Appraisal) -> dict[int, Estimate]:
        """A sweep's values, with that of the tried price if it lies beyond them."""
        values, tried = sweep.values(appraisal), self.at_tried_price(sweep.id)
        if tried and math.isfinite(tried.error):
            price = self.suggestions[sweep.id].suggested
            if not (values and min(values) <= price <= max(values)):
                values[price] = tried
        return dict(sorted(values.items()))


def break_even(
    appraisal: Appraisal, piece: str, price: int, slope: Estimate | None, sweep: PriceSweep | None
) -> Estimate:
    """The break-even price, from the piece's own sweep if that reaches it, or else along its kind's slope."""
    swept = crossing(sweep.values(appraisal) if sweep else {})
    if math.isfinite(swept.value):
        return swept
    return slopes.level_price(price, appraisal.values[piece], slope or slopes.UNKNOWN)


def ranked_pieces(pieces: Mapping[str, PieceTrials]) -> list[str]:
    """The ids, best first, with those never tried last."""
    return sorted(
        pieces, key=lambda name: -pieces[name].margin.average if pieces[name].margin.count else math.inf
    )


def standouts(pieces: Mapping[str, PieceTrials]) -> list[str]:
    """The ids to measure again: those that look best, perhaps on few trials, and the surest at each end."""
    order = ranked_pieces(pieces)
    found = {name: trial_effect(pieces[name].margin) for name in order}
    surely_good = sorted(order, key=lambda name: -found[name].low)
    surely_bad = sorted(order, key=lambda name: found[name].high)
    return list(
        dict.fromkeys(name for ranking in (order, surely_good, surely_bad) for name in ranking[:_STANDOUTS])
    )


def seldom_taken(pieces: Mapping[str, PieceTrials]) -> tuple[str, ...]:
    return tuple(name for name, piece in pieces.items() if piece.taken.average < SELDOM)


def most_taken(pieces: Mapping[str, PieceTrials]) -> list[str]:
    """The ids, from the one taken in the most games. A ban of one that is seldom taken would show nothing."""
    taken = {name: piece.taken for name, piece in pieces.items() if piece.taken.average >= SELDOM}
    return sorted(taken, key=lambda name: -taken[name].average * pieces[name].offered.average)


def median_width(pieces: Mapping[str, PieceTrials]) -> float:
    """The median half-width of the pieces' effects. The widest would let one rare piece hold up the rest."""
    widths = sorted(trial_effect(piece.margin).half_width for piece in pieces.values())
    return widths[len(widths) // 2]


def headline_figures(name: str, piece: PieceTrials) -> dict[str, Estimate]:
    return {f"The effect of {name}": trial_effect(piece.margin)}
