"""The shape of a weighted sum of densities: where it rises, falls, jumps and lies flat."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from betadesk.core.distributions.distribution import Distribution
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.rates import find_rate, inside, spanning

_LADDER = np.array([-300.0, -100, -50, *range(-36, -6, 3), *range(-6, 6), *range(6, 37, 3)])
_EIGHTHS = np.arange(8) / 8
_ROUNDING = 1e-12
_LOG_OF_NOTHING = -1e300


class Run(NamedTuple):
    """A stretch over which the density is continuous and only rises (1), only falls (−1) or is flat (0)."""

    rates: list[float]
    direction: int
    log_height: Callable[[float], float]


class _Term(NamedTuple):
    log_weight: float
    component: Distribution
    low: float
    high: float
    is_flat: bool

    def covers(self, low: float, high: float) -> bool:
        return self.low <= low and high <= self.high


def scan_rates(components: Sequence[Distribution]) -> list[float]:
    """Sorted rates that bracket every search: the bounds of each component, and steps that follow its scale."""
    ends = [end for component in components for end in component.bounds()]
    marks = [component.landmarks() for component in components]
    steps = ((each[:-1, None] + (each[1:] - each[:-1])[:, None] * _EIGHTHS).ravel() for each in marks)
    rates = np.append(expit(np.concatenate((_LADDER, *steps))), ends)
    return sorted(set(rates[(rates >= min(ends)) & (rates <= max(ends))].tolist()))


def find_runs(components: Sequence[tuple[float, Distribution]], rates: Sequence[float]) -> list[Run]:
    """The runs in rising order. Their heights rank rates as the density does, but may leave out a constant."""
    terms = [_Term(math.log(weight), each, *each.bounds(), each.is_flat) for weight, each in components]
    # A constant under everything else changes no ranking, and would drown the far tails that decide it.
    if any(not term.is_flat and term.covers(rates[0], rates[-1]) for term in terms):
        terms = [term for term in terms if not (term.is_flat and term.covers(rates[0], rates[-1]))]
    runs = []
    for low, high in pairwise(sorted({end for term in terms for end in (term.low, term.high)})):
        if present := [term for term in terms if term.covers(low, high)]:
            runs += _smooth_runs(present, spanning(rates, low, high))
    return runs


def find_modes(runs: Sequence[Run]) -> tuple[float, ...]:
    """The rates at which the density is higher than on either side."""
    peaks = set()
    for index, run in enumerate(runs):
        if run.direction:
            drop = drop_beyond(runs, index, run.direction)
            if drop > 0 or (drop == 0 and runs[index + run.direction].direction == -run.direction):
                peaks.add(run.rates[-1 if run.direction > 0 else 0])
    return tuple(sorted(peaks))


def drop_beyond(runs: Sequence[Run], index: int, side: int) -> float:
    """How far the log density jumps down on leaving a run to the left (−1) or the right (1)."""
    end = runs[index].rates[-1 if side > 0 else 0]
    if not 0 <= index + side < len(runs) or runs[index + side].rates[0 if side > 0 else -1] != end:
        return math.inf
    if runs[index].log_height is runs[index + side].log_height:
        return 0.0
    drop = runs[index].log_height(end) - runs[index + side].log_height(end)
    return drop if abs(drop) > _ROUNDING else 0.0


def _smooth_runs(terms: Sequence[_Term], rates: list[float]) -> list[Run]:
    """The runs of a stretch in which no component starts or ends."""
    known: dict[float, float] = {}

    def log_height(rate: float) -> float:
        if rate not in known:
            top, shares = _shares(terms, inside(rate))
            known[rate] = top + math.log(sum(shares))
        return known[rate]

    sloping = [term for term in terms if not term.is_flat]
    signs = _slope_signs(sloping, inside(np.array(rates))) if sloping else []
    if not signs:
        return [Run(rates, 0, log_height)]
    turns, directions = [rates[0]], [signs[0][1]]
    for (before, old), (after, new) in pairwise(signs):
        if new != old:
            turns.append(_find_turn(sloping, before, after, new))
            directions.append(new)
    return [
        Run(spanning(rates, start, end), direction, log_height)
        for (start, end), direction in zip(pairwise([*turns, rates[-1]]), directions, strict=True)
    ]


def _slope_signs(terms: Sequence[_Term], rates: Floats) -> list[tuple[float, int]]:
    """The sign of the slope at each of the rates where rounding leaves no doubt of it."""
    slopes, errors = np.array([term.component.log_pdf_slope(rates) for term in terms]).swapaxes(0, 1)
    if len(terms) > 1:
        logs = np.maximum([term.log_weight + term.component.log_pdf(rates) for term in terms], _LOG_OF_NOTHING)
        shares = np.exp(logs - logs.max(axis=0))
        slopes, errors = slopes * shares, errors * shares
    total = slopes.sum(axis=0)
    clear = np.abs(total) > errors.sum(axis=0)
    return list(zip(rates[clear].tolist(), np.sign(total[clear]).astype(int).tolist(), strict=True))


def _find_turn(terms: Sequence[_Term], before: float, after: float, new_direction: int) -> float:
    def slope(rate: float) -> float:
        shares = _shares(terms, rate)[1] if len(terms) > 1 else [1.0]
        slopes = [term.component.log_pdf_slope(rate)[0] for term in terms]
        return new_direction * float(sum([share * slope for share, slope in zip(shares, slopes, strict=True)]))

    return find_rate(slope, (before, after))


def _shares(terms: Sequence[_Term], rate: float) -> tuple[float, list[float]]:
    """The log height of the highest term, and each term's height relative to that."""
    logs = [term.log_weight + term.component.log_pdf_at(rate) for term in terms]
    top = max(_LOG_OF_NOTHING, *logs)
    return top, [math.exp(log - top) for log in logs] if top > _LOG_OF_NOTHING else [1.0] * len(logs)
