"""Each group's chance of having the best rate."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from betadesk.core.distributions.distribution import Distribution
from betadesk.core.groups.knots import ORDER, merged_knots
from betadesk.core.groups.table import Tabled
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.quadrature import panel_rule
from betadesk.core.numerics.rates import TINY, to_log_odds
from betadesk.core.stages import Progress, reporting, stage

_LOG_NEGLIGIBLE = math.log(1e-11)
_REFINEMENTS = 8


class _Contender:
    """`copies` groups with one belief, over log odds whose sign is turned so that higher is better."""

    def __init__(self, belief: Distribution, copies: int, sign: int) -> None:
        self.copies, self.sign, self.tabled = copies, sign, Tabled(belief)
        self.atoms = {sign * to_log_odds(rate): weight for rate, weight in self.tabled.atoms.items()}
        table = self.tabled.table
        self.knots = [sign * table.knots[::sign]] if table else []
        self.edges = [*self.atoms, *(sign * bound for bound in (table.bounds if table else ()))]
        places = sign * self.tabled.knots()
        self.worst, self.best = float(places.min()), float(places.max())

    def worse(self, t: Floats) -> Floats:
        return np.maximum(self.tabled.beyond(self.sign * t, upper=self.sign < 0), TINY)


def chances_of_best(
    beliefs: Sequence[Distribution], higher_is_better: bool = True, progress: Progress = None
) -> Floats:
    """P(group i is best) = ∫ fᵢ(x)·∏ⱼ≠ᵢ Fⱼ(x) dx for independent rates. A chance under 10⁻¹⁰ can come out as 0.

    A tie at an atom is shared equally, as if each atom were spread evenly over a stretch of its own.
    """
    if not beliefs:
        return np.zeros(0)
    tally = list(Counter(beliefs).items())
    sign = 1 if higher_is_better else -1
    field = {belief: _Contender(belief, copies, sign) for belief, copies in reporting(tally, stage(progress, 0, 0.4))}
    floor = max(contender.worst for contender in field.values())
    field = {belief: contender for belief, contender in field.items() if contender.best >= floor}
    contenders = list(field.values())
    nodes, weights = (a.ravel() for a in panel_rule(_knots(contenders, floor, stage(progress, 0.4, 0.7)), ORDER))
    atoms = sorted({atom for contender in contenders for atom in contender.atoms if atom >= floor})
    # A tie among many is nearly always won at the very top of the stretch.
    grading = np.append(1 - 0.5 ** np.arange(len(beliefs).bit_length() + 1), 1.0)
    shares, share_weights = (a.ravel() for a in panel_rule(grading, ORDER))

    log_all_worse, hazards = np.zeros(len(nodes) + len(atoms) * len(shares)), []
    for contender in reporting(contenders, stage(progress, 0.7, 0.97)):
        worse, masses = contender.worse(nodes), weights * contender.tabled.density(sign * nodes)
        if atoms:
            tied = np.array([contender.atoms.get(atom, 0.0) for atom in atoms])[:, None]
            worse = np.append(worse, contender.worse(np.array(atoms))[:, None] + tied * shares)
            masses = np.append(masses, tied * share_weights)
        log_all_worse += contender.copies * np.log(worse)
        hazards.append(masses / worse)
    all_worse = np.exp(log_all_worse)
    found = {
        belief: min(float(hazard @ all_worse), 1.0)
        for belief, hazard in zip(field, reporting(hazards, stage(progress, 0.97, 1)), strict=True)
    }
    return np.array([found.get(belief, 0.0) for belief in beliefs])


def _knots(contenders: list[_Contender], floor: float, progress: Progress) -> Floats:
    """Panels that suit every density, and the CDF of the best of them, which many groups make far steeper."""
    tables = [knots for contender in contenders for knots in contender.knots]
    if not tables:
        return np.zeros(1)
    edges = [edge for each in contenders for edge in each.edges]
    knots = merged_knots(tables, edges, 3, floor, stage(progress, 0, 0))
    for turn in range(_REFINEMENTS):
        logs = np.zeros(len(knots))
        for each in reporting(contenders, stage(progress, 1 - 0.5**turn, 1 - 0.5 ** (turn + 1))):
            logs += each.copies * np.log(each.worse(knots))
        start = max(int(np.count_nonzero(logs < _LOG_NEGLIGIBLE)) - 1, 0)
        knots, rises = knots[start:], np.diff(logs[start:])
        steep = np.flatnonzero(rises > 3)
        knots = np.union1d(knots, np.linspace(knots[steep], knots[steep + 1], 8, endpoint=False))
        if not (rises > 16).any():
            break
    return knots
