"""A region of practical equivalence around the tested value."""

from msgspec.structs import replace

from betadesk.core import Interval
from betadesk.findings.figure import Figure
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import Input, rounded, span_inputs
from betadesk.findings.shown_numbers import chance_cell, chance_words, percent
from betadesk.questions.common import densities
from betadesk.questions.common.question import need_posterior, need_trials
from betadesk.questions.common.summary import Summary, basis, interval_heading, interval_name, span_chances
from betadesk.study.study import Study


def region(study: Study) -> Interval:
    value = study.test.value
    half_width = 0.1 * min(value, 1 - value)
    return study.test.region or (rounded(value - half_width, 12), rounded(value + half_width, 12))


def find(study: Study) -> Finding:
    need_trials(study)
    settings, (low, high) = replace(study.estimate, kind="hdi"), region(study)
    posterior = Summary.of(need_posterior(study), settings)
    if all(low <= start and end <= high for start, end in posterior.pieces):
        verdict = "lies wholly inside it: the rate is practically equal"
    elif all(end < low or start > high for start, end in posterior.pieces):
        verdict = "lies wholly outside it: the rate is practically different"
    else:
        verdict = "lies partly inside it and partly outside: undecided"
    beliefs = {"Prior": study.prior.belief(), "Posterior": posterior.belief}
    chances = {name: span_chances(belief, low, high) for name, belief in beliefs.items() if belief.is_proper}
    names = f"Below {percent(low)}", f"{percent(low)} to {percent(high)}", f"Above {percent(high)}"
    rows = tuple(zip(names, *(map(chance_cell, column) for column in chances.values()), strict=True))
    interval_row = interval_heading(settings), *[""] * (len(chances) - 1), posterior.interval_cell()
    marks = densities.belief_marks(
        "Posterior", "posterior", posterior.belief, posterior.pieces, interval_name(settings)
    )
    x = densities.rate_axis(study.outcomes, posterior.belief)
    x = replace(x, low=min(x.low, low), high=max(x.high, high))
    return Finding(
        f"The chance that the {study.outcomes.rate} is within {names[1]} is {chance_words(chances['Posterior'][1])}. "
        f"Set against that region, the {interval_heading(settings)} {verdict}.",
        basis(study, "Region of practical equivalence"),
        Table(("Chance", *chances), (*rows, interval_row)),
        Figure(x, densities.density_axis(densities.peak(posterior.belief)), tuple(marks), span=(low, high)),
        values=lambda: dict(zip(("below", "inside", "above"), chances["Posterior"], strict=True)),
    )


def inputs(study: Study) -> tuple[Input, ...]:
    start, end = span_inputs(region(study))
    return replace(start, label="Rates that count as equal: from", tip="The region of practical equivalence"), end
