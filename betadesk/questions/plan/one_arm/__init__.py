"""When can I stop? A one-arm study, from finding its design to running it."""

from collections.abc import Callable

from betadesk.findings.finding import Finding
from betadesk.questions.common.question import View
from betadesk.questions.plan.one_arm import design, monitoring, operating, rule_controls, unplanned
from betadesk.questions.plan.one_arm.protocol import COMPARE
from betadesk.study.analysis import Analysis
from betadesk.study.locked_outcome import in_force
from betadesk.study.study import Study


def stage_of(study: Study) -> str | None:
    """The view for a study that has had a design locked: its protocol, and then its monitoring."""
    if not study.adoptions:
        return None
    return "monitoring" if len(study.trials) else "operating"


def _for_one_group(find: Callable[[Analysis], Finding]) -> Callable[[Analysis], Finding]:
    """Groups that agree are taken together, which is not what someone with an A/B test came for."""

    def with_signpost(analysis: Analysis) -> Finding:
        finding = find(analysis)
        if analysis.group is not None or not analysis.trials.has_groups or in_force(analysis.study):
            return finding
        return finding.with_remark("This is for a study of one group, so it takes your groups together.", COMPARE)

    return with_signpost


VIEWS = {
    "design": View(
        "1. Make a plan",
        _for_one_group(design.find),
        design.inputs,
        "design",
        design.edit,
        explanation="The stopping rule that needs the fewest trials, within the risks that you allow",
        until_set=unplanned.for_an_estimate,
        meaning=(
            "To learn a rate, you may stop whenever the answer is precise enough. To prove that it beats a target, fix "
            "beforehand when to check the count and when to give up, or luck may pass for proof."
        ),
    ),
    "operating": View(
        "2. Check and lock it",
        _for_one_group(operating.find),
        rule_controls.inputs,
        "monitoring",
        rule_controls.edit,
        explanation="What a stopping rule does at each true rate. Change it, add a rule for harm, and lock it.",
        until_set=unplanned.before_checking,
        meaning=(
            "This is how often a study under this rule would end in success, or stop early, at a true rate that you "
            "suppose. It does not say which rate is true. Locking fixes the rule before you run the study."
        ),
    ),
    "monitoring": View(
        "3. Follow it",
        _for_one_group(monitoring.find),
        rule_controls.unlock_inputs,
        "monitoring",
        rule_controls.edit,
        explanation="Whether to stop, go on or wait, and what the next look takes",
        until_set=unplanned.before_following,
        meaning=(
            "At each look your count is held against the rule, which says to stop, to go on, or to wait for missing "
            "outcomes. Giving up (stopping for futility) says that the goal is unlikely to be shown, not that the "
            "rate is known to miss it."
        ),
    ),
}
