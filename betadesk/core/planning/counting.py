"""Searches and sums over whole numbers of trials."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np

from betadesk.core.distribution import Distribution
from betadesk.core.forecast import Forecast

MOST_IN_ONE_GO = 400


def evenly(first: int, last: int, count: int) -> list[int]:
    """Up to `count` whole numbers, both ends included."""
    return sorted({first + round((last - first) * step / (count - 1)) for step in range(count)})


def first_true(holds: Callable[[int], bool], low: int, high: int) -> int:
    """The least of low…high − 1 from which a condition holds, or `high` if it never does."""
    return low + bisect_left(range(low, high), True, key=holds)


class ForecastSeries:
    """For any number of trials. Those up to `tabled` are worked out in one go, if that is small."""

    def __init__(self, belief: Distribution, tabled: int) -> None:
        self._belief, self._table = belief, []
        if 0 < tabled <= MOST_IN_ONE_GO:
            # Forgetting one trial at a time gives every predictive from the last.
            below, ramp = np.concatenate(([0.0], belief.predictive(tabled).cumsum())), np.arange(tabled + 1.0)
            for n in range(tabled, 0, -1):
                self._table.append(below)
                below = below[:-1] + (below[1:] - below[:-1]) * (ramp[: n + 1] / n)
            self._table = [below, *reversed(self._table)]

    def below(self, trials: int, counts: Sequence[int]) -> list[float]:
        """The chances of fewer successes than each of these counts."""
        if trials < len(self._table):
            return [self._table[trials].item(count) for count in counts]
        return list(map(Forecast(self._belief, trials).below, counts))
