"""Beliefs and evidence at many points of a sequence at once, and models of how the sequence came about."""

import math
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, xlog1py, xlogy

from betadesk.core.beta import Beta
from betadesk.core.chances import log_choose, log_cut_chances
from betadesk.core.counts import Counts
from betadesk.core.density import Floats, Ints
from betadesk.core.distribution import Distribution, outside
from betadesk.core.point import Point
from betadesk.core.quantiles import quantiles

_BLOCK = 20_000
# An order counts as sorted if chance would produce it less often than this.
_SORTED_BELOW = 1e-3

Progress = Callable[[float], None]


class Model(NamedTuple):
    log_evidence: float
    """Of the outcomes in their order."""
    next_success: float


def log_orders(counts: Counts) -> float:
    """ln C(n, k): the number of sequences that have these counts."""
    return max(float(log_choose(np.array([float(counts.successes)]), counts.trials)[0]), 0.0)


def log_sequence_evidence(
    prior: Distribution, successes: Ints, trials: Ints, progress: Progress = lambda fraction: None
) -> Floats:
    """ln of the chance of one particular sequence with each of these counts: B(α + k, β + n − k)/B(α, β) for a Beta."""
    terms = (math.log(weight) + _leaf_evidence(leaf, successes, trials, progress) for weight, leaf in prior.leaves())
    return reduce(np.logaddexp, terms)


def posterior_means(prior: Distribution, successes: Ints, trials: Ints, progress: Progress = lambda _: None) -> Floats:
    """The chance of one more success after each of these counts. It is 0 after counts that are impossible."""
    if isinstance(prior, Beta) and not prior.is_bounded:
        return (prior.alpha + successes) / (prior.alpha + prior.beta + trials)
    before = log_sequence_evidence(prior, successes, trials, progress)
    after = log_sequence_evidence(prior, successes + 1, trials + 1, progress)
    return np.minimum(np.exp(after - np.maximum(before, -1e300)), 1.0)


def central_intervals(prior: Beta, successes: Ints, trials: Ints, level: float) -> tuple[Floats, Floats]:
    """Those of an uncut Beta's posteriors."""
    alphas, betas = prior.alpha + successes.astype(float), prior.beta + (trials - successes).astype(float)
    tail = outside(level) / 2
    return quantiles(alphas, betas, tail), quantiles(alphas, betas, 1 - tail)


def steady_rate(prior: Distribution, outcomes: Ints) -> Model:
    """All outcomes share one rate."""
    counts = np.array([outcomes.sum()]), np.array([len(outcomes)])
    return Model(float(log_sequence_evidence(prior, *counts)[0]), float(posterior_means(prior, *counts)[0]))


def changing_rate(prior: Distribution, outcomes: Ints, progress: Progress) -> tuple[Model, Floats]:
    """Two independent rates, and a change that is equally likely after any trial but the last.

    Also gives the probability of each of those places.
    """
    early, length = outcomes.cumsum()[:-1], np.arange(1, len(outcomes))
    late, rest = int(outcomes.sum()) - early, len(outcomes) - length
    logs = log_sequence_evidence(prior, early, length, lambda done: progress(done / 4))
    logs += log_sequence_evidence(prior, late, rest, lambda done: progress((1 + done) / 4))
    top = float(logs.max())
    places = np.exp(np.maximum(logs - top, -700))
    total = float(places.sum())
    places /= total
    next_success = float((places * posterior_means(prior, late, rest, lambda done: progress((1 + done) / 2))).sum())
    return Model(top + math.log(total / len(places)), next_success), places


def dependent_outcomes(prior: Distribution, outcomes: Ints) -> Model:
    """A Markov chain: independent rates for the first trial, after a failure, and after a success."""
    after_success = int(outcomes[:-1].sum())
    both = int(np.count_nonzero(outcomes[1:] & outcomes[:-1]))
    successes = np.array([int(outcomes[1:].sum()) - both, both, outcomes[0]])
    trials = np.array([len(outcomes) - 1 - after_success, after_success, 1])
    evidence = log_sequence_evidence(prior, successes, trials).sum()
    return Model(float(evidence), float(posterior_means(prior, successes, trials)[outcomes[-1]]))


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


def _leaf_evidence(leaf: Beta | Point, successes: Ints, trials: Ints, progress: Progress) -> Floats:
    failures = trials - successes
    if isinstance(leaf, Point):
        return np.asarray(xlogy(successes, leaf.value) + xlog1py(failures, -leaf.value))
    if leaf.is_bounded:
        return _cut_evidence(leaf, successes, trials, progress)
    if len(trials) > _BLOCK and trials.max() <= 2 * len(trials):
        # With this many counts, tables of rising factorials are five times as quick as the Beta function.
        return _log_rising(leaf.alpha, successes) + _log_rising(leaf.beta, failures) - _log_rising(leaf.worth, trials)
    return np.asarray(betaln(leaf.alpha + successes, leaf.beta + failures) - betaln(leaf.alpha, leaf.beta))


def _log_rising(start: float, lengths: Ints) -> Floats:
    """ln of start·(start + 1)···(start + length − 1)."""
    table = np.zeros(int(lengths.max()) + 1)
    np.log(start + np.arange(len(table) - 1)).cumsum(out=table[1:])
    return table[lengths]


def _cut_evidence(leaf: Beta, successes: Ints, trials: Ints, progress: Progress) -> Floats:
    logs = np.zeros(len(trials))
    for start in range(0, len(trials), _BLOCK):
        progress(start / len(trials))
        k, n = successes[start : start + _BLOCK].astype(float), trials[start : start + _BLOCK]
        logs[start : start + _BLOCK] = log_cut_chances(leaf, k, n) - log_choose(k, n)
    return logs
