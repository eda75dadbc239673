"""Is the rate this value?"""

from betadesk.questions.common import cautions
from betadesk.questions.common.question import Question, View
from betadesk.questions.testing import averages, each, equivalence, hypotheses, rivals, sensitivity, value
from betadesk.study import observing

_SUGGESTED = "This value is only a suggestion, until you set your own below."
_VIEWS = {
    "value": View(
        "Above or below",
        averages.against_value,
        value.inputs,
        "test",
        hypotheses.edit,
        until_set=_SUGGESTED,
        explanation="The chance of being above a value, and the Bayes factor for exactly that value",
        meaning=(
            "The share of the solid curve on one side of your value is the chance that the true rate lies there. It "
            "does not say that the gap is large enough to matter."
        ),
        supports=(observing.LOT, observing.TEST),
    ),
    "equivalence": View(
        "Close enough",
        averages.withholding(equivalence.find),
        equivalence.inputs,
        "test",
        equivalence.edit,
        until_set="This range is only a suggestion, until you set your own below.",
        explanation="The chance that the rate is close enough to count as the same",
        meaning=(
            "You choose a range of rates that you would count as the same for all practical purposes, and this is the "
            "chance that the true rate is in it. “Not settled” means that you need more trials, not that there is no "
            "difference."
        ),
        supports=(observing.LOT, observing.TEST),
    ),
    "each": View(
        "Each one",
        each.find,
        each.inputs,
        "test",
        hypotheses.edit,
        until_set=_SUGGESTED,
        explanation="Which people, lots or groups are above or below the value",
        meaning=(
            "Each line is where one person's, lot's or group's own true rate probably lies. A line that crosses your "
            "value may be on either side of it, which is not the same as being equal to it."
        ),
        has_own_models=True,
    ),
    "sequence": View(
        "Exactly that?",
        averages.withholding(sensitivity.over_trials),
        sensitivity.over_trials_inputs,
        "test",
        hypotheses.edit,
        until_set=_SUGGESTED,
        explanation="The evidence about exactly that value (the Bayes factor), after each row",
        meaning=(
            "Evidence of 3 to 1 means that one claim fits your trials 3 times as well as the other, and the line shows "
            "how it grew. It asks only whether the rate is exactly your value, not how far off it is."
        ),
    ),
    "width": View(
        "Exactly, by prior",
        averages.withholding(sensitivity.over_widths),
        sensitivity.over_widths_inputs,
        "test",
        hypotheses.edit,
        until_set=_SUGGESTED,
        explanation="The Bayes factor under wider and narrower priors",
        meaning=(
            "The verdict on an exact value depends on how large a gap you would otherwise have expected, so this tries "
            "many starting beliefs. It does not say which of them is right."
        ),
    ),
    "rivals": View(
        "Two priors",
        averages.withholding(rivals.find),
        rivals.inputs,
        "test",
        rivals.edit,
        explanation="Which of two of your priors foresaw the data better",
        meaning=(
            "Each prior made a forecast, and this says which of the two foresaw your trials better. The better of two "
            "can still be wrong."
        ),
        supports=(observing.TEST,),
    ),
}
TEST = Question("test", "Test", "Is the rate this value?", _VIEWS, caution=cautions.besides_a_shift)
