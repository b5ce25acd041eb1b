"""Verdicts on whether seats are level, and whether a finding holds for other players and other packs.

They are corrected for multiple tests. Seats are judged against a margin, because with enough games every
difference is significant.
"""

import math
from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from balance_reports.stats.estimates import (
    ALPHA,
    MIN_GAMES,
    Estimate,
    Sample,
    Z,
    beyond_luck,
    chi_squared_tail,
    normal_quantile,
    normal_tail,
    student_quantile,
    student_tail,
)

_MAX_GAMES = 10**9
_ROUNDING = 1e-6
_MAX_VARIANCE = 1 / 4  # No share varies more than this from game to game.
_POWER, _DRAWS = 0.82, 2000  # The power aimed at is four in five, with room for the error of the draws.
_PARTLY, _MOSTLY = 1 / 3, 2 / 3  # These are fractions of a finding's size.
_SLIGHT = 1 / 20  # A change smaller than this fraction of a finding's size is ignored.
# A player notices a change of this many standard deviations of one game, or a share that moves by this much.
_NOTICED, _NOTICED_SHARE = 0.2, 0.02
# A check says nothing if its interval is more than this many times as wide as the finding's.
_MAX_WIDTH_RATIO = 4
Key = TypeVar("Key")
Placing = Literal["above", "below", "within", "undecided"]
Holding = Literal["holds", "shrinks", "reverses", "cannot tell"]


def largest(estimates: Sequence[Estimate]) -> Estimate:
    """The largest of several estimates.

    Luck flatters the largest, so its lower end has Bonferroni's correction.
    """
    corrected = 1 - ALPHA / (2 * len(estimates))

    def wider(df: float) -> float:
        if math.isinf(df):
            return normal_quantile(corrected) / Z
        return student_quantile(df, corrected) / student_quantile(df, 1 - ALPHA / 2)

    return Estimate(
        max(estimate.value for estimate in estimates),
        max(own.value - wider(own.networks_df) * (own.value - own.low) for own in estimates),
        max(estimate.high for estimate in estimates),
        estimates[0].kind,
    )


def widest(gaps: Sequence[Estimate]) -> Estimate:
    """The largest distance from 0."""
    found = largest([gap.times(-1 if gap.value < 0 else 1) for gap in gaps])
    return Estimate(found.value, max(0.0, found.low), found.high, found.kind)


def against_baseline(shares: Sequence[Estimate], changes: Sequence[Estimate], margin: float) -> str:
    """Whether a change makes the seats more level or less. `shares` are the win shares after the change."""
    if all(-margin <= change.low and change.high <= margin for change in changes):
        return "much the same"
    level = 1 / len(shares)
    after = max(abs(share.value - level) for share in shares)
    before = max(
        abs(share.value - change.value - level) for share, change in zip(shares, changes, strict=True)
    )
    half_width = widest(changes).value - widest(changes).low
    if abs(after - before) > max(half_width, *(change.half_width for change in changes)):
        return "more level" if after < before else "less level"
    return "undecided"


@dataclass(frozen=True)
class Verdict:
    word: Literal["fair", "unfair", "undecided"]
    # This many games would probably decide an undecided verdict. No number would where networks disagree.
    games_needed: int | None = None


def equal_share(contenders: Sequence[Sample]) -> float:
    """The win share that each of these seats or sides would have if none had an edge: their average.

    It is 1 in so many, unless partners win together or a game can be lost by all.
    """
    shares = [contender.average for contender in contenders if contender.count]
    total = sum(shares)
    return total / len(shares) if shares and abs(total - 1) > _ROUNDING else 1 / len(shares or contenders)


def seat_verdict(seats: Sequence[Sample], margin: float, levels: Sequence[float] = ()) -> Verdict:
    """Judge one set-up. `levels` has each one's equal share, for sides that are not in every game."""
    return _verdicts([(seats, levels or _levels(seats))], margin)[0]


def _levels(seats: Sequence[Sample]) -> list[float]:
    return [equal_share(seats)] * len(seats)


def seat_verdicts(setups: Sequence[Sequence[Sample]], margin: float) -> list[Verdict]:
    """Judge each set-up.

    It is fair if every plain interval is inside the margin, and unfair if a corrected one is wholly outside
    it.
    """
    return _verdicts([(seats, _levels(seats)) for seats in setups], margin)


def _verdicts(setups: Sequence[tuple[Sequence[Sample], Sequence[float]]], margin: float) -> list[Verdict]:
    pairs = (pair for setup in setups for pair in zip(*setup, strict=True))
    beyond = iter(holm([_beyond_margin(seat, level, margin) for seat, level in pairs]))
    unfair = [sum(next(beyond) for _ in seats) for seats, _ in setups]
    return [
        Verdict("unfair") if out else _within(*setup, margin)
        for setup, out in zip(setups, unfair, strict=True)
    ]


