"""What is the rate, and how sure can I be?"""

import math
from typing import Any

from betadesk.core import Beta, Distribution, Mixture, information
from betadesk.study import densities
from betadesk.study.figure import Figure, Mark
from betadesk.study.finding import Finding, Table
from betadesk.study.inputs import INNER_RATE, RATE, Choice, Input, Number, Option, Toggle
from betadesk.study.question import Question
from betadesk.study.shown_numbers import chance_cell, chance_words, off_the_edges, percent
from betadesk.study.study import Study
from betadesk.study.summary import NO_NUMBER, Summary, basis, honest, honest_chance, interval_name

_SURPRISING = 0.002
_KINDS = (
    Option("central", "Central", "Leaves the same probability below it and above it."),
    Option("hdi", "Highest density", "The shortest set of rates that holds this probability (HDI)."),
)


def _find(study: Study) -> Finding:
    prior = Summary.of(study.prior.belief(), study.estimate)
    posterior = Summary.of(study.posterior(), study.estimate) if study.counts.trials else prior
    sentences = _answer(study, posterior), _span_sentence(study, posterior), _surprise(study, prior.belief)
    return Finding(
        answer=" ".join(filter(None, sentences)),
        basis=basis(study, f"Mean and {interval_name(study.estimate)}"),
        table=_table(study, prior, posterior),
        figure=_figure(study, prior.belief, posterior),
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
    if belief.sd() == 0 and len(belief.leaves()) == 1:
        return f"The {outcomes.rate} is {percent(belief.mean())}: the prior leaves no other possibility."
    opening = "The" if study.counts.trials else "Going by the prior alone, the"
    at_least = "at least " if densities.atoms(belief) else ""
    return (
        f"{opening} {outcomes.rate} is {posterior.mean_words()}. "
        f"With {at_least}{percent(study.estimate.level)} probability it is {posterior.interval_words()}."
    )


def _span_chances(belief: Distribution, low: float, high: float) -> tuple[float, float, float]:
    return (
        honest_chance(belief, belief.mass_below(low), -1, low),
        honest_chance(belief, belief.mass_between(low, high), low, high, closed=True),
        honest_chance(belief, belief.sf(high), high, 2),
    )


def _span_sentence(study: Study, posterior: Summary) -> str:
    span = study.estimate.span
    if not span or not posterior.belief.is_proper:
        return ""
    below, inside, above = map(chance_words, _span_chances(posterior.belief, *span))
    return f"The chance that it is {percent(span[0])} to {percent(span[1])} is {inside} (below {below}, above {above})."


def _surprise(study: Study, prior: Distribution) -> str:
    if study.counts.trials and prior.is_proper and information.surprise(prior, study.counts) < _SURPRISING:
        return "These data would have been very surprising under your prior: see the Robustness tab."
    return ""


def _column(study: Study, summary: Summary) -> list[str]:
    belief, cell, span = summary.belief, summary.format.cell, study.estimate.span
    if not belief.is_proper:
        return [summary.mean_cell(), *[NO_NUMBER] * (7 if span else 4)]
    return [
        summary.mean_cell(),
        cell(honest(belief, belief.median())),
        " and ".join(map(cell, belief.modes())) or "none (flat)",
        cell(belief.sd()),
        summary.interval_cell(),
        *(map(chance_cell, _span_chances(belief, *span)) if span else ()),
    ]


def _table(study: Study, prior: Summary, posterior: Summary) -> Table:
    counts, span = study.counts, study.estimate.span
    kind = "interval" if study.estimate.kind == "central" else "HDI"
    names = ["Mean", "Median", "Mode", "SD", f"{percent(study.estimate.level)} {kind}"]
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
    for value in densities.atoms(beliefs[0]):
        chances = (honest_chance(each, each.mass_between(value, value), value, value, closed=True) for each in beliefs)
        rows.append((f"Chance of exactly {percent(value)}", *map(chance_cell, chances)))
    return rows


def weight_cell(mixture: Mixture, index: int) -> str:
    possible = [log_weight > -math.inf for log_weight in mixture.log_weights]
    weight = float(mixture.weights[index])
    return chance_cell(off_the_edges(weight) if possible[index] and sum(possible) > 1 else weight)


def _figure(study: Study, prior: Distribution, posterior: Summary) -> Figure:
    counts = study.counts
    shade = posterior.pieces, interval_name(study.estimate)
    beliefs = {"Prior": prior}
    marks: list[Mark] = []
    if prior.is_proper:
        marks += densities.belief_marks("Prior", "prior", prior, *(() if counts.trials else shade))
    if counts.trials:
        beliefs |= {"Likelihood": Beta(1, 1).update(counts), "Posterior": posterior.belief}
        marks += densities.belief_marks("Likelihood (unit area)", "likelihood", beliefs["Likelihood"])
        if posterior.belief.is_proper:
            marks += densities.belief_marks("Posterior", "posterior", posterior.belief, *shade)
    drawn = {name: belief for name, belief in beliefs.items() if belief.is_proper}
    main = list(drawn.values())[-1:]

    # The other curves get room too, but not so much that they flatten the one that matters.
    peaks = [densities.peak(belief) for belief in drawn.values()] or [0]
    top = min(max(peaks), 2.5 * peaks[-1]) if peaks[-1] else max(peaks)
    draggable = isinstance(prior, Beta) and prior.is_proper and not study.prior.parts[0].bounds
    return Figure(
        densities.rate_axis(study.outcomes, *main),
        densities.density_axis(top),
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
            values |= dict(zip(("below", "inside", "above"), _span_chances(belief, *span), strict=True))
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
    if settings.span:
        low, high = settings.span
        inputs += (Number("from", "from", low, quantity=RATE), Number("to", "to", high, quantity=RATE))
    return inputs


def _edit(study: Study, name: str, value: Any) -> Study | None:
    low, high = study.estimate.span or (0, 1)
    match name:
        case "spanned":
            span = _first_span(study) if value else None
        # An end that passes the other takes it along, so that the two can be typed in either order.
        case "from":
            span = value, max(high, value)
        case "to":
            span = min(low, value), value
        case _:
            return None
    return study.with_settings("estimate", span=span)


def _first_span(study: Study) -> tuple[float, float]:
    """A range that is in view and worth looking at."""
    figure = ESTIMATE.ask(study).figure
    low, high = (figure.x.low, figure.x.high) if figure else (0, 1)
    decimals = 1 - math.floor(math.log10(high - low) + 0.5)
    return round(low + 0.4 * (high - low), decimals + 1), round(low + 0.6 * (high - low), decimals + 1)


ESTIMATE = Question("estimate", "Estimate", _find, _inputs, _edit)
