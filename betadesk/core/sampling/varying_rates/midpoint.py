"""The midpoint rule from 0 upwards, for smooth functions that die away at both ends or are even at 0.

For these it converges exponentially (Trefethen and Weideman, 2014). Near any node the integrand is about Gaussian,
with (step/SD)² equal to the second difference of its logarithm, and the rule errs by exp(−2π²·(SD/step)²).
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from betadesk.core.numerics.arrays import Floats, Ints

_FIRST_STEP = 0.2
_DEPTH = 18.0


class _Cells(NamedTuple):
    """Cells of three nodes, a column each, and the row that each belongs to."""

    step: float
    rows: Ints
    nodes: Floats
    logs: Floats
    tops: Floats
    """The highest value in each cell's row."""
    longest_steps: Floats
    """At which each cell's share of the error would be e^−depth."""


def log_integrals(log_integrand: Callable[[Ints, Floats], Floats], ends: Floats) -> Floats:
    """For each row i, ln of the integral of exp(log_integrand(i, x)) up to at least ends[i], to about 8 digits."""
    results = np.empty(len(ends))
    for step, rows, _, logs, tops, _ in _refinements(log_integrand, ends):
        results[rows] = tops + np.log(step * np.bincount(rows, np.exp(logs - tops).sum(axis=0))[rows])
    return results


def midpoint_rule(log_integrand: Callable[[Floats], Floats], end: float) -> tuple[Floats, float]:
    """The fewest nodes, and their step, that integrate one such function times another that changes less quickly."""
    *_, cells = _refinements(lambda _, x: log_integrand(x), np.array([end]))
    step = 0.8 * min(float(cells.longest_steps.min()), _FIRST_STEP)
    return step * (np.arange(cells.nodes.min() // step, cells.nodes.max() / step) + 0.5), step


def _refinements(log_integrand: Callable[[Ints, Floats], Floats], ends: Floats) -> Iterator[_Cells]:
    """Ever finer rules for the rows that need them: cells are trisected, or dropped if they are negligible."""
    step = _FIRST_STEP
    rows, cells = np.nonzero(np.arange(0, ends.max(), 3 * step) < ends[:, None])
    nodes = step * (3 * cells + np.array([[0.5], [1.5], [2.5]]))
    logs = log_integrand(np.tile(rows, 3), nodes.ravel()).reshape(3, -1)
    while True:
        heights, tops = logs.max(axis=0), np.full(len(ends), -np.inf)
        np.maximum.at(tops, rows, heights)
        bends = np.abs(logs[0] - 2 * logs[1] + logs[2])
        # A peak between two nodes stands higher than either.
        heights += bends / 4 - tops[rows] + _DEPTH
        longest_steps = step * np.pi * np.sqrt(2 / np.maximum(bends * heights, 1e-9))
        yield _Cells(step, rows, nodes, logs, tops[rows], longest_steps)
        live = (np.bincount(rows, longest_steps < step) > 0)[rows] & (heights + bends > -2)
        if not live.any():
            return
        step /= 3
        rows, nodes = np.tile(rows[live], 3), nodes[:, live].ravel() + np.array([[-step], [0], [step]])
        before, after = log_integrand(np.tile(rows, 2), nodes[::2].ravel()).reshape(2, -1)
        logs = np.array([before, logs[:, live].ravel(), after])
