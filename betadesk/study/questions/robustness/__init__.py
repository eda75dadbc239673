"""Does my prior matter?"""

from typing import Any

from msgspec.structs import replace

from betadesk.study.question import Question, View
from betadesk.study.questions.robustness import averaging, comparison, information, weight
from betadesk.study.study import Study


def _edit(study: Study, name: str, value: Any) -> Study | None:
    if not name.startswith("credence "):
        return None
    index = int(name.split()[1])
    priors = (*study.priors[:index], replace(study.priors[index], credence=value), *study.priors[index + 1 :])
    return replace(study, priors=priors)


_VIEWS = {
    "posteriors": View("Posteriors under each prior", comparison.overlaid),
    "intervals": View("Intervals under each prior", comparison.side_by_side),
    "average": View("Average over my priors", averaging.find, averaging.inputs),
    "weight": View("If the prior weighed more or less", weight.path),
    "tipping": View("Tipping point", weight.tipping_point, weight.tipping_inputs),
    "information": View("How much the data taught", information.find),
}
ROBUSTNESS = Question("robustness", "Robustness", _VIEWS, _edit)
