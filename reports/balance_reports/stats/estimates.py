"""Estimates of figures and of changes in them, with 95% intervals, from sums over independent games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from operator import not_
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
# Networks clearly disagree at this p-value, which is strict because a report looks at many figures.
_DISAGREEMENT = 0.001
UNLESS_EMPTY = {"exclude_if": not_}  # With this metadata, a field is stored only if it holds something.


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
    # These are the degrees of freedom that are left once the spread between networks is counted.
    networks_df: float = field(
        default=math.inf, compare=False, repr=False, metadata={"exclude_if": math.isinf}
    )
    # Where networks clearly disagree, this has each one's figure. More games then hardly narrow the interval.
    by_network: tuple[float, ...] = field(default=(), compare=False, repr=False, metadata=UNLESS_EMPTY)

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
        df = min(self.df, self.networks_df)
        error = half_width / student_quantile(df, 1 - ALPHA / 2)
        return 2 * student_tail(df, abs(self.value) / error)

    def times(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        by_network = tuple(own * factor for own in self.by_network)
        return replace(self, value=self.value * factor, low=low, high=high, by_network=by_network)

    def widened(self, below: float, above: float) -> "Estimate":
        """A copy whose interval reaches at least that far on each side."""
        return replace(self, low=min(self.low, self.value - below), high=max(self.high, self.value + above))

    def shifted(self, by: float, kind: Kind) -> "Estimate":
        value, low, high, *own = (end + by for end in (self.value, self.low, self.high, *self.by_network))
        return replace(self, value=value, low=low, high=high, kind=kind, by_network=tuple(own))


@dataclass(frozen=True)
class Habits:
    """What the spread between networks that were trained apart adds to the error of an average.

    It is a one-way model with random effects. The games' luck and the networks' part each take their own
    quantile, and add in squares. Satterthwaite's rule would cover as little as 90% with four networks.
    """

    inflation: float = 1.0  # The variance of the average is this many times that of the games' luck alone.
    df: float = math.inf
    by_network: tuple[float, ...] = ()

    @staticmethod
    def of(counts: Sequence[float], averages: Sequence[float], variance: float) -> "Habits":
        """The habits of networks with those counts and averages. `variance` is that of one game."""
        from scipy.special import stdtridf  # slow to import

        games, df = sum(counts), len(counts) - 1
        if not df:  # The figure is one network's, and so is no better known than from one game.
            return Habits(games, 1)
        middle = np.average(averages, weights=counts)
        scatter = float(np.dot(counts, (np.array(averages) - middle) ** 2)) / variance
        # A network with more than its share of the games passes more of its habits on to the average.
        crowding = sum((count / games) ** 2 for count in counts)
        if not (excess := float(beyond_luck(scatter, df)) * crowding / (1 - crowding)):
            return Habits()
        quantile = math.sqrt((Z**2 + student_quantile(df, 1 - ALPHA / 2) ** 2 * excess) / (1 + excess))
        is_clear = chi_squared_tail(df, scatter) < _DISAGREEMENT
        return Habits(1 + excess, float(stdtridf(1 - ALPHA / 2, quantile)), tuple(averages) * is_clear)

    @property
    def widening(self) -> float:
        """How many times as wide the interval is for them."""
        if self.inflation == 1:
            return 1.0
        return math.sqrt(self.inflation) * student_quantile(self.df, 1 - ALPHA / 2) / Z

    def noted_in(self, estimate: Estimate) -> Estimate:
        return replace(estimate, networks_df=self.df, by_network=self.by_network)


def beyond_luck(scatter: float | NDArray[np.float64], df: int) -> NDArray[np.float64]:
    """How far a chi-squared statistic exceeds its median.

    With few networks the median is well below the mean, and taking off the mean would often leave nothing.
    """
    from scipy.special import chdtri  # slow to import

    return np.asarray(np.maximum(0.0, scatter - chdtri(df, 1 / 2)))


@dataclass(frozen=True)
class Sample:
    """One figure over independent games: how many there are, its sum, and the sum of its squares."""

    count: int
    total: float
    squares: float
    # If several networks played the games in turn, this has each one's count and sum.
    by_network: tuple[tuple[int, float], ...] = field(default=(), repr=False, metadata=UNLESS_EMPTY)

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

    def split_into(self, parts: Sequence["Sample"]) -> "Sample":
        """A copy that knows each network's part of it."""
        return replace(self, by_network=tuple((part.count, part.total) for part in parts))

    def with_any_of(self, events: Sequence["Sample"]) -> "Sample":
        """Out of this sample's games, those with one of some events, of which a game can have only one."""
        parts = [
            Sample.of_events(sum(event.by_network[network][1] for event in events), games)
            for network, (games, _) in enumerate(self.by_network)
        ]
        return Sample.of_events(sum(event.total for event in events), self.count).split_into(parts)

    def out_of(self, games: "Sample") -> "Sample":
        """A copy over all those games, in which the ones that it lacks count as 0."""
        parts = zip(games.by_network, self.by_network if self.count else repeat((0, 0.0)), strict=False)
        return replace(self, count=games.count, by_network=tuple((own[0], part[1]) for own, part in parts))

    def __add__(self, other: "Sample") -> "Sample":
        if len(self.by_network) == len(other.by_network):
            pairs = zip(self.by_network, other.by_network, strict=True)
            parts = tuple((mine[0] + theirs[0], mine[1] + theirs[1]) for mine, theirs in pairs)
        else:
            parts = other.by_network if not self.count else self.by_network if not other.count else ()
        return Sample(self.count + other.count, self.total + other.total, self.squares + other.squares, parts)

    merge = __add__

    @property
    def habits(self) -> Habits:
        parts = [(count, total / count) for count, total in self.by_network if count]
        if not (parts and self.variance and self.count > 1):
            return Habits()
        counts, averages = zip(*parts, strict=True)
        return Habits.of(counts, averages, self.error**2 * self.count)

    @property
    def average(self) -> float:
        return self.total / self.count if self.count else math.nan

    @property
    def variance(self) -> float:
        variance = self.squares / self.count - self.average**2 if self.count else 0.0
        return variance if variance > ROUNDING_ERROR * max(1.0, self.average**2) else 0.0

    @property
    def error(self) -> float:
        """The standard error from the games' luck alone."""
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
        average, df, habits = self.average, max(1, self.count - 1), self.habits
        half_width = student_quantile(df, 1 - ALPHA / 2) * self.error * habits.widening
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
        found = Estimate(average, average - half_width, average + half_width, kind, df)
        return habits.noted_in(found.widened(below, above))

    def hidden_effect(self, distance: float) -> float:
        """How far the mean would move if the outcomes that were never seen lay `distance` away, or 1 at
        least.

        Their share is Clopper and Pearson's upper limit for something that was never seen.
        """
        rate = -math.log(ALPHA / 2) / self.count
        return max(rate, -math.expm1(-rate) * distance)

    def share(self) -> Estimate:
        """The average with Wilson's interval, for a figure from 0 to 1."""
        if not self.count:
            return Estimate(math.nan, 0.0, 1.0, "share")
        habits = self.habits
        return habits.noted_in(wilson(min(1.0, self.average), self.trials / habits.widening**2))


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
    found = _plain_change(after.split_into(()), before.split_into(()), is_share=is_share)
    if not ((after.by_network or before.by_network) and math.isfinite(found.half_width)):
        return found
    habits = _habits_of_change(after, before)
    below, above = (arm * habits.widening for arm in (found.value - found.low, found.high - found.value))
    if is_share:
        below, above = min(below, 1 + found.value), min(above, 1 - found.value)
    return habits.noted_in(found.widened(below, above))


