"""The trials needed to show that the rate is beyond a target, if few enough go the wrong way."""

from dataclasses import replace
from typing import Any

import numpy as np

from betadesk.core import MAX_TRIALS, Counts
from betadesk.core.planning import Demonstration, demonstrations
from betadesk.findings.cells import Chance, Count
from betadesk.findings.figure import Figure, Mark, Rule, line
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import Input
from betadesk.findings.shown_numbers import chance_words, counted, off_the_edges, percent, sentences
from betadesk.questions.common.basis import basis
from betadesk.questions.common.lots import need_unseen_items
from betadesk.questions.common.question import Needs, need_one_rate, need_posterior
from betadesk.questions.plan import goal
from betadesk.study.analysis import Analysis
from betadesk.study.study import Study

_PLANS = 6
_PLANS_DRAWN = 3
_NONE_SEEN = Counts(0, 0)


def _plans(analysis: Analysis) -> dict[Demonstration, int]:
    """Those that are possible, with their trials.

    A vague prior says nothing, so it must not buy a shorter test: its plans also pass a rate that is right on the
    target no more often than the certainty allows. That is the classical plan.
    """
    settings = analysis.study.settings.demonstration
    aim = settings.target, settings.certainty
    above = settings.side == "above"
    plans = list(demonstrations(analysis.belief, analysis.counts, *aim, _PLANS, above=above, lot=analysis.lot_size))
    if analysis.prior.is_vague:
        plans = [
            replace(plan, trials=max(plan.trials, plan.classical_trials))
            for plan in plans
            if plan.trials is not None and plan.classical_trials is not None
        ]
    return {plan: plan.trials for plan in plans if plan.trials is not None}


def _passing(plan: Demonstration, rate: float) -> float:
    chance = float(plan.chance_of_passing(np.array([rate]))[0])
    if plan.lot:
        return chance
    favourable = plan.seen.successes if plan.above else plan.seen.failures
    return off_the_edges(chance) if 0 < rate < 1 and (plan.trials or 0) - plan.contrary > favourable else chance


def _run_words(plans: dict[Demonstration, int], rate: float, seen: int, contrary: str) -> str:
    """The chance of so clean a run, and what it takes to allow one slip."""
    first, *others = plans
    chance = f"If the rate is {percent(rate)}, the chance of such a run is {chance_words(_passing(first, rate))}."
    return f"{chance} Allowing one {contrary}, it takes {plans[others[0]] - seen:,}." if others else chance


def find(analysis: Analysis) -> Finding:
    need_unseen_items(analysis)
    need_one_rate(analysis)
    need_posterior(analysis)
    study, seen, plans = analysis.study, analysis.counts.trials, _plans(analysis)
    settings, claim = study.settings.demonstration, goal.claim(study.settings.demonstration, study.outcomes)
    if not plans and analysis.lot_size:
        raise Needs(
            f"Those found so far already rule out a lot {settings.side} {percent(settings.target)}, so no "
            "further trials can show it. Choose another target."
        )
    if not plans:
        raise Needs(f"Under this prior, not even {MAX_TRIALS:,} trials could show {claim}.")
    contrary = f"“{study.outcomes.failure if settings.side == 'above' else study.outcomes.success}”"
    false_passes = {plan: _passing(replace(plan, seen=_NONE_SEEN), settings.target) for plan in plans}

    (first, least), *others = plans.items()
    allowed = round(1 - settings.certainty, 12)
    luck, risk = f"A rate of exactly {percent(settings.target)}", chance_words(false_passes[first], beside=[allowed])
    if analysis.lot_size:
        luck = f"A lot that just misses {percent(settings.target)}"
    if least == seen:
        said = [f"{'Your trials already show' if seen else 'The prior alone already says'} {claim}."]
    else:
        needed = counted(least - seen, "further trial" if seen else "trial")
        with_one = f", or {others[0][1] - seen:,} with one" if others else ""
        said = [
            f"To show {claim}, you need {needed} with no {contrary}{with_one}.",
            f"{luck} would pass the first of these tests {risk} of the time.",
            f"If the true rate is {percent(settings.true_rate)}, you pass it with a chance of "
            f"{chance_words(_passing(first, settings.true_rate))}.",
        ]
    if first.classical_trials and first.classical_trials > least:
        said.append(
            f"That leans on your prior: to keep a false pass within {percent(allowed)} by the trials alone takes "
            f"{first.classical_trials:,} in all."
        )

    if least == seen:
        headline = Headline("No more", "trials are needed", sentences(*said))
    else:
        wanted = f"“{study.outcomes.success if settings.side == 'above' else study.outcomes.failure}”"
        headline = Headline(
            f"{least - seen:,}",
            f"{'more trials' if seen else 'trials'}, if every one is {wanted}",
            sentences(
                f"That would show {claim}.",
                _run_words(plans, settings.true_rate, seen, contrary),
                "" if seen else f"{luck} would pass by luck {risk} of the time.",
                *said[3:],
            ),
        )
    rows: list[Row] = [
        (
            Count(plan.contrary),
            Count(trials),
            *([Count(trials - seen)] if seen else []),
            Chance(_passing(plan, settings.true_rate)),
            Chance(false_passes[plan]),
            Count(plan.classical_trials) if plan.classical_trials else "too many",
        )
        for plan, trials in plans.items()
    ]
    headings = f"{contrary} allowed", "Trials in all", *(["Further"] if seen else [])
    headings += f"Passes at {percent(settings.true_rate)}", "False pass", "Classical test needs"
    rates, x = goal.true_rates(settings, study.outcomes, max(least, 1), 150)
    marks: list[Mark] = [Rule(f"The target, {percent(settings.target)}", "guide", settings.target)]
    for index, (plan, trials) in enumerate(list(plans.items())[:_PLANS_DRAWN]):
        label = f"{trials - seen:,}{' more' if seen else ''}, allowing {counted(index, 'slip')}"
        marks.append(line(label, index or "posterior", rates, plan.chance_of_passing(rates)))
    return Finding(
        sentences(*said),
        basis(analysis, f"Classical test: exact one-sided {'hypergeometric' if analysis.lot_size else 'binomial'}"),
        Table(headings, tuple(rows), text_columns=0),
        Figure(x, goal.chance_axis("Chance of passing"), tuple(marks)),
        headline=headline,
        values=lambda: {
            "trials": least,
            "further": least - seen,
            "false_pass": false_passes[first],
            "classical_trials": first.classical_trials,
            "trials_by_contrary": {plan.contrary: trials for plan, trials in plans.items()},
        },
    )


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    settings = analysis.study.settings.demonstration
    return *goal.goal_inputs(settings), goal.true_rate_input(settings)


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    return goal.edited(analysis.study, "demonstration", name, value)
