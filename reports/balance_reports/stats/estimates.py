"""Estimates with 95% intervals, from the sums over independent games."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtr, stdtrit
from statsmodels.stats.proportion import proportion_confint

ALPHA = 0.05
Z = float(ndtri(1 - ALPHA / 2))
_NO_SPREAD = 1e-12  # a variance this small is rounding error
_MOST_DECIMALS = 2
_LARGE, _NEARLY_ALL = 10, 0.999
_LOPSIDED = 0.25  # an interval whose arms differ by more than this part is written as a range

# A share is shown in per cent, and a gap between two shares in points. Both are stored from 0 to 1.
Kind = Literal["amount", "share", "change", "share_change"]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    kind: Kind = "amount"
    df: float = field(default=math.inf, compare=False)  # degrees of freedom, in Student's interval

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    @property
    def scale(self) -> int:
        """What the stored figures are multiplied by to be shown."""
        return 100 if self.kind.startswith("share") else 1

    def excludes(self, value: float) -> bool:
        return value < self.low or value > self.high

    @property
    def p_value(self) -> float:
        """Of a change as far from 0, were 0 the truth."""
        if not (abs(self.value) >= _NO_SPREAD and self.half_width < math.inf):
            return 1.0
        if not self.half_width:
            return 0.0
        error = self.half_width / stdtrit(self.df, 1 - ALPHA / 2)
        return 2 * float(stdtr(self.df, -abs(self.value) / error))

    def times(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return replace(self, value=self.value * factor, low=low, high=high)

    def shifted(self, by: float, kind: Kind) -> "Estimate":
        return replace(self, value=self.value + by, low=self.low + by, high=self.high + by, kind=kind)

    @property
    def plain(self) -> str:
        """The value alone, with no more decimals than its interval supports."""
        if math.isnan(self.value):
            return "–"
        sign = "+" if self.kind.endswith("change") else ""
        return self._figure(self.value, sign) + ("%" if self.kind == "share" else "")

    @property
    def doubt(self) -> str:
        if not math.isfinite(self.half_width):
            return "too few games for an interval"
        if abs(self.high + self.low - 2 * self.value) > _LOPSIDED * self.half_width + _NO_SPREAD:
            return f"{self._figure(self.low)} to {self._figure(self.high)}"
        # Rounded up, so that some doubt never reads as none.
        step = 10.0**-self._decimals / self.scale
        return f"±{self._figure(math.ceil(self.half_width / step - _NO_SPREAD) * step)}"

    def __str__(self) -> str:
        return f"{self.plain} ({self.doubt})"

    @property
    def _decimals(self) -> int:
        width = self.half_width * self.scale
        if not 0 < width < math.inf:
            return 0 if float(self.value * self.scale).is_integer() else 1
        # A second decimal is clutter on a large figure, unless it is what keeps a share from reading 100%.
        large = abs(self.value * self.scale) >= _LARGE and not (
            self.kind == "share" and self.value > _NEARLY_ALL
        )
        return min(_MOST_DECIMALS - large, max(0, math.ceil(-math.log10(width / 2))))

    def _figure(self, number: float, sign: str = "") -> str:
        return f"{number * self.scale:{sign}z,.{self._decimals}f}".replace("-", "−")


@dataclass(frozen=True)
class Sample:
    """One figure over independent games: how many there are, its sum, and the sum of its squares."""

    count: int
    total: float
    squares: float

    @staticmethod
    def of_events(hits: float, count: int) -> "Sample":
        return Sample(count, hits, hits)

    @staticmethod
    def of_values(values: NDArray[np.float64]) -> "Sample":
        return Sample(len(values), float(values.sum()), float((values**2).sum()))

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(self.count + other.count, self.total + other.total, self.squares + other.squares)

    @property
    def average(self) -> float:
        return self.total / self.count if self.count else math.nan

    @property
    def variance(self) -> float:
        variance = self.squares / self.count - self.average**2 if self.count else 0.0
        return variance if variance > _NO_SPREAD else 0.0

    @property
    def error(self) -> float:
        return math.sqrt(self.variance / (self.count - 1)) if self.count > 1 else math.inf

    @property
    def trials(self) -> float:
        """How many all-or-nothing games would be as telling. Split wins vary less, so they count for more."""
        if not self.variance:
            return self.count
        # One imagined outright result keeps a few near-equal splits from passing for a large sample.
        most = self.average * (1 - self.average)
        return self.count * most * (self.count + 1) / (self.variance * self.count + most)

    def mean(self, kind: Kind = "amount") -> Estimate:
        """Student's interval. Over per-game differences it is the paired one."""
        reach = float(stdtrit(self.count - 1, 1 - ALPHA / 2)) * self.error if self.count > 1 else math.inf
        return Estimate(
            self.average, self.average - reach, self.average + reach, kind, max(1, self.count - 1)
        )

    def share(self) -> Estimate:
        """For a figure from 0 to 1."""
        return (
            wilson(min(1.0, self.average), self.trials)
            if self.count
            else Estimate(math.nan, 0.0, 1.0, "share")
        )


NO_GAMES = Sample(0, 0.0, 0.0)


def share_of(hits: float, count: int) -> Estimate:
    return Sample.of_events(hits, count).share()


def wilson(value: float, trials: float) -> Estimate:
    low, high = proportion_confint(value * trials, trials, ALPHA, method="wilson")
    return Estimate(value, min(value, float(low)), max(value, float(high)), "share")
