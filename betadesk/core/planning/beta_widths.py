"""Under a plain Beta: which outcomes of further trials give a narrow enough interval, and when they are likely."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np

from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.quantiles import log_odds_quantile, to_rate
from betadesk.core.forecast import PosteriorPredictive
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.incomplete import lower_tail
from betadesk.core.planning.counting import evenly, first_true
from betadesk.core.stages import Tick

_MOST_TABLED = 400


class BetaWidths:
    """For a plain Beta, whose interval is widest when its shapes are equal.

    The narrow outcomes are then those with fewer than S successes or fewer than F failures. Neither limit ever falls
    as trials are added, which bounds the chance over a whole range of trials and makes the search exact.
    """

    def __init__(self, belief: Beta, width: float, tail: float) -> None:
        self._belief, self._width, self._tail = belief, width, tail
        self._shapes = float(belief.alpha), float(belief.beta)
        self._known: list[int] = []
        self._known_limits: dict[int, tuple[int, int]] = {}

    def chances(self, trials: Sequence[int], tick: Tick) -> Floats:
        table = _chances_below(self._belief, max(trials)) if len(trials) > 1 and max(trials) <= _MOST_TABLED else []
        chances = []
        for each in trials:
            tick()
            below = table[each].item if table else PosteriorPredictive(self._belief, each).below
            chances.append(_chance_within(self._limits(each), each, below))
        return np.clip(chances, 0, 1)

    def to_draw(self, last: int) -> list[int]:
        return list(range(last + 1)) if last <= _MOST_TABLED else evenly(0, last, 100)

    def search(self, probability: float, most: int, tick: Tick) -> tuple[int | None, int | None]:
        def find(low: int, high: int, reaching: bool) -> int | None:
            """The first number of trials in the range that reaches the probability, or the last that does not."""
            tick()
            limits, trials = (self._limits(high), low) if reaching else (self._limits(low), high)
            if (
                _chance_within(limits, trials, PosteriorPredictive(self._belief, trials).below) >= probability
            ) != reaching:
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


def _chance_within(limits: tuple[int, int], trials: int, below: Callable[[int], float]) -> float:
    """P(fewer than S successes, or fewer than F failures)."""
    successes, failures = limits
    if successes + failures > trials:
        return 1.0
    return below(successes) + 1 - below(trials + 1 - failures)


def _chances_below(belief: Beta, last: int) -> list[Floats]:
    """For 0…`last` trials, the chance of fewer successes than each count: from the last, by forgetting trials."""
    table, ramp = [np.concatenate(([0.0], belief.predictive(last).cumsum()))], np.arange(last + 1.0)
    for n in range(last, 0, -1):
        below = table[-1]
        table.append(below[:-1] + (below[1:] - below[:-1]) * (ramp[: n + 1] / n))
    return table[::-1]
