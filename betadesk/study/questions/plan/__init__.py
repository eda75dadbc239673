"""How many trials do I need, and when may I stop?"""

from typing import Any

from betadesk.study.question import Question, View
from betadesk.study.questions.plan import demonstration, monitoring, precision
from betadesk.study.study import Study

_FIRST_EARLY_SUCCESS = 0.99


def _edit(study: Study, name: str, value: Any) -> Study | None:
    if name == "stops_for_success":
        return study.with_settings("plan", early_success=_FIRST_EARLY_SUCCESS if value else None)
    return None


_VIEWS = {
    "precision": View("Estimate it precisely", precision.find, precision.inputs),
    "demonstration": View("Show that it meets a target", demonstration.find, demonstration.inputs),
    "monitoring": View("Monitor, and stop early", monitoring.stopping_table, monitoring.inputs),
    "operating": View("How that monitoring performs", monitoring.performance, monitoring.performance_inputs),
}
PLAN = Question("plan", "Plan", _VIEWS, _edit)
