"""Integrals of ∏ lᵢ^mᵢ over segments and triangles, for linear functions lᵢ that are positive inside them.

These are Dirichlet averages (Carlson, 1977). The lᵢ are given by their values at the vertices, in an array by factor,
vertex and integral, so every value inside is a sum of positive terms. A segment is integrated over the log odds of the
position on it, where a pole at an end is a mere tail; a triangle, as a stack of segments.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from betadesk.core import progress
from betadesk.core.numerics.arrays import Floats, Ints

_FIRST_STEPS, _MOST_STEPS = 20, 1280
# The trapezoid rule's error squares as its step is halved, and this is the error at twice the step.
_COARSE_ERROR = 1e-3
_DEPTH, _PROBE, _EVEN_STRETCH = 18.0, 6.3, 3.0
_FARTHEST = 230.0
_MOST_NEWTON_STEPS = 60
_BLOCK = 20_000


def log_segment_means(factors: Floats, powers: Floats) -> Floats:
    """ln of the mean of the product along each segment."""
    is_level = (factors[:, 0] == factors[:, 1]).all(axis=1)
    level_part = powers[is_level] @ np.log(factors[is_level, 0])
    factors, powers = factors[~is_level], powers[~is_level]

    def log_integrand(which: Ints, log_odds: Floats) -> Floats:
        # Each factor is (start + end·odds)/(1 + odds).
        odds = np.exp(log_odds)
        logs = log_odds - (powers.sum() + 2) * np.log1p(odds)
        for (start, end), power in zip(factors[:, :, which], powers, strict=True):
            logs += power * np.log(start + end * odds)
        return np.asarray(logs)

    return np.asarray(level_part + _log_integrals(log_integrand, *_peaks(factors, powers), _least_slope(powers)))


def log_triangle_means(factors: Floats, powers: Floats) -> Floats:
    """The same over each triangle. It is sliced parallel to the side that faces its first vertex."""

    def log_integrand(which: Ints, log_odds: Floats) -> Floats:
        progress.tell(0)
        odds, own = np.exp(log_odds), factors[:, :, None, which]
        slices = ((own[:, :1] * odds + own[:, 1:]) / (1 + odds)).reshape(len(powers), 2, odds.size)
        return np.asarray(log_segment_means(slices, powers).reshape(odds.shape) + log_odds - 3 * np.log1p(odds))

    return np.asarray(np.log(2) + _log_integrals(log_integrand, *_peaks(factors, powers), _least_slope(powers)))


def _least_slope(powers: Floats) -> float:
    """Of the log integrand's tails."""
    return 1 + float(powers.min(initial=0))


def _peaks(factors: Floats, powers: Floats) -> tuple[Floats, Floats]:
    """The mode and the spread of the log odds of the first vertex's weight; on a segment, of the second's.

    Without its poles the log integrand is concave, and its mode is a weighted analytic centre. The primal-dual Newton
    method finds that in a few steps however large the powers are (Boyd and Vandenberghe, 2004).
    """
    vertices, count = factors.shape[1:]
    own = np.broadcast_to(np.eye(vertices)[:, :, None], (vertices, vertices, count))
    lines = np.concatenate((own if vertices == 3 else own[::-1], factors[powers > 0]))
    weights = np.append(np.ones(vertices), powers[powers > 0])[:, None]
    slopes, values = lines[:, :-1] - lines[:, -1:], lines.mean(axis=1)
    duals, centres, spreads, which = weights / values, np.empty(count), np.empty(count), np.arange(count)
    for _ in range(_MOST_NEWTON_STEPS):
        pulls, stiffness = weights / values, duals / values
        changes, variances = _newton_step(slopes, pulls, stiffness)
        share, rest = values[0], values[1:vertices].sum(axis=0)
        centres[which], spreads[which] = np.log(share / rest), np.sqrt(variances) / (share * rest)
        growth = changes / values
        dual_growth = pulls / duals - 1 - growth
        goes_on = np.maximum((stiffness * changes**2).sum(axis=0), np.abs(dual_growth).max(axis=0)) > 0.1
        if not goes_on.any():
            break
        values = values * (1 + growth / np.maximum(-growth.min(axis=0) / 0.95, 1))
        duals = duals * (1 + dual_growth / np.maximum(-dual_growth.min(axis=0) / 0.95, 1))
        if goes_on.mean() < 0.6:
            slopes, values, duals, which = slopes[..., goes_on], values[:, goes_on], duals[:, goes_on], which[goes_on]
    return centres, np.minimum(spreads, 1.5)


def _newton_step(slopes: Floats, pulls: Floats, stiffness: Floats) -> tuple[Floats, Floats]:
    """The change in each line, and the variance of the first coordinate. Any second one is eliminated first."""
    first, changes = slopes[:, 0], np.zeros(1)
    if slopes.shape[1] == 2:
        second = slopes[:, 1]
        changes, variances = _newton_step(second[:, None], pulls, stiffness)
        first = first - second * (stiffness * first * second).sum(axis=0) * variances
    variances = 1 / (stiffness * first**2).sum(axis=0)
    return changes + first * ((pulls * first).sum(axis=0) * variances), variances


def _log_integrals(
    log_integrand: Callable[[Ints, Floats], Floats], centres: Floats, spreads: Floats, least_slope: float
) -> Floats:
    """Over all log odds, by the trapezoid rule after a sinh transformation (Takahasi and Mori, 1974).

    `log_integrand` takes the numbers of some integrals, and a column of log odds for each.
    """

    def at(which: Ints, offsets: Floats) -> Floats:
        # Arrays that fit the processor's cache are several times as quick.
        size, places = max(_BLOCK // len(offsets), 1), np.clip(centres[which] + offsets, -_FARTHEST, _FARTHEST)
        starts = range(0, len(which), size)
        return np.hstack([log_integrand(which[i : i + size], places[:, i : i + size]) for i in starts])

    def heights(which: Ints, shares: Floats) -> Floats:
        u = first[which] + shares[:, None] * widths[which]
        return np.asarray(at(which, scales[which] * np.sinh(u)) + np.log(np.cosh(u)))

    which, scales, results = np.arange(len(centres)), _EVEN_STRETCH * spreads, np.empty(len(centres))
    probes = at(which, np.array([[-_PROBE], [_PROBE], [0]]) * spreads)
    reaches = _PROBE * spreads + np.clip(_DEPTH + probes[:2] - probes[2], 0, _DEPTH) / least_slope
    before, after = np.arcsinh(reaches / scales)
    first, widths, steps = -before, before + after, _FIRST_STEPS
    logs = heights(which, np.arange(1, steps) / steps)
    while True:
        tops = logs.max(axis=0)
        total, *ripples = _harmonics(steps) @ np.exp(logs - tops)
        results[which] = tops + np.log(total * scales[which] * widths[which] / steps)
        is_rough = np.abs(ripples).max(axis=0) > _COARSE_ERROR * total
        if steps >= _MOST_STEPS or not is_rough.any():
            return results
        which, finer = which[is_rough], np.empty((2 * steps - 1, is_rough.sum()))
        finer[1::2], finer[::2] = logs[:, is_rough], heights(which, (np.arange(steps) + 0.5) / steps)
        logs, steps = finer, 2 * steps


@cache
def _harmonics(steps: int) -> Floats:
    """Rows for the sum, and for the highest frequency that has a phase. The last of all can vanish by chance."""
    angles = np.arange(1, steps) * np.pi * (1 - 2 / steps)
    return np.array([np.ones(steps - 1), np.cos(angles), np.sin(angles)])
