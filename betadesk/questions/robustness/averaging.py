"""Model averaging: the study's priors as one mixture, weighted by how well each foresaw the data."""

import math
from typing import Any

from msgspec.structs import replace

from betadesk.core import Distribution, Mixture
from betadesk.findings.cells import Chance, Logarithm
from betadesk.findings.figure import Mark
from betadesk.findings.finding import Finding, Row, Table
from betadesk.findings.inputs import SIZE, Input, Number, more_settings
from betadesk.findings.shown_numbers import listed, rough_chance
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis
from betadesk.questions.common.chances import shares
from betadesk.questions.common.needs import ADD_PRIOR, Needs, need_trials
from betadesk.questions.common.summary import estimate_headline, estimate_sentences, summarise, summary_name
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
    for index, prior in enumerate(priors):
        estimate = None
        if logs[index] > -math.inf:
            own = summarise(analysis, analysis.posterior_under(prior.belief()))
            estimate = own._replace(format=average.format).cells()[0]
            marks += own.whiskers(index, len(priors) - index)
        rows.append((prior.name, Chance(before[index]), Logarithm(logs[index]), Chance(after[index]), estimate))
    rows.append(("Average", "", Logarithm(analysis.log_evidence(mixture)), "", average.cells()[0]))
    marks += average.whiskers("posterior", 0)
    names = [f"{rough_chance(weight)} × {prior.name}" for prior, weight in zip(priors, after, strict=True)]

    favourites = [f"“{prior.name}”" for prior, weight in zip(priors, after, strict=True) if weight > max(after) - 5e-4]
    favourite = f"{listed(favourites)} now {'share' if len(favourites) > 1 else 'has'} the most weight.{left_out}"
    return Finding(
        f"{estimate_sentences(analysis, average, 'Averaged over your priors, the')} {favourite}",
        basis(analysis, summary_name(analysis), prior=False),
        Table(("Prior", "Weight before", "Chance it gave to these data", "Weight after", "Estimate"), tuple(rows)),
        densities.forest(study.outcomes, [*names, "= the blend"], marks),
        headline=estimate_headline(
            analysis,
            average,
            f"{listed(favourites)} foresaw the trials best, and so had the most say.{left_out}"
            if len({prior.credence for prior in priors}) == 1
            else favourite,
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
    fold = replace(more_settings(len({each.credence for each in priors}) > 1), label="Say beforehand")
    weights = tuple(Number(f"credence {each.id}", each.name[:20], each.credence, tip, quantity=SIZE) for each in priors)
    return (fold, *weights) if weights else ()


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    if not name.startswith("credence "):
        return None
    priors = (
        replace(each, credence=value) if name == f"credence {each.id}" else each for each in analysis.study.priors
    )
    return replace(analysis.study, priors=tuple(priors))
