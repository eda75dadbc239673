"""The difference between two rates that were measured on the same units, one trial each."""

import math

import numpy as np
from scipy.special import ndtri

from betadesk.core.counts import Counts
from betadesk.core.distributions.distribution import Interval, outside
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.density import log_density
from betadesk.core.numerics.incomplete import lower_tail, lower_tails
from betadesk.core.numerics.quadrature import panel_rule
from betadesk.core.numerics.rates import TINY, inside
from betadesk.core.numerics.roots import find_root_near

_SCORES = np.arange(-39.0, 40.0, 3.0)
_EVEN_ANGLES = np.linspace(0, math.pi / 2, 13)
_MULTIPLES = 8.0 ** np.arange(-1, 12)
_ORDER, _NEGLIGIBLE = 10, 1e-12


class PairedDifference:
    """The first rate minus the second, from counts of pairs, under a Dirichlet(½, ½, ½, ½) prior (Altham, 1971).

    It is S·(2W − 1). The share S of discordant pairs, and the share W of those in which only the first succeeded,
    are independent Betas. A tail is one integral over S of a tail of W.
    """

    def __init__(self, both: int, first_only: int, second_only: int, neither: int) -> None:
        pairs = both + first_only + second_only + neither
        for count in (both, first_only, second_only, neither):
            Counts(count, pairs)
        self._first, self._second, self._concordant = first_only + 0.5, second_only + 0.5, both + neither + 1.0
        self._discordant = self._first + self._second
        self._shares = _landmarks(self._discordant, self._concordant)
        self._leads = 2 * _landmarks(self._first, self._second) - 1

    def mean(self) -> float:
        return (self._first - self._second) / (self._discordant + self._concordant)

    def median(self) -> float:
        return 0.0 if self._first == self._second else self._quantile(0.5, upper=False)

    def central_interval(self, level: float) -> Interval:
        tail = outside(level) / 2
        return self._quantile(tail, upper=False), self._quantile(tail, upper=True)

    def cdf(self, x: float) -> float:
        """P(difference ≤ x)."""
        return self._tail(x, upper=False)

    def sf(self, x: float) -> float:
        """P(difference > x), accurate however small."""
        return self._tail(x, upper=True)

    def _quantile(self, tail: float, upper: bool) -> float:
        """Searches on normal scores, against which the difference is nearly a straight line."""
        mean, total = self.mean(), self._discordant + self._concordant
        variance = (self._discordant * self._concordant + 4 * self._first * self._second) / total**2 / (total + 1)
        sd, sign, score = math.sqrt(variance), -1 if upper else 1, float(ndtri(tail))

        def excess(z: float) -> float:
            return sign * (float(ndtri(inside(self._tail(mean + sd * z, upper)))) - score)

        found = find_root_near(excess, sign * score, (-1 - mean) / sd, (1 - mean) / sd, tolerance=1e-9)
        return min(max(mean + sd * found, -1.0), 1.0)

    def _tail(self, x: float, upper: bool) -> float:
        if abs(x) >= 1:
            return float(upper == (x < 0))
        # An upper tail is the lower one with the groups exchanged.
        shapes, limit = ((self._second, self._first), -x) if upper else ((self._first, self._second), x)
        if abs(x) < TINY:
            return lower_tail(*shapes, 0.5)
        least = abs(x)

        def integrand(angles: Floats) -> tuple[Floats, Floats]:
            """S runs from |x| to 1 as a squared sine, which smooths the square root with which W's tail begins."""
            excess = (1 - least) * np.sin(angles) ** 2
            shares = inside(least + excess)
            tails = lower_tails(*shapes, np.minimum((excess + (least + limit)) / (2 * shares), 1.0))
            return shares, tails * np.exp(log_density(self._discordant, self._concordant, shares))

        knots = self._angles(x)
        shares, heights = integrand(knots)
        masses = shares * heights
        first, last = np.flatnonzero(masses >= _NEGLIGIBLE * masses.max())[[0, -1]]
        angles, weights = panel_rule(knots[max(first - 1, 0) : last + 2], _ORDER)
        area = (1 - least) * float((integrand(angles)[1] * np.sin(2 * angles) * weights).sum())
        return min(area + (lower_tail(self._discordant, self._concordant, least) if limit > 0 else 0.0), 1.0)

    def _angles(self, x: float) -> Floats:
        """Knots wherever the density of S or the tail of W changes."""
        least = abs(x)
        shares = np.concatenate((self._shares, x / self._leads[self._leads / x > 1], least * (1 + _MULTIPLES)))
        shares = shares[(least < shares) & (shares < 1)]
        return np.unique(np.append(np.arcsin(np.sqrt((shares - least) / (1 - least))), _EVEN_ANGLES))


def _landmarks(alpha: float, beta: float) -> Floats:
    """Rates a few SDs apart throughout a Beta, on the arcsine scale, where its SD is the same for any mean."""
    angles = math.atan(math.sqrt(alpha / beta)) + _SCORES / (2 * math.sqrt(alpha + beta))
    return np.asarray(np.sin(angles[(angles > 0) & (angles < math.pi / 2)]) ** 2)
