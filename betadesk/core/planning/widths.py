"""Which outcomes of further trials give a narrow enough interval, and from how many trials they are likely."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.special import cython_special

from betadesk.core.beta import Beta
from betadesk.core.chances import count_knots
from betadesk.core.counts import Counts
from betadesk.core.density import Floats
from betadesk.core.distribution import ContradictionError, Distribution
from betadesk.core.planning.counting import LISTED, chance_of_at_least, first_true
from betadesk.core.progress import Progress, reporting

Tick = Callable[[], None]
_PROBES = 25
_NEIGHBOURS = 8


class Widths:
    """For any belief. The width can rise and fall several times with the count, so counts are probed."""

    def __init__(self, belief: Distribution, width: float, tail: float) -> None:
        self._belief, self._width, self._tail = belief, width, tail
        self._chances: dict[int, float] = {}

    def chance(self, trials: int, tick: Tick) -> float:
        if trials not in self._chances:
            self._chances[trials] = min(max(self._find_chance(trials, tick), 0.0), 1.0)
        return self._chances[trials]

    def search(self, probability: float, most: int, tick: Tick) -> tuple[int | None, int | None]:
        """The first and the lasting number of trials, from a ladder, bisection, and the neighbours of each result."""

        def reaches(trials: int) -> bool:
            return self.chance(trials, tick) >= probability

        ladder = [0]
        while ladder[-1] < most and not (ladder[-1] > 30 and all(map(reaches, ladder[-3:]))):
            ladder.append(min(2 * ladder[-1] + 1, most))
        crossings = [
            first_true(reaches, low + 1, high) for low, high in pairwise(ladder) if reaches(high) and not reaches(low)
        ]
        if reaches(0):
            crossings.insert(0, 0)
        if not crossings:
            return None, None
        first, lasting = crossings[0], crossings[-1]
        while earlier := [n for n in range(max(first - _NEIGHBOURS, 0), first) if reaches(n)]:
            first = earlier[0]
        while later := [n for n in range(lasting, min(lasting + _NEIGHBOURS, most) + 1) if not reaches(n)]:
            lasting = later[-1] + 1
        return first, lasting if reaches(ladder[-1]) else None

    def _find_chance(self, trials: int, tick: Tick) -> float:
        def is_narrow(successes: int) -> bool:
            tick()
            try:
                belief = self._belief.update(Counts(successes, trials))
            except ContradictionError:
                return True
            return belief.cdf(belief.quantile(self._tail) + self._width) >= 1 - self._tail

        knots = [knot for _, leaf in self._belief.leaves() for knot in count_knots(leaf, trials)]
        probes = sorted({round(k) for k in (*np.linspace(0, trials, _PROBES).tolist(), *knots) if 0 <= k <= trials})
        verdicts = [is_narrow(k) for k in probes]
        total = float(verdicts[0])
        for (low, before), (high, after) in pairwise(zip(probes, verdicts, strict=True)):
            if before != after:
                change = first_true(is_narrow if after else lambda k: not is_narrow(k), low + 1, high)
                total += (after - before) * chance_of_at_least(self._belief, trials, change)
        return total


class BetaWidths(Widths):
    """For a plain Beta, whose interval is widest when its shapes are equal.

    The narrow outcomes are then those with fewer than S successes or fewer than F failures. Neither limit ever falls
    as trials are added, which bounds the chance over a whole range of trials and makes the search exact.
    """

    def __init__(self, belief: Beta, width: float, tail: float) -> None:
        super().__init__(belief, width, tail)
        self._shapes = float(belief.alpha), float(belief.beta)
        self._known: list[int] = []
        self._known_limits: dict[int, tuple[int, int]] = {}

    def every_chance(self, last: int, progress: Progress) -> Floats:
        """The chances for 0…`last` trials. Forgetting one trial at a time gives every predictive from the last."""
        chances, ramp = np.empty(last + 1), np.arange(last + 1.0)
        at_most = np.concatenate(([0.0], self._belief.predictive(last).cumsum()))
        for n in reporting(range(last, -1, -1), progress):
            successes, failures = self._limits(n)
            chances[n] = at_most[successes] + 1 - at_most[n + 1 - failures]
            if n:
                at_most = at_most[:-1] + (at_most[1:] - at_most[:-1]) * (ramp[: n + 1] / n)
        return np.clip(chances, 0, 1)

    def search(self, probability: float, most: int, tick: Tick) -> tuple[int | None, int | None]:
        def find(low: int, high: int, reaching: bool) -> int | None:
            """The first number of trials in the range that reaches the probability, or the last that does not."""
            tick()
            limits, trials = (self._limits(high), low) if reaching else (self._limits(low), high)
            if (self._chance_within(limits, trials) >= probability) != reaching:
                return None
            if low == high:
                return low
            middle = (low + high) // 2
            halves = [(low, middle), (middle + 1, high)]
            for half in halves if reaching else reversed(halves):
                if (found := find(*half, reaching)) is not None:
                    return found
            return None

        # From here on even equal shapes are narrow enough, so every outcome is.
        total, sure = sum(self._shapes), 1
        while sure < most and not self._is_narrow((total + sure) / 2, (total + sure) / 2):
            sure += 1 + sure // 4
        sure = min(sure, most)
        first = find(0, sure, reaching=True)
        if first is None:
            return None, None
        short = find(first, sure, reaching=False)
        return first, first if short is None else short + 1 if short < most else None

    def _find_chance(self, trials: int, tick: Tick) -> float:
        tick()
        return self._chance_within(self._limits(trials), trials)

    def _chance_within(self, limits: tuple[int, int], trials: int) -> float:
        """P(fewer than S successes, or fewer than F failures)."""
        successes, failures = limits
        if successes + failures > trials:
            return 1.0
        if trials <= LISTED:
            chances = self._belief.predictive(trials)
            return 1 - float(chances[successes : trials + 1 - failures].sum())
        few_successes = chance_of_at_least(self._belief, trials, trials + 1 - successes, successes=False)
        return few_successes + chance_of_at_least(self._belief, trials, trials + 1 - failures)

    def _limits(self, trials: int) -> tuple[int, int]:
        if trials not in self._known_limits:
            index = bisect_left(self._known, trials)
            least = self._known_limits[self._known[index - 1]] if index else (0, 0)
            most = self._known_limits[self._known[index]] if index < len(self._known) else (trials + 1, trials + 1)
            alpha, beta = self._shapes
            # The outcomes with fewer successes than this leave α ≤ β.
            split = min(max(int((beta - alpha + trials) // 2) + 1, 0), trials + 1)
            self._known_limits[trials] = (
                self._limit(alpha, beta, trials, least[0], min(most[0], split)),
                self._limit(beta, alpha, trials, least[1], min(most[1], trials + 1 - split)),
            )
            self._known.insert(index, trials)
        return self._known_limits[trials]

    def _limit(self, small: float, large: float, trials: int, least: int, most: int) -> int:
        if least >= most:
            return most
        return first_true(lambda k: not self._is_narrow(small + k, large + (trials - k)), least, most)

    def _is_narrow(self, alpha: float, beta: float) -> bool:
        low = cython_special.betaincinv(alpha, beta, self._tail)
        # scipy's inverse is now and then plainly wrong, and the checked quantile costs five times as much.
        if not abs(cython_special.betainc(alpha, beta, low) - self._tail) < 1e-9 * self._tail:
            low = Beta(alpha, beta).quantile(self._tail)
        return bool(cython_special.betainc(alpha, beta, min(low + self._width, 1.0)) >= 1 - self._tail)
