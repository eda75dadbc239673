"""Two groups: the chance that one is better than the other."""

from typing import Any

from betadesk.core import Distribution
from betadesk.core.groups import Difference
from betadesk.findings.cells import Chance, Gap
from betadesk.findings.figure import Figure, Mark
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import Choice, Input
from betadesk.findings.shown_numbers import (
    RateFormat,
    chance_cell,
    chance_words,
    off_the_edges,
    percentage_points,
    sentences,
)
from betadesk.questions.common import control_group, densities
from betadesk.questions.common.basis import model_offers
from betadesk.questions.common.chances import sureness
from betadesk.questions.common.grouping import group_options
from betadesk.questions.common.summary import Summary, interval_heading, interval_name, summarise
from betadesk.questions.groups import members, reversals, stratified
from betadesk.study.analysis import Analysis
from betadesk.study.study import Study

_ROUNDING = 1e-15


def _chosen_names(study: Study) -> tuple[str, str]:
    names, (first, second) = control_group.group_names(study), study.settings.comparison.pair
    if first != second and first in names and second in names:
        return first, second
    if len(names) > 2 and (control := control_group.named_control(study, names, by_letter=False)) is not None:
        return control_group.leader_against(study, names, control), control
    with_trials = [name for name in names if study.trials.groups[name][1]]
    first, second, *_ = with_trials if len(with_trials) > 1 else names
    return first, second


def chosen(analysis: Analysis) -> list[Analysis]:
    members.need_groups(analysis.study)
    return analysis.groups(list(_chosen_names(analysis.study)))


def chance_ahead(ahead: Distribution, behind: Distribution, margin: float = 0.0) -> float:
    """Of a lead above `margin`. It is 0 or 1 only where the possible rates settle the matter."""
    own, rivals = ([end for piece in each.support() for end in piece] for each in (ahead, behind))
    if max(own) - min(rivals) <= margin + _ROUNDING:
        return 0.0
    return 1.0 if min(own) - max(rivals) > margin + _ROUNDING else off_the_edges(Difference(ahead, behind).sf(margin))


def find(analysis: Analysis) -> Finding:
    study, pair = analysis.study, chosen(analysis)
    if strata := analysis.strata(pair):
        return stratified.find(analysis, pair, strata, by_how_much=False)
    names, posteriors = list(map(members.name_of, pair)), members.posteriors(pair)
    reversal = reversals.reversal(analysis, pair)
    summaries, small = list(map(summarise, pair)), members.too_small(analysis, pair)
    estimates, intervals = zip(*(each.cells() for each in summaries), strict=True)
    rows: list[Row] = [("Estimate", *estimates), (interval_heading(study.interval), *intervals)]
    values: dict[str, Any] = {"groups": names, "chance_better": None, "expected_loss": None}
    if small:
        ranges = (f"{each.interval_words()} in “{name}”" for name, each in zip(names, summaries, strict=True))
        answer = f"{members.too_small_words(analysis, small)} The {study.outcomes.rate} is {', and '.join(ranges)}."
        headline = Headline("Too early to say", "", answer)
    else:
        answer, headline = _ranked(study, names, summaries, rows, values)

    marks: list[Mark] = []
    for index, (name, summary) in enumerate(zip(names, summaries, strict=True)):
        marks += densities.belief_marks(
            name, "posterior" if index == 0 else 1, summary.belief, summary.pieces, flags=summary.flags()[:1]
        )
    axes = (
        densities.rate_axis(study.outcomes, *posteriors),
        densities.density_axis(max(map(densities.peak, posteriors))),
    )
    unused = members.unused_prior_words(study, pair)
    return Finding(
        sentences(reversal.lead, answer, unused),
        members.pair_basis(
            analysis,
            pair,
            members.models_words(pair),
            members.priors_words(study, pair),
            f"{interval_name(study.interval)}s",
        ),
        Table(("", *names), tuple(rows)),
        Figure(*axes, tuple(marks)),
        values=lambda: values | reversal.values,
        headline=reversal.headline or headline.followed_by(unused),
        offers=reversal.offers + model_offers(*pair),
    )


