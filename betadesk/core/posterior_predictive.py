"""The number of successes in trials that are still to come."""

import math
from functools import cached_property

import numpy as np

from betadesk.core import progress
from betadesk.core.distributions import beta_binomial
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution, outside
from betadesk.core.groups import Difference
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.counting import first_true
from betadesk.core.numerics.density import log_choose

_MOST_LISTED = 20_000


class PosteriorPredictive:
    """With too many trials to list every count, P(at least k successes in n) = P(rate > U), where U, the k-th least
    of n uniform numbers, has Beta(k, n − k + 1) (Bayes, 1763)."""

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
        tail = outside(level) / 2 * beta_binomial.TIE
        if self._is_listed:
            few, many = (int(side.cumsum().searchsorted(tail, "right")) for side in (self._listed, self._listed[::-1]))
        elif shapes := self.belief.plain_shapes:
            low, high = (int(end[0]) for end in beta_binomial.intervals(self.trials, *shapes, outside(level) / 2))
            few, many = low, self.trials - high
        else:
            few = first_true(lambda count: self.below(count + 1) > tail, 0, self.trials)
            many = first_true(lambda count: self.at_least(self.trials - count) > tail, 0, self.trials)
        return min(few, self.trials - many), max(few, self.trials - many)

    def reach(self) -> tuple[int, int]:
        """Roughly the counts that are likely enough to be seen in a plot."""
        if self._is_listed:
            return self.interval(0.9998)
        low, high = (
            self.trials * rate + side * 3.7 * (math.sqrt(self.trials * rate * (1 - rate)) + 0.5)
            for side, rate in zip((-1, 1), self.belief.central_interval(0.9998), strict=True)
        )
        return max(round(low), 0), min(round(high), self.trials)

    @cached_property
    def _listed(self) -> Floats:
        return self.belief.predictive(self.trials)

    def _against(self, count: int) -> Difference:
        """The rate minus U."""
        progress.tell(0)
        return Difference(self.belief, Beta(count, self.trials - count + 1))
