"""How many trials do I need, and when may I stop?"""

from betadesk.questions.common.question import Question, View
from betadesk.questions.plan import demonstration, monitoring, operating, precision

_VIEWS = {
    "precision": View(
        "Estimate it precisely",
        precision.find,
        precision.inputs,
        "precision",
        explanation="The trials needed for a narrow interval",
    ),
    "demonstration": View(
        "Show that it meets a target",
        demonstration.find,
        demonstration.inputs,
        "demonstration",
        demonstration.edit,
        explanation="The trials needed if none, one or a few go the wrong way",
    ),
    "monitoring": View(
        "Monitor, and stop early",
        monitoring.find,
        monitoring.inputs,
        "monitoring",
        monitoring.edit,
        explanation="A table of when to stop a study that is under way",
    ),
    "operating": View(
        "How that monitoring performs",
        operating.find,
        operating.inputs,
        "monitoring",
        monitoring.edit,
        explanation="What that table does at each true rate",
    ),
}
PLAN = Question("plan", "Plan", "How many trials do I need, and when may I stop?", _VIEWS)
