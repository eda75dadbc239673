"""The midpoint rule from 0 upwards, for smooth functions that die away at both ends or are even at 0.

For these it converges exponentially (Trefethen and Weideman, 2014). Near any node the integrand is about Gaussian,
with (step/SD)² equal to the second difference of its logarithm, and the rule errs by exp(−2π²·(SD/step)²).
"""

from collections.abc import Callable, Iterator

import numpy as np

from betadesk.core.numerics.arrays import Floats, Ints

_FIRST_STEP = 0.2
_LOG_TOLERANCE = -18.0


def log_integrals(log_integrand: Callable[[Ints, Floats], Floats], ends: Floats) -> Floats:
    """For each row i, ln of the integral of exp(log_integrand(i, x)) up to at least ends[i], to about 8 digits."""
    results = np.empty(len(ends))
    for step, rows, _, logs, tops in _refinements(log_integrand, ends):
        results[rows] = tops + np.log(step * np.bincount(rows, np.exp(logs - tops).sum(axis=0))[rows])
    return results


def midpoint_rule(log_integrand: Callable[[Floats], Floats], end: float) -> tuple[Floats, float]:
    """The nodes and the step that integrate one such function."""
    *_, (step, _, nodes, _, _) = _refinements(lambda _, x: log_integrand(x), np.array([end]))
    return nodes.ravel(), step


def _refinements(
    log_integrand: Callable[[Ints, Floats], Floats], ends: Floats
) -> Iterator[tuple[float, Ints, Floats, Floats, Floats]]:
    """Ever finer rules for the rows that need them, with a column for each cell of three nodes.

    Gives the step, and each cell's row, nodes, values and row's top value. Negligible cells are dropped on the way.
    """
    step = _FIRST_STEP
    rows, cells = np.nonzero(np.arange(0, ends.max(), 3 * step) < ends[:, None])
    nodes = step * (3 * cells + np.array([[0.5], [1.5], [2.5]]))
    logs = log_integrand(np.tile(rows, 3), nodes.ravel()).reshape(3, -1)
    while True:
        heights, tops = logs.max(axis=0), np.full(len(ends), -np.inf)
        np.maximum.at(tops, rows, heights)
        yield step, rows, nodes, logs, tops[rows]
        bends = np.abs(logs[0] - 2 * logs[1] + logs[2]) + 1e-9
        # A peak between two nodes stands higher than either.
        heights += bends / 4 - tops[rows]
        is_coarse = np.bincount(rows, heights - 2 * np.pi**2 / bends > _LOG_TOLERANCE) > 0
        live = is_coarse[rows] & (heights + bends > _LOG_TOLERANCE - 2)
        if not live.any():
            return
        step /= 3
        rows, nodes = np.tile(rows[live], 3), nodes[:, live].ravel() + np.array([[-step], [0], [step]])
        before, after = log_integrand(np.tile(rows, 2), nodes[::2].ravel()).reshape(2, -1)
        logs = np.array([before, logs[:, live].ravel(), after])
