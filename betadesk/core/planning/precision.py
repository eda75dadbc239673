"""The trials needed for an interval no wider than a given width."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from betadesk.core.beta import Beta
from betadesk.core.counts import MAX_TRIALS, Counts, check_trials
from betadesk.core.density import Floats
from betadesk.core.distribution import Distribution, outside
from betadesk.core.planning.goal import belief_so_far
from betadesk.core.planning.widths import BetaWidths, Tick, Widths
from betadesk.core.progress import Progress, stage

_ROUNDING = 1e-12


@dataclass(frozen=True)
class TrialsNeeded:
    """Further trials: the `first` that reach the probability, and the `lasting` number from which all do.

    None means not within the limit on trials. Unless `exact`, not every number has been ruled in or out.
    """

    first: int | None
    lasting: int | None
    exact: bool


class Precision:
    """The chance that, after further trials, the central interval at `level` is no wider than `width`.

    It is the predictive chance of the counts that give such an interval. These change one whole count at a time, so
    the chance rises in a sawtooth.
    """

    def __init__(self, prior: Distribution, counts: Counts, width: float, level: float) -> None:
        if not 0 < width <= 1:
            raise ValueError("The width of an interval is above 0 and at most 1.")
        self._belief, self._most = belief_so_far(prior, counts), MAX_TRIALS - counts.trials
        belief, tail = self._belief, outside(level) / 2
        self._widths = Widths(belief, width, tail)
        if isinstance(belief, Beta) and not belief.is_bounded:
            self._widths = BetaWidths(belief, width, tail)

    def chance(self, further: int, progress: Progress = None) -> float:
        check_trials(further)
        return self._widths.chance(further, _ticker(progress))

    def trials_needed(self, probability: float, progress: Progress = None) -> TrialsNeeded:
        if not 0 < probability <= 1:
            raise ValueError("The probability is above 0 and at most 1.")
        first, lasting = self._widths.search(probability - _ROUNDING, self._most, _ticker(progress))
        return TrialsNeeded(first, lasting, isinstance(self._widths, BetaWidths))

    def curve(
        self, last: int, points: int | None = None, progress: Progress = None
    ) -> tuple[NDArray[np.int64], Floats]:
        """Further trials from 0 to `last` and their chances: all of them if they are few, else evenly spread."""
        check_trials(last)
        last, widths = min(last, self._most), self._widths
        points = points or (40 if not isinstance(widths, BetaWidths) else 301 if last <= 300 else 100)
        trials = np.unique(np.linspace(0, last, points).round().astype(np.int64))
        if isinstance(widths, BetaWidths) and len(trials) == last + 1:
            return trials, widths.every_chance(last, progress)
        steps = list(enumerate(trials.tolist()))
        return trials, np.array([self.chance(n, stage(progress, i / len(steps), i / len(steps))) for i, n in steps])


def _ticker(progress: Progress) -> Tick:
    """Progress for a search of unknown length, which creeps towards 1."""
    ticks = 0

    def tick() -> None:
        nonlocal ticks
        ticks += 1
        if progress:
            progress(ticks / (ticks + 1000))

    return tick
