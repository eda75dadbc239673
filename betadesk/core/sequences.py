"""Beliefs and evidence at many points of a sequence at once, and models of how the sequence came about."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from betadesk.core.counts import Counts
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.many.along_path import along_path
from betadesk.core.many.chances import Amounts, log_choose
from betadesk.core.many.intervals import central_intervals
from betadesk.core.many.updates import ManyCounts
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.stages import Progress, blocks

_EARLY = 1000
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
    return ManyCounts(prior, successes, trials).means()


def posterior_intervals(
    prior: Distribution, successes: Amounts, trials: Amounts, level: float
) -> tuple[Floats, Floats]:
    """The lower and the upper ends of the central intervals."""
    return central_intervals(ManyCounts(prior, successes, trials), level)


def log_bayes_factors(first: Distribution, second: Distribution, successes: Amounts, trials: Amounts) -> Floats:
    """Of the first belief against the second, after each of these counts."""
    successes = np.clip(successes, 0, trials)
    return ManyCounts(first, successes, trials).log_evidence() - ManyCounts(second, successes, trials).log_evidence()


def first_crossing(
    first: Distribution,
    second: Distribution,
    successes: Ints,
    trials: Ints,
    log_threshold: float,
    progress: Progress = None,
) -> int | None:
    """The first of these running totals at which the Bayes factor reaches the threshold, in either direction."""
    # A crossing usually comes early.
    for part in (slice(0, _EARLY), slice(_EARLY, None)):
        k, n = successes[part], trials[part]
        (rough,) = along_path(lambda *counts: [log_bayes_factors(first, second, *counts)], k, n, progress)
        near = np.flatnonzero(np.abs(rough) > log_threshold - 0.01)
        for steps in (near[block] for block in blocks(len(near), 30, progress)):
            crossed = np.abs(log_bayes_factors(first, second, k[steps], n[steps])) >= log_threshold - 1e-12
            if crossed.any():
                return int(part.start + steps[crossed.argmax()])
    return None


def steady_rate(prior: Distribution, outcomes: Ints) -> Model:
    """All outcomes share one rate."""
    updated = ManyCounts(prior, np.array([outcomes.sum()]), np.array([len(outcomes)]))
    return Model(float(updated.log_evidence()[0]), float(updated.means()[0]))


def changing_rate(prior: Distribution, outcomes: Ints, progress: Progress = None) -> tuple[Model, Floats]:
    """Two independent rates, and a change that is equally likely after any trial but the last.

    Also gives the probability of each of those places.
    """
    running, count = outcomes.cumsum(), len(outcomes)
    total = int(running[-1])

    def evidence_and_next(successes: Amounts, trials: Amounts) -> list[Floats]:
        early = ManyCounts(prior, np.clip(successes, 0, trials), trials)
        late = ManyCounts(prior, np.clip(total - successes, 0, count - trials), count - trials)
        return [early.log_evidence() + late.log_evidence(), late.means()]

    logs, nexts = along_path(evidence_and_next, running[:-1], np.arange(1, count), progress)
    top = float(logs.max())
    places = np.exp(np.maximum(logs - top, -700, out=logs), out=logs)
    whole = float(places.sum())
    places /= whole
    return Model(top + math.log(whole / len(places)), float(np.einsum("i,i", places, nexts))), places


def dependent_outcomes(prior: Distribution, outcomes: Ints) -> Model:
    """A Markov chain: independent rates for the first trial, after a failure, and after a success."""
    after_success = int(outcomes[:-1].sum())
    both = int(np.count_nonzero(outcomes[1:] & outcomes[:-1]))
    successes = np.array([int(outcomes[1:].sum()) - both, both, outcomes[0]])
    trials = np.array([len(outcomes) - 1 - after_success, after_success, 1])
    updated = ManyCounts(prior, successes, trials)
    return Model(float(updated.log_evidence().sum()), float(updated.means()[outcomes[-1]]))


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
