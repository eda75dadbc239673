"""All the groups: each on its own, or partially pooled."""

import re
from collections.abc import Sequence

import numpy as np

from betadesk.core import Counts, progress
from betadesk.core.groups import chances_of_best
from betadesk.core.sampling import UnitEstimate, VaryingRates
from betadesk.findings.figure import Figure, Mark, Rule, Whiskers, names_axis
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import Input, choice
from betadesk.findings.shown_numbers import RateFormat, chance_cell, chance_words, off_the_edges, percent
from betadesk.questions.common import densities
from betadesk.questions.common.question import need_posterior
from betadesk.questions.common.summary import (
    NO_NUMBER,
    Summary,
    asides,
    fraction,
    interval_heading,
    interval_name,
    joined,
)
from betadesk.questions.groups.members import (
    Member,
    better_input,
    group_names,
    members,
    need_groups,
    priors_words,
)
from betadesk.study.study import Study

_MOST_PLOTTED = 100
# The chance of being best is worked out to about this size.
_SMALLEST_CHANCE = 1e-6
_ORDERS = {"table": "as in the table", "name": "by name", "estimate": "best first", "trials": "most trials first"}


def _order(study: Study, groups: list[Member], means: Sequence[float]) -> list[int]:
    sign = -1 if study.groups.better == "higher" else 1
    keys: Sequence[float] | Sequence[str] = range(len(groups))
    match study.groups.order:
        case "name":
            # Padding the numbers puts "Site 2" before "Site 10".
            keys = [re.sub(r"\d+", lambda digits: digits[0].zfill(12), each.name.casefold()) for each in groups]
        case "estimate":
            keys = [sign * mean for mean in means]
        case "trials":
            keys = [-each.counts.trials for each in groups]
    return sorted(range(len(groups)), key=keys.__getitem__)


def _forest(study: Study, names: list[str], marks: list[Mark]) -> Figure:
    return Figure(densities.whiskers_axis(study.outcomes, marks), names_axis(names[::-1]), tuple(marks))


def _basis(study: Study, groups: list[Member], *others: str) -> str:
    data = f"Data: {fraction(study.counts)} in {len(groups):,} groups{asides(study)}"
    return joined(data, *others, *[f"The plot shows the first {_MOST_PLOTTED}"] * (len(groups) > _MOST_PLOTTED))


def _best_cell(chance: float) -> str:
    return f"< {_SMALLEST_CHANCE:f}" if chance < _SMALLEST_CHANCE else chance_cell(off_the_edges(chance))


def separate(study: Study) -> Finding:
    names = need_groups(study)
    groups, summaries = members(study, names), []
    for index, each in enumerate(groups):
        progress.tell(index / len(groups) / 2)
        summaries.append(Summary.of(each.posterior(), study.estimate))
    beliefs = [each.belief for each in summaries]
    best = chances_of_best(beliefs, study.groups.better == "higher").tolist()
    order = _order(study, groups, [each.mean() for each in beliefs])
    plotted, leader = order[:_MOST_PLOTTED], max(order, key=best.__getitem__)
    marks = [mark for row, at in enumerate(reversed(plotted)) for mark in summaries[at].whiskers("posterior", row)]
    rows = (
        (
            groups[at].name,
            fraction(groups[at].counts),
            summaries[at].mean_cell(),
            summaries[at].interval_cell(),
            _best_cell(best[at]),
        )
        for at in order
    )
    return Finding(
        f"Of the {len(groups):,} groups, “{groups[leader].name}” has the greatest chance, "
        f"{chance_words(off_the_edges(best[leader]))}, of being the best. Its {study.outcomes.rate} is "
        f"{summaries[leader].mean_words()}, and {study.groups.better} is better.",
        _basis(study, groups, priors_words(study, names), f"Means and {interval_name(study.estimate)}s"),
        Table(("Group", "Data", "Estimate", interval_heading(study.estimate), "Chance of being best"), tuple(rows)),
        _forest(study, [groups[at].name for at in plotted], marks),
        values=lambda: {"chance_best": {each.name: chance for each, chance in zip(groups, best, strict=True)}},
    )


def _digits(estimate: UnitEstimate) -> RateFormat:
    low, high = estimate.interval
    return RateFormat.around(estimate.mean, (high - low) / 4)


def _cells(estimate: UnitEstimate) -> tuple[str, str]:
    cell = _digits(estimate).cell
    return cell(off_the_edges(estimate.mean)), " to ".join(cell(off_the_edges(end)) for end in estimate.interval)


def _words(estimate: UnitEstimate) -> str:
    mean, low, high = (_digits(estimate).words(off_the_edges(rate)) for rate in (estimate.mean, *estimate.interval))
    return f"{mean} ({low} to {high})"


def _raw(counts: Counts) -> float | None:
    return counts.successes / counts.trials if counts.trials else None


def pooled(study: Study) -> Finding:
    groups, level = members(study, need_groups(study)), study.estimate.level
    need_posterior(study)
    model = VaryingRates(*np.array([(each.counts.successes, each.counts.trials) for each in groups]).T)
    prior = study.prior.belief()
    estimates = model.unit_estimates(prior, level)
    population, new_group = (
        UnitEstimate(rate.mean(), rate.median(), rate.central_interval(level))
        for rate in (model.posterior(prior), model.predictive_rate(prior))
    )
    order = _order(study, groups, [each.mean for each in estimates])
    plotted = order[:_MOST_PLOTTED]
    marks: list[Mark] = []
    for row, at in enumerate(reversed(plotted)):
        if (raw := _raw(groups[at].counts)) is not None:
            marks.append(Whiskers("Observed", "likelihood", row, raw, (), hollow=True))
        marks.append(Whiskers("Pooled estimate", "posterior", row, estimates[at].mean, (estimates[at].interval,)))
    marks.append(Rule("Population mean", "guide", population.mean))
    rows = [("Population mean", "", "", *_cells(population)), ("A new group", "", "", *_cells(new_group))]
    for at in order:
        raw = _raw(groups[at].counts)
        observed = NO_NUMBER if raw is None else _digits(estimates[at]).cell(raw)
        rows.append((groups[at].name, fraction(groups[at].counts), observed, *_cells(estimates[at])))
    return Finding(
        f"Across groups like these, the mean {study.outcomes.rate} is {_words(population)}. In a new group, "
        f"expect {_words(new_group)}. Each group's estimate is drawn towards the mean, small groups the most.",
        _basis(study, groups, f"Prior for the mean: {study.prior_words()}", f"{percent(level)} central intervals"),
        Table(("Group", "Data", "Observed", "Pooled estimate", f"{percent(level)} interval"), tuple(rows)),
        _forest(study, [groups[at].name for at in plotted], marks),
        values=lambda: {
            "population_mean": population.mean,
            "pooled": {each.name: estimate.mean for each, estimate in zip(groups, estimates, strict=True)},
        },
    )


def order_inputs(study: Study) -> tuple[Input, ...]:
    return (choice("order", "Sort", study.groups.order, _ORDERS),) * (len(group_names(study)) > 1)


def separate_inputs(study: Study) -> tuple[Input, ...]:
    return (better_input(study), *inputs) if (inputs := order_inputs(study)) else ()
