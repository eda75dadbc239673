import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincc

from betadesk.core.counts import Counts
from betadesk.core.density import Floats, log_density
from betadesk.core.quantiles import equal_density_ends, log_odds_quantile, to_rate

Interval = tuple[float, float]

ABOVE_ZERO = math.ulp(0.0)
BELOW_ONE = math.nextafter(1.0, 0.0)


class ImproperError(ValueError):
    """The question has no answer for a density whose area is infinite."""


@dataclass(frozen=True)
class Beta:
    """The distribution with density proportional to x^(α − 1) · (1 − x)^(β − 1).

    A shape of zero makes it improper, like Haldane's Beta(0, 0). It can then be updated, and has a limiting mean
    if the other shape is positive. Every other question raises `ImproperError`.
    """

    alpha: float
    beta: float

    def __post_init__(self) -> None:
        if not (0 <= self.alpha < math.inf and 0 <= self.beta < math.inf):
            raise ValueError("The shapes of a Beta distribution are finite and not negative.")

    @property
    def is_proper(self) -> bool:
        return self.alpha > 0 and self.beta > 0

    @property
    def worth(self) -> float:
        """The number of trials that this belief weighs as much as: α + β."""
        return self.alpha + self.beta

    def update(self, counts: Counts) -> "Beta":
        """The posterior, Beta(α + k, β + n − k)."""
        return Beta(self.alpha + counts.successes, self.beta + counts.failures)

    def log_evidence(self, counts: Counts) -> float:
        """ln P(k successes in n), binomial coefficient included.

        Bayes' theorem turned round: likelihood × prior ÷ posterior at any one rate. At the posterior mean no term
        is larger than the result needs.
        """
        posterior = self.update(counts)
        rate = np.array([min(posterior.mean(), BELOW_ONE)])
        log_likelihood = Beta(1, 1).update(counts).log_pdf(rate) - math.log1p(counts.trials)
        return float((self.log_pdf(rate) - posterior.log_pdf(rate) + log_likelihood)[0])

    def mean(self) -> float:
        """α / (α + β)."""
        if self.worth == 0:
            raise ImproperError("Beta(0, 0) has no mean.")
        return self.alpha / self.worth

    def sd(self) -> float:
        """√(αβ / (α + β + 1)) / (α + β)."""
        alpha, beta = self._proper_shapes()
        return math.sqrt(alpha * beta / (self.worth + 1)) / self.worth

    def median(self) -> float:
        return self.quantile(0.5)

    def modes(self) -> tuple[float, ...]:
        """Where the density peaks: (α − 1)/(α + β − 2), one edge for a J, both for a U, and nowhere if flat."""
        alpha, beta = self._proper_shapes()
        if alpha > 1 and beta > 1:
            return ((alpha - 1) / ((alpha - 1) + (beta - 1)),)
        if alpha < 1 and beta < 1:
            return (0.0, 1.0)
        if alpha == beta:
            return ()
        return (0.0,) if alpha < beta else (1.0,)

    def log_pdf(self, rates: Floats) -> Floats:
        """ln of the density at rates strictly between 0 and 1."""
        return log_density(*self._proper_shapes(), rates)

    def cdf(self, x: float) -> float:
        """P(rate ≤ x)."""
        return float(betainc(*self._proper_shapes(), min(max(x, 0.0), 1.0)))

    def sf(self, x: float) -> float:
        """P(rate > x), accurate however small."""
        return float(betaincc(*self._proper_shapes(), min(max(x, 0.0), 1.0)))

    def mass_between(self, low: float, high: float) -> float:
        """P(low < rate ≤ high), from whichever tail is smaller so that nothing cancels."""
        below = self.cdf(low)
        return max(self.cdf(high) - below if below < 0.5 else self.sf(low) - self.sf(high), 0.0)

    def quantile(self, p: float) -> float:
        """The x with P(rate ≤ x) = p. It is 0 where it is too small for a float."""
        if not 0 <= p <= 1:
            raise ValueError("A probability lies between 0 and 1.")
        return to_rate(log_odds_quantile(*self._proper_shapes(), p))

    def central_interval(self, level: float) -> Interval:
        """The interval that leaves (1 − level)/2 on each side."""
        alpha, beta = self._proper_shapes()
        tail = _outside(level) / 2
        return self.quantile(tail), to_rate(-log_odds_quantile(beta, alpha, tail))

    def hdi(self, level: float) -> tuple[Interval, ...]:
        """The shortest set that holds `level`: two pieces for a U, and the central interval if flat."""
        outside = _outside(level)
        modes = self.modes()
        if self.alpha > 1 and self.beta > 1:
            return (equal_density_ends(self.alpha, self.beta, level),)
        if not modes:
            return (self.central_interval(level),)
        if len(modes) == 2:
            low, high = equal_density_ends(self.alpha, self.beta, outside)
            return (0.0, low), (high, 1.0)
        return ((0.0, self.quantile(level)),) if modes[0] == 0 else ((self.quantile(outside), 1.0),)

    def _proper_shapes(self) -> tuple[float, float]:
        if not self.is_proper:
            raise ImproperError(f"Beta({self.alpha:g}, {self.beta:g}) is improper: its area is infinite.")
        return self.alpha, self.beta


def _outside(level: float) -> float:
    if not 0 < level < 1:
        raise ValueError("The level of an interval lies strictly between 0 and 1.")
    return 1 - level
