"""A funnel plot: each group's rate against its size, with the limits that a group of that size should keep to."""

import math

import numpy as np

from betadesk.core import Counts, Floats, Ints
from betadesk.core.quality.limits import Expectation, binomial_limits
from betadesk.core.quality.stability import funnel
from betadesk.core.sampling.varying_rates import LEAST_UNITS
from betadesk.findings.cells import Fraction, Rate, span
from betadesk.findings.figure import Axis, Band, Dots, Figure, Mark, Rule, Style, line
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import Input
from betadesk.findings.shown_numbers import RateFormat, fraction, joined, listed, sentences
from betadesk.questions.common import control_group
from betadesk.questions.common.basis import data_words, filter_words, group_name
from betadesk.questions.common.needs import Needs
from betadesk.questions.groups import members
from betadesk.study.analysis import Analysis
from betadesk.study.dataset import Split
from betadesk.study.trials import MAX_GROUPS

_FEW = 8
_MOST_NAMED = 3
_SIZES_DRAWN = 40
# For each direction, the words for a high rate and for a low one.
_COMPARED = {"higher": ("better", "worse"), "lower": ("worse", "better"), "neither": ("higher", "lower")}
_EXTREME = {"better": "best", "worse": "worst", "higher": "highest", "lower": "lowest"}


def _units(analysis: Analysis) -> tuple[Split, Ints]:
    """The groups or, without those, whoever gave the trials. Also the first row of each."""
    study, dataset = analysis.study, analysis.study.dataset
    units = dataset.split(by := members.need_groups_or_units(analysis))
    if not LEAST_UNITS <= len(units.trials) <= MAX_GROUPS:
        raise Needs(f"A funnel plot takes from {LEAST_UNITS} to {MAX_GROUPS:,} groups that have trials.")
    counted = np.flatnonzero(dataset.rows().counts()[1])
    codes = dataset.labels(study.roles.unit).codes if by == "unit" else dataset.rows().group_codes
    return units, counted[np.sort(np.unique(codes[counted], return_index=True)[1])] % len(study.table)


