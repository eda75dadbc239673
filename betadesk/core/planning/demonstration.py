"""The fewest trials that show a rate to be beyond a target, if few enough of them go the wrong way."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincc

from betadesk.core import progress
from betadesk.core.counts import MAX_TRIALS, Counts
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.beta_binomial import hypergeometric_below
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.lots import counts_within
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.counting import first_true
from betadesk.core.numerics.incomplete import lower_tails
from betadesk.core.planning.goal import Goal, LotGoal, belief_so_far


@dataclass(frozen=True)
class Demonstration:
    """Pass with at most `contrary` contrary outcomes in `trials`. Both include those `seen`; None means never.

    `classical_trials` is the least number for which the exact one-sided binomial test passes
    (Clopper and Pearson, 1934), or the hypergeometric one for a `lot` of known size.
    """

    contrary: int
    trials: int | None
    classical_trials: int | None
    seen: Counts
    above: bool
    lot: int | None = None

    def chance_of_passing(self, rates: Floats) -> Floats:
        """The chance, at each true rate, that the trials to come stay within the allowance.

        A lot holds the contrary outcomes that the rate gives it, rounded up, as far as those seen allow.
        """
        rates = np.asarray(rates, dtype=float)
        if self.trials is None:
            return np.zeros(rates.shape)
        found = self.seen.failures if self.above else self.seen.successes
        allowed = self.contrary - found
        needed = self.trials - self.seen.trials - allowed
        if needed <= 0:
            return np.ones(rates.shape)
        if self.lot:
            ends = np.array([counts_within(rate, rate, self.lot) for rate in rates.tolist()])
            unseen = self.lot - self.seen.trials
            left = np.clip((self.lot - ends[:, 1] if self.above else ends[:, 0]) - found, 0, unseen)
            return hypergeometric_below(allowed + 1, self.trials - self.seen.trials, left, unseen)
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
    lot: int | None = None,
    fewest: int = 0,
) -> tuple[Demonstration, ...]:
    """The plans that allow 0, 1, … `plans` − 1 contrary outcomes more than have been seen, or than `fewest`."""
    belief_so_far(prior, counts)
    # The exact test is the same rule under a prior of one contrary outcome.
    goal, classical = (
        LotGoal(belief, target, certainty, above, lot) if lot else Goal(belief, target, certainty, above)
        for belief in (prior, Beta(0, 1) if above else Beta(1, 0))
    )
    favourable, most = goal.favourable(counts), lot or MAX_TRIALS

    def plan(contrary: int) -> Demonstration:
        trials = _least(lambda n: goal.is_met(n - contrary, n), favourable + contrary, most)
        exact = _least(lambda n: classical.is_met(n - contrary, n), max(favourable, 1) + contrary, most)
        return Demonstration(contrary, trials, exact, counts, above, lot)

    first = max(counts.trials - favourable, fewest)
    return tuple(plan(first + more) for more in progress.each(range(plans)))


def _least(passes: Callable[[int], bool], start: int, most: int) -> int | None:
    low, step = start, 32
    while low <= most:
        high = min(low + step, most)
        if passes(high):
            return first_true(passes, low, high)
        low, step = high + 1, 8 * step
    return None
