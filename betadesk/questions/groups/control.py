"""Every group against a control: its difference, its lift, and whether to stop and choose."""

from typing import Any

from betadesk.core import progress
from betadesk.findings.cells import Gap, Lift
from betadesk.findings.finding import Finding, Headline
from betadesk.findings.inputs import Action, Input, more_settings
from betadesk.findings.shown_numbers import RateFormat, chance_cell, chance_words, fraction, percent, sentences
from betadesk.questions.common import control_group
from betadesk.questions.common.basis import model_offers
from betadesk.questions.common.needs import Needs
from betadesk.questions.common.summary import interval_name
from betadesk.questions.groups import many, members, reversals, stopping, strata_words
from betadesk.questions.groups.challengers import Challenger, against, digits_for, figure, table
from betadesk.questions.groups.strata_table import comparison_of
from betadesk.study.analysis import Analysis
from betadesk.study.strata import rates_in_one_mix
from betadesk.study.study import Study

MOST_GROUPS = 100
_MOST_SEARCHED_FOR_REVERSALS = 10
_LOSS = "The expected loss of a choice is the posterior mean of its shortfall from the best rate."
_SET_DIRECTION = (
    Action("better", "Higher is better", "higher", "Then this can say whether to stop"),
    Action("better", "Lower is better", "lower", "Then this can say whether to stop"),
)


def find(analysis: Analysis) -> Finding:
    study = analysis.study
    control, *others = groups = _groups(analysis)
    members.posteriors(groups)
    small = members.too_small(analysis, groups)
    unranked, challengers = {each.group for each in small}, []
    for at, member in enumerate(others):
        with progress.stage(0.5 * at / len(others), 0.5 * (at + 1) / len(others)):
            challengers.append(against(member, control, is_ranked=not unranked & {member.group, control.group}))
    sign = control_group.better_sign(study)
    ranked = [each for each in challengers if each.chance is not None]
    best = max(ranked, key=lambda each: sign * each.difference, default=None)
    searched = [each for each in ranked[:_MOST_SEARCHED_FOR_REVERSALS] if not each.strata]
    found = (reversals.reversal(analysis, [each.member, control]) for each in searched)
    reversal = next((each for each in found if each.lead), reversals.Reversal())

    advice = stopping.Advice("", "", {}, {})
    if best and stopping.applies(study) and not reversal.lead:
        with progress.stage(0.5, 1):
            advice = _advice(control, ranked, is_complete=len(ranked) == len(challengers)) or advice
    digits = digits_for(groups, challengers, sign * study.settings.comparison.margin)
    strata = next((each.strata for each in challengers if each.strata), None)
    small += [
        each.member for each in challengers if each.chance is None and not unranked & {each.member.group, control.group}
    ]
    cautions = sentences(
        members.too_small_words(analysis, small), "" if strata else members.unused_prior_words(study, groups)
    )
    if control.group in unranked:
        cautions = sentences(cautions, "Add trials, or choose another control.")
    said, headline = "", Headline("Too early to say", "", cautions)
    if best:
        said, headline = _told(study, best, members.name_of(control), digits, sentences(advice.briefly, cautions))
    if best and not best.strata:
        said += f" The counts were {fraction(best.member.counts)} against {fraction(control.counts)}."
    if len(ranked) > 1 and best:
        said = f"“{best.name}” does best against the control. {said}"
    offers = reversal.offers + (() if strata else model_offers(*groups))
    if best and best.strata:
        said = sentences(said, strata_words.each_words(comparison_of([best.member, control], best.strata)))
        offers += (Action("with_control", f"Show each {best.strata.name[:30]}", (best.member.group, control.group)),)
    grounds, method = [members.models_words(groups), members.priors_words(study, groups)], ""
    if strata:
        average = strata.average(study.sampling.rates)
        own = strata_words.model_words(study, strata, average)
        grounds = [own] if all(each.strata for each in challengers) else [own, *grounds]
        if strata.are_units and stopping.applies(study):
            grounds.append(f"There is no advice on stopping where one {strata.unit} is in several groups")
        method = sentences(strata_words.method(strata, average), _LOSS if advice.losses else "")
    return Finding(
        sentences(reversal.lead, said, advice.said, cautions),
        many.basis(
            analysis,
            len(groups),
            *grounds,
            f"{interval_name(study.interval.without_hdi)}s",
            "A lift is a median" if any(each.lifts for each in challengers) else "",
        ),
        table(study, control, challengers, digits, advice.losses),
        figure(study, members.name_of(control), challengers, sign, digits),
        values=lambda: {
            "control": members.name_of(control),
            "groups": {
                each.name: each.values() | {"expected_loss": advice.losses.get(each.name)} for each in challengers
            },
            **advice.values,
            **reversal.values,
        },
        offers=offers + _SET_DIRECTION if best and control_group.direction(study) == "neither" else offers,
        headline=reversal.headline or headline,
        method=method,
    )


