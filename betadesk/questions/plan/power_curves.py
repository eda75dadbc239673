"""How the chance of success of two arms depends on the control's true rate."""

from typing import NamedTuple

import numpy as np

from betadesk.core import Floats, progress
from betadesk.core.planning.two_arms import TwoArms
from betadesk.findings.figure import Axis, Figure, Mark, Rule, line
from betadesk.questions.plan import goal
from betadesk.questions.plan.arms import Arms
from betadesk.study.study import Study

_POINTS = 41
_WIDEST_REACH, _REACH_IN_SDS = 0.25, 20
ROUNDING = 1e-12


class PowerCurve(NamedTuple):
    """The chance of success over the control's true rate, with the treated rate a fixed gap away."""

    rates: Floats
    chances: Floats

    def at(self, rate: float) -> float | None:
        return next(iter(self.chances[self.rates == rate].tolist()), None)


def control_rates(usual: float, size: int) -> Floats:
    reach = min(_REACH_IN_SDS * np.sqrt((usual * (1 - usual) + 1 / size) / size), _WIDEST_REACH)
    return np.union1d(np.linspace(max(usual - reach, 0), min(usual + reach, 1), _POINTS), [usual])


def curve(plan: TwoArms, arms: Arms, rates: Floats, gap: float) -> PowerCurve:
    rates = rates[np.abs(rates + gap - 0.5) <= 0.5 + ROUNDING]
    pairs = np.column_stack((np.clip(rates + gap, 0, 1), rates)).tolist()
    chances = []
    for at, pair in enumerate(pairs):
        with progress.stage(at / len(pairs), (at + 1) / len(pairs)):
            chances.append(plan.power(*arms.ahead_first(*pair)))
    return PowerCurve(rates, np.array(chances))


def figure(study: Study, arms: Arms, rates: Floats, powers: PowerCurve, errors: PowerCurve) -> Figure:
    ends = float(rates[0]), float(rates[-1])
    marks: list[Mark] = [Rule("Expected", "guide", arms.rates[1]), line("If it works (power)", "posterior", *powers)]
    if len(errors.rates):
        marks.append(line("If not (false positive)", 1, *errors))
    x = Axis(f"True {study.outcomes.rate} for {arms.names[1]}", *ends, "rate", ends)
    return Figure(x, goal.chance_axis("Chance of showing it"), tuple(marks))
