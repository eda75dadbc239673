"""Smooth functions of the counts, at every step of a long sequence.

A stretch of the sequence keeps to a thin parallelogram in the plane of successes and trials. There a function is
replaced by its Chebyshev series, if the last terms show that to be accurate. Otherwise the stretch is split.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from betadesk.core.many.chances import Amounts
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.stages import Progress, reporting, stage

_ORDER = 8
_NODES = chebyshev.chebpts2(_ORDER)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, _ORDER - 1))
_TO_POWERS = np.linalg.inv(np.vander(_NODES, increasing=True))
_LENGTHS = (16_384, 4096, 1024, 256)
_MOST_WORKED_OUT = 2000
_TOLERANCE = 1e-7
# The last terms stand for the error. So do those before them, as the last are zero for a symmetric function.
_LATENESS = np.array([0.0] * (_ORDER - 2) + [0.1, 1.0])
_ERROR_WEIGHTS = np.maximum.outer(_LATENESS, _LATENESS)


class _Stretch(NamedTuple):
    """A step has `trials` + `along`·u trials and `successes` + `slope`·`along`·u + `across`·v successes."""

    steps: slice
    trials: float
    successes: float
    along: float
    slope: float
    across: float

    @classmethod
    def around(cls, steps: slice, successes: Ints, trials: Ints) -> "_Stretch":
        k, n = successes[steps], trials[steps]
        along, middle = max(n[-1] - n[0], 1e-9) / 2, (n[0] + n[-1]) / 2
        slope = (k[-1] - k[0]) / (2 * along)
        level = k - slope * (n - middle)
        least, most = level.min(), level.max()
        return cls(steps, middle, (least + most) / 2, along, slope, (most - least) / 2)

    def nodes(self) -> tuple[Floats, Floats]:
        onward = self.along * np.tile(_NODES, _ORDER)
        return self.successes + self.slope * onward + self.across * _NODES.repeat(_ORDER), self.trials + onward

    def interpolate(self, values: Floats, successes: Ints, trials: Ints, out: Floats) -> None:
        """`values` has the nodes' values for each function, with v down and u across."""
        onward = trials[self.steps] - self.trials
        v = (successes[self.steps] - self.successes - self.slope * onward) / (self.across or 1)
        powers = np.empty((_ORDER, len(v)))
        powers[0] = 1
        np.divide(onward, self.along, out=powers[1])
        for power in range(2, _ORDER):
            np.multiply(powers[power - 1], powers[1], out=powers[power])
        for table, result in zip(values, out[:, self.steps], strict=True):
            polynomial = _TO_POWERS @ (table - table[0, 0]) @ _TO_POWERS.T
            # A stretch is so thin that most functions need only the first few powers of v.
            matters = np.abs(polynomial).sum(axis=1) > _TOLERANCE / 10 * min(abs(table[0, 0]), 1)
            terms = polynomial[: 1 + np.flatnonzero(matters).max(initial=0)] @ powers
            total = terms[-1]
            for term in terms[-2::-1]:
                total *= v
                total += term
            np.add(total, table[0, 0], out=result)


def along_path(
    function: Callable[[Amounts, Amounts], list[Floats]], successes: Ints, trials: Ints, progress: Progress = None
) -> Floats:
    """A row for each of `function(successes, trials)`, to within 10⁻⁷ or the rounding of log-gamma terms.

    The counts are running totals. The function is also asked about fractions, a little beyond the possible counts.
    """
    if len(trials) <= _MOST_WORKED_OUT:
        return np.array(function(successes, trials))
    found = np.empty((len(function(successes[:1], trials[:1])), len(trials)))
    tolerance = max(_TOLERANCE, 3e-14 * trials[-1])
    left = [slice(0, len(trials))]
    for level, length in enumerate(_LENGTHS):
        stretches = [
            _Stretch.around(slice(start, min(start + length, steps.stop)), successes, trials)
            for steps in left
            for start in range(steps.start, steps.stop, length)
        ]
        nodes = np.concatenate([stretch.nodes() for stretch in stretches], axis=1)
        tables = np.array(function(*nodes)).reshape(len(found), -1, _ORDER, _ORDER).swapaxes(0, 1)
        series = np.abs(_TO_SERIES @ np.maximum(tables, -1e200) @ _TO_SERIES.T)
        errors = (series * _ERROR_WEIGHTS).max(axis=(1, 2, 3))
        left = []
        for at in reporting(range(len(stretches)), stage(progress, min(level, 1), 1)):
            if errors[at] < tolerance:
                stretches[at].interpolate(tables[at], successes, trials, found)
            else:
                left.append(stretches[at].steps)
        if not left:
            return found
    rest = np.concatenate([np.arange(steps.start, steps.stop) for steps in left])
    for start in reporting(range(0, len(rest), _LENGTHS[0]), stage(progress, 1, 1)):
        steps = rest[start : start + _LENGTHS[0]]
        found[:, steps] = function(successes[steps], trials[steps])
    return found
