"""What the plans share: the goal of showing that the rate is beyond a target."""

from typing import Any

import numpy as np

from betadesk.core import Floats
from betadesk.findings.figure import Axis
from betadesk.findings.inputs import INNER_RATE, RATE, Input, Number, choice, rounded_rate
from betadesk.findings.shown_numbers import percent
from betadesk.study.outcomes import Outcomes
from betadesk.study.settings.plans import GoalSettings
from betadesk.study.study import Study


def chance_axis(label: str) -> Axis:
    return Axis(label, 0, 1, "rate", (0, 1.02))


def claim(goal: GoalSettings, outcomes: Outcomes) -> str:
    return f"with {percent(goal.certainty)} certainty that the {outcomes.rate} is {goal.side} {percent(goal.target)}"


def true_rates(goal: GoalSettings, outcomes: Outcomes, trials: int, points: int) -> tuple[Floats, Axis]:
    """The true rates at which the chance of passing so many trials goes from next to none to next to all."""
    reach = 4.5 * np.sqrt(goal.target * (1 - goal.target) / trials) + 3 / trials
    low, high = max(min(goal.target - reach, goal.true_rate), 0), min(max(goal.target + reach, goal.true_rate), 1)
    rates = np.union1d(np.linspace(low, high, points), np.clip(goal.target + reach * np.linspace(-1, 1, 31), 0, 1))
    return rates, Axis(f"True {outcomes.rate}", low, high, "rate", (low, high))


def goal_inputs(goal: GoalSettings) -> tuple[Input, ...]:
    tip = "The probability that the claim must reach"
    return (
        Number("certainty", "Be", goal.certainty, tip, "Certainty", quantity=INNER_RATE),
        choice("side", "sure it is", goal.side, {"above": "above", "below": "below"}, spoken="Side of the target"),
        Number("target", "", goal.target, "The target", quantity=INNER_RATE),
    )


def true_rate_input(goal: GoalSettings) -> Input:
    return Number(
        "true_rate", "If the true rate is", goal.true_rate, "A rate at which to try the plan out", quantity=RATE
    )


def edited(study: Study, settings: str, name: str, value: Any) -> Study | None:
    """A true rate that misses the new target would make every plan look hopeless, so it is moved along."""
    if name not in ("side", "target"):
        return None
    study = study.with_settings(settings, **{name: value})
    goal: GoalSettings = study.settings_named(settings)
    if goal.true_rate > goal.target if goal.side == "above" else goal.true_rate < goal.target:
        return study
    halfway = (goal.target + 1) / 2 if goal.side == "above" else goal.target / 2
    return study.with_settings(settings, true_rate=rounded_rate(halfway))
