"""Arithmetic and searches on rates that keep their digits next to 0 and next to 1."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

import numpy as np
from scipy.special import cython_special

from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.roots import find_root

RateOrRates = TypeVar("RateOrRates", float, Floats)

ABOVE_ZERO = math.ulp(0.0)
BELOW_ONE = math.nextafter(1.0, 0.0)
TINY = 1e-300


def inside(rates: RateOrRates) -> RateOrRates:
    """The nearest rates at which logarithms and ratios are safe."""
    if isinstance(rates, np.ndarray):
        return np.minimum(np.maximum(rates, TINY), BELOW_ONE)
    return TINY if rates < TINY else BELOW_ONE if rates > BELOW_ONE else rates


def to_log_odds(rate: float) -> float:
    """scipy's function, for one rate, so that a bound falls on the same float wherever it is converted."""
    return cython_special.logit(float(rate))


def log_ratios(rate: float, anchor: float) -> tuple[float, float]:
    """ln(rate / anchor) and ln((1 − rate) / (1 − anchor)), accurate however close the two rates are."""
    gap, rest = rate - anchor, 1 - anchor
    return (
        math.log1p(gap / anchor) if gap > -0.5 * anchor else math.log(rate) - math.log(anchor),
        math.log1p(-gap / rest) if gap < 0.5 * rest else math.log((1 - rate) / rest),
    )


def spanning(landmarks: Sequence[float], start: float, end: float) -> list[float]:
    """`start`, the sorted landmarks strictly between it and `end`, and `end`."""
    return [start, *landmarks[bisect_right(landmarks, start) : bisect_left(landmarks, end)], end]


def find_rate(rising: Callable[[float], float], landmarks: Sequence[float]) -> float:
    """Where a rising function reaches zero between the first and last of the sorted `landmarks`, else the nearer end.

    The landmarks only narrow the search; the result has 12 digits of their spacing.
    """
    rising = cache(rising)
    index = bisect_left(landmarks, 0.0, key=rising)
    if index in (0, len(landmarks)):
        return landmarks[-1 if index else 0]
    start, end = landmarks[index - 1], landmarks[index]
    low, high = inside(start), inside(end)
    if high < 4 * low and 1 - low < 4 * (1 - high):
        found = find_root(rising, low, high, tolerance=1e-13 * (high - low))
    else:
        ends = {to_log_odds(low): low, to_log_odds(high): high}

        def rate_at(t: float) -> float:
            return ends.get(t) or min(max(1 / (1 + math.exp(-t)), low), high)

        found = rate_at(find_root(lambda t: rising(rate_at(t)), min(ends), max(ends), tolerance=4e-16 / (1 - low)))
    if found == low and rising(low) > 0:
        return start
    return end if found == high and rising(high) < 0 else found


def within(low: float, high: float, log_odds: Floats, logs: Floats) -> Floats:
    """The log densities, but −∞ at log odds that lie outside these two rates."""
    if low == 0 and high == 1:
        return logs
    return np.where((log_odds >= to_log_odds(low)) & (log_odds <= to_log_odds(high)), logs, -math.inf)
