"""The number of successes in trials that are still to come."""

import math
from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
from scipy.special import ndtri

from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution, Interval, outside
from betadesk.core.groups import Difference
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.density import log_choose
from betadesk.core.numerics.rates import inside
from betadesk.core.numerics.roots import find_root

_MOST_LISTED = 20_000
# A tail that is exactly as large as allowed must not be lost to rounding.
_TIE = 1 + 1e-7


class PosteriorPredictive:
    """With too many trials to list every count, P(at least k successes in n) = P(rate > U), where U, the k-th least
    of n uniform numbers, has Beta(k, n − k + 1)."""

    def __init__(self, belief: Distribution, trials: int, most_listed: int = _MOST_LISTED) -> None:
        self.belief, self.trials, self._is_listed = belief, trials, trials <= most_listed

    def exactly(self, counts: Ints) -> Floats:
        if self._is_listed:
            return self._listed[counts]
        successes = counts.astype(float)
        each_order = self.belief.log_evidences(successes, self.trials - successes)
        return np.exp(log_choose(successes, self.trials) + each_order)

    def at_least(self, count: int) -> float:
        if not 0 < count <= self.trials:
            return float(count <= 0)
        return min(float(self._listed[count:].sum()), 1.0) if self._is_listed else self._against(count).sf(0.0)

    def below(self, count: int) -> float:
        if not 0 < count <= self.trials:
            return float(count > 0)
        return min(float(self._listed[:count].sum()), 1.0) if self._is_listed else self._against(count).cdf(0.0)

    def interval(self, level: float) -> tuple[int, int]:
        """The narrowest range of successes that leaves at most (1 − level)/2 on each side."""
        tail = outside(level) / 2 * _TIE
        if self._is_listed:
            few, many = (int(side.cumsum().searchsorted(tail, "right")) for side in (self._listed, self._listed[::-1]))
        else:
            low, high = self._around(self.belief.central_interval(level), 0.5)
            few = self._most_left_out(self.below, tail, low)
            many = self._most_left_out(lambda n: self.at_least(self.trials + 1 - n), tail, self.trials - high)
        return min(few, self.trials - many), max(few, self.trials - many)

    def reach(self) -> tuple[int, int]:
        """Roughly the counts that are likely enough to be seen in a plot."""
        return self.interval(0.9998) if self._is_listed else self._around(self.belief.central_interval(0.9998), 3.7)

    def _around(self, rates: Interval, spreads: float) -> tuple[int, int]:
        """From some binomial SDs below the first rate's count to as many above the second's."""
        low, high = (
            self.trials * rate + side * spreads * (math.sqrt(self.trials * rate * (1 - rate)) + 0.5)
            for side, rate in zip((-1, 1), rates, strict=True)
        )
        return max(round(low), 0), min(round(high), self.trials)

    def _most_left_out(self, chance: Callable[[int], float], tail: float, guess: int) -> int:
        """The greatest number of counts from one end whose `chance` is within the tail."""
        known = cache(lambda counts: ndtri(inside(chance(int(counts)))) - ndtri(tail))

        reach = round(8 * math.sqrt(guess * (1 - guess / self.trials) + 1))
        low, high = max(guess - reach, 0), min(guess + reach, self.trials + 1)
        low, high = low if known(low) <= 0 else 0, high if known(high) > 0 else self.trials + 1
        found = round(find_root(lambda counts: known(round(counts)), low, high, tolerance=1))
        while known(found) > 0:
            found -= 1
        while known(found + 1) <= 0:
            found += 1
        return found

    @cached_property
    def _listed(self) -> Floats:
        return self.belief.predictive(self.trials)

    def _against(self, count: int) -> Difference:
        """The rate minus U."""
        return Difference(self.belief, Beta(count, self.trials - count + 1))
