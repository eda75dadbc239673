"""What will the next trials bring?"""

from typing import Any

from betadesk.findings.inputs import COUNT, Input, Number, choice
from betadesk.questions.common import cautions
from betadesk.questions.common.question import Question, View
from betadesk.questions.predict.finding import RELATIONS, find
from betadesk.study.analysis import Analysis
from betadesk.study.observing import LOT, TEST
from betadesk.study.study import Study

_MEANING = (
    "Each bar is the chance of that count, allowing both for luck and for your doubt about the true rate. It holds "
    "only if the trials to come are like those so far."
)


def _inputs(analysis: Analysis) -> tuple[Input, ...]:
    settings = analysis.study.settings.predict
    return (
        Number("trials", "Trials to come", settings.trials, quantity=COUNT),
        choice(
            "relation",
            "Chance of",
            settings.relation,
            {relation: relation for relation in RELATIONS},
            spoken="Which counts",
        ),
        Number("successes", "", settings.successes, "Number of successes", quantity=COUNT),
    )


def _edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    if name != "trials":
        return None
    # The count in question keeps its share, so it never exceeds the trials.
    settings = analysis.study.settings.predict
    share = settings.successes / settings.trials
    return analysis.study.with_settings("predict", trials=value, successes=round(share * value))


PREDICT = Question(
    "predict",
    "Predict",
    "What will the next trials bring?",
    {"": View("", find, _inputs, "predict", _edit, meaning=_MEANING, supports=(LOT, TEST))},
    caution=cautions.of_one_rate,
)
