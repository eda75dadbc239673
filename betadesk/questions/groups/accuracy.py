"""How good is a test? Its sensitivity and specificity, and what a result means at a given prevalence."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import expit

from betadesk.core import Counts, Floats
from betadesk.core.groups.accuracy import DiagnosticAccuracy, Spread, chances_after
from betadesk.findings.cells import Count, Quotient, Rate, Value
from betadesk.findings.figure import Axis, Band, Figure, Mark, Rule, Style, Whiskers, line
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import INNER_RATE, Action, Input, Number, rounded_rate
from betadesk.findings.shown_numbers import RateFormat, fraction, off_the_edges, percent, sentences
from betadesk.questions.common.basis import asides, filter_words, joined
from betadesk.questions.common.bounds import interval_cell, span_heading
from betadesk.questions.common.question import Needs, View
from betadesk.questions.common.summary import interval_name
from betadesk.questions.groups import members, two_by_two
from betadesk.study.analysis import Analysis
from betadesk.study.priors.prior import JEFFREYS
from betadesk.study.settings import IntervalSettings
from betadesk.study.study import Study

_LEAST_CASES = 5
_PREVALENCES = np.unique(np.append(np.linspace(0, 1, 101), expit(np.linspace(-21, 12, 300))))
_accuracy = lru_cache(maxsize=4)(DiagnosticAccuracy.of)


def _prevalence(study: Study) -> float:
    """The user's, or else the share in the table, as the field shows it."""
    if (chosen := study.settings.accuracy.prevalence) is not None:
        return chosen
    cases, others = table.counts(study) if (table := two_by_two.read(study)) else (Counts(0, 0),) * 2
    return rounded_rate(cases.trials / (cases.trials + others.trials), 3) if cases.trials and others.trials else 0.5


def find(analysis: Analysis) -> Finding:
    study, table = analysis.study, two_by_two.need_table(analysis.study)
    (cases, others), (condition, positive) = table.counts(study), table.names(study)
    if not (cases.trials and others.trials):
        raise Needs("This needs results both for some who have the condition and for some who do not.")
    pair = _pair(analysis, table)
    settings, prevalence = study.interval.without_hdi, _prevalence(study)
    beliefs = members.posteriors(pair)
    accuracy = _accuracy(beliefs[0], beliefs[1], settings.central_level, table.is_turned or table.success_first)
    ppv, npv, people = accuracy.ppv(prevalence), accuracy.npv(prevalence), _people(accuracy, prevalence)
    measures = accuracy._asdict() | {"ppv": ppv, "npv": npv}
    se, sp = accuracy.sensitivity, accuracy.specificity
    caution = _caution(study, accuracy)
    return Finding(
        sentences(
            f"The test finds {_words(se, settings)} of those with the condition (sensitivity), and clears "
            f"{_words(sp, settings)} of the others (specificity). Where {percent(prevalence)} have it, "
            f"{_words(ppv, settings)} of positive results and {_words(npv, settings)} of negative results are right.",
            _people_words(people),
            caution,
            "" if table.is_turned else members.unused_prior_words(study, pair),
        ),
        joined(
            f"Data: “{positive}” in {fraction(cases)} “{condition}”, and in {fraction(others)} others"
            f"{asides(analysis.trials)}",
            filter_words(study),
            members.models_words(pair),
            members.priors_words(study, pair),
            f"Medians and {interval_name(settings)}s",
        ),
        _table(measures, settings, prevalence),
        _figure(accuracy, prevalence, settings),
        workings=lambda: _people_table(people),
        values=lambda: (
            _values(measures, settings) | {"condition": condition, "prevalence": prevalence, "people": people}
        ),
        offers=members.offers(pair),
        headline=Headline(
            _median_words(ppv),
            f"of positive results are right, where {percent(prevalence)} have the condition",
            sentences(
                f"It finds {_median_words(se)} of cases and clears {_median_words(sp)} of the others.",
                caution or _people_words(people),
            ),
        ),
    )


def _pair(analysis: Analysis, table: two_by_two.TwoByTwo) -> list[Analysis]:
    """Those with the condition, and the others."""
    pair = analysis.groups(list(table.groups))
    if analysis.strata(pair):
        raise Needs(
            "Here the two groups are compared within a column, or hold the same people. A test's accuracy needs one "
            "column for the truth and one for the result: choose them under Columns.",
            *(
                [Action("role within", "Do not compare within", None)]
                if analysis.study.roles.within is not None
                else []
            ),
        )
    if not table.is_turned:
        return pair
    if varying := [each for each in pair if each.varies]:
        raise Needs(
            f"Rates vary {varying[0].sample.between}. To allow for that, the groups must hold the truth and the "
            "outcomes the test's results: change them round under Columns.",
            *members.offers(pair),
        )
    prior = analysis.prior if analysis.prior.is_vague else JEFFREYS
    rows = zip(("with the condition", "without it"), table.counts(analysis.study), strict=True)
    return [replace(analysis.of_counts(counts), group=name, prior=prior) for name, counts in rows]


