"""The fewest trials that show a rate to be beyond a target, if few enough of them go the wrong way."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincc

from betadesk.core import progress
from betadesk.core.counts import MAX_TRIALS, Counts
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.counting import first_true
from betadesk.core.numerics.incomplete import lower_tails
from betadesk.core.planning.goal import Goal, belief_so_far


@dataclass(frozen=True)
class Demonstration:
    """Pass with at most `contrary` contrary outcomes in `trials`. Both include those `seen`; None means never.

    `classical_trials` is the least number for which the exact one-sided binomial test passes
    (Clopper and Pearson, 1934).
    """

    contrary: int
    trials: int | None
    classical_trials: int | None
    seen: Counts
    above: bool

    def chance_of_passing(self, rates: Floats) -> Floats:
        """The binomial chance, at each true rate, that the trials to come stay within the allowance."""
        rates = np.asarray(rates, dtype=float)
        if self.trials is None:
            return np.zeros(rates.shape)
        allowed = self.contrary - (self.seen.failures if self.above else self.seen.successes)
        needed = self.trials - self.seen.trials - allowed
        if needed <= 0:
            return np.ones(rates.shape)
        return np.asarray(
            lower_tails(needed, allowed + 1, rates) if self.above else betaincc(allowed + 1, needed, rates)
        )


def demonstrations(
    prior: Distribution,
    counts: Counts,
    target: float,
    certainty: float,
    plans: int = 6,
    *,
    above: bool = True,
) -> tuple[Demonstration, ...]:
    """The plans that allow 0, 1, … `plans` − 1 contrary outcomes more than have been seen."""
    belief_so_far(prior, counts)
    goal = Goal(prior, target, certainty, above)
    # The exact binomial test is the same rule under a prior of one contrary outcome.
    classical = Goal(Beta(0, 1) if above else Beta(1, 0), target, certainty, above)
    favourable = goal.favourable(counts)

    def plan(contrary: int) -> Demonstration:
        trials = _least(lambda n: goal.is_met(n - contrary, n), favourable + contrary)
        exact = _least(lambda n: classical.is_met(n - contrary, n), max(favourable, 1) + contrary)
        return Demonstration(contrary, trials, exact, counts, above)

    return tuple(plan(counts.trials - favourable + more) for more in progress.each(range(plans)))


def _least(passes: Callable[[int], bool], start: int) -> int | None:
    low, step = start, 32
    while low <= MAX_TRIALS:
        high = min(low + step, MAX_TRIALS)
        if passes(high):
            return first_true(passes, low, high)
        low, step = high + 1, 8 * step
    return None
