"""One density times the likelihoods of many counts at once, on panels that similar counts share."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logit, xlog1py, xlogy

from betadesk.core import progress
from betadesk.core.numerics import mesh
from betadesk.core.numerics.arrays import Amounts, Floats
from betadesk.core.numerics.panels import Panels
from betadesk.core.numerics.rates import TINY

_DEPTH = 42.0
# The panels that suit the two ends of a run serve all of it, if its posteriors lie within this many SDs.
_RUN_LENGTH = 6.0
_RUNS_A_MESH = 32


class Batch(NamedTuple):
    """ln(density × x^k·(1 − x)^f) for some of the counts, by count, panel and node, less each count's `tops`."""

    rows: slice
    starts: Floats
    widths: Floats
    logs: Floats
    tops: Floats


def batches(panels: Panels, successes: Amounts, failures: Amounts, cuts: Floats | None = None) -> Iterator[Batch]:
    """Quickest if neighbouring counts are alike. No panel straddles one of the log odds in `cuts`."""
    table = np.array([successes, failures, np.ones(len(successes))], np.float64).T
    hints = panels.hints if cuts is None else np.append(panels.hints, cuts - panels.origin)

    def terms(shifts: Floats) -> Floats:
        t, logs = shifts + panels.origin, np.maximum(panels.log_density(shifts), mesh.NOTHING)
        return np.array([log_expit(t), log_expit(-t), logs - panels.log_area])

    def log_densities(rows: Floats, shifts: Floats) -> Floats:
        return rows @ terms(shifts)

    edges = _run_edges(table[:, 0], table[:, 1])
    for first in range(0, len(edges) - 1, _RUNS_A_MESH):
        some = edges[first : first + _RUNS_A_MESH + 1]
        probes = table[sorted({*some[:-1], *(edge - 1 for edge in some[1:])})]
        knots, logs = mesh.refine(partial(log_densities, probes), hints, *panels.ends, _DEPTH)
        highest = logs.max(axis=2)
        matters = (highest > highest.max(axis=1, keepdims=True) - _DEPTH).any(axis=0)
        starts, widths = knots[:-1][matters], np.diff(knots)[matters]
        at_nodes = terms(mesh.nodes_between(starts, knots[1:][matters]).ravel())
        size = progress.block_size(at_nodes.shape[1])
        for start in range(some[0], some[-1], size):
            progress.tell(start / len(table))
            rows = slice(start, min(start + size, some[-1]))
            logs = table[rows] @ at_nodes
            tops = logs.max(axis=1)
            logs -= tops[:, None]
            yield Batch(rows, starts + panels.origin, widths, logs.reshape(len(tops), -1, mesh.ORDER), tops)


def evidences_and_means(panels: Panels, successes: Amounts, failures: Amounts) -> tuple[Floats, Floats]:
    """ln E[x^k·(1 − x)^f], and the mean of x once the density is weighted by that."""
    log_evidences, means = np.empty((2, len(successes)))
    for batch in batches(panels, successes, failures):
        weights = (batch.widths[:, None] * mesh.WEIGHTS).ravel()
        rates = expit(batch.starts[:, None] + batch.widths[:, None] * mesh.NODES).ravel()
        heights = np.exp(np.maximum(batch.logs, -600, out=batch.logs), out=batch.logs).reshape(-1, len(rates))
        areas = heights @ weights
        log_evidences[batch.rows], means[batch.rows] = batch.tops + np.log(areas), heights @ (weights * rates) / areas
    return np.where(successes + failures > 0, log_evidences, 0.0), means


def quantiles(
    panels: Panels | None, weight: float, atoms: dict[float, float], counts: tuple[Amounts, Amounts], chances: Floats
) -> Floats:
    """A row for each chance, after each of these counts, for a density of this weight and some atoms."""
    successes, failures = counts
    values, found = np.array([*atoms], float), np.empty((len(chances), len(successes)))
    atom_logs = np.log([*atoms.values()]) + xlogy(successes[:, None], values) + xlog1py(failures[:, None], -values)
    nowhere = Batch(slice(None), np.zeros(0), np.zeros(0), np.zeros((len(successes), 0, mesh.ORDER)), np.zeros(1))
    for batch in batches(panels, successes, failures, logit(values)) if panels else [nowhere]:
        masses = np.exp(np.maximum(batch.logs, -600)) * mesh.WEIGHTS
        areas = masses.sum(axis=2)
        logs = np.hstack((atom_logs[batch.rows], np.log(areas * batch.widths) + (batch.tops + np.log(weight))[:, None]))
        # The cells are the atoms and the panels, in rising order.
        order = np.append(logit(values), batch.starts + batch.widths / 2).argsort()
        logs = np.maximum(logs[:, order], mesh.NOTHING)
        shares = np.exp(logs - logs.max(axis=1, keepdims=True))
        running = shares.cumsum(axis=1)
        wanted = chances[:, None] * running[:, -1] * (1 - 1e-14)
        cells = (running < wanted[..., None]).sum(axis=2)
        rates = np.append(values, batch.starts)[order[cells]]
        if panels:
            chosen = _, rows = np.nonzero(order[cells] >= len(values))
            cell, panel = (rows, cells[chosen]), (rows, order[cells[chosen]] - len(values))
            parts = (1 - (running[cell] - wanted[chosen]) / shares[cell]) * areas[panel]
            t = batch.starts[panel[1]] + batch.widths[panel[1]] * _reaches(batch.logs[panel], masses[panel], parts)
            rates[chosen] = np.clip(expit(t), panels.low, panels.high)
        found[:, batch.rows] = rates
    return found


def _reaches(logs: Floats, masses: Floats, parts: Floats) -> Floats:
    """The share of each panel whose integral is `parts`, by Newton's method.

    A quadrature rule's running sums bracket the integral at its nodes (the Chebyshev–Markov–Stieltjes inequalities).
    """
    node = np.minimum((masses.cumsum(axis=1) < parts[:, None]).sum(axis=1), mesh.ORDER - 1)
    low, shares, high = (mesh.NODES[np.clip(node + step, 0, mesh.ORDER - 1)] for step in (-1, 0, 1))
    powers = mesh.to_powers(logs)
    for _ in range(4):
        heights = mesh.leading_heights(powers, shares)
        shares = np.clip(shares - (shares * (heights @ mesh.WEIGHTS) - parts) / (heights[:, -1] + TINY), low, high)
    return np.asarray(shares)


def _run_edges(successes: Floats, failures: Floats) -> list[int]:
    """Where each run of similar counts starts, and where the last ends.

    Whatever the prior, one more of an outcome seen c times moves a posterior by at most about 1/√c of its SD.
    """
    moves = sum(np.abs(np.diff(2 * np.sqrt(c) + np.log(c + 0.01), prepend=0)) for c in (successes, failures))
    return [*np.flatnonzero(np.diff(np.cumsum(moves) // _RUN_LENGTH, prepend=-1)).tolist(), len(successes)]
