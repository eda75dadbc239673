"""Under any belief: which of the likely outcomes of further trials give a narrow enough interval.

The width can rise and fall several times with the count, so counts are probed: for many numbers of trials at once,
and more closely wherever the verdict could change between two probes.
"""

import numpy as np

from betadesk.core.distributions.distribution import Distribution
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.incomplete import binomial_below

_SPREADS = np.array([-6, -4, -2.4, -1.2, 0, 1.2, 2.4, 4, 6])
_SPLITS = np.arange(1, 5) / 5
# With 2, trying every count still showed a missed stretch under about 1 prior in 200.
_CAUTION = 4
_TOO_FEW_FOR_A_PACE = 30


def chances_of_narrow(belief: Distribution, trials: Floats, width: float, level: float, rate: float) -> Floats:
    """For each of these rising numbers of trials, whose successes are binomial at `rate`."""

    def probe(n: Floats, k: Floats) -> Floats:
        """Rows of trials, successes, and the two ends of the interval."""
        # Posteriors that are alike share their panels if they are neighbours.
        order = np.lexsort((k / (n + 1), np.sqrt(n) // 0.75))
        return np.array([n[order], k[order], *belief.central_intervals_after(k[order], (n - k)[order], level)])

    spreads = np.sqrt(trials * rate * (1 - rate))[:, None] + 1
    counts = np.clip(np.rint(trials[:, None] * rate + _SPREADS * spreads), 0, trials[:, None])
    rows, columns = np.nonzero(np.diff(counts, prepend=-1))
    probes = probe(trials[rows], counts[rows, columns])
    while True:
        n, k, lows, highs = probes = probes[:, np.lexsort(probes[1::-1])]
        if not len(unsure := _unsure_gaps(probes, width)):
            break
        gaps = np.diff(k)[unsure, None]
        steps = np.clip(np.rint(gaps * _SPLITS), 1, gaps - 1)
        rows, columns = np.nonzero(np.diff(steps, prepend=-1))
        probes = np.hstack((probes, probe(n[unsure[rows]], k[unsure[rows]] + steps[rows, columns])))
    # Each probe speaks for the counts from its own up to the next; the outermost, for the tails too.
    is_first = np.diff(n, prepend=-1) > 0
    below = np.where(is_first, 0.0, binomial_below(k, n, rate))
    shares = np.where(np.roll(is_first, -1), 1.0, np.roll(below, -1)) - below
    return np.asarray(np.bincount(trials.searchsorted(n), shares * (highs - lows <= width)), float)


def _unsure_gaps(probes: Floats, width: float) -> Ints:
    """Both ends of an interval rise with the count, so between two probes its width strays by no more than they
    move. Where they keep the pace of the gaps on either side, it strays by far less."""
    n, k, lows, highs = probes
    gaps, slack, moves = np.diff(k) * (np.diff(n) == 0), width - (highs - lows), np.diff([lows, highs])
    bends = np.abs(np.diff(moves / np.maximum(gaps, 1))).sum(axis=0) * ((gaps[1:] > 0) & (gaps[:-1] > 0))
    uneven = _CAUTION * gaps * np.maximum(np.append(bends, 0), np.append(0, bends))[: len(gaps)]
    strays = np.minimum(moves.sum(axis=0), np.where(n[1:] < _TOO_FEW_FOR_A_PACE, np.inf, uneven))
    changes = np.diff(slack >= 0) | (2 * np.minimum(np.abs(slack[1:]), np.abs(slack[:-1])) < strays)
    return np.flatnonzero((gaps > 1) & changes)
