"""The estimate and its interval along all the rows."""

from dataclasses import replace

import numpy as np

from betadesk.core import Floats, Ints, progress
from betadesk.core.sequences import posterior_intervals, posterior_means
from betadesk.findings.cells import text_of
from betadesk.findings.figure import Band, Curve, Figure, Mark, Rule
from betadesk.findings.finding import Finding
from betadesk.findings.shown_numbers import fraction
from betadesk.questions.common import densities
from betadesk.questions.common.needs import need_one_rate, need_posterior, need_trials
from betadesk.questions.common.rows import MOST_POINTS, row_axis, spread_steps, steps_in_view
from betadesk.questions.common.summary import interval_name, summarise
from betadesk.questions.sequence import steps
from betadesk.study.analysis import Analysis
from betadesk.study.study import Study
from betadesk.study.table.caches import table_cache

_MOST_ONE_BY_ONE = 24

_Path = tuple[Floats, Floats, Floats, Floats]
"""The rows, the lower ends, the upper ends and the estimates."""


def find(analysis: Analysis) -> Finding:
    need_trials(analysis)
    need_posterior(analysis)
    if analysis.lot_size:
        need_one_rate(analysis)
    study, last, step = analysis.study, analysis.steps, steps.current_step(analysis)
    # A mixture's HDI comes in pieces that appear and vanish from row to row, which no band can show.
    if not analysis.prior.parts[0].belief().shapes or analysis.prior.is_mixed or analysis.lot_size:
        study = study.with_settings("interval", kind=study.interval.without_hdi.kind)
    # Moving the slider must not work the whole path out again.
    kept = Study(table=study.table, roles=study.roles, interval=study.interval, observing=study.observing)
    steady, is_sparse = replace(analysis, study=kept), analysis.varies or analysis.lot_size
    rows, lows, highs, estimates = whole = _sparse_path(steady) if is_sparse else _one_rate_path(steady, 0, last)

    def in_view(low: float, high: float) -> _Path:
        return whole if is_sparse else _one_rate_path(steady, *steps_in_view(low, high, last))

    def readout(x: float) -> str:
        if analysis.varies:
            at = int(np.abs(rows - x).argmin())
            then = summarise(analysis)._replace(estimate=estimates[at], pieces=((lows[at], highs[at]),))
            return "Row {:,.0f}\n{} ({})".format(rows[at], *map(text_of, then.cells()))
        so_far = analysis.after_row(at := min(max(round(x), 0), last))
        return "Row {:,}: {}\n{} ({})".format(at, fraction(so_far.counts), *map(text_of, summarise(so_far).cells()))

    marks: list[Mark] = [
        Band(interval_name(study.interval), "posterior", lambda low, high: in_view(low, high)[:3]),
        Curve("Estimate", "posterior", lambda low, high: in_view(low, high)[::3]),
        *(Rule(steps.step_name(analysis, pin), index, pin) for index, pin in enumerate(steps.pins(analysis))),
    ]
    if step < last:
        marks.append(Rule("", "guide", step))
    # The first few intervals are so wide that they would flatten the rest.
    settled = rows >= (last / 10 if last > 50 else 0)
    y = densities.intervals_axis(study.outcomes, estimates[settled], lows[settled], highs[settled])
    return steps.finding(analysis, Figure(row_axis(analysis), y, tuple(marks), readout=readout))


def _one_by_one(analysis: Analysis, rows: Ints) -> _Path:
    found = []
    for index, row in enumerate(rows.tolist()):
        progress.tell(index / len(rows))
        if (summary := summarise(analysis.after_row(row))).pieces:
            found.append((row, summary.ends[0], summary.ends[-1], summary.estimate))
    kept, lows, highs, estimates = np.array(found, float).reshape(-1, 4).T
    return kept, lows, highs, estimates


@table_cache(maxsize=2)
def _sparse_path(analysis: Analysis) -> _Path:
    return _one_by_one(analysis, spread_steps(0, analysis.steps, _MOST_ONE_BY_ONE))


@table_cache(maxsize=4)
def _one_rate_path(analysis: Analysis, first: int, last: int) -> _Path:
    prior, settings = analysis.belief, analysis.study.interval
    rows = spread_steps(first, last, MOST_POINTS)
    successes, trials = (totals[rows] for totals in analysis.series.running_totals())
    if not prior.is_proper:
        rows, successes, trials = np.array([rows, successes, trials])[:, (successes > 0) & (successes < trials)]
    central = posterior_intervals(prior, successes, trials, settings.central_level)
    lows, highs = settings.ends(central, np.zeros(len(rows)), np.ones(len(rows)))
    if settings.kind == "hdi" and len(rows):
        # An HDI has to be searched for. Between those that are, it keeps its place against the central interval.
        at = spread_steps(0, len(rows) - 1, _MOST_ONE_BY_ONE // (2 if analysis.prior.parts[0].bounds else 1))
        scale = 1 / np.sqrt(trials + 1)
        lows, highs = (
            np.clip(central + scale * np.interp(rows, rows[at], (end - central[at]) / scale[at]), 0, 1)
            for central, end in zip((lows, highs), _one_by_one(analysis, rows[at])[1:3], strict=True)
        )
    return rows.astype(float), lows, highs, posterior_means(prior, successes, trials)
