"""The Beta-binomial likelihood of all units together, at a cost that does not grow with their number."""

import math

import numpy as np
from scipy.special import expit

from betadesk.core import progress
from betadesk.core.counts import Counts
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.density import log_binomial_chance, log_rising_factorial
from betadesk.core.numerics.interpolant import Interpolant
from betadesk.core.sampling.varying_rates.midpoint import log_integrals


def shapes(log_odds: Floats, tau: Floats) -> tuple[Floats, Floats]:
    """a = 1/(τ²(1 − μ)) and b = 1/(τ²μ), from the log odds of μ."""
    odds, variance = np.exp(log_odds), tau * tau
    return (1 + odds) / variance, (1 + 1 / odds) / variance


class JointLikelihood:
    """C(N, K) · Π B(a + k, b + n − k)/B(a, b) over the units, where N and K are the totals of n and k.

    In rising factorials a unit's term is (a)ₖ·(b)ₙ₋ₖ/(a + b)ₙ, so the product splits into three functions of one
    shape each, which are tabulated. Their logarithms are huge and nearly cancel. So they are divided by the powers
    (a + c)ᴷ, (b + d)ᴺ⁻ᴷ and (a + b + c + d)ᴺ, which make up a binomial likelihood at the odds (a + c)/(b + d).
    """

    def __init__(self, successes: Ints, trials: Ints) -> None:
        self.total = total = Counts(int(successes.sum()), int(trials.sum()))
        share = trials.max(initial=0) / max(total.trials, 1)
        self._c, self._d = 1 + share * total.successes, 1 + share * total.failures
        margins = (successes, self._c), (trials - successes, self._d), (trials, self._c + self._d)
        self._factors = []
        for index, (counts, offset) in enumerate(margins):
            with progress.stage(index / 3, (index + 1) / 3):
                self._factors.append(_RisingFactorials(counts, offset))

    def log_with_tau_prior(self, log_odds: Floats, tau: Floats) -> Floats:
        """ln of the likelihood times the half-normal density of τ."""
        a, b = shapes(log_odds, tau)
        successes, failures, trials = self._factors
        binomial = log_binomial_chance(self.total, np.log((a + self._c) / (b + self._d)))
        prior = (math.log(2 / math.pi) - tau * tau) / 2
        return binomial + successes.log(a) + failures.log(b) - trials.log(a + b) + prior

    def tau_range(self, log_odds: Floats) -> tuple[Floats, Floats]:
        """The τ below which the likelihood hardly changes, and the τ above which the prior outweighs any data."""
        root = np.sqrt(1 + self.total.successes * expit(-log_odds) + self.total.failures * expit(log_odds))
        return 1 / root, 7 + 2 * root

    def log_marginal(self, log_odds: Floats) -> Floats:
        """With τ integrated out. It is taken as scale · sinh x, which makes the integrand even in x."""
        scales, greatest = self.tau_range(log_odds)

        def log_integrand(rows: Ints, x: Floats) -> Floats:
            return self.log_with_tau_prior(log_odds[rows], scales[rows] * np.sinh(x)) + np.log(np.cosh(x))

        return np.log(scales) + log_integrals(log_integrand, np.arcsinh(greatest / scales))


class _RisingFactorials:
    """Π (shape)ₖ/(shape + offset)ᵏ over the counts k.

    Without the first factor of each, its logarithm is a function of y = ln(1 + span/(shape + 1)) whose singularities
    lie π off the real line. So a few even panels interpolate it to rounding error, for every shape.
    """

    def __init__(self, counts: Ints, offset: float) -> None:
        distinct, copies = np.unique(counts[counts > 0], return_counts=True)
        self._offset, self._units, self._span = offset, copies.sum(), max(offset, distinct.max(initial=0))

        def log_later_factors(y: Floats) -> Floats:
            seconds, logs = self._span / np.expm1(np.maximum(y, 1e-30))[:, None], np.empty(len(y))
            for rows in progress.blocks(len(y), len(distinct)):
                terms = log_rising_factorial(seconds[rows], distinct - 1, seconds[rows] - 1 + offset)
                logs[rows] = (terms * copies).sum(axis=1)
            return logs

        end = math.log1p(self._span)
        self._table = Interpolant(log_later_factors, np.linspace(0, end, math.ceil(end / 1.5) + 1))

    def log(self, shape: Floats) -> Floats:
        later = self._table.within(np.log1p(self._span / (shape + 1)))
        return np.asarray(later - self._units * np.log1p(self._offset / shape))
