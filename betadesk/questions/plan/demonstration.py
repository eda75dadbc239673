"""The trials needed to show that the rate is beyond a target, if few enough go the wrong way."""

from dataclasses import replace
from typing import Any

import numpy as np

from betadesk.core import MAX_TRIALS, Counts
from betadesk.core.planning import Demonstration, demonstrations
from betadesk.findings.cells import Chance, Count
from betadesk.findings.figure import Figure, Mark, Rule, Whiskers, line
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import COUNT, Action, Input, Number, more_settings, rounded
from betadesk.findings.shown_numbers import chance_words, off_the_edges, percent, sentences
from betadesk.questions.common.basis import basis
from betadesk.questions.common.lots import need_unseen_items
from betadesk.questions.common.needs import Needs, need_one_rate, need_posterior
from betadesk.questions.common.other_outcome import questioned
from betadesk.questions.common.question import TURN_TO
from betadesk.questions.plan import goal, sample
from betadesk.study.analysis import Analysis
from betadesk.study.observing import TEST
from betadesk.study.study import Study

_LONG_SHOT = 0.25
_PLANS = 6
_PLANS_BEFORE = 2
_PLANS_DRAWN = 3
_NONE_SEEN = Counts(0, 0)
_MIRROR = "mirror"
_OPPOSITE = {"above": "below", "below": "above"}

_Plans = dict[Demonstration, int]
"""With the trials of each."""


def _contrary(analysis: Analysis) -> tuple[str, int]:
    """The outcome that counts against the target, and how many there have been."""
    outcomes, counts = analysis.study.outcomes, analysis.counts
    if analysis.study.settings.demonstration.side == "above":
        return f"“{outcomes.failure}”", counts.failures
    return f"“{outcomes.success}”", counts.successes


def _allowed(analysis: Analysis) -> int:
    return max(analysis.study.settings.demonstration.allowed, _contrary(analysis)[1])


def _by_posterior(analysis: Analysis, plans: int, fewest: int = 0) -> tuple[Demonstration, ...]:
    settings = analysis.study.settings.demonstration
    aim = analysis.belief, analysis.counts, settings.target, settings.certainty
    return demonstrations(*aim, plans, above=settings.side == "above", lot=analysis.lot_size, fewest=fewest)


def _possible(analysis: Analysis, plans: tuple[Demonstration, ...]) -> _Plans:
    """A vague prior says nothing, so it must not buy a shorter test: its plans also pass a rate that is right on the
    target no more often than the certainty allows. That is the classical plan."""
    if analysis.prior.is_vague:
        plans = tuple(
            replace(plan, trials=max(plan.trials, plan.classical_trials))
            for plan in plans
            if plan.trials is not None and plan.classical_trials is not None
        )
    return {plan: plan.trials for plan in plans if plan.trials is not None}


def _passing(plan: Demonstration, rate: float) -> float:
    chance = float(plan.chance_of_passing(np.array([rate]))[0])
    if plan.lot:
        return chance
    favourable = plan.seen.successes if plan.above else plan.seen.failures
    return off_the_edges(chance) if 0 < rate < 1 and (plan.trials or 0) - plan.contrary > favourable else chance


def _false_pass(plan: Demonstration, target: float) -> float:
    return _passing(replace(plan, seen=_NONE_SEEN), target)


def find(whole: Analysis) -> Finding:
    settings = whole.study.settings.demonstration
    if whole.assay:
        raise Needs(
            "This plan takes every result as true, so it has no answer for an imperfect test or for pools. You can "
            "plan for an interval narrow enough to clear the target, or see how likely it is that the target is met.",
            Action(TURN_TO, "Plan for a precise estimate", "plan/precision"),
            Action(TURN_TO, "Compare with a value", "test/value"),
            TEST.remedy,
        )
    mirroring = Action(_MIRROR, f"Aim {_OPPOSITE[settings.side]} {percent(rounded(1 - settings.target, 14))}", None)
    doubt = whole, settings.target, settings.side, mirroring
    try:
        return questioned(
            _find(sample.planned(whole, settings.fresh), sample.fresh_words(whole, settings.fresh)), *doubt
        )
    except Needs as need:
        refusal = questioned(Finding(str(need), offers=need.remedies), *doubt)
        raise Needs(refusal.answer, *refusal.offers) from need


