"""Root finding. Importing scipy.optimize would freeze the window for a third of a second."""

import math
from collections.abc import Callable
from functools import cache


def find_root(function: Callable[[float], float], low: float, high: float, tolerance: float = 1e-13) -> float:
    """Where a monotone `function` crosses zero, or the nearer of `low` and `high` if it does not.

    Inverse quadratic interpolation where the last three points allow it, else bisection (Chandrupatla, 1997).
    """
    newest, f_newest = low, function(low)
    opposite, f_opposite = high, function(high)
    if f_newest == 0 or f_opposite == 0 or (f_newest > 0) == (f_opposite > 0):
        return low if abs(f_newest) <= abs(f_opposite) else high
    fraction = 0.5
    while True:
        x = newest + fraction * (opposite - newest)
        f_x = function(x)
        if (f_x > 0) == (f_newest > 0):
            dropped, f_dropped = newest, f_newest
        else:
            dropped, f_dropped = opposite, f_opposite
            opposite, f_opposite = newest, f_newest
        newest, f_newest = x, f_x

        least_step = (tolerance + 2 * math.ulp(x)) / abs(opposite - newest)
        if f_newest == 0 or least_step > 0.5:
            return newest if abs(f_newest) < abs(f_opposite) else opposite
        position = (newest - opposite) / (dropped - opposite)
        rise = (f_newest - f_opposite) / (f_dropped - f_opposite)
        if rise * rise < position and (1 - rise) * (1 - rise) < 1 - position:
            reach = (dropped - newest) / (opposite - newest)
            fraction = (f_newest / (f_opposite - f_dropped)) * (
                f_dropped / (f_opposite - f_newest) - reach * f_opposite / (f_dropped - f_newest)
            )
        else:
            fraction = 0.5
        fraction = min(max(fraction, least_step), 1 - least_step)


def find_root_near(
    rising: Callable[[float], float], guess: float, low: float, high: float, tolerance: float = 1e-13
) -> float:
    """`find_root` for a rising function whose root is likely within a few units of `guess`, but may be far off."""
    rising = cache(rising)
    near = min(max(guess, low), high)
    step = -1.0 if rising(near) > 0 else 1.0
    while True:
        far = min(max(near + step, low), high)
        if far == near:
            return near
        if rising(far) * step >= 0:
            return find_root(rising, min(near, far), max(near, far), tolerance)
        near, step = far, 3 * step


def find_peak_near(
    function: Callable[[float], float], guess: float, low: float, high: float, step: float, tolerance: float
) -> float:
    """The peak that lies uphill of `guess`: where `function` is equally high one `step` to either side."""
    return find_root_near(lambda x: function(x - step) - function(x + step), guess, low, high, tolerance)
