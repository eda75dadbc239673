import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import cython_special

from betadesk.core.counts import Counts, check_trials
from betadesk.core.distributions.curve import Hump, Run, find_landmarks, find_peaks, find_runs
from betadesk.core.distributions.densest import densest_set
from betadesk.core.distributions.distribution import (
    Distribution,
    ImproperError,
    Interval,
    Leaves,
    check_probability,
    outside,
)
from betadesk.core.distributions.panels import Panels, find_anchor
from betadesk.core.distributions.predictive import log_beta_binomial, log_binomial, log_cut_beta_binomial
from betadesk.core.distributions.quantiles import equal_density_ends, log_odds_quantile, to_rate
from betadesk.core.numerics.density import Floats, log_density, log_density_ratio, log_likelihood
from betadesk.core.numerics.incomplete import lower_tail
from betadesk.core.numerics.rates import find_rate
from betadesk.core.numerics.roots import remembering


@dataclass(frozen=True)
class Beta(Distribution):
    """The distribution with density proportional to x^(α − 1) · (1 − x)^(β − 1) on [low, high]: cut, not rescaled.

    A shape of zero makes it improper, like Haldane's Beta(0, 0), unless a bound cuts off that edge. It can then be
    updated, and has a limiting mean if only one edge is at fault. Every other question raises `ImproperError`.
    """

    alpha: float
    beta: float
    low: float = 0.0
    high: float = 1.0

    def __post_init__(self) -> None:
        if not (0 <= self.alpha < math.inf and 0 <= self.beta < math.inf):
            raise ValueError("The shapes of a Beta distribution are finite and not negative.")
        if not 0 <= self.low < self.high <= 1:
            raise ValueError("The bounds lie between 0 and 1, and the lower is less than the upper.")

    @property
    def is_truncated(self) -> bool:
        return self.low > 0 or self.high < 1

    @property
    def is_proper(self) -> bool:
        return (self.alpha > 0 or self.low > 0) and (self.beta > 0 or self.high < 1)

    @property
    def effective_sample_size(self) -> float:
        """The number of trials that this belief weighs as much as: α + β, unless it is bounded."""
        return super().effective_sample_size if self.is_truncated and self.is_proper else self.alpha + self.beta

    @property
    def has_pole(self) -> bool:
        return (self.alpha < 1 and self.low == 0) or (self.beta < 1 and self.high == 1)

    @property
    def shapes(self) -> tuple[float, float]:
        return self.alpha, self.beta

    def support(self) -> tuple[Interval, ...]:
        return ((self.low, self.high),)

    @cached_property
    def panels(self) -> Panels:
        """The quadrature that stands in for closed forms when there are bounds."""
        return Panels(*self._proper_shapes(), self.low, self.high)

    def leaves(self) -> Leaves:
        return ((1.0, self),)

    def hump(self, weight: float = 1.0) -> Hump:
        """This density as one term of a curve."""
        anchor = find_anchor(self.alpha, self.beta, self.low, self.high)
        log_height = self.panels.log_pdf_at_anchor if self.is_truncated else float(self.log_pdf(np.array([anchor]))[0])
        return Hump(self.alpha, self.beta, self.low, self.high, anchor, math.log(weight) + log_height)

    def update(self, counts: Counts) -> "Beta":
        """The posterior, Beta(α + k, β + n − k) with the same bounds."""
        return Beta(self.alpha + counts.successes, self.beta + counts.failures, self.low, self.high)

    def log_evidence(self, counts: Counts) -> float:
        """ln P(k successes in n), binomial coefficient included.

        Bayes' theorem turned round: likelihood × prior ÷ posterior at any one rate. At the posterior's anchor no
        term is larger than the result needs.
        """
        posterior = self.update(counts)
        rate = np.array([find_anchor(posterior.alpha, posterior.beta, self.low, self.high)])
        return float((self.log_pdf(rate) - posterior.log_pdf(rate) + log_likelihood(counts, rate))[0])

    def predictive(self, trials: int) -> Floats:
        """The Beta-binomial chances C(n, k)·B(α + k, β + n − k)/B(α, β), with each B cut to the bounds."""
        check_trials(trials)
        if not self.is_truncated:
            return np.exp(log_beta_binomial(trials, *self._proper_shapes()))
        extremes = self.log_evidence(Counts(0, trials)), self.log_evidence(Counts(trials, trials))
        flows = self._log_flow(self.low, trials), self._log_flow(self.high, trials)
        shapes, bounds = (self.alpha, self.beta), (self.low, self.high)
        return np.exp(log_cut_beta_binomial(shapes, bounds, self.mean(), extremes, flows))

    def mean(self) -> float:
        """α / (α + β), unless it is bounded."""
        if self.is_proper:
            return self._moments[0] if self.is_truncated else self.alpha / (self.alpha + self.beta)
        at_zero, at_one = self.alpha == self.low == 0, self.beta == 0 and self.high == 1
        if at_zero and at_one:
            raise ImproperError("Beta(0, 0) has no mean.")
        return float(at_one)

    def sd(self) -> float:
        """√(αβ / (α + β + 1)) / (α + β), unless it is bounded."""
        if self.is_truncated:
            return self._moments[1]
        alpha, beta = self._proper_shapes()
        return math.sqrt(alpha * beta / (alpha + beta + 1)) / (alpha + beta)

    def modes(self) -> tuple[float, ...]:
        """Where the density peaks: (α − 1)/(α + β − 2), one edge for a J, both for a U, and nowhere if flat."""
        if self.is_truncated:
            return find_peaks(self._runs)
        alpha, beta = self._proper_shapes()
        if alpha > 1 and beta > 1:
            return ((alpha - 1) / ((alpha - 1) + (beta - 1)),)
        if alpha < 1 and beta < 1:
            return (0.0, 1.0)
        if alpha == beta:
            return ()
        return (0.0,) if alpha < beta else (1.0,)

    def log_pdf(self, rates: Floats) -> Floats:
        if not self.is_truncated:
            return log_density(*self._proper_shapes(), rates)
        logs = self.panels.log_pdf_at_anchor + log_density_ratio(self.alpha, self.beta, self.panels.anchor, rates)
        return np.where((rates >= self.low) & (rates <= self.high), logs, -math.inf)

    def cdf(self, x: float) -> float:
        if self.is_truncated:
            return self.panels.tail(x, upper=False)
        return lower_tail(*self._scalar_arguments(x))

    def sf(self, x: float) -> float:
        if self.is_truncated:
            return self.panels.tail(x, upper=True)
        return cython_special.betaincc(*self._scalar_arguments(x))

    def mass_below(self, x: float) -> float:
        return self.cdf(x)

    def mass_between(self, low: float, high: float) -> float:
        """P(low ≤ rate ≤ high), from whichever tail is smaller so that nothing cancels."""
        below = self.cdf(low)
        return max(self.cdf(high) - below if below < 0.5 else self.sf(low) - self.sf(high), 0.0)

    def quantile(self, p: float) -> float:
        check_probability(p)
        if not self.is_truncated:
            return to_rate(log_odds_quantile(*self._proper_shapes(), p))
        landmarks = self._landmarks
        if p in (0, 1):
            return self.high if p else self.low
        return find_rate(remembering(lambda x: self.cdf(x) - p if p <= 0.5 else (1 - p) - self.sf(x)), landmarks)

    def central_interval(self, level: float) -> Interval:
        if self.is_truncated:
            return super().central_interval(level)
        alpha, beta = self._proper_shapes()
        tail = outside(level) / 2
        return self.quantile(tail), to_rate(-log_odds_quantile(beta, alpha, tail))

    def hdi(self, level: float) -> tuple[Interval, ...]:
        """The shortest set that holds `level`: two pieces for a U, and the central interval if flat."""
        left_out = outside(level)
        if self.is_truncated:
            return self._bounded_hdi(level)
        modes = self.modes()
        if self.alpha > 1 and self.beta > 1:
            return (equal_density_ends(self.alpha, self.beta, level),)
        if not modes:
            return (self.central_interval(level),)
        if len(modes) == 2:
            low, high = equal_density_ends(self.alpha, self.beta, left_out)
            return (0.0, low), (high, 1.0)
        return (self._from_edge(level, falls=modes[0] == 0),)

    def _bounded_hdi(self, level: float) -> tuple[Interval, ...]:
        if len(self._runs) == 1 and self._runs[0].direction:
            return (self._from_edge(level, falls=self._runs[0].direction < 0),)
        return densest_set(self._runs, self.cdf, level)

    def _from_edge(self, level: float, falls: bool) -> Interval:
        return (self.low, self.quantile(level)) if falls else (self.quantile(1 - level), self.high)

    def _log_flow(self, bound: float, trials: int) -> Floats:
        """ln of x·f(x)·P(k | x) at a bound x, for k = 0…trials."""
        if bound in (0, 1):
            return np.full(trials + 1, -math.inf)
        return math.log(bound) + self.log_pdf(np.array([bound])) + log_binomial(trials, bound)

    @cached_property
    def _moments(self) -> tuple[float, float]:
        return self.panels.moments()

    @cached_property
    def _landmarks(self) -> list[float]:
        return find_landmarks([self.hump()])

    @cached_property
    def _runs(self) -> list[Run]:
        return find_runs([self.hump()], self._landmarks)

    def _scalar_arguments(self, x: float) -> tuple[float, float, float]:
        """For scipy's scalar functions, which cost a third of what its ufuncs do but take only floats."""
        alpha, beta = self._proper_shapes()
        return float(alpha), float(beta), 0.0 if x < 0 else 1.0 if x > 1 else float(x)

    def _proper_shapes(self) -> tuple[float, float]:
        if not ((self.alpha and self.beta) or self.is_proper):
            raise ImproperError(f"Beta({self.alpha:g}, {self.beta:g}) is improper: its area is infinite.")
        return self.alpha, self.beta
