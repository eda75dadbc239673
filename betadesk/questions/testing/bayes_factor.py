"""The point null against the prior."""

from msgspec.structs import replace

from betadesk.core.hypotheses import support_interval
from betadesk.findings.figure import Figure, Mark, Rule, Style, Whiskers
from betadesk.findings.finding import Finding
from betadesk.findings.inputs import Input
from betadesk.findings.shown_numbers import RateFormat, percent, plain
from betadesk.questions.common import densities
from betadesk.questions.common.summary import basis
from betadesk.questions.testing import hypotheses
from betadesk.study.study import Study


def find(study: Study) -> Finding:
    null, alternative = hypotheses.null_and_alternative(study)
    log_factor, answer, table = hypotheses.compared(study, null, alternative)
    value, posterior = study.test.value, alternative.belief.update(study.counts)
    support = support_interval(study.prior.belief(), study.counts)
    support_row = "Support interval", "", " to ".join(map(RateFormat.of(study.posterior()).cell, support))

    # The Savage–Dickey ratio: the Bayes factor is also the ratio of the two heights at the tested value.
    marks: list[Mark] = [Rule(f"H₀: {percent(value)}", "guide", value)]
    styles: dict[str, Style] = {"Prior": "prior", "Posterior": "posterior"}
    for (name, style), belief in zip(styles.items(), (alternative.belief, posterior), strict=True):
        marks += densities.belief_marks(f"{name} under H₁", style, belief)
        if densities.peak(belief):
            height = densities.density_at(belief, value)
            marks.append(
                Whiskers(f"At H₀: {plain(height, 3) if height > 1e-4 else '< 0.0001'}", style, height, value, ())
            )
    x = densities.rate_axis(study.outcomes, posterior)
    x = replace(x, low=min(x.low, value), high=max(x.high, value))
    top = densities.shared_top([alternative.belief, posterior])
    cut = "" if study.test.side == "either" else f", with the prior cut to rates {study.test.side} {percent(value)}"
    return Finding(
        answer,
        basis(study, f"{'Two' if study.test.side == 'either' else 'One'}-sided{cut}"),
        replace(table, rows=(*table.rows, support_row)),
        Figure(x, densities.density_axis(top), tuple(marks)),
        values=lambda: {"log_bf10": log_factor, "support_interval": support},
    )


def inputs(study: Study) -> tuple[Input, ...]:
    return *hypotheses.hypothesis_inputs(study), hypotheses.odds_input(study), *hypotheses.remedy_inputs(study)
