"""Adaptive panels over the log odds, on each of which a log density is a polynomial.

A panel carries the 17-point Gauss–Lobatto rule, whose nodes include its ends, so that a needle at a knot is seen. The
last terms of its Legendre series stand for the error (Trefethen, 2013).
"""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import legendre
from scipy.special import binom

from betadesk.core.numerics.arrays import Floats

LogDensity = Callable[[Floats], Floats]

ORDER = 17
DEGREES = np.arange(ORDER)
_LAST_TERM = np.eye(ORDER)[-1]
_ROOTS = np.concatenate(([-1.0], legendre.legroots(legendre.legder(_LAST_TERM)).real, [1.0]))
NODES = (_ROOTS + 1) / 2
WEIGHTS = 1 / (ORDER * (ORDER - 1) * legendre.legval(_ROOTS, _LAST_TERM) ** 2)
_TO_SERIES = np.linalg.inv(legendre.legvander(_ROOTS, ORDER - 1)).T
_SERIES_TO_POWERS = np.array(
    [(-1.0) ** (n + DEGREES) * binom(n, DEGREES) * binom(n + DEGREES, n) for n in DEGREES]
).round()
_NODE_POWERS = NODES ** DEGREES[:, None]
_SLOPES_AND_LAST_TERMS = np.vstack((np.diff(np.eye(ORDER), axis=0) / np.diff(NODES)[:, None], _TO_SERIES.T[-2:]))

# Even steps while rates can be told from 0 and 1. Beyond, a log density is nearly straight, and shapes of 10⁻⁶ go far.
_RUNGS = np.array([2, 4, 7, *range(10, 51, 4), *(64 * 4.0 ** np.arange(15))])
LADDER = np.concatenate((-_RUNGS[::-1], [0.0], _RUNGS))

NOTHING = -1e100
"""Stands in for the logarithm of zero."""
_STEEPEST, _LOUDEST_NOISE = 32.0, 1e-3
_MOST_PARTS, _MOST_ROUNDS, _MOST_ROUGH_PANELS = 16, 24, 2000


def refine(
    log_density: LogDensity, hints: Floats, start: float, end: float, depth: float, tolerance: float = 1e-8
) -> tuple[Floats, Floats]:
    """Knots from `start` to `end` that resolve a density wherever it is within e^−`depth` of its peak.

    `log_density` may give a row for each of several densities. Also returns their values, by row, panel and node.
    """
    start, end = max(start, LADDER[0]), min(end, LADDER[-1])
    knots = np.unique(np.concatenate(([start, end], hints[(start < hints) & (hints < end)])))
    starts, ends, top, earlier = knots[:-1], knots[1:], np.array(NOTHING), np.array(np.inf)
    kept_starts, kept_logs = [], []
    for rounds_left in range(_MOST_ROUNDS, -1, -1):
        widths = ends - starts
        # By density, node and panel: numpy is slow to reduce a short last axis.
        logs = np.maximum(log_density(nodes_between(starts, ends).T.ravel()), NOTHING).reshape(-1, ORDER, len(starts))
        highest = logs.max(axis=1)
        top = np.maximum(top, highest.max(axis=1, keepdims=True))
        measures = np.abs(_SLOPES_AND_LAST_TERMS @ (logs - highest[:, None]))
        steepness, roughness = measures[:, :-2].max(axis=1), measures[:, -2] + measures[:, -1]
        # A peak between two nodes stands higher than either.
        matters = highest + steepness / 400 > np.maximum(top - depth, NOTHING)
        grain = np.spacing(np.abs(starts) + widths) / widths
        roughness -= 1e-14 * np.abs(highest) + 30 * grain * steepness
        steepness, roughness = (steepness * matters).max(axis=0), (roughness * matters).max(axis=0)
        # Roughness that the last split did not lessen is the density's own rounding.
        is_rough = (roughness > tolerance) & ((roughness > _LOUDEST_NOISE) | (2 * roughness < earlier))
        parts = np.minimum(np.ceil(steepness / _STEEPEST), _MOST_PARTS)
        if len(starts) < _MOST_ROUGH_PANELS:
            parts = np.maximum(parts, np.where(is_rough, np.where(roughness > 1e-5, 4, 2), 1))
        splits = (parts > 1) & (grain < 0.01) & (rounds_left > 0)
        kept_starts.append(starts[~splits])
        kept_logs.append(logs.swapaxes(1, 2)[:, ~splits])
        if not splits.any():
            break
        counts = parts[splits].astype(int)
        parents, lasts = np.flatnonzero(splits).repeat(counts), counts.cumsum() - 1
        steps = np.arange(len(parents)) - (lasts + 1 - counts).repeat(counts)
        starts, earlier, old_ends = (
            starts[parents] + (widths[parents] / parts[parents]) * steps,
            roughness[parents],
            ends,
        )
        ends = np.append(starts[1:], 0.0)
        ends[lasts] = old_ends[splits]
    if not (top < np.inf).all():
        raise ValueError("A log density must be a number, or −∞.")
    starts = np.concatenate(kept_starts)
    order = starts.argsort()
    return np.append(starts[order], end), np.concatenate(kept_logs, axis=1)[:, order]


def nodes_between(starts: Floats, ends: Floats) -> Floats:
    """A row for each panel. The outer nodes lie one float inside it, because a density may jump at a knot."""
    nodes = starts[:, None] + (ends - starts)[:, None] * NODES
    nodes[:, 0], nodes[:, -1] = np.nextafter(starts, ends), np.nextafter(ends, starts)
    return np.asarray(nodes)


def to_powers(logs: Floats) -> Floats:
    """The polynomials through these values at the nodes, in rising powers of the share of the panel."""
    # In one product the large entries of the second matrix would drown the small late terms.
    powers = ((logs - logs[..., :1]) @ _TO_SERIES) @ _SERIES_TO_POWERS
    powers[..., 0] += logs[..., 0]
    return np.asarray(powers)


def rounding_of(logs: Floats) -> Floats:
    """About how far those polynomials are off."""
    return np.asarray(np.abs((logs - logs[..., :1]) @ _TO_SERIES[:, -2:]).sum(axis=-1))


def leading_heights(powers: Floats, shares: float | Floats) -> Floats:
    """e^polynomial at the nodes of the first `shares` of each panel, for densities scaled to a peak of about 1."""
    if isinstance(shares, float):
        terms = powers * shares**DEGREES
    else:
        terms = powers * np.vander(shares, ORDER, increasing=True)
    return np.asarray(np.exp(np.minimum(terms @ _NODE_POWERS, 1.0)))
