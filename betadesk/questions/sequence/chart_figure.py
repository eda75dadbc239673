"""A control chart: one group against an axis of rates, or several in strips, one above another."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from msgspec.structs import replace

from betadesk.core import Floats, Interval, Ints
from betadesk.core.quality.limits import binomial_limits
from betadesk.findings.dates import DAY
from betadesk.findings.figure import Axis, Band, Dots, Figure, Mark, Style, line, names_axis
from betadesk.findings.shown_numbers import RateFormat, fraction, percent
from betadesk.questions.common.basis import group_name
from betadesk.questions.common.batches import Timeline
from betadesk.questions.sequence.baseline import Chart

MOST_STRIPS = 6
_MOST_STRIPS_WITH_ROOM = 3
MOST_DOTS = 1500
_MOST_STALKS = 20
_STRIP_HEIGHT = 0.7


class _Shown:
    """The batches that are drawn. Of too many, the highest and the lowest stand for those around them."""

    def __init__(self, chart: Chart, most: int, longest_gap: float) -> None:
        self.chart, batches = chart, chart.batches
        rates, self.at = batches.successes / batches.trials, np.arange(len(batches.trials))
        if len(rates) > most:
            width = -(-2 * len(rates) // most)
            blocks = np.pad(rates, (0, -len(rates) % width), "edge").reshape(-1, width)
            starts = np.arange(0, len(rates), width)
            extremes = starts + blocks.argmin(axis=1), starts + blocks.argmax(axis=1)
            self.at = np.unique(np.concatenate([*extremes, np.flatnonzero(batches.diagnosis.odd)[:most]]))
        self.rates, self.trials = rates[self.at], batches.trials[self.at]
        self.lower, self.upper = (each / self.trials for each in binomial_limits(self.trials, chart.centre))
        # Batches of one date stand side by side within it.
        times, firsts, sizes = np.unique(batches.x[self.at], return_index=True, return_counts=True)
        gap = min(np.diff(times).min(), longest_gap) if len(times) > 1 else 1
        self.x = batches.x[self.at] + gap * (np.arange(len(self.at)) - firsts.repeat(sizes)) / sizes.repeat(sizes)
        ends = 1.5 * self.x[[0, -1]] - 0.5 * self.x[[1, -2]]
        self.edges = np.concatenate([ends[:1], (self.x[1:] + self.x[:-1]) / 2, ends[1:]])

    def extent(self, with_odd: bool) -> Interval:
        """A few tiny batches, whose rates and limits are wild, do not set the scale."""
        telling = (self.trials >= np.median(self.trials) / 4) | (self.chart.sides[self.at] != 0)
        plotted = telling if with_odd else telling & (self.chart.batches.diagnosis.odd[self.at] == 0)
        values = np.concatenate([self.rates[plotted], self.lower[telling], self.upper[telling]])
        return float(values.min()), float(values.max())

    def marks(self, height: Callable[[Floats], Floats]) -> Iterator[Mark]:
        batches, diagnosis = self.chart.batches, self.chart.batches.diagnosis
        band = _steps(self.edges), height(self.lower.repeat(2)), height(self.upper.repeat(2))
        yield Band("Limits", "guide", lambda low, high: band)
        yield line("Centre", "guide", self.edges[[0, -1]], height(np.full(2, self.chart.centre)))
        starts = self.at.searchsorted([*(span.start for span in diagnosis.spans), len(batches.trials)])
        for stretch, start, stop in zip(diagnosis.stretches, starts, starts[1:], strict=False):
            if stretch.varies and stop > start:
                for limit in stretch.limits(self.trials[start:stop]):
                    rates = height((limit / self.trials[start:stop]).repeat(2))
                    yield line("Wider limits, as the rate varies", 2, _steps(self.edges[start : stop + 1]), rates)
        if diagnosis.shifts:
            levels = np.repeat([each.rate for each in diagnosis.stretches], 2)
            yield line("Rate before and after a shift", "posterior", _steps(self.edges[starts]), height(levels))
        is_odd, is_outside = diagnosis.odd[self.at] != 0, self.chart.sides[self.at] != 0
        for at in np.flatnonzero(is_odd)[:_MOST_STALKS]:
            yield line("", "guide", np.full(2, self.x[at]), height(np.array([self.chart.centre, self.rates[at]])))
        kinds: tuple[tuple[str, Style, Ints], ...] = (
            ("Batch", "posterior", np.flatnonzero(~is_outside & ~is_odd)),
            ("Outside the limits", "prior", np.flatnonzero(is_outside & ~is_odd)),
            ("Stands out from its neighbours", 8, np.flatnonzero(is_odd)),
        )
        for label, style, own in kinds:
            if len(own):
                yield Dots(
                    label, style, self.x[own], height(self.rates[own]), label == "Batch", batches.rows[self.at[own]]
                )


def _steps(edges: Floats) -> Floats:
    return edges.repeat(2)[1:-1]


def _round_rates(low: float, high: float, least: int) -> list[float]:
    """The fewest round values in that range, evenly spaced, that are at least so many."""
    top = math.ceil(math.log10(high - low))
    steps = (unit * 10.0**power for power in range(top, top - 3, -1) for unit in (5, 2, 1))
    runs = ([at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)] for step in steps)
    return next(run for run in runs if len(run) >= least)


def _strip_ticks(name: str, rates: list[float], heights: Floats) -> Iterator[tuple[float, str]]:
    """The group's name stands beside the middle one."""
    for index, (rate, height) in enumerate(zip(rates, heights.tolist(), strict=True)):
        yield height, f"{name}:  {percent(rate)}" if index == len(rates) // 2 else percent(rate)


