"""A study of at most so many trials, with looks along the way at which it may stop."""

from typing import Any

import numpy as np

from betadesk.core.planning import Look, Monitoring, chance_of_success
from betadesk.findings.cells import Cell, Count, Phrase
from betadesk.findings.figure import Axis, Figure, Mark, Style, Whiskers, line
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import COUNT, INNER_RATE, RATE, Input, Number, Text, Toggle
from betadesk.findings.shown_numbers import chance_words, counted, fraction, off_the_edges, sentences
from betadesk.questions.common.basis import basis
from betadesk.questions.common.rows import MOST_POINTS, spread_steps
from betadesk.questions.plan import goal, protocol
from betadesk.study.analysis import Analysis
from betadesk.study.study import Study

_FIRST_EARLY_SUCCESS = 0.99


def find(analysis: Analysis) -> Finding:
    study, counts, settings = analysis.study, analysis.counts, analysis.study.settings.monitoring
    (plan, needed), standing = protocol.planned(analysis), protocol.standing(analysis)
    good, bad = (" or more", " or fewer") if plan.above else (" or fewer", " or more")
    success, final, chance = f"“{study.outcomes.success}”", protocol.last_look(plan), None
    outlook = f"Success in the end takes {needed:,} {success}{good} in {plan.total:,}."
    if standing.verdict in ("go on", "wait") and protocol.enrolment(analysis.series)[0][-1] <= plan.total:
        aim = settings.target, settings.certainty
        chance = chance_of_success(analysis.belief, counts, plan.total, *aim, above=plan.above)
        fewest, most = counts.successes, counts.successes + plan.total - counts.trials
        is_open = fewest < needed <= most if plan.above else fewest <= needed < most
        chance = off_the_edges(chance) if is_open else round(chance)
        words = chance_words(chance, decimals=4, beside=filter(None, (settings.futility, settings.early_success)))
        outlook += f" {f'At {fraction(counts)}' if counts.trials else 'At the start'}, the chance of that is {words}."

    def cell(count: int | None, side: str) -> Cell:
        return Phrase("", Count(count), side) if count is not None and 0 <= count <= plan.total else None

    rows = tuple(
        (
            Phrase("", Count(look.trials), " (the end)" if look is final else ""),
            cell(look.futility, bad),
            cell(look.success, good),
        )
        for look in (*plan.looks, final)
    )
    return Finding(
        sentences(_verdict(analysis, plan, standing), outlook),
        basis(analysis, f"Success: showing {goal.claim(settings, study.outcomes)}"),
        Table(("After trials", f"Futile with {success}", f"Success with {success}"), rows),
        _boundaries(analysis, (*plan.looks, final)),
        values=lambda: {
            "verdict": standing.verdict,
            "look": standing.look or None,
            "needed": needed,
            "chance_of_success": chance,
            "looks": [
                {"trials": look.trials, "futility": look.futility, "success": look.success} for look in plan.looks
            ],
        },
    )


def _verdict(analysis: Analysis, plan: Monitoring, standing: protocol.Standing) -> str:
    look = "the end of the study" if standing.after >= plan.total else f"the look at {standing.look:,}"
    if standing.after != standing.look:
        look += f", judged after {standing.after:,} trials when its batch was complete,"
    match standing.verdict:
        case "wait":
            return f"Wait: {look} depends on {counted(standing.pending, 'pending outcome')}."
        case "go on":
            begun = protocol.enrolment(analysis.series)[0][-1]
            ahead = next((each.trials for each in plan.looks if each.trials > begun), None)
            onward = f"the next look is at {ahead:,} trials" if ahead else "there is no further look before the end"
            return f"Go on: {look} gave no reason to stop, and {onward}." if standing.look else f"Go on: {onward}."
        case _ if standing.after >= plan.total:
            return f"Stop: {look} {'shows' if standing.verdict == 'success' else 'falls short of'} the goal."
    return f"Stop for {standing.verdict}: {look} says so."


def _boundaries(analysis: Analysis, looks: tuple[Look, ...]) -> Figure:
    marks: list[Mark] = []
    highest, total = analysis.counts.successes, max(looks[-1].trials, analysis.counts.trials)
    kinds: dict[str, tuple[str, Style]] = {"futility": ("Stop for futility", 1), "success": ("Success", "likelihood")}
    for kind, (label, style) in kinds.items():
        points = [(look.trials, count) for look in looks if (count := getattr(look, kind)) is not None and count >= 0]
        if points:
            marks.append(line("", style, *np.array(points, float).T))
            marks += (Whiskers(label, style, count, trials, (), hollow=kind == "success") for trials, count in points)
            highest = max(highest, *(count for _, count in points))
    if analysis.counts.trials:
        steps = spread_steps(0, analysis.steps, MOST_POINTS)
        successes = analysis.series.running_totals()[0][steps].astype(float)
        trials = protocol.enrolment(analysis.series)[0][steps].astype(float)
        marks += (
            line("Your trials", "posterior", trials, successes),
            Whiskers("", "posterior", successes[-1], trials[-1], ()),
        )
    y = Axis(f"“{analysis.study.outcomes.success}” so far", 0, max(highest, 1), "count", (0, 1e300))
    return Figure(Axis("Trials", 0, total * 1.02, "count", (0, total * 1.02)), y, tuple(marks))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    plan = analysis.study.settings.monitoring
    futility = "Stop at a look if the chance of success in the end is below this. 0% never stops."
    early = "Stop at a look if the chance of success in the end is above a threshold."
    found: tuple[Input, ...] = (
        *goal.goal_inputs(plan),
        Number("maximum", "Most trials", plan.maximum, "The study ends here at the latest", quantity=COUNT),
        Text("looks", "Look after", plan.looks, "Numbers of trials, such as “10, 20, 30” or “every 5”"),
        Number("futility", "Give up below", plan.futility, futility, quantity=RATE),
        Toggle("stops_for_success", "Stop for success", plan.early_success is not None, early),
    )
    if plan.early_success is None:
        return found
    return *found, Number(
        "early_success", "above", plan.early_success, early, "Stop for success above", quantity=INNER_RATE
    )


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    if name == "stops_for_success":
        return analysis.study.with_settings("monitoring", early_success=_FIRST_EARLY_SUCCESS if value else None)
    return goal.edited(analysis.study, "monitoring", name, value)
