"""The distribution of a gap between two independent rates, on any scale."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property

import numpy as np
from scipy.special import cython_special

from betadesk.core import progress
from betadesk.core.distributions.distribution import Distribution, Interval, check_probability, outside
from betadesk.core.groups.log_odds import DEEP, GAUSS_ORDER, LogOdds
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.quadrature import panel_rule
from betadesk.core.numerics.rates import TINY, inside
from betadesk.core.numerics.roots import find_root, find_root_near

SMALL_CHANCE = 1e-6
_ROUNDING = 1e-14
# Out to here a density has narrow panels of its own.
_NEAR = 50
EVEN_LADDER = np.arange(-48.0, 49, 4)


class Contrast(ABC):
    """A comparison of a first rate X with a second rate Y whose gap is h(X) − h(Y), for a rising scale h.

    P(gap ≤ g) = ∫ f_Y(y)·F_X(h⁻¹(h(y) + g)) dy, on panels cut at the knots of both so that neither can be missed.
    """

    _widest_gap: float

    def __init__(self, first: Distribution, second: Distribution) -> None:
        self.first, self.second = first, second
        self._pair = LogOdds(first), LogOdds(second)
        self._known_tails: dict[tuple[float, bool], float] = {}
        self._atoms: dict[float, float] = {}
        for x, x_weight in self._pair[0].atoms.items():
            for y, y_weight in self._pair[1].atoms.items():
                # As decimals, so that 0.4 − 0.1 is the 0.3 that a user would ask about.
                value = self._compare(Fraction(str(x)), Fraction(str(y)))
                self._atoms[value] = self._atoms.get(value, 0.0) + x_weight * y_weight

    def atoms(self) -> dict[float, float]:
        """The values that come from a point in each belief, with their probabilities."""
        return dict(sorted(self._atoms.items()))

    def cdf(self, x: float) -> float:
        """P(value ≤ x)."""
        return self._tail(x, upper=False)

    def sf(self, x: float) -> float:
        """P(value > x), accurate however small."""
        return self._tail(x, upper=True)

    def quantile(self, p: float) -> float:
        """The least value x with P(value ≤ x) ≥ p."""
        check_probability(p)
        if p in (0, 1):
            return self._compare(Fraction(str(self.first.quantile(p))), Fraction(str(self.second.quantile(1 - p))))
        upper, area = p > 0.5, min(p, 1 - p)
        values = sorted(value for value, weight in self._atoms.items() if weight > area * 1e-9)
        wanted = p * (1 - _ROUNDING)
        at = bisect_left(values, wanted, key=self.cdf)
        if at < len(values) and self.cdf(values[at]) - self._atoms[values[at]] < wanted:
            return values[at]
        pair = self._pair if area > SMALL_CHANCE else self._deep_pair
        score = cython_special.ndtri(float(area))

        def miss(gap: float) -> float:
            """In normal scores, on which the tails are nearly straight."""
            progress.tell(0)
            tail = self._spread_tail(pair, gap, upper) + self._atom_tail(self._to_value(gap), upper)
            excess = cython_special.ndtri(inside(tail)) - score
            return -excess if upper else excess

        return self._to_value(_search(cache(miss), *self._guess(-score if upper else score), self._widest_gap))

    def median(self) -> float:
        return self.quantile(0.5)

    def central_interval(self, level: float) -> Interval:
        tail = outside(level) / 2
        return self.quantile(tail), self.quantile(1 - tail)

    @abstractmethod
    def _compare(self, x: Fraction, y: Fraction) -> float:
        """The value for two known rates."""

    @abstractmethod
    def _scale(self, t: Floats) -> Floats:
        """h at these log odds."""

    @abstractmethod
    def _shifted(self, t: Floats, gap: float) -> Floats:
        """The log odds that lie `gap` above these on the scale h: at or far beyond ±700 where there is no such rate."""

    @abstractmethod
    def _to_gap(self, value: float) -> float: ...

    @abstractmethod
    def _to_value(self, gap: float) -> float: ...

    @cached_property
    def _deep_pair(self) -> tuple[LogOdds, LogOdds]:
        return LogOdds(self.first, DEEP), LogOdds(self.second, DEEP)

    def _tail(self, value: float, upper: bool) -> float:
        if (value, upper) not in self._known_tails:
            self._known_tails[value, upper] = self._find_tail(value, upper)
        return self._known_tails[value, upper]

    def _find_tail(self, value: float, upper: bool) -> float:
        gap, atoms = self._to_gap(value), self._atom_tail(value, upper)
        if gap >= self._widest_gap or gap < -self._widest_gap:
            return float(upper == (gap < 0))
        tail = atoms + self._spread_tail(self._pair, gap, upper)
        if tail < SMALL_CHANCE:
            tail = atoms + self._spread_tail(self._deep_pair, gap, upper)
        return min(tail, 1.0)

    def _atom_tail(self, value: float, upper: bool) -> float:
        return sum([weight for atom, weight in self._atoms.items() if (atom > value) == upper])

    def _spread_tail(self, pair: tuple[LogOdds, LogOdds], gap: float, upper: bool) -> float:
        """The part of a tail in which at least one of the rates is not an atom."""
        (x, y), total = pair, 0.0
        if x.panels:
            places, masses = y.places, y.weights
            if y.panels:
                nodes, weights = (each.ravel() for each in panel_rule(self._knots(x, y, gap), GAUSS_ORDER))
                places, masses = np.concatenate((places, nodes)), np.concatenate((masses, weights * y.density(nodes)))
            total = float(masses @ x.continuous_tail(self._moved(places, gap), upper))
        if y.panels and x.atoms:
            total += float(x.weights @ y.continuous_tail(self._moved(x.places, -gap), not upper))
        return total

    def _knots(self, x: LogOdds, y: LogOdds, gap: float) -> Floats:
        own, others = y.knots, x.knots
        if 0 < abs(gap) < 1e-6 and max(-own[0], own[-1], -others[0], others[-1]) > _NEAR:
            # Long tails have wide panels, too wide where the distance to an edge is about as small as the gap.
            ladder = EVEN_LADDER + math.log(abs(gap))
            own, others = (np.concatenate((knots, ladder, -ladder)) for knots in (own, others))
        knots = np.concatenate((own, self._moved(others, -gap)))
        knots.sort()
        return knots[knots.searchsorted(y.knots[0]) : knots.searchsorted(y.knots[-1], "right")]

    def _moved(self, t: Floats, gap: float) -> Floats:
        return self._shifted(t, gap) if gap else t

    def _guess(self, score: float) -> tuple[float, float]:
        """The gap at a normal score, and its slope, by adding the two sides' margins in quadrature."""
        x, y = (each.panels for each in self._pair)
        if not (x and y):
            return 0.0, 0.1
        scores = np.array([0.0, score, score + 0.2])
        xs, ys = self._scale(x.rough_quantiles(scores)), self._scale(y.rough_quantiles(-scores))
        _, here, onward = np.copysign(np.hypot(xs - xs[0], ys - ys[0]), scores).tolist()
        return float(xs[0] - ys[0]) + here, (onward - here) / 0.2


def _search(miss: Callable[[float], float], guess: float, slope: float, widest: float) -> float:
    """Where a rising `miss` first reaches zero: near the guess if it can, else among gaps of every size."""

    def stepped(steps: float) -> float:
        return min(max(guess + steps * slope / 10, -widest), widest)

    # The addend finds the start of a stretch on which the CDF stands still.
    found = stepped(find_root_near(lambda steps: miss(stepped(steps)) + 1e-12, 0.0, -100, 100, tolerance=1e-9))
    if abs(miss(found)) < 1e-9 and slope > 0:
        return found
    low, high = -widest, widest
    if miss(high) < 0 or miss(low) >= 0:
        return high if miss(high) < 0 else low

    def unfolded(s: float) -> float:
        """Gaps of every size and both signs, evenly spread."""
        return math.sinh(s) * 1e-290

    start, end = (math.asinh(end / 1e-290) for end in (low, high))
    found = unfolded(find_root(lambda s: miss(unfolded(s)) + 1e-12, start, end, tolerance=1e-12))
    return min(max(found, low), high) if abs(found) > TINY else 0.0
