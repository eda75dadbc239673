"""A belief over the log odds t, whose tails and densities come for whole arrays at once."""

import math

import numpy as np
from scipy.special import logit

from betadesk.core.distributions.distribution import Distribution, ImproperError
from betadesk.core.numerics.arrays import Floats

GAUSS_ORDER = 16
"""Enough for the product of two functions that each suit a panel."""
# Knots that leave out e^−depth: enough for chances above 10⁻⁶, and for any that a float holds.
SHALLOW, DEEP = 30.0, 700.0


class LogOdds:
    """Any proper belief: its density, and its atoms with their `places` in log odds and their `weights`."""

    def __init__(self, belief: Distribution, depth: float = SHALLOW) -> None:
        if not belief.is_proper:
            raise ImproperError("A group cannot be compared while its belief is improper.")
        self.atoms = belief.atoms()
        self.places, self.weights = logit(np.array([*self.atoms], float)), np.array([*self.atoms.values()])
        self._share = sum(weight for weight, _ in belief.continuous_components())
        self.panels = belief.panels if self._share > math.exp(-depth) else None
        self.knots = self.panels.knots(depth) if self.panels else np.zeros(0)

    def density(self, t: Floats) -> Floats:
        return self._share * self.panels.density(t) if self.panels else np.zeros(t.shape)

    def continuous_tail(self, t: Floats, upper: bool) -> Floats:
        return self._share * self.panels.tails(t, upper) if self.panels else np.zeros(t.shape)

    def beyond(self, t: Floats, upper: bool) -> Floats:
        """P(log odds > t) if `upper`, else P(log odds < t)."""
        total = self.continuous_tail(t, upper)
        for place, weight in zip(self.places, self.weights, strict=True):
            total += weight * (place > t if upper else place < t)
        return total
