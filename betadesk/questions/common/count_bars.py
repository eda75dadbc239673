"""How the chances of a count are drawn."""

import math

import numpy as np

from betadesk.core import Floats, Ints, PosteriorPredictive

MOST_BARS = 120
_CURVE_POINTS = 240
_AROUND_A_SPIKE = np.linspace(-4, 4, 17)


class CountBars:
    """Of the successes that are predicted, plus any that have been `found`. Those in `reach` are worth showing."""

    def __init__(self, prediction: PosteriorPredictive, found: int = 0) -> None:
        self._prediction, self._found = prediction, found
        low, high = prediction.reach()
        self.reach, self.whole = (found + low, found + high), (found, found + prediction.trials)

    def sample(self, within: tuple[int, int], low: float, high: float) -> tuple[Floats, Floats, Floats]:
        """A bar for each count or, where those would be too thin, for each run of counts."""
        first = max(math.floor(low), within[0], self.whole[0])
        last = min(math.ceil(high), within[1], self.whole[1])
        counts = (
            np.arange(first, last + 1)
            if high - low <= MOST_BARS or last < first
            else self._spread(first, last, low, high)
        )
        edges = np.concatenate([counts[:1] - 0.5, (counts[1:] + counts[:-1]) / 2, counts[-1:] + 0.5])
        return edges[:-1], edges[1:], self._prediction.exactly(counts - self._found) if len(counts) else edges

    def _spread(self, first: int, last: int, low: float, high: float) -> Ints:
        trials = self._prediction.trials
        places = [np.array([first, last]), np.linspace(low, high, _CURVE_POINTS)]
        if high - low > 2 * (self.reach[1] - self.reach[0]):
            places.append(np.linspace(*self.reach, _CURVE_POINTS))
        # An exact value makes a spike that even steps would miss.
        places += (
            self._found + trials * rate + math.sqrt(trials * rate * (1 - rate)) * _AROUND_A_SPIKE
            for rate in self._prediction.belief.atoms()
        )
        return np.unique(np.clip(np.concatenate(places), first, last).round().astype(np.int64))
