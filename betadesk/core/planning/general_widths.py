"""Under any belief: from how many further trials a narrow enough interval is likely. Not every number is tried."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.special import ndtri

from betadesk.core.distributions.distribution import Distribution, outside
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.counting import evenly
from betadesk.core.planning.narrow_counts import chances_of_narrow

_RUNGS = 17


class GeneralWidths:
    is_exact = False

    def __init__(self, belief: Distribution, width: float, level: float, rate: float) -> None:
        # Exact values of 30% and 40% are meant to be no more than 10% apart.
        self._belief, self._width, self._level, self._rate = belief, width + 1e-15, level, rate
        self._known: dict[int, float] = {}

    def chances(self, trials: Sequence[int]) -> Floats:
        if new := sorted({*trials} - self._known.keys()):
            found = self._find_chances(np.array(new, float))
            self._known |= zip(new, found.tolist(), strict=True)
        return np.array([self._known[each] for each in trials])

    def to_draw(self, last: int) -> list[int]:
        """Whatever has been tried so far, with its wide gaps filled."""
        tried = sorted({0, last, *(n for n in self._known if n <= last)})
        fills = (evenly(low, high, 2 + 10 * (high - low) // max(last, 1)) for low, high in pairwise(tried))
        return sorted({0}.union(*fills))

    def search(self, probability: float, most: int) -> tuple[int | None, int | None]:
        """The first and the lasting number of trials: from a ladder, closer rungs, and the teeth beyond each."""
        # By the normal approximation these are enough at 50%, and so at any rate.
        enough = 1.2 * float(ndtri(outside(self._level) / 2) / self._width) ** 2 + 4
        likely = enough * 4 * self._rate * (1 - self._rate) + 8 / self._width
        wanted = [*evenly(0, round(likely), _RUNGS), *np.geomspace(likely, enough, 5).astype(int).tolist()]
        first = lasting = None
        while wanted := [n for n in {min(max(n, 0), most) for n in wanted} if n not in self._known]:
            self.chances(wanted)
            tried = sorted(self._known)
            first = next((n for n in tried if self._known[n] >= probability), None)
            short = max((n for n in tried if self._known[n] < probability), default=-1)
            lasting = tried[bisect_left(tried, short + 1)] if short < tried[-1] else None
            # Data that contradict a strong prior can widen the interval late.
            is_settled = 1.2 * short < tried[-1] and self._known[tried[-1]] >= max(self._known.values()) - 1e-4
            wanted = [] if is_settled else evenly(tried[-1], 3 * tried[-1], _RUNGS)
            for crossing, side in ((first, -1), (lasting, 1)):
                if crossing is not None:
                    before = tried[max(bisect_left(tried, crossing) - 1, 0)]
                    wanted += evenly(before, crossing, _RUNGS) if crossing - before > 1 else self._teeth(crossing, side)
        return first, lasting

    def _find_chances(self, trials: Floats) -> Floats:
        return chances_of_narrow(self._belief, trials, self._width, self._level, self._rate)

    def _teeth(self, crossing: int, side: int) -> list[int]:
        """Numbers to one side of a crossing. A tooth lasts until one more of the rarer outcome is allowed."""
        reach = min(2 / max(min(self._rate, 1 - self._rate), 1e-10), crossing + _RUNGS)
        return [crossing + side * step for step in (*range(_RUNGS), *evenly(0, round(reach), 3 * _RUNGS))]