def _caution(study: Study, accuracy: DiagnosticAccuracy) -> str:
    if accuracy.lr_positive.high < 1:
        return "That is worse than a coin. Check which has the condition, and which result is positive."
    if accuracy.lr_positive.low <= 1:
        return "These data do not show that the test is better than a coin."
    if study.settings.accuracy.prevalence is None:
        return "The prevalence is that of your table: set it to that of the people you will test."
    return ""


def _format(spread: Spread) -> RateFormat:
    return RateFormat.around(spread.median, (spread.high - spread.low) / 4)._replace(in_ppm=False)


def _median_words(spread: Spread) -> str:
    return _format(spread).words(off_the_edges(spread.median))


def _words(spread: Spread, settings: IntervalSettings) -> str:
    return f"{_median_words(spread)} ({_cells(spread, settings)[1].text()})"


def _cells(spread: Spread, settings: IntervalSettings, is_ratio: bool = False) -> tuple[Value, Value]:
    width = 1 - spread.low / spread.high if 0 < spread.high < np.inf else 1
    low, median, high = (
        Quotient(each, width) if is_ratio else Rate(off_the_edges(each), _format(spread)) for each in spread
    )
    return median, interval_cell(settings, *settings.ends((low, high), low, high))


def _people(accuracy: DiagnosticAccuracy, prevalence: float) -> dict[str, int]:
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


def _people_words(people: dict[str, int]) -> str:
    found, missed, alarms, cleared = people.values()
    return (
        f"Of {sum(people.values()):,} people, {found + missed:,} have it and about {found:,} of them test positive; "
        f"so do about {alarms:,} of the other {alarms + cleared:,}."
    )


def _people_table(people: dict[str, int]) -> Table:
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


def _table(measures: dict[str, Spread], settings: IntervalSettings, prevalence: float) -> Table:
    names = {
        "sensitivity": "Cases found (sensitivity)",
        "specificity": "Others cleared (specificity)",
        "ppv": f"Positives that are right, at {percent(prevalence)} (PPV)",
        "npv": f"Negatives that are right, at {percent(prevalence)} (NPV)",
        "lr_positive": "A positive multiplies the odds by (LR+)",
        "lr_negative": "A negative multiplies the odds by (LR−)",
    }

    rows = tuple((name, *_cells(measures[key], settings, key.startswith("lr"))) for key, name in names.items())
    return Table(("", "Median", span_heading(settings)), rows)


def _values(measures: dict[str, Spread], settings: IntervalSettings) -> dict[str, Any]:
    return {
        key: {
            "median": each.median,
            "interval": settings.ends((each.low, each.high), 0.0, np.inf if key.startswith("lr") else 1.0),
        }
        for key, each in measures.items()
    }


def _curve_marks(label: str, style: Style, rows: Floats, at: float, height: float) -> list[Mark]:
    low, median, high = rows
    return [
        Band("", style, lambda *_: (_PREVALENCES, low, high)),
        line(label, style, _PREVALENCES, median),
        Whiskers("", style, height, at, ()),
    ]


def _figure(accuracy: DiagnosticAccuracy, prevalence: float, settings: IntervalSettings) -> Figure:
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
            f"A positive is right: {_words(accuracy.ppv(at), settings)}\n"
            f"A negative is right: {_words(accuracy.npv(at), settings)}"
        )

    x = Axis("How many have the condition (prevalence)", 0, min(20 * prevalence, 1), "rate", (0, 1))
    return Figure(x, Axis("Chance that the result is right", 0, 1, "rate", (0, 1.02)), marks, readout=readout)


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study, tip = analysis.study, "How many of the people you will test have the condition."
    if not (table := two_by_two.read(study)):
        return two_by_two.inputs(study)
    prevalence = Number("prevalence", "Prevalence", _prevalence(study), tip, quantity=INNER_RATE)
    return *two_by_two.inputs(study), prevalence, *(() if table.is_turned else members.prior_inputs(study))


VIEW = View(
    "How good is a test?",
    find,
    inputs,
    "accuracy",
    two_by_two.edit,
    lambda analysis: members.results(analysis.groups(list(two_by_two.need_table(analysis.study).groups))),
    explanation="Sensitivity, specificity, and what a positive or a negative result means",
    meaning="This says how often the test is right, and how far to trust a result where the condition is as common as "
    "you say. It does not hold for people unlike those who were tested, or if the truth that it was held against errs.",
    has_own_models=True,
)
