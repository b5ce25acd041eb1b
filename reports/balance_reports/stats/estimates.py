"""Estimates of figures and of changes in them, with 95% intervals, from sums over independent games."""

import math
from dataclasses import dataclass, field, replace
from statistics import NormalDist
from typing import Literal

import numpy as np
from numpy.typing import NDArray

normal_quantile = NormalDist().inv_cdf

ALPHA = 0.05
Z = normal_quantile(1 - ALPHA / 2)
FEW_GAMES = 30  # Fewer games than this may all agree by luck.
MIN_GAMES = 6  # Fewer games than this all go one way by luck more often than one time in twenty.
VAGUE = 0.2  # A share whose interval has a larger half-width than this is hardly known at all.
ROUNDING_ERROR = 1e-12  # A variance or a change below this counts as zero.
# A share is shown in per cent, and a gap between two shares in points. Both are stored from 0 to 1.
Kind = Literal["amount", "share", "change", "share_change"]


def normal_tail(z: float) -> float:
    """The probability that a standard normal variable exceeds `z`."""
    return math.erfc(z / math.sqrt(2)) / 2


def student_quantile(df: float, share: float) -> float:
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(df, share))


def student_tail(df: float, t: float) -> float:
    """The probability that a variable with Student's distribution exceeds `t`."""
    from scipy.special import stdtr  # slow to import

    return float(stdtr(df, -t))