def find(analysis: Analysis) -> Finding:
    study, (units, first_rows) = analysis.study, _units(analysis)
    k, n, names = units.successes, units.trials, list(map(group_name, units.names()))
    expected, sides = funnel(k, n)
    words = dict(zip((1, -1), _COMPARED[control_group.direction(study)], strict=True))
    lead = -1 if words[-1] == "worse" else 1
    # Each rate is drawn towards the typical one, so that 3 of 3 is not the best.
    worth = expected.a + expected.b if expected.varies else np.median(n)
    ranked = np.lexsort((-lead * (k - n * expected.rate) / (n + worth), -lead * sides))
    middle = (expected.counts.successes + 0.5) / (expected.counts.trials + 1)
    digits = RateFormat.around(middle, math.sqrt(middle * (1 - middle) / np.median(n)) / 2)

    def named(at: int) -> str:
        return f"“{names[at]}” at {digits.words(k[at] / n[at])} ({fraction(Counts(int(k[at]), int(n[at])))})"

    def told(side: int, most: int) -> str:
        order = (ranked if side == lead else ranked[::-1]).tolist()
        if not (out := [at for at in order if sides[at] == side]):
            if np.ptp(k / n) == 0:
                return ""
            return f"The {_EXTREME[words[side]]} after allowing for size, {named(order[0])}, is within the limits."
        more = [f"{len(out) - most:,} more"] if len(out) > most else []
        return f"Clearly {words[side]} than the rest: {listed([*map(named, out[:most]), *more])}."

    outside, typical = int(np.count_nonzero(sides)), digits.words(expected.rate)
    if expected.varies:
        spread = "The groups differ by more than chance, so the limits are widened to allow for the usual difference."
    else:
        spread = f"The {'other ' if outside else ''}groups differ no more than chance explains."
    caution = ""
    if expected.varies and len(n) < _FEW:
        caution = "The groups do differ, but they are too few to show what difference is usual, so the limits are wide."
    low, high = (each / n for each in expected.limits(n))
    rows = tuple(
        (
            names[at],
            f"Clearly {words[sides[at]]}" if sides[at] else "Within the limits",
            Fraction(Counts(int(k[at]), int(n[at]))),
            Rate(k[at] / n[at], digits),
            span(Rate(low[at], digits), Rate(high[at], digits)),
        )
        for at in ranked.tolist()
    )

    def readout(x: float) -> str:
        gaps = abs(np.log10(n) - x)
        return "\n".join(named(at) for at in np.flatnonzero(gaps <= gaps.min() + 0.005)[:5].tolist())

    marks = [*_limits(expected, n), Rule("Typical rate", "guide", expected.rate, upright=False)]
    kinds: tuple[tuple[int, Style], ...] = (0, "posterior"), (lead, 8), (-lead, "likelihood")
    for side, style in kinds:
        if (own := sides == side).any():
            label = f"Clearly {words[side]}" if side else "Within the limits"
            marks.append(Dots(label, style, np.log10(n[own]), (k / n)[own], not side, first_rows[own]))
    telling = n >= np.median(n) / 4
    heights = np.concatenate([k / n, low[telling], high[telling]])
    stand = "groups stands out" if outside == 1 else "groups stand out"
    count = f"{outside:,} of the {len(n):,} {stand}" if outside else "No group stands out"
    return Finding(
        sentences(
            f"{count} from the typical {study.outcomes.rate}, {typical}.",
            told(lead, _MOST_NAMED),
            told(-lead, _MOST_NAMED),
            caution or spread,
            "This does not allow for the column that you compare within." if study.roles.within is not None else "",
        ),
        joined(
            data_words(analysis, f"{fraction(analysis.counts)} in {len(n):,} groups"),
            filter_words(study),
            "Three-sigma (99.7%) limits, from the groups that are not far out",
        ),
        Table(("Group", "Verdict", "Data", "Rate", "Limits"), rows, 2),
        Figure(
            Axis("Trials in the group", *_ends(n), "log", _ends(n)),
            Axis(f"Rate of “{study.outcomes.success}”", float(heights.min()), float(heights.max()), "rate", (0, 1)),
            tuple(marks),
            readout=readout,
        ),
        values=lambda: {
            "centre": expected.rate,
            "varies": expected.varies,
            "above": [names[at] for at in ranked if sides[at] > 0],
            "below": [names[at] for at in ranked if sides[at] < 0],
            _EXTREME[words[lead]]: names[ranked[0]],
            _EXTREME[words[-lead]]: names[ranked[-1]],
        },
        headline=Headline(
            f"{outside:,} of {len(n):,}", stand, sentences(told(lead, 1), told(-lead, 1), caution) or spread
        ),
    )


def _ends(trials: Ints) -> tuple[float, float]:
    return math.log10(trials.min()) - 0.15, math.log10(trials.max()) + 0.15


def _limits(expected: Expectation, trials: Ints) -> list[Mark]:
    """They pass through the limits of the groups themselves, if those are few, as counts make them jagged."""
    sizes = np.maximum(np.logspace(*_ends(trials), _SIZES_DRAWN).round(), 1).astype(np.int64)
    own = np.unique(trials)
    sizes = np.union1d(sizes[[0, -1]], own) if _SIZES_DRAWN / 4 <= len(own) <= _SIZES_DRAWN else np.unique(sizes)
    x: Floats = np.log10(sizes)
    low, high = (each / sizes for each in expected.limits(sizes))
    marks: list[Mark] = [Band("Limits", "guide", lambda *_: (x, low, high))]
    if expected.varies:
        marks += [
            line("If all had one rate", "guide", x, each / sizes) for each in binomial_limits(sizes, expected.rate)
        ]
    return marks


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study = analysis.study
    return (control_group.better_input(study),) if study.trials.has_groups or study.roles.unit is not None else ()
