"""The goal of showing that a rate is above, or below, a target."""

from dataclasses import dataclass

from betadesk.core.counts import Counts, check_trials
from betadesk.core.distributions import beta_binomial
from betadesk.core.distributions.distribution import ContradictionError, Distribution, ImproperError
from betadesk.core.distributions.point import Point
from betadesk.core.lots import counts_within
from betadesk.core.numerics.counting import first_true
from betadesk.core.posterior_predictive import PosteriorPredictive


@dataclass(frozen=True)
class Goal:
    """Met when P(rate > target), or P(rate < target) if not `above`, exceeds the certainty.

    A favourable outcome is a success if `above`, and otherwise a failure. Under any prior, one more can only help.
    """

    prior: Distribution
    target: float
    certainty: float
    above: bool

    def __post_init__(self) -> None:
        if not 0 <= self.target <= 1:
            raise ValueError("The target is a rate between 0 and 1.")
        if not 0 < self.certainty < 1:
            raise ValueError("The certainty lies strictly between 0 and 1.")

    def favourable(self, counts: Counts) -> int:
        return counts.successes if self.above else counts.failures

    def is_met(self, favourable: int, trials: int) -> bool:
        try:
            belief = self.prior.update(Counts(favourable if self.above else trials - favourable, trials))
        except ContradictionError:
            # These counts cannot happen; this answer keeps the rule monotone for searches.
            return all(self._convinces(component) for _, component in self.prior.flattened())
        # An improper posterior stands for its limit, in which the rate is at one edge or, with no trials, at either.
        return self._convinces(
            belief if belief.is_proper else Point(belief.mean() if trials else float(not self.above))
        )

    def _convinces(self, belief: Distribution) -> bool:
        return (belief.sf(self.target) if self.above else belief.mass_below(self.target)) > self.certainty


@dataclass(frozen=True)
class LotGoal(Goal):
    """The same for the rate in a lot of this `size`. Its counts are whole, so ties are common: one meets the goal."""

    size: int

    def is_met(self, favourable: int, trials: int) -> bool:
        counts, unseen = Counts(favourable if self.above else trials - favourable, trials), self.size - trials
        first, last = counts_within(self.target, self.target, self.size)
        # The goal is missed if the unseen items hold fewer favourable ones than this.
        needed = (last + 1 if self.above else self.size - first + 1) - favourable
        if not 0 < needed <= unseen:
            return needed <= 0
        try:
            belief = self.prior.update(counts)
        except ContradictionError:
            return super().is_met(favourable, trials)
        if shapes := belief.plain_shapes:
            doubt = float(beta_binomial.below(needed, unseen, *(shapes if self.above else shapes[::-1]))[0])
        else:
            rest = PosteriorPredictive(belief, unseen, most_listed=200)
            doubt = rest.below(needed) if self.above else rest.at_least(unseen + 1 - needed)
        return doubt <= (1 - self.certainty) * beta_binomial.TIE


def belief_so_far(prior: Distribution, counts: Counts) -> Distribution:
    belief = prior.update(counts)
    if not belief.is_proper:
        raise ImproperError("Planning with an improper prior needs at least one success and one failure so far.")
    return belief


def trials_left(counts: Counts, total: int) -> int:
    check_trials(total)
    if total < counts.trials:
        raise ValueError(f"There are already {counts.trials:,} trials, which is more than the {total:,} planned.")
    return total - counts.trials


def chance_of_success(
    prior: Distribution, counts: Counts, total: int, target: float, certainty: float, *, above: bool = True
) -> float:
    """The chance that P(rate > target), or P(rate < target), exceeds `certainty` once `total` trials are in.

    This is the predictive probability of Lee and Liu (2008).
    """
    goal, belief, left = Goal(prior, target, certainty, above), belief_so_far(prior, counts), trials_left(counts, total)
    needed = first_true(lambda more: goal.is_met(goal.favourable(counts) + more, total), 0, left + 1)
    predictive = PosteriorPredictive(belief, left)
    return predictive.at_least(needed) if above else predictive.below(left + 1 - needed)
