"""What is the rate, and how sure can I be?"""

import math
from typing import Any

from betadesk.core import Beta, Counts, Distribution, Interval, Mixture, Point, information
from betadesk.findings.figure import Figure, Mark
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import (
    INNER_RATE,
    Choice,
    Input,
    Number,
    Option,
    Toggle,
    moved_end,
    rounded_to_step,
    span_inputs,
)
from betadesk.findings.shown_numbers import chance_cell, chance_words, listed, percent
from betadesk.questions.common import densities
from betadesk.questions.common.question import Question, View
from betadesk.questions.common.summary import (
    NO_NUMBER,
    Summary,
    basis,
    honest,
    honest_chance,
    interval_heading,
    interval_name,
    span_chances,
    weight_cell,
)
from betadesk.questions.workings import workings
from betadesk.study.study import Study

_SURPRISING = 0.002
_TIMES_LESS_LIKELY = 10
_KINDS = (
    Option("central", "Central", "Leaves the same probability below it and above it."),
    Option("hdi", "Highest density", "The shortest set of rates that holds this probability (HDI)."),
)


def find(study: Study) -> Finding:
    prior = Summary.of(study.prior.belief(), study.estimate)
    posterior = Summary.of(study.posterior(), study.estimate) if study.counts.trials else prior
    sentences = _answer(study, posterior), _span_sentence(study, posterior), _surprise(study, prior.belief)
    return Finding(
        answer=" ".join(filter(None, sentences)),
        basis=basis(study, f"Mean and {interval_name(study.estimate)}"),
        table=_table(study, prior, posterior),
        figure=_figure(study, prior.belief, posterior),
        workings=lambda: workings(study),
        values=lambda: {
            "level": study.estimate.level,
            "interval_kind": study.estimate.kind,
            "prior": _values(study, prior) | {"described": study.prior_words()},
            "posterior": _values(study, posterior),
        },
    )


def _answer(study: Study, posterior: Summary) -> str:
    outcomes, belief = study.outcomes, posterior.belief
    if posterior.mean is None:
        return "The Haldane prior says nothing until there are trials."
    if not belief.is_proper:
        absent = outcomes.failure if posterior.mean else outcomes.success
        return (
            f"The estimate of the {outcomes.rate} is {percent(posterior.mean)}, as a limit. There is no interval: "
            f"the Haldane prior gives a proper posterior only once there is also a “{absent}”."
        )
    if set(belief.possibilities()) == {Point(belief.mean())}:
        return f"The {outcomes.rate} is {percent(belief.mean())}: the prior leaves no other possibility."
    opening = "The" if study.counts.trials else "Going by the prior alone, the"
    at_least = "at least " if belief.atoms() else ""
    return (
        f"{opening} {outcomes.rate} is {posterior.mean_words()}. "
        f"With {at_least}{percent(study.estimate.level)} probability it is {posterior.interval_words()}."
    )


def _span_sentence(study: Study, posterior: Summary) -> str:
    span = study.estimate.span
    if not span or not posterior.belief.is_proper:
        return ""
    below, inside, above = map(chance_words, span_chances(posterior.belief, *span))
    others = [f"lower: {below}"] * (span[0] > 0) + [f"higher: {above}"] * (span[1] < 1)
    rest = f" That it is {'; '.join(others)}." if others else ""
    return f"The chance that it is {percent(span[0])} to {percent(span[1])} is {inside}.{rest}"


def _surprise(study: Study, prior: Distribution) -> str:
    counts = study.counts
    if not (counts.trials and prior.is_proper and information.is_surprising(prior, counts, _SURPRISING)):
        return ""
    # Under a vague prior a count at the very edge is extreme, but no less likely than any other.
    usual = (Counts(round(leaf.mean() * counts.trials), counts.trials) for _, leaf in prior.leaves())
    if prior.log_evidence(counts) > max(map(prior.log_evidence, usual)) - math.log(_TIMES_LESS_LIKELY):
        return ""
    return "These data would have been very surprising under your prior: see the Robustness tab."


def _column(study: Study, summary: Summary) -> list[str]:
    belief, cell, span = summary.belief, summary.format.cell, study.estimate.span
    if not belief.is_proper:
        return [summary.mean_cell(), *[NO_NUMBER] * (7 if span else 4)]
    return [
        summary.mean_cell(),
        cell(honest(belief, belief.median())),
        listed([cell(mode) for mode in belief.modes()]) or "none (flat)",
        cell(belief.sd()),
        summary.interval_cell(),
        *(map(chance_cell, span_chances(belief, *span)) if span else ()),
    ]


