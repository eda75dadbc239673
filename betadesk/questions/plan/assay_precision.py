"""The precision plan for an imperfect test or for pools, which may find that no number of trials is enough."""

import math

import numpy as np

from betadesk.core import MAX_TRIALS
from betadesk.core.planning.assay_precision import AssayPrecision
from betadesk.core.sampling import Assay
from betadesk.findings.cells import Count, Rate
from betadesk.findings.figure import Axis, Figure, Mark, Rule, Whiskers, line
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import Action, rounded
from betadesk.findings.shown_numbers import RateFormat, percent, sentences
from betadesk.questions.common.basis import basis
from betadesk.questions.common.control_group import points
from betadesk.questions.plan.sample import size_unit, size_words
from betadesk.study.analysis import Analysis

_SHARES_SHOWN = 0, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 4


def find(analysis: Analysis, assay: Assay, expected: float, aside: str) -> Finding:
    plan, level, seen = analysis.study.settings.precision, analysis.study.interval.level, analysis.counts.trials
    size, most = analysis.study.observing.population, analysis.trials_left or MAX_TRIALS
    precision = AssayPrecision(analysis.belief, analysis.counts, assay, level, expected, plan.assurance, most)
    needed, floor = precision.trials_needed(plan.width), 0.0 if assay.is_known and not size else precision.floor
    goal, supposing = f"a {percent(level)} interval no wider than {percent(plan.width)}", percent(expected)
    noun, limit = "pool" if assay.pool > 1 else "trial", ""
    if size:
        limit = f"Testing all {size:,}, taken as a large population, would leave it about {percent(floor, 2)} wide."
    elif floor:
        limit = f"Doubt about the test's accuracy keeps it about {percent(floor, 2)} wide, however many you test."
    offers: tuple[Action, ...] = ()
    if needed is None:
        remedy = "Use smaller pools, or allow" if assay.pool > 1 else "Validate the test on more samples, or allow"
        reason = limit or f"Even {precision.most:,} would not be enough."
        verdict = f"{reason} {'Allow' if assay.is_known and assay.pool == 1 else remedy} a wider interval."
        headline = Headline("No number", f"of trials gives {goal}", verdict)
        answer = f"No number of trials can give {goal}, if the true rate is {supposing}. {reason}"
        if (wider := rounded(1.3 * precision.floor, 2)) < 1:
            offers = (Action("width", f"Allow a width of {percent(wider)}", wider),)
    elif needed:
        verdict = f"If the true rate is {supposing}, that is enough with a chance of about {percent(plan.assurance)}."
        verdict = f"That is about {points(plan.width / 2)} either way. {verdict}"
        headline = Headline(f"{needed:,}", f"{size_unit(needed, seen, noun)} for {goal}", verdict)
        answer = sentences(f"For {goal}, plan on about {size_words(needed, seen, noun)}.", verdict, limit)
    else:
        headline = Headline("No more", f"{noun}s are needed", f"You already have {goal}.")
        answer = headline.verdict
    around = sorted({min(round(share * needed), precision.most) for share in _SHARES_SHOWN}) if needed else ()
    shown = {each: precision.width(each) for each in around} or precision.ladder
    digits = RateFormat.around(plan.width, min(shown.values()) / 4)
    rows = tuple((Count(each), Count(seen + each), Rate(width, digits)) for each, width in shown.items())
    return Finding(
        answer,
        basis(analysis, aside, "Central interval"),
        Table((f"Further {noun}s", "In all", "Width"), rows, text_columns=0),
        _figure(shown, plan.width, needed, f"Further {noun}s" if seen else f"{noun.capitalize()}s"),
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
    first, last = math.log10(trials[0]) if len(trials) > 1 else 0, math.log10(max(trials[-1], 2))
    y = Axis("Width", 0, max(min(heights.max(), 4 * max(wanted, heights.min())), wanted), "rate", (0, 1.01))
    return Figure(Axis(label, first, last, "log", (first, last)), y, tuple(marks))
