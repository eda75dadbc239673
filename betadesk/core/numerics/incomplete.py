"""The incomplete Beta function: P(rate ≤ x) for an uncut Beta.

scipy's is NaN far out in a tail when one shape is 39 and the other a whole number near 2³¹. Shapes that are a hair
away from whole numbers take another route through it.
"""

import math

import numpy as np
from scipy.special import betainc, cython_special

from betadesk.core.numerics.arrays import Floats

_HAIR = 1 + 1e-15


def lower_tail(alpha: float, beta: float, x: float) -> float:
    """scipy's scalar function costs a third of what its ufunc does, but takes only floats."""
    tail = cython_special.betainc(float(alpha), float(beta), float(x))
    return cython_special.betainc(alpha * _HAIR, beta * _HAIR, float(x)) if math.isnan(tail) else tail


def lower_tails(alpha: float | Floats, beta: float | Floats, x: float | Floats) -> Floats:
    tails = betainc(alpha, beta, x)
    if (failed := np.isnan(tails)).any():
        return np.where(failed, betainc(alpha * _HAIR, beta * _HAIR, x), tails)
    return np.asarray(tails)


def binomial_below(counts: float | Floats, trials: float | Floats, rate: float | Floats) -> Floats:
    """P(fewer than `counts` successes), which is the upper tail of Beta(k, n − k + 1) at the rate."""
    tails = lower_tails(np.maximum(trials - counts + 1, 1), np.maximum(counts, 1), 1 - rate)
    return np.where(counts > trials, 1.0, np.where(counts > 0, tails, 0.0))
