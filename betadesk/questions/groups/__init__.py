"""Which group is better?"""

from typing import Any

from betadesk.questions.common.question import Question, View
from betadesk.questions.groups import many, pair
from betadesk.questions.groups.members import group_names
from betadesk.study.study import Study


def _edit(study: Study, name: str, value: Any) -> Study | None:
    if name not in ("first", "second"):
        return None
    first, second = pair.chosen(study)
    # Picking the other one's group swaps the two.
    if name == "first":
        return study.with_settings("groups", pair=(value, first if value == second else second))
    return study.with_settings("groups", pair=(second if value == first else first, value))


def _first_view(study: Study) -> str:
    return "pair" if len(group_names(study)) == 2 else "all"


_VIEWS = {
    "pair": View(
        "Two groups",
        pair.which_is_better,
        pair.better_inputs,
        explanation="The chance that one is better than the other",
    ),
    "difference": View(
        "Their difference",
        pair.difference,
        pair.pair_inputs,
        explanation="By how much, and whether they might share one rate",
    ),
    "all": View(
        "All groups",
        many.separate,
        many.separate_inputs,
        explanation="Each group on its own, and its chance of being the best",
    ),
    "pooled": View(
        "Let them inform each other",
        many.pooled,
        many.order_inputs,
        explanation="Partial pooling: small groups borrow strength from the rest",
    ),
}
GROUPS = Question("groups", "Groups", "Which group is better?", _VIEWS, _edit, _first_view, compares_groups=True)
