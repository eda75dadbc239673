"""The stretch that sets a control chart's limits, and the chart's controls."""

import math
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from betadesk.core import Interval, Ints
from betadesk.core.quality.limits import binomial_sides
from betadesk.findings import dates
from betadesk.findings.inputs import Action, Choice, Input, Option, Text, Toggle
from betadesk.findings.shown_numbers import plain
from betadesk.findings.typed_numbers import read_number
from betadesk.questions.common.basis import filter_words, group_name
from betadesk.questions.common.batches import Batches, Timeline, are_single, can_be_gathered
from betadesk.questions.common.grouping import group_options
from betadesk.questions.common.needs import Needs
from betadesk.refusal import Refusal
from betadesk.study.analysis import Analysis
from betadesk.study.study import Study
from betadesk.study.table.caches import table_cache

CLEAR = Action("baseline", "Clear the baseline", ("", ""), "Lets all batches set the limits")
_EACH_GROUP = Option(None, "each group")


class Chart(NamedTuple):
    """`centre` is the rate in the baseline, and `sides` says which batches are outside its limits."""

    batches: Batches
    centre: float
    sides: Ints


def charts_for(study: Study, groups: list[Batches], span: Interval | None) -> list[Chart]:
    only = filter_words(study)
    return _charts(tuple(groups), span, f" A filter is on. {only} are in use." if only else "")


@table_cache(maxsize=4)
def _charts(groups: tuple[Batches, ...], span: Interval | None, cause: str) -> list[Chart]:
    def chart(batches: Batches) -> Chart:
        low, high = span or (-math.inf, math.inf)
        counts = batches.counts(slice(batches.x.searchsorted(low), batches.x.searchsorted(high, "right")))
        if not counts.trials:
            whose = f" of “{group_name(batches.group)}”" if batches.group is not None else ""
            raise Needs(f"The baseline holds no batch{whose}.{cause}", CLEAR)
        centre = counts.successes / counts.trials
        if span and centre in (0, 1):
            # A spotless baseline does not show that the rate is 0, at which one defect would be an alarm.
            centre = (counts.successes + 0.5) / (counts.trials + 1)
        return Chart(batches, centre, binomial_sides(batches.successes, batches.trials, centre))

    return list(map(chart, groups))


def span_of(study: Study) -> Interval | None:
    """On the x axis. An end that is left empty is open, and a date without a time lasts all day."""
    first, last, timeline = study.settings.chart.baseline_from, study.settings.chart.baseline_to, _timeline(study)
    if not (first or last):
        return None
    try:
        low, high = _read(timeline, first) if first else -math.inf, _read(timeline, last) if last else math.inf
    except Refusal as refusal:
        raise Needs(f"The baseline does not fit the order of these rows. {refusal}", CLEAR) from refusal
    return low, high + dates.DAY - 1 if timeline.is_dated and ":" not in last else high


def _timeline(study: Study) -> Timeline:
    return Timeline.of(study.dataset)


def _read(timeline: Timeline, text: str) -> float:
    if not timeline.is_dated:
        return read_number(text)
    for pattern in ("%Y-%m-%d", "%Y-%m-%d %H:%M", "%d %b %Y", "%d %B %Y", "%d %b %Y %H:%M"):
        try:
            return dates.seconds_of(datetime.strptime(text, pattern))
        except ValueError:
            continue
    raise Refusal("Type a date like 2026-05-03 or 3 May 2026.")


def text_of(timeline: Timeline, x: float) -> str:
    if not timeline.is_dated:
        return plain(x, 9)
    return dates.moment(x).isoformat(" ", "minutes") if x % dates.DAY else dates.moment(x).date().isoformat()


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study, settings, found = analysis.study, analysis.study.settings.chart, list[Input]()
    if len(groups := tuple(study.trials.groups)) > 1 and (analysis.group is None or analysis.group in groups):
        found.append(Choice("group", "Show", analysis.group, options=(_EACH_GROUP, *group_options(groups))))
    if are_single(analysis) and can_be_gathered(study):
        tip = "The trials of one date or lot make a batch"
        found.append(Toggle("as_batches", "Chart them in batches", settings.as_batches, tip))
    if is_charted(analysis):
        kind = "A date, like 2026-05-03." if _timeline(study).is_dated else "A number on the chart's axis."
        tip = f"A stretch that was normal, to set the limits. {kind} With both ends empty, all batches do."
        found.append(Text("baseline_from", "Baseline from", settings.baseline_from, tip, hint="the start"))
        found.append(Text("baseline_to", "to", settings.baseline_to, tip, "Baseline to", hint="the end"))
    return tuple(found)


def is_charted(analysis: Analysis) -> bool:
    study = analysis.study
    return not are_single(analysis) or (study.settings.chart.as_batches and can_be_gathered(study))


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    study, timeline = analysis.study, _timeline(analysis.study)
    if name == "baseline":
        return study.with_settings("chart", baseline_from=value[0], baseline_to=value[1])
    if name in ("from", "to"):
        low, high = span_of(study) or (-math.inf, math.inf)
        step = dates.DAY if timeline.is_dated else 1
        dragged = np.floor(min(value, high) / step) if name == "from" else np.floor(max(value, low) / step)
        name, value = f"baseline_{name}", text_of(timeline, float(dragged * step))
    if name not in ("baseline_from", "baseline_to"):
        return None
    if text := value.strip():
        _read(timeline, text)
    return study.with_settings("chart", **{name: text})