def _habits_of_change(after: Sample, before: Sample) -> Habits:
    """The change is taken network by network where that is possible, so a habit that both share cancels."""
    if not (luck := after.error**2 + before.error**2):
        return Habits()
    parts = (*after.by_network, *before.by_network)
    if len(after.by_network) == len(before.by_network) and all(count for count, _ in parts):
        pairs = list(zip(after.by_network, before.by_network, strict=True))
        new, old = (side.error**2 * side.count for side in (after, before))
        precisions = [1 / (new / mine[0] + old / theirs[0]) for mine, theirs in pairs]
        return Habits.of(precisions, [mine[1] / mine[0] - theirs[1] / theirs[0] for mine, theirs in pairs], 1)
    variance = sum(side.error**2 * side.habits.inflation for side in (after, before))
    return Habits(variance / luck, min(after.habits.df, before.habits.df))


def _plain_change(after: Sample, before: Sample, *, is_share: bool) -> Estimate:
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


def change_between(after: Estimate, before: Estimate) -> Estimate:
    """The change between independent estimates whose samples are not at hand, by Newcombe's rule."""
    return replace(
        _newcombe(after, before),
        kind="share_change" if after.scale > 1 else "change",
        df=min(after.df, before.df),
        networks_df=min(after.networks_df, before.networks_df),
    )


def trial_effect(trials: Sample, *, is_share: bool = False) -> Estimate:
    """The paired change in a piece's trials.

    A few trials that all agree prove nothing, so their interval is infinite.
    """
    found = paired_change(trials, is_share=is_share)
    if is_share or trials.variance or trials.count >= FEW_GAMES:
        return found
    return replace(found, low=-math.inf, high=math.inf)
