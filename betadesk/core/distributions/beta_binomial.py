"""Tails and intervals of many Beta-binomial counts at once, at a cost that does not grow with their trials.

They are for searches. A tail is good to about 10⁻¹⁰, so one that is far smaller has no digits.
"""

import numpy as np
from scipy.special import betaincinv, expit, log_expit

from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.incomplete import lower_tails
from betadesk.core.numerics.rates import ABOVE_ZERO, BELOW_ONE

TIE = 1 + 1e-7
"""A tail that is exactly as large as allowed must not be lost to rounding."""

# The trapezoid rule, stretched to reach the long tail that a small shape has in log odds.
_STEPS = np.linspace(-3.4, 3.4, 61)
_SCORES, _STRETCH = 2 * np.sinh(_STEPS), np.cosh(_STEPS)

Numbers = float | Floats


def below(counts: Numbers, trials: Numbers, alpha: Numbers, beta: Numbers) -> Floats:
    """P(fewer than k successes in n) = P(rate < U), where U has Beta(k, n − k + 1).

    The narrower of the two is integrated over, so that the other's tail is smooth on its scale.
    """
    k, n, a, b = np.broadcast_arrays(*np.atleast_1d(counts, trials, alpha, beta))
    shapes = np.array([a, b, np.maximum(k, 1), np.maximum(n - k + 1, 1)], float)
    variances = 1 / shapes[::2] + 1 / shapes[1::2]
    # P(rate < U) is also P(1 − U < 1 − rate).
    a, b, c, d = np.where(variances[0] < variances[1], shapes[::-1], shapes)[..., None]
    log_odds = np.log(c / d) + np.sqrt(variances.min(axis=0))[..., None] * _SCORES
    logs = c * log_expit(log_odds) + d * log_expit(-log_odds)
    weights = _STRETCH * np.exp(logs - logs.max(axis=-1, keepdims=True))
    tails, matters = np.zeros(weights.shape), weights > 1e-15
    a, b = (np.broadcast_to(shape, weights.shape)[matters] for shape in (a, b))
    tails[matters] = lower_tails(a, b, expit(log_odds[matters]))
    chances = np.clip((weights * tails).sum(axis=-1) / weights.sum(axis=-1), ABOVE_ZERO, BELOW_ONE)
    return np.where(k <= 0, 0.0, np.where(k > n, 1.0, chances))


def hypergeometric_below(counts: Numbers, drawn: Numbers, successes: Numbers, size: int) -> Floats:
    """P(fewer than k successes among n items drawn from a lot that holds K).

    Rank the lot with its successes first. The k-th item drawn then has to rank after them all, and the undrawn items
    that rank after it are Beta-binomial.
    """
    k, n = np.broadcast_arrays(*np.atleast_1d(counts, drawn))
    chances = below(size - n - successes + k, size - n, np.maximum(n - k + 1, 1), np.maximum(k, 1))
    return np.where(k <= 0, 0.0, np.where(k > n, 1.0, chances))


def intervals(trials: Numbers, alpha: Numbers, beta: Numbers, tail: float) -> tuple[Floats, Floats]:
    """The narrowest ranges of successes that leave at most `tail` on each side."""
    n, a, b = np.broadcast_arrays(*np.atleast_1d(trials, alpha, beta))
    few, many = np.split(_lower_ends(np.append(n, n), np.append(a, b), np.append(b, a), tail * TIE), 2)
    return few, n - many


def _lower_ends(n: Floats, a: Floats, b: Floats, tail: float) -> Floats:
    """The greatest k with P(fewer than k) ≤ tail. The Beta with the same mean and variance is seldom a count off."""
    shrinking = (n + 1) / (n + 1 + a + b)
    guesses = np.nan_to_num((n + 1) * betaincinv(a * shrinking, b * shrinking, tail))
    lows, highs, tries, step = np.zeros(len(n)), n + 1.0, np.floor(guesses), 1.0
    while len(open := np.flatnonzero(highs - lows > 1)):
        low, high = lows[open], highs[open]
        k = np.where((low < tries[open]) & (tries[open] < high), tries[open], (low + high) // 2)
        k = np.clip(tries[open], low + 1, high - 1) if step == 1 else k
        fits = below(k, n[open], a[open], b[open]) <= tail
        lows[open], highs[open] = np.where(fits, k, low), np.where(fits, high, k)
        tries[open], step = k + np.where(fits, 1, -1) * np.ceil(step / 2), 2 * step
    return lows