def holm(p_values: Sequence[float]) -> list[bool]:
    """Which of several tests are significant, by Holm's step-down rule."""
    stands = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > ALPHA / (len(p_values) - rank):
            break
        stands[index] = True
    return stands


def placings(gaps: Sequence[Estimate], margins: Sequence[float]) -> list[Placing]:
    """Where each gap lies against its margin on both sides of 0.

    It is within if its plain interval is, and above or below only after Holm's correction.
    """
    pairs = list(zip(gaps, margins, strict=True))
    beyond = holm(
        [
            gap.shifted(-math.copysign(margin, gap.value), gap.kind).p_value if abs(gap.value) > margin else 1
            for gap, margin in pairs
        ]
    )
    return [
        ("above" if gap.value > 0 else "below")
        if is_out
        else ("within" if -margin <= gap.low and gap.high <= margin else "undecided")
        for (gap, margin), is_out in zip(pairs, beyond, strict=True)
    ]


def find_cycle(beats: Mapping[str, set[str]]) -> list[str]:
    """A cycle of names in which each beats the next, or an empty list if there is none."""
    try:
        TopologicalSorter({name: sorted(beaten) for name, beaten in beats.items()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1][1:]))
    return []


def _within(seats: Sequence[Sample], levels: Sequence[float], margin: float) -> Verdict:
    shares = zip(levels, (seat.share() for seat in seats), strict=True)
    if all(level - margin <= share.low and share.high <= level + margin for level, share in shares):
        return Verdict("fair")
    if not all(seat.count for seat in seats) or any(seat.habits.by_network for seat in seats):
        return Verdict("undecided")
    return Verdict("undecided", _games_needed(seats, levels, margin))


def _games_needed(seats: Sequence[Sample], levels: Sequence[float], margin: float) -> int:
    """The round number of games that gives a verdict four times in five, found by simulation.

    It must do so if the observed shares are the true ones, and also on average over the shares that are
    plausible.
    """
    players, rng = len(seats), np.random.default_rng(0)
    level, seen = levels[0], np.array([seat.average for seat in seats]) - (np.array(levels) - levels[0])
    # A side that is in only some of the games takes more of them to judge.
    played, fewest = max(seat.count for seat in seats), min(seat.count for seat in seats)
    variance = level * (1 - level) if 0 < level < 1 else _MAX_VARIANCE
    deviation = math.sqrt(
        variance * seats[0].count / seats[0].trials * (played / fewest)
    )  # This is for one game.
    noise = rng.standard_normal((2, _DRAWS, players))
    # The seats' shares add up to a fixed total.
    earlier, later = (noise - noise.mean(axis=2, keepdims=True)) / math.sqrt(1 - 1 / players)
    truths = np.broadcast_arrays(seen, seen + earlier * deviation / math.sqrt(played))
    plain, corrected = (
        _reach(1 - ALPHA / (2 * tests), len(seats[0].by_network), rng) for tests in (1, players)
    )
    # A handful of games says nothing of where the truth lies, and no verdict can be "fair" on fewer than
    # these.
    games = _round_up(max(played + 1, (Z * deviation / margin) ** 2))
    while games < _MAX_GAMES:
        error = deviation / math.sqrt(games)
        gaps = np.abs(np.array(truths) + later * error - level).max(axis=2)
        decided = (gaps + plain * error <= margin) | (gaps - corrected * error > margin)
        if decided.mean(axis=1).min() >= _POWER:
            break
        games = _round_up(games + 1)
    return min(games, _MAX_GAMES)


def _reach(share: float, networks: int, rng: np.random.Generator) -> float | NDArray[np.float64]:
    """An interval's half-width in standard errors. Networks that agree still widen it in some draws."""
    if not networks:
        return normal_quantile(share)
    df = networks - 1
    excess = beyond_luck(rng.chisquare(df, _DRAWS), df) / df
    return np.sqrt(normal_quantile(share) ** 2 + student_quantile(df, share) ** 2 * excess)


def _beyond_margin(seat: Sample, level: float, margin: float) -> float:
    """The p-value of the score test that Wilson's interval inverts, at the nearer edge of the margin."""
    gap = seat.average - level
    if abs(gap) <= margin or seat.count < MIN_GAMES:
        return 1.0
    edge = level + math.copysign(margin, gap)
    habits = seat.habits
    score = (abs(gap) - margin) / math.sqrt(edge * (1 - edge) / seat.trials * habits.inflation)
    return 2 * (normal_tail(score) if math.isinf(habits.df) else student_tail(habits.df, score))


def _round_up(games: float) -> int:
    step = 10 ** int(math.log10(games))
    return int(math.ceil(games / step) * step)


def benjamini_hochberg(p_values: Sequence[float]) -> list[bool]:
    """Which of many screened effects to believe, by Benjamini and Hochberg's rule."""
    from scipy.stats import false_discovery_control  # slow to import

    return [bool(adjusted <= ALPHA) for adjusted in false_discovery_control(p_values)]


