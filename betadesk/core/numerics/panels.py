"""Areas and moments of any density of a rate, by quadrature over the log odds.

Log odds keep apart the rates that a float rounds to 0 or 1, where small shapes put most of their probability. Each tail
is summed from its own end, so that nothing cancels however far out it lies.
"""

import math
from bisect import bisect_right
from functools import cached_property

import numpy as np
from scipy.special import expit, ndtri

from betadesk.core.numerics import mesh
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.density import shifted_log_ratios
from betadesk.core.numerics.rates import inside, log_ratios, to_log_odds

_UNDERFLOW = 720.0


class Panels:
    """A density over the log odds of the rates from `low` to `high`, scaled to unit area.

    `log_density` and `hints` take the log odds less those of the rate `anchor`. With the default they are plain log
    odds; an anchor at the peak keeps the digits of a density that is only a few floats wide.
    """

    def __init__(
        self, log_density: mesh.LogDensity, low: float, high: float, hints: Floats, anchor: float = 0.5
    ) -> None:
        self.log_density, self.low, self.high, self.anchor = log_density, low, high, anchor
        self.origin = to_log_odds(anchor)
        self.ends = _shift(low, anchor), _shift(high, anchor)
        self.hints = np.concatenate((hints, mesh.LADDER - self.origin))
        knots, (logs,) = mesh.refine(log_density, self.hints, *self.ends, _UNDERFLOW)
        top = float(logs.max())
        logs -= top
        self.diverges = low == 0 and logs[0, 0] > -30, high == 1 and logs[-1, -1] > -30
        """Whether the density fails to die away towards 0, and towards 1."""
        highest = logs.max(axis=1)
        first, last = np.flatnonzero(highest > -_UNDERFLOW)[[0, -1]].tolist()
        self._shifts, self._highest = knots[first : last + 2], highest[first : last + 1]
        self._widths = np.diff(self._shifts)
        self._logs = np.where(self._highest[:, None] > -_UNDERFLOW, logs[first : last + 1], -2 * _UNDERFLOW)
        self._masses = np.exp(self._logs) * mesh.WEIGHTS * self._widths[:, None]
        self._areas = self._masses.sum(axis=1)
        self._area = float(self._areas.sum())
        self.log_area = top + math.log(self._area) if top > mesh.NOTHING else -math.inf
        self._before = np.concatenate(([0.0], self._areas.cumsum()))
        self._after = np.concatenate((self._areas[::-1].cumsum()[::-1], [0.0]))

    def knots(self, depth: float = _UNDERFLOW) -> Floats:
        """Log odds that span the panels with a probability above about e^−`depth`."""
        kept = np.flatnonzero(self._areas >= self._area * math.exp(-depth))
        return self._shifts[kept[0] : kept[-1] + 2] + self.origin

    def rule(self) -> tuple[Floats, Floats, Floats]:
        """Weights that sum to 1, and ln(x / anchor) and ln((1 − x) / (1 − anchor)) at the rates x that have them."""
        nodes = self._shifts[:-1, None] + self._widths[:, None] * mesh.NODES
        return self._masses.ravel() / self._area, *shifted_log_ratios(self.anchor, nodes.ravel())

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and the SD, the latter from distances to the anchor so that a sliver keeps its digits."""
        weights, log_rates, log_rests = self.rule()
        mean = self.anchor * float(weights @ np.exp(log_rates))
        if mean < self.anchor / 2:
            gaps = np.exp(log_rates) * self.anchor
        else:
            gaps = np.expm1(log_rates) * self.anchor if mean < 0.75 else np.expm1(log_rests) * (1 - self.anchor)
        gaps = (gaps - weights @ gaps) / inside(mean)
        return min(max(mean, self.low), self.high), mean * math.sqrt((weights * gaps) @ gaps)

    def tail(self, x: float, upper: bool) -> float:
        """P(rate > x) if `upper`, else P(rate ≤ x)."""
        if not self.low < x < self.high:
            return float(upper == (x <= self.low))
        shift, knots = _shift(x, self.anchor), self._listed_shifts
        if not knots[0] <= shift <= knots[-1]:
            return float(upper == (shift < knots[0]))
        panel = min(bisect_right(knots, shift), len(knots) - 1) - 1
        knot = panel + upper
        reach = abs(knots[knot] - shift)
        if knots[knot] == self.ends[upper]:
            # Next to a bound, the difference of two shifts has few digits left.
            rates, rests = log_ratios(self.high if upper else self.low, x)
            reach = abs(rates - rests)
        heights = mesh.leading_heights(self._powers[upper][panel], reach / (knots[panel + 1] - knots[panel]))
        whole = self._after[knot] if upper else self._before[knot]
        return min(float(whole + reach * heights.dot(mesh.WEIGHTS)) / self._area, 1.0)

    def tails(self, log_odds: Floats, upper: bool) -> Floats:
        """The same for an array of log odds."""
        shifts, panels = self._locate(log_odds.ravel())
        reaches = np.abs(self._shifts[panels + upper] - shifts)
        heights = mesh.leading_heights(self._powers[upper][panels], reaches / self._widths[panels])
        whole = self._after[panels + 1] if upper else self._before[panels]
        return np.asarray((whole + reaches * (heights @ mesh.WEIGHTS)) / self._area).reshape(log_odds.shape)

    def log_pdf_at(self, rate: float) -> float | None:
        """ln of the density of the rate, from a panel's polynomial. None where the density underflows."""
        shift, knots = _shift(rate, self.anchor), self._listed_shifts
        panel = bisect_right(knots, shift) - 1
        if not 0 <= panel < len(knots) - 1 or self._highest[panel] <= -_UNDERFLOW:
            return None
        share = (shift - knots[panel]) / (knots[panel + 1] - knots[panel])
        return (
            float(self._powers[False][panel] @ share**mesh.DEGREES) - math.log(self._area) - math.log(rate * (1 - rate))
        )

    def density(self, log_odds: Floats) -> Floats:
        shifts = np.minimum(np.maximum(log_odds - self.origin, self._shifts[0]), self._shifts[-1])
        heights = np.exp(self.log_density(shifts.ravel()) - self.log_area).reshape(shifts.shape)
        return np.where(shifts == log_odds - self.origin, heights, 0.0)

    def slopes(self, log_odds: Floats) -> tuple[Floats, Floats]:
        """Of ln(density of the rate) against the log odds, and their errors. Both are 0 beyond the panels."""
        shifts, panels = self._locate(log_odds)
        widths = self._widths[panels]
        shares = np.vander((shifts - self._shifts[panels]) / widths, mesh.ORDER - 1, increasing=True)
        slopes = (self._powers[False][panels, 1:] * shares) @ mesh.DEGREES[1:] / widths + np.tanh(log_odds / 2)
        is_inside = (np.abs(log_odds - self.origin - shifts) < 1e-9) & (self._highest[panels] > -_UNDERFLOW)
        return np.where(is_inside, slopes, 0.0), np.where(is_inside, self._slope_errors[panels], 0.0)

    def bracket(self, p: float) -> list[float]:
        """Rising rates from `low` to `high`, the inner ones around the quantile."""
        if p <= 0.5:
            after = int(self._before.searchsorted(p * self._area))
        else:
            after = int((-self._after).searchsorted((p - 1) * self._area))
        rates = expit(self._shifts[max(after - 1, 0) : after + 1] + self.origin).tolist()
        return [self.low, *(rate for rate in rates if self.low < rate < self.high), self.high]

    def rough_quantiles(self, scores: Floats) -> Floats:
        """The log odds at these normal scores, well enough to start a search."""
        return np.interp(scores, ndtri(inside(self._before / self._area)), self._shifts) + self.origin

    def _locate(self, log_odds: Floats) -> tuple[Floats, Ints]:
        shifts = np.minimum(np.maximum(log_odds - self.origin, self._shifts[0]), self._shifts[-1])
        return shifts, self._shifts[1:-1].searchsorted(shifts)

    @cached_property
    def _listed_shifts(self) -> list[float]:
        return list(self._shifts.tolist())

    @cached_property
    def _slope_errors(self) -> Floats:
        # By luck the last terms can fall below the rounding of the values, and a plateau would seem to slope.
        rounding: Floats = mesh.rounding_of(self._logs) + np.spacing(np.abs(self._highest))
        return 1000 * rounding / self._widths + 1e-10

    @cached_property
    def _powers(self) -> tuple[Floats, Floats]:
        """Each panel's polynomial from its left end, and from its right."""
        return mesh.to_powers(self._logs), mesh.to_powers(self._logs[:, ::-1])


def _shift(rate: float, anchor: float) -> float:
    """The log odds of the rate less those of the anchor."""
    if rate in (0, 1) or anchor == 0.5:
        return to_log_odds(rate)
    rates, rests = log_ratios(rate, anchor)
    return rates - rests
