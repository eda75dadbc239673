"""The trials needed to show that the rate is beyond a target, if few enough go the wrong way."""

import numpy as np

from betadesk.core import MAX_TRIALS
from betadesk.core.planning import Demonstration, demonstrations
from betadesk.findings.figure import Figure, Mark, Rule, line
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import Input
from betadesk.findings.shown_numbers import chance_cell, chance_words, counted, off_the_edges, percent
from betadesk.questions.common.question import Needs, need_posterior
from betadesk.questions.common.summary import basis
from betadesk.questions.plan import goal
from betadesk.study.study import Study

_PLANS = 6
_PLANS_DRAWN = 3


def find(study: Study) -> Finding:
    need_posterior(study)
    settings, seen, above = study.plan, study.counts.trials, study.plan.side == "above"
    plans = demonstrations(
        study.prior.belief(),
        study.counts,
        settings.target,
        settings.certainty,
        _PLANS,
        above=above,
    )
    possible = [(plan, plan.trials) for plan in plans if plan.trials is not None]
    if not possible:
        raise Needs(f"Under this prior, not even {MAX_TRIALS:,} trials could show {goal.claim(study)}.")
    contrary = f"“{study.outcomes.failure if above else study.outcomes.success}”"

    def passing(plan: Demonstration) -> float:
        chance = float(plan.chance_of_passing(np.array([settings.true_rate]))[0])
        is_open = 0 < settings.true_rate < 1 and (plan.trials or 0) - seen > plan.contrary - plans[0].contrary
        return off_the_edges(chance) if is_open else chance

    first, least = possible[0]
    if least == seen:
        answer = f"{'Your trials already show' if seen else 'The prior alone already says'} {goal.claim(study)}."
    else:
        further = "further " * bool(seen)
        answer = f"To show {goal.claim(study)}, you need {counted(least - seen, further + 'trial')} with no {contrary}"
        answer += f", or {possible[1][1] - seen:,} with one." if len(possible) > 1 else "."
        answer += f" If the true rate is {percent(settings.true_rate)}, the first plan passes with a chance of "
        answer += f"{chance_words(passing(first))}."
    rows = tuple(
        (
            f"{plan.contrary:,}",
            f"{trials:,}",
            *[f"{trials - seen:,}"] * bool(seen),
            chance_cell(passing(plan)),
            f"{plan.classical_trials:,}" if plan.classical_trials else "too many",
        )
        for plan, trials in possible
    )
    headings = (
        f"{contrary} allowed",
        "Trials in all",
        *["Further"] * bool(seen),
        f"Passes at {percent(settings.true_rate)}",
    )
    rates, x = goal.true_rates(study, max(least, 1), 150)
    marks: list[Mark] = [Rule("Target", "guide", settings.target)]
    for index, (plan, trials) in enumerate(possible[:_PLANS_DRAWN]):
        label = f"Up to {plan.contrary:,} in {trials:,}"
        marks.append(line(label, index or "posterior", rates, plan.chance_of_passing(rates)))
    return Finding(
        answer,
        basis(study, "Classical test: exact one-sided binomial"),
        Table((*headings, "Classical test needs"), rows, text_columns=0),
        Figure(x, goal.chance_axis("Chance of passing"), tuple(marks)),
        values=lambda: {"trials_by_contrary": {plan.contrary: trials for plan, trials in possible}},
    )


def inputs(study: Study) -> tuple[Input, ...]:
    return *goal.goal_inputs(study), goal.true_rate_input(study)