def _find(analysis: Analysis, aside: str) -> Finding:
    need_unseen_items(analysis)
    need_one_rate(analysis)
    need_posterior(analysis)
    settings, seen, allowed = analysis.study.settings.demonstration, analysis.counts.trials, _allowed(analysis)
    found, fewest = _contrary(analysis)[1], allowed - _PLANS_BEFORE
    listed = _by_posterior(analysis, _PLANS, fewest)
    shortest = listed[:1] if fewest <= found else _by_posterior(analysis, 1)
    if seen and seen in _possible(analysis, shortest).values() and fewest > found:
        listed = _by_posterior(analysis, _PLANS)
    plans = _possible(analysis, listed)
    # Once the target has been shown, an allowance that is left over asks for nothing.
    chosen = next((plan for plan, trials in plans.items() if plan.contrary == allowed or trials == seen > 0), None)
    if chosen is None:
        raise _no_plan(analysis, bool(_possible(analysis, shortest)))
    answer, headline = _words(analysis, plans, chosen, is_likely_enough=shortest[0].trials == seen > 0)
    test = f"Classical test: exact one-sided {'hypergeometric' if analysis.lot_size else 'binomial'}"
    return Finding(
        answer,
        basis(analysis, aside, test),
        _table(analysis, plans),
        _figure(analysis, plans, chosen),
        headline=headline,
        values=lambda: {
            "trials": plans[chosen],
            "further": plans[chosen] - seen,
            "false_pass": _false_pass(chosen, settings.target),
            "classical_trials": chosen.classical_trials,
            "trials_by_contrary": {plan.contrary: trials for plan, trials in plans.items()},
        },
    )


def _no_plan(analysis: Analysis, fewer_would_do: bool) -> Needs:
    settings, (contrary, _) = analysis.study.settings.demonstration, _contrary(analysis)
    claim = goal.claim(settings, analysis.study.outcomes)
    if fewer_would_do:
        fewer = Action("allowed", "Allow as few as possible", 0)
        return Needs(f"With {settings.allowed:,} {contrary}, no number of trials could show {claim}.", fewer)
    if analysis.lot_size:
        return Needs(
            f"Those found so far already rule out a lot {settings.side} {percent(settings.target)}, so no "
            "further trials can show it. Choose another target."
        )
    return Needs(f"Under this prior, not even {MAX_TRIALS:,} trials could show {claim}.")


def _words(analysis: Analysis, plans: _Plans, plan: Demonstration, is_likely_enough: bool) -> tuple[str, Headline]:
    """`is_likely_enough` says that the posterior probability has reached the certainty already."""
    settings, seen, trials = analysis.study.settings.demonstration, analysis.counts.trials, plans[plan]
    claim, (contrary, found) = goal.claim(settings, analysis.study.outcomes), _contrary(analysis)
    risk, sure, why = round(1 - settings.certainty, 12), percent(settings.certainty), ""
    if plan.classical_trials and plan.classical_trials > trials:
        why = (
            f"That leans on your prior: to keep a false pass within {percent(risk)} by the trials alone takes "
            f"{plan.classical_trials:,} in all."
        )
    if trials == seen:
        answer = sentences(f"{'Your trials already show' if seen else 'The prior alone already says'} {claim}.", why)
        return answer, Headline("No more", "trials are needed", answer)
    if is_likely_enough:
        why = (
            f"The chance of that is already over {sure}, but a standard that asks for “{sure} confidence” means the "
            "stricter classical test, which the trials so far do not pass."
        )
    spare, further = plan.contrary - found, "further " if found else ""
    condition = f"with at most {spare:,} {further}{contrary}" if spare else f"with no {further}{contrary}"
    longer = next((total for each, total in plans.items() if each.contrary == plan.contrary + 1), None)
    one_more = f"Allowing {'one more' if plan.contrary else 'one'}, it takes {longer:,} in all." if longer else ""
    luck = "A lot that just misses" if analysis.lot_size else "A rate of exactly"
    chance = chance_words(_false_pass(plan, settings.target), beside=[risk])
    luck = f"{luck} {percent(settings.target)} would pass a test of {trials:,} by luck {chance} of the time."
    answer = f"To show {claim}, you need {sample.size_words(trials - seen, seen)} {condition}."
    passing = _passing(plan, settings.true_rate)
    long_shot = (
        f"But that would be lucky: at a rate of {percent(settings.true_rate)}, its chance is {chance_words(passing)}. "
        f"Allowing more {contrary} takes longer, and is likelier to work."
        if seen and passing < _LONG_SHOT
        else ""
    )
    verdict = sentences(f"Such a run would show {claim}.", why or long_shot or one_more, "" if seen else luck)
    headline = Headline(f"{trials - seen:,}", f"{sample.size_unit(trials - seen, seen)}, {condition}", verdict)
    return sentences(answer, why, one_more, luck), headline


