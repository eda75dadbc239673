"""Prior-predictive chances at any real counts, for many counts at once.

Log-gamma terms cancel here, which costs about 10⁻¹⁵·n·ln n of relative error: 10⁻⁴ at the limit on trials.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, xlog1py, xlogy

from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.point import Point
from betadesk.core.many.tails import Cuts
from betadesk.core.numerics.arrays import Floats, Ints

Amounts = NDArray[Any]
"""Counts, whole or not."""

_SPREADS = (-30, -16, -9, -6, -4, -2, 0, 2, 4, 6, 9, 16, 30)
# Stands in for a shape of zero, as its limit.
NEXT_TO_ZERO = 1e-30


def log_chances(leaf: Beta | Point, successes: Floats, trials: int) -> Floats:
    """ln P(k successes in n), continued smoothly between whole k."""
    return log_choose(successes, trials) + log_sequence_chances(leaf, successes, trials - successes)


def log_sequence_chances(leaf: Beta | Point, successes: Amounts, failures: Amounts) -> Floats:
    """ln of the chance of one particular sequence: B(α + k, β + f)/B(α, β), with each B cut to the bounds."""
    if isinstance(leaf, Point):
        return np.asarray(xlogy(successes, leaf.value) + xlog1py(failures, -leaf.value))
    alpha, beta = posterior_shapes(leaf, successes, failures)
    if not leaf.is_truncated:
        return np.asarray(betaln(alpha, beta) - betaln(leaf.alpha, leaf.beta))
    anchor = leaf.anchor
    log_area = xlogy(leaf.alpha - 1, anchor) + xlog1py(leaf.beta - 1, -anchor) - leaf.log_pdf_at(anchor)
    logs = betaln(alpha, beta) + Cuts(alpha, beta, leaf.low, leaf.high).log_masses - log_area
    return np.where(successes + failures > 0, logs, 0.0)


def posterior_shapes(prior: Beta, successes: Amounts, failures: Amounts) -> tuple[Floats, Floats]:
    return max(prior.alpha, NEXT_TO_ZERO) + successes, max(prior.beta, NEXT_TO_ZERO) + failures


def count_knots(leaf: Beta | Point, trials: int) -> list[float]:
    """Counts between which the chances are smooth: around their mean, and where a bound makes them fall away."""
    mean, sd = leaf.mean(), leaf.sd()
    features = [(mean, sd)]
    if isinstance(leaf, Beta):
        features += [(bound, 0.0) for bound in (leaf.low, leaf.high) if 0 < bound < 1]
    knots = []
    for rate, spread in features:
        width = math.sqrt(trials * rate * (1 - rate) + trials * (trials - 1) * spread**2)
        knots += [trials * rate + z * width for z in _SPREADS]
    return knots


def log_choose(successes: Floats, trials: int | Ints) -> Floats:
    return np.asarray(-np.log1p(trials) - betaln(successes + 1, trials - successes + 1))
