"""One prior, updated with many counts at once."""

import math

import numpy as np
from scipy.special import betaln, xlog1py, xlogy

from betadesk.core.beta import Beta
from betadesk.core.chances import log_choose, log_cut_chances
from betadesk.core.counts import Counts
from betadesk.core.density import Floats, Ints
from betadesk.core.distribution import Distribution
from betadesk.core.hypotheses import log_share
from betadesk.core.point import Point

_LOG_OF_NOTHING = -1e300


class ManyCounts:
    """Evidence is that of one particular sequence. Given the `most` that the counts will reach, Betas use tables of
    rising factorials, which for a million counts are ten times as quick as the Beta function."""

    def __init__(self, prior: Distribution, most: Counts | None = None) -> None:
        self._leaves = prior.leaves()
        uncut = (Beta(leaf.alpha, leaf.beta) for _, leaf in self._leaves if isinstance(leaf, Beta))
        self._tables = {
            beta: (
                _rising(beta.alpha, most.successes),
                _rising(beta.beta, most.failures),
                _rising(beta.worth, most.trials),
            )
            for beta in uncut
            if most and beta.is_proper
        }

    def log_evidence(self, successes: Ints, trials: Ints) -> Floats:
        return self._weighed(self._logs(successes, trials))[0]

    def means(self, successes: Ints, trials: Ints) -> Floats:
        """An uncut Beta needs no evidence for this, so it may be improper."""
        leaf = self._leaves[0][1]
        if len(self._leaves) == 1 and isinstance(leaf, Beta) and not leaf.is_bounded:
            return _beta_means(leaf, successes, trials)
        return self.log_evidence_and_means(successes, trials)[1]

    def log_evidence_and_means(self, successes: Ints, trials: Ints) -> tuple[Floats, Floats]:
        logs = self._logs(successes, trials)
        evidence, shares = self._weighed(logs)
        means = np.zeros(len(trials))
        for (_, leaf), log, share in zip(self._leaves, logs, shares, strict=True):
            if isinstance(leaf, Point):
                means += share * leaf.value
            elif leaf.is_bounded and not _is_clear_of_bounds(leaf, successes, trials):
                means += share * np.minimum(np.exp(self._log(leaf, successes + 1, trials + 1) - log), 1)
            else:
                means += share * _beta_means(leaf, successes, trials)
        return evidence, means

    def _logs(self, successes: Ints, trials: Ints) -> list[Floats]:
        return [self._log(leaf, successes, trials) for _, leaf in self._leaves]

    def _weighed(self, logs: list[Floats]) -> tuple[Floats, list[float] | Floats]:
        """The log evidence of the whole, and each leaf's share of it."""
        if len(logs) == 1:
            return logs[0], [1.0]
        terms = np.array([log + math.log(weight) for log, (weight, _) in zip(logs, self._leaves, strict=True)])
        top = terms.max(axis=0)
        shares = np.exp(np.maximum(terms - np.maximum(top, _LOG_OF_NOTHING), -700))
        total = shares.sum(axis=0)
        return top + np.log(total), shares / total

    def _log(self, leaf: Beta | Point, successes: Ints, trials: Ints) -> Floats:
        failures = trials - successes
        if isinstance(leaf, Point):
            if 0 < leaf.value < 1:
                return np.asarray(successes * math.log(leaf.value) + failures * math.log1p(-leaf.value))
            return np.asarray(xlogy(successes, leaf.value) + xlog1py(failures, -leaf.value))
        if leaf.is_bounded and not _is_clear_of_bounds(leaf, successes, trials):
            return log_cut_chances(leaf, successes.astype(float), trials) - log_choose(successes.astype(float), trials)
        if leaf.is_bounded:
            uncut = Beta(leaf.alpha, leaf.beta)
            return self._log(uncut, successes, trials) - log_share(uncut, leaf)
        if tables := self._tables.get(leaf):
            return np.asarray(tables[0][successes] + tables[1][failures] - tables[2][trials])
        return np.asarray(betaln(leaf.alpha + successes, leaf.beta + failures) - betaln(leaf.alpha, leaf.beta))


def _is_clear_of_bounds(prior: Beta, successes: Ints, trials: Ints) -> bool:
    """Whether the bounds cut nothing off any of these posteriors: a tail beyond t is under exp(−2(α + β + 1)t²)."""
    if not (len(trials) and prior.alpha and prior.beta):
        return False
    means = _beta_means(prior, successes, trials)
    gap = min(means.min() - prior.low if prior.low else 1, prior.high - means.max() if prior.high < 1 else 1)
    return bool(gap > 0 and 2 * trials.min() * gap**2 > 40)


def _beta_means(prior: Beta, successes: Ints, trials: Ints) -> Floats:
    return np.asarray((prior.alpha + successes) / (prior.alpha + prior.beta + trials))


def _rising(start: float, longest: int) -> Floats:
    """ln of start·(start + 1)···(start + length − 1), for each length from 0."""
    table = np.arange(-1.0, longest)
    table += start
    table[0] = 1
    np.log(table, out=table).cumsum(out=table)
    return table
