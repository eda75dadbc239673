import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.special import betaln, cython_special, expit

from betadesk.core import progress
from betadesk.core.counts import Counts, check_trials
from betadesk.core.distributions.distribution import ImproperError, Interval, check_bounds, check_probability, outside
from betadesk.core.distributions.numerical import Continuous
from betadesk.core.distributions.predictive import log_beta_binomial
from betadesk.core.distributions.quantiles import equal_density_ends, log_odds_quantile, to_rate
from betadesk.core.numerics import density
from betadesk.core.numerics.arrays import Amounts, Floats
from betadesk.core.numerics.incomplete import lower_tail
from betadesk.core.numerics.panels import Panels
from betadesk.core.numerics.rates import BELOW_ONE, log_ratios, to_log_odds, within

NEXT_TO_ZERO = 1e-30
"""Stands in for a shape of zero, as its limit."""


@dataclass(frozen=True)
class Beta(Continuous):
    """The density proportional to x^(α − 1) · (1 − x)^(β − 1) on [low, high]: truncated, not rescaled.

    A shape of zero makes it improper, like Haldane's Beta(0, 0), unless a bound cuts off that edge. It can then be
    updated, and has a limiting mean if only one edge is at fault. Every other question raises `ImproperError`.
    With bounds it answers by quadrature: differences of the incomplete Beta function underflow when the range lies far
    out in a tail, and cancel when it is narrow.
    """

    alpha: float
    beta: float
    low: float = 0.0
    high: float = 1.0

    def __post_init__(self) -> None:
        if not (0 <= self.alpha < math.inf and 0 <= self.beta < math.inf):
            raise ValueError("The shapes of a Beta distribution are finite and not negative.")
        check_bounds(self.low, self.high)

    @property
    def effective_sample_size(self) -> float:
        """α + β, unless it is truncated."""
        return super().effective_sample_size if self.is_truncated and self.is_proper else self.alpha + self.beta

    @property
    def has_pole(self) -> bool:
        return (self.alpha < 1 and self.low == 0) or (self.beta < 1 and self.high == 1)

    @cached_property
    def is_flat(self) -> bool:
        return self.alpha == self.beta == 1

    @property
    def shapes(self) -> tuple[float, float]:
        return self.alpha, self.beta

    @cached_property
    def anchor(self) -> float:
        """The rate in the range at which the density of the log odds, x^α·(1 − x)^β, is highest."""
        peak = self.alpha / (self.alpha + self.beta) if self.alpha + self.beta else 0.5
        return min(max(peak, self.low, 1e-200), self.high, BELOW_ONE)

    @cached_property
    def panels(self) -> Panels:
        kernel = partial(density.log_kernel, self.alpha, self.beta, self.anchor)
        hints = density.kernel_landmarks(self.alpha, self.beta, self.anchor)
        return Panels(kernel, self.low, self.high, hints, self.anchor)

    def landmarks(self) -> Floats:
        return to_log_odds(self.anchor) + density.kernel_landmarks(self.alpha, self.beta, self.anchor)

    def truncated(self, low: float, high: float) -> "Beta":
        return Beta(self.alpha, self.beta, max(low, self.low), min(high, self.high))

    def update(self, counts: Counts) -> "Beta":
        """The posterior, Beta(α + k, β + n − k) with the same bounds."""
        return Beta(self.alpha + counts.successes, self.beta + counts.failures, self.low, self.high)

    def log_evidence(self, counts: Counts) -> float:
        """Bayes' theorem turned round: likelihood × prior ÷ posterior at any one rate (Besag, 1989).

        At the posterior's anchor no term is larger than the result needs.
        """
        posterior = self.update(counts)
        rate = posterior.anchor
        log_likelihood = Beta(1, 1).update(counts).log_pdf_at(rate) - math.log1p(counts.trials)
        return self.log_pdf_at(rate) - posterior.log_pdf_at(rate) + log_likelihood

    def after_each(self, successes: Amounts, failures: Amounts) -> tuple[Floats, Floats]:
        """ln B(α + k, β + f)/B(α, β), whose terms cancel: off by about 10⁻¹⁵·n·ln n, or 10⁻⁴ at the limit."""
        if self.is_truncated:
            return super().after_each(successes, failures)
        alpha, beta = max(self.alpha, NEXT_TO_ZERO), max(self.beta, NEXT_TO_ZERO)
        a, b = alpha + successes, beta + failures
        return betaln(a, b) - betaln(alpha, beta), a / (a + b)

    def central_intervals_after(self, successes: Amounts, failures: Amounts, level: float) -> tuple[Floats, Floats]:
        if self.is_truncated:
            return super().central_intervals_after(successes, failures, level)
        tail, ends = outside(level) / 2, []
        for k, f in progress.each(np.column_stack((successes, failures)).tolist()):
            a, b = max(self.alpha + k, NEXT_TO_ZERO), max(self.beta + f, NEXT_TO_ZERO)
            ends.append((log_odds_quantile(a, b, tail), -log_odds_quantile(b, a, tail)))
        lows, highs = expit(np.reshape(ends, (-1, 2)).T)
        return lows, highs

    def predictive(self, trials: int) -> Floats:
        """The Beta-binomial chances C(n, k)·B(α + k, β + n − k)/B(α, β)."""
        check_trials(trials)
        if self.is_truncated:
            return super().predictive(trials)
        return np.exp(log_beta_binomial(trials, *self._proper_shapes()))

    def mean(self) -> float:
        """α / (α + β), unless it is truncated."""
        return super().mean() if self.is_truncated or not self.is_proper else self.alpha / (self.alpha + self.beta)

    def sd(self) -> float:
        """√(αβ / (α + β + 1)) / (α + β), unless it is truncated."""
        if self.is_truncated:
            return super().sd()
        alpha, beta = self._proper_shapes()
        return math.sqrt(alpha * beta / (alpha + beta + 1)) / (alpha + beta)

    def modes(self) -> tuple[float, ...]:
        """Where the density peaks: (α − 1)/(α + β − 2), one edge for a J, both for a U, and nowhere if flat."""
        if self.is_truncated:
            return super().modes()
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
            return density.log_density(*self._proper_shapes(), rates)
        logs = self._log_pdf_at_anchor + density.log_density_ratio(self.alpha, self.beta, self.anchor, rates)
        return np.where((rates >= self.low) & (rates <= self.high), logs, -math.inf)

    def log_pdf_at(self, rate: float) -> float:
        if not self.low <= rate <= self.high:
            return -math.inf
        rates, rests = log_ratios(rate, self.anchor)
        return self._log_pdf_at_anchor + (self.alpha - 1) * rates + (self.beta - 1) * rests

    def log_pdf_slope(self, rates: float | Floats) -> tuple[float | Floats, float | Floats]:
        slopes = (self.alpha - 1) * (1 - rates) - (self.beta - 1) * rates
        return slopes, 1e-12 * np.abs(slopes)

    def log_odds_density(self, log_odds: Floats) -> Floats:
        logs = density.log_kernel(self.alpha, self.beta, self.anchor, log_odds - to_log_odds(self.anchor))
        if self.is_proper:
            logs += self._log_pdf_at_anchor + math.log(self.anchor) + math.log1p(-self.anchor)
        return within(self.low, self.high, log_odds, logs)

    def cdf(self, x: float) -> float:
        return super().cdf(x) if self.is_truncated else lower_tail(*self._scalar_arguments(x))

    def sf(self, x: float) -> float:
        return super().sf(x) if self.is_truncated else cython_special.betaincc(*self._scalar_arguments(x))

    def quantile(self, p: float) -> float:
        check_probability(p)
        return super().quantile(p) if self.is_truncated else to_rate(log_odds_quantile(*self._proper_shapes(), p))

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
            return super().hdi(level)
        modes = self.modes()
        if self.alpha > 1 and self.beta > 1:
            return (equal_density_ends(self.alpha, self.beta, level),)
        if not modes:
            return (self.central_interval(level),)
        if len(modes) == 2:
            low, high = equal_density_ends(self.alpha, self.beta, left_out)
            return (0.0, low), (high, 1.0)
        return (self._from_edge(level, falls=modes[0] == 0),)

    @property
    def _diverges(self) -> tuple[bool, bool]:
        return self.alpha == self.low == 0, self.beta == 0 and self.high == 1

    @cached_property
    def _log_pdf_at_anchor(self) -> float:
        log_stretch = math.log(self.anchor) + math.log1p(-self.anchor)
        if self.is_truncated:
            return -self._proper_panels.log_area - log_stretch
        # Next to an edge, rounding moves the anchor off the peak.
        if 1e-100 < self.anchor < 1 - 1e-6:
            return density.log_peak(*self._proper_shapes()) - log_stretch
        return float(self.log_pdf(np.array([self.anchor]))[0])

    def _scalar_arguments(self, x: float) -> tuple[float, float, float]:
        """For scipy's scalar functions, which cost a third of what its ufuncs do but take only floats."""
        alpha, beta = self._proper_shapes()
        return float(alpha), float(beta), 0.0 if x < 0 else 1.0 if x > 1 else float(x)

    def _proper_shapes(self) -> tuple[float, float]:
        if not ((self.alpha and self.beta) or self.is_proper):
            raise ImproperError(f"Beta({self.alpha:g}, {self.beta:g}) is improper: its area is infinite.")
        return self.alpha, self.beta