def clear_changes(changes: Mapping[Key, Estimate]) -> list[Key]:
    """The keys of the changes that pass Benjamini and Hochberg's rule, in their order."""
    found = benjamini_hochberg([change.p_value for change in changes.values()])
    return [key for key, clear in zip(changes, found, strict=True) if clear]


def holding(found: Estimate, check: Estimate) -> Holding:
    """What becomes of a finding with other players. To hold, it must surely keep a third of its size."""

    def beyond(part: float) -> int:
        """1 if the check is surely above that part of the finding, -1 if surely below, and otherwise 0."""
        gap = (check.value - part * found.value) * math.copysign(1, found.value)
        sure = abs(gap) > math.hypot(check.half_width, part and part * found.half_width)
        return int(math.copysign(1, gap)) if sure else 0

    if not found.excludes(0):
        if check.excludes(0):
            # The check shows an effect where none was found.
            return "reverses" if beyond(1) else "cannot tell"
        return (
            "holds" if check.half_width <= _MAX_WIDTH_RATIO * found.half_width < math.inf else "cannot tell"
        )
    if beyond(0) < 0:
        return "reverses"
    if beyond(_MOSTLY) < 0:
        return "shrinks"
    return "holds" if beyond(_PARTLY) > 0 else "cannot tell"


def differs(found: Estimate, check: Estimate) -> bool:
    """Whether other players surely change a finding by more than a twentieth of its size."""
    lower, higher = sorted((found, check), key=lambda estimate: estimate.value)
    return higher.exceeds(lower.shifted(_SLIGHT * abs(found.value), lower.kind))


def is_largest(estimates: Mapping[Key, Estimate], key: Key) -> bool:
    """Whether the interval of `key` lies above all the others."""
    return all(other.high < estimates[key].low for name, other in estimates.items() if name != key)


def noticeable(change: Estimate, baseline: Sample) -> float:
    """The smallest change in that figure that a player would notice."""
    return _NOTICED_SHARE if change.kind == "share_change" else _NOTICED * math.sqrt(baseline.variance)


def is_noticeable(change: Estimate, baseline: Sample) -> bool:
    return abs(change.value) >= noticeable(change, baseline)


@dataclass(frozen=True)
class Spread:
    """How a figure varies between packs, with the sampling error taken out."""

    deviation: float
    p_value: float  # This tests the hypothesis that the packs differ by sampling error alone.
    extent: Estimate  # The value is the mean, and the ends are the lowest and the highest pack.


def spread_of(packs: Sequence[Estimate]) -> Spread:
    """Estimate the spread.

    Each pack had its own seed, so the observed variance is the packs' plus that of sampling.
    """
    known = [pack for pack in packs if math.isfinite(pack.half_width) and math.isfinite(pack.value)]
    if len(known) < 2:
        return Spread(0.0, 1.0, replace(packs[0], low=-math.inf, high=math.inf))
    values = np.array([pack.value for pack in known])
    noise, seen = float(np.mean([(pack.half_width / Z) ** 2 for pack in known])), float(values.var(ddof=1))
    p_value = (
        chi_squared_tail(len(values) - 1, (len(values) - 1) * seen / noise) if noise else float(seen == 0)
    )
    real = max(0.0, seen - noise) if p_value < ALPHA else 0.0
    shrunk = values.mean() + (values - values.mean()) * math.sqrt(real / seen if real else 0)
    extent = Estimate(float(values.mean()), float(shrunk.min()), float(shrunk.max()), packs[0].kind)
    return Spread(math.sqrt(real), p_value, extent)


def survives(found: Estimate, packs: Sequence[Estimate], thresholds: Sequence[float]) -> tuple[str, int]:
    """Whether the verdict holds on every pack, and how many packs clearly agree.

    One pack that clearly disagrees, after Holm's correction, breaks the verdict.
    """
    side = _side(found, thresholds)
    if side is None:
        apart = [_apart(found, pack) if _side(pack, thresholds) is not None else 1.0 for pack in packs]
        return "does not hold" if any(holm(apart)) else "cannot tell", 0
    agree = sum(_side(pack, thresholds) == side for pack in packs)
    beyond = [
        min(
            pack.shifted(-edge, "change").p_value
            for edge in thresholds
            if min(found.value, pack.value) <= edge <= max(found.value, pack.value)
        )
        if bisect(thresholds, pack.value) != side
        else 1.0
        for pack in packs
    ]
    return "does not hold" if any(holm(beyond)) else "holds" if agree == len(packs) else "cannot tell", agree


def _side(estimate: Estimate, thresholds: Sequence[float]) -> int | None:
    """The index of the gap between thresholds in which the interval lies, or None if it reaches one."""
    return bisect(thresholds, estimate.value) if all(map(estimate.excludes, thresholds)) else None


def _apart(one: Estimate, other: Estimate) -> float:
    """The p-value of the difference between two estimates."""
    gap, half_width = one.value - other.value, math.hypot(one.half_width, other.half_width)
    return Estimate(gap, gap - half_width, gap + half_width).p_value
