"""How did the belief grow, trial by trial, and was the rate steady?"""

from typing import Any

from betadesk.questions.common.question import Question, View
from betadesk.questions.sequence import coin, models, steps
from betadesk.study.study import Study


def _edit(study: Study, name: str, value: Any) -> Study | None:
    return steps.edit(study, name, value) or coin.edit(study, name, value)


_VIEWS = {
    "path": View(
        "Estimate after each row",
        steps.path,
        steps.inputs,
        explanation="The estimate and its interval as the trials came in",
    ),
    "replay": View(
        "Posterior after each row",
        steps.replay,
        steps.inputs,
        explanation="Replay the curve, and pin steps to compare them",
    ),
    "models": View(
        "Is the rate steady?", models.find, explanation="Whether the rate changed, or each outcome depends on the last"
    ),
    "coin": View("Flip a hidden coin", coin.find, coin.inputs, explanation="Simulated trials, for teaching"),
}
SEQUENCE = Question("sequence", "Trial by trial", "How did the belief grow, and was the rate steady?", _VIEWS, _edit)
