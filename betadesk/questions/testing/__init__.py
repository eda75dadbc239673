"""Is the rate this value?"""

from betadesk.questions.common.question import Question, View
from betadesk.questions.testing import each, equivalence, hypotheses, rivals, sensitivity, value

_VIEWS = {
    "value": View(
        "Above, below or equal?",
        value.find,
        value.inputs,
        "test",
        hypotheses.edit,
        explanation="The chance of being above a value, and the Bayes factor for exactly that value",
    ),
    "equivalence": View(
        "Practically equal?",
        equivalence.find,
        equivalence.inputs,
        "test",
        equivalence.edit,
        explanation="The chance that the rate is close enough to count as the same",
    ),
    "each": View(
        "Each one against it",
        each.find,
        each.inputs,
        "test",
        hypotheses.edit,
        explanation="Which people, lots or groups are above or below the value",
        has_own_models=True,
    ),
    "sequence": View(
        "As the trials came in",
        sensitivity.over_trials,
        sensitivity.over_trials_inputs,
        "test",
        hypotheses.edit,
        explanation="The Bayes factor after each row",
    ),
    "width": View(
        "As the prior varies",
        sensitivity.over_widths,
        hypotheses.hypothesis_inputs,
        "test",
        hypotheses.edit,
        explanation="The Bayes factor under wider and narrower priors",
    ),
    "rivals": View(
        "Prior against prior",
        rivals.find,
        rivals.inputs,
        "test",
        rivals.edit,
        explanation="Which of two of your priors foresaw the data better",
    ),
}
TEST = Question("test", "Test", "Is the rate this value?", _VIEWS)
