"""The pieces of one scenario, each against its own deck."""

import math
from collections.abc import Mapping
from functools import cached_property

from balance_reports.measure.evidence import Evidence
from balance_reports.measure.game import GameMeasures
from balance_reports.measure.rows import Rows
from balance_reports.measure.trials import PieceTrials, lead_deviation
from balance_reports.stats import tiers
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.stats.tiers import OUT_OF_LINE, Tier

_TOLERATED = 0.2  # standard deviations of a seat's lead, in a game that names no tolerance


class Appraisal(Evidence):
    """Every mapping is by id."""

    effects: dict[str, Sample]  # of taking it, on the lead
    taken: dict[str, Sample]  # of the games that offered it
    decks: dict[str, str]
    twins: dict[str, str]
    tolerance: float  # how far from its deck a piece may be, and still be sound

    @cached_property
    def values(self) -> dict[str, Estimate]:
        """Each effect less the median of its deck."""
        return tiers.against_decks(self.effects, self.decks, self.twins)

    @cached_property
    def pooled(self) -> dict[str, Sample]:
        return tiers.pooled(self.effects, self.twins)

    @cached_property
    def tiers(self) -> dict[str, Tier]:
        return tiers.tiers(self.values, self.pooled, self.taken, self.tolerance)

    @property
    def out_of_line(self) -> list[str]:
        """The furthest first."""
        found = (name for name, tier in self.tiers.items() if tier in OUT_OF_LINE)
        return sorted(found, key=lambda name: -abs(self.values[name].value))

    def median_for(self, piece: str) -> float:
        return self.pooled[piece].average - self.values[piece].value

    def with_trials(self, more: Mapping[str, PieceTrials]) -> "Appraisal":
        added = {name: self.effects[name] + each.margin for name, each in more.items()}
        return Appraisal(
            effects=self.effects | added,
            taken=self.taken,
            decks=self.decks,
            twins=self.twins,
            tolerance=self.tolerance,
        )

    def count_out_of_line(self) -> Estimate:
        """From those that surely are, to all that may be."""
        sure = len(self.out_of_line)
        return Estimate(sure, sure, sure + sum(tier == Tier.UNDECIDED for tier in self.tiers.values()))

    def spread(self) -> Estimate:
        """The root mean square of the values, with the luck of the trials taken out."""
        known = [each for each in self.values.values() if math.isfinite(each.error)]
        if not known:
            return Estimate(math.nan, 0.0, math.inf)
        square = sum(each.value**2 - each.error**2 for each in known) / len(known)
        variance = sum(4 * (each.value * each.error) ** 2 + 2 * each.error**4 for each in known)
        found = Estimate.normal(square, math.sqrt(variance) / len(known))
        value, low, high = (math.sqrt(max(0.0, each)) for each in (found.value, found.low, found.high))
        return Estimate(value, low, high)


def tolerance_in(trials: Rows, game: GameMeasures) -> float:
    return game.tolerance or float(f"{_TOLERATED * lead_deviation(trials):.2g}") or 1.0
