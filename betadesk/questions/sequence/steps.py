"""The belief after each row."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec.structs import replace

from betadesk.core import Beta, Counts, Floats, Ints
from betadesk.core.sequences import posterior_intervals, posterior_means
from betadesk.findings.figure import Axis, Band, Curve, Figure, Mark, Rule, Style
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import Input, Steps, Toggle
from betadesk.findings.shown_numbers import percent
from betadesk.questions.common import densities
from betadesk.questions.common.question import need_posterior, need_trials
from betadesk.questions.common.summary import Summary, basis, fraction, interval_heading, interval_name
from betadesk.study.settings import EstimateSettings
from betadesk.study.study import Study

MOST_POINTS = 300
_MOST_HDIS = 24


def current_step(study: Study) -> int:
    step = study.sequence.step
    return len(study.trials) if step is None else min(step, len(study.trials))


def table_row(study: Study) -> int:
    """The row of the whole table at which the current step stands, or −1 for the prior."""
    step, group = current_step(study.in_view()), study.groups.shown
    return int(study.trials.rows_of_group(group)[step - 1]) if group is not None and step else step - 1


def spread_steps(first: int, last: int, most: int) -> Ints:
    """Every step, or else `most` of them: closer together early on, where things move most."""
    if last - first < most:
        return np.arange(first, last + 1)
    even, early = np.linspace(first, last, most * 2 // 3), np.geomspace(first + 1, last + 1, most // 3) - 1
    return np.unique(np.concatenate([even, early]).round().astype(np.int64))


def steps_in_view(low: float, high: float, last: int) -> tuple[int, int]:
    return min(max(math.floor(low), 0), last), min(max(math.ceil(high), 0), last)


def row_axis(study: Study) -> Axis:
    return Axis("Row", 0, len(study.trials), "count", (0, len(study.trials)))


def _counts_at(study: Study, step: int) -> Counts:
    successes, trials = study.trials.running_totals()
    return Counts(int(successes[step]), int(trials[step]))


def _summary_at(study: Study, step: int) -> Summary:
    return Summary.of(study.prior.belief().update(_counts_at(study, step)), study.estimate)


def _pins(study: Study) -> list[int]:
    return [pin for pin in study.sequence.pins if pin <= len(study.trials)]


def _name(study: Study, step: int) -> str:
    return f"After {fraction(_counts_at(study, step))}" if step else "Prior"


def _finding(study: Study, figure: Figure) -> Finding:
    step = current_step(study)
    summary = _summary_at(study, step)
    when = f"After row {step:,} ({fraction(_counts_at(study, step))})" if step else "Before any trials"
    answer = (
        f"{when}, the {study.outcomes.rate} is {summary.mean_words()}. "
        f"With {percent(study.estimate.level)} probability it is {summary.interval_words()}."
        if summary.pieces
        else f"{when}, there is no interval yet: the Haldane prior needs a success and a failure."
    )
    rows = []
    for each in sorted({0, step, len(study.trials), *_pins(study)}):
        at = _summary_at(study, each)
        name = f"Row {each:,}" if each else "Prior"
        rows.append((name, fraction(_counts_at(study, each)), at.mean_cell(), at.interval_cell()))
    return Finding(
        answer,
        basis(study, f"Mean and {interval_name(study.estimate)}"),
        Table(("After", "Trials so far", "Estimate", interval_heading(study.estimate)), tuple(rows)),
        figure,
    )


def path(study: Study) -> Finding:
    need_trials(study)
    need_posterior(study)
    last, step = len(study.trials), current_step(study)
    # Moving the slider must not work the whole path out again.
    steady = replace(study, sequence=Study().sequence)

    def band(low: float, high: float) -> tuple[Floats, Floats, Floats]:
        return _band(steady, *steps_in_view(low, high, last))

    def means(low: float, high: float) -> tuple[Floats, Floats]:
        return _means(steady, *steps_in_view(low, high, last))

    rows, lows, highs = band(0, last)
    means(0, last)
    # The first few intervals are so wide that they would flatten the rest.
    settled = rows >= (last / 10 if last > 50 else 0)
    y = densities.rate_axis_between(study.outcomes, lows[settled].min(), highs[settled].max())
    marks: list[Mark] = [
        Band(interval_name(_band_settings(study)), "posterior", band),
        Curve("Estimate", "posterior", means),
    ]
    marks += (Rule(_name(study, pin), index, pin) for index, pin in enumerate(_pins(study)))
    marks += [Rule("", "guide", step)] * (step < last)

    def readout(x: float) -> str:
        at = min(max(round(x), 0), last)
        summary = _summary_at(study, at)
        return f"Row {at:,}: {fraction(_counts_at(study, at))}\n{summary.mean_cell()} ({summary.interval_cell()})"

    return _finding(study, Figure(row_axis(study), y, tuple(marks), readout=readout))


def _band_settings(study: Study) -> EstimateSettings:
    """A mixture's HDI comes in pieces that appear and vanish from row to row, which no band can show."""
    return study.estimate if isinstance(study.prior.belief(), Beta) else replace(study.estimate, kind="central")