def _groups(analysis: Analysis) -> list[Analysis]:
    """The control, and then the others."""
    names = members.need_groups(analysis.study)
    if len(names) > MOST_GROUPS:
        raise Needs(
            f"Up to {MOST_GROUPS} groups can be held against a control.", Action("view", "Rank them all", "all")
        )
    chosen = control_group.control_among(analysis.study, names)
    return analysis.groups([chosen, *(name for name in names if name != chosen)])


def _advice(control: Analysis, ranked: list[Challenger], is_complete: bool) -> stopping.Advice | None:
    """There is none where the same people are in several groups, as their rates are then not independent."""
    study, groups = control.study, [control, *(each.member for each in ranked)]
    if any(each.strata and each.strata.are_units for each in ranked):
        return None
    if study.roles.within is None:
        return stopping.advise(groups, members.posteriors(groups), is_complete)
    beliefs = rates_in_one_mix(study.dataset, tuple(each.group or "" for each in groups), study.roles.within)
    return stopping.advise(groups, beliefs, is_complete) if beliefs else None


def _told(study: Study, best: Challenger, control: str, digits: RateFormat, remarks: str) -> tuple[str, Headline]:
    margin, level, chance = study.settings.comparison.margin, percent(study.interval.level), best.chance or 0.0
    claim = f"“{best.name}” is {control_group.margin_words(margin, control_group.direction(study))} than “{control}”"
    gap = f"{Gap(abs(best.difference), digits).text()} {'lower' if best.difference < 0 else 'higher'}"
    size = f"Its {study.outcomes.rate} is about {gap} ({level} sure: {best.gap_cell(digits).text()})."
    opening = f"{strata_words.opening(best.strata)}, the" if best.strata else "The"
    said, (lift, lifts) = f"{opening} chance that {claim} is {chance_words(chance)}. {size}", best.lift_cells()
    if isinstance(lift, Lift) and lifts and not isinstance(lifts, str):
        said += f" That is a lift of {lift.text()} ({lifts.text()})."
        if not margin:
            size = (
                f"Its {study.outcomes.rate} is about {gap}, which is {lift.text()} in proportion (the lift; {level} "
                f"sure: {lifts.text()})."
            )
    if best.strata:
        uneven = strata_words.uneven_words(best.strata)
        said, size = sentences(said, uneven), sentences(size, strata_words.scope(best.strata), uneven)
    return said, Headline(chance_cell(chance), f"chance that {claim}", sentences(size, remarks))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study = analysis.study
    if len(control_group.group_names(study)) < 2:
        return ()
    own = [control_group.control_input(study), control_group.better_input(study)]
    settings = study.settings.comparison
    loss = [stopping.loss_input(study)] if stopping.applies(study) else []
    fold = more_settings(bool(settings.margin) or not study.prior.is_vague)
    # Only the answer shows whether the same people are in several groups, which leaves the loss without effect.
    own += (fold, *loss) if study.dataset.unit else (*loss, fold)
    own.append(control_group.margin_input(settings.margin))
    return *own, *members.prior_inputs(study)


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    study = analysis.study
    if name == "with_control":
        return study.with_settings("comparison", pair=value).with_view("groups", "difference")
    return study.with_settings("groups", control=value) if name == "control" else None
