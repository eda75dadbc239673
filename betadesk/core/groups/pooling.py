"""Partial pooling: the groups' rates come from Beta(μκ, (1 − μ)κ), and the data say what μ and κ are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre
from scipy.special import expit, log_expit

from betadesk.core.counts import Counts
from betadesk.core.distributions.distribution import Distribution, Interval, outside
from betadesk.core.groups.knots import LADDER, WIDEST, shared_knots
from betadesk.core.groups.likelihood import Likelihood, log_group_chances, log_kernel_area, log_kernel_drop, shapes_at
from betadesk.core.groups.population import DEPTH, ROW_ORDER, Row, population_rows
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.quadrature import panel_rule, unit_rule
from betadesk.core.numerics.rates import TINY, to_log_odds
from betadesk.core.numerics.roots import find_root
from betadesk.core.stages import Progress, blocks, stage

_FIRST_BATCH, _LARGEST_BATCH = 48, 400
# Beyond this, the work for each group on each panel outweighs the work that a batch shares.
_PANELS_TIMES_GROUPS = 20_000
_FAR = np.array([*LADDER[LADDER > 40], 60, 80, 120, 180, 270, 400])
_FAR = np.concatenate((-_FAR[::-1], _FAR))


@dataclass(frozen=True)
class Estimate:
    """A posterior mean and central interval."""

    mean: float
    interval: Interval


@dataclass(frozen=True)
class Pooled:
    population: Estimate
    groups: tuple[Estimate, ...]
    new_group: Estimate


def pool(mean_prior: Distribution, counts: Sequence[Counts], level: float, progress: Progress = None) -> Pooled:
    """The posteriors of μ, of each group's rate and of the rate in a new group.

    μ has `mean_prior`, and κ the density 1/(1 + κ)². Given both, a group has Beta(μκ + k, (1 − μ)κ + n − k), which is
    averaged over their posterior. An improper prior needs a success and a failure somewhere.
    """
    tail, advance = outside(level) / 2, _Forward(progress)
    rows = population_rows(mean_prior, Likelihood(counts, advance), stage(advance, 0, 0.6))
    rule, unseen = _Rule(rows), Counts(0, 0)
    # Neighbours share panels.
    distinct = sorted({*counts, unseen}, key=lambda seen: ((seen.successes + 1) / (seen.trials + 2), seen.trials))
    table = np.array([(seen.successes, seen.failures) for seen in distinct], float)
    found: list[Estimate] = []
    size = _FIRST_BATCH
    while len(found) < len(table):
        advance(0.6 + 0.4 * len(found) / len(table))
        successes, failures = table[len(found) : len(found) + size].T
        knots = rule.knots(successes, failures, stage(advance, 0, 0))
        found += rule.estimates(successes, failures, knots, tail, stage(advance, 0, 0))
        # Groups that are alike can share their panels in far larger batches.
        growth = math.sqrt(_PANELS_TIMES_GROUPS / (size * len(knots)))
        size = min(max(round(size * growth), 8), _LARGEST_BATCH)
    by_counts = dict(zip(distinct, found, strict=True))
    points = set(mean_prior.atoms())
    low, high = (_population_quantile(rows, points, p, advance) for p in (tail, 1 - tail))
    population = Estimate(by_counts[unseen].mean, (low, high))
    return Pooled(population, tuple(by_counts[seen] for seen in counts), by_counts[unseen])


class _Forward:
    """Progress that never goes back, so that an inner loop can say "still working" by reporting 0."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._done = progress, 0.0

    def __call__(self, done: float) -> None:
        self._done = max(self._done, done)
        if self._progress:
            self._progress(self._done)


