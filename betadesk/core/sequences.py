"""Beliefs and evidence at many points of a sequence at once, and models of how the sequence came about."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from betadesk.core.beta import Beta
from betadesk.core.chances import log_choose
from betadesk.core.counts import Counts
from betadesk.core.density import Floats, Ints
from betadesk.core.distribution import Distribution, outside
from betadesk.core.many_counts import ManyCounts
from betadesk.core.progress import Progress, reporting
from betadesk.core.quantiles import quantiles

_BLOCK = 16_384
# An order counts as sorted if chance would produce it less often than this.
_SORTED_BELOW = 1e-3


class Model(NamedTuple):
    log_evidence: float
    """Of the outcomes in their order."""
    next_success: float


def log_orders(counts: Counts) -> float:
    """ln C(n, k): the number of sequences that have these counts."""
    return max(float(log_choose(np.array([float(counts.successes)]), counts.trials)[0]), 0.0)


def log_sequence_evidence(prior: Distribution, successes: Ints, trials: Ints) -> Floats:
    """ln of the chance of one particular sequence with these counts: B(α + k, β + n − k)/B(α, β) for a Beta."""
    return ManyCounts(prior).log_evidence(successes, trials)


def posterior_means(prior: Distribution, successes: Ints, trials: Ints) -> Floats:
    """The chance of one more success after each of these counts."""
    return ManyCounts(prior).means(successes, trials)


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
    running, count = outcomes.cumsum(), len(outcomes)
    total = int(running[-1])
    many = ManyCounts(prior, Counts(total, count) if count > _BLOCK else None)
    logs, nexts = np.empty(count - 1), np.empty(count - 1)
    for start in reporting(range(0, count - 1, _BLOCK), progress):
        block = slice(start, min(start + _BLOCK, count - 1))
        early, length = running[block], np.arange(block.start + 1, block.stop + 1)
        late, nexts[block] = many.log_evidence_and_means(total - early, count - length)
        logs[block] = many.log_evidence(early, length) + late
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
