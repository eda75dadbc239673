"""Which group is better?"""

from typing import Any

from betadesk.study.question import Question, View
from betadesk.study.questions.groups import many, pair
from betadesk.study.questions.groups.members import group_names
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
    "pair": View("Two groups", pair.which_is_better, pair.better_inputs),
    "difference": View("Their difference", pair.difference, pair.pair_inputs),
    "all": View("All groups", many.separate, many.separate_inputs),
    "pooled": View("Let them inform each other", many.pooled, many.order_inputs),
}
GROUPS = Question("groups", "Groups", _VIEWS, _edit, _first_view, compares_groups=True)
