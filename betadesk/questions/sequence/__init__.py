"""How did the belief grow, trial by trial, and was the rate steady?"""

from betadesk.questions.common.question import Question, View
from betadesk.questions.sequence import coin, models, path, steps

_VIEWS = {
    "path": View(
        "Estimate after each row",
        path.find,
        steps.inputs,
        "steps",
        steps.edit,
        steps.result,
        explanation="The estimate and its interval as the trials came in",
    ),
    "replay": View(
        "Posterior after each row",
        steps.replay,
        steps.inputs,
        "steps",
        steps.edit,
        steps.result,
        explanation="Replay the curve, and pin steps to compare them",
    ),
    "models": View(
        "Is the rate steady?",
        models.find,
        explanation="Whether the rate changed, or each outcome depends on the last",
        has_own_models=True,
    ),
    "coin": View(
        "Flip a hidden coin", coin.find, coin.inputs, "coin", coin.edit, explanation="Simulated trials, for teaching"
    ),
}
SEQUENCE = Question("sequence", "Trial by trial", "How did the belief grow, and was the rate steady?", _VIEWS)
