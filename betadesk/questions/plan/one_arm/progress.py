"""The words for a study under way: what a look found, and what the next one takes."""

from betadesk.core.planning import Look
from betadesk.findings.shown_numbers import counted, listed, percent, sentences
from betadesk.questions.plan.one_arm.protocol import Protocol
from betadesk.questions.plan.one_arm.standing import Standing, pending_trials
from betadesk.questions.plan.one_arm.statement import or_beyond
from betadesk.study.adoption import TakenLook


def enrolment(protocol: Protocol) -> str:
    counts, outcomes = protocol.analysis.counts, protocol.analysis.study.outcomes
    if not (enrolled := counts.trials + pending_trials(protocol)):
        return ""
    return (
        f"Enrolment stands at {outcomes.counted(enrolled)}: {counts.trials:,} assessed, with {counts.successes:,} "
        f"“{outcomes.success}”, and {f'{enrolled - counts.trials:,}' if enrolled > counts.trials else 'none'} pending."
    )


def verdict(protocol: Protocol, standing: Standing, upcoming: Look | None) -> tuple[str, str, str]:
    """What to do, a few words more, and the reason."""
    total, last = protocol.plan.total, standing.looks[-1] if standing.looks else None
    outcomes = protocol.analysis.study.outcomes
    if upcoming or not last:
        trials = upcoming.trials if upcoming else total
        words = f"the {'study ends' if trials == total else 'next look is'} after {outcomes.counted(trials)}"
        return "Go on", words, _passed(protocol, last) if last else ""
    look, found, aim = _name(protocol, last), _found(protocol, last), _goal(protocol)
    match last.verdict:
        case "wait":
            return "Wait", "outcomes are still to come", f"{look} depends on {_missing(protocol, last)}."
        case "harm":
            return "Stop", "there is too much harm", f"{look} had {_harm(protocol, last)}."
        case "success":
            words = "the goal is met" if protocol.win == "success" else "the rate is too high"
            return "Stop", words, f"{found}, which is enough to {aim}."
    if last.trials >= total:
        return "Stop", "the goal is not met", f"{found}, which does not {aim}."
    reason = f"{found}, so the rule says to give up trying to {aim} (a stop for futility)."
    return "Stop", "the goal is unlikely to be met", reason


def _name(protocol: Protocol, look: TakenLook) -> str:
    total = protocol.plan.total
    name = "The end of the study" if look.trials >= total else f"The look at {look.look:,}"
    if look.trials in (look.look, total):
        return name
    return f"{name}, judged after {protocol.analysis.study.outcomes.counted(look.trials)} when its batch was complete,"


def _found(protocol: Protocol, look: TakenLook) -> str:
    count = f"{look.successes:,} “{protocol.analysis.study.outcomes.success}” in {look.trials - look.pending:,}"
    return f"{_name(protocol, look)} had {count}{f' ({look.pending:,} pending)' if look.pending else ''}"


def _passed(protocol: Protocol, look: TakenLook) -> str:
    """The count beside those that would have stopped the study."""
    rule, above = protocol.looks_after([look.trials])[0], protocol.plan.above
    ends = (rule.futility, not above), (rule.success, above)
    stops = [or_beyond(count, upwards) if count or upwards else "0" for count, upwards in ends if count is not None]
    reason = f"where {', or '.join(stops)} stops the study" if stops else "and no count of them stops the study there"
    return sentences(
        f"{_found(protocol, look)}, {reason}.", f"It had {_harm(protocol, look)}." if protocol.harm else ""
    )


def _harm(protocol: Protocol, look: TakenLook) -> str:
    limit = protocol.harm_looks_after([look.trials])[0].success
    harmed = f"{look.harmed:,} harmed in {look.trials - look.unassessed:,}"
    return harmed if limit is None else f"{harmed}, where {limit:,} or more stops the study"


def _missing(protocol: Protocol, look: TakenLook) -> str:
    kinds = [counted(look.pending, "pending outcome")] if look.pending else []
    if look.unassessed:
        unassessed = protocol.analysis.study.outcomes.counted(look.unassessed)
        kinds.append(f"{unassessed} with nothing under “{protocol.settings.harm}”")
    return listed(kinds)


def more_needed(protocol: Protocol, standing: Standing, look: Look) -> int | None:
    """The further successes that it takes not to give up at a look, or for a goal below the target the most allowed."""
    if look.futility is None:
        return None
    so_far = int(standing.course.successes[-1])
    return max(look.futility + 1 - so_far, 0) if protocol.plan.above else look.futility - 1 - so_far


def still_needed(protocol: Protocol, standing: Standing, upcoming: Look) -> list[str]:
    """For the next look, and for the end."""
    plan, outcome = protocol.plan, f"“{protocol.analysis.study.outcomes.success}”"
    begun, pending = int(standing.course.begun[-1]), int(standing.course.pending[-1])

    def need(look: Look, aim: str) -> str:
        more, new = more_needed(protocol, standing, look), look.trials - begun
        if more is None:
            return ""
        if more > new + pending if plan.above else more < 0:
            return f"It is too late to {aim}."
        if more == 0 if plan.above else more >= new + pending:
            return f"The count of {outcome} is already enough to {aim}."
        among = f"among the {pending:,} pending and the next {new:,}" if pending else f"in the next {new:,}"
        return f"To {aim}, the study {'needs' if plan.above else 'can have at most'} {more:,} more {outcome} {among}."

    interim = need(upcoming, f"pass the look at {upcoming.trials:,}") if upcoming.trials < plan.total else ""
    final = need(plan.last_look, f"{_goal(protocol)} in the end")
    if plan.above and more_needed(protocol, standing, plan.last_look) == 0:
        return [f"{final} The plan runs to {plan.total:,} all the same, which is {plan.total - begun:,} more."]
    return list(filter(None, (interim, final)))


def _goal(protocol: Protocol) -> str:
    return f"show a rate {protocol.settings.side} {percent(protocol.settings.target)}"