def chi_squared_tail(df: float, value: float) -> float:
    from scipy.special import chdtrc  # slow to import

    return float(chdtrc(df, value))


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    kind: Kind = "amount"
    # These are the degrees of freedom of Student's interval.
    df: float = field(default=math.inf, compare=False)

    @staticmethod
    def normal(value: float, error: float, kind: Kind = "change") -> "Estimate":
        if not math.isfinite(value + error):
            return Estimate(value, -math.inf, math.inf, kind)
        return Estimate(value, value - Z * error, value + Z * error, kind)

    @property
    def error(self) -> float:
        """The standard error that a normal interval of this width has."""
        return self.half_width / Z if math.isfinite(self.half_width) else math.inf

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    @property
    def scale(self) -> int:
        """The factor that turns the stored figures into display units."""
        return 100 if self.kind.startswith("share") else 1

    @property
    def is_vague(self) -> bool:
        """Whether the value would mislead without its interval."""
        return not self.half_width <= (VAGUE if self.scale > 1 else max(1.0, abs(self.value) / 2))

    def excludes(self, value: float) -> bool:
        return value < self.low or value > self.high

    def exceeds(self, other: "Estimate") -> bool:
        """Whether this estimate is surely larger.

        Newcombe's rule uses the arms of the intervals that face each other.
        """
        return self.value - other.value > math.hypot(self.value - self.low, other.high - other.value)

    @property
    def p_value(self) -> float:
        """The two-sided p-value for the hypothesis that the true change is 0."""
        if not (abs(self.value) >= ROUNDING_ERROR and self.half_width < math.inf):
            return 1.0
        if not self.half_width:
            return 0.0
        # A lopsided interval may be short only on the side that is away from 0.
        half_width = max(self.half_width, self.value - self.low if self.value > 0 else self.high - self.value)
        error = half_width / student_quantile(self.df, 1 - ALPHA / 2)
        return 2 * student_tail(self.df, abs(self.value) / error)

    def times(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return replace(self, value=self.value * factor, low=low, high=high)

    def widened(self, below: float, above: float) -> "Estimate":
        """A copy whose interval reaches at least that far on each side."""
        return replace(self, low=min(self.low, self.value - below), high=max(self.high, self.value + above))

    def shifted(self, by: float, kind: Kind) -> "Estimate":
        return replace(self, value=self.value + by, low=self.low + by, high=self.high + by, kind=kind)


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
    def of_equal(value: float, count: int) -> "Sample":
        return Sample(count, count * value, count * value**2)

    @staticmethod
    def of_values(values: NDArray[np.float64]) -> "Sample":
        return Sample(len(values), float(values.sum()), float((values**2).sum()))

    @staticmethod
    def of_weighted(weights: "Sample", products: "Sample", cross: float) -> "Sample":
        """An unweighted sample with the same average and error, and Kish's effective size.

        `products` is the sample of weight times value, and `cross` is the sum of weight squared times value.
        """
        if not weights.count:
            return weights
        count, average = max(1, round(weights.total**2 / weights.squares)), products.total / weights.total
        scatter = products.squares - 2 * average * cross + average**2 * weights.squares
        return Sample(count, count * average, count * (count * scatter / weights.total**2 + average**2))

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(self.count + other.count, self.total + other.total, self.squares + other.squares)

    merge = __add__

    @property
    def average(self) -> float:
        return self.total / self.count if self.count else math.nan

    @property
    def variance(self) -> float:
        variance = self.squares / self.count - self.average**2 if self.count else 0.0
        return variance if variance > ROUNDING_ERROR * max(1.0, self.average**2) else 0.0

    @property
    def error(self) -> float:
        return math.sqrt(self.variance / (self.count - 1)) if self.count > 1 else math.inf

    @property
    def trials(self) -> float:
        """The effective number of all-or-nothing games. Split wins vary less, so they count for more."""
        if not self.variance:
            return self.count
        # One imagined outright result keeps a few near-equal splits from passing for a large sample.
        most = self.average * (1 - self.average)
        return self.count * most * (self.count + 1) / (self.variance * self.count + most)

    def mean(self, kind: Kind = "amount") -> Estimate:
        """The mean with Student's interval, which is the paired interval if the sample holds per-game
        differences.

        Games that all came out alike show no spread, so the interval allows for rare outcomes that were not
        seen.
        """
        average, df = self.average, max(1, self.count - 1)
        half_width = student_quantile(df, 1 - ALPHA / 2) * self.error if self.count > 1 else math.inf
        if kind == "share_change" and self.count:
            # An unseen outcome can move a share no further than to 0 or to 1.
            below, above = (min(room, self.hidden_effect(room)) for room in (1 + average, 1 - average))
            half_width = half_width if self.count > 1 else 0.0
        elif self.count > 1 and not self.variance:
            # An amount has no such limit. An unseen outcome might have an amount of 0, or the opposite
            # change.
            below = above = self.hidden_effect(abs(average) * (2 if kind == "change" else 1))
        else:
            below = above = 0.0
        return Estimate(average, average - half_width, average + half_width, kind, df).widened(below, above)

    def hidden_effect(self, distance: float) -> float:
        """How far the mean would move if the outcomes that were never seen lay `distance` away, or 1 at
        least.

        Their share is Clopper and Pearson's upper limit for something that was never seen.
        """
        rate = -math.log(ALPHA / 2) / self.count
        return max(rate, -math.expm1(-rate) * distance)

    def share(self) -> Estimate:
        """The average with Wilson's interval, for a figure from 0 to 1."""
        return (
            wilson(min(1.0, self.average), self.trials)
            if self.count
            else Estimate(math.nan, 0.0, 1.0, "share")
        )


NO_GAMES = Sample(0, 0.0, 0.0)


def share_of(hits: float, count: int) -> Estimate:
    return Sample.of_events(hits, count).share()


def wilson(value: float, trials: float) -> Estimate:
    """Wilson's score interval. SciPy's version takes only whole numbers, and split wins give fractions."""
    prior = Z**2 / trials
    centre = (value + prior / 2) / (1 + prior)
    half_width = Z * math.sqrt(max(0.0, value * (1 - value) + prior / 4) / trials) / (1 + prior)
    return Estimate(
        value, min(value, max(0.0, centre - half_width)), max(value, min(1.0, centre + half_width)), "share"
    )


def paired_change(differences: Sample, *, is_share: bool = False) -> Estimate:
    """The mean difference with Student's interval.

    The interval never has zero width, since a difference may exist that no game showed.
    """
    change = differences.mean("share_change" if is_share else "change")
    if not differences.count:
        return replace(change, low=-math.inf, high=math.inf)
    return change if is_share else change.widened(*[differences.hidden_effect(0)] * 2)


def unpaired_change(after: Sample, before: Sample, *, is_share: bool = False) -> Estimate:
    """The change between independent samples, with Newcombe's interval for shares and else Welch's."""
    fewer = min(after.count, before.count)
    if is_share and 0 < fewer < MIN_GAMES:
        return paired_change(Sample.of_equal(after.average - before.average, fewer), is_share=True)
    if is_share:
        return _newcombe(after.share(), before.share())
    change, errors = after.average - before.average, np.array([after.error, before.error]) ** 2
    if errors.sum() == math.inf:
        return Estimate(change, -math.inf, math.inf, "change")
    if not errors.sum():
        return paired_change(Sample.of_equal(change, fewer))
    df = errors.sum() ** 2 / (errors**2 / [after.count - 1, before.count - 1]).sum()
    half_width = student_quantile(df, 1 - ALPHA / 2) * math.sqrt(errors.sum())
    return Estimate(change, change - half_width, change + half_width, "change", float(df))


def _newcombe(after: Estimate, before: Estimate) -> Estimate:
    change = after.value - before.value
    below = math.hypot(after.value - after.low, before.high - before.value)
    above = math.hypot(after.high - after.value, before.value - before.low)
    return Estimate(change, change - below, change + above, "share_change")


def trial_effect(trials: Sample, *, is_share: bool = False) -> Estimate:
    """The paired change in a piece's trials.

    A few trials that all agree prove nothing, so their interval is infinite.
    """
    found = paired_change(trials, is_share=is_share)
    if is_share or trials.variance or trials.count >= FEW_GAMES:
        return found
    return replace(found, low=-math.inf, high=math.inf)
