"""What the plans share: the goal of showing that the rate is beyond a target."""

import numpy as np

from betadesk.core import Floats
from betadesk.findings.figure import Axis
from betadesk.findings.inputs import INNER_RATE, RATE, Input, Number, choice
from betadesk.findings.shown_numbers import percent
from betadesk.study.study import Study


def chance_axis(label: str) -> Axis:
    return Axis(label, 0, 1, "rate", (0, 1.02))


def claim(study: Study) -> str:
    plan = study.plan
    return (
        f"with {percent(plan.certainty)} certainty that the {study.outcomes.rate} is {plan.side} {percent(plan.target)}"
    )


def true_rates(study: Study, trials: int, points: int) -> tuple[Floats, Axis]:
    """The true rates at which the chance of passing so many trials goes from next to none to next to all."""
    plan = study.plan
    reach = 4.5 * np.sqrt(plan.target * (1 - plan.target) / trials) + 3 / trials
    low, high = max(min(plan.target - reach, plan.true_rate), 0), min(max(plan.target + reach, plan.true_rate), 1)
    rates = np.union1d(np.linspace(low, high, points), np.clip(plan.target + reach * np.linspace(-1, 1, 31), 0, 1))
    return rates, Axis(f"True {study.outcomes.rate}", low, high, "rate", (low, high))


def goal_inputs(study: Study) -> tuple[Input, ...]:
    plan = study.plan
    return (
        Number(
            "certainty",
            "Be",
            plan.certainty,
            "The probability that the claim must reach",
            "Certainty",
            quantity=INNER_RATE,
        ),
        choice("side", "sure it is", plan.side, {"above": "above", "below": "below"}, spoken="Side of the target"),
        Number("target", "", plan.target, "The target", quantity=INNER_RATE),
    )


def true_rate_input(study: Study) -> Input:
    return Number(
        "true_rate", "If the true rate is", study.plan.true_rate, "A rate at which to try the plan out", quantity=RATE
    )
