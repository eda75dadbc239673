"""A study's path between its boundaries, as a figure and as a table."""

from collections.abc import Sequence

import numpy as np

from betadesk.core import Counts, Ints
from betadesk.core.planning import Look, Monitoring
from betadesk.findings.cells import Count, Fraction, Phrase
from betadesk.findings.figure import Axis, Band, Dots, Figure, Mark, Rule, Style, line
from betadesk.findings.finding import Row, Table
from betadesk.findings.shown_numbers import fraction
from betadesk.questions.common.rows import MOST_POINTS, spread_steps
from betadesk.questions.plan.one_arm import performance
from betadesk.questions.plan.one_arm.protocol import Protocol
from betadesk.questions.plan.one_arm.standing import Course, Standing
from betadesk.study.adoption import TakenLook
from betadesk.study.outcomes import Outcomes

_VERDICTS = {"go on": "Go on", "wait": "Wait", "futility": "Give up", "harm": "Stop for harm"}
# More than these would hatch the whole plot.
_MOST_GATES = 40


def table(protocol: Protocol, standing: Standing) -> Table:
    """The whole protocol: the looks taken, the stopping table, and its risks."""
    earlier = [look for each in protocol.analysis.study.adoptions if each.unlocked for look in each.looks]
    has_harm = protocol.harm is not None or any(look.harmed for look in earlier)

    def row(look: TakenLook, remark: str) -> Row:
        verdict = _VERDICTS.get(look.verdict, protocol.win.capitalize())
        return (
            Phrase("Look at ", Count(look.look), remark),
            _seen(look.successes, look.trials, look.pending),
            *([_seen(look.harmed, look.trials, look.unassessed)] if has_harm else []),
            verdict,
            f"on {look.date}" if look.date else "not yet",
        )

    rows = (*(row(look, " (earlier design)") for look in earlier), *(row(look, "") for look in standing.looks))
    outcome = f"“{protocol.analysis.study.outcomes.success}”"
    taken = [Table(("Looks taken", outcome, *(["Harmed"] if has_harm else []), "Verdict", "Recorded"), rows)]
    planned = performance.stopping_table(protocol), performance.outlook_table(protocol)
    return performance.stacked(*(taken if rows else []), *planned)


def _seen(count: int, trials: int, pending: int) -> Phrase:
    return Phrase("", Fraction(Counts(count, trials - pending)), f", {pending:,} pending" if pending else "")


def figure(protocol: Protocol, standing: Standing, upcoming: Look | None) -> Figure:
    plan, course, outcomes = protocol.plan, standing.course, protocol.analysis.study.outcomes
    outcome = f"“{outcomes.success}”"
    bounds = plan.all_looks + (protocol.harm.all_looks if protocol.harm else ())
    top = headroom(bounds, int(course.successes[-1] + course.pending[-1]), int(course.harmed[-1]))
    marks = boundaries(plan, protocol.win, top)
    if course.pending[-1]:
        marks.insert(0, _pending_band(course))
    if protocol.harm:
        marks += _boundary("Stop for harm at or above", 3, protocol.harm.all_looks, "success", top)
        marks += _path("Harmed", 3, course.begun, course.harmed, course.unassessed)
    if recorded := [(look.trials, look.successes) for look in standing.looks if look.date]:
        trials, counts = np.array(recorded, float).T
        marks.append(Dots("Recorded look", "posterior", trials, counts, hollow=True))
    marks += _path(outcome, "posterior", course.begun, course.successes, course.pending)
    if upcoming and upcoming.trials < plan.total:
        marks.append(Rule("Next look", "guide", upcoming.trials))
    end = 1.02 * max(plan.total, int(course.begun[-1]))
    y = Axis("Count so far" if protocol.harm else f"{outcome} so far", 0, top, "count", (0, 1e300))
    return Figure(trials_axis(outcomes, end), y, tuple(marks))


def trials_axis(outcomes: Outcomes, end: float) -> Axis:
    return Axis(f"Number of {outcomes.trials}", 0, end, "count", (0, end))


def _path(label: str, style: Style, begun: Ints, totals: Ints, unknown: Ints) -> list[Mark]:
    """It ends at the last outcome that is in, so that those still to come do not look like failures."""
    known = begun - unknown
    if not known[-1]:
        return []
    steps = spread_steps(0, int(known.searchsorted(known[-1])), MOST_POINTS)
    trials, counts = begun[steps].astype(float), totals[steps].astype(float)
    latest = f"{label}: {fraction(Counts(int(totals[-1]), int(known[-1])))}"
    return [line("", style, trials, counts), Dots(latest, style, trials[-1:], counts[-1:])]


def _pending_band(course: Course) -> Band:
    """From where the path goes if every pending outcome is a failure to where it goes if none is."""
    steps = spread_steps(int(course.pending.searchsorted(1)) - 1, len(course.begun) - 1, MOST_POINTS)
    trials, lowest, pending = (each[steps].astype(float) for each in (course.begun, course.successes, course.pending))
    label = f"What {course.pending[-1]:,} pending could add"
    return Band(label, "posterior", lambda low, high: (trials, lowest, lowest + pending))


def headroom(looks: Sequence[Look], *counts: float) -> float:
    """The top of an axis that has room above these counts and every bound."""
    bounds = (count or 0 for look in looks for count in (look.futility, look.success))
    return 1.15 * max(1, *counts, *bounds)


def boundaries(plan: Monitoring, win: str, top: float) -> list[Mark]:
    giving_up, winning = ("below", "above") if plan.above else ("above", "below")
    return [
        *_boundary(f"Give up at or {giving_up}", 1, plan.all_looks, "futility", 0 if plan.above else top),
        *_boundary(f"{win.capitalize()} at or {winning}", 2, plan.all_looks, "success", top if plan.above else 0),
    ]


def _boundary(label: str, style: Style, looks: Sequence[Look], kind: str, edge: float) -> list[Mark]:
    """A gate at each look, from its bound to the `edge`. Nothing joins the looks, as no rule applies between them."""
    points = [(look.trials, count) for look in looks if (count := getattr(look, kind)) is not None]
    if not points:
        return []
    gated = points if len(points) <= _MOST_GATES else []
    gates = (line("", style, np.array([n, n], float), np.array([count, min(edge, n)], float)) for n, count in gated)
    trials, counts = np.array(points, float).T
    return [*gates, Dots(label, style, trials, counts, hollow=True)]
