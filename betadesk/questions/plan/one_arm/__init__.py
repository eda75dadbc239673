"""When can I stop? A one-arm study, from finding its design to running it."""

from betadesk.findings.finding import Headline
from betadesk.questions.common.question import View
from betadesk.questions.plan.one_arm import design, monitoring, operating, rule_controls

VIEWS = {
    "design": View(
        "Find a design",
        design.find,
        design.inputs,
        "design",
        design.edit,
        explanation="The stopping rule that needs the fewest trials, within the risks that you allow",
        meaning=(
            "A design says when to look at the results and when to give up, so that few trials are spent on something "
            "that does not work. It says nothing about the true rate, and its risks hold only if it is fixed "
            "beforehand and then followed."
        ),
    ),
    "operating": View(
        "Check and lock it",
        operating.find,
        rule_controls.inputs,
        "monitoring",
        rule_controls.edit,
        explanation="What a stopping rule does at each true rate. Change it, add a rule for harm, and lock it.",
        until_set="This tries out a plan.",
        meaning=(
            "This is how often a study under this rule would end in success, or stop early, at a true rate that you "
            "suppose. It does not say which rate is true. Locking fixes the rule before you run the study."
        ),
    ),
    "monitoring": View(
        "Run it",
        monitoring.find,
        rule_controls.unlock_inputs,
        "monitoring",
        rule_controls.edit,
        explanation="Whether to stop, go on or wait, and what the next look takes",
        until_set=Headline(
            "No goal set yet",
            "",
            "Choose a rule, and this says at each check whether to stop or go on. The one in the plot is made up.",
        ),
        meaning=(
            "At each look your count is held against the rule, which says to stop, to go on, or to wait for missing "
            "outcomes. Giving up (stopping for futility) says that the goal is unlikely to be shown, not that the "
            "rate is known to miss it."
        ),
    ),
}
