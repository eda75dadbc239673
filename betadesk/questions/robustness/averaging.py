"""Model averaging: the study's priors as one mixture, weighted by how well each foresaw the data."""

import math
from typing import Any

from msgspec.structs import replace

from betadesk.core import Distribution, Mixture
from betadesk.findings.cells import Chance, Logarithm
from betadesk.findings.figure import Figure, Mark
from betadesk.findings.finding import Finding, Row, Table
from betadesk.findings.inputs import SIZE, Input, Number
from betadesk.findings.shown_numbers import listed, rough_chance
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis
from betadesk.questions.common.chances import shares
from betadesk.questions.common.question import ADD_PRIOR, Needs, need_trials
from betadesk.questions.common.summary import (
    estimate_headline,
    estimate_sentences,
    interval_name,
    summarise,
    summary_name,
)
from betadesk.study.analysis import Analysis
from betadesk.study.priors.prior import Prior
from betadesk.study.study import Study


def _proper_priors(analysis: Analysis) -> list[Prior]:
    return [prior for prior in analysis.study.priors if prior.belief().is_proper]


def _mixture(priors: list[Prior]) -> Mixture:
    return Mixture([prior.credence for prior in priors], [prior.belief() for prior in priors])


def find(analysis: Analysis) -> Finding:
    need_trials(analysis)
    study, priors = analysis.study, _proper_priors(analysis)
    improper = [f"“{prior.name}”" for prior in study.priors if prior not in priors]
    left_out = f" Left out: {listed(improper)}, as an improper prior has no evidence to weigh." if improper else ""
    if len(priors) < 2:
        raise Needs(f"This blends two or more starting beliefs (priors), and you have one.{left_out}", ADD_PRIOR)
    mixture = _mixture(priors)
    average = summarise(analysis, analysis.posterior_under(mixture))
    logs = [analysis.log_evidence(prior.belief()) for prior in priors]
    before, after = shares(mixture.weights), shares(mixture.weights, logs)

    rows: list[Row] = []
    marks: list[Mark] = []
    posteriors = []
    for index, prior in enumerate(priors):
        estimate = None
        if logs[index] > -math.inf:
            posteriors.append(analysis.posterior_under(prior.belief()))
            estimate = summarise(analysis, posteriors[-1])._replace(format=average.format).cells()[0]
            marks += densities.belief_marks(prior.name, index, posteriors[-1])
        rows.append((prior.name, Chance(before[index]), Logarithm(logs[index]), Chance(after[index]), estimate))
    rows.append(("Average", "", Logarithm(analysis.log_evidence(mixture)), "", average.cells()[0]))
    marks += densities.belief_marks(
        "Average", "posterior", average.belief, average.pieces, interval_name(study.interval), average.flags()
    )

    favourites = [f"“{prior.name}”" for prior, weight in zip(priors, after, strict=True) if weight > max(after) - 5e-4]
    favourite = f"{listed(favourites)} now {'share' if len(favourites) > 1 else 'has'} the most weight.{left_out}"
    says = ", ".join(f"“{prior.name}” {rough_chance(weight)}" for prior, weight in zip(priors, after, strict=True))
    top = densities.shared_top([*posteriors, average.belief])
    return Finding(
        f"{estimate_sentences(analysis, average, 'Averaged over your priors, the')} {favourite}",
        basis(analysis, summary_name(analysis), prior=False),
        Table(("Prior", "Weight before", "Chance it gave to these data", "Weight after", "Estimate"), tuple(rows)),
        Figure(densities.rate_axis(study.outcomes, average.belief), densities.density_axis(top), tuple(marks)),
        headline=estimate_headline(
            analysis,
            average,
            f"How likely each is now: {says}.{left_out}",
            when="with your priors blended",
        ),
        values=lambda: average.values() | {"mean": average.belief.mean(), "weights": after},
    )


def result(analysis: Analysis) -> dict[str, Distribution]:
    priors = _proper_priors(analysis)
    return {"Earlier average": analysis.predictive_rate_under(_mixture(priors) if priors else analysis.belief)}


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    tip = "This prior's weight before the data, relative to the others."
    priors = _proper_priors(analysis) if len(analysis.study.priors) > 1 else []
    return tuple(Number(f"credence {each.id}", each.name[:20], each.credence, tip, quantity=SIZE) for each in priors)


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    if not name.startswith("credence "):
        return None
    priors = (
        replace(each, credence=value) if name == f"credence {each.id}" else each for each in analysis.study.priors
    )
    return replace(analysis.study, priors=tuple(priors))