def figure(charts: list[Chart], timeline: Timeline, rate: str, digits: RateFormat, span: Interval | None) -> Figure:
    shown = [_Shown(each, MOST_DOTS // len(charts), DAY if timeline.is_dated else np.inf) for each in charts]
    first, last = min(each.edges[0] for each in shown), max(each.edges[-1] for each in shown)
    # One wild batch would flatten every strip, so there it is drawn just beyond its own.
    extents = [each.extent(with_odd=len(shown) == 1) for each in shown]
    low, high = min(each[0] for each in extents), max(each[1] for each in extents)
    if high == low:
        low, high = max(low - 0.01, 0), min(high + 0.01, 1)
    if len(shown) > 1 and low < high / 4:
        low = 0
    order, room = timeline.order, (last - first) / 100
    label = "Batch" if not order else f"Batch, in the order of “{order.name}”" if order.kind == "text" else order.name
    x = Axis(label, first, last, "date" if timeline.is_dated else "count", (first - room, last + room))

    def in_strip(strip: int) -> Callable[[Floats], Floats]:
        return lambda rates: strip + _STRIP_HEIGHT * (np.clip((rates - low) / (high - low), -0.12, 1.12) - 0.5)

    if len(shown) == 1:
        y, marks = Axis(rate[0].upper() + rate[1:], low, high, "rate", (0, 1)), [*shown[0].marks(lambda rates: rates)]
    else:
        y = names_axis([group_name(each.batches.group) for each in reversed(charts)])
        marks = [mark for strip, each in enumerate(reversed(shown)) for mark in each.marks(in_strip(strip))]
        rates = _round_rates(low, high, 3 if len(shown) == 2 else 2)
        ticks = (_strip_ticks(name, rates, in_strip(strip)(np.array(rates))) for strip, name in enumerate(y.names))
        y = replace(y, ticks=tuple(tick for own in ticks for tick in own))
        if len(shown) > _MOST_STRIPS_WITH_ROOM:
            x = replace(x, label=f"{label} (each strip runs from {digits.words(low)} to {digits.words(high)})")

    def nearest(each: _Shown, at: float) -> str:
        batches, index = each.chart.batches, int(abs(each.x - at).argmin())
        whose = f"{group_name(batches.group)}, " if len(shown) > 1 else ""
        row, counts = int(batches.rows[each.at[index]]), batches.counts(int(each.at[index]))
        return f"{whose}{timeline.label(row)}: {fraction(counts)}, {digits.words(each.rates[index])}"

    marked = (max(span[0], first), min(span[1], last)) if span else None
    return Figure(
        x,
        y,
        tuple(marks),
        marked,
        readout=lambda at: "\n".join(nearest(each, at) for each in shown),
        prefers_legend=True,
        span_label="Baseline",
    )
