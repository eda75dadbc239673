"""The difference, the ratio and the odds ratio of two independent rates."""

import math
from fractions import Fraction

import numpy as np
from scipy.special import expit, log_expit

from betadesk.core.distributions.distribution import check_probability
from betadesk.core.groups.contrast import EVEN_LADDER, SMALL_CHANCE, Contrast
from betadesk.core.groups.log_odds import GAUSS_ORDER, LogOdds
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.quadrature import panel_rule, unit_rule
from betadesk.core.numerics.rates import TINY
from betadesk.core.progress import blocks

_BEYOND = 1e30


class Difference(Contrast):
    """The first rate minus the second."""

    _widest_gap = 1.0

    def mean(self) -> float:
        return self.first.mean() - self.second.mean()

    def sd(self) -> float:
        return math.hypot(self.first.sd(), self.second.sd())

    def expected_losses(self) -> tuple[float, float]:
        """E[max(second − first, 0)] = ∫ F_first(x)·S_second(x) dx, and the same the other way round."""
        losses = _losses(*self._pair)
        return losses if min(losses) > SMALL_CHANCE * self.sd() else _losses(*self._deep_pair)

    def averaged_quantile(self, p: float, chance_equal: float) -> float:
        """A quantile of the mixture of exactly 0, with probability `chance_equal`, and this difference."""
        check_probability(p)
        check_probability(chance_equal)
        different = 1 - chance_equal
        if not chance_equal:
            return self.quantile(p)
        if not different:
            return 0.0
        if p <= different * self.cdf(0.0):
            return min(self.quantile(p / different), 0.0)
        if 1 - p < different * self.sf(0.0) or p == 1:
            return max(self.quantile(1 - (1 - p) / different), 0.0)
        return 0.0

    def density(self, xs: Floats) -> Floats:
        """The density without the atoms, well enough to draw. Where it is infinite it comes out merely large."""
        gaps = np.asarray(xs, dtype=float).ravel()
        first, second = self._pair
        total = np.zeros(len(gaps))
        if first.panels and second.panels:
            for block in blocks(len(gaps), 9 * (len(first.knots) + len(second.knots))):
                total[block] = _convolved(first, second, gaps[block, None])
        for known, other, shifts in ((second, first, gaps), (first, second, -gaps)):
            t = moved_by(known.places[:, None], shifts)
            total += known.weights @ (other.density(t) / stretch(t))
        return total.reshape(np.shape(xs))

    def _compare(self, x: Fraction, y: Fraction) -> float:
        return float(x - y)

    def _scale(self, t: Floats) -> Floats:
        return np.asarray(expit(t))

    def _shifted(self, t: Floats, gap: float) -> Floats:
        return moved_by(t, gap)

    def _to_gap(self, value: float) -> float:
        return value

    def _to_value(self, gap: float) -> float:
        return gap


class _Quotient(Contrast):
    """A contrast whose gap is the logarithm of its value. Two equal rates have the value 1, even at an edge."""

    _widest_gap = 720.0

    def _to_gap(self, value: float) -> float:
        return math.log(value) if value > 0 else -math.inf if value else -self._widest_gap

    def _to_value(self, gap: float) -> float:
        return math.inf if gap > 709 else 0.0 if gap < -709 else math.exp(gap)


class Ratio(_Quotient):
    """The first rate divided by the second."""

    def _compare(self, x: Fraction, y: Fraction) -> float:
        return _divided(x, y)

    def _scale(self, t: Floats) -> Floats:
        return np.asarray(log_expit(t))

    def _shifted(self, t: Floats, gap: float) -> Floats:
        log_rates = log_expit(t) + gap
        rests = -np.expm1(np.minimum(log_rates, 0.0))
        return np.where(rests > 0, log_rates - np.log(np.maximum(rests, TINY)), _BEYOND)


class ComplementRatio(Ratio):
    """1 less the second rate, divided by 1 less the first. Like the others, it rises with the first."""

    def _compare(self, x: Fraction, y: Fraction) -> float:
        return _divided(1 - y, 1 - x)

    def _scale(self, t: Floats) -> Floats:
        return -super()._scale(-t)

    def _shifted(self, t: Floats, gap: float) -> Floats:
        return -super()._shifted(-t, -gap)


class OddsRatio(_Quotient):
    """The odds x/(1 − x) of the first rate divided by those of the second."""

    def _compare(self, x: Fraction, y: Fraction) -> float:
        return _divided(x * (1 - y), y * (1 - x))

    def _scale(self, t: Floats) -> Floats:
        return t

    def _shifted(self, t: Floats, gap: float) -> Floats:
        return t + gap


def _divided(top: Fraction, bottom: Fraction) -> float:
    return 1.0 if top == bottom else math.inf if top > bottom * 10**308 else float(top / bottom)


def moved_by(t: Floats, gap: float | Floats) -> Floats:
    """The log odds of rate + gap, from both the rate and its complement so that either edge keeps its digits."""
    rates, rests = expit(t) + gap, expit(-t) - gap
    logs = np.log(np.maximum(rates, TINY) / np.maximum(rests, TINY))
    return np.where(np.minimum(rates, rests) > 0, logs, logs * _BEYOND)


def stretch(t: Floats) -> Floats:
    """dx/dt = x·(1 − x), kept from vanishing."""
    odds = np.exp(-np.minimum(np.abs(t), 200.0))
    return np.asarray(odds / (1 + odds) ** 2)


def _losses(first: LogOdds, second: LogOdds) -> tuple[float, float]:
    knots = np.concatenate((EVEN_LADDER, first.knots, first.places, second.knots, second.places))
    t, weights = panel_rule(np.sort(knots[np.abs(knots) < 200]), GAUSS_ORDER)
    weights = weights * stretch(t)
    return (
        float(np.vdot(weights * first.beyond(t, upper=False), second.beyond(t, upper=True))),
        float(np.vdot(weights * first.beyond(t, upper=True), second.beyond(t, upper=False))),
    )


def _convolved(x: LogOdds, y: LogOdds, gaps: Floats) -> Floats:
    """∫ f_Y(y)·f_X(y + gap) dy for a column of gaps."""
    # Only a density that is steep at an edge reaches so far in log odds.
    if max(-x.knots[0], x.knots[-1]) > 15:
        return _sided(x, y, gaps, halved=True) + _sided(y, x, -gaps, halved=True)
    return _sided(x, y, gaps, halved=False)


def _sided(x: LogOdds, y: LogOdds, gaps: Floats, halved: bool) -> Floats:
    """The convolution weighted by X(1 − X) / (X(1 − X) + Y(1 − Y)) if `halved`, which leaves X's poles to the rest."""
    theirs = np.clip(moved_by(x.knots, -gaps), y.knots[0], y.knots[-1])
    knots = np.sort(np.hstack((np.clip(y.knots, theirs[:, :1], theirs[:, -1:]), theirs)))
    widths = np.diff(knots)
    rows, panels = np.nonzero(widths)
    nodes, weights = unit_rule(9)
    t = knots[rows, panels, None] + widths[rows, panels, None] * nodes
    moved = moved_by(t, gaps[rows])
    heights = y.density(t) * x.density(moved) / (stretch(moved) + (stretch(t) if halved else 0))
    return np.asarray(np.bincount(rows, heights @ weights * widths[rows, panels], len(gaps)), dtype=float)