def _table(study: Study, prior: Summary, posterior: Summary) -> Table:
    counts, span = study.counts, study.estimate.span
    names = ["Mean", "Median", "Mode", "SD", interval_heading(study.estimate)]
    if span:
        low, high = map(percent, span)
        names += (f"Chance below {low}", f"Chance of {low} to {high}", f"Chance above {high}")
    summaries = (prior, posterior) if counts.trials else (prior,)
    rows = list(zip(names, *(_column(study, summary) for summary in summaries), strict=True))
    rows += _weight_rows(study, [summary.belief for summary in summaries])
    if not counts.trials:
        return Table(("", "Prior"), tuple(rows))
    proportion = posterior.format.cell(counts.successes / counts.trials)
    return Table(("", "Prior", "Posterior", "Observed"), ((*rows[0], proportion), *((*row, "") for row in rows[1:])))


def _weight_rows(study: Study, beliefs: list[Distribution]) -> list[tuple[str, ...]]:
    """What each part of a mixture, and each single value, weighs before and after the data."""
    rows: list[tuple[str, ...]] = []
    if study.prior.is_mixed:
        mixtures = [belief for belief in beliefs if isinstance(belief, Mixture)]
        for index in range(len(mixtures[0].components)):
            name = f"Weight of part {index + 1}" if index < len(study.prior.parts) else "Weight of “I may be wrong”"
            rows.append((name, *(weight_cell(mixture, index) for mixture in mixtures)))
    for value in beliefs[0].atoms():
        chances = (honest_chance(each, each.mass_between(value, value), value, value, closed=True) for each in beliefs)
        rows.append((f"Chance of exactly {percent(value)}", *map(chance_cell, chances)))
    return rows


def _figure(study: Study, prior: Distribution, posterior: Summary) -> Figure:
    counts = study.counts
    shade = posterior.pieces, interval_name(study.estimate)
    beliefs = {"Prior": prior}
    marks: list[Mark] = []
    if prior.is_proper:
        marks += densities.belief_marks("Prior", "prior", prior, *(() if counts.trials else shade))
    if counts.trials:
        beliefs |= {"Likelihood": Beta(1, 1).update(counts), "Posterior": posterior.belief}
        marks += densities.belief_marks(densities.LIKELIHOOD, "likelihood", beliefs["Likelihood"])
        if posterior.belief.is_proper:
            marks += densities.belief_marks("Posterior", "posterior", posterior.belief, *shade)
    drawn = {name: belief for name, belief in beliefs.items() if belief.is_proper}
    main = list(drawn.values())[-1:]
    draggable = isinstance(prior, Beta) and prior.is_proper and not study.prior.parts[0].bounds
    return Figure(
        densities.rate_axis(study.outcomes, *main),
        densities.density_axis(densities.shared_top(list(drawn.values()))),
        tuple(marks),
        span=study.estimate.span,
        handle=(prior.mean(), densities.density_at(prior, prior.mean())) if draggable else None,
        readout=lambda rate: densities.readout(rate, drawn, posterior.format),
    )


def _values(study: Study, summary: Summary) -> dict[str, Any]:
    belief = summary.belief
    values: dict[str, Any] = {"mean": summary.mean, "interval": summary.pieces}
    if belief.is_proper:
        values |= {"median": belief.median(), "modes": belief.modes(), "sd": belief.sd()}
        if span := study.estimate.span:
            values |= dict(zip(("below", "inside", "above"), span_chances(belief, *span), strict=True))
    if isinstance(belief, Beta):
        values |= {"alpha": belief.alpha, "beta": belief.beta}
    return values


def _inputs(study: Study) -> tuple[Input, ...]:
    settings = study.estimate
    level = "The probability that the interval holds the true rate."
    inputs: tuple[Input, ...] = (
        Number("level", "Interval", settings.level, level, quantity=INNER_RATE),
        Choice("kind", "", settings.kind, "Kind of interval", options=_KINDS),
        Toggle("spanned", "Chance of a range", bool(settings.span), "Type its ends, or drag them on the plot."),
    )
    return inputs + (span_inputs(settings.span) if settings.span else ())


def _edit(study: Study, name: str, value: Any) -> Study | None:
    if name == "spanned":
        return study.with_settings("estimate", span=_first_span(study) if value else None)
    if name in ("from", "to"):
        return study.with_settings("estimate", span=moved_end(study.estimate.span or (0, 1), name, value))
    return None


def _first_span(study: Study) -> Interval:
    """A range that is in view and worth looking at."""
    figure = ESTIMATE.ask(study).figure
    low, high = (figure.x.low, figure.x.high) if figure else (0, 1)
    width = high - low
    return rounded_to_step(low + 0.4 * width, width / 30), rounded_to_step(low + 0.6 * width, width / 30)


ESTIMATE = Question(
    "estimate",
    "Estimate",
    "What is the rate, and how sure can I be?",
    {"": View("", find, _inputs)},
    _edit,
    is_quick=True,
)
