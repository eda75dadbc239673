"""The trials needed for an interval no wider than a given width."""

from dataclasses import dataclass

import numpy as np

from betadesk.core.counts import MAX_TRIALS, Counts, check_trials
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution, outside
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.planning.beta_widths import BetaWidths
from betadesk.core.planning.goal import belief_so_far
from betadesk.core.planning.widths import Widths
from betadesk.core.stages import Progress, ticker

_ROUNDING = 1e-9


@dataclass(frozen=True)
class TrialsNeeded:
    """Further trials: the `first` that reach the probability, and the `lasting` number from which all do.

    None means not within the limit on trials. Unless `exact`, not every number up to these has been ruled in or out.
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
        belief, tail, self._most = belief_so_far(prior, counts), outside(level) / 2, MAX_TRIALS - counts.trials
        self._widths = (
            BetaWidths(belief, width, tail)
            if isinstance(belief, Beta) and not belief.is_truncated
            else Widths(belief, width, tail)
        )

    def chance(self, further: int, progress: Progress = None) -> float:
        check_trials(further)
        return float(self._widths.chances([further], ticker(progress))[0])

    def trials_needed(self, probability: float, progress: Progress = None) -> TrialsNeeded:
        if not 0 < probability <= 1:
            raise ValueError("The probability is above 0 and at most 1.")
        first, lasting = self._widths.search(probability - _ROUNDING, self._most, ticker(progress))
        return TrialsNeeded(first, lasting, self._is_exhausted(lasting))

    def _is_exhausted(self, trials: int | None) -> bool:
        return isinstance(self._widths, BetaWidths) or (trials is not None and trials < self._widths.exhausted)

    def curve(self, last: int, progress: Progress = None) -> tuple[Ints, Floats]:
        """Further trials from 0 to about `last`, enough of them to draw, and their chances."""
        trials = self._widths.to_draw(min(last, self._most))
        return np.array(trials), self._widths.chances(trials, ticker(progress))
