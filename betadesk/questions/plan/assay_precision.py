"""The precision plan for an imperfect test or for pools, which may find that no number of trials is enough."""

import math

import numpy as np

from betadesk.core.planning.assay_precision import AssayPrecision
from betadesk.core.sampling import Assay
from betadesk.findings.cells import Count, Rate
from betadesk.findings.figure import Axis, Figure, Mark, Rule, Whiskers, line
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import Action, rounded
from betadesk.findings.shown_numbers import RateFormat, counted, percent
from betadesk.questions.common.basis import basis
from betadesk.study.analysis import Analysis


def find(analysis: Analysis, assay: Assay, expected: float) -> Finding:
    plan, level, seen = analysis.study.settings.precision, analysis.study.interval.level, analysis.counts.trials
    precision = AssayPrecision(analysis.belief, analysis.counts, assay, level, expected, plan.assurance)
    needed, floor = precision.trials_needed(plan.width), 0.0 if assay.is_known else precision.floor
    goal, supposing = f"a {percent(level)} interval no wider than {percent(plan.width)}", percent(expected)
    noun = f"{'more ' if seen else ''}{'pool' if assay.pool > 1 else 'trial'}"
    limit = f"Doubt about the test's accuracy keeps it about {percent(floor, 2)} wide, however many you test."
    offers: tuple[Action, ...] = ()
    if needed is None:
        remedy = "Use smaller pools" if assay.pool > 1 else "Validate the test on more samples"
        reason = limit if floor else f"Even {precision.most:,} would not be enough."
        verdict = f"{reason} {remedy}, or allow a wider interval."
        headline = Headline("No number", f"of trials gives {goal}", verdict)
        answer = f"No number of trials can give {goal}, if the true rate is {supposing}. {verdict}"
        if (wider := rounded(1.3 * precision.floor, 2)) < 1:
            offers = (Action("width", f"Allow a width of {percent(wider)}", wider),)
    elif needed:
        verdict = f"If the true rate is {supposing}, that is enough with a chance of about {percent(plan.assurance)}."
        headline = Headline(f"{needed:,}", f"{noun}{'' if needed == 1 else 's'} for {goal}", verdict)
        answer = f"For {goal}, plan on about {counted(needed, noun)}. {verdict} {limit if floor else ''}".strip()
    else:
        headline = Headline("0", f"{noun}s are needed", f"You already have {goal}.")
        answer = headline.verdict
    widths = precision.ladder | ({needed: precision.width(needed)} if needed else {})
    shown = {each: widths[each] for each in sorted(widths) if needed is None or each <= 1000 * max(needed, 1)}
    digits = RateFormat.around(plan.width, min(shown.values()) / 4)
    rows = tuple((Count(each), Rate(width, digits)) for each, width in shown.items())
    return Finding(
        answer,
        basis(analysis, "Central interval", "Trials are rounded up to two digits"),
        Table((f"{noun.capitalize()}s", "Width"), rows, text_columns=0),
        _figure(shown, plan.width, needed, f"{noun.capitalize()}s"),
        values=lambda: {"first": needed, "lasting": needed, "expected": expected, "least_width": floor},
        offers=offers,
        headline=headline,
    )


def _figure(widths: dict[int, float], wanted: float, needed: int | None, label: str) -> Figure:
    trials, heights = np.array([each for each in widths.items() if each[0]]).T
    marks: list[Mark] = [
        Rule(f"Wanted: {percent(wanted)}", "guide", wanted, upright=False),
        line("Width of the interval", "posterior", np.log10(trials), heights),
    ]
    if needed:
        marks.append(Whiskers("The number to plan on", 1, widths[needed], math.log10(needed), ()))
    last = math.log10(trials[-1])
    y = Axis("Width", 0, max(min(heights.max(), 4 * max(wanted, heights.min())), wanted), "rate", (0, 1.01))
    return Figure(Axis(label, 0, last, "log", (0, last)), y, tuple(marks))
