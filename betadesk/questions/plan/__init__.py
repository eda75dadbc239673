"""How many trials do I need, and when may I stop?"""

from betadesk.questions.common.question import Question, View
from betadesk.questions.plan import acceptance, arms, comparison, demonstration, one_arm, precision
from betadesk.study import observing

_VIEWS = {
    "precision": View(
        "For a precise estimate",
        precision.find,
        precision.inputs,
        "precision",
        explanation="The trials needed for a narrow interval",
        meaning=(
            "More trials give a narrower interval, and this is how many make it as narrow as you ask. It is likely, "
            "not certain, since the width also depends on how the trials turn out. For a study that may stop early, "
            "such as a phase II design, see “When can I stop?”."
        ),
        supports=(observing.LOT, observing.TEST),
        pinned=precision.pinned,
    ),
    "demonstration": View(
        "To meet a target",
        demonstration.find,
        demonstration.inputs,
        "demonstration",
        demonstration.edit,
        explanation="The trials needed if none, one or a few go the wrong way",
        supports=(observing.LOT, observing.TEST),
        pinned=demonstration.pinned,
        until_set="The target below is only a suggestion, until you set your own.",
        meaning=(
            "This is the shortest run of trials that would show the target to be met; each slip that you allow makes "
            "it longer. Failing does not show that the target is missed, only that it has not been shown to be met."
        ),
    ),
    "comparison": View(
        "Compare two groups",
        comparison.find,
        arms.inputs,
        "two_arms",
        arms.edit,
        explanation="The trials needed to show that something new is better than a control, or not much worse",
        meaning=(
            "This plans an experiment with two groups, one with something new and one without (the control). "
            "If the real difference is smaller than you suppose, it will take more trials than this."
        ),
        has_own_models=True,
    ),
    "acceptance": View(
        "Accept or reject a lot",
        acceptance.find,
        acceptance.inputs,
        "acceptance",
        acceptance.edit,
        explanation="An acceptance sampling plan: how many to inspect, and how many defects to allow",
        meaning=(
            "When a delivery (a lot) is too large to check in full, a random sample decides; the curve shows how often "
            "a lot of each quality gets through. Passing does not prove a lot good, only unlikely to be bad."
        ),
        has_own_models=True,
        supports=(observing.LOT,),
    ),
    **one_arm.VIEWS,
}
PLAN = Question(
    "plan",
    "Plan",
    "How many trials do I need, and when may I stop?",
    _VIEWS,
    lambda study: one_arm.stage_of(study) or "precision",
)
