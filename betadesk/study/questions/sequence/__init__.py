"""How did the belief grow, trial by trial, and was the rate steady?"""

from typing import Any

from betadesk.study.question import Question, View
from betadesk.study.questions.sequence import coin, models, steps
from betadesk.study.study import Study


def _edit(study: Study, name: str, value: Any) -> Study | None:
    return steps.edit(study, name, value) or coin.edit(study, name, value)


_VIEWS = {
    "path": View("Estimate after each row", steps.path, steps.inputs),
    "replay": View("Posterior after each row", steps.replay, steps.inputs),
    "models": View("Is the rate steady?", models.find),
    "coin": View("Flip a hidden coin", coin.find, coin.inputs),
}
SEQUENCE = Question("sequence", "Trial by trial", _VIEWS, _edit)
