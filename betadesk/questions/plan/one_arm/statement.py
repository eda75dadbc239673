"""A design as the statistical section of a protocol states it, in the standard terms."""

from collections.abc import Sequence
from typing import Literal

from betadesk.core.planning import Look, Monitoring
from betadesk.findings.shown_numbers import chance_words, fixed, listed, percent, sentences
from betadesk.questions.plan.one_arm.performance import outlook_at
from betadesk.questions.plan.one_arm.protocol import Protocol
from betadesk.study.outcomes import Outcomes

# Further looks are left to the table.
_MOST_LOOKS_IN_WORDS = 10


def statement(protocol: Protocol) -> str:
    settings, plan, outcomes = protocol.settings, protocol.plan, protocol.analysis.study.outcomes
    stages = f"{len(plan.all_looks):,} stages and" if plan.looks else "one stage and"
    return sentences(
        f"The study will follow {protocol.name}, with",
        "" if "two-stage" in protocol.name else stages,
        f"a maximum sample size of {outcomes.counted(plan.total)}.",
        _hypotheses(protocol),
        rules(plan, outcomes),
        _harm_rule(protocol),
        _sizes(protocol),
        "These figures leave out stops for harm." if settings.harm else "",
    )


def _hypotheses(protocol: Protocol) -> str:
    settings, alternative = protocol.settings, protocol.alternative
    null = (
        f"The null hypothesis is that the {protocol.analysis.study.outcomes.rate} is "
        f"{'at most' if protocol.plan.above else 'at least'} {percent(settings.target)}"
    )
    alpha = f"The one-sided type I error rate is {chance_words(outlook_at(protocol, settings.target).success)}"
    if alternative is None:
        return f"{null}. {alpha}."
    power = chance_words(outlook_at(protocol, alternative).success)
    return f"{null}, and the alternative is a rate of {percent(alternative)}. {alpha}, and the power is {power}."


def rules(plan: Monitoring, outcomes: Outcomes, will: Literal["will", "would"] = "will") -> str:
    outcome, found = f"“{outcomes.success}”", []
    if futile := _counts(plan.looks, "futility", not plan.above, outcomes):
        found.append(f"The study {will} stop for futility if {futile} are {outcome}.")
    if early := _counts(plan.looks, "success", plan.above, outcomes):
        found.append(f"The study {will} stop early, and reject the null hypothesis, if {early} are {outcome}.")
    end = f"{or_beyond(plan.needed or 0, plan.above)} of all {plan.total:,} are {outcome}"
    going_on = f"Otherwise it {will} go on to" if found else f"The study {will} run to"
    return sentences(*found, f"{going_on} {outcomes.counted(plan.total)}, and reject the null hypothesis if {end}.")


def or_beyond(count: int, upwards: bool) -> str:
    return f"{count:,} or more" if upwards else f"{count:,} or fewer" if count else "none"


def _counts(looks: Sequence[Look], kind: Literal["futility", "success"], upwards: bool, outcomes: Outcomes) -> str:
    stops = [(count, look.trials) for look in looks if (count := getattr(look, kind)) is not None]
    words = [f"{or_beyond(count, upwards)} of the first {trials:,}" for count, trials in stops[:_MOST_LOOKS_IN_WORDS]]
    if len(stops) > len(words):
        words.append("the number in the table at a later look")
    elif len(stops) == 1 and stops[0][1] > 1:
        return f"{words[0]} {outcomes.trials}"
    return listed(words, "or") if words else ""


def _harm_rule(protocol: Protocol) -> str:
    if not protocol.harm:
        return ""
    counts = _counts(protocol.harm.all_looks, "success", True, protocol.analysis.study.outcomes)
    return f"Whatever the outcomes, it will stop for harm if {counts} are harmed." if counts else ""


def _sizes(protocol: Protocol) -> str:
    if not protocol.plan.looks:
        return ""
    null, trials = outlook_at(protocol, protocol.settings.target), protocol.analysis.study.outcomes.trials
    at_null = (
        f"Under the null hypothesis (at {percent(protocol.settings.target)}), the probability of early termination is "
        f"{chance_words(null.early_stop)} and the expected sample size is {fixed(null.expected_trials, 1)} {trials}."
    )
    if protocol.alternative is None:
        return at_null
    hoped = outlook_at(protocol, protocol.alternative)
    return (
        f"{at_null} Under the alternative, they are {chance_words(hoped.early_stop)} and "
        f"{fixed(hoped.expected_trials, 1)}."
    )
