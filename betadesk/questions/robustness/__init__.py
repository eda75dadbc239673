"""Does my prior matter?"""

from typing import Any

from msgspec.structs import replace

from betadesk.questions.common.question import Question, View
from betadesk.questions.robustness import averaging, comparison, information, weight
from betadesk.study.study import Study


def _edit(study: Study, name: str, value: Any) -> Study | None:
    if not name.startswith("credence "):
        return None
    index = int(name.split()[1])
    priors = (*study.priors[:index], replace(study.priors[index], credence=value), *study.priors[index + 1 :])
    return replace(study, priors=priors)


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
        explanation="One result, with each prior weighted by how well it foresaw the data",
    ),
    "weight": View(
        "If the prior weighed more or less",
        weight.path,
        explanation="The estimate as the prior counts for more and more trials",
    ),
    "tipping": View(
        "Tipping point",
        weight.tipping_point,
        weight.tipping_inputs,
        explanation="How much scepticism it would take to overturn a claim",
    ),
    "information": View(
        "How much the data taught", information.find, explanation="How far the trials moved each belief"
    ),
}
ROBUSTNESS = Question("robustness", "Robustness", "Does my prior matter?", _VIEWS, _edit)
