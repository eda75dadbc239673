"""The chance of each group's counts when its rate comes from Beta(a, b), for many (a, b) at once."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import digamma, expit, gammaln, xlogy

from betadesk.core.counts import Counts
from betadesk.core.numerics.arrays import Floats
from betadesk.core.stages import Progress, blocks, stage

# Above this, differences of log-gamma functions keep too few digits.
_LARGE = 3e6


def shapes_at(log_odds: Floats, worth: float | Floats) -> tuple[Floats, Floats]:
    """a = μκ and b = (1 − μ)κ, kept from vanishing."""
    log_odds = np.clip(log_odds, -400, 400)
    return worth * expit(log_odds), worth * expit(-log_odds)


def log_kernel_drop(a: Floats, b: Floats, rate: float | Floats, rest: float | Floats) -> Floats:
    """ln of x^a·(1 − x)^b at x = `rate` = 1 − `rest`, over its greatest value. Its terms are small near the peak."""
    total, excess = a + b, b * rate - a * rest
    drop = np.zeros(excess.shape)
    for shape, share, gap in ((a, rate, excess), (b, rest, -excess)):
        shape = np.maximum(shape, 1e-250)
        gains = gap / shape
        logs = np.log1p(np.maximum(gains, -0.99))
        if gains.min() < -0.99:
            np.log(np.maximum(share * total / shape, 1e-320), out=logs, where=gains < -0.99)
        drop += shape * logs
    return drop


def log_kernel_area(a: Floats, b: Floats) -> Floats:
    """ln of B(a, b) over the greatest value of x^a·(1 − x)^b."""
    return _gamma_rest(a) + _gamma_rest(b) - _gamma_rest(a + b)


def _gamma_rest(z: Floats) -> Floats:
    """ln Γ(z) − z·ln z + z."""
    inverse = 1 / np.maximum(z, 100.0)
    rests = 0.5 * np.log(2 * math.pi * inverse) + (1 / 12 - inverse * inverse * (1 / 360)) * inverse
    if z.min() < 100:
        small = z[z < 100]
        rests[z < 100] = gammaln(small) - small * np.log(small) + small
    return np.asarray(rests)


def _log_rises(shapes: Floats, counts: Floats) -> Floats:
    """ln Γ(shape + count)/Γ(shape), with each distinct count worked out once."""
    distinct, places = np.unique(counts, return_inverse=True)
    return np.asarray((gammaln(shapes + distinct) - gammaln(shapes))[:, places])


def _log_peaks(successes: Floats, failures: Floats) -> Floats:
    """ln of the greatest value of x^k·(1 − x)^f."""
    trials = np.maximum(successes + failures, 1)
    return np.asarray(xlogy(successes, successes / trials) + xlogy(failures, failures / trials))


def log_group_chances(a: Floats, b: Floats, successes: Floats, failures: Floats) -> Floats:
    """ln B(a + k, b + f)/B(a, b), up to a term in k and f alone, for a column of shapes and a row of counts."""
    if (a + b).max() + (successes + failures).max() <= _LARGE:
        up, down, both = (_log_rises(*pair) for pair in ((a, successes), (b, failures), (a + b, successes + failures)))
        return up + down - both - _log_peaks(successes, failures)
    new_a, new_b = a + successes, b + failures
    rate, rest = new_a / (new_a + new_b), new_b / (new_a + new_b)
    drops = log_kernel_drop(a, b, rate, rest) + log_kernel_drop(successes, failures, rate, rest)
    return drops + log_kernel_area(new_a, new_b) - log_kernel_area(a, b)


class Likelihood:
    """The product of those chances over all groups."""

    def __init__(self, counts: Sequence[Counts], progress: Progress) -> None:
        self._still_working = stage(progress, 0, 0)
        table = np.array([(seen.successes, seen.failures) for seen in counts if seen.trials], float).reshape(-1, 2)
        self.groups, (self.successes, self.failures) = len(table), table.sum(axis=0).tolist()
        trials = table.sum(axis=1)
        self._most = trials.max(initial=0)
        self._pairs, self._copies = np.unique(table, axis=0, return_counts=True)
        # The log-gamma form separates, so each distinct count is worked out once.
        self._margins = [np.unique(column, return_counts=True) for column in (*table.T, trials)]
        self._log_peak = float(_log_peaks(*table.T).sum())

    def log(self, log_odds: Floats, worth: float) -> Floats:
        a, b = shapes_at(log_odds[:, None], worth)
        logs = np.empty(len(a))
        for rows in blocks(len(a), len(self._pairs), self._still_working):
            if worth + self._most > _LARGE:
                logs[rows] = log_group_chances(a[rows], b[rows], *self._pairs.T) @ self._copies
            else:
                up, down, both = (
                    (gammaln(shape + values) - gammaln(shape)) @ copies
                    for shape, (values, copies) in zip((a[rows], b[rows], np.array(worth)), self._margins, strict=True)
                )
                logs[rows] = up + down - both - self._log_peak
        return logs

    def pulls(self, log_odds: float, worth: float) -> tuple[float, float]:
        """The slopes of `log` against ln a and ln b: the successes and failures that the groups are worth to μ."""
        self._still_working(0)
        rate = 1 / (1 + math.exp(-min(max(log_odds, -400), 400)))
        shapes = worth * rate, worth / (1 + math.exp(min(max(log_odds, -400), 400)))
        up, down = (
            shape * float((digamma(shape + values) - digamma(shape)) @ copies)
            for shape, (values, copies) in zip(shapes, self._margins[:2], strict=True)
        )
        return up, down
