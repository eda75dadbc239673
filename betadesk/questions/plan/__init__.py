"""How many trials do I need, and when may I stop?"""

from typing import Any

from betadesk.findings.inputs import rounded_rate
from betadesk.questions.common.question import Question, View
from betadesk.questions.plan import demonstration, monitoring, precision
from betadesk.study.study import Study

_FIRST_EARLY_SUCCESS = 0.99


def _edit(study: Study, name: str, value: Any) -> Study | None:
    if name == "stops_for_success":
        return study.with_settings("plan", early_success=_FIRST_EARLY_SUCCESS if value else None)
    if name not in ("side", "target"):
        return None
    # A true rate that misses the new target would make every plan look hopeless.
    plan = study.with_settings("plan", **{name: value}).plan
    if (plan.true_rate > plan.target) != (plan.side == "above") or plan.true_rate == plan.target:
        halfway = (plan.target + 1) / 2 if plan.side == "above" else plan.target / 2
        return study.with_settings("plan", **{name: value}, true_rate=rounded_rate(halfway))
    return None


_VIEWS = {
    "precision": View(
        "Estimate it precisely", precision.find, precision.inputs, explanation="The trials needed for a narrow interval"
    ),
    "demonstration": View(
        "Show that it meets a target",
        demonstration.find,
        demonstration.inputs,
        explanation="The trials needed if none, one or a few go the wrong way",
    ),
    "monitoring": View(
        "Monitor, and stop early",
        monitoring.stopping_table,
        monitoring.inputs,
        explanation="A table of when to stop a study that is under way",
    ),
    "operating": View(
        "How that monitoring performs",
        monitoring.performance,
        monitoring.performance_inputs,
        explanation="What that table does at each true rate",
    ),
}
PLAN = Question("plan", "Plan", "How many trials do I need, and when may I stop?", _VIEWS, _edit)
