"""Partial pooling: the groups' rates come from one population, and inform each other."""

from typing import Any

from msgspec.structs import replace

from betadesk.core import Counts, Distribution, Interval
from betadesk.core.sampling.varying_rates import LOG_FACTOR_TO_VARY
from betadesk.findings.cells import Cell, Fraction, Rate
from betadesk.findings.figure import Mark, Rule, Whiskers
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import Action, Input
from betadesk.findings.shown_numbers import RateFormat, off_the_edges, percent, sentences
from betadesk.questions.common import control_group, densities
from betadesk.questions.common.basis import group_name, prior_words
from betadesk.questions.common.bounds import interval_cell, span_heading
from betadesk.questions.common.evidence import is_telling
from betadesk.questions.common.needs import need_few_enough_units, need_posterior
from betadesk.questions.common.question import TURN_TO
from betadesk.questions.common.summary import Summary, interval_name
from betadesk.questions.groups import many, members, strata_words
from betadesk.study.analysis import Analysis
from betadesk.study.settings.shared import IntervalSettings

_COMPARE = Action(TURN_TO, "Compare the two groups", "groups/difference")


def _pooled(analysis: Analysis) -> Analysis:
    need_few_enough_units(pooled := analysis.pooled(members.need_groups_or_units(analysis)))
    need_posterior(pooled)
    return pooled


def _digits(median: float, interval: Interval) -> RateFormat:
    """The open end of a bound says nothing about the spread."""
    reaches = [abs(end - median) for end in interval if 0 < end < 1] or [0.5]
    return RateFormat.around(median, sum(reaches) / len(reaches) / 2)


def _cells(settings: IntervalSettings, median: float, interval: Interval) -> tuple[Cell, Cell]:
    centre, low, high = (Rate(off_the_edges(rate), _digits(median, interval)) for rate in (median, *interval))
    return centre, interval_cell(settings, low, high)


def _values(summary: Summary) -> dict[str, Any]:
    return {"mean": summary.belief.mean(), "median": summary.estimate, "interval": summary.pieces[0]}


def find(analysis: Analysis) -> Finding:
    study, pooled, settings = analysis.study, _pooled(analysis), analysis.study.interval.without_hdi
    units, estimates, unit = pooled.sample.units, pooled.unit_estimates(settings), pooled.sample.unit
    names = list(map(group_name, units.names()))
    counts = list(map(Counts, units.successes.tolist(), units.trials.tolist()))
    population, new_group = (
        Summary.of(belief, settings, by_median=True) for belief in (pooled.posterior, pooled.predictive_rate)
    )
    listed = many.order(study, names, counts, [each.median for each in estimates])
    plotted = listed[: many.MOST_PLOTTED]
    marks: list[Mark] = []
    for height, at in enumerate(reversed(plotted), start=1):
        marks.append(
            Whiskers("Observed", "likelihood", height, counts[at].successes / counts[at].trials, (), hollow=True)
        )
        marks.append(Whiskers("Estimate", "posterior", height, estimates[at].median, (estimates[at].interval,)))
    marks += new_group.whiskers(1, 0)
    marks.append(Rule("Average", "guide", population.belief.median()))
    rows: list[Row] = [("Population mean", "", "", *population.cells()), (f"A new {unit}", "", "", *new_group.cells())]
    for at in listed:
        median, interval = estimates[at].median, estimates[at].interval
        observed = Rate(counts[at].successes / counts[at].trials, _digits(median, interval))
        rows.append((names[at], Fraction(counts[at]), observed, *_cells(settings, median, interval)))
    prior = f"Prior for the mean: {prior_words(study, analysis.prior)}"
    among = strata_words.count_words(len(names), unit) if pooled.sample.by == "unit" else ""
    has_two = len(control_group.group_names(study)) == 2
    together = "This takes both groups together." if has_two else ""
    finding = Finding(
        sentences(
            _difference_words(pooled),
            f"Over every {unit} like these, the mean {study.outcomes.rate} is {population.estimate_words()} "
            f"({population.interval_words()}). In a new {unit}, expect {new_group.estimate_words()} "
            f"({new_group.interval_words()}).",
            together,
        ),
        many.basis(analysis, len(names), prior, f"Medians and {interval_name(settings)}s", among=among),
        Table(("Group", "Data", "Observed", "Pooled estimate", span_heading(settings)), tuple(rows)),
        densities.forest(study.outcomes, [*(names[at] for at in plotted), f"A new {unit}"], marks),
        headline=_headline(pooled, [each.median for each in estimates], population, new_group, together),
        values=lambda: {
            "population": _values(population),
            "new_group": _values(new_group),
            "groups": {
                name: {"mean": each.mean, "median": each.median, "interval": each.interval}
                for name, each in zip(names, estimates, strict=True)
            },
            "population_mean": population.belief.mean(),
            "pooled": {name: each.mean for name, each in zip(names, estimates, strict=True)},
        },
        offers=(_COMPARE,) if has_two else (),
    )
    if not (has_two and pooled.sample.by == "group"):
        return finding
    said = "Two groups are too few to show how much groups like them vary. They can be compared with each other."
    table = Table(("Group", "Data", "Observed"), tuple(row[:3] for row in rows[2:]))
    headline, basis = Headline("Only two groups", "", said), many.basis(analysis, 2)
    method = "No model was reported, as two groups say next to nothing about a spread."
    return replace(finding, answer=said, headline=headline, basis=basis, table=table, figure=None, method=method)


def _difference_words(pooled: Analysis) -> str:
    sample = pooled.sample
    seen = sample.units.successes / sample.units.trials
    observed = f"The raw rates run from {percent(seen.min(), 2)} to {percent(seen.max(), 2)}"
    if (sample.log_bf_varying or 0) <= LOG_FACTOR_TO_VARY:
        return f"It is not clear that the true rates differ. {observed}, but luck could explain that."
    differ = "The true rates differ" if is_telling(sample.log_bf_varying or 0) else "The true rates seem to differ"
    return f"{differ}. {observed}, which is more than luck would usually give."


def _headline(pooled: Analysis, medians: list[float], mean: Summary, new: Summary, remark: str) -> Headline:
    unit, digits = pooled.sample.unit, mean.format
    ahead = f"The average is {mean.estimate_words()}, and a new {unit} would probably be {new.interval_words()}."
    span = " to ".join(dict.fromkeys(digits.cell(off_the_edges(end(medians))) for end in (min, max)))
    return Headline(
        span,
        f"from the lowest {unit} to the highest, allowing for luck",
        sentences(_difference_words(pooled), ahead, remark),
    )


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study = analysis.study
    return (
        () if len(control_group.group_names(study)) == 2 and study.roles.unit is None else many.order_inputs(analysis)
    )


def result(analysis: Analysis) -> dict[str, Distribution]:
    pooled = _pooled(analysis)
    return {f"A new {pooled.sample.unit}": pooled.predictive_rate}
