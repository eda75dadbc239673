"""What a test's results mean at a prevalence: counted out in people, and drawn against the prevalence."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from betadesk.core import Floats
from betadesk.core.groups.accuracy import DiagnosticAccuracy, Spread, chances_after
from betadesk.findings.cells import Count
from betadesk.findings.figure import Axis, Band, Figure, Mark, Rule, Style, Whiskers, line
from betadesk.findings.finding import Table
from betadesk.findings.shown_numbers import percent
from betadesk.questions.common.bounds import span_heading
from betadesk.study.settings.shared import IntervalSettings

_LEAST_CASES = 5
_PREVALENCES = np.unique(np.append(np.linspace(0, 1, 101), expit(np.linspace(-21, 12, 300))))


def natural_frequencies(accuracy: DiagnosticAccuracy, prevalence: float) -> dict[str, int]:
    """Natural frequencies (Gigerenzer and Hoffrage, 1995): of 1,000, or of enough to hold a few of each kind."""
    size = 1000
    while size * min(prevalence, 1 - prevalence) < _LEAST_CASES * (1 - 1e-9):
        size *= 10
    cases = round(size * prevalence)
    found, cleared = round(cases * accuracy.sensitivity.median), round((size - cases) * accuracy.specificity.median)
    return {
        "true_positives": found,
        "false_negatives": cases - found,
        "false_positives": size - cases - cleared,
        "true_negatives": cleared,
    }


def frequency_words(people: dict[str, int]) -> str:
    found, missed, alarms, cleared = people.values()
    return (
        f"Of {sum(people.values()):,} people, {found + missed:,} have it and about {found:,} of them test positive; "
        f"so do about {alarms:,} of the other {alarms + cleared:,}."
    )


def frequency_table(people: dict[str, int]) -> Table:
    found, missed, alarms, cleared = people.values()
    rows = {
        "With the condition": (found, missed),
        "Without it": (alarms, cleared),
        "In all": (found + alarms, missed + cleared),
    }
    return Table(
        (f"Of {sum(people.values()):,} people", "Test positive", "Test negative", "In all"),
        tuple((name, *map(Count, (*row, sum(row)))) for name, row in rows.items()),
    )


def _curve_marks(label: str, style: Style, rows: Floats, at: float, height: float) -> list[Mark]:
    low, median, high = rows
    return [
        Band("", style, lambda *_: (_PREVALENCES, low, high)),
        line(label, style, _PREVALENCES, median),
        Whiskers("", style, height, at, ()),
    ]


def figure(
    accuracy: DiagnosticAccuracy, prevalence: float, settings: IntervalSettings, words: Callable[[Spread], str]
) -> Figure:
    positives = chances_after(accuracy.lr_positive, _PREVALENCES)
    negatives = 1 - chances_after(accuracy.lr_negative, _PREVALENCES)[::-1]
    for rows in (positives, negatives):
        rows[::2] = settings.ends((rows[0], rows[2]), np.zeros(len(_PREVALENCES)), np.ones(len(_PREVALENCES)))
    marks = (
        Rule(f"Prevalence: {percent(prevalence)}", "guide", prevalence),
        *_curve_marks("A positive is right (PPV)", "posterior", positives, prevalence, accuracy.ppv(prevalence).median),
        *_curve_marks("A negative is right (NPV)", 1, negatives, prevalence, accuracy.npv(prevalence).median),
    )

    def readout(x: float) -> str:
        at = min(max(x, 1e-9), 1 - 1e-9)
        return (
            f"Where {percent(at, 3)} have it, with {span_heading(settings)}s\n"
            f"A positive is right: {words(accuracy.ppv(at))}\nA negative is right: {words(accuracy.npv(at))}"
        )

    x = Axis("How many have the condition (prevalence)", 0, min(20 * prevalence, 1), "rate", (0, 1))
    return Figure(x, Axis("Result is right", 0, 1, "rate", (0, 1.02)), marks, readout=readout)
