"""A study's path between its boundaries, as a figure and as a table."""

from collections.abc import Sequence

import numpy as np

from betadesk.core import Counts, Ints
from betadesk.core.planning import Look, Monitoring
from betadesk.findings.cells import Count, Fraction, Phrase
from betadesk.findings.figure import Axis, Dots, Figure, Mark, Rule, Style, line
from betadesk.findings.finding import Row, Table
from betadesk.questions.common.rows import MOST_POINTS, spread_steps
from betadesk.questions.plan.one_arm import performance
from betadesk.questions.plan.one_arm.protocol import Protocol
from betadesk.questions.plan.one_arm.standing import Standing
from betadesk.study.adoption import TakenLook

_VERDICTS = {"go on": "Go on", "wait": "Wait", "futility": "Give up", "harm": "Stop for harm"}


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
    plan, course = protocol.plan, standing.course
    outcome = f"“{protocol.analysis.study.outcomes.success}”"
    marks = boundaries(plan, protocol.win)
    paths: list[tuple[str, Style, Ints]] = [(f"Your {outcome}", "posterior", course.successes)]
    if protocol.harm:
        marks += _boundary("Stop for harm at or above", 3, protocol.harm.all_looks, "success")
        paths.append(("Harmed", 3, course.harmed))
    if course.begun[-1]:
        steps = spread_steps(0, len(course.begun) - 1, MOST_POINTS)
        trials = course.begun[steps].astype(float)
        for label, style, totals in paths:
            counts = totals[steps].astype(float)
            marks += line(label, style, trials, counts), Dots("", style, trials[-1:], counts[-1:])
    if recorded := [(look.trials, look.successes) for look in standing.looks if look.date]:
        marks.append(Dots("Recorded", "posterior", *np.array(recorded, float).T))
    highest = max([1.0, *(float(mark.y.max()) for mark in marks if isinstance(mark, Dots))])
    if upcoming and upcoming.trials < plan.total:
        marks.append(Rule("Next look", "guide", upcoming.trials))
    end = 1.02 * max(plan.total, int(course.begun[-1]))
    y = Axis("Count so far" if protocol.harm else f"{outcome} so far", 0, highest, "count", (0, 1e300))
    return Figure(Axis("Trials", 0, end, "count", (0, end)), y, tuple(marks))


def boundaries(plan: Monitoring, win: str) -> list[Mark]:
    giving_up, winning = ("below", "above") if plan.above else ("above", "below")
    return [
        *_boundary(f"Give up at or {giving_up}", 1, plan.all_looks, "futility"),
        *_boundary(f"{win.capitalize()} at or {winning}", 2, plan.all_looks, "success"),
    ]


def _boundary(label: str, style: Style, looks: Sequence[Look], kind: str) -> list[Mark]:
    points = [(look.trials, count) for look in looks if (count := getattr(look, kind)) is not None]
    if not points:
        return []
    trials, counts = np.array(points, float).T
    return [line("", style, trials, counts), Dots(label, style, trials, counts, hollow=True)]
