"""What the trials so far say about the end of a study with two arms."""

from typing import NamedTuple

from betadesk.core.groups import Difference
from betadesk.core.limits import MAX_ARM
from betadesk.core.planning.count_blocks import Arm
from betadesk.core.planning.two_arms import TwoArms
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import chance_words, off_the_edges, percent
from betadesk.questions.common import control_group
from betadesk.questions.common.basis import model_offers
from betadesk.questions.plan.arms import Arms
from betadesk.study.analysis import Analysis
from betadesk.study.study import Study


class Standing(NamedTuple):
    """What the trials so far say. They have no `chance` of success where they do not fit the plan."""

    said: str = ""
    chance: float | None = None
    is_over: bool = False
    offers: tuple[Action, ...] = ()
    to_come: tuple[int, int] | None = None
    """The further trials of the treated arm, and of the control."""


def standing_of(analysis: Analysis, members: list[Analysis], arms: Arms, plan: TwoArms) -> Standing:
    if not members:
        return Standing(
            "That is for a new experiment, as your trials are not in groups." if analysis.study.counts.trials else ""
        )
    if not any(each.trials for each in arms.seen):
        return Standing()
    if (strata := analysis.strata(members)) and strata.are_units:
        return Standing(
            f"This plans for two separate groups. Yours have the same {strata.name} in both, so their trials do not "
            "count here."
        )
    if max(each.trials for each in arms.seen) > MAX_ARM:
        return Standing(f"The table has more than {MAX_ARM:,} trials in a group, which is past what can be planned.")
    seen, planned = arms.ahead_first(*arms.seen), (plan.first, plan.second)
    first, second = (Arm(arm.prior, max(arm.size, each.trials)) for arm, each in zip(planned, seen, strict=True))
    ended = plan if (first, second) == planned else TwoArms(first, second, plan.margin, plan.certainty)
    chance = ended.chance_of_success(*seen)
    to_come = arms.ahead_first(first.size - seen[0].trials, second.size - seen[1].trials)
    if left := sum(to_come):
        now, whole = chance_words(off_the_edges(chance)), first.size + second.size
        said = (
            f"Going by the results so far, with {left:,} of the {whole:,} to come, the chance of success is now {now}."
        )
    else:
        said = _ending_words(analysis.study, arms, plan, is_shown=bool(chance))
    if strata:
        said += f" That goes by the totals, and does not allow for {strata.name}."
    return Standing(said, chance, not left, model_offers(*members), to_come)


def claim(study: Study, arms: Arms) -> str:
    words = control_group.margin_words(study.settings.two_arms.margin, arms.better)
    return f"{arms.names[0]} is {words} than {arms.names[1]}"


def _ending_words(study: Study, arms: Arms, plan: TwoArms, is_shown: bool) -> str:
    first, second = (
        arm.prior.update(seen)
        for arm, seen in zip((plan.first, plan.second), arms.ahead_first(*arms.seen), strict=True)
    )
    chance = chance_words(off_the_edges(Difference(first, second).sf(plan.margin)), beside=(plan.certainty,))
    return (
        f"On the trials so far, the chance that {claim(study, arms)} is {chance}, which "
        f"{'passes' if is_shown else 'falls short of'} the {percent(plan.certainty)} aimed for."
    )
