"""A study under way: whether to stop, go on or wait, and what the next look takes."""

from typing import Any

import msgspec

from betadesk.core.planning import Look
from betadesk.core.posterior_predictive import PosteriorPredictive
from betadesk.findings.finding import Finding, Headline
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import chance_words, fraction, listed, off_the_edges, sentences
from betadesk.questions.plan.one_arm import path, progress
from betadesk.questions.plan.one_arm.protocol import FIND_A_DESIGN, LOCK, Protocol, protocol_of
from betadesk.questions.plan.one_arm.standing import Standing, standing_of
from betadesk.study.adoption import TakenLook
from betadesk.study.analysis import Analysis
from betadesk.study.locked_outcome import abandoned_endpoint, endpoint_of
from betadesk.study.study import Study

_CHANGE = Action("view", "Check the rule", "operating")
_MOST_NAMED_LOOKS = 3


def find(analysis: Analysis) -> Finding:
    protocol = protocol_of(analysis)
    standing = standing_of(protocol)
    upcoming = _next_look(protocol, standing)
    action, words, reason = progress.verdict(protocol, standing, upcoming)
    chance, cautions = _chance_of_success(protocol, standing), _cautions(protocol, standing, analysis)
    needs = progress.still_needed(protocol, standing, upcoming) if upcoming else []
    # Before any outcome the prediction is the prior's alone, and would be taken for a second figure of the power.
    prediction = _prediction(protocol, chance) if chance is not None and protocol.analysis.counts.trials else ""
    plan, outcome = protocol.plan, analysis.study.outcomes.success
    end = (
        f"{protocol.win.capitalize()} in the end takes {plan.needed:,} “{outcome}” or "
        f"{'more' if plan.above else 'fewer'} in {plan.total:,}."
    )
    story = sentences(f"{action}: {words}.", reason, progress.enrolment(protocol), *needs, end, prediction)
    so_far = f"It now stands at {fraction(protocol.analysis.counts)}." if reason and needs else ""
    due = standing.unrecorded if protocol.adoption else ()
    return Finding(
        sentences(story, *cautions, f"There is no record yet of {_looks(due)}." if due else ""),
        protocol.basis(uses_data=True, predicts=bool(prediction)),
        path.table(protocol, standing),
        path.figure(protocol, standing, upcoming),
        values=lambda: _values(protocol, standing, upcoming, chance),
        offers=_offers(protocol, standing),
        headline=Headline(action, words, sentences(reason, so_far, *(needs[:1] if reason else needs), *cautions)),
    )


def _prediction(protocol: Protocol, chance: float) -> str:
    settings = protocol.settings
    likely = chance_words(chance, beside=filter(None, (settings.futility, settings.early_success)))
    kind = "a predictive probability" if settings.rule == "predictive" else "a prediction, and no part of the rule"
    return f"At {fraction(protocol.analysis.counts)}, the chance of that is {likely} ({kind})."


def _next_look(protocol: Protocol, standing: Standing) -> Look | None:
    if standing.verdict != "go on":
        return None
    past = standing.looks[-1].look if standing.looks else 0
    return next((look for look in protocol.plan.all_looks if look.trials > past), None)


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
        found.append("This rule is only a draft until it is locked.")
        if protocol.analysis.counts.trials:
            found.append(f"It takes the {study.outcomes.trials} in your table as the study's own.")
    if changed_outcome := _changed_outcome(study):
        found.append(changed_outcome)
    if adoption and adoption.group == shown.group and adoption.prior.parts != shown.prior.parts:
        found.append("It keeps the prior that it was locked with.")
    if changed := standing.contradicted():
        found.append(f"The table has changed since the look at {changed.look:,} was recorded, and the record stands.")
    if unlocked := [each.unlocked for each in study.adoptions if each.unlocked]:
        found.append(f"A design was unlocked on {unlocked[-1]}, so the stated risks may not hold.")
    elif adoption and adoption.trials:
        found.append(f"It was locked with {study.outcomes.counted(adoption.trials)} already in.")
    return found


def _changed_outcome(study: Study) -> str:
    if not (locked := abandoned_endpoint(study)):
        return ""
    now = endpoint_of(study)
    if locked.column != now.column:
        change = f"from “{locked.name}” in the column “{locked.column}” to “{now.name}” in “{now.column}”"
    elif locked.name != now.name:
        change = f"from “{locked.name}” to “{now.name}”"
    else:
        change = f"in what counts as “{now.name}”"
    return f"Since the design was locked, the outcome has changed {change}, so the stated risks may not hold."


def _looks(looks: tuple[TakenLook, ...]) -> str:
    if len(looks) > _MOST_NAMED_LOOKS:
        return f"the looks from {looks[0].look:,} to {looks[-1].look:,}"
    return f"the look{'s' if len(looks) > 1 else ''} at {listed([f'{each.look:,}' for each in looks])}"


def _offers(protocol: Protocol, standing: Standing) -> tuple[Action, ...]:
    if not protocol.adoption:
        return LOCK, _CHANGE, FIND_A_DESIGN
    due, tip = (
        standing.unrecorded,
        "Keeps today's date, the counts and the verdict, so that no later edit can change them",
    )
    return (Action("record", f"Record {_looks(due)}", due, tip),) if due else ()


def _values(protocol: Protocol, standing: Standing, upcoming: Look | None, chance: float | None) -> dict[str, Any]:
    plan = protocol.plan
    return {
        "verdict": standing.verdict,
        "look": standing.looks[-1].look if standing.looks else None,
        "needed": plan.needed,
        "chance_of_success": chance,
        "looks": [{"trials": look.trials, "futility": look.futility, "success": look.success} for look in plan.looks],
        "next_look": upcoming.trials if upcoming else None,
        "more_to_go_on": progress.more_needed(protocol, standing, upcoming) if upcoming else None,
        "more_to_succeed": progress.more_needed(protocol, standing, plan.last_look) if upcoming else None,
        "harm_bounds": [look.success for look in protocol.harm.all_looks] if protocol.harm else None,
        "locked": protocol.adoption.date if protocol.adoption else None,
        "taken": [msgspec.structs.asdict(look) for look in standing.looks],
    }
