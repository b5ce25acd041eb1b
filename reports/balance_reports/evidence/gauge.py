"""One scale for how bad a flaw is, so that a game's problems can be ranked, and compared after an edit."""

from balance_reports.evidence.model import Evidence
from balance_reports.stats.estimates import Estimate


class Gauge(Evidence):
    """A figure, with the values that are fine and those that would be as bad as can be.

    Example:
        Gauge.of_share("Seat 1's wins", wins, level=1 / 2, margin=0.02).severity  # 70% gives 0.375.
    """

    label: str  # It stands alone in a table, as "Seat 1's wins" does.
    figure: Estimate
    fine: tuple[float, float]  # Every value from the first to the second is fine.
    # At these values, below and above, the flaw decides every game. An end that is fine itself is no flaw.
    worst: tuple[float, float] = (0.0, 1.0)
    # A flaw that can never spoil a whole game, such as a card that nobody wants, is at most this severe. A
    # figure that is only a matter of taste has 0.
    weight: float = 1.0

    @staticmethod
    def of_share(label: str, wins: Estimate, level: float, margin: float) -> "Gauge":
        """The wins of a seat, a side or a faction, which should be level."""
        return Gauge(label=label, figure=wins, fine=(level - margin, level + margin))

    def severity_at(self, value: float) -> float:
        """From 0 where the value is fine, to the weight where it is as bad as can be."""
        (low, high), (lowest, highest) = self.fine, self.worst
        if value < low and lowest < low:
            return self.weight * min(1.0, (low - value) / (low - lowest))
        if value > high and highest > high:
            return self.weight * min(1.0, (value - high) / (highest - high))
        return 0.0

    @property
    def severity(self) -> float:
        return self.severity_at(self.figure.value)

    @property
    def sure_severity(self) -> float:
        """The least severity that the interval allows, which is 0 if it reaches a value that is fine."""
        nearest = min(max(self.fine[0], self.figure.low), self.figure.high)
        return self.severity_at(nearest)

    @property
    def is_surely_fine(self) -> bool:
        return not (self.severity_at(self.figure.low) or self.severity_at(self.figure.high))

    @property
    def is_settled(self) -> bool:
        """Whether the figure is so precise that an interval of twice the width would still hold no limit.

        That is stricter than Haybittle and Peto's rule for a look at part of a trial, so stopping at such a
        look leaves the error of a later one as it is.
        """
        value, low, high = self.figure.value, self.figure.low, self.figure.high
        doubled = self.model_copy(
            update={"figure": self.figure.widened(2 * (value - low), 2 * (high - value))}
        )
        return doubled.is_surely_fine or doubled.sure_severity > 0

    @property
    def p_value(self) -> float:
        """For the hypothesis that the figure is at the nearer end of what is fine."""
        if not self.sure_severity:
            return 1.0
        low, high = self.fine
        return self.figure.shifted(-(low if self.figure.value < low else high), "change").p_value
