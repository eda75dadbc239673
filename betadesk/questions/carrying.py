"""A new study that starts from the result on show."""

from msgspec.structs import replace

from betadesk.core import ContradictionError
from betadesk.questions.common.needs import Needs
from betadesk.questions.common.question import Question, need_support
from betadesk.refusal import Refusal
from betadesk.study.outcomes import LONGEST_NAME
from betadesk.study.priors.carried import prior_from
from betadesk.study.settings.shared import GroupSettings
from betadesk.study.study import Study


def next_study(question: Question, study: Study) -> Study:
    """Where groups are on show, each gets its own result as its prior."""
    try:
        need_support(question.view(study), question.analysis(study))
        results = question.view(study).result(question.analysis(study))
    except (Needs, ContradictionError) as reason:
        raise Refusal(str(reason)) from reason
    priors = [
        replace(prior_from(name[:LONGEST_NAME], belief), id=id) for id, (name, belief) in enumerate(results.items())
    ]
    own = tuple((name, prior.id) for name, prior in zip(results, priors, strict=True)) if len(priors) > 1 else ()
    return Study(outcomes=study.outcomes, priors=tuple(priors), groups=GroupSettings(own, study.groups.better))
