"""The operating characteristics of a stopping rule: what it does at each true rate."""

from typing import Any

import numpy as np

from betadesk.findings.figure import Figure, Mark, Rule, line
from betadesk.findings.finding import Finding, Headline
from betadesk.findings.shown_numbers import chance_words, fixed, percent, sentences
from betadesk.questions.common.needs import Needs
from betadesk.questions.plan import goal
from betadesk.questions.plan.one_arm import performance
from betadesk.questions.plan.one_arm.harm import harm_offer
from betadesk.questions.plan.one_arm.performance import outlook_at
from betadesk.questions.plan.one_arm.protocol import LOCK, Protocol, protocol_of
from betadesk.questions.plan.one_arm.standing import standing_of
from betadesk.questions.plan.one_arm.statement import statement
from betadesk.study.analysis import Analysis

# More false positives than this call for a word of warning.
_USUAL_ALPHA = 0.2


def find(analysis: Analysis) -> Finding:
    protocol = protocol_of(analysis)
    settings, win = protocol.settings, protocol.win
    supposed, at_target = outlook_at(protocol, settings.true_rate), outlook_at(protocol, settings.target)
    rate, target = percent(settings.true_rate), percent(settings.target)
    aim = f"show a rate {settings.side} {target}" if win == "success" else f"end in {win}"
    plan, outcome = protocol.plan, analysis.study.outcomes.success
    locked = f"It was locked on {protocol.adoption.date}." if protocol.adoption else ""
    rule = (
        f"It takes {plan.needed:,} or {'more' if plan.above else 'fewer'} “{outcome}” in {plan.total:,}. If the rate "
        f"is just {target}, luck does it {chance_words(at_target.success)} of the time (a false positive"
        f"{', and that is a lot' if at_target.success > _USUAL_ALPHA else ''})."
    )
    chance, words, harm = supposed.success, f"chance to {aim}, if it is really {rate}", ""
    if protocol.harm:
        joint = outlook_at(protocol, settings.true_rate, settings.true_harm)
        chance, words = joint.success, f"{words} and that of harm {percent(settings.true_harm)}"
        harm = (
            f"With {rate} and {percent(settings.true_harm)} harm, it stops for harm {chance_words(joint.harm)} of the "
            f"time, and early for any reason {chance_words(joint.early_stop)}, assuming that harm and outcome are "
            "independent."
        )

    def values() -> dict[str, Any]:
        with_harm = outlook_at(protocol, settings.true_rate, settings.true_harm)._asdict() if protocol.harm else None
        return {**_without_harm(supposed), "at_target": _without_harm(at_target), "with_harm": with_harm}

    seen = protocol.analysis.counts if _is_under_way(protocol) else None
    return Finding(
        sentences(statement(protocol), _remarks(protocol), harm),
        protocol.basis(uses_data=seen is not None or protocol.analysis.group is not None),
        performance.stacked(performance.outlook_table(protocol, seen), performance.stopping_table(protocol)),
        _curves(protocol),
        values=values,
        offers=() if protocol.adoption else (LOCK,) if protocol.harm else (LOCK, harm_offer(analysis.study)),
        headline=Headline(chance_words(chance), words, sentences(rule, harm, locked)),
    )


def _remarks(protocol: Protocol) -> str:
    """On a high type I error rate, and on a supposed rate that is neither hypothesis."""
    settings, found = protocol.settings, []
    if outlook_at(protocol, settings.target).success > _USUAL_ALPHA:
        found.append("That type I error rate (the chance of a false positive) is unusually high.")
    if settings.true_rate not in (settings.target, protocol.alternative):
        supposed = outlook_at(protocol, settings.true_rate)
        found.append(
            f"At a true rate of {percent(settings.true_rate)}, the study ends in {protocol.win} with a chance of "
            f"{chance_words(supposed.success)}, stops early with a chance of {chance_words(supposed.early_stop)}, and "
            f"takes {fixed(supposed.expected_trials, 1)} {protocol.analysis.study.outcomes.trials} on average."
        )
    return sentences(*found)


def _without_harm(outlook: performance.Outlook) -> dict[str, float]:
    return {name: value for name, value in outlook._asdict().items() if name != "harm"}


def _is_under_way(protocol: Protocol) -> bool:
    try:
        return 0 < protocol.analysis.counts.trials <= protocol.plan.total and standing_of(protocol).verdict == "go on"
    except Needs:
        # What the table lacks is asked for where the study is run. The rule can be checked without it.
        return False


def _curves(protocol: Protocol) -> Figure:
    settings, plan = protocol.settings, protocol.plan
    rates, x = goal.true_rates(settings, protocol.analysis.study.outcomes, plan.total, 60)
    rates = np.union1d(rates, [settings.true_rate, settings.target])
    harm = performance.harm_crossings(protocol.harm, settings.true_harm) if protocol.harm else None
    curves = plan.characteristics(rates, harm=harm)
    marks: list[Mark] = [
        Rule("The rate to beat", "guide", settings.target),
        line(f"Ends in {protocol.win}", "posterior", rates, curves.success),
        line("Stops early", 1, rates, curves.early_stop),
        line("Average size ÷ maximum", 2, rates, curves.expected_trials / plan.total),
    ]
    if protocol.harm:
        marks.append(line("Stops for harm", 3, rates, curves.harm))
    return Figure(x, goal.chance_axis("Chance"), tuple(marks))
