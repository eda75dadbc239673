"""The Beta log density, accurate for shapes up to tens of billions."""

import math
from typing import TypeVar

import numpy as np
from scipy.special import betaln, gammaln

from betadesk.core.counts import Counts
from betadesk.core.numerics.arrays import Amounts, Floats
from betadesk.core.numerics.rates import to_log_odds

_Real = TypeVar("_Real", float, Floats)

_HALF_LOG_TWO_PI = 0.5 * math.log(2 * math.pi)
_OVERFLOW = 700.0
_SPREADS = np.array([-40, -12, -7.5, -4.8, -2.4, 0, 2.4, 4.8, 7.5, 12, 40])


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
    return (
        log_peak(alpha, beta)
        + alpha * _log_ratio(excess / alpha, log_x + math.log(total / alpha))
        + beta * _log_ratio(-excess / beta, log_rest + math.log(total / beta))
        - log_x
        - log_rest
    )


def log_peak(alpha: float, beta: float) -> float:
    """ln of x(1 − x)·f(x) at its peak, x = α/(α + β)."""
    total = alpha + beta
    constant = 0.5 * math.log(alpha * beta / total) - _HALF_LOG_TWO_PI
    return constant + _stirling_error(total) - _stirling_error(alpha) - _stirling_error(beta)


def log_density_ratio(alpha: float | Floats, beta: float | Floats, anchor: float | Floats, x: Floats) -> Floats:
    """ln of the Beta(alpha, beta) density at each 0 < x < 1 over that at `anchor`."""
    gap = x - anchor
    rates = _log_ratio(gap / anchor, np.log(x) - np.log(anchor))
    rests = _log_ratio(-gap / (1 - anchor), np.log1p(-x) - np.log1p(-anchor))
    return (alpha - 1) * rates + (beta - 1) * rests


def log_likelihood(counts: Counts, x: Floats) -> Floats:
    """ln of C(n, k)·x^k·(1 − x)^(n − k) at each 0 < x < 1: the Beta(k + 1, n − k + 1) density over n + 1."""
    return log_density(counts.successes + 1, counts.failures + 1, x) - math.log1p(counts.trials)


def log_binomial_chance(counts: Counts, log_odds: Floats) -> Floats:
    """`log_likelihood` at any log odds, ±∞ included."""
    anchor, is_finite = (counts.successes + 0.5) / (counts.trials + 1), np.isfinite(log_odds)
    shifts = np.where(is_finite, log_odds, 0.0) - to_log_odds(anchor)
    logs = log_likelihood(counts, np.array([anchor])) + log_kernel(counts.successes, counts.failures, anchor, shifts)
    at_zero, at_one = (-math.inf if count else 0.0 for count in (counts.successes, counts.failures))
    return np.where(is_finite, logs, np.where(log_odds < 0, at_zero, at_one))


def log_choose(successes: Amounts, trials: int | Amounts) -> Floats:
    return np.asarray(-np.log1p(trials) - betaln(successes + 1, trials - successes + 1))


def log_rising_factorial(z: Floats, count: Amounts, base: Floats) -> Floats:
    """ln of Γ(z + count)/Γ(z) over base^count, by Stirling's formula: ln Γ of a huge z would leave no digits."""
    end = z + count
    errors = stirling_errors(end) - stirling_errors(z)
    return np.asarray((z - 0.5) * np.log1p(count / z) + count * (np.log(end / base) - 1) + errors)


def log_kernel(alpha: float, beta: float, anchor: float, shifts: Floats) -> Floats:
    """ln of x^α·(1 − x)^β over its value at the anchor, where x is the anchor shifted in log odds."""
    rates, rests = shifted_log_ratios(anchor, shifts)
    return np.asarray(alpha * rates + beta * rests)


def shifted_log_ratios(anchor: float, shifts: Floats) -> tuple[Floats, Floats]:
    """ln(x / anchor) and ln((1 − x) / (1 − anchor)), where x is the anchor shifted in log odds."""
    if anchor > 0.5:
        return shifted_log_ratios(1 - anchor, -shifts)[::-1]
    # Where the formula would overflow, one goes on level and the other as a straight line.
    safe = np.minimum(shifts, _OVERFLOW)
    shrinkage = np.log1p(anchor * np.expm1(safe))
    return safe - shrinkage, (safe - shifts) - shrinkage


def kernel_landmarks(alpha: float, beta: float, anchor: float) -> Floats:
    """Shifts in log odds from the anchor, as close together as x^α·(1 − x)^β changes quickly there."""
    rest = 1 - anchor
    return np.asarray(
        _SPREADS / max(abs(alpha * rest - beta * anchor) + math.sqrt((alpha + beta) * anchor * rest), 1.0)
    )


def binomial_landmarks(counts: Counts) -> Floats:
    anchor = (counts.successes + 0.5) / (counts.trials + 1)
    return to_log_odds(anchor) + kernel_landmarks(counts.successes, counts.failures, anchor)


def _log_ratio(excess: Floats, far_from_one: Floats) -> Floats:
    """ln(1 + excess) where that is the accurate form, and otherwise the value worked out from logarithms."""
    return np.log1p(excess, out=far_from_one, where=excess > -0.5)


def _stirling_error(z: float) -> float:
    """ln Γ(z) minus Stirling's approximation to it."""
    if z < 20:
        return math.lgamma(z) - (z - 0.5) * math.log(z) + z - _HALF_LOG_TWO_PI
    return _stirling_series(1 / z)


def stirling_errors(z: Floats) -> Floats:
    """The same for an array."""
    errors, small = _stirling_series(1 / np.maximum(z, 20)), z[z < 20]
    errors[z < 20] = gammaln(small) - (small - 0.5) * np.log(small) + small - _HALF_LOG_TWO_PI
    return errors


def _stirling_series(inverse: _Real) -> _Real:
    square = inverse * inverse
    return (1 / 12 - (1 / 360 - (1 / 1260 - square / 1680) * square) * square) * inverse
