"""What the trials so far say about the end of a study with two arms."""

from typing import NamedTuple

from betadesk.core.planning.count_blocks import Arm
from betadesk.core.planning.two_arms import MAX_ARM, TwoArms
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import chance_words, off_the_edges
from betadesk.questions.common import control_group
from betadesk.questions.common.basis import model_offers
from betadesk.questions.plan.arms import Arms
from betadesk.study.analysis import Analysis


class Standing(NamedTuple):
    """What the trials so far say. They have no `chance` of success where they do not fit the plan."""

    said: str = ""
    chance: float | None = None
    is_over: bool = False
    offers: tuple[Action, ...] = ()


def standing_of(analysis: Analysis, members: list[Analysis], arms: Arms, plan: TwoArms) -> Standing:
    if not members:
        if len(control_group.group_names(analysis.study)) > 1:
            return Standing("Choose a control to count your trials.")
        return Standing("Your trials are not in groups, so they do not count." if analysis.study.counts.trials else "")
    if not any(each.trials for each in arms.seen):
        return Standing()
    if strata := analysis.strata(members):
        return Standing(
            f"This plans for two separate arms. Your groups are compared within each {strata.name}, so their trials "
            "do not count here."
        )
    if max(each.trials for each in arms.seen) > MAX_ARM:
        return Standing(f"The table has more than {MAX_ARM:,} trials in an arm, which is past what can be planned.")
    seen, planned = arms.ahead_first(*arms.seen), (plan.first, plan.second)
    first, second = (Arm(arm.prior, max(arm.size, each.trials)) for arm, each in zip(planned, seen, strict=True))
    ended = plan if (first, second) == planned else TwoArms(first, second, plan.margin, plan.certainty)
    chance, left = ended.chance_of_success(*seen), first.size + second.size - seen[0].trials - seen[1].trials
    if left:
        said = (
            f"With {left:,} trials to come in all, the chance of success is now {chance_words(off_the_edges(chance))}."
        )
    else:
        said = f"The table already has that many trials, and they {'bring' if chance else 'do not bring'} success."
    offers = tuple(dict.fromkeys(offer for member in members for offer in model_offers(member)))
    return Standing(said, chance, not left, offers)
