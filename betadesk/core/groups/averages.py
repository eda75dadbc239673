"""Groups' rates averaged over strata, so that their difference needs no effect that all the strata share."""

import math

import numpy as np
from scipy.special import stdtr

from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Interval, outside
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.roots import find_root_near


def standardised_rates(successes: Ints, trials: Ints) -> list[Beta]:
    """Each group's rate in one mix of the strata. A row is a group, a column a stratum, and no cell is empty.

    The weights are those of Cochran (1954). A weighted rate counts as the binomial sample with the same variance
    (Korn and Graubard, 1998), under Jeffreys' prior. That is exact for one stratum, and otherwise an approximation.
    """
    weights = _weights(trials)
    weights /= weights.sum()
    rates = successes / trials @ weights
    sizes = 1 / (1 / trials @ weights**2)
    within = (sizes - 1) * (_variances(successes, trials) @ weights**2)
    # The addend keeps strata that have only one outcome from being taken as certain.
    effective = sizes * (rates * (1 - rates) + 1 / sizes) / (within + 1 / sizes)
    return [
        Beta(rate * size + 0.5, (1 - rate) * size + 0.5)
        for rate, size in zip(rates.clip(0, 1).tolist(), effective.tolist(), strict=True)
    ]


class MeanDifference:
    """The first rate minus the second, averaged over a population of units that each have a difference of their own.

    The units' observed differences are taken as normal, with flat priors on their mean (from −1 to 1) and on the log
    of their SD. The posterior is then the paired t distribution (Gelman et al., 2013, section 3.2), cut to that range.
    Its scale is never less than binomial chance gives, as a few counts can agree by luck.

    The counts have a row for each of the two groups and a column for each stratum. `owners` numbers the strata's
    units from 0. There are at least two.
    """

    def __init__(self, successes: Ints, trials: Ints, owners: Ints) -> None:
        weights = _weights(trials)
        weights /= np.bincount(owners, weights)[owners]
        first, second = (np.bincount(owners, weights * each) for each in successes / trials)
        self.rates = float(first.mean()), float(second.mean())
        units, gaps = len(first), first - second
        by_chance = float(_variances(successes, trials).sum(axis=0) @ weights**2) / units**2
        # What half a success more or fewer in each group would add, for where every trial ends alike.
        least = float(((1 / trials @ weights**2 / units**2) ** 2).sum()) / 2
        self._scale = math.sqrt(max(float(gaps.var(ddof=1)) / units, by_chance + least))
        self._centre, self._freedom = float(gaps.mean()), units - 1

    def median(self) -> float:
        return self._quantile(0.5, 1)

    def central_interval(self, level: float) -> Interval:
        tail = outside(level) / 2
        return self._quantile(tail, 1), self._quantile(tail, -1)

    def cdf(self, x: float) -> float:
        return self._below(x, self._centre)

    def sf(self, x: float) -> float:
        """P(difference > x), accurate however small."""
        return self._below(-x, -self._centre)

    def _below(self, x: float, centre: float) -> float:
        start, here, end = stdtr(self._freedom, (np.clip([-1, x, 1], -1, 1) - centre) / self._scale).tolist()
        return float((here - start) / (end - start))

    def _quantile(self, tail: float, sign: int) -> float:
        """With a `sign` of −1 the tail is the upper one."""
        centre, scale = sign * self._centre, self._scale
        ends = (-1 - centre) / scale, (1 - centre) / scale
        score = find_root_near(lambda t: self._below(centre + scale * t, centre) - tail, 0.0, *ends, tolerance=1e-10)
        return sign * min(max(centre + scale * score, -1.0), 1.0)


def _weights(trials: Ints) -> Floats:
    return np.asarray(1 / (1 / trials).sum(axis=0))


def _variances(successes: Ints, trials: Ints) -> Floats:
    """Unbiased estimates for each cell's observed rate. A single trial borrows from the rest of its stratum."""
    rates, totals = successes / trials, trials.sum(axis=0)
    shared = successes.sum(axis=0) / totals
    return np.where(
        trials > 1, rates * (1 - rates) / np.maximum(trials - 1, 1), shared * (1 - shared) * totals / (totals - 1)
    )
