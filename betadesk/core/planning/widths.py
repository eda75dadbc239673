"""Under any belief: from how many further trials a narrow enough interval is likely."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.special import ndtri

from betadesk.core.distributions.distribution import Distribution
from betadesk.core.forecast import PosteriorPredictive
from betadesk.core.numerics.arrays import Floats
from betadesk.core.planning.counting import evenly
from betadesk.core.planning.every_count import every_chance
from betadesk.core.planning.narrow_counts import verdicts
from betadesk.core.stages import Tick

_RUNGS = 17
# Enough on either side of a crossing to show how large the teeth are.
_NEIGHBOURS = 4
# Numbers are tried one by one while their chance is within so many teeth of the goal.
_TEETH = 2
_MOST_PROBED = 300
_LEAST_EXHAUSTED, _MOST_EXHAUSTED = 150, 300


class Widths:
    def __init__(self, belief: Distribution, width: float, tail: float) -> None:
        # Exact values of 30% and 40% are meant to be no more than 10% apart.
        self._belief, self._width, self._tail = belief, width + 1e-15, tail
        self._known: dict[int, float] = {}
        self.exhausted = 0
        """Up to here, every outcome of every number of trials has been tried."""

    def chances(self, trials: Sequence[int], tick: Tick) -> Floats:
        level = 1 - 2 * self._tail
        # A table costs about as much as probing a handful of numbers.
        if len(few := [n for n in trials if n <= _MOST_EXHAUSTED and n not in self._known]) > _NEIGHBOURS:
            self._known |= enumerate(every_chance(self._belief, max(few), self._width, level).tolist())
            self.exhausted = max(few)
        if new := sorted({*trials} - self._known.keys()):
            n, k, is_narrow = verdicts(self._belief, np.array(new), self._width, level, tick)
            # A run of narrow outcomes adds the chance below its end, and takes away that below its start.
            changes = np.flatnonzero((is_narrow[1:] != is_narrow[:-1]) & (n[1:] == n[:-1])) + 1
            for each, at_the_end in zip(new, is_narrow[k == n].tolist(), strict=True):
                tick()
                steps = changes[n[changes] == each]
                below = list(map(PosteriorPredictive(self._belief, each).below, k[steps].tolist()))
                chance = at_the_end + float(np.where(is_narrow[steps], -1, 1) @ below)
                self._known[each] = min(max(chance, 0.0), 1.0)
        return np.array([self._known[each] for each in trials])

    def to_draw(self, last: int) -> list[int]:
        """Whatever has been tried so far, with its wide gaps filled."""
        tried = sorted({0, *(n for n in self._known if n <= last)})
        tried += [last] * (tried[-1] < 0.75 * last)
        fills = (evenly(low, high, 2 + 10 * (high - low) // max(last, 1)) for low, high in pairwise(tried))
        return sorted({0}.union(*fills))

    def search(self, probability: float, most: int, tick: Tick) -> tuple[int | None, int | None]:
        """The first and the lasting number of trials: from a ladder, closer rungs, and the neighbours of each."""
        (wanted, beyond), first, lasting = self._ladder(), None, None
        while wanted := [n for n in {min(max(n, 0), most) for n in wanted} if n not in self._known]:
            self.chances(wanted, tick)
            tried = sorted(self._known)
            first = next((n for n in tried if self._known[n] >= probability), None)
            short = max((n for n in tried if self._known[n] < probability), default=-1)
            lasting = tried[bisect_left(tried, short + 1)] if short < tried[-1] else None
            wanted = evenly(tried[-1], 3 * tried[-1], _RUNGS) if 1.1 * short > tried[-1] else []
            if not self._is_settling(tried, probability):
                wanted += beyond
            for high in {first, lasting}:
                if high is not None:
                    wanted += self._closer(tried[max(bisect_left(tried, high) - 1, 0)], high, probability)
            if first is not None and lasting is not None and all(n in self._known for n in wanted if 0 <= n <= most):
                spare = max(_MOST_PROBED + self.exhausted - len(tried), 0)
                wanted = self._within_a_tooth(first, lasting, probability)[:spare]
        return first, lasting

    def _is_settling(self, tried: list[int], probability: float) -> bool:
        """Whether the chance ends well clear of the goal and rising. If not, data may yet split the belief in two."""
        half = tried[-1] / 2
        early, late = (
            max((1 - self._known[n] for n in tried if start <= n <= start + half / 2), default=0)
            for start in (half, 1.5 * half)
        )
        return late < early and 1 - self._known[tried[-1]] < (1 - probability) / 2

    def _within_a_tooth(self, first: int, lasting: int, probability: float) -> list[int]:
        """Numbers before the first or after the lasting one whose chance may be on the other side, nearest first."""
        known, found = self._known, list[int]()
        steps = [known[n + 1] - known[n] for n in known if n + 1 in known and 2 * n >= first]
        # A jump shows the height of a long tooth, over which the chance sinks or climbs slowly.
        tooth = _TEETH * max(max(steps, default=0) - float(np.median(steps or 0)), -min(steps, default=0))
        for low, high in pairwise(sorted(known)):
            if high - low > 1 and (high <= first or low >= lasting):
                chance = (max if high <= first else min)(known[low], known[high])
                # Teeth are smaller where the chance is nearer to 0 or 1.
                shrinkage = min(math.sqrt(chance * (1 - chance) / max(probability * (1 - probability), 1e-12)), 1)
                if abs(chance - probability) < tooth * shrinkage:
                    inside = evenly(low, high, _RUNGS)[1:-1] if high - low > _RUNGS else range(low + 1, high)
                    found += inside
        return sorted(found, key=lambda n: first - n if n < first else n - lasting)

    def _closer(self, low: int, high: int, probability: float) -> Sequence[int]:
        """What to try next for a crossing between two numbers of trials."""
        if high - low > 2 * _RUNGS:
            return evenly(low, high, min(_RUNGS, 2 + (high - low) // _NEIGHBOURS))
        if high - low < 2:
            return range(low - _NEIGHBOURS + 1, high + _NEIGHBOURS)
        share = (probability - self._known[low]) / (self._known[high] - self._known[low])
        middle = low + round(share * (high - low))
        return range(middle - _NEIGHBOURS - 2, middle + _NEIGHBOURS + 2)

    def _ladder(self) -> tuple[list[int], list[int]]:
        """Evenly up to a little past the normal approximation's answer; and from there past its answer for any rate."""
        mean, sd, enough = self._belief.mean(), self._belief.sd(), float(ndtri(self._tail) / self._width) ** 2
        rate = min(max(0.5, mean - sd), mean + sd)
        likely = 1.2 * 4 * rate * (1 - rate) * enough - min(self._belief.effective_sample_size, enough)
        likely = max(likely, min(1.2 * enough, _LEAST_EXHAUSTED), _RUNGS)
        beyond = np.geomspace(likely, 1.2 * enough, 4)[1:] if likely < enough else np.zeros(0)
        return evenly(0, round(likely), _RUNGS), [round(n) for n in beyond.tolist()]
