"""A region of practical equivalence around the tested value."""

from typing import Any

from msgspec.structs import replace

from betadesk.core import Interval
from betadesk.findings.cells import Chance
from betadesk.findings.figure import Figure
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import Input, moved_end, rounded, span_inputs
from betadesk.findings.shown_numbers import chance_cell, chance_words, percent, sentences
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis, rate_name
from betadesk.questions.common.chances import span_chances, span_values, sureness
from betadesk.questions.common.needs import need_posterior, need_trials
from betadesk.questions.common.summary import Summary, interval_heading
from betadesk.questions.testing import hypotheses, lot
from betadesk.study.analysis import Analysis
from betadesk.study.study import Study

_VERDICTS = {
    "equal": "lies wholly inside it: the rate is practically equal",
    "different": "lies wholly outside it: the rate is practically different",
    "undecided": "lies partly inside it and partly outside: undecided",
}
_PLAIN_VERDICTS = {
    "equal": "Close enough: you can be {} sure that the rate is in that range.",
    "different": "Not close enough: you can be {} sure that the rate is outside that range.",
    "undecided": "It is not settled: the most plausible {} of rates (filled in) lie partly in that range.",
}


def _region(study: Study) -> Interval:
    settings = study.settings.test
    half_width = 0.1 * min(settings.value, 1 - settings.value)
    return settings.region or (rounded(settings.value - half_width, 12), rounded(settings.value + half_width, 12))


def find(analysis: Analysis) -> Finding:
    need_trials(analysis)
    study = analysis.study
    if analysis.lot_size:
        return lot.against_region(analysis, _region(study))
    settings, (low, high) = replace(study.interval, kind="hdi"), _region(study)
    posterior = Summary.of(need_posterior(analysis), settings, analysis.varies).beside({low, high} - {0, 1})
    if all(low <= start and end <= high for start, end in posterior.pieces):
        verdict = "equal"
    else:
        verdict = "different" if all(end < low or start > high for start, end in posterior.pieces) else "undecided"

    beliefs = {"Prior": analysis.belief, "Posterior": posterior.belief}
    chances = {name: span_chances(belief, low, high) for name, belief in beliefs.items() if belief.is_proper}
    names = f"Below {percent(low)}", f"{percent(low)} to {percent(high)}", f"Above {percent(high)}"
    rows = tuple(zip(names, *(map(Chance, column) for column in chances.values()), strict=True))
    interval_row = interval_heading(settings), *[""] * (len(chances) - 1), posterior.cells()[1]
    marks = densities.belief_marks(
        densities.POSTERIOR,
        "posterior",
        posterior.belief,
        posterior.pieces,
        f"The most plausible {percent(settings.level)}",
    )
    x = densities.rate_axis(study.outcomes, posterior.belief).taking_in(low, high)
    return Finding(
        f"The chance that the {rate_name(analysis)} is within {names[1]} is {chance_words(chances['Posterior'][1])}. "
        f"Set against that region, the {interval_heading(settings)} {_VERDICTS[verdict]}.",
        basis(analysis, "Region of practical equivalence"),
        Table(("Chance", *chances), (*rows, interval_row)),
        Figure(x, densities.density_axis(densities.peak(posterior.belief)), tuple(marks), span=(low, high)),
        headline=Headline(
            chance_cell(chances["Posterior"][1]),
            f"chance that it is within {names[1]}",
            sentences(
                sureness(chances["Posterior"][1]) if verdict == "undecided" else "",
                _PLAIN_VERDICTS[verdict].format(percent(settings.level)),
            ),
        ),
        values=lambda: {
            **span_values(chances["Posterior"]),
            "interval": posterior.pieces,
            "verdict": verdict,
        },
    )


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    start, end = span_inputs(_region(analysis.study))
    return replace(start, label="Close enough is from", tip="The region of practical equivalence"), end


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    if name not in ("from", "to"):
        return hypotheses.edit(analysis, name, value)
    return analysis.study.with_settings("test", region=moved_end(_region(analysis.study), name, value))
