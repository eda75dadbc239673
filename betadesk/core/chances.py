"""Prior-predictive chances at any real counts, for sums over more counts than can be listed.

Log-gamma terms cancel here, which costs about 10⁻¹⁵·n·ln n of relative error: 10⁻⁴ at the limit on trials.
"""

import math

import numpy as np
from scipy.special import betaln, xlog1py, xlogy

from betadesk.core.beta import Beta
from betadesk.core.counts import Counts
from betadesk.core.density import Floats, Ints, log_density_ratio
from betadesk.core.panels import log_kernel
from betadesk.core.point import Point
from betadesk.core.quadrature import unit_rule

_SPREADS = (-30, -16, -9, -6, -4, -2, 0, 2, 4, 6, 9, 16, 30)
_FALL = 22.0


def log_chances(leaf: Beta | Point, successes: Floats, trials: int) -> Floats:
    """ln P(k successes in n), continued smoothly between whole k. Each k is 0, n, or at least 1 from both."""
    failures = trials - successes
    if isinstance(leaf, Point):
        return _log_binomial_chances(leaf.value, successes, trials)
    if leaf.is_bounded:
        return log_cut_chances(leaf, successes, trials)
    ratio = betaln(leaf.alpha + successes, leaf.beta + failures) - betaln(leaf.alpha, leaf.beta)
    return np.asarray(log_choose(successes, trials) + ratio)


def _log_binomial_chances(rates: float | Floats, successes: Floats, trials: int | Ints) -> Floats:
    return np.asarray(log_choose(successes, trials) + xlogy(successes, rates) + xlog1py(trials - successes, -rates))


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


def log_cut_chances(prior: Beta, successes: Floats, trials: int | Ints) -> Floats:
    """Likelihood × prior at each posterior's anchor, times the area of that posterior relative to its anchor."""
    logs = np.empty_like(successes)
    trials = np.broadcast_to(trials, successes.shape)
    inner = (successes > 0) & (successes < trials)
    # Only the others' posteriors can have a shape below 1, and so a tail too long for one panel.
    for index in np.flatnonzero(~inner):
        logs[index] = prior.log_evidence(Counts(int(successes[index]), int(trials[index])))
    k, trials = successes[inner], trials[inner]
    alpha, beta = prior.alpha + k, prior.beta + (trials - k)
    total = alpha + beta
    anchor = np.clip(alpha / total, prior.low, prior.high)
    rest = 1 - anchor
    first, last = (_shifts_to(bound, anchor) for bound in (prior.low, prior.high))
    mirrored = anchor > 0.5
    shape, near = np.where(mirrored, beta, alpha), np.minimum(anchor, rest)
    ends = np.where(mirrored, (-last, -first), (first, last))
    areas = _side_area(shape, total, near, ends[0], -1) + _side_area(shape, total, near, ends[1], 1)
    logs[inner] = _log_binomial_chances(anchor, k, trials) + prior.log_pdf(anchor) + np.log(anchor * rest * areas)
    return logs


def _shifts_to(bound: float, anchors: Floats) -> Floats:
    """The distance in log odds from each anchor to a bound."""
    if bound in (0, 1):
        return np.full_like(anchors, math.inf if bound else -math.inf)
    # The odds x/(1 − x) have the form of a Beta(2, 0) density.
    return log_density_ratio(2, 0, anchors, np.full_like(anchors, bound))


def _side_area(shape: Floats, total: Floats, anchor: Floats, end: Floats, side: int) -> Floats:
    """The area under `log_kernel` from the anchor to `end`, or to where Newton's method finds it negligible."""
    bend = total * anchor * (1 - anchor)
    reach = side * np.minimum(1 / (np.abs(shape - total * anchor) / _FALL + np.sqrt(bend / (2 * _FALL))), 5.0)
    for _ in range(3):
        grown = anchor * np.exp(reach)
        slope = side * (total * grown / (1 - anchor + grown) - shape)
        step = (log_kernel(shape, total, anchor, reach) + _FALL) / np.maximum(slope, 0.1)
        reach = side * np.clip(np.abs(reach) + step, 0, np.minimum(np.abs(end), 50))
    nodes, weights = unit_rule(16)
    heights = np.exp(log_kernel(shape[:, None], total[:, None], anchor[:, None], reach[:, None] * nodes))
    return np.asarray(np.abs(reach) * (heights @ weights))
