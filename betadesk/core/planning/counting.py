"""Searches and sums over whole numbers of trials."""

from bisect import bisect_left
from collections.abc import Callable

from betadesk.core.beta import Beta
from betadesk.core.distribution import Distribution
from betadesk.core.groups import Difference

LISTED = 20_000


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
