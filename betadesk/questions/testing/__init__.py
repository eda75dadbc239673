"""Is the rate this value?"""

from typing import Any

from betadesk.findings.inputs import moved_end
from betadesk.questions.common.question import Question, View
from betadesk.questions.testing import bayes_factor, equivalence, hypotheses, rivals, sensitivity
from betadesk.study.priors.basic import Standard
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.study import Study


def _edit(study: Study, name: str, value: Any) -> Study | None:
    match name:
        case "from" | "to":
            return study.with_settings("test", region=moved_end(equivalence.region(study), name, value))
        case "value":
            return study.with_settings("test", value=value, region=None)
        case "first" | "second":
            first, second = (prior.name for prior in rivals.chosen(study))
            return study.with_settings("test", rivals=(value, second) if name == "first" else (first, value))
        case "use_uniform":
            others = tuple(pair for pair in study.groups.priors if pair[0] != study.groups.shown)
            uniform = Prior("Uniform", (Part(Standard("uniform")),))
            return study.with_added_prior(uniform).with_settings("groups", priors=others)
    return None


_VIEWS = {
    "value": View(
        "Bayes factor",
        bayes_factor.find,
        bayes_factor.inputs,
        explanation="How strongly the data speak for or against one exact rate",
    ),
    "equivalence": View(
        "Practically equal?",
        equivalence.find,
        equivalence.inputs,
        explanation="The chance that the rate is close enough to count as the same",
    ),
    "sequence": View(
        "As the trials came in",
        sensitivity.over_trials,
        sensitivity.over_trials_inputs,
        explanation="The Bayes factor after each row",
    ),
    "width": View(
        "As the prior varies",
        sensitivity.over_widths,
        hypotheses.hypothesis_inputs,
        explanation="The Bayes factor under wider and narrower priors",
    ),
    "rivals": View(
        "Prior against prior",
        rivals.find,
        rivals.inputs,
        explanation="Which of two of your priors foresaw the data better",
    ),
}
TEST = Question("test", "Test", "Is the rate this value?", _VIEWS, _edit)
