"""How good is a test? Its sensitivity and specificity, and what a result means at a given prevalence."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import structs

from betadesk.core import Counts, Interval
from betadesk.core.groups.accuracy import DiagnosticAccuracy, Spread
from betadesk.findings.cells import Cell, Quotient, Rate, text_of
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import INNER_RATE, Action, Input, Number, rounded_rate
from betadesk.findings.shown_numbers import RateFormat, fraction, joined, off_the_edges, percent, sentences
from betadesk.questions.common.basis import data_words, filter_words, model_offers
from betadesk.questions.common.bounds import interval_cell, span_heading
from betadesk.questions.common.needs import EXAMPLE, Needs
from betadesk.questions.common.question import View
from betadesk.questions.common.summary import interval_name
from betadesk.questions.groups import members, two_by_two
from betadesk.questions.groups.predictive_values import figure, frequency_table, frequency_words, natural_frequencies
from betadesk.study.analysis import Analysis
from betadesk.study.priors.prior import JEFFREYS
from betadesk.study.settings.shared import IntervalSettings
from betadesk.study.study import Study

_MOST_DECIMALS = 6
_accuracy = lru_cache(maxsize=4)(DiagnosticAccuracy.of)


class _Shown(NamedTuple):
    """The page's kind of interval, and its one precision."""

    settings: IntervalSettings
    digits: RateFormat

    @classmethod
    def of(cls, settings: IntervalSettings, *spreads: Spread) -> "_Shown":
        formats = (RateFormat.around(each.median, (each.high - each.low) / 4) for each in spreads)
        return cls(settings, RateFormat(min(max(each.decimals for each in formats), _MOST_DECIMALS)))

    def ends(self, spread: Spread, most: float = 1.0) -> Interval:
        return self.settings.ends((spread.low, spread.high), 0.0, most)

    def median(self, spread: Spread) -> str:
        return self.digits.words(off_the_edges(spread.median))

    def words(self, spread: Spread) -> str:
        return f"{self.median(spread)} ({text_of(self.cells(spread)[1])})"

    def cells(self, spread: Spread) -> tuple[Cell, Cell]:
        median, *ends = (Rate(off_the_edges(each), self.digits) for each in (spread.median, *self.ends(spread)))
        return median, interval_cell(self.settings, *ends)

    def ratio_cells(self, spread: Spread) -> tuple[Cell, Cell]:
        width = 1 - spread.low / spread.high if 0 < spread.high < math.inf else 1
        median, *ends = (Quotient(each, width) for each in (spread.median, *self.ends(spread, math.inf)))
        return median, interval_cell(self.settings, *ends)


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
    ppv, npv, people = accuracy.ppv(prevalence), accuracy.npv(prevalence), natural_frequencies(accuracy, prevalence)
    measures = accuracy._asdict() | {"ppv": ppv, "npv": npv}
    se, sp = accuracy.sensitivity, accuracy.specificity
    shown, caution = _Shown.of(settings, se, sp, ppv), _caution(study, accuracy)
    finding = Finding(
        sentences(
            f"The test finds {shown.words(se)} of those with the condition (sensitivity), and clears "
            f"{shown.words(sp)} of the others (specificity). Where {percent(prevalence)} have it, {shown.words(ppv)} "
            f"of positive results and {shown.words(npv)} of negative results are right.",
            frequency_words(people),
            caution,
            "" if table.is_turned else members.unused_prior_words(study, pair),
        ),
        joined(
            data_words(analysis, f"“{positive}” in {fraction(cases)} “{condition}”, and in {fraction(others)} others"),
            filter_words(study),
            members.models_words(pair),
            members.priors_words(study, pair),
            f"Medians and {interval_name(settings)}s",
        ),
        _table(measures, shown, prevalence),
        figure(accuracy, prevalence, settings, shown.words),
        workings=lambda: frequency_table(people),
        values=lambda: _values(measures, shown) | {"condition": condition, "prevalence": prevalence, "people": people},
        offers=model_offers(*pair),
        headline=Headline(
            shown.median(ppv),
            f"of positive results are right, where {percent(prevalence)} have the condition",
            sentences(
                f"It finds {shown.median(se)} of cases and clears {shown.median(sp)} of the others.",
                caution or frequency_words(people),
            ),
        ),
    )
    if not two_by_two.is_a_guess(study, table):
        return finding
    doubt = f"It takes “{condition}” to be those who have a condition, and “{positive}” to be a positive result."
    purpose = "This judges a medical or other test by people who are known to have a condition, and people who do not."
    return structs.replace(
        finding,
        answer=sentences(finding.answer, doubt),
        headline=Headline("Is this a test?", "", sentences(purpose, doubt)),
        offers=(Action("condition", "Yes, that is right", table.groups[0]), EXAMPLE, *finding.offers),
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
            *model_offers(*pair),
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


def _table(measures: dict[str, Spread], shown: _Shown, prevalence: float) -> Table:
    names = {
        "sensitivity": "Cases found (sensitivity)",
        "specificity": "Others cleared (specificity)",
        "ppv": f"Positives that are right, at {percent(prevalence)} (PPV)",
        "npv": f"Negatives that are right, at {percent(prevalence)} (NPV)",
        "lr_positive": "A positive multiplies the odds by (LR+)",
        "lr_negative": "A negative multiplies the odds by (LR−)",
    }
    rows = tuple(
        (name, *(shown.ratio_cells if key.startswith("lr") else shown.cells)(measures[key]))
        for key, name in names.items()
    )
    return Table(("", "Median", span_heading(shown.settings)), rows)


def _values(measures: dict[str, Spread], shown: _Shown) -> dict[str, Any]:
    return {
        key: {"median": each.median, "interval": shown.ends(each, math.inf if key.startswith("lr") else 1.0)}
        for key, each in measures.items()
    }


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
    "you say. It does not hold for people unlike those who were tested, or if their true state was recorded wrongly.",
    has_own_models=True,
)
