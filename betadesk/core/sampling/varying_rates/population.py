"""The joint posterior of the population's mean μ and spread τ, as a quadrature rule."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logit

from betadesk.core import progress
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.distributions.numerical import Numerical
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.density import log_binomial_chance, stirling_errors
from betadesk.core.numerics.interpolant import Interpolant
from betadesk.core.numerics.quadrature import unit_rule
from betadesk.core.numerics.rates import inside
from betadesk.core.sampling.varying_rates.likelihood import JointLikelihood, shapes
from betadesk.core.sampling.varying_rates.midpoint import midpoint_rule

# Log odds of μ beyond these, 10⁻²⁸ from an edge, are taken to lie here.
_FARTHEST = 64.0
_NEGLIGIBLE = 1e-11


class Population(NamedTuple):
    """The Betas from which the units' rates may come, and ln of the probability of each."""

    a: Floats
    b: Floats
    log_masses: Floats

    def mixer(self, log_weights: Floats) -> Callable[[Floats], Floats]:
        """ln of Σ weight × density over the Betas, as a function of the log odds, for each row of weights.

        That is a matrix product. The rows may differ by about e³⁰⁰ before it underflows.
        """
        a, b, _ = self
        tops = log_weights.max(axis=0)
        weights = np.exp(log_weights - tops)
        # ln 1/B(a, b) by Stirling's formula, whose terms are far smaller than those of ln Γ.
        scales = (a - 0.5) * np.log1p(b / a) + (b - 0.5) * np.log1p(a / b) + np.log((a + b) / (2 * math.pi)) / 2
        kernels = np.array([a, b, tops + scales + stirling_errors(a + b) - stirling_errors(a) - stirling_errors(b)])

        def log_sums(log_odds: Floats) -> Floats:
            terms = np.column_stack((log_expit(log_odds), log_expit(-log_odds), np.ones(len(log_odds))))
            sums = np.empty((len(weights), len(terms)))
            for some in progress.blocks(len(terms), len(a)):
                logs = terms[some] @ kernels
                peaks = logs.max(axis=1)
                logs -= peaks[:, None]
                # The floor spares the processor slow arithmetic on subnormal numbers.
                heights = np.exp(np.maximum(logs, -350, out=logs), out=logs)
                sums[:, some] = np.log(weights @ heights.T) + peaks
            return sums

        return log_sums

    def new_rate(self) -> Numerical:
        """The mixture of the Betas, tabulated so that it answers quickly."""
        log_sums, heaviest = self.mixer(self.log_masses[None]), self.log_masses.argmax()
        centre = math.log(self.a[heaviest] / self.b[heaviest])
        spread = min(math.sqrt(1 / self.a[heaviest] + 1 / self.b[heaviest]), 1)
        reach = 800 + 30 / min(self.a.min(), self.b.min())
        rungs = 2 * spread * 3.0 ** np.arange(math.log(reach / spread, 3) + 1)
        table = Interpolant(
            lambda log_odds: log_sums(log_odds)[0],
            centre + np.concatenate((-rungs[::-1], [0], rungs)),
            (self.a.min(), -self.b.min()),
            lambda logs: 3e-8 * np.clip(-logs, 1, 1e6) ** 1.5,
        )
        return Numerical(table, landmarks=table.knots)


def population(mean: Distribution, joint: JointLikelihood, log_marginal: Callable[[Floats], Floats]) -> Population:
    """From the posterior of μ, which is a density or one point, and that of τ given μ: joint over marginal likelihood.

    τ has a midpoint rule. At each τ, the panels of μ that matter are split to be no wider than a few of its Betas,
    so that these blend into a smooth density.
    """
    is_point, expected = bool(mean.atoms()), inside(mean.mean())
    if is_point:
        centre, spread = np.clip(logit(mean.mean()), -_FARTHEST, _FARTHEST), 0.0
        knots = np.array([centre, centre])
    else:
        knots = mean.panels.knots(45)
        one_rate = Numerical(
            lambda t: mean.log_odds_density(t) - log_marginal(t) + log_binomial_chance(joint.total, t),
            *mean.bounds(),
            knots,
        )
        low, centre, high = one_rate.panels.rough_quantiles(np.array([-1.0, 0, 1]))
        spread = (high - low) / 2
    # A τ well below the spread of μ at τ = 0 makes no difference. The floors keep the Betas' rounding small.
    scale = max(min(spread, 1) / 2, 2e-4 * joint.tau_range(np.array(centre))[0].item(), 1e-5)

    def gauss_rule(starts: Floats, widths: Floats, order: int) -> tuple[Floats, Floats]:
        """The nodes, and ln of their posterior probability over their marginal likelihood."""
        shares, weights = unit_rule(1 if is_point else order)
        t = (starts[:, None] + widths[:, None] * shares).ravel()
        log_masses = 0.0 if is_point else np.log(np.outer(widths, weights).ravel()) + mean.log_odds_density(t)
        t = np.clip(t, -_FARTHEST, _FARTHEST)
        return t, log_masses - log_marginal(t)

    def log_importance(t: Floats) -> Floats:
        """A far tail of little probability can still carry the mean."""
        return np.asarray(np.log(expit(t) / max(expected, 1e-20) + expit(-t) / (1 - expected)))

    starts, widths = knots[:-1], np.diff(knots)
    probes, log_weights = gauss_rule(starts, widths, 3)
    log_weights += log_importance(probes)

    def log_probed(x: Floats) -> Floats:
        """The density of x by panel, where τ = scale · sinh x."""
        logs = joint.log_with_tau_prior(probes, scale * np.sinh(x)[:, None]) + log_weights
        logs += np.log(scale * np.cosh(x))[:, None]
        return np.asarray(np.logaddexp.reduce(logs.reshape(len(x), len(starts), -1), axis=2))

    end = math.asinh(joint.tau_range(probes)[1].max() / scale)
    x, step = midpoint_rule(lambda x: np.logaddexp.reduce(log_probed(x), axis=1), end)
    rows, panels = np.nonzero(log_probed(x) > math.log(_NEGLIGIBLE / step))
    # Ten Gauss nodes span five SDs of a Beta.
    reaches = np.diff(np.clip(knots, -_FARTHEST, _FARTHEST))[panels]
    parts = 1 + (reaches / np.minimum(5 * scale * np.sinh(x[rows]), 3)).astype(int)
    places = np.arange(parts.sum()) - (parts.cumsum() - parts).repeat(parts)
    widths = (widths[panels] / parts).repeat(parts)
    t, log_masses = gauss_rule(starts[panels].repeat(parts) + places * widths, widths, 10)
    x = x[rows].repeat(parts * (len(t) // len(widths)))
    tau = scale * np.sinh(x)
    log_masses += joint.log_with_tau_prior(t, tau) + np.log(step * scale * np.cosh(x))
    kept = log_masses + log_importance(t) > math.log(_NEGLIGIBLE / 10)
    return Population(*shapes(t[kept], tau[kept]), log_masses[kept])
