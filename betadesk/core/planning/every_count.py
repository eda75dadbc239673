"""Under any belief: the chance of a narrow enough interval after each of a few hundred trials, from every outcome.

Let C(k, f) be the chance of one sequence with k successes and f failures, and of a rate below some knot. Then
C(k, f) = C(k + 1, f) + C(k, f + 1), so one row of integrals gives the CDF of every posterior at every knot. That
places the ends of each interval. Only those whose width is too close to call are then worked out in full.
"""

import math

import numpy as np
from scipy.special import expit, gammaln, log_expit, logit

from betadesk.core.distributions.distribution import Distribution, outside
from betadesk.core.groups.table import Tabled
from betadesk.core.many.intervals import central_intervals
from betadesk.core.many.updates import ManyCounts
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.quadrature import panel_rule
from betadesk.core.numerics.rates import BELOW_ONE, TINY

_NEGLIGIBLE = 1e-11
_ORDER = 6
# A cell spans at most this many SDs of any likelihood.
_CELL = 0.9
_MOST_CELLS_A_WIDTH = 8
# The error of a place in a cell, as a share of the cell, is about 0.064 of how far the log density sags.
_ERROR_PER_SAG, _LEAST_ERROR = 0.15, 1e-3


def every_chance(belief: Distribution, last: int, width: float, level: float) -> Floats:
    """For 0, 1, … `last` further trials. Past about 800, the chances of single sequences underflow."""
    cells, tail = _Cells(belief, last, width), outside(level) / 2
    starts = np.arange(last + 2).cumsum()
    below = np.empty((starts[-1], len(cells.knots)))
    below[starts[-2] :] = cells.last_row(last)
    for n in range(last - 1, -1, -1):
        after = below[starts[n + 1] : starts[n + 2]]
        np.add(after[:-1], after[1:], out=below[starts[n] : starts[n + 1]])

    trials = np.repeat(np.arange(last + 1), np.arange(1, last + 2))
    successes, factorials = np.arange(len(trials)) - starts[trials], gammaln(np.arange(1.0, last + 2))
    chances = below[:, -1] * np.exp(factorials[trials] - factorials[successes] - factorials[trials - successes])
    likely = np.flatnonzero(chances > _NEGLIGIBLE)
    trials, successes, chances = trials[likely], successes[likely].astype(float), chances[likely]
    (lows, low_errors), (highs, high_errors) = (
        cells.quantiles(below, likely, successes, trials - successes, p) for p in (tail, 1 - tail)
    )
    close = np.flatnonzero(np.abs(highs - lows - width) <= low_errors + high_errors)
    updates = ManyCounts(belief, successes[close], trials[close])
    lows[close], highs[close] = central_intervals(updates, level, np.array([lows[close], highs[close]]))
    return np.minimum(np.bincount(trials, chances * (highs - lows <= width), last + 1), 1)


class _Cells:
    """The stretches between knots. An atom is a cell of no width."""

    def __init__(self, belief: Distribution, last: int, width: float) -> None:
        self._tabled = Tabled(belief)
        own = expit(table.knots) if (table := self._tabled.table) else np.zeros(1)
        even = np.sin(np.linspace(0, math.pi / 2, 2 + round(math.pi * math.sqrt(last) / _CELL))) ** 2
        ends = [leaf.quantile(end) for _, leaf in belief.leaves() for end in (0, 1)]
        # Cells far finer than the width in question would only cost time.
        is_kept = np.diff(np.floor(own * _MOST_CELLS_A_WIDTH / width), prepend=-1) > 0
        knots = np.unique(np.concatenate(([0, 1], ends, own[is_kept], even[(own[0] < even) & (even < own[-1])])))
        self.knots = np.sort(np.append(knots, list(belief.atoms())))
        self._widths = np.diff(self.knots)

        # Each has a row for a success, one for a failure, and one for the belief.
        inside = np.clip(self.knots[:-1] + self._widths * np.array([[1e-6], [0.5], [1 - 1e-6]]), TINY, BELOW_ONE)
        logs = np.log(inside), np.log1p(-inside), np.maximum(belief.log_pdf(inside), -1e4)
        start, middle, end = np.stack(logs, axis=1)
        self._rises, self._errors = end - start, np.abs(middle - (start + end) / 2) * _ERROR_PER_SAG
        self._errors[2] += _LEAST_ERROR
        # Where a knot was left out, the belief may do anything.
        self._errors[2, self.knots[1:-1].searchsorted(own[~is_kept])] = 1

    def last_row(self, last: int) -> Floats:
        """C at each knot, for each number of successes in `last` trials."""
        tabled, table = self._tabled, self._tabled.table
        t, masses, cells = tabled.places.clip(-700, 700), tabled.weights, self.knots.searchsorted(list(tabled.atoms))
        if table:
            cuts = logit(self.knots)
            nodes, weights = (a.ravel() for a in panel_rule(np.union1d(table.knots, cuts[np.isfinite(cuts)]), _ORDER))
            t, masses = np.append(t, nodes), np.append(masses, weights * table.density(nodes))
            cells = np.append(cells, cuts.searchsorted(nodes) - 1)
        logs = np.arange(last + 1.0)[:, None] * t + last * log_expit(-t)
        below = masses[:, None] * (cells[:, None] < np.arange(len(self.knots)))
        # The floor spares the processor slow arithmetic on subnormal numbers.
        return np.asarray(np.exp(np.maximum(logs, -600, out=logs), out=logs) @ below)

    def quantiles(
        self, below: Floats, outcomes: Ints, successes: Floats, failures: Floats, p: float
    ) -> tuple[Floats, Floats]:
        """Each as if the density were exponential within its cell, and how far off that may be."""
        flat, first = below.ravel(), outcomes * len(self.knots)
        wanted, at, size = p * (1 - 1e-12) * flat[first + len(self.knots) - 1], first.copy(), len(self._widths)
        # One binary search for each outcome, all in step.
        while size > 1:
            half = size // 2
            at += half * (flat.take(at + half) < wanted)
            size -= half
        cell, before = at - first, flat[at]
        rise, error = (
            successes * rows[0].take(cell) + failures * rows[1].take(cell) + rows[2].take(cell)
            for rows in (self._rises, self._errors)
        )
        rise = np.clip(np.where(np.abs(rise) < 1e-6, 1e-6, rise), -30, 30)
        share = np.log1p((wanted - before) / (flat[at + 1] - before) * np.expm1(rise)) / rise
        widths = self._widths[cell]
        return self.knots[cell] + widths * share, widths * np.minimum(error, 1)
