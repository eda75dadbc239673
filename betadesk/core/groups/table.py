"""Beliefs over the log odds t, whose tails and densities come for whole arrays at once.

Log odds keep apart the rates that a float rounds to 0 or 1, where small shapes put most of their probability.
"""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import ndtri

from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution, ImproperError
from betadesk.core.groups.knots import ORDER, march, merged_knots
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.quadrature import panel_rule, unit_rule
from betadesk.core.numerics.rates import to_log_odds

# How far the log density falls before a table ends: enough for chances above 10⁻⁶, and for any that a float holds.
SHALLOW, DEEP = 30.0, 700.0


_OVERFLOW = 700.0


def log_kernel(alpha: float | Floats, total: float | Floats, anchor: float | Floats, shifts: Floats) -> Floats:
    """ln of x^α·(1 − x)^(total − α) over its value at an anchor ≤ ½, where x is the anchor shifted in log odds."""
    return alpha * shifts - total * _log_rest_shrinkage(anchor, shifts)


def slope_and_bend(alpha: float, beta: float, t: float) -> tuple[float, float]:
    """Of ln(x^α·(1 − x)^β) over the log odds t, both without their signs."""
    odds = math.exp(-abs(t))
    small, large = odds / (1 + odds), 1 / (1 + odds)
    rate, rest = (small, large) if t < 0 else (large, small)
    return abs(alpha * rest - beta * rate), (alpha + beta) * small * large


def _log_rest_shrinkage(anchor: float | Floats, shifts: Floats) -> Floats:
    """ln((1 − anchor) / (1 − x)), which goes on as a straight line where its formula would overflow."""
    safe = np.minimum(shifts, _OVERFLOW)
    return np.log1p(anchor * np.expm1(safe)) + (shifts - safe)


class Table:
    """Weighted Betas, bounded or not, with the probability on each side of each knot."""

    def __init__(self, parts: Sequence[tuple[float, Beta]], depth: float) -> None:
        betas = [beta for _, beta in parts]
        anchors = [beta.anchor for beta in betas]
        ranges = [(to_log_odds(beta.low), to_log_odds(beta.high)) for beta in betas]
        own_knots = [
            march(partial(slope_and_bend, beta.alpha, beta.beta), to_log_odds(anchor), *ends, depth)
            for beta, anchor, ends in zip(betas, anchors, ranges, strict=True)
        ]
        self.is_steep_at_an_edge = any(min(beta.alpha, beta.beta) < 2 for beta in betas)
        self.bounds = sorted({end for ends in ranges for end in ends})
        self.knots = own_knots[0] if len(parts) == 1 else merged_knots(own_knots, self.bounds)
        self.first, self.last = float(self.knots[0]), float(self.knots[-1])

        # Heights keep most digits near the anchor, where the sharpest Beta needs them.
        anchor = max(zip((beta.alpha + beta.beta for beta in betas), anchors, strict=True))[1]
        self._origin, self._mirrored, self._near = to_log_odds(anchor), anchor > 0.5, min(anchor, 1 - anchor)
        self._shapes = np.array([(b.beta if self._mirrored else b.alpha, b.alpha + b.beta) for b in betas]).T[..., None]
        self._ranges = np.array(ranges).T[..., None] if len(set(ranges)) > 1 else None
        nodes, weights = panel_rule(self.knots, ORDER)
        logs = self._log_kernels(nodes.ravel())
        self._tops = logs.max(axis=1, keepdims=True)
        masses = np.exp(logs - self._tops) * weights.ravel()
        self._scales = np.array([weight for weight, _ in parts]) / masses.sum(axis=1)
        areas = (self._scales @ masses).reshape(nodes.shape).sum(axis=1)
        self._before = np.concatenate(([0.0], areas.cumsum()))
        self._after = np.concatenate((areas[::-1].cumsum()[::-1], [0.0]))

    def density(self, t: Floats) -> Floats:
        inside = self._clip(t)
        return np.asarray(self._heights(inside) * (inside == t))

    def tail(self, t: Floats, upper: bool) -> Floats:
        """P(log odds > t) if `upper`, else P(log odds ≤ t)."""
        t = self._clip(t)
        index = self.knots.searchsorted(t) if upper else self.knots.searchsorted(t, "right") - 1
        reach = self.knots[index] - t
        nodes, weights = unit_rule(ORDER)
        part = self._heights(t[..., None] + reach[..., None] * nodes) @ weights * reach
        return np.asarray(self._after[index] + part if upper else self._before[index] - part)

    def rough_quantiles(self, scores: Floats) -> Floats:
        """The log odds at these normal scores, well enough to start a search."""
        return np.interp(scores, ndtri(np.minimum(self._before / self._before[-1] + 1e-300, 1 - 1e-16)), self.knots)

    def _clip(self, t: Floats) -> Floats:
        return np.minimum(np.maximum(t, self.first), self.last)

    def _heights(self, t: Floats) -> Floats:
        logs = self._log_kernels(t.ravel())
        logs -= self._tops
        return np.asarray(self._scales.dot(np.exp(logs, out=logs)).reshape(t.shape))

    def _log_kernels(self, t: Floats) -> Floats:
        """A row for each Beta."""
        shifts = self._origin - t if self._mirrored else t - self._origin
        logs = log_kernel(self._shapes[0], self._shapes[1], self._near, shifts)
        if self._ranges is not None:
            logs[(t < self._ranges[0]) | (t > self._ranges[1])] = -math.inf
        return logs


class Tabled:
    """Any proper belief: a table for its Betas, if it has any, and the probability of each atom by its rate."""

    def __init__(self, belief: Distribution, depth: float = SHALLOW) -> None:
        if not belief.is_proper:
            raise ImproperError("A group cannot be compared while its belief is improper.")
        least = math.exp(-depth)
        parts = [(weight, leaf) for weight, leaf in belief.leaves() if isinstance(leaf, Beta) and weight > least]
        self.table = Table(parts, depth) if parts else None
        self.atoms = belief.atoms()
        self.places = np.array([to_log_odds(rate) for rate in self.atoms])
        self.weights = np.array([*self.atoms.values()])

    def knots(self) -> Floats:
        """Every knot and atom, in no order."""
        return np.concatenate((self.places, self.table.knots if self.table else ()))

    def density(self, t: Floats) -> Floats:
        return self.table.density(t) if self.table else np.zeros(t.shape)

    def beyond(self, t: Floats, upper: bool) -> Floats:
        """P(log odds > t) if `upper`, else P(log odds < t)."""
        total = self.table.tail(t, upper) if self.table else np.zeros(t.shape)
        for place, weight in zip(self.places, self.weights, strict=True):
            total += weight * (place > t if upper else place < t)
        return total
