"""Control limits: the least and the greatest count that is no surprise in a batch of each size.

A count is outside if its tail, itself included, is under `tail`.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaln

from betadesk.core import progress
from betadesk.core.counts import Counts
from betadesk.core.distributions.beta import Beta
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.density import log_choose
from betadesk.core.numerics.incomplete import binomial_below
from betadesk.core.sampling import VaryingRates
from betadesk.core.sampling.varying_rates import LEAST_UNITS, LOG_FACTOR_TO_VARY

THREE_SIGMA = 0.00135
# Within this many SDs of its mean, no count has a tail under three sigma's.
_NEAR = 1.5
_MOST_SIZES = 48
_MOST_COUNTS = 1500


def binomial_sides(successes: Ints, trials: Ints, rate: float | Floats, tail: float = THREE_SIGMA) -> Ints:
    """1 for each batch above its limits at this rate, −1 for one below, and otherwise 0."""
    rates, sides = np.broadcast_to(rate, trials.shape), np.zeros(len(trials), np.int64)
    excess = successes - trials * rates
    far = np.flatnonzero(excess**2 > _NEAR**2 * trials * rates * (1 - rates))
    for some in progress.blocks(len(far), 10):
        at = far[some]
        k, n, is_high = successes[at].astype(float), trials[at].astype(float), excess[at] > 0
        tails = binomial_below(np.where(is_high, n - k, k) + 1, n, np.where(is_high, 1 - rates[at], rates[at]))
        sides[at] = np.where(tails < tail, np.sign(excess[at]), 0)
    return sides


def binomial_limits(trials: Ints, rate: float) -> tuple[Floats, Floats]:
    sizes, places = np.unique(trials.astype(float), return_inverse=True)

    def least(chance: float) -> Floats:
        low, high = np.zeros(len(sizes)), sizes
        while (low < high).any():
            middle = (low + high) // 2
            is_inside = binomial_below(middle + 1, sizes, chance) >= THREE_SIGMA
            low, high = np.where(is_inside, low, middle + 1), np.where(is_inside, middle, high)
        return low

    return least(rate)[places], (sizes - least(1 - rate))[places]


class Expectation(NamedTuple):
    """What some batches lead one to expect of another: a rate from Beta(a, b), and binomial trials at that rate."""

    a: float
    b: float
    counts: Counts
    log_bf_varying: float
    varies: bool

    @classmethod
    def of(cls, successes: Ints, trials: Ints) -> "Expectation":
        """Jeffreys' posterior or, where the rates vary, the Beta with the mean and the SD of a new batch's rate."""
        counts, model = Counts(int(successes.sum()), int(trials.sum())), VaryingRates(successes, trials)
        log_factor = model.log_bayes_factor()
        if len(trials) < LEAST_UNITS or log_factor <= LOG_FACTOR_TO_VARY:
            return cls(counts.successes + 0.5, counts.failures + 0.5, counts, log_factor, False)
        new = model.predictive_rate(Beta(0.5, 0.5))
        mean = new.mean()
        worth = mean * (1 - mean) / new.sd() ** 2 - 1
        return cls(mean * worth, (1 - mean) * worth, counts, log_factor, True)

    @property
    def rate(self) -> float:
        """That observed or, where the rates vary, their mean, which no large batch dominates."""
        return self.a / (self.a + self.b) if self.varies else self.counts.successes / self.counts.trials

    def scores(self, successes: Ints, trials: Ints) -> Floats:
        """How many SDs each count lies above what is expected."""
        mean, variance = self._moments(trials.astype(float))
        return np.asarray((successes - mean) / np.sqrt(variance))

    def sides(self, successes: Ints, trials: Ints, tail: float = THREE_SIGMA) -> Ints:
        """As `binomial_sides`."""
        far, sides = np.flatnonzero(abs(self.scores(successes, trials)) > _NEAR), np.zeros(len(trials), np.int64)
        if len(far):
            low, high = self.limits(trials[far], tail)
            sides[far] = (successes[far] > high).astype(int) - (successes[far] < low)
        return sides

    def limits(self, trials: Ints, tail: float = THREE_SIGMA) -> tuple[Floats, Floats]:
        """Of the Beta-binomial. Among many sizes they are interpolated, and rounded outwards."""
        sizes = np.unique(trials)
        if len(sizes) > _MOST_SIZES:
            sizes = np.unique(np.geomspace(sizes[0], sizes[-1], _MOST_SIZES).round())
        lows, highs = np.array([self._limits(float(size), tail) for size in sizes]).T
        return np.floor(np.interp(trials, sizes, lows)), np.ceil(np.interp(trials, sizes, highs))

    def _moments(self, trials: Floats) -> tuple[Floats, Floats]:
        worth = self.a + self.b
        return trials * self.a / worth, trials * self.a * self.b * (worth + trials) / (worth**2 * (worth + 1))

    def _limits(self, n: float, tail: float) -> tuple[float, float]:
        """Where the possible counts are many, each of some stands for those around it."""
        mean, variance = map(float, self._moments(np.array(n)))
        reach = 25 * (variance**0.5 + variance / min(mean, n - mean))
        first, last = max(mean - reach, 0), min(mean + reach, n)
        near_edge = np.geomspace(1, max(last - first, 1), _MOST_COUNTS // 10)
        spread = np.linspace(first, last, min(_MOST_COUNTS, int(last - first) + 2)), first + near_edge, last - near_edge
        k = np.unique(np.clip(np.concatenate(spread).round(), 0, n))
        logs = log_choose(k, np.array(n)) + betaln(self.a + k, self.b + (n - k))
        chances = np.exp(logs - logs.max()) * np.gradient(k)
        chances /= chances.sum()
        return k[chances.cumsum().searchsorted(tail)], k[::-1][chances[::-1].cumsum().searchsorted(tail)]