class _Rule:
    """The nodes of all rows that matter, side by side."""

    def __init__(self, rows: list[Row]) -> None:
        # A node of little mass can still carry the mean, when nearly all the mass lies next to 0.
        moments = [row.log_masses + log_expit(row.log_odds) for row in rows]
        log_mean = np.logaddexp.reduce(np.concatenate(moments, axis=None))
        masks = [
            (row.log_masses > -DEPTH - 4) | (moment > log_mean - DEPTH - 2)
            for row, moment in zip(rows, moments, strict=True)
        ]
        kept = [(row, mask) for row, mask in zip(rows, masks, strict=True) if mask.any()]
        log_odds = np.concatenate([row.log_odds[mask] for row, mask in kept])
        self._log_masses = np.concatenate([row.log_masses[mask] for row, mask in kept])
        self._worths = np.concatenate([np.full(mask.sum(), row.worth) for row, mask in kept])
        self._means = expit(log_odds)
        self._a, self._b = shapes_at(log_odds, self._worths)
        # The kernels are taken from the centre, where they are small if κ is large enough for that to matter.
        self._centre = float(np.clip(log_odds[np.argmax(self._log_masses + np.log(self._worths))], -40, 40))
        drops = log_kernel_drop(self._a, self._b, expit(self._centre), expit(-self._centre))
        self._kernels = np.array([self._a, self._b, drops - log_kernel_area(self._a, self._b)])
        self._row_ends = [
            shapes_at(np.array([pick(row.log_odds[mask]) for row, mask in kept]), np.array([r.worth for r, _ in kept]))
            for pick in (np.min, np.max)
        ]
        self._row_depths = np.array([max(DEPTH + np.logaddexp.reduce(r.log_masses[mask]), 4) for r, mask in kept])

    def estimates(
        self, successes: Floats, failures: Floats, knots: Floats, tail: float, progress: Progress
    ) -> list[Estimate]:
        """A group's density is its likelihood times Σ mass·Beta(x | a, b)/chance(counts | a, b): a matrix product."""
        a, b, masses = self._a[:, None], self._b[:, None], np.exp(self._log_masses)
        shrunk = ((self._means * self._worths)[:, None] + successes) / (self._worths[:, None] + successes + failures)
        means = np.minimum(masses @ shrunk / masses.sum(), 1)
        chances = [
            log_group_chances(a[rows], b[rows], successes, failures) for rows in blocks(len(a), len(means), progress)
        ]
        log_weights = self._log_masses[:, None] - np.concatenate(chances)
        # Each node's scale moves into its kernel, to keep both factors of the product from underflowing.
        log_weights -= log_weights.max(axis=0)
        log_scales = log_weights.max(axis=1)
        weights = np.exp(log_weights - log_scales[:, None])
        kernels = self._kernels + np.outer([0, 0, 1], log_scales)

        def log_densities(t: Floats, weights: Floats) -> Floats:
            terms = [log_expit(t) - log_expit(self._centre), log_expit(-t) - log_expit(-self._centre), np.ones(len(t))]
            logs = np.transpose(terms) @ kernels
            tops = logs.max(axis=1, keepdims=True)
            logs -= tops
            # The floor spares the processor slow arithmetic on subnormal numbers.
            mixed = np.exp(np.maximum(logs, -600, out=logs), out=logs) @ weights
            own = log_kernel_drop(successes, failures, expit(t)[:, None], expit(-t)[:, None])
            return np.asarray(np.log(mixed + TINY) + tops + own)

        nodes, widths = panel_rule(knots, ROW_ORDER)
        t = nodes.ravel()
        # Beyond the ends a density falls as a plain exponential, whose area is its height over its slope.
        below, above = (
            log_densities(knots[:1], weights / (a + successes)),
            log_densities(knots[-1:], weights / (b + failures)),
        )
        inside = [log_densities(t[rows], weights) for rows in blocks(len(t), len(a) // 3, progress)]
        logs = np.concatenate((below, *inside, above))
        heights = np.exp(logs - logs.max(axis=0)).T
        panels = heights[:, 1:-1].reshape(len(means), *nodes.shape) * widths
        lows = expit(_lower_quantiles(knots, panels, heights[:, 0], heights[:, -1], tail))
        highs = expit(-_lower_quantiles(-knots[::-1], panels[:, ::-1, ::-1], heights[:, -1], heights[:, 0], tail))
        return [Estimate(mean, (low, high)) for mean, low, high in np.transpose([means, lows, highs]).tolist()]

    def knots(self, successes: Floats, failures: Floats, progress: Progress) -> Floats:
        """Panels that suit each group's Beta in each row, from the least μ of that row to the greatest."""
        depths, ends, spreads = self._row_depths[:, None], [], []
        for side, (a, b) in zip((-1, 1), self._row_ends, strict=True):
            a, b = a[:, None] + successes, b[:, None] + failures
            spreads.append(np.sqrt(1 / a + 1 / b))
            towards = a if side < 0 else b
            reach = np.sqrt(2 * depths) * spreads[-1] + depths / towards
            cap = np.log(2 + a / b + b / a) + np.log(4 + 4 * depths / towards) + 2 * depths / towards
            # Where a shape is tiny that reach is far too cautious on the other side.
            reach = np.minimum(reach, cap)
            ends.append(np.clip(np.log(a / b) + side * reach, -_FAR[-1], _FAR[-1]).ravel())
        widths = np.minimum(2.5 * np.minimum(*spreads), WIDEST).ravel()
        starts, stops = (np.clip(end, -40, 40) for end in ends)
        knots = shared_knots(starts, stops, widths, float(starts.min()), progress)
        far = (_FAR < 0) & (ends[0].min() < -40) | (_FAR > 0) & (ends[1].max() > 40)
        return np.union1d(knots, _FAR[far])


def _running_masses(masses: Floats) -> Floats:
    """Legendre series, one a column, for the mass so far within panels whose nodes have these masses."""
    nodes, _ = unit_rule(ROW_ORDER)
    series = masses @ legendre.legvander(2 * nodes - 1, ROW_ORDER - 1) * (np.arange(ROW_ORDER) + 0.5)
    return np.asarray(legendre.legint(series.T, lbnd=-1))


def _lower_quantiles(knots: Floats, panels: Floats, below: Floats, above: Floats, tail: float) -> Floats:
    """For each group, the log odds with `tail` beneath it. `below` and `above` are the masses beyond the knots."""
    running = np.column_stack((below, panels.sum(axis=2))).cumsum(axis=1)
    wanted = tail * (running[:, -1] + above)
    passed = (running < wanted[:, None]).sum(axis=1)
    groups, index = np.arange(len(panels)), np.clip(passed - 1, 0, len(knots) - 2)
    series, wanted = _running_masses(panels[groups, index]), wanted - running[groups, index]
    # Two rounds of a fine ruler and then a straight line, which costs far fewer calls than a search would.
    start, width, marks = np.full(len(panels), -1.0), 2.0, np.linspace(0, 1, 65)[:, None]
    for _ in range(2):
        misses = legendre.legval(start + width * marks, series, tensor=False) - wanted
        step, width = (misses[1:-1] < 0).sum(axis=0), width / 64
        start = start + width * step
    before, after = misses[step, groups], misses[step + 1, groups]
    place = (start + width * np.clip(-before / np.maximum(after - before, 1e-200), 0, 1) + 1) / 2
    found = knots[index] + place * np.diff(knots)[index]
    return np.where(passed == 0, -np.inf, np.where(passed == len(knots), np.inf, found))


def _population_quantile(rows: list[Row], points: set[float], p: float, progress: Progress) -> float:
    spread = [row for row in rows if len(row.knots) > 1]
    atoms = [(float(row.knots[0]), float(np.exp(row.log_masses).sum())) for row in rows if len(row.knots) == 1]
    starts = np.concatenate([[], *(row.knots[:-1] for row in spread)])
    widths = np.concatenate([[], *(np.diff(row.knots) for row in spread)])
    series = _running_masses(np.exp(np.concatenate([np.empty((0, ROW_ORDER)), *(row.log_masses for row in spread)])))

    def excess(t: float) -> float:
        stage(progress, 0, 0)(0)
        below = legendre.legval(np.clip(2 * (t - starts) / widths - 1, -1, 1), series, tensor=False).sum()
        return float(below) + sum(mass for atom, mass in atoms if atom <= t) - p

    for value in sorted(points):
        t = to_log_odds(value)
        if 0 <= excess(t) < sum(mass for atom, mass in atoms if atom == t):
            return value
    return float(expit(find_root(excess, -750, 40, tolerance=1e-11)))
