"""Under a plain Beta: which outcomes of further trials give a narrow enough interval, and when they are likely."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from betadesk.core import progress
from betadesk.core.distributions.distribution import outside
from betadesk.core.distributions.quantiles import log_odds_quantile, to_rate
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.counting import evenly, first_true
from betadesk.core.numerics.incomplete import binomial_below, lower_tail

_MOST_DRAWN = 400


class BetaWidths:
    """For a plain Beta, whose interval is widest when its shapes are equal.

    The narrow outcomes are then those with fewer than S successes or fewer than F failures. Neither limit ever falls
    as trials are added, which bounds the chance over a whole range of trials and makes the search exact.
    """

    is_exact = True

    def __init__(self, shapes: tuple[float, float], width: float, level: float, rate: float) -> None:
        self._shapes, self._width, self._tail, self._rate = shapes, width, outside(level) / 2, rate
        self._known: list[int] = []
        self._known_limits: dict[int, tuple[int, int]] = {}

    def chances(self, trials: Sequence[int]) -> Floats:
        successes, failures = np.array([self._limits(each) for each in progress.each(trials)], float).T
        return self._chance_within(successes, failures, np.array(trials, float))

    def to_draw(self, last: int) -> list[int]:
        return list(range(last + 1)) if last <= _MOST_DRAWN else evenly(0, last, 100)

    def search(self, probability: float, most: int) -> tuple[int | None, int | None]:
        def find(low: int, high: int, reaching: bool) -> int | None:
            """The first number of trials in the range that reaches the probability, or the last that does not."""
            progress.tell(0)
            limits, trials = (self._limits(high), low) if reaching else (self._limits(low), high)
            if (self._chance_within(*limits, trials) >= probability) != reaching:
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
        total = sum(self._shapes)
        sure = first_true(lambda trials: self._is_narrow((total + trials) / 2, (total + trials) / 2), 0, most)
        first = find(0, sure, reaching=True)
        if first is None:
            return None, None
        short = find(first, sure, reaching=False)
        return first, first if short is None else short + 1 if short < most else None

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
        low = to_rate(log_odds_quantile(alpha, beta, self._tail))
        return lower_tail(alpha, beta, min(low + self._width, 1.0)) >= 1 - self._tail

    def _chance_within(self, successes: float | Floats, failures: float | Floats, trials: float | Floats) -> Floats:
        """P(fewer than S successes, or fewer than F failures)."""
        chances = binomial_below(successes, trials, self._rate) + binomial_below(failures, trials, 1 - self._rate)
        return np.where(successes + failures > trials, 1.0, np.minimum(chances, 1))
