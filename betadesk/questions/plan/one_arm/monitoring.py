"""A study under way: whether to stop, go on or wait, and what the next look takes."""

from typing import Any

import msgspec

from betadesk.core.planning import Look
from betadesk.core.posterior_predictive import PosteriorPredictive
from betadesk.findings.finding import Finding, Headline
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import chance_words, counted, fraction, listed, off_the_edges, percent, sentences
from betadesk.questions.plan.one_arm import path
from betadesk.questions.plan.one_arm.protocol import FIND_A_DESIGN, LOCK, Protocol, protocol_of
from betadesk.questions.plan.one_arm.standing import Standing, standing_of
from betadesk.study.adoption import TakenLook
from betadesk.study.analysis import Analysis

_CHANGE = Action("view", "Check the rule", "operating")


def find(analysis: Analysis) -> Finding:
    protocol = protocol_of(analysis)
    standing, plan, counts = standing_of(protocol), protocol.plan, protocol.analysis.counts
    upcoming = _next_look(protocol, standing)
    action, words, reason = _verdict(protocol, standing, upcoming)
    chance, cautions = _chance_of_success(protocol, standing), _cautions(protocol, standing, analysis)
    outlook = (
        f"{protocol.win.capitalize()} in the end takes {plan.needed:,} “{analysis.study.outcomes.success}” or "
        f"{'more' if plan.above else 'fewer'} in {plan.total:,}."
    )
    if chance is not None:
        thresholds = filter(None, (protocol.settings.futility, protocol.settings.early_success))
        likely = chance_words(chance, beside=thresholds)
        outlook += f" {f'At {fraction(counts)}' if counts.trials else 'At the start'}, the chance of that is {likely}."
    needs = _still_needed(protocol, standing, upcoming) if upcoming else ""
    return Finding(
        sentences(f"{action}: {words}.", reason, needs, outlook, *cautions),
        protocol.basis(),
        path.table(protocol, standing),
        path.figure(protocol, standing, upcoming),
        values=lambda: _values(protocol, standing, upcoming, chance),
        offers=_offers(protocol, standing),
        headline=Headline(action, words, sentences(needs or reason, *cautions)),
    )


def _next_look(protocol: Protocol, standing: Standing) -> Look | None:
    if standing.verdict != "go on":
        return None
    past = standing.looks[-1].look if standing.looks else 0
    return next((look for look in protocol.plan.all_looks if look.trials > past), None)


def _verdict(protocol: Protocol, standing: Standing, upcoming: Look | None) -> tuple[str, str, str]:
    """What to do, a few words more, and the reason."""
    total, last = protocol.plan.total, standing.looks[-1] if standing.looks else None
    if upcoming or not last:
        trials = upcoming.trials if upcoming else total
        words = f"the {'study ends' if trials == total else 'next look is'} after {counted(trials, 'trial')}"
        return "Go on", words, f"The look at {last.look:,} gave no reason to stop." if last else ""
    look = "The end of the study" if last.trials >= total else f"The look at {last.look:,}"
    if last.trials != last.look and last.trials != total:
        look += f", judged after {last.trials:,} trials when its batch was complete,"
    found = f"{look} had {last.successes:,} “{protocol.analysis.study.outcomes.success}” in {last.trials:,}"
    match last.verdict:
        case "wait":
            return "Wait", "outcomes are still to come", f"{look} depends on {_missing(protocol, last)}."
        case "harm":
            return "Stop", "there is too much harm", f"{look} had {last.harmed:,} harmed in {last.trials:,}."
        case "success":
            words = "the goal is met" if protocol.win == "success" else "the rate is too high"
            return "Stop", words, f"{found}, which is what it takes to {_goal(protocol)}."
    if last.trials >= total:
        return "Stop", "the goal is not met", f"{found}, which does not {_goal(protocol)}."
    reason = f"{found}, so the rule says to give up trying to {_goal(protocol)} (a stop for futility)."
    return "Stop", "the goal is unlikely to be met", reason


def _missing(protocol: Protocol, look: TakenLook) -> str:
    kinds = [counted(look.pending, "pending outcome")] if look.pending else []
    if look.unassessed:
        kinds.append(f"{counted(look.unassessed, 'trial')} with nothing under “{protocol.settings.harm}”")
    return listed(kinds)


def _more(protocol: Protocol, standing: Standing, look: Look) -> int | None:
    """The further successes that it takes not to give up at a look, or for a goal below the target the most allowed."""
    if look.futility is None:
        return None
    so_far = int(standing.course.successes[-1])
    return max(look.futility + 1 - so_far, 0) if protocol.plan.above else look.futility - 1 - so_far


