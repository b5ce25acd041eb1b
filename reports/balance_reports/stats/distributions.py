"""Distributions. SciPy is slow to import, so those that every report needs do without it."""

import math
from functools import cache
from statistics import NormalDist

_MANY = 300  # degrees of freedom, from which the series is right to twelve digits
_SETTLED = 1e-13  # radians

normal_quantile = NormalDist().inv_cdf


def normal_tail(z: float) -> float:
    """The chance of more than `z`."""
    return math.erfc(z / math.sqrt(2)) / 2


def student_quantile(df: float, share: float) -> float:
    """For a share above a half."""
    if df >= _MANY:
        return _by_series(df, share)
    if df >= 1 and df == round(df):
        return _by_newton(round(df), share)
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(df, share))


@cache
def _by_newton(df: int, share: float) -> float:
    """With t = √df tan(angle), the angle's density is a power of its cosine, which integrates by parts."""
    whole, angle, step = _cosine_integral(df - 1, math.pi / 2), 0.0, 1.0
    while step > _SETTLED:
        step = ((2 * share - 1) * whole - _cosine_integral(df - 1, angle)) / math.cos(angle) ** (df - 1)
        angle += step
    return math.sqrt(df) * math.tan(angle)


def _cosine_integral(power: int, angle: float) -> float:
    """From 0 to the angle."""
    sine, cosine = math.sin(angle), math.cos(angle)
    area = sine if power % 2 else angle
    for lower in range(power % 2 + 2, power + 1, 2):
        area = (cosine ** (lower - 1) * sine + (lower - 1) * area) / lower
    return area


def _by_series(df: float, share: float) -> float:
    """Cornish and Fisher's: Abramowitz and Stegun, 26.7.5."""
    z = normal_quantile(share)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term * (1 / df) ** power for power, term in enumerate(terms))


def student_tail(df: float, t: float) -> float:
    """The chance of more than `t`."""
    from scipy.special import stdtr  # slow to import

    return float(stdtr(df, -t))


def chi_squared_tail(df: float, value: float) -> float:
    from scipy.special import chdtrc  # slow to import

    return float(chdtrc(df, value))