def _ranked(
    study: Study, names: list[str], summaries: list[Summary], rows: list[Row], values: dict[str, Any]
) -> tuple[str, Headline]:
    """The answer. The numbers behind it are added to `rows` and `values`."""
    direction, margin, rate = control_group.direction(study), study.settings.comparison.margin, study.outcomes.rate
    # From here on, the first is better when the gap is positive.
    ahead, behind = (each.belief for each in (summaries[::-1] if direction == "lower" else summaries))
    gap, better = Difference(ahead, behind), [chance_ahead(ahead, behind), chance_ahead(behind, ahead)]
    winner = int(better[1] > better[0])
    first, second, word = (
        f"“{names[winner]}”",
        f"“{names[1 - winner]}”",
        "higher" if direction == "neither" else "better",
    )
    claim = (
        f"has a higher {rate} than {second}"
        if word == "higher"
        else f"is better than {second}, with a {direction} {rate},"
    )
    lead, answer = f"The chance that {first} {claim} is {chance_words(better[winner])}.", ""
    if (tie := gap.atoms().get(0.0, 0)) > 0.0005:
        answer += f" That they are exactly equal: {chance_words(off_the_edges(tie) if any(better) else 1)}."
    rows.append((f"Chance that it is {word}", *map(Chance, better)))
    values["chance_better"] = better
    if margin:
        values["chance_by_margin"] = clearly = [
            chance_ahead(ahead, behind, margin),
            chance_ahead(behind, ahead, margin),
        ]
        name = f"{word} by the margin" if margin > 0 else control_group.margin_words(margin, direction)
        rows.append((name.capitalize(), *map(Chance, clearly)))
    if margin > 0:
        answer += f" That it is {word} by more than {percentage_points(margin)}: {chance_words(clearly[winner])}."
    values["expected_loss"] = losses = gap.expected_losses()
    if direction != "neither":
        formats = [each.format for each in summaries]
        digits = RateFormat(max(each.decimals for each in formats) + 1, all(each.in_ppm for each in formats))
        shown = (off_the_edges(loss) if rival else 0 for loss, rival in zip(losses, better[::-1], strict=True))
        rows.append(("Average cost of choosing it (expected loss)", *(Gap(loss, digits) for loss in shown)))
    rates = " and ".join(f"{each.estimate_words()} in “{name}”" for name, each in zip(names, summaries, strict=True))
    if margin < 0:
        doubted = control_group.doubted(study, names, winner)
        claim = f"“{names[doubted]}” is {control_group.margin_words(margin, direction)} than “{names[1 - doubted]}”"
        said = f"{sureness(clearly[doubted])} The {rate} is {rates}."
        headline = Headline(chance_cell(clearly[doubted]), f"chance that {claim}", said)
        return f"The chance that {claim} is {chance_words(clearly[doubted])}. {lead}{answer}", headline
    said = f"{sureness(better[winner])} The {rate} is {rates}.{answer}"
    return f"{lead}{answer} The {rate} is {rates}.", Headline(
        chance_cell(better[winner]), f"chance that {first} is {word}", said
    )


def result(analysis: Analysis) -> dict[str, Distribution]:
    return members.results(chosen(analysis))


def pickers(study: Study) -> tuple[Input, ...]:
    if len(names := control_group.group_names(study)) < 2:
        return ()
    (first, second), options = _chosen_names(study), group_options(tuple(names))
    return (
        Choice("first", "", first, "First group", options=options),
        Choice("second", "and", second, spoken="Second group", options=options),
    )


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study = analysis.study
    margin = control_group.margin_input(study.settings.comparison.margin)
    return (
        (*own, control_group.better_input(study), margin, *members.prior_inputs(study))
        if (own := pickers(study))
        else ()
    )


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    if name not in ("first", "second"):
        return None
    first, second = _chosen_names(analysis.study)
    # Picking the other one's group swaps the two.
    pair = (
        (value, first if value == second else second)
        if name == "first"
        else (second if value == first else first, value)
    )
    return analysis.study.with_settings("comparison", pair=pair)
