"""What is the rate, and how sure can I be?"""

from typing import Any

from betadesk.core import Interval
from betadesk.findings.inputs import (
    INNER_RATE,
    Choice,
    Input,
    Number,
    Option,
    Toggle,
    moved_end,
    rounded_to_step,
    span_inputs,
)
from betadesk.questions.common import cautions
from betadesk.questions.common.question import Question, View
from betadesk.questions.estimate.finding import find
from betadesk.study.analysis import Analysis
from betadesk.study.observing import LOT, TEST
from betadesk.study.study import Study

_KINDS = (
    Option("central", "Both sides (central)", "Leaves the same probability below it and above it."),
    Option(
        "hdi", "Shortest (HDI)", "The shortest set of rates that holds this probability: the highest-density interval."
    ),
    Option("upper", "At most", "Puts all the doubt above it: a one-sided upper bound, as for errors or defects."),
    Option("lower", "At least", "Puts all the doubt below it: a one-sided lower bound, as for reliability."),
)
_MEANING = (
    "Your trials are a sample, so the true rate behind them is uncertain: the higher the solid curve or bar, the more "
    "plausible that rate. It says nothing about people or things that are unlike those you observed."
)


def _inputs(analysis: Analysis) -> tuple[Input, ...]:
    interval, span = analysis.study.interval, analysis.study.settings.estimate.span
    level = "The probability that the interval holds the true rate."
    ends = "Type its ends, as rates." if analysis.lot_size else "Type its ends, or drag them on the plot."
    return (
        Number("level", "Interval", interval.level, level, quantity=INNER_RATE),
        Choice("kind", "", interval.kind, "Kind of interval", options=_KINDS),
        Toggle("spanned", "Chance of a range", bool(span), ends),
        *(span_inputs(span) if span else ()),
    )


def _edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    study = analysis.study
    if name == "spanned":
        return study.with_settings("estimate", span=_first_span(study) if value else None)
    if name in ("from", "to"):
        return study.with_settings("estimate", span=moved_end(study.settings.estimate.span or (0, 1), name, value))
    return None


def _first_span(study: Study) -> Interval:
    """A range that is in view and worth looking at."""
    figure = ESTIMATE.ask(study).figure
    low, high = (figure.x.low, figure.x.high) if figure else (0, 1)
    if figure and (size := ESTIMATE.analysis(study).lot_size):
        low, high = max(low, 0) / size, min(high / size, 1)
    width = high - low
    return rounded_to_step(low + 0.4 * width, width / 30), rounded_to_step(low + 0.6 * width, width / 30)


ESTIMATE = Question(
    "estimate",
    "Estimate",
    "What is the rate, and how sure can I be?",
    {"": View("", find, _inputs, "estimate", _edit, meaning=_MEANING, supports=(LOT, TEST))},
    is_quick=True,
    caution=cautions.of_one_rate,
)
