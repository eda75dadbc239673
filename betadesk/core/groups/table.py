"""Beliefs over the log odds t, whose tails and densities come for whole arrays at once.

Log odds keep apart the rates that a float rounds to 0 or 1, where small shapes put most of their probability.
"""

import math

import numpy as np
from scipy.special import ndtri

from betadesk.core.beta import Beta
from betadesk.core.density import Floats
from betadesk.core.distribution import Distribution, ImproperError
from betadesk.core.groups.knots import ORDER, march, to_log_odds
from betadesk.core.panels import find_anchor, log_kernel
from betadesk.core.point import Point
from betadesk.core.quadrature import panel_rule, unit_rule

# How far the log density falls before a table ends: enough for chances above 10⁻⁶, and for any that a float holds.
SHALLOW, DEEP = 30.0, 700.0


class Table:
    """A Beta, bounded or not, with the probability on each side of each knot."""

    def __init__(self, beta: Beta, depth: float) -> None:
        anchor = find_anchor(beta.alpha, beta.beta, beta.low, beta.high)
        self._alpha, self._beta, self._peak = beta.alpha, beta.beta, to_log_odds(anchor)
        self._mirrored, self._near = anchor > 0.5, min(anchor, 1 - anchor)
        self.bounds = to_log_odds(beta.low), to_log_odds(beta.high)
        self.knots = march(self._shape, self._peak, *self.bounds, depth)
        self.first, self.last = float(self.knots[0]), float(self.knots[-1])
        nodes, weights = panel_rule(self.knots, ORDER)
        areas = (weights * self._heights(nodes)).sum(axis=1)
        self._area = float(areas.sum())
        self._before = np.concatenate(([0.0], areas.cumsum()))
        self._after = np.concatenate((areas[::-1].cumsum()[::-1], [0.0]))

    def density(self, t: Floats) -> Floats:
        inside = self._clip(t)
        return np.asarray(self._heights(inside) * (inside == t) / self._area)

    def tail(self, t: Floats, upper: bool) -> Floats:
        """P(log odds > t) if `upper`, else P(log odds ≤ t)."""
        t = self._clip(t)
        index = self.knots.searchsorted(t) if upper else self.knots.searchsorted(t, "right") - 1
        reach = self.knots[index] - t
        nodes, weights = unit_rule(ORDER)
        part = self._heights(t[..., None] + reach[..., None] * nodes) @ weights * reach
        return np.asarray((self._after[index] + part if upper else self._before[index] - part) / self._area)

    def rough_quantiles(self, scores: Floats) -> Floats:
        """The log odds at these normal scores, well enough to start a search."""
        return np.interp(scores, ndtri(np.minimum(self._before / self._area + 1e-300, 1 - 1e-16)), self.knots)

    def _clip(self, t: Floats) -> Floats:
        return np.minimum(np.maximum(t, self.first), self.last)

    def _heights(self, t: Floats) -> Floats:
        shape, shifts = (self._beta, self._peak - t) if self._mirrored else (self._alpha, t - self._peak)
        return np.exp(log_kernel(shape, self._alpha + self._beta, self._near, shifts))

    def _shape(self, t: float) -> tuple[float, float]:
        odds = math.exp(-abs(t))
        small, large = odds / (1 + odds), 1 / (1 + odds)
        rate, rest = (small, large) if t < 0 else (large, small)
        return abs(self._alpha * rest - self._beta * rate), (self._alpha + self._beta) * small * large


class Tables:
    """Any proper belief: a weighted table for each Beta in it, and the probability of each atom by its rate."""

    def __init__(self, belief: Distribution, depth: float = SHALLOW) -> None:
        if not belief.is_proper:
            raise ImproperError("A group cannot be compared while its belief is improper.")
        self.parts = [(weight, Table(leaf, depth)) for weight, leaf in belief.leaves() if isinstance(leaf, Beta)]
        self.atoms: dict[float, float] = {}
        for weight, leaf in belief.leaves():
            if isinstance(leaf, Point):
                self.atoms[leaf.value] = self.atoms.get(leaf.value, 0.0) + weight

    def knots(self) -> Floats:
        """Every knot and atom, in no order."""
        return np.concatenate([[to_log_odds(rate) for rate in self.atoms], *(table.knots for _, table in self.parts)])

    def density(self, t: Floats) -> Floats:
        return sum((weight * table.density(t) for weight, table in self.parts), np.zeros(t.shape))

    def beyond(self, t: Floats, upper: bool) -> Floats:
        """P(log odds > t) if `upper`, else P(log odds < t)."""
        total = sum((weight * table.tail(t, upper) for weight, table in self.parts), np.zeros(t.shape))
        for rate, weight in self.atoms.items():
            total += weight * (to_log_odds(rate) > t if upper else to_log_odds(rate) < t)
        return total
