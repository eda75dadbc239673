"""Figures that run along the rows of the table."""

import math

import numpy as np

from betadesk.core import Ints
from betadesk.findings.figure import Axis
from betadesk.findings.finding import Finding
from betadesk.questions.common.needs import EXAMPLE
from betadesk.study.analysis import Analysis

MOST_POINTS = 300


def spread_steps(first: int, last: int, most: int) -> Ints:
    """Every step, or else `most` of them: closer together early on, where things move most."""
    if last - first < most:
        return np.arange(first, last + 1)
    even, early = np.linspace(first, last, most * 2 // 3), np.geomspace(first + 1, last + 1, most // 3) - 1
    return np.unique(np.concatenate([even, early]).round().astype(np.int64))


def steps_in_view(low: float, high: float, last: int) -> tuple[int, int]:
    return min(max(math.floor(low), 0), last), min(max(math.ceil(high), 0), last)


def row_axis(analysis: Analysis) -> Axis:
    table, order = analysis.study.table, analysis.study.roles.order
    label = "Row" if order is None else f"Row, in the order of “{table.column(order).name}”"
    return Axis(label, 0, analysis.steps, "count", (0, analysis.steps))


def with_single_batch_words(analysis: Analysis, finding: Finding) -> Finding:
    """One batch has no course to show, which a straight line across the plot would hide."""
    if analysis.steps > 1 or analysis.counts.trials < 2 or not finding.headline:
        return finding
    return finding.with_remark("Your trials are one batch, so the plot has only a before and an after.", EXAMPLE)
