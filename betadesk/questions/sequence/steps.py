"""The belief after a chosen row."""

from typing import Any

from betadesk.core import Distribution
from betadesk.findings.cells import Fraction
from betadesk.findings.figure import Figure, Mark, Style
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import Input, Steps, Toggle
from betadesk.findings.shown_numbers import counted, fraction, sentences
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis
from betadesk.questions.common.needs import need_trials
from betadesk.questions.common.rows import with_single_batch_words
from betadesk.questions.common.summary import (
    estimate_headline,
    estimate_sentences,
    interval_heading,
    interval_name,
    summarise,
    summary_name,
)
from betadesk.study.analysis import Analysis, analyse
from betadesk.study.study import Study


def current_step(analysis: Analysis) -> int:
    step = analysis.study.viewpoint.step
    return analysis.steps if step is None else min(step, analysis.steps)


def table_row(study: Study) -> int:
    """The row of the whole table at which the current step stands, or −1 for the prior."""
    analysis = analyse(study, study.viewpoint.group)
    return analysis.table_row(step) if (step := current_step(analysis)) else -1


def pins(analysis: Analysis) -> list[int]:
    return [pin for pin in analysis.study.settings.steps.pins if pin <= analysis.steps]


def step_name(analysis: Analysis, step: int) -> str:
    return f"After {fraction(analysis.after_row(step).counts)}" if step else "Prior"


def finding(analysis: Analysis, figure: Figure) -> Finding:
    step = current_step(analysis)
    listed = {each: analysis.after_row(each) for each in sorted({0, step, analysis.steps, *pins(analysis)})}
    summaries = {each: summarise(so_far) for each, so_far in listed.items()}
    when = f"After {fraction(listed[step].counts)} (row {step:,} of the table)" if step else "Before any trials"
    start = f"Before any trials it was {summaries[0].interval_words()}." if step and summaries[0].pieces else ""
    rows = tuple(
        (f"Row {each:,}" if each else "Prior", Fraction(so_far.counts), *summaries[each].cells())
        for each, so_far in listed.items()
    )
    found = Finding(
        sentences(estimate_sentences(listed[step], summaries[step], f"{when}, the"), start)
        if summaries[step].pieces
        else f"{when}, there is no interval yet: the Haldane prior needs a success and a failure.",
        basis(analysis, summary_name(analysis)),
        Table(("After", "Trials so far", "Estimate", interval_heading(summaries[step].settings)), rows),
        figure,
        headline=estimate_headline(
            listed[step],
            summaries[step],
            start,
            when=f"after {counted(listed[step].counts.trials, 'trial')} (row {step:,})"
            if step
            else "before any trials",
        ),
        values=lambda: {"row": step, "by_row": [{"row": each, **at.values()} for each, at in summaries.items()]},
    )
    return with_single_batch_words(analysis, found)


def replay(analysis: Analysis) -> Finding:
    need_trials(analysis)
    study, step, final = analysis.study, current_step(analysis), analysis.posterior
    styles: dict[int, Style] = {pin: index for index, pin in enumerate(pins(analysis))}
    styles |= {step: "posterior", 0: "prior"}
    summaries = {each: summarise(analysis.after_row(each)) for each in sorted(styles)}
    drawn = {each: summary for each, summary in summaries.items() if summary.belief.is_proper}
    marks: list[Mark] = []
    for each, summary in drawn.items():
        shade = (summary.pieces, interval_name(study.interval), summary.flags()) if each == step else ((), "", ())
        marks += densities.belief_marks(step_name(analysis, each), styles[each], summary.belief, *shade)
    framed = [summary.belief for each, summary in drawn.items() if each or not step]
    # Room for the final curve from the start lets the posterior be seen to grow, unless it would dwarf this one.
    top = max(map(densities.peak, framed), default=0)
    top = max(top, min(densities.peak(final), 8 * top)) if final.is_proper else top
    axes = densities.rate_axis(study.outcomes, *framed), densities.density_axis(top)
    return finding(analysis, Figure(*axes, tuple(marks)))


def result(analysis: Analysis) -> dict[str, Distribution]:
    step = current_step(analysis)
    return {f"After row {step:,}": analysis.after_row(step).predictive_rate}


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    step = current_step(analysis)
    return (
        Steps("step", "Row", step, last=analysis.steps),
        Toggle("pinned", "Pin this step", step in pins(analysis), "Keep this step's curve in the figure"),
    )


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    if name == "step":
        is_last = value is None or value >= analysis.steps
        return analysis.study.with_settings("viewpoint", step=None if is_last else value)
    if name == "pinned":
        step, pinned = current_step(analysis), set(pins(analysis))
        return analysis.study.with_settings("steps", pins=tuple(sorted(pinned | {step} if value else pinned - {step})))
    return None
