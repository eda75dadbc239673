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
            "not certain, since the width also depends on how the trials turn out."
        ),
        supports=(observing.LOT, observing.TEST),
    ),
    "demonstration": View(
        "To meet a target",
        demonstration.find,
        demonstration.inputs,
        "demonstration",
        demonstration.edit,
        explanation="The trials needed if none, one or a few go the wrong way",
        supports=(observing.LOT,),
        meaning=(
            "Each curve is a test of so many trials, and shows the chance of passing it at each true rate. Failing "
            "the test does not show that the target is missed, only that it has not been shown to be met."
        ),
    ),
    "comparison": View(
        "Compare two arms",
        comparison.find,
        arms.inputs,
        "two_arms",
        arms.edit,
        explanation="The trials needed to show that a treatment is better than a control, or not much worse",
        meaning=(
            "Power is the chance that the study ends in success if the true rates are as you expect, and a false "
            "positive is a success although the claim is untrue. It does not allow for stopping early, and a "
            "smaller difference than you expect leaves less power."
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
            "The plan passes nearly all good lots and few bad ones, and the curve shows how often a lot of each "
            "quality gets through. Accepting a lot does not show that it is good, only that it is unlikely to be bad."
        ),
        has_own_models=True,
        supports=(observing.LOT,),
    ),
    **one_arm.VIEWS,
}
PLAN = Question("plan", "Plan", "How many trials do I need, and when may I stop?", _VIEWS)
