"""What is lost by settling on one of several groups now, and how many more trials would make that bearable."""

from collections.abc import Sequence

import numpy as np

from betadesk.core import progress
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.groups.contrast import EVEN_LADDER
from betadesk.core.groups.log_odds import GAUSS_ORDER, LogOdds
from betadesk.core.groups.measures import stretch
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.counting import first_true, round_sizes
from betadesk.core.numerics.quadrature import panel_rule

MOST_FURTHER_TRIALS = 10**9


def expected_losses(beliefs: Sequence[Distribution], higher_is_better: bool = True) -> Floats:
    """E[best rate − own rate] for each of some independent rates. Under 10⁻¹² it can be 0.

    For the group with the best mean that is ∫ F(x)·(1 − ∏ Fⱼ(x)) dx over the others. They lose their gap to it besides.
    """
    merits = np.array([belief.mean() for belief in beliefs]) * (1 if higher_is_better else -1)
    leader, spreads = int(merits.argmax()), list(map(LogOdds, beliefs))
    knots = np.concatenate((EVEN_LADDER, *(each.knots for each in spreads), *(each.places for each in spreads)))
    t, weights = (each.ravel() for each in panel_rule(np.unique(knots[np.abs(knots) < 200]), GAUSS_ORDER))
    weights = weights * stretch(t) * spreads.pop(leader).beyond(t, upper=not higher_is_better)
    any_better = np.zeros(len(t))
    for rival in progress.each(spreads):
        any_better += (1 - any_better) * rival.beyond(t, upper=higher_is_better)
    return np.asarray(weights @ any_better + (merits[leader] - merits))


def further_trials(beliefs: Sequence[Distribution], bearable: float, higher_is_better: bool = True) -> int | None:
    """In each group, to two digits, until the least expected loss is `bearable`, if every mean stays where it is.

    Each belief stands as the Beta with its mean and SD, and gains those trials in worth. None is past the limit.
    """

    def after(belief: Distribution, trials: int) -> Distribution:
        mean, worth = belief.mean(), belief.effective_sample_size + trials
        return Beta(mean * worth, (1 - mean) * worth) if worth < 1e12 and 0 < mean < 1 else belief

    def is_enough(at: int) -> bool:
        return bool(expected_losses([after(each, sizes[at]) for each in beliefs], higher_is_better).min() <= bearable)

    sizes = round_sizes(MOST_FURTHER_TRIALS, 2)
    at = first_true(is_enough, 0, len(sizes))
    return sizes[at] if at < len(sizes) else None
