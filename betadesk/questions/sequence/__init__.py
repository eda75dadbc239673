"""How did the belief grow, trial by trial, and was the rate steady?"""

from betadesk.questions.common.question import Question, View
from betadesk.questions.sequence import baseline, coin, models, path, steps
from betadesk.study.observing import LOT

_VIEWS = {
    "path": View(
        "The estimate",
        path.find,
        steps.inputs,
        "steps",
        steps.edit,
        steps.result,
        explanation="The estimate and its interval as the trials came in",
        supports=(LOT,),
        meaning=(
            "The line is the estimate as it stood after each row, and the band is where the true rate probably lay. "
            "Early swings are mostly luck, so they do not show that the true rate changed."
        ),
    ),
    "replay": View(
        "Replay the curve",
        steps.replay,
        steps.inputs,
        "steps",
        steps.edit,
        steps.result,
        explanation="Replay the curve, and pin steps to compare them",
        meaning=(
            "The curve is what you could believe about the rate after the chosen row: it narrows as trials come in. "
            "It takes the true rate to have stayed the same throughout."
        ),
    ),
    "models": View(
        "Is the rate steady?",
        models.find,
        baseline.inputs,
        "chart",
        baseline.edit,
        explanation="A control chart: whether the rate shifted, and which batches stand out",
        meaning=(
            "Even a steady rate gives uneven results, so this asks whether yours are more uneven than chance "
            "explains: a batch outside its limits, or a lasting shift. It shows where to look for a cause, not what "
            "the cause was, and a steady rate need not be a good one."
        ),
        has_own_models=True,
    ),
    "coin": View(
        "Flip a hidden coin",
        coin.find,
        coin.inputs,
        "coin",
        coin.edit,
        explanation="Simulated trials, for teaching",
        meaning=(
            "BetaDesk has picked a secret rate, and each flip is a trial from it, so you can see how the estimate "
            "closes in on the truth. Now and then the interval misses, as it should."
        ),
    ),
}
SEQUENCE = Question("sequence", "Trial by trial", "How did the belief grow, and was the rate steady?", _VIEWS)
