"""Beliefs and evidence at many points of a sequence at once, and models of how the sequence came about."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from betadesk.core import progress
from betadesk.core.counts import Counts
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.numerics.arrays import Amounts, Floats, Ints
from betadesk.core.numerics.density import log_choose

_STEP_COST = 3
# An order counts as sorted if chance would produce it less often than this.
_SORTED_BELOW = 1e-3


class Model(NamedTuple):
    log_evidence: float
    """Of the outcomes in their order."""
    next_success: float


def log_orders(counts: Counts) -> float:
    """ln C(n, k): the number of sequences that have these counts."""
    return max(float(log_choose(np.array([float(counts.successes)]), counts.trials)[0]), 0.0)


def posterior_means(prior: Distribution, successes: Amounts, trials: Amounts) -> Floats:
    return prior.after_each(successes, trials - successes)[1]


def posterior_intervals(
    prior: Distribution, successes: Amounts, trials: Amounts, level: float
) -> tuple[Floats, Floats]:
    """The lower and the upper ends of the central intervals."""
    return prior.central_intervals_after(successes, trials - successes, level)


def log_bayes_factors(first: Distribution, second: Distribution, successes: Amounts, trials: Amounts) -> Floats:
    """Of the first belief against the second, after each of these counts."""
    return first.log_evidences(successes, trials - successes) - second.log_evidences(successes, trials - successes)


def first_crossing(
    first: Distribution, second: Distribution, successes: Ints, trials: Ints, log_threshold: float
) -> int | None:
    """The first of these running totals at which the Bayes factor reaches the threshold, in either direction."""
    for steps in progress.blocks(len(trials), _STEP_COST):
        with progress.stage(steps.start / len(trials), steps.start / len(trials)):
            crossed = np.abs(log_bayes_factors(first, second, successes[steps], trials[steps])) >= log_threshold - 1e-12
        if crossed.any():
            return int(steps.start + crossed.argmax())
    return None


def steady_rate(prior: Distribution, outcomes: Ints) -> Model:
    """All outcomes share one rate."""
    successes = np.array([outcomes.sum()])
    logs, means = prior.after_each(successes, len(outcomes) - successes)
    return Model(float(logs[0]), float(means[0]))


def changing_rate(prior: Distribution, outcomes: Ints) -> tuple[Model, Floats]:
    """Two independent rates, and a change that is equally likely after any trial but the last (Smith, 1975).

    Also gives the probability of each of those places.
    """
    successes = outcomes.cumsum()
    failures = np.arange(1, len(outcomes) + 1) - successes
    logs, nexts = np.empty((2, len(outcomes) - 1))
    for steps in progress.blocks(len(logs), _STEP_COST):
        k, f = successes[:-1][steps], failures[:-1][steps]
        with progress.stage(steps.start / len(logs), steps.start / len(logs)):
            late, nexts[steps] = prior.after_each(successes[-1] - k, failures[-1] - f)
            logs[steps] = prior.log_evidences(k, f) + late
    top = float(logs.max())
    places = np.exp(np.maximum(logs - top, -700, out=logs), out=logs)
    whole = float(places.sum())
    places /= whole
    return Model(top + math.log(whole / len(places)), float(np.einsum("i,i", places, nexts))), places


def log_change_factors(prior: Distribution, successes: Amounts, trials: Amounts) -> Floats:
    """For batches: the log Bayes factor of a change after each but the last, against one steady rate."""
    k, f = successes.cumsum(), (trials - successes).cumsum()
    logs = np.empty(len(k) - 1)
    for steps in progress.blocks(len(logs), _STEP_COST):
        early = k[:-1][steps], f[:-1][steps]
        with progress.stage(steps.start / len(logs), steps.start / len(logs)):
            logs[steps] = prior.log_evidences(*early) + prior.log_evidences(k[-1] - early[0], f[-1] - early[1])
    return np.asarray(logs - prior.log_evidences(k[-1:], f[-1:]))


def dependent_outcomes(prior: Distribution, outcomes: Ints) -> Model:
    """A Markov chain: independent rates for the first trial, after a failure, and after a success."""
    after_success = int(outcomes[:-1].sum())
    both = int(np.count_nonzero(outcomes[1:] & outcomes[:-1]))
    successes = np.array([int(outcomes[1:].sum()) - both, both, outcomes[0]])
    trials = np.array([len(outcomes) - 1 - after_success, after_success, 1])
    logs, means = prior.after_each(successes, trials - successes)
    return Model(float(logs.sum()), float(means[outcomes[-1]]))


def looks_sorted(outcomes: Ints, groups: NDArray[np.int32]) -> bool:
    """Whether the outcome switches at most once within each stretch of one group, beyond what chance explains."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    switches = np.diff(outcomes, prepend=outcomes[0]) != 0
    switches[starts] = False
    if np.add.reduceat(switches.astype(np.int64), starts).max() > 1:
        return False
    successes, trials = np.add.reduceat(outcomes, starts), np.diff(starts, append=len(outcomes))
    # Two of a stretch's orders are sorted, one each way.
    rarity = np.maximum(log_choose(successes.astype(float), trials) - math.log(2), 0).sum()
    return bool(rarity > -math.log(_SORTED_BELOW))
