"""Each person, lot or group against the tested value."""

from betadesk.core import Counts
from betadesk.findings.cells import Fraction, Rate, span
from betadesk.findings.figure import Mark, Rule, Whiskers
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import Input
from betadesk.findings.shown_numbers import RateFormat, listed, off_the_edges, percent, sentences
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis, group_name
from betadesk.questions.common.question import CHOOSE_COLUMNS, Needs, need_posterior, need_trials
from betadesk.questions.testing import hypotheses
from betadesk.study.analysis import Analysis
from betadesk.study.settings.shared import IntervalSettings

_MOST_PLOTTED = 100
_MOST_NAMED = 4


def find(analysis: Analysis) -> Finding:
    """With partial pooling, since among many some would pass by luck if each stood alone."""
    need_trials(analysis)
    study, value, level = analysis.study, analysis.study.settings.test.value, analysis.study.interval.level
    if study.roles.unit is None and len(analysis.trials.groups) < 2:
        raise Needs("This needs groups, or a column that says who or what gave the trials.", CHOOSE_COLUMNS)
    need_posterior(pooled := analysis.pooled("group" if study.roles.unit is None else "unit"))
    units, estimates = pooled.sample.units, pooled.unit_estimates(IntervalSettings(level))
    names, counts = (
        list(map(group_name, units.names())),
        list(map(Counts, units.successes.tolist(), units.trials.tolist())),
    )
    sides = [
        "above" if each.interval[0] > value else "below" if each.interval[1] < value else "undecided"
        for each in estimates
    ]

    rows: list[Row] = []
    for name, seen, estimate, side in zip(names, counts, estimates, sides, strict=True):
        low, high = estimate.interval
        digits = RateFormat.around(estimate.median, (high - low) / 4).telling_apart((low, high), [value])
        median, start, end = (Rate(off_the_edges(rate), digits) for rate in (estimate.median, low, high))
        rows.append((name, Fraction(seen), median, span(start, end), side))
    marks: list[Mark] = [Rule(percent(value), "prior", value)]
    for height, at in enumerate(reversed(range(min(len(names), _MOST_PLOTTED)))):
        marks.append(
            Whiskers("Observed", "likelihood", height, counts[at].successes / counts[at].trials, (), hollow=True)
        )
        marks.append(Whiskers("Estimate", "posterior", height, estimates[at].median, (estimates[at].interval,)))

    def clearly(side: str) -> str:
        own = [f"“{name}”" for name, each in zip(names, sides, strict=True) if each == side]
        who = f" ({listed(own)})" if 0 < len(own) <= _MOST_NAMED else ""
        return (
            f"{len(own):,} {'is' if len(own) == 1 else 'are'} clearly {side}{who}" if own else f"none is clearly {side}"
        )

    return Finding(
        sentences(
            f"Taking each {pooled.sample.unit} against {percent(value)}: of {len(names):,}, {clearly('above')} and "
            f"{clearly('below')}.",
            f"Clearly means that the {percent(level)} interval lies wholly on that side. Each estimate is drawn "
            "towards the rest, since among many a few would stand out by luck.",
        ),
        basis(pooled, f"The plot shows the first {_MOST_PLOTTED}" if len(names) > _MOST_PLOTTED else ""),
        Table(("", "Data", "Estimate", f"{percent(level)} interval", f"Against {percent(value)}"), tuple(rows)),
        densities.forest(study.outcomes, names[:_MOST_PLOTTED], marks),
        headline=Headline(
            f"{len(names) - sides.count('undecided'):,} of {len(names):,}",
            f"clearly differ from {percent(value)}",
            f"Taking each {pooled.sample.unit} in turn, {clearly('above')} and {clearly('below')}. "
            "Small ones are drawn towards the rest.",
        ),
        values=lambda: {
            "each": {
                name: {"median": estimate.median, "interval": estimate.interval, "side": side}
                for name, estimate, side in zip(names, estimates, sides, strict=True)
            }
        },
    )


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    return hypotheses.hypothesis_inputs(analysis)[:1]
