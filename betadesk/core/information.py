"""How much trials teach."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import entr, expit

from betadesk.core.counts import Counts, check_trials
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution, ImproperError
from betadesk.core.distributions.point import Point
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.density import log_choose
from betadesk.core.numerics.panels import Panels
from betadesk.core.numerics.quadrature import sum_rule
from betadesk.core.numerics.roots import find_peak_near

_BIT = math.log(2)
_MOST_LISTED = 4000
_SPREADS = np.array([-30, -16, -9, -6, -4, -2, 0, 2, 4, 6, 9, 16, 30])


def divergence(prior: Distribution, counts: Counts) -> float:
    """How far the counts moved the belief: the Kullback–Leibler divergence of posterior from prior, in bits.

    Posterior ÷ prior is likelihood ÷ evidence, so it is the posterior mean of ln P(k | rate), less ln P(k).
    """

    def at_rate(rate: float) -> float:
        return Point(rate).log_evidence(counts)

    def over(panels: Panels) -> float:
        weights, rates, rests = panels.rule()
        return at_rate(panels.anchor) + float(weights @ (counts.successes * rates + counts.failures * rests))

    log_evidence = prior.log_evidence(counts)
    fit = _expectation(prior.update(counts), at_rate, over)
    return max(fit - log_evidence, 0.0) / _BIT if counts.trials else 0.0


def expected_gain(prior: Distribution, trials: int) -> float:
    """The `divergence` that the prior expects of this many trials, in bits.

    It is the mutual information of rate and count (Lindley, 1956):
    the entropy of the count, less its mean entropy given the rate.
    """
    _check(prior, trials)
    if not trials or not prior.sd():
        return 0.0

    def at_rate(rate: float) -> float:
        return float(_binomial_entropy(np.array([min(rate, 1 - rate)], float), trials)[0])

    def over(panels: Panels) -> float:
        weights, rates, rests = panels.rule()
        nearer_edge = np.minimum(panels.anchor * np.exp(rates), (1 - panels.anchor) * np.exp(rests))
        matter = (weights > 1e-14) & (nearer_edge * trials > 1e-14)
        return float(weights[matter] @ _binomial_entropy(nearer_edge[matter], trials))

    return max(_count_entropy(prior, trials) - _expectation(prior, at_rate, over), 0.0) / _BIT


def best_symmetric_shape(trials: int) -> float:
    """The a, from 10⁻⁶ up, for which Beta(a, a) has the greatest `expected_gain`. It nears ½ as trials grow."""
    if trials < 1:
        raise ValueError("Without trials, no prior gains anything.")

    def gain(log_shape: float) -> float:
        return expected_gain(Beta(math.exp(log_shape), math.exp(log_shape)), trials)

    return math.exp(find_peak_near(gain, math.log(0.5), math.log(1e-6), 0.0, step=0.02, tolerance=1e-3))


def _check(prior: Distribution, trials: int) -> None:
    check_trials(trials)
    if not prior.is_proper:
        raise ImproperError("An improper prior predicts nothing: its area is infinite.")


def _expectation(belief: Distribution, at_rate: Callable[[float], float], over: Callable[[Panels], float]) -> float:
    atoms = sum(weight * at_rate(rate) for rate, weight in belief.atoms().items())
    return atoms + sum(weight * over(part.panels) for weight, part in belief.continuous_components())


def _count_entropy(prior: Distribution, trials: int) -> float:
    if trials <= _MOST_LISTED:
        return float(entr(prior.predictive(trials)).sum())
    successes, weights = sum_rule(0, trials, _count_knots(prior, trials), edge=48, order=8)
    chances = np.zeros_like(successes)
    for weight, part in prior.flattened():
        share = np.exp(log_choose(successes, trials) + part.log_evidences(successes, trials - successes))
        # Scaling to a sum of 1 removes the rounding error that all the counts have in common.
        chances += weight * share / (weights @ share)
    return float(weights @ entr(chances))


def _count_knots(prior: Distribution, trials: int) -> list[float]:
    """Counts between which the chances are smooth: along each density, and around each atom and bound."""
    knots = [trials * expit(part.panels.knots(25)) for _, part in prior.continuous_components()]
    features = {(end, 0.0) for piece in prior.support() for end in piece}
    for rate, sd in features.union((part.mean(), part.sd()) for _, part in prior.continuous_components()):
        knots.append(trials * rate + _SPREADS * math.sqrt(trials * rate * (1 - rate) + trials * (trials - 1) * sd**2))
    return list(np.concatenate(knots).tolist())


def _binomial_entropy(rates: Floats, trials: int) -> Floats:
    """For rates up to ½: the sum itself while the variance v is small, else its series in 1/v."""
    entropies = np.zeros_like(rates)
    spread = rates * (1 - rates)
    wide = trials * spread > 40
    s, v = spread[wide], trials * spread[wide]
    series = ((1 - 4 * s) / 12 + ((1 - 4 * s + 2 * s * s) / 24 + 19 / 360 * (1 - 4 * s) / v) / v) / v
    entropies[wide] = 0.5 * np.log(2 * math.pi * math.e * v) - series

    narrow = ~wide & (rates > 0)
    x, k = rates[narrow, None], np.arange(min(trials, 130) + 1.0)
    orders = np.append(0.0, np.log((trials - k[:-1]) / k[1:]).cumsum())
    logs = np.maximum(orders + k * np.log(x) + (trials - k) * np.log1p(-x), -100.0)
    entropies[narrow] = -(np.exp(logs) * logs).sum(axis=1)
    return entropies
