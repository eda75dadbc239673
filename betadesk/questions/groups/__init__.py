"""Which group is better?"""

from betadesk.questions.common.question import Question, View
from betadesk.questions.groups import difference, many, members, pair, pooled
from betadesk.study.study import Study


def _first_view(study: Study) -> str:
    groups = len(members.group_names(study))
    return "pair" if groups == 2 else "pooled" if groups < 2 and study.roles.unit is not None else "all"


_VIEWS = {
    "pair": View(
        "Two groups",
        pair.find,
        pair.inputs,
        "comparison",
        pair.edit,
        pair.result,
        explanation="The chance that one is better than the other",
        has_own_models=True,
    ),
    "difference": View(
        "Their difference",
        difference.find,
        difference.inputs,
        "comparison",
        pair.edit,
        pair.result,
        explanation="By how much, and whether they might share one rate",
        has_own_models=True,
    ),
    "all": View(
        "All groups",
        many.find,
        many.inputs,
        result=many.result,
        explanation="Each group on its own, and its chance of being the best",
        has_own_models=True,
    ),
    "pooled": View(
        "Let them inform each other",
        pooled.find,
        many.order_inputs,
        result=pooled.result,
        explanation="Partial pooling: small groups borrow strength from the rest",
        has_own_models=True,
    ),
}
GROUPS = Question("groups", "Groups", "Which group is better?", _VIEWS, _first_view, compares_groups=True)
