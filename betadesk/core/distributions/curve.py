"""The shape of a weighted sum of cut Beta densities: where it rises, falls, jumps and lies flat."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from betadesk.core.numerics.density import Floats, log_density_ratio
from betadesk.core.numerics.rates import find_rate, inside, log_ratios, spanning, to_log_odds
from betadesk.core.numerics.roots import remembering

_SPREADS = np.concatenate((np.arange(0.15, 4, 0.3), (4.5, 5, 6, 7, 9, 12, 20, 40)))
_SPREADS = np.concatenate((-_SPREADS, _SPREADS))
_LADDER = expit(np.array([-300.0, -100, -50, *range(-36, -6, 3), *range(-6, 6), *range(6, 37, 3)]))
_ROUNDING = 1e-12


class Hump(NamedTuple):
    """One weighted Beta density on [low, high], scaled by its log height at the rate `anchor`."""

    alpha: float
    beta: float
    low: float
    high: float
    anchor: float
    log_height: float

    @property
    def is_flat(self) -> bool:
        return self.alpha == self.beta == 1

    def covers(self, low: float, high: float) -> bool:
        return self.low <= low and high <= self.high

    def landmarks(self) -> Floats:
        """Rates around the anchor, as close together as this hump changes quickly."""
        rate, rest = self.anchor, 1 - self.anchor
        pace = abs(self.alpha * rest - self.beta * rate) + math.sqrt((self.alpha + self.beta) * rate * rest)
        return np.asarray(expit(to_log_odds(rate) + _SPREADS / max(pace, 1.0)))


class Run(NamedTuple):
    """A stretch over which the density is continuous and only rises (1), only falls (−1) or is flat (0)."""

    rates: list[float]
    direction: int
    log_height: Callable[[float], float]


def find_landmarks(humps: Sequence[Hump]) -> list[float]:
    """Sorted rates that bracket every search: the ends of each hump, and steps between them that follow its scale."""
    ends = [end for hump in humps for end in (hump.low, hump.high)]
    rates = np.concatenate((_LADDER, ends, *(hump.landmarks() for hump in humps)))
    return sorted(set(rates[(rates >= min(ends)) & (rates <= max(ends))].tolist()))


def find_runs(humps: Sequence[Hump], landmarks: Sequence[float]) -> list[Run]:
    """The runs in rising order. Their heights rank rates as the density does, but may leave out a constant."""
    # A constant under everything else changes no ranking, and would drown the far tails that decide it.
    if any(not hump.is_flat and hump.covers(landmarks[0], landmarks[-1]) for hump in humps):
        humps = [hump for hump in humps if not (hump.is_flat and hump.covers(landmarks[0], landmarks[-1]))]
    runs = []
    for low, high in pairwise(sorted({end for hump in humps for end in (hump.low, hump.high)})):
        if present := [hump for hump in humps if hump.covers(low, high)]:
            runs += _smooth_runs(present, spanning(landmarks, low, high))
    return runs


def find_peaks(runs: Sequence[Run]) -> tuple[float, ...]:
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
    drop = runs[index].log_height(end) - runs[index + side].log_height(end)
    return drop if abs(drop) > _ROUNDING else 0.0


def _smooth_runs(humps: Sequence[Hump], rates: list[float]) -> list[Run]:
    """The runs of a stretch in which no hump starts or ends."""
    log_height = remembering(lambda rate: _log_sum(_log_heights(humps, inside(rate))))
    sloping = [hump for hump in humps if not hump.is_flat]
    signs = _slope_signs(sloping, rates) if sloping else []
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


def _slope_signs(humps: Sequence[Hump], rates: list[float]) -> list[tuple[float, int]]:
    """The sign of the slope at each of the rates where rounding leaves no doubt of it."""
    alpha, beta, _, _, anchor, log_height = np.array(humps).T[:, :, None]
    x = np.array(rates)
    x[0], x[-1] = inside(rates[0]), inside(rates[-1])
    logs = log_height + log_density_ratio(alpha, beta, anchor, x)
    slopes = np.exp(logs - logs.max(axis=0)) * ((alpha - 1) * (1 - x) - (beta - 1) * x)
    total = slopes.sum(axis=0)
    clear = np.abs(total) > _ROUNDING * np.abs(slopes).sum(axis=0)
    return list(zip(x[clear].tolist(), np.sign(total[clear]).astype(int).tolist(), strict=True))


def _find_turn(humps: Sequence[Hump], before: float, after: float, new_direction: int) -> float:
    def slope(rate: float) -> float:
        logs = _log_heights(humps, rate)
        top, total = max(logs), 0.0
        for hump, log in zip(humps, logs, strict=True):
            total += math.exp(log - top) * ((hump.alpha - 1) * (1 - rate) - (hump.beta - 1) * rate)
        return new_direction * total

    return find_rate(remembering(slope), (before, after))


def _log_heights(humps: Sequence[Hump], rate: float) -> list[float]:
    """`log_density_ratio` for one rate, at a tenth of what numpy would cost."""
    logs = []
    for alpha, beta, _, _, anchor, log_height in humps:
        rates, rests = log_ratios(rate, anchor)
        logs.append(log_height + (alpha - 1) * rates + (beta - 1) * rests)
    return logs


def _log_sum(logs: list[float]) -> float:
    if len(logs) == 1:
        return logs[0]
    top, total = max(logs), 0.0
    for log in logs:
        total += math.exp(log - top)
    return top + math.log(total)
