"""Which group is better?"""

from betadesk.questions.common import cautions, control_group
from betadesk.questions.common.question import Question, View
from betadesk.questions.groups import accuracy, control, difference, funnel, many, pair, pooled
from betadesk.questions.groups.overtaking import every_group, withholding
from betadesk.study.study import Study


def _first_view(study: Study) -> str:
    groups = len(control_group.group_names(study))
    return "pair" if groups == 2 else "pooled" if groups < 2 and study.roles.unit is not None else "all"


_VIEWS = {
    "pair": View(
        "Two groups",
        withholding(pair.find, pair.chosen),
        pair.inputs,
        "comparison",
        pair.edit,
        pair.result,
        explanation="The chance that one is better than the other",
        meaning=(
            "The chance is that of one group's true rate being ahead of the other's, given your trials. It does not "
            "say that the lead is large, nor that being in the group is the cause."
        ),
        has_own_models=True,
    ),
    "difference": View(
        "Their difference",
        withholding(difference.find, pair.chosen),
        difference.inputs,
        "comparison",
        pair.edit,
        pair.result,
        explanation="By how much, and whether they might share one rate",
        meaning=(
            "The plot shows how far apart the two true rates probably are, and 0 would mean that they are the same. "
            "Unless the groups were formed at random, it does not show that being in the group is the cause."
        ),
        has_own_models=True,
    ),
    "all": View(
        "All groups",
        withholding(many.find, every_group),
        many.inputs,
        result=many.result,
        explanation="Each group on its own, and its chance of being the best",
        meaning=(
            "Each dot is a group's estimate, and its line is where its true rate probably lies. Groups whose lines "
            "overlap much could really be in another order."
        ),
        has_own_models=True,
    ),
    "control": View(
        "Against a control",
        withholding(control.find, every_group),
        control.inputs,
        "comparison",
        control.edit,
        many.result,
        explanation="Each group's difference and lift, and whether to stop an A/B/C test",
        meaning=(
            "Each line shows how far a group's true rate probably lies from that of the control, the group to beat. "
            "Advice to stop means that choosing the leader now risks little, not that it is proven to be the best."
        ),
        has_own_models=True,
    ),
    "funnel": View(
        "Which stand out",
        funnel.find,
        funnel.inputs,
        result=many.result,
        explanation="A funnel plot: the groups that are further from the rest than their size explains",
        meaning=(
            "Each dot is a group, and the funnel shows how far one of its size can stray from the rest in the "
            "ordinary way. A dot outside it is worth asking about, but may only have had harder cases."
        ),
        has_own_models=True,
    ),
    "pooled": View(
        "Their spread",
        pooled.find,
        pooled.inputs,
        result=pooled.result,
        explanation="Partial pooling: small groups borrow strength from the rest",
        meaning=(
            "A small group can look extreme by luck, so each estimate (dot) is moved from its raw rate (ring) towards "
            "the average, small groups the most. This (partial pooling) does not suit groups of different kinds."
        ),
        has_own_models=True,
    ),
    "accuracy": accuracy.VIEW,
}
GROUPS = Question(
    "groups", "Groups", "Which group is better?", _VIEWS, _first_view, compares_groups=True, caution=cautions.of_groups
)
