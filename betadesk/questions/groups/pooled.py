"""Partial pooling: the groups' rates come from one population, and inform each other."""

from typing import Any

from betadesk.core import Distribution, Interval
from betadesk.findings.cells import Cell, Fraction, Rate, span
from betadesk.findings.figure import Mark, Rule, Whiskers
from betadesk.findings.finding import Finding, Row, Table
from betadesk.findings.shown_numbers import RateFormat, off_the_edges, percent
from betadesk.questions.common.basis import prior_words
from betadesk.questions.common.question import need_posterior, need_trials
from betadesk.questions.common.summary import Summary
from betadesk.questions.groups import many, members
from betadesk.study.analysis import Analysis
from betadesk.study.settings import IntervalSettings


def _pooled(analysis: Analysis) -> Analysis:
    members.need_groups(analysis.study)
    need_trials(analysis)
    need_posterior(pooled := analysis.pooled())
    return pooled


def _digits(median: float, interval: Interval) -> RateFormat:
    return RateFormat.around(median, (interval[1] - interval[0]) / 4)


def _cells(median: float, interval: Interval) -> tuple[Cell, Cell]:
    centre, low, high = (Rate(off_the_edges(rate), _digits(median, interval)) for rate in (median, *interval))
    return centre, span(low, high)


def _values(summary: Summary) -> dict[str, Any]:
    return {"mean": summary.belief.mean(), "median": summary.estimate, "interval": summary.pieces[0]}


def find(analysis: Analysis) -> Finding:
    study, pooled, level = analysis.study, _pooled(analysis), analysis.study.interval.level
    groups = analysis.groups(members.group_names(study))
    by_name = dict(zip(study.trials.groups, pooled.unit_estimates(), strict=True))
    estimates = [by_name[each.group or ""] for each in groups]
    population, new_group = (
        Summary.of(belief, IntervalSettings(level), by_median=True)
        for belief in (pooled.posterior, pooled.predictive_rate)
    )
    observed = [each.counts.successes / each.counts.trials if each.counts.trials else None for each in groups]

    listed = many.order(study, groups, [each.median for each in estimates])
    plotted = listed[: many.MOST_PLOTTED]
    marks: list[Mark] = []
    for height, at in enumerate(reversed(plotted)):
        if (rate := observed[at]) is not None:
            marks.append(Whiskers("Observed", "likelihood", height, rate, (), hollow=True))
        marks.append(Whiskers("Pooled estimate", "posterior", height, estimates[at].median, (estimates[at].interval,)))
    marks.append(Rule("Population mean", "guide", population.belief.median()))
    rows: list[Row] = [("Population mean", "", "", *population.cells()), ("A new group", "", "", *new_group.cells())]
    for at in listed:
        median, interval, rate = estimates[at].median, estimates[at].interval, observed[at]
        seen = None if rate is None else Rate(rate, _digits(median, interval))
        rows.append((members.name_of(groups[at]), Fraction(groups[at].counts), seen, *_cells(median, interval)))
    prior = f"Prior for the mean: {prior_words(study, analysis.prior)}"
    return Finding(
        f"Across groups like these, the mean {study.outcomes.rate} is {population.estimate_words()} "
        f"({population.interval_words()}). In a new group, expect {new_group.estimate_words()} "
        f"({new_group.interval_words()}). Each group's estimate is drawn towards the mean, small groups the most.",
        many.basis(analysis, len(groups), prior, f"Medians and {percent(level)} central intervals"),
        Table(("Group", "Data", "Observed", "Pooled estimate", f"{percent(level)} interval"), tuple(rows)),
        many.forest(study, [groups[at] for at in plotted], marks),
        values=lambda: {
            "population": _values(population),
            "new_group": _values(new_group),
            "groups": {
                members.name_of(group): {"mean": each.mean, "median": each.median, "interval": each.interval}
                for group, each in zip(groups, estimates, strict=True)
            },
            "population_mean": population.belief.mean(),
            "pooled": {members.name_of(group): each.mean for group, each in zip(groups, estimates, strict=True)},
        },
    )


def result(analysis: Analysis) -> dict[str, Distribution]:
    return {"A new group": _pooled(analysis).predictive_rate}
