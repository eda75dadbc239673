"""What the three views say of trials that were gathered without a plan. Their values stay those of a sample plan."""

from msgspec.structs import replace

from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import percent, sentences
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis
from betadesk.questions.common.question import TURN_TO
from betadesk.questions.common.summary import interval_heading, summarise
from betadesk.questions.plan.one_arm.protocol import FIND_A_DESIGN
from betadesk.study.analysis import Analysis

BEGIN = Action("begin", "Plan a study to beat a target", None, "With checks on the way, at which it may give up early")
_SAMPLE = "Here is a sample plan for a new study, which has a target to beat."
_HOW_MANY_MORE = Action(TURN_TO, "How many more would narrow it?", "plan/precision")


def for_an_estimate(analysis: Analysis, plan: Finding) -> Finding:
    """A posterior holds whenever one stops, so only its width can be a reason to go on."""
    if analysis.trials.has_groups or not (summary := summarise(analysis)).pieces:
        return plan
    trials, level = analysis.study.outcomes.counted(analysis.counts.trials), percent(analysis.study.interval.level)
    said = (
        f"After {trials}, you are {level} sure that the rate is {summary.interval_words()}. If you need a narrower "
        "range than that, go on."
    )
    return replace(
        plan,
        answer=sentences("You can stop now, if the answer is precise enough.", said, _SAMPLE, plan.answer),
        headline=Headline("Now", "if the answer is precise enough for you", said),
        figure=densities.bayes_figure(analysis, summary).without_handle(),
        basis=basis(analysis),
        table=Table(("", "Estimate", interval_heading(summary.settings)), (("So far", *summary.cells()),)),
        offers=(_HOW_MANY_MORE, BEGIN, *_signposts(plan)),
    )


def before_checking(_: Analysis, plan: Finding) -> Finding:
    does = "shows how often it would succeed, and lets you lock it so that it cannot be bent to fit the results"
    return _no_plan(plan, does)


def before_following(_: Analysis, plan: Finding) -> Finding:
    return _no_plan(plan, "holds your trials against it, and says whether to stop or go on")


def _no_plan(plan: Finding, does: str) -> Finding:
    said = f"Once you have made a plan and pressed “Use this plan”, this {does}. The plot shows a sample plan."
    return replace(plan, headline=Headline("No plan yet", "", said), offers=(FIND_A_DESIGN, *_signposts(plan)))


def _signposts(plan: Finding) -> list[Action]:
    return [each for each in plan.offers if each.name == TURN_TO]
