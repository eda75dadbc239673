"""Simon's two-stage designs (Simon, 1989)."""

import math

import numpy as np
from numpy.typing import NDArray

from betadesk.core import progress
from betadesk.core.limits import MAX_DESIGNED
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.planning.one_arm.requirements import Design, Requirements, sums_above


def simon_designs(wanted: Requirements, most: int = MAX_DESIGNED) -> tuple[Design, Design] | None:
    """The optimal design, which has the least expected size at the null rate, and the minimax, which has the least
    maximum. None if there is none of up to `most` trials.

    A first stage's expected size grows with the total, so totals are tried in turn until no first stage can win.
    """
    least = next((total for total in range(2, most + 1) if wanted.could_be_met(total)), most + 1)
    # The axes are the rate, the trials and the successes.
    chances, tails = np.zeros((2, 2, most + 1, most + 1))
    found: list[Design] = []
    filled = 0
    for total in range(least, most + 1):
        progress.tell(min((total - least) / (least / 2 + 10), 0.95))
        for trials in range(filled, total):
            chances[:, trials, : trials + 1] = wanted.chances(trials)
            tails[:, trials, : trials + 1] = wanted.tails(trials)
        filled, to_beat = total, found[-1].en0 - 1e-9 if found else math.inf
        firsts = np.arange(math.ceil(min(total, to_beat)))
        going_on = tails[:, : len(firsts), : len(firsts)]
        sizes = firsts[:, None] + going_on[0] * (total - firsts[:, None])
        is_open = (going_on[1] >= wanted.least_power) & (sizes < to_beat)
        if found and not is_open.any():
            break
        if design := _best_of_total(wanted, total, chances, tails, sizes, is_open):
            found.append(design)
    return (found[-1], found[0]) if found else None


def _best_of_total(
    wanted: Requirements, total: int, chances: Floats, tails: Floats, sizes: Floats, is_open: NDArray[np.bool_]
) -> Design | None:
    """`sizes` and `is_open` have a row for each first stage's trials, and a column for each bound on it."""
    best = None
    # Both error rates rise as the last bound falls, so a first stage is settled once it has the power or exceeds alpha.
    for last in range(wanted.highest_bound(total), -1, -1):
        is_open[:, last + 1 :] = False
        firsts: Ints = np.flatnonzero(is_open.any(axis=1))
        if not len(firsts):
            break
        width = firsts[-1] + 1
        short = last - np.arange(width)
        passes = np.where(short < 0, 1, tails[:, total - firsts][:, :, np.maximum(short, 0)])
        alpha, power = sums_above(chances[:, firsts, :width] * passes)
        is_within = is_open[firsts, :width] & (alpha <= wanted.most_alpha)
        is_open[firsts, :width] = is_within & (power < wanted.least_power)
        met = np.where(is_within & (power >= wanted.least_power), sizes[firsts, :width], np.inf)
        row, bound = divmod(int(met.argmin()), width)
        if met[row, bound] < np.inf:
            best = Design((int(firsts[row]), total), (int(bound), last), float(met[row, bound]))
            is_open &= sizes < best.en0
    return best
