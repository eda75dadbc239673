"""Does my prior matter?"""

from betadesk.questions.common.question import Question, View
from betadesk.questions.robustness import averaging, comparison, information, tipping, weight
from betadesk.study import observing

_VIEWS = {
    "posteriors": View(
        "Other priors",
        comparison.overlaid,
        explanation="The result under your priors and under the standard ones",
        meaning=(
            "Each curve is the answer that someone with a different starting belief (prior) would reach from your "
            "trials. Where the curves overlap, the data decide; it does not say which prior is right."
        ),
        supports=(observing.LOT, observing.TEST),
    ),
    "intervals": View(
        "Other priors, as intervals",
        comparison.side_by_side,
        explanation="The same results, side by side",
        meaning=(
            "Each line is the answer that someone with a different starting belief (prior) would reach from your "
            "trials. Where the lines agree, the data decide; it does not say which prior is right."
        ),
        supports=(observing.LOT, observing.TEST),
    ),
    "average": View(
        "Blend my priors",
        averaging.find,
        averaging.inputs,
        edit=averaging.edit,
        result=averaging.result,
        explanation="One result, with each prior weighted by how well it foresaw the data",
        meaning=(
            "If you cannot choose between your priors, this blends their answers, and gives more say to those that "
            "foresaw the trials better. It is only as good as the priors that you offered."
        ),
        supports=(observing.TEST,),
    ),
    "weight": View(
        "A firmer prior",
        weight.find,
        explanation="The estimate as the prior counts for more and more trials",
        meaning=(
            "From left to right the starting belief (prior) is held more and more firmly, until it outweighs your "
            "trials. It shows how stubborn someone must be to get another answer, not how firm you should be."
        ),
    ),
    "tipping": View(
        "Convince a sceptic",
        tipping.find,
        tipping.inputs,
        "tipping",
        explanation="How much scepticism it would take to overturn a claim",
        meaning=(
            "A sceptic starts out believing that the rate is right at your value, as firmly as if they had seen so "
            "many trials. The firmer a sceptic your data can convince, the safer the claim; it does not cover faults "
            "in how the trials were gathered."
        ),
        supports=(observing.TEST,),
    ),
    "information": View(
        "How much I learnt",
        information.find,
        explanation="How far the trials moved each belief",
        meaning=(
            "One bit is as much as halving the range of plausible rates. It measures how far your belief moved, not "
            "whether it moved to the right place."
        ),
    ),
}
ROBUSTNESS = Question("robustness", "Robustness", "Does my prior matter?", _VIEWS)