def _table(analysis: Analysis, plans: _Plans) -> Table:
    settings, seen = analysis.study.settings.demonstration, analysis.counts.trials
    rows = tuple(
        (
            Count(plan.contrary),
            Count(trials),
            *([Count(trials - seen)] if seen else []),
            Chance(_passing(plan, settings.true_rate)),
            Chance(_false_pass(plan, settings.target)),
            Count(plan.classical_trials) if plan.classical_trials else "too many",
        )
        for plan, trials in plans.items()
    )
    headings = f"{_contrary(analysis)[0]} allowed", "Trials in all", *(["Further"] if seen else [])
    passes = f"{'The rest pass' if seen else 'Passes'} at {percent(settings.true_rate)}"
    return Table((*headings, passes, "False pass", "Classical test needs"), rows, text_columns=0)


def _figure(analysis: Analysis, plans: _Plans, chosen: Demonstration) -> Figure:
    settings, seen = analysis.study.settings.demonstration, analysis.counts.trials
    rates, x = goal.true_rates(settings, analysis.study.outcomes, max(plans[chosen], 1), 150)
    marks: list[Mark] = [Rule(f"The target, {percent(settings.target)}", "guide", settings.target)]
    for index, plan in enumerate([each for each in plans if each.contrary >= chosen.contrary][:_PLANS_DRAWN]):
        label = f"{sample.size_words(plans[plan] - seen, seen)}, allowing {plan.contrary or 'none'}"
        marks.append(line(label, index or "posterior", rates, plan.chance_of_passing(rates)))
    chance = _passing(chosen, settings.true_rate)
    tried = f"At a rate of {percent(settings.true_rate)}: {chance_words(chance)}"
    marks.append(Whiskers(tried, "posterior", chance, settings.true_rate, ()))
    return Figure(x, goal.chance_axis("Chance that the rest pass" if seen else "Chance of passing"), tuple(marks))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    settings = analysis.study.settings.demonstration
    allowed = _allowed(sample.planned(analysis, settings.fresh))
    tip = f"How many {_contrary(analysis)[0]} the sample may hold and still pass, with any that it holds already"
    return (
        *goal.goal_inputs(settings),
        Number("allowed", "allowing", allowed, tip, "Allowed to go the wrong way", quantity=COUNT),
        *sample.inputs(analysis, settings.fresh),
        more_settings(),
        goal.true_rate_input(settings),
    )


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    study, settings = analysis.study, analysis.study.settings.demonstration
    if name != _MIRROR:
        return goal.edited(study, "demonstration", name, value)
    target, true_rate = (rounded(1 - rate, 14) for rate in (settings.target, settings.true_rate))
    return study.with_settings("demonstration", side=_OPPOSITE[settings.side], target=target, true_rate=true_rate)


def pinned(analysis: Analysis) -> Study:
    """A plan that is made before any trials stays that plan."""
    return analysis.study if analysis.counts.trials else analysis.study.with_settings("demonstration", fresh=True)
