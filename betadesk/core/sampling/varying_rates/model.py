import math
from functools import cached_property

import numpy as np

from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution, ImproperError, outside
from betadesk.core.distributions.mixture import Mixture
from betadesk.core.distributions.point import Point
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.density import log_choose
from betadesk.core.numerics.interpolant import Interpolant
from betadesk.core.sampling.model import SamplingModel
from betadesk.core.sampling.varying_rates.likelihood import JointLikelihood
from betadesk.core.sampling.varying_rates.midpoint import log_integrals
from betadesk.core.sampling.varying_rates.population import Population, population
from betadesk.core.sampling.varying_rates.units import UnitEstimate, means_and_quantiles
from betadesk.core.sequences import log_orders

LEAST_UNITS = 3
# Rates vary once the Bayes factor for that exceeds 2. The manual gives the coverage that this rule achieves.
LOG_FACTOR_TO_VARY = math.log(2)


class VaryingRates(SamplingModel):
    """Each unit has a rate from Beta(a, b), and binomial trials at that rate (Skellam, 1948).

    The prior and the posterior are those of the mean μ = a/(a + b). The spread τ = √(1/a + 1/b), which is about the
    SD of the log odds, is half-normal with scale 1. The arrays have an entry for each unit, and must not change.
    """

    def __init__(self, successes: Ints, trials: Ints) -> None:
        self.successes, self.trials = np.asarray(successes, np.int64), np.asarray(trials, np.int64)
        if self.successes.shape != self.trials.shape or ((self.successes < 0) | (self.successes > self.trials)).any():
            raise ValueError("Each unit has a number of trials, and from 0 to that many successes.")

    def log_likelihood(self, log_odds: Floats) -> Floats:
        """With τ integrated out. Its constant is that of the binomial likelihood of the totals, C(N, K)."""
        return self._marginal(log_odds)

    def log_evidence(self, prior: Distribution) -> float:
        """The chance of every unit's count, whose constant is Π C(n, k). With C(N, K) it could exceed 1."""
        return min(super().log_evidence(prior) - log_orders(self._joint.total) + self.log_orders, 0.0)

    @cached_property
    def log_orders(self) -> float:
        """ln of the number of sequences that give each unit its count."""
        return float(log_choose(self.successes.astype(float), self.trials.astype(float)).sum())

    def landmarks(self) -> Floats:
        return self._marginal.knots

    def log_bayes_factor(self) -> float:
        """ln of the evidence for this model over that for one rate, both under Jeffreys' prior."""
        return self._log_bayes_factor if self.trials.max(initial=0) > 1 else 0.0

    def predictive_rate(self, prior: Distribution) -> Distribution:
        """The rate of one new unit. An improper posterior comes back as it is."""
        posterior = self.posterior(prior)
        if not posterior.is_proper:
            return posterior
        weights, components = zip(*posterior.flattened(), strict=True)
        rates = [
            component if component in (Point(0), Point(1)) else self._population(component).new_rate()
            for component in components
        ]
        return Mixture(weights, rates) if len(rates) > 1 else rates[0]

    def unit_estimates(self, prior: Distribution, level: float) -> list[UnitEstimate]:
        """Each unit's own rate under partial pooling, in order. Raises `ImproperError` if the posterior is improper."""
        posterior, tail = self.posterior(prior), outside(level) / 2
        if not posterior.is_proper:
            raise ImproperError("Pooling with an improper prior needs at least one success and one failure.")
        weights, components = zip(*_merged(posterior), strict=True)
        parts = zip(np.log(weights), map(self._population, components), strict=True)
        mixed = Population(*np.hstack([(a, b, log_masses + log_weight) for log_weight, (a, b, log_masses) in parts]))
        chances = np.array([0.5, tail, 1 - tail])
        means, quantiles = means_and_quantiles(mixed, self.successes, self.trials - self.successes, chances)
        # Where μ is exactly 0, so is every unit's rate. Next to 1, rounding sees to that.
        quantiles[:, chances <= posterior.atoms().get(0.0, 0.0)] = 0
        rows = zip(means.tolist(), quantiles.tolist(), strict=True)
        return [UnitEstimate(mean, median, (low, high)) for mean, (median, low, high) in rows]

    def _population(self, mean: Distribution) -> Population:
        return population(mean, self._joint, self._marginal)

    @cached_property
    def _joint(self) -> JointLikelihood:
        return JointLikelihood(self.successes, self.trials)

    @cached_property
    def _centre_and_scale(self) -> tuple[float, float]:
        """Of the binomial likelihood, in log odds. No feature of this one is narrower, so nodes crowd here."""
        k, f = self._joint.total.successes + 0.5, self._joint.total.failures + 0.5
        return math.log(k / f), min(math.sqrt(1 / k + 1 / f), 1)

    @cached_property
    def _marginal(self) -> Interpolant:
        """It is tabulated out to where it is ∝ μᴷ, with a relative error of 2μNK² < e⁻²¹, and likewise next to 1."""
        total, (centre, scale) = self._joint.total, self._centre_and_scale
        low, high = (21 + math.log(2 * (total.trials + 1) * (k + 1) ** 2) for k in (total.successes, total.failures))
        first, last = math.asinh((-low - centre) / scale), math.asinh((high - centre) / scale)
        knots = centre + scale * np.sinh(np.linspace(first, last, math.ceil((last - first) / 2) + 1))
        top, rounding = self._joint.log_marginal(knots).max(), 1e-15 * total.trials
        slopes = total.successes, -total.failures
        return Interpolant(
            self._joint.log_marginal, knots, slopes, lambda logs: rounding + 1e-9 * (50 + abs(top - logs))
        )

    @cached_property
    def _log_bayes_factor(self) -> float:
        """Integrated directly, which takes a fraction of the time that the whole marginal likelihood does."""
        total, (centre, scale) = self._joint.total, self._centre_and_scale
        # Beyond these the posterior falls as μ^(K + ½) or its mirror image, and holds less than e⁻²⁰.
        low = min(centre, 0) - 14 - 20 / (total.successes + 0.5)
        high = max(centre, 0) + 14 + 20 / (total.failures + 0.5)
        first, last = math.asinh((low - centre) / scale), math.asinh((high - centre) / scale)
        jeffreys = Beta(0.5, 0.5)

        def log_integrand(_: Ints, x: Floats) -> Floats:
            t = centre + scale * np.sinh(first + x)
            return self._joint.log_marginal(t) + jeffreys.log_odds_density(t) + np.log(scale * np.cosh(first + x))

        return float(log_integrals(log_integrand, np.array([last - first]))[0]) - jeffreys.log_evidence(total)


def _merged(posterior: Distribution) -> list[tuple[float, Distribution]]:
    """Its components, or the whole where the data have made them alike, so that one quadrature rule serves them all."""
    parts, mean, sd = list(posterior.flattened()), posterior.mean(), posterior.sd()
    are_alike = all(
        each.support() == ((0, 1),) and abs(each.mean() - mean) < sd / 2 and 0.8 * sd < each.sd() < 1.25 * sd
        for _, each in parts
    )
    return [(1.0, posterior)] if are_alike and len(parts) > 1 else parts