def _proper_steps(study: Study, first: int, last: int, most: int) -> tuple[Ints, Ints, Ints]:
    """Steps to draw, with their successes and trials."""
    successes, trials = study.trials.running_totals()
    steps = spread_steps(first, last, most)
    if not study.prior.belief().is_proper:
        steps = steps[(successes[steps] > 0) & (successes[steps] < trials[steps])]
    return steps, successes[steps], trials[steps]


@lru_cache(maxsize=4)
def _means(study: Study, first: int, last: int) -> tuple[Floats, Floats]:
    steps, successes, trials = _proper_steps(study, first, last, MOST_POINTS)
    return steps.astype(float), posterior_means(study.prior.belief(), successes, trials)


@lru_cache(maxsize=4)
def _band(study: Study, first: int, last: int) -> tuple[Floats, Floats, Floats]:
    prior, settings = study.prior.belief(), _band_settings(study)
    steps, successes, trials = _proper_steps(study, first, last, MOST_POINTS)
    lows, highs = posterior_intervals(prior, successes, trials, settings.level)
    if settings.kind == "hdi" and len(steps):
        # An HDI has to be searched for. Between those that are, it keeps its place against the central interval.
        at = spread_steps(0, len(steps) - 1, _MOST_HDIS // 2 if study.prior.parts[0].bounds else _MOST_HDIS)
        sets = (Summary.of(prior.update(_counts_at(study, step)), settings).pieces for step in steps[at])
        ends = np.transpose([(pieces[0][0], pieces[-1][1]) for pieces in sets])
        scale = 1 / np.sqrt(trials + 1)
        lows, highs = (
            np.clip(central + scale * np.interp(steps, steps[at], (end - central[at]) / scale[at]), 0, 1)
            for central, end in zip((lows, highs), ends, strict=True)
        )
    return steps.astype(float), lows, highs


def replay(study: Study) -> Finding:
    need_trials(study)
    step, final = current_step(study), study.posterior()
    styles: dict[int, Style] = {pin: index for index, pin in enumerate(_pins(study))} | {step: "posterior", 0: "prior"}
    summaries = {each: _summary_at(study, each) for each in sorted(styles)}
    drawn = {each: summary for each, summary in summaries.items() if summary.belief.is_proper}
    marks: list[Mark] = []
    for each, summary in drawn.items():
        shade = (summary.pieces, interval_name(study.estimate)) if each == step else ()
        marks += densities.belief_marks(_name(study, each), styles[each], summary.belief, *shade)
    framed = [summary.belief for each, summary in drawn.items() if each or not step]
    # Room for the final curve from the start lets the posterior be seen to grow, unless it would dwarf this one.
    top = max(map(densities.peak, framed), default=0)
    top = max(top, min(densities.peak(final), 8 * top)) if final.is_proper else top
    figure = Figure(densities.rate_axis(study.outcomes, *framed), densities.density_axis(top), tuple(marks))
    return _finding(study, figure)


def inputs(study: Study) -> tuple[Input, ...]:
    step = current_step(study)
    return (
        Steps("step", "Row", step, last=len(study.trials)),
        Toggle("pinned", "Pin this step", step in study.sequence.pins, "Keep this step's curve in the figure"),
    )


def edit(study: Study, name: str, value: Any) -> Study | None:
    seen = study.in_view()
    if name == "step":
        return study.with_settings("sequence", step=value if value < len(seen.trials) else None)
    if name == "pinned":
        step, pins = current_step(seen), set(_pins(seen))
        return study.with_settings("sequence", pins=tuple(sorted(pins | {step} if value else pins - {step})))
    return None
