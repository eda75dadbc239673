"""A lot of known size, from which the trials were drawn at random and none twice."""

import math

from betadesk.core.counts import Counts
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.distributions.point import Point
from betadesk.core.numerics.rates import ABOVE_ZERO, BELOW_ONE
from betadesk.core.posterior_predictive import PosteriorPredictive

_MOST_LISTED = 2000


def items_at(rate: float, size: int) -> float:
    """rate × size, and a whole number where it is meant to be one: 0.07 × 100 exceeds 7 in floating point."""
    items = rate * size
    return round(items) if math.isclose(items, round(items), rel_tol=1e-14) else items


class LotCount:
    """The successes K in the lot: those `seen`, plus the `rest`, which the `posterior` predicts.

    The lot's rate is K/N. Once all of it has been seen the posterior does not enter, and need not be proper.
    """

    def __init__(self, posterior: Distribution, seen: Counts, size: int) -> None:
        if seen.trials > size:
            raise ValueError("There are more trials than the lot has items.")
        self.seen, self.size, self.unseen = seen, size, size - seen.trials
        self._belief = posterior if self.unseen else Point(0.0)
        self.rest = PosteriorPredictive(self._belief, self.unseen, _MOST_LISTED)

    def bounds(self) -> tuple[int, int]:
        """The least and the greatest possible count."""
        low, high = self._belief.bounds()
        found = self.seen.successes
        return found + (self.unseen if low == 1 else 0), found + (self.unseen if high > 0 else 0)

    def mean(self) -> float:
        return self.seen.successes + self.unseen * self._belief.mean()

    def sd(self) -> float:
        """By the law of total variance."""
        mean, variance = self._belief.mean(), self._belief.sd() ** 2
        return math.sqrt(self.unseen * (mean * (1 - mean) + (self.unseen - 1) * variance))

    def central_interval(self, level: float) -> tuple[int, int]:
        low, high = self.rest.interval(level)
        return self.seen.successes + low, self.seen.successes + high

    def between(self, first: int, last: int) -> float:
        """P(first ≤ K ≤ last), which is 0 or 1 only if it is exactly that."""
        least, most = self.bounds()
        if max(first, least) > min(last, most):
            return 0.0
        if first <= least and most <= last:
            return 1.0
        first, beyond = first - self.seen.successes, last + 1 - self.seen.successes
        # The difference of the two smaller tails keeps its digits.
        if (up_to_last := self.rest.below(beyond)) < (from_first := self.rest.at_least(first)):
            chance = up_to_last - self.rest.below(first)
        else:
            chance = from_first - self.rest.at_least(beyond)
        return min(max(chance, ABOVE_ZERO), BELOW_ONE)

    def span_chances(self, low: float, high: float) -> tuple[float, float, float]:
        """That the lot's rate is below, inside and above a range."""
        first, last = counts_within(low, high, self.size)
        return self.between(0, first - 1), self.between(first, last), self.between(last + 1, self.size)


def counts_within(low: float, high: float, size: int) -> tuple[int, int]:
    """The first and the last count whose rate is from `low` to `high`. If there is none, the first is the greater."""
    return math.ceil(items_at(low, size)), math.floor(items_at(high, size))
