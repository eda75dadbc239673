"""A design as its rule, and the designs side by side at each true rate."""

import numpy as np

from betadesk.core.planning import Monitoring
from betadesk.findings.figure import Axis, Figure, Mark, Rule, Style, line
from betadesk.findings.shown_numbers import percent
from betadesk.questions.plan import goal
from betadesk.questions.plan.one_arm.candidates import Candidate
from betadesk.questions.plan.one_arm.path import boundaries, headroom, trials_axis
from betadesk.study.outcomes import Outcomes
from betadesk.study.settings.plans import DESIGN_NAMES, DesignSettings

_STYLES: dict[str, Style] = {"best": "posterior", "simon_optimal": 1, "simon_minimax": 2}


def rule_figure(plan: Monitoring, null: float, hoped: float, outcomes: Outcomes) -> Figure:
    """The counts at which it stops, and the course that a study takes on average at either rate."""
    ends, top = np.array([0.0, plan.total]), headroom(plan.all_looks, max(null, hoped) * plan.total)
    marks = (
        *boundaries(plan, "success", top),
        line(f"Typical at {percent(hoped)}", "posterior", ends, hoped * ends),
        line(f"Typical at {percent(null)}", "guide", ends, null * ends),
    )
    y = Axis(f"“{outcomes.success}” so far", 0, top, "count", (0, 1e300))
    return Figure(trials_axis(outcomes, 1.02 * plan.total), y, marks)


def compared(settings: DesignSettings, found: dict[str, Candidate], outcomes: Outcomes) -> Figure:
    first, second = sorted((settings.null, settings.hoped))
    low, high = max(2 * first - second, 0), min(2 * second - first, 1)
    rates, shows_trials = np.linspace(low, high, 91), settings.curve == "trials"
    marks: list[Mark] = [Rule("To beat, and hoped for", "guide", settings.null), Rule("", "guide", settings.hoped)]
    for key, (_, plan) in found.items():
        curves = plan.characteristics(rates)
        marks.append(
            line(DESIGN_NAMES[key], _STYLES[key], rates, curves.expected_trials if shows_trials else curves.success)
        )
    most = max(each.plan.total for each in found.values())
    sizes = Axis(f"Average {outcomes.trials}", 0, most, "count", (0, 1e300))
    y = sizes if shows_trials else goal.chance_axis("Chance of success")
    return Figure(Axis(f"True {outcomes.rate}", low, high, "rate", (low, high)), y, tuple(marks))
