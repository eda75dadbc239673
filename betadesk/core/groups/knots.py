"""Where to cut the log odds into panels, so that a low-order Gauss rule integrates a density on each."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from betadesk.core.numerics.arrays import Floats
from betadesk.core.stages import Progress

ORDER = 8
WIDEST = 2.0
# Beyond these log odds every log density is straight, so that panels may double.
STRAIGHT = 50.0
LADDER = np.arange(-STRAIGHT, STRAIGHT + 1, WIDEST)


def march(shape: Callable[[float], tuple[float, float]], peak: float, low: float, high: float, depth: float) -> Floats:
    """Knots on both sides of a peak, out to the bounds or to where the log density has fallen by `depth`.

    `shape` gives the slope and the bend of the log density, both without their signs.
    """
    knots, at_peak = [peak], shape(peak)
    for end in (low, high):
        t, fall, (slope, bend) = peak, 0.0, at_peak
        while t != end and fall < depth:
            room = abs(t) - STRAIGHT if (end > t) == (t > 0) else (abs(t) - STRAIGHT) / 2
            # Against a bound, a density and the tail that multiplies it both fall steeply from the start.
            allowed = 8 if fall > 4 else 5
            step = min(max(WIDEST, room), 1 / (math.hypot(slope / allowed, math.sqrt(bend) / 2) + 1e-300))
            t = min(t + step, end) if end > t else max(t - step, end)
            previous, (slope, bend) = slope, shape(t)
            fall += step * (0.6 * previous + 0.4 * slope)
            knots.append(t)
        knots.reverse()
    return np.array(knots[::-1])


def merged_knots(
    tables: Sequence[Floats],
    edges: Sequence[float],
    parts: int = 1,
    floor: float = -math.inf,
    progress: Progress = None,
) -> Floats:
    """Knots from `floor` on that suit all these sets of knots, each panel cut into `parts`, and include the edges."""
    starts, ends = np.concatenate([knots[:-1] for knots in tables]), np.concatenate([knots[1:] for knots in tables])
    first = max(floor, float(starts.min()))
    knots = shared_knots(starts, ends, (ends - starts) / parts, first, progress)
    return np.union1d(knots, [edge for edge in edges if first < edge < knots[-1]])


def shared_knots(starts: Floats, ends: Floats, widths: Floats, first: float, progress: Progress = None) -> Floats:
    """Few knots from `first` to the last end, such that no panel that overlaps a stretch exceeds that one's width."""
    knots, last = [first], ends.max()
    while (t := knots[-1]) < last:
        if len(knots) % 8 == 1:
            if progress:
                progress((t - first) / (last - first))
            ahead = ends > t
            starts, ends, widths = starts[ahead], ends[ahead], widths[ahead]
        reach = np.maximum(t + widths, starts).min(where=ends > t, initial=last)
        knots.append(max(float(reach), math.nextafter(t, math.inf)))
    return np.array(knots)