def _still_needed(protocol: Protocol, standing: Standing, upcoming: Look) -> str:
    plan, outcome = protocol.plan, f"“{protocol.analysis.study.outcomes.success}”"
    known = int(standing.course.begun[-1] - standing.course.pending[-1])

    def need(look: Look, aim: str) -> str:
        more, left = _more(protocol, standing, look), look.trials - known
        if more is None:
            return ""
        if more > left if plan.above else more < 0:
            return f"It is too late to {aim}."
        if more == 0 if plan.above else more >= left:
            return f"The count of {outcome} is already enough to {aim}."
        verb = "need" if plan.above else "can have at most"
        return f"To {aim}, you {verb} {more:,} more {outcome} in the next {left:,}."

    interim = need(upcoming, f"pass the look at {upcoming.trials:,}") if upcoming.trials < plan.total else ""
    final = need(plan.last_look, f"{_goal(protocol)} in the end")
    if plan.above and _more(protocol, standing, plan.last_look) == 0:
        return f"{final} The plan runs to {plan.total:,} all the same, so do {plan.total - known:,} more."
    return sentences(interim, final)


def _goal(protocol: Protocol) -> str:
    return f"show a rate {protocol.settings.side} {percent(protocol.settings.target)}"


def _chance_of_success(protocol: Protocol, standing: Standing) -> float | None:
    """Of the count that is needed in the end, were the study to run on to there."""
    plan, analysis = protocol.plan, protocol.analysis
    left = plan.total - analysis.counts.trials
    is_running = standing.verdict in ("go on", "wait") and left >= standing.course.pending[-1]
    if plan.needed is None or not is_running or not analysis.posterior.is_proper:
        return None
    more = plan.needed - analysis.counts.successes + (0 if plan.above else 1)
    if not 0 < more <= left:
        return float((more <= 0) == plan.above)
    predictive = PosteriorPredictive(analysis.posterior, left)
    return off_the_edges(predictive.at_least(more) if plan.above else predictive.below(more))


def _cautions(protocol: Protocol, standing: Standing, shown: Analysis) -> list[str]:
    study, adoption, found = shown.study, protocol.adoption, []
    if not adoption:
        found.append("This rule is a draft: lock it before you rely on it.")
    elif adoption.outcome != study.outcomes.success:
        found.append(f"The design was locked for “{adoption.outcome}”, but the table now counts something else.")
    if adoption and adoption.group == shown.group and adoption.prior.parts != shown.prior.parts:
        found.append("It keeps the prior that it was locked with.")
    if adoption and standing.unrecorded:
        found.append("Record the look, so that no later edit can change it.")
    if changed := standing.contradicted():
        found.append(f"The table has changed since the look at {changed.look:,} was recorded, and the record stands.")
    if unlocked := [each.unlocked for each in study.adoptions if each.unlocked]:
        found.append(f"A design was unlocked on {unlocked[-1]}, so the stated risks may not hold.")
    elif adoption and adoption.trials:
        found.append(f"It was locked with {counted(adoption.trials, 'trial')} already in.")
    return found


def _offers(protocol: Protocol, standing: Standing) -> tuple[Action, ...]:
    if not protocol.adoption:
        return LOCK, _CHANGE, FIND_A_DESIGN
    due, tip = standing.unrecorded, "Keeps today's date, the counts and the verdict for good"
    return (Action("record", "Record this look" if len(due) == 1 else "Record these looks", due, tip),) if due else ()


def _values(protocol: Protocol, standing: Standing, upcoming: Look | None, chance: float | None) -> dict[str, Any]:
    plan = protocol.plan
    return {
        "verdict": standing.verdict,
        "look": standing.looks[-1].look if standing.looks else None,
        "needed": plan.needed,
        "chance_of_success": chance,
        "looks": [{"trials": look.trials, "futility": look.futility, "success": look.success} for look in plan.looks],
        "next_look": upcoming.trials if upcoming else None,
        "more_to_go_on": _more(protocol, standing, upcoming) if upcoming else None,
        "more_to_succeed": _more(protocol, standing, plan.last_look) if upcoming else None,
        "harm_bounds": [look.success for look in protocol.harm.all_looks] if protocol.harm else None,
        "locked": protocol.adoption.date if protocol.adoption else None,
        "taken": [msgspec.structs.asdict(look) for look in standing.looks],
    }
