"""The trials needed for an interval no wider than a given width."""

from dataclasses import dataclass

import numpy as np

from betadesk.core import progress
from betadesk.core.counts import MAX_TRIALS, Counts, check_trials
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution, outside
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.planning.beta_widths import BetaWidths
from betadesk.core.planning.general_widths import GeneralWidths
from betadesk.core.planning.goal import belief_so_far
from betadesk.core.planning.lot_widths import LotWidths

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

    Their successes are binomial at the true `rate`. The counts that give such an interval change one at a time, so the
    chance rises in a sawtooth (Chernick and Liu, 2002). With the size of a `lot` they are hypergeometric, the interval
    is that of the lot's rate, and the prior has to be a plain Beta.
    """

    def __init__(
        self, prior: Distribution, counts: Counts, width: float, level: float, rate: float, lot: int | None = None
    ) -> None:
        if not 0 < width <= 1:
            raise ValueError("The width of an interval is above 0 and at most 1.")
        if not 0 <= rate <= 1:
            raise ValueError("A true rate lies between 0 and 1.")
        outside(level)
        belief, self._most = belief_so_far(prior, counts), (lot or MAX_TRIALS) - counts.trials
        self._widths: BetaWidths | GeneralWidths
        if shapes := belief.plain_shapes:
            self._widths = (
                LotWidths(Beta(*shapes), counts, lot, width, level, rate)
                if lot
                else BetaWidths(shapes, width, level, rate)
            )
        elif lot:
            raise ValueError("The precision in a lot is planned under a plain Beta.")
        else:
            self._widths = GeneralWidths(belief, width, level, rate)

    def chance(self, further: int) -> float:
        check_trials(further)
        return float(self._widths.chances([further])[0])

    def trials_needed(self, probability: float) -> TrialsNeeded:
        if not 0 < probability <= 1:
            raise ValueError("The probability is above 0 and at most 1.")
        with progress.stage(0, 0):
            return TrialsNeeded(*self._widths.search(probability - _ROUNDING, self._most), self._widths.is_exact)

    def curve(self, last: int) -> tuple[Ints, Floats]:
        """Further trials from 0 to about `last`, enough of them to draw, and their chances."""
        trials = self._widths.to_draw(min(last, self._most))
        return np.array(trials), self._widths.chances(trials)
