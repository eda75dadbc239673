"""Areas and moments of a Beta density cut to a range, by quadrature over the log odds.

Differences of the incomplete Beta function underflow when the range lies far out in a tail, and cancel when it is
narrow. Here every height is relative to the highest one within the range, so neither happens.
"""

import math
from bisect import bisect_right

import numpy as np

from betadesk.core.numerics.density import Floats
from betadesk.core.numerics.quadrature import panel_rule, unit_rule
from betadesk.core.numerics.rates import BELOW_ONE, TINY, log_ratios, to_log_odds

_ORDER = 16
_UNDERFLOW = 750.0
_OVERFLOW = 700.0


def find_anchor(alpha: float, beta: float, low: float, high: float) -> float:
    """The rate in the range at which the density of the log odds, x^α·(1 − x)^β, is highest."""
    peak = alpha / (alpha + beta) if alpha + beta else 0.5
    return min(max(peak, low, 1e-200), high, BELOW_ONE)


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


class Panels:
    """The density x^(α − 1)·(1 − x)^(β − 1) on [low, high], split into panels on each of which it is nearly polynomial.

    A position is a shift in log odds from the anchor. With an anchor above ½ successes and failures change places,
    so that the small one of x and 1 − x is the one that is held.
    """

    def __init__(self, alpha: float, beta: float, low: float, high: float) -> None:
        self.anchor = find_anchor(alpha, beta, low, high)
        self._mirrored = self.anchor > 0.5
        self._near = 1 - self.anchor if self._mirrored else self.anchor
        self._shape, self._other = (beta, alpha) if self._mirrored else (alpha, beta)
        self._low, self._high = low, high

        self._ends = self._shift(low, self.anchor), self._shift(high, self.anchor)
        start, end = sorted(self._ends)
        self._knots = [*reversed(self._march(start)), 0.0, *self._march(end)]
        self._shifts, widths = panel_rule(np.array(self._knots), _ORDER)
        masses = widths * self._heights(self._shifts)
        areas = masses.sum(axis=1)
        self._area = float(areas.sum())
        self._before: list[float] = [0.0, *areas.cumsum().tolist()]
        self._after: list[float] = [*areas[::-1].cumsum()[::-1].tolist(), 0.0]
        self.weights: Floats = masses.ravel() / self._area
        self.log_pdf_at_anchor = -math.log(self._area) - math.log(self.anchor) - math.log1p(-self.anchor)

    def log_ratios(self) -> tuple[Floats, Floats]:
        """ln(x / anchor) and ln((1 − x) / (1 − anchor)) at the nodes that `weights` belongs to."""
        shifts = self._shifts.ravel()
        far = -_log_rest_shrinkage(self._near, shifts)
        return (far, shifts + far) if self._mirrored else (shifts + far, far)

    def moments(self) -> tuple[float, float]:
        """The mean and the SD, the latter from distances to the anchor so that a sliver keeps its digits."""
        log_rates = self.log_ratios()[0]
        mean = self.anchor * float(self.weights @ np.exp(log_rates))
        gaps = np.expm1(log_rates) * (self.anchor / mean)
        gaps -= self.weights @ gaps
        return min(max(mean, self._low), self._high), mean * math.sqrt((self.weights * gaps) @ gaps)

    def tail(self, x: float, upper: bool) -> float:
        """P(rate > x) if `upper`, else P(rate ≤ x)."""
        if not self._low < x < self._high:
            return float(upper == (x <= self._low))
        shift, onwards = self._shift(x, self.anchor), upper != self._mirrored
        if not self._knots[0] <= shift <= self._knots[-1]:
            return float(onwards == (shift < self._knots[0]))
        panel = min(bisect_right(self._knots, shift), len(self._knots) - 1) - 1
        whole, knot = (self._after, panel + 1) if onwards else (self._before, panel)
        nodes, weights = unit_rule(_ORDER)
        width = self._knots[knot] - shift
        if self._knots[knot] == self._ends[upper]:
            # Next to a bound, the difference of two shifts has few digits left.
            width = self._shift(self._high if upper else self._low, origin=x)
        part = abs(width) * float(weights.dot(self._heights(shift + width * nodes)))
        return min((whole[knot] + part) / self._area, 1.0)

    def _heights(self, shifts: Floats) -> Floats:
        return np.exp(log_kernel(self._shape, self._shape + self._other, self._near, shifts))

    def _shift(self, x: float, origin: float) -> float:
        rates, rests = log_ratios(x, origin) if 0 < x < 1 else (math.copysign(math.inf, x - 0.5), 0.0)
        return rests - rates if self._mirrored else rates - rests

    def _march(self, end: float) -> list[float]:
        """Knots from the anchor to `end`, or to where the density underflows, spaced by its slope and its bend."""
        origin = to_log_odds(self._near)
        # Beyond these log odds the log density is straight to every digit, so that panels may double.
        straight = max(60.0, 30 - origin)
        knots: list[float] = []
        shift = fall = slope = step = 0.0
        while shift != end and fall < _UNDERFLOW:
            t = origin + shift
            previous, (slope, bend) = slope, slope_and_bend(self._shape, self._other, t)
            fall += step * min(previous, slope)
            step = min(max(3.0, abs(t) - straight), 1 / (slope / 20 + math.sqrt(bend) / 3 + TINY))
            shift = min(shift + step, end) if end > 0 else max(shift - step, end)
            knots.append(shift)
        return knots
