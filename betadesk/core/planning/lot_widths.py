"""In a lot of known size, under a plain Beta: which outcomes of further trials give a narrow enough interval."""

import math

import numpy as np

from betadesk.core import progress
from betadesk.core.counts import Counts
from betadesk.core.distributions import beta_binomial
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import outside
from betadesk.core.lots import items_at
from betadesk.core.numerics.arrays import Floats
from betadesk.core.planning.general_widths import GeneralWidths

_LIKELY_SPREADS = 5


class LotWidths(GeneralWidths):
    """The further trials are drawn from the unseen part of a lot whose rate is `rate`, as nearly as it can be.

    The interval is widest when the posterior's shapes are equal, and narrows to either side but for the rounding of its
    ends. So two counts on one side that are both clear of the limit settle all those between them.
    """

    def __init__(self, belief: Beta, seen: Counts, size: int, width: float, level: float, rate: float) -> None:
        super().__init__(belief, width, level, rate)
        self._shapes, self._unseen, self._widest = belief.shapes, size - seen.trials, math.floor(items_at(width, size))
        self._successes = min(max(round(rate * size) - seen.successes, 0), self._unseen)

    def _find_chances(self, trials: Floats) -> Floats:
        share = self._successes / max(self._unseen, 1)
        reach = _LIKELY_SPREADS * np.sqrt(trials * share * (1 - share) * (1 - trials / (self._unseen + 1))) + 3
        first = np.maximum(np.floor(trials * share - reach), np.maximum(trials - self._unseen + self._successes, 0))
        last = np.minimum(np.ceil(trials * share + reach), np.minimum(trials, self._successes))
        even = (trials + self._shapes[1] - self._shapes[0]) / 2
        counts = np.clip([first, np.floor(even), np.ceil(even), last], first, last)
        probes, wanted = np.empty((3, 0)), np.array([np.tile(trials, 4), counts.ravel()])
        while wanted.size:
            progress.tell(0)
            probes = np.hstack((probes, self._probe(*np.unique(wanted, axis=1))))
            probes = probes[:, np.lexsort(probes[1::-1])]
            wanted = self._next_probes(*probes)
        n, k, widths = probes
        # Each change of verdict speaks for the counts up to the next; the outermost, for the tails too.
        is_narrow, is_first = widths <= self._widest, np.diff(n, prepend=-1) > 0
        n, k, is_narrow, is_first = (
            each[is_first | (is_narrow != np.roll(is_narrow, 1))] for each in (n, k, is_narrow, is_first)
        )
        below = beta_binomial.hypergeometric_below(np.where(is_first, 0, k), n, self._successes, self._unseen)
        shares = np.where(np.roll(is_first, -1), 1.0, np.roll(below, -1)) - below
        return np.asarray(np.bincount(trials.searchsorted(n), shares * is_narrow), float)

    def _probe(self, n: Floats, k: Floats) -> Floats:
        alpha, beta = self._shapes
        lows, highs = beta_binomial.intervals(self._unseen - n, alpha + k, beta + n - k, outside(self._level) / 2)
        return np.array([n, k, highs - lows])

    def _next_probes(self, n: Floats, k: Floats, widths: Floats) -> Floats:
        """In each unsettled gap, the two counts around where a straight line crosses the limit, or else its middle."""
        excess = widths - self._widest - 0.5
        is_clear = (np.abs(excess[1:]) > 1) & (np.abs(excess[:-1]) > 1)
        crosses = excess[1:] * excess[:-1] < 0
        at = np.flatnonzero((np.diff(n) == 0) & (np.diff(k) > 1) & (crosses | ~is_clear))
        before, after = np.abs(excess[at]), np.abs(excess[at + 1])
        places = k[at] + (k[at + 1] - k[at]) * before / (before + after)
        counts = np.clip([np.floor(places), np.ceil(places)], k[at] + 1, k[at + 1] - 1)
        return np.array([np.tile(n[at], 2), counts.ravel()])
