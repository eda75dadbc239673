"""Searches and sums over whole numbers of trials."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np

from betadesk.core.beta import Beta
from betadesk.core.distribution import Distribution
from betadesk.core.groups import Difference

LISTED = 20_000
TABLED = 400


def evenly(first: int, last: int, count: int) -> list[int]:
    """Up to `count` whole numbers, both ends included."""
    return sorted({first + round((last - first) * step / (count - 1)) for step in range(count)})


def first_true(holds: Callable[[int], bool], low: int, high: int) -> int:
    """The least of low…high − 1 from which a condition holds, or `high` if it never does."""
    return low + bisect_left(range(low, high), True, key=holds)


def chance_of_at_least(belief: Distribution, trials: int, count: int, successes: bool = True) -> float:
    """The chance of `count` or more successes (or failures) in further trials.

    With too many trials to list, P(at least k successes in n) = P(rate > U), where U, the k-th least of n uniform
    numbers, has Beta(k, n − k + 1).
    """
    if not 0 < count <= trials:
        return float(count <= 0)
    if trials <= LISTED:
        return min(float(belief.predictive(trials)[:: 1 if successes else -1][count:].sum()), 1.0)
    if successes:
        return Difference(belief, Beta(count, trials - count + 1)).sf(0.0)
    return Difference(belief, Beta(trials - count + 1, count)).cdf(0.0)


class Forecast:
    """The chances of the counts in further trials. Up to `tabled` trials they are worked out in one go."""

    def __init__(self, belief: Distribution, tabled: int) -> None:
        self._belief, self._table = belief, []
        if 0 < tabled <= TABLED:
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
        if trials > LISTED or not counts:
            return [chance_of_at_least(self._belief, trials, trials + 1 - count, successes=False) for count in counts]
        chances = self._belief.predictive(trials)
        return [float(chances[:count].sum()) for count in counts]
