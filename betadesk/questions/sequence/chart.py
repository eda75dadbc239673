"""A control chart (p-chart) of batches, for each group."""

import math
from typing import Any

import numpy as np
from scipy.special import logsumexp

from betadesk.core import Distribution, sequences
from betadesk.findings.finding import Finding
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import counted, fraction, joined, sentences
from betadesk.questions.common.basis import data_words, filter_words, group_name, scope
from betadesk.questions.common.batches import Batches, Timeline, batches_of, rate_format
from betadesk.questions.common.evidence import has_no_evidence
from betadesk.questions.common.grouping import split_offers
from betadesk.questions.sequence import baseline
from betadesk.questions.sequence.baseline import Chart
from betadesk.questions.sequence.chart_figure import MOST_DOTS, MOST_STRIPS, figure
from betadesk.questions.sequence.chart_words import Telling, by_concern, state
from betadesk.study.analysis import Analysis


def find(analysis: Analysis) -> Finding:
    study, timeline = analysis.study, Timeline.of(analysis.study.dataset)
    batched, span = batches_of(analysis), baseline.span_of(study)
    charts, digits = baseline.charts_for(study, batched.groups, span), rate_format(analysis, batched.groups)
    telling = Telling(charts, timeline, study, digits)
    foremost = {each.batches for each in by_concern(charts)[:MOST_STRIPS]}
    drawn = [each for each in charts if each.batches in foremost]
    is_thinned = any(len(each.batches.trials) > MOST_DOTS // len(drawn) for each in drawn)
    has_odd = any(each.batches.diagnosis.odd.any() for each in charts)
    where = f" in {len(charts):,} groups" if len(charts) > 1 else scope(analysis)
    splits = split_offers(study, study.trials.has_groups)
    mixed = sentences(*(f"This mixes every “{study.table.column(each.value).name}”." for each in splits))
    only = f"{narrowed} are charted, so a shift elsewhere would not show." if (narrowed := filter_words(study)) else ""
    return Finding(
        sentences(telling.answer(), mixed),
        joined(
            data_words(analysis, f"{fraction(analysis.counts)}{where}"),
            filter_words(study),
            f"In the order of “{timeline.order.name}”" if timeline.order else "In the order of the rows",
            f"{counted(batched.undated, 'row')} without one put last" if batched.undated else "",
            f"Exact three-sigma limits, from {'the baseline' if span else 'all batches'}",
            "The rates leave out batches that stand out" if has_odd else "",
            f"{counted(batched.too_short, 'group')} with too few batches left out" if batched.too_short else "",
            f"The plot shows {MOST_STRIPS} groups, those with most to report" if len(drawn) < len(charts) else "",
            "The plot cuts off batches that are far out" if len(drawn) > 1 and has_odd else "",
            "The plot shows the highest and the lowest of neighbouring batches" if is_thinned else "",
        ),
        telling.table(),
        figure(drawn, timeline, study.outcomes.rate, digits, span),
        values=lambda: _values(analysis, charts, timeline),
        offers=splits + _baseline_offers(charts, timeline, has_baseline=span is not None),
        headline=telling.headline().followed_by(mixed, only),
    )


def _baseline_offers(charts: list[Chart], timeline: Timeline, has_baseline: bool) -> tuple[Action, ...]:
    if has_baseline:
        return (baseline.CLEAR,)
    ends = [each.batches.x[shift.start - 1] for each in charts for shift in each.batches.diagnosis.shifts]
    if not ends or any(each.batches.x[0] > min(ends) for each in charts):
        return ()
    before = "", baseline.text_of(timeline, float(min(ends)))
    return (Action("baseline", "Set the limits from before the shift", before, "Marks that as the baseline"),)


def _odd_rows(chart: Chart) -> list[int]:
    return sorted((chart.batches.rows[chart.batches.diagnosis.odd != 0] + 1).tolist())


def _one_change(prior: Distribution, batches: Batches) -> dict[str, Any]:
    """Of all the batches, none set aside, under the user's prior."""
    if not has_no_evidence(prior):
        with np.errstate(invalid="ignore"):
            logs = sequences.log_change_factors(prior, batches.successes, batches.trials)
        if np.isfinite(logs.max()):
            log_factor = float(logsumexp(logs)) - math.log(len(logs))
            return {"change_after_row": int(batches.rows[logs.argmax()]) + 1, "log_bf_change": log_factor}
    return {"change_after_row": None, "log_bf_change": None}


def _values(analysis: Analysis, charts: list[Chart], timeline: Timeline) -> dict[str, Any]:
    def of(chart: Chart, prior: Distribution) -> dict[str, Any]:
        batches, diagnosis = chart.batches, chart.batches.diagnosis
        shifts = zip(diagnosis.shifts, diagnosis.stretches, diagnosis.stretches[1:], strict=False)
        return {
            "verdict": state(batches),
            "centre": chart.centre,
            "outside": sorted((batches.rows[chart.sides != 0] + 1).tolist()),
            "stand_out": _odd_rows(chart),
            "shifts": [
                {
                    "after_row": int(batches.rows[shift.start - 1]) + 1,
                    "starts": timeline.label(int(batches.rows[shift.start])),
                    "from": before.rate,
                    "to": after.rate,
                }
                for shift, before, after in shifts
            ],
            **_one_change(prior, batches),
        }

    if len(charts) == 1:
        return of(charts[0], analysis.belief)
    names = [each.batches.group or "" for each in charts]
    found = [of(chart, member.belief) for chart, member in zip(charts, analysis.groups(names), strict=True)]
    likeliest = max(found, key=lambda each: -math.inf if each["log_bf_change"] is None else each["log_bf_change"])
    return {
        "verdict": next(
            each for each in ("shifted", "varies", "steady") if any(own["verdict"] == each for own in found)
        ),
        **{key: sorted(row for each in found for row in each[key]) for key in ("outside", "stand_out")},
        **{key: likeliest[key] for key in ("change_after_row", "log_bf_change")},
        "groups": dict(zip(map(group_name, names), found, strict=True)),
    }
