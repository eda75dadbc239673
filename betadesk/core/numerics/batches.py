"""One density times the likelihoods of many counts at once, on panels that similar counts share."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from betadesk.core import progress
from betadesk.core.numerics import mesh
from betadesk.core.numerics.arrays import Amounts, Floats
from betadesk.core.numerics.panels import Panels

_DEPTH = 36.0
# Counts whose likelihoods lie within this many SDs of a probe's are served by the panels that suit the probe.
_PROBE_SPACING = 4.0
_PROBES_A_MESH = 24


class Batch(NamedTuple):
    """ln(density × x^k·(1 − x)^f) for some of the counts, by count, panel and node, less each count's `tops`."""

    rows: slice
    starts: Floats
    widths: Floats
    logs: Floats
    tops: Floats

    def masses(self) -> Floats:
        # The floor spares the processor slow arithmetic on subnormal numbers.
        return np.asarray(np.exp(np.maximum(self.logs, -600)) * (self.widths[:, None] * mesh.WEIGHTS))


def batches(panels: Panels, successes: Amounts, failures: Amounts, cuts: Floats | None = None) -> Iterator[Batch]:
    """Quickest if neighbouring counts are alike. No panel straddles one of the log odds in `cuts`."""
    table = np.array([successes, failures, np.ones(len(successes))], np.float64).T
    hints = panels.hints if cuts is None else np.append(panels.hints, cuts - panels.origin)

    def terms(shifts: Floats) -> Floats:
        t, logs = shifts + panels.origin, np.maximum(panels.log_density(shifts), mesh.NOTHING)
        return np.array([log_expit(t), log_expit(-t), logs - panels.log_area])

    def log_densities(rows: Floats, shifts: Floats) -> Floats:
        return rows @ terms(shifts)

    edges = _probe_edges(table[:, 0], table[:, 1])
    for first in range(0, len(edges) - 1, _PROBES_A_MESH):
        some = edges[first : first + _PROBES_A_MESH + 1]
        probes = table[sorted({*some[:-1], some[-1] - 1})]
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
    return log_evidences, means


def _probe_edges(successes: Floats, failures: Floats) -> list[int]:
    """Where each run of similar counts starts, and where the last ends."""
    steps = np.zeros(len(successes))
    for counts in (successes, failures):
        steps[1:] += np.abs(np.diff(np.log(counts + 0.01)))
    angles, trials = np.arctan2(np.sqrt(successes + 0.5), np.sqrt(failures + 0.5)), successes + failures
    steps[1:] += 2 * np.abs(np.diff(angles)) * np.sqrt(np.minimum(trials[1:], trials[:-1]))
    return [*np.flatnonzero(np.diff(steps.cumsum() // _PROBE_SPACING, prepend=-1)).tolist(), len(successes)]
