"""All the groups, each on its own."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from betadesk.core import Counts, Distribution, progress
from betadesk.core.groups import chances_of_best
from betadesk.findings.cells import Chance, Fraction, text_of
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import Action, Input, choice
from betadesk.findings.shown_numbers import (
    chance_cell,
    chance_words,
    counted,
    fraction,
    joined,
    off_the_edges,
    sentences,
)
from betadesk.questions.common import control_group, densities
from betadesk.questions.common.basis import data_words, filter_words, model_offers, rate_name
from betadesk.questions.common.chances import sureness
from betadesk.questions.common.summary import interval_heading, interval_name, summarise
from betadesk.questions.groups import members
from betadesk.study.analysis import Analysis
from betadesk.study.study import Study

MOST_PLOTTED = 100
# The chance of being best is worked out to about this size.
_SMALLEST_CHANCE = 1e-6
_CLEAR_LEAD = 0.5


def order(study: Study, names: list[str], counts: list[Counts], estimates: Sequence[float]) -> list[int]:
    keys: Sequence[float] | Sequence[str] = range(len(names))
    match study.viewpoint.order:
        case "name":
            # Padding the numbers puts "Site 2" before "Site 10".
            keys = [re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold()) for name in names]
        case "estimate":
            keys = estimates if control_group.direction(study) == "lower" else [-each for each in estimates]
        case "trials":
            keys = [-each.trials for each in counts]
    return sorted(range(len(names)), key=keys.__getitem__)


def basis(analysis: Analysis, groups: int, *others: str, among: str = "") -> str:
    data = data_words(analysis, f"{fraction(analysis.counts)} in {among or counted(groups, 'group')}")
    return joined(
        data,
        filter_words(analysis.study),
        *others,
        f"The plot shows the first {MOST_PLOTTED}" if groups > MOST_PLOTTED else "",
    )


def find(analysis: Analysis) -> Finding:
    study, direction = analysis.study, control_group.direction(analysis.study)
    groups = analysis.groups(members.need_groups(study))
    beliefs, summaries = members.posteriors(groups), []
    for member in groups:
        progress.tell(1)
        summaries.append(summarise(member))
    small = members.too_small(analysis, groups)
    cautions = sentences(members.too_small_words(analysis, small), members.unused_prior_words(study, groups))
    unranked = {member.group for member in small}
    ranked = [at for at, member in enumerate(groups) if member.group not in unranked]
    best: dict[int, float] = {}
    top, answer = "highest" if direction == "neither" else "best", "The groups cannot be ranked yet."
    headline, method, offers = None, "", model_offers(*groups)
    if len(groups) > 1 and (strata := analysis.strata(sorted(groups, key=lambda each: -each.counts.trials)[:2])):
        answer = f"These are each group's own results. They are not ranked, as that would not allow for {strata.name}."
        method = "Each group's rate was estimated from its own rows (Gelman et al., 2013)."
        view, label = ("pair", "Compare the two") if len(groups) == 2 else ("control", "Compare with a control")
        offers = (Action("view", label, view, f"That allows for {strata.name}"),)
    elif len(ranked) > 1:
        best = dict(
            zip(ranked, chances_of_best([beliefs[at] for at in ranked], direction != "lower").tolist(), strict=True)
        )
        leader = max(best, key=best.__getitem__)
        name, chance = members.name_of(groups[leader]), chance_words(off_the_edges(best[leader]))
        doubt = "No group is clearly ahead." if round(best[leader], 3) <= _CLEAR_LEAD else ""
        answer = sentences(
            doubt,
            f"Of the {len(ranked):,} groups, “{name}” has the greatest chance, {chance}, of being the {top}.",
            f"Its {rate_name(groups[leader])} is {summaries[leader].estimate_words()}"
            + ("." if direction == "neither" else f", and {direction} is better."),
        )

        sign = control_group.better_sign(study)
        runner_up = max((at for at in ranked if at != leader), key=lambda at: sign * beliefs[at].median())
        ends = (
            f"“{members.name_of(groups[at])}”, with a rate of {summaries[at].estimate_words()}"
            for at in (leader, runner_up)
        )
        said = sentences(doubt or sureness(best[leader]), "In front is {}, and next comes {}.".format(*ends), cautions)
        headline = Headline(chance_cell(off_the_edges(best[leader])), f"chance that “{name}” is the {top}", said)
    names = list(map(members.name_of, groups))
    listed = order(study, names, [each.counts for each in groups], [each.estimate or 0 for each in summaries])
    if study.viewpoint.order == "estimate":
        listed.sort(key=lambda at: groups[at].group in unranked)
    plotted = listed[:MOST_PLOTTED]
    marks = [
        replace(mark, text="too few to rank", hollow=True)
        if groups[at].group in unranked
        else replace(mark, text=text_of(summaries[at].cells()[0]))
        for row, at in enumerate(reversed(plotted))
        for mark in summaries[at].whiskers("posterior", row)
    ]
    rows = tuple(
        (
            members.name_of(groups[at]),
            Fraction(groups[at].counts),
            *summaries[at].cells(),
            Chance(off_the_edges(best[at]), _SMALLEST_CHANCE) if at in best else "not ranked",
        )
        for at in listed
    )
    models, priors = members.models_words(groups), members.priors_words(study, groups)
    return Finding(
        sentences(answer, cautions),
        basis(analysis, len(groups), models, priors, f"{interval_name(study.interval)}s"),
        Table(("Group", "Data", "Estimate", interval_heading(study.interval), f"Chance of being {top}"), rows),
        densities.forest(study.outcomes, [names[at] for at in plotted], marks),
        values=lambda: {
            "direction": direction,
            "chance_best": {members.name_of(each): best.get(at) for at, each in enumerate(groups)},
            "groups": {members.name_of(each): summaries[at].values() for at, each in enumerate(groups)},
        },
        headline=headline,
        offers=offers,
        method=method,
    )


def result(analysis: Analysis) -> dict[str, Distribution]:
    return members.results(analysis.groups(members.need_groups(analysis.study)))


def order_inputs(analysis: Analysis) -> tuple[Input, ...]:
    study = analysis.study
    first = "highest first" if control_group.direction(study) == "neither" else "best first"
    orders = {"table": "as in the table", "name": "by name", "estimate": first, "trials": "most trials first"}
    return (
        (choice("order", "Sort", study.viewpoint.order, orders),)
        if len(control_group.group_names(study)) > 1 or study.roles.unit is not None
        else ()
    )


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study = analysis.study
    return (
        (control_group.better_input(study), *own, *members.prior_inputs(study))
        if (own := order_inputs(analysis)) and study.trials.has_groups
        else ()
    )
