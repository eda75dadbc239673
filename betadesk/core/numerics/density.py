"""The Beta log density, accurate for shapes up to tens of billions."""

import math

import numpy as np
from numpy.typing import NDArray

from betadesk.core.counts import Counts

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_HALF_LOG_TWO_PI = 0.5 * math.log(2 * math.pi)


def log_density(alpha: float, beta: float, x: Floats) -> Floats:
    """ln of the Beta(alpha, beta) density at each 0 < x < 1.

    The saddle-point form (Loader, 2000), with n = α + β and δ the error of Stirling's formula:
    x(1 − x)·f(x) = √(αβ / 2πn) · e^(δ(n) − δ(α) − δ(β)) · (nx / α)^α · (n(1 − x) / β)^β.
    Its terms stay small near the peak, where those of the usual form are huge and cancel.
    """
    total = alpha + beta
    rest = 1 - x
    log_x, log_rest = np.log(x), np.log1p(-x)
    excess = beta * x - alpha * rest
    constant = 0.5 * math.log(alpha * beta / total) - _HALF_LOG_TWO_PI
    constant += _stirling_error(total) - _stirling_error(alpha) - _stirling_error(beta)
    return (
        constant
        + alpha * _log_ratio(excess / alpha, log_x + math.log(total / alpha))
        + beta * _log_ratio(-excess / beta, log_rest + math.log(total / beta))
        - log_x
        - log_rest
    )


def log_density_ratio(alpha: float | Floats, beta: float | Floats, anchor: float | Floats, x: Floats) -> Floats:
    """ln of the Beta(alpha, beta) density at each 0 < x < 1 over that at `anchor`."""
    gap = x - anchor
    rates = _log_ratio(gap / anchor, np.log(x) - np.log(anchor))
    rests = _log_ratio(-gap / (1 - anchor), np.log1p(-x) - np.log1p(-anchor))
    return (alpha - 1) * rates + (beta - 1) * rests


def log_likelihood(counts: Counts, x: Floats) -> Floats:
    """ln of C(n, k)·x^k·(1 − x)^(n − k) at each 0 < x < 1: the Beta(k + 1, n − k + 1) density over n + 1."""
    return log_density(counts.successes + 1, counts.failures + 1, x) - math.log1p(counts.trials)


def _log_ratio(excess: Floats, far_from_one: Floats) -> Floats:
    """ln(1 + excess) where that is the accurate form, and otherwise the value worked out from logarithms."""
    return np.log1p(excess, out=far_from_one, where=excess > -0.5)


def _stirling_error(z: float) -> float:
    """ln Γ(z) minus Stirling's approximation to it."""
    if z < 20:
        return math.lgamma(z) - (z - 0.5) * math.log(z) + z - _HALF_LOG_TWO_PI
    square = z * z
    return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * square)) / square) / square) / z
