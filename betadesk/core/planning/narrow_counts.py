"""Under any belief: which outcomes of further trials give a narrow enough interval.

The width can rise and fall several times with the count, so counts are probed: for many numbers of trials at once,
and more closely wherever the verdict could change between two probes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from betadesk.core.distributions.distribution import Distribution
from betadesk.core.many.intervals import central_intervals
from betadesk.core.many.updates import ManyCounts
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.stages import Tick

_ACROSS = np.linspace(0, 1, 9)
_SPLITS = np.arange(1, 5) / 5
# With 2, trying every count still showed a missed stretch under about 1 prior in 200.
_CAUTION = 4


class _Probes(NamedTuple):
    """Counts, the ends of their intervals, and the leaf that then weighs most."""

    trials: Floats
    successes: Floats
    lows: Floats
    highs: Floats
    leaders: Floats


def verdicts(
    belief: Distribution, trials: Ints, width: float, level: float, tick: Tick
) -> tuple[Ints, Ints, NDArray[np.bool_]]:
    """Trials and successes in order, and whether each is narrow enough. That changes only between neighbours."""

    def probed(trials: Floats, successes: Floats, near: Floats | None = None) -> _Probes:
        tick()
        updates = ManyCounts(belief, successes, trials)
        return _Probes(trials, successes, *central_intervals(updates, level, near), updates.shares().argmax(axis=0))

    rates = np.clip([*_ACROSS, *belief.atoms(), belief.mean() - belief.sd(), belief.mean() + belief.sd()], 0, 1)
    counts = np.rint(trials[:, None] * np.sort(rates))
    rows, columns = _unrepeated(counts)
    probes = probed(trials[rows].astype(float), counts[rows, columns])
    while len(unsure := _unsure_gaps(probes, width)):
        between = _between(probes, unsure)
        more = probed(between.trials, np.rint(between.successes), np.array([between.lows, between.highs]))
        joined = _Probes(*np.hstack((probes, more)))
        order = np.lexsort((joined.successes, joined.trials))
        probes = _Probes(*(values[order] for values in joined))
    return probes.trials.astype(np.int64), probes.successes.astype(np.int64), probes.highs - probes.lows <= width


def _unsure_gaps(probes: _Probes, width: float) -> Ints:
    """Both ends of an interval rise with the count, so between two probes its width strays by no more than they
    move. Where one leaf leads and they keep the pace of the gaps on either side, it strays by far less."""
    gaps, slack = np.diff(probes.successes), width - (probes.highs - probes.lows)
    moves = np.diff([probes.lows, probes.highs])
    bends = np.abs(np.diff(moves / np.maximum(gaps, 1))).sum(axis=0) * ((gaps[1:] > 0) & (gaps[:-1] > 0))
    uneven = _CAUTION * gaps * np.maximum(np.append(bends, 0), np.append(0, bends))
    strays = np.minimum(moves.sum(axis=0), np.where(np.diff(probes.leaders), np.inf, uneven))
    changes = np.diff(slack >= 0) | (2 * np.minimum(np.abs(slack[1:]), np.abs(slack[:-1])) < strays)
    return np.flatnonzero((gaps > 1) & changes)


def _between(probes: _Probes, unsure: Ints) -> _Probes:
    """A few counts inside each of these gaps, with the rest interpolated."""
    gaps = np.diff(probes.successes)[unsure, None]
    steps = np.clip(np.rint(gaps * _SPLITS), 1, gaps - 1)
    rows, columns = _unrepeated(steps)
    table, at = np.array(probes), unsure[rows]
    return _Probes(*(table[:, at] + (table[:, at + 1] - table[:, at]) * (steps / gaps)[rows, columns]))


def _unrepeated(table: Floats) -> tuple[Ints, ...]:
    """The places of the entries that differ from the one to their left."""
    return np.nonzero(np.diff(table, prepend=-1))
