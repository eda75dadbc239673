"""The operating characteristics of a monitored study: what its table does at each true rate."""

import numpy as np

from betadesk.core.planning import Characteristics, Monitoring
from betadesk.findings.cells import Amount, Chance
from betadesk.findings.figure import Figure, Rule, line
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import Input
from betadesk.findings.shown_numbers import chance_words, fixed, off_the_edges, percent
from betadesk.questions.common.basis import basis
from betadesk.questions.plan import goal, protocol
from betadesk.study.analysis import Analysis


def find(analysis: Analysis) -> Finding:
    (plan, _), settings, outcomes = (
        protocol.planned(analysis),
        analysis.study.settings.monitoring,
        analysis.study.outcomes,
    )
    named = sorted({settings.true_rate, settings.target})
    rates, x = goal.true_rates(settings, outcomes, plan.total, 60)
    rates = np.union1d(rates, named)
    curves = plan.characteristics(rates)

    outlooks = {percent(rate): _outlook(plan, curves, int(rates.searchsorted(rate)), rate, 0) for rate in named}
    seen = analysis.counts.trials
    if 0 < seen <= plan.total and protocol.standing(analysis).verdict == "go on":
        ahead = plan.characteristics(np.array(named), analysis.counts)
        outlooks |= {
            f"{percent(rate)}, from here": _outlook(plan, ahead, at, rate, seen) for at, rate in enumerate(named)
        }
    rows = tuple(
        (name, Chance(passes), Chance(stops), Amount(size, 1)) for name, (passes, stops, size) in outlooks.items()
    )
    success, stop, trials = outlooks[percent(settings.true_rate)]
    marks = (
        Rule("Target", "guide", settings.target),
        line("Success", "posterior", rates, curves.success),
        line("Stopping early", 1, rates, curves.early_stop),
        line("Expected trials ÷ maximum", 2, rates, curves.expected_trials / plan.total),
    )
    keys = "success", "early_stop", "expected_trials"
    return Finding(
        f"If the true rate is {percent(settings.true_rate)}, this plan ends in success with a chance of "
        f"{chance_words(success)}, stops early with a chance of {chance_words(stop)}, and takes {fixed(trials, 1)} "
        "trials on average.",
        basis(
            analysis,
            f"Success: showing {goal.claim(settings, outcomes)}",
            f"At most {plan.total:,} trials, looks: {settings.looks or 'none'}",
        ),
        Table(("True rate", "Success", "Stops early", "Expected trials"), rows),
        Figure(x, goal.chance_axis("Probability, or share"), marks),
        values=lambda: {
            **dict(zip(keys, (success, stop, trials), strict=True)),
            "at_target": dict(zip(keys, outlooks[percent(settings.target)], strict=True)),
        },
    )


def _outlook(plan: Monitoring, found: Characteristics, at: int, rate: float, seen: int) -> tuple[float, float, float]:
    """The chances of success and of stopping early, and the expected trials, at one of the rates."""
    success, stop, trials = (float(values[at]) for values in (found.success, found.early_stop, found.expected_trials))
    if rate in (0, 1):
        return round(success), round(stop), trials
    can_stop = any(look.trials >= seen and (look.futility, look.success) != (None, None) for look in plan.looks)
    return off_the_edges(success), off_the_edges(stop) if can_stop else 0.0, trials


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    return (goal.true_rate_input(analysis.study.settings.monitoring),)
