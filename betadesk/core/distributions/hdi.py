"""The highest-density set of a curve of any shape: the rates whose density is above a threshold (Hyndman, 1996)."""

import math
from bisect import insort
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from betadesk.core.distributions.curve import Run, drop_beyond
from betadesk.core.distributions.distribution import Interval
from betadesk.core.numerics.rates import BELOW_ONE, TINY, find_rate
from betadesk.core.numerics.roots import find_root, find_root_near

_THRESHOLD_TOLERANCE = 1e-11


class _Slope(NamedTuple):
    """A run, or half of a flat one, that joins the set from `top` towards `foot` as the threshold falls."""

    run: Run
    top: float
    foot: float
    known_rates: list[float]

    def crossing(self, threshold: float) -> float:
        """The rate at which the log density passes `threshold`. Each answer narrows the search for the next."""
        _, direction, log_height = self.run
        if log_height(self.foot) >= threshold:
            return self.foot
        if log_height(self.top) < threshold or not direction:
            return self.top
        crossing = find_rate(lambda rate: direction * (log_height(rate) - threshold), self.known_rates)
        insort(self.known_rates, crossing)
        return crossing


def highest_density_set(runs: Sequence[Run], area_below: Callable[[float], float], mass: float) -> tuple[Interval, ...]:
    """The pieces of greatest density that hold `mass`, for a curve with these runs and this running area.

    A flat stretch that is needed only in part is taken from the side of its higher neighbours, else from its middle.
    """
    slopes = [slope for index in range(len(runs)) for slope in _slopes(runs, index)]
    area_below = cache(area_below)
    total = area_below(1.0)
    spare = max(total - mass, TINY)

    def pieces(crossings: Sequence[float]) -> tuple[Interval, ...]:
        spans = (
            (min(slope.top, crossing), max(slope.top, crossing))
            for slope, crossing in zip(slopes, crossings, strict=True)
        )
        return merged(span for span in spans if span[0] < span[1])

    def shortfall(crossings: Sequence[float]) -> float:
        """ln of the mass left out over that which may be. It is close to linear in the threshold, which saves steps."""
        left_out = total - sum(area_below(high) - area_below(low) for low, high in pieces(crossings))
        return math.log(max(left_out / spare, 1e-3))

    @cache
    def crossings_at(threshold: float) -> list[float]:
        return [_beside_pole(slope, slope.crossing(threshold)) for slope in slopes]

    miss = cache(lambda threshold: shortfall(crossings_at(threshold)))
    threshold = _find_threshold(runs, miss)
    if abs(miss(threshold)) < 1e-9:
        return pieces(crossings_at(threshold))
    inner, outer = crossings_at(threshold + _margin(threshold)), crossings_at(threshold - _margin(threshold))

    def between(share: float) -> list[float]:
        return [start + share * (end - start) if share < 1 else end for start, end in zip(inner, outer, strict=True)]

    return pieces(between(find_root(lambda share: shortfall(between(share)), 0.0, 1.0)))


def merged(pieces: Iterable[Interval]) -> tuple[Interval, ...]:
    """The same set as sorted pieces that do not touch."""
    joined: list[Interval] = []
    for low, high in sorted(pieces):
        if joined and low <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(high, joined[-1][1])
        else:
            joined.append((low, high))
    return tuple(joined)


def _find_threshold(runs: Sequence[Run], miss: Callable[[float], float]) -> float:
    # The mass jumps at the height of a flat run, where a search would be slow to arrive.
    for threshold in {run.log_height(run.rates[0]) for run in runs if not run.direction}:
        if miss(threshold - _margin(threshold)) <= 0 <= miss(threshold + _margin(threshold)):
            return threshold
    ends = [(rate, run.log_height(rate)) for run in runs for rate in (run.rates[0], run.rates[-1])]
    heights = [height for _, height in ends]
    guess = max((height for rate, height in ends if 0 < rate < 1), default=2.0) - 2
    return find_root_near(miss, max(guess, -3.0), min(heights), max(heights), _THRESHOLD_TOLERANCE)


def _margin(threshold: float) -> float:
    return 4 * (_THRESHOLD_TOLERANCE + 2 * math.ulp(threshold))


def _beside_pole(slope: _Slope, crossing: float) -> float:
    """A density that is infinite at an edge can hold real mass closer to it than a float can say."""
    if crossing == slope.top and crossing in (0, 1):
        last, before = (BELOW_ONE, 1 - 1e-15) if crossing else (TINY, 10 * TINY)
        if slope.run.log_height(last) > slope.run.log_height(before) + 1:
            return last
    return crossing


def _slopes(runs: Sequence[Run], index: int) -> list[_Slope]:
    run = runs[index]
    start, end = run.rates[0], run.rates[-1]
    middle = (start + end) / 2
    left, right = (drop_beyond(runs, index, side) <= 0 for side in (-1, 1))
    if run.direction or left != right:
        falls = run.direction < 0 if run.direction else left
        return [_Slope(run, *((start, end) if falls else (end, start)), list(run.rates))]
    return [_Slope(run, edge, middle, []) if left else _Slope(run, middle, edge, []) for edge in (start, end)]
