"""Under any belief: which outcomes of further trials give a narrow enough interval, and when they are likely.

The width can rise and fall several times with the count, so counts are probed: for many numbers of trials at once,
and more closely wherever the verdict could change between two probes.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from betadesk.core.chances import Amounts
from betadesk.core.density import Floats, Ints
from betadesk.core.distribution import Distribution
from betadesk.core.many_counts import ManyCounts
from betadesk.core.many_intervals import central_intervals
from betadesk.core.planning.counting import TABLED, Forecasts, evenly
from betadesk.core.progress import Tick

_CAUTION = 4
_RUNGS = 17
_NEIGHBOURS = 5
_ACROSS = np.linspace(0, 1, 9)
_SPLITS = np.arange(1, 5) / 5


class Widths:
    def __init__(self, belief: Distribution, width: float, tail: float) -> None:
        # Exact values of 30% and 40% are meant to be no more than 10% apart.
        self._belief, self._width, self._tail = belief, width + 1e-15, tail
        self._known: dict[int, float] = {}
        self._forecasts: Forecasts | None = None

    def chances(self, trials: Sequence[int], tick: Tick) -> Floats:
        if new := sorted({*trials} - self._known.keys()):
            self._forecasts = self._forecasts or Forecasts(self._belief, max(n for n in (0, *new) if n <= TABLED))
            n, k, is_narrow = self._verdicts(np.array(new), tick)
            # A run of narrow outcomes adds the chance below its end, and takes away that below its start.
            changes = np.flatnonzero((is_narrow[1:] != is_narrow[:-1]) & (n[1:] == n[:-1])) + 1
            for each, at_the_end in zip(new, is_narrow[k == n].tolist(), strict=True):
                tick()
                steps = changes[n[changes] == each]
                below = self._forecasts.below(each, k[steps].tolist())
                chance = at_the_end + sum(
                    -b if starts else b for b, starts in zip(below, is_narrow[steps], strict=True)
                )
                self._known[each] = min(max(chance, 0.0), 1.0)
        return np.array([self._known[each] for each in trials])

    def to_draw(self, last: int) -> list[int]:
        """What the search has tried, with its wide gaps filled."""
        tried = sorted({0, *(n for n in self._known if n <= 1.1 * last)})
        tried += [last] * (tried[-1] < 0.9 * last)
        fills = (evenly(low, high, 2 + 10 * (high - low) // max(last, 1)) for low, high in pairwise(tried))
        return sorted({0}.union(*fills))

    def search(self, probability: float, most: int, tick: Tick) -> tuple[int | None, int | None]:
        """The first and the lasting number of trials: from a ladder, closer rungs, and the neighbours of each."""
        wanted, first, lasting = self._ladder(), None, None
        while wanted := [n for n in {min(max(n, 0), most) for n in wanted} if n not in self._known]:
            self.chances(wanted, tick)
            tried = sorted(self._known)
            first = next((n for n in tried if self._known[n] >= probability), None)
            short = max((n for n in tried if self._known[n] < probability), default=-1)
            lasting = tried[bisect_left(tried, short + 1)] if short < tried[-1] else None
            wanted = evenly(tried[-1], 8 * tried[-1], _RUNGS) if 1.3 * short > tried[-1] else []
            for high in {first, lasting}:
                if high is not None:
                    wanted += self._closer(tried[max(bisect_left(tried, high) - 1, 0)], high, probability)
        return first, lasting

    def _closer(self, low: int, high: int, probability: float) -> Sequence[int]:
        """What to try next for a crossing between two numbers of trials."""
        if high - low > 2 * _RUNGS:
            return evenly(low, high, min(_RUNGS, 2 + (high - low) // _NEIGHBOURS))
        if high - low < 2:
            return range(low - _NEIGHBOURS + 1, high + _NEIGHBOURS)
        share = (probability - self._known[low]) / (self._known[high] - self._known[low])
        middle = low + round(share * (high - low))
        return range(middle - _NEIGHBOURS - 2, middle + _NEIGHBOURS + 2)

    def _ladder(self) -> list[int]:
        """Evenly up to a little past the normal approximation's answer, and then past its answer for any rate."""
        mean, sd, enough = self._belief.mean(), self._belief.sd(), float(ndtri(self._tail) / self._width) ** 2
        rate = min(max(0.5, mean - sd), mean + sd)
        likely = max(1.4 * (4 * rate * (1 - rate) * enough - min(self._belief.worth, enough)), _RUNGS)
        beyond = np.geomspace(likely, max(2 * enough, 1.5 * likely), 4)[1:]
        return [*evenly(0, round(likely), _RUNGS), *map(round, beyond.tolist())]

    def _verdicts(self, trials: Ints, tick: Tick) -> tuple[Ints, Ints, NDArray[np.bool_]]:
        """Probes in order of trials and successes, such that the verdict changes only between neighbouring counts."""
        belief = self._belief
        rates = np.clip([*_ACROSS, *belief.atoms(), belief.mean() - belief.sd(), belief.mean() + belief.sd()], 0, 1)
        counts = np.rint(trials[:, None] * np.sort(rates))
        rows, columns = _unrepeated(counts)
        probes = self._probed(trials[rows], counts[rows, columns])
        while len(unsure := self._unsure_gaps(*probes)):
            tick()
            starts, gaps = probes[:, unsure], probes[:, unsure + 1] - probes[:, unsure]
            steps = np.clip(np.rint(gaps[1, :, None] * _SPLITS), 1, gaps[1, :, None] - 1)
            rows, columns = _unrepeated(steps)
            between = starts[:, rows] + gaps[:, rows] * (steps[rows, columns] / gaps[1, rows])
            probes = np.hstack((probes, self._probed(between[0], np.rint(between[1]), between[2:4])))
            probes = probes[:, np.lexsort(probes[1::-1])]
        return probes[0].astype(np.int64), probes[1].astype(np.int64), probes[3] - probes[2] <= self._width

    def _probed(self, trials: Amounts, successes: Floats, near: Floats | None = None) -> Floats:
        """Rows of the trials, the successes, the interval's two ends, and the leaf that then weighs most."""
        updates = ManyCounts(self._belief, successes, trials)
        ends = central_intervals(updates, 1 - 2 * self._tail, near)
        return np.array([trials, successes, *ends, updates.shares().argmax(axis=0)])

    def _unsure_gaps(self, trials: Floats, successes: Floats, lows: Floats, highs: Floats, leaders: Floats) -> Ints:
        """Both ends of an interval rise with the count, so between two probes its width strays by no more than they
        move. Where one leaf leads and they keep the pace of the gaps on either side, it strays by far less."""
        gaps, slack, moves = np.diff(successes), self._width - (highs - lows), np.diff([lows, highs])
        bends = np.abs(np.diff(moves / np.maximum(gaps, 1))).sum(axis=0) * ((gaps[1:] > 0) & (gaps[:-1] > 0))
        uneven = _CAUTION * gaps * np.maximum(np.append(bends, 0), np.append(0, bends))
        strays = np.where(leaders[1:] == leaders[:-1], np.minimum(moves.sum(axis=0), uneven), moves.sum(axis=0))
        changes = (slack[1:] >= 0) != (slack[:-1] >= 0)
        return np.flatnonzero((gaps > 1) & (changes | (2 * np.minimum(np.abs(slack[1:]), np.abs(slack[:-1])) < strays)))


def _unrepeated(table: Floats) -> tuple[Ints, ...]:
    """The places of the entries that differ from the one to their left."""
    return np.nonzero(np.diff(table, prepend=-1))
