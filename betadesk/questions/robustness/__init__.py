"""Does my prior matter?"""

from betadesk.questions.common.question import Question, View
from betadesk.questions.robustness import averaging, comparison, information, tipping, weight

_VIEWS = {
    "posteriors": View(
        "Posteriors under each prior",
        comparison.overlaid,
        explanation="The result under your priors and under the standard ones",
    ),
    "intervals": View(
        "Intervals under each prior", comparison.side_by_side, explanation="The same results, side by side"
    ),
    "average": View(
        "Average over my priors",
        averaging.find,
        averaging.inputs,
        edit=averaging.edit,
        result=averaging.result,
        explanation="One result, with each prior weighted by how well it foresaw the data",
    ),
    "weight": View(
        "If the prior weighed more or less",
        weight.find,
        explanation="The estimate as the prior counts for more and more trials",
    ),
    "tipping": View(
        "Tipping point",
        tipping.find,
        tipping.inputs,
        "tipping",
        explanation="How much scepticism it would take to overturn a claim",
    ),
    "information": View(
        "How much the data taught", information.find, explanation="How far the trials moved each belief"
    ),
}
ROBUSTNESS = Question("robustness", "Robustness", "Does my prior matter?", _VIEWS)
