"""Model averaging: the study's priors as one mixture, weighted by how well each foresaw the data."""

import math

from betadesk.core import Mixture
from betadesk.findings.figure import Figure, Mark
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import SIZE, Input, Number
from betadesk.findings.shown_numbers import from_log, listed, percent
from betadesk.questions.common import densities
from betadesk.questions.common.question import Needs, need_trials
from betadesk.questions.common.summary import NO_NUMBER, Summary, basis, interval_name, weight_cell
from betadesk.study.study import Study


def find(study: Study) -> Finding:
    need_trials(study)
    priors = [prior for prior in study.priors if prior.belief().is_proper]
    improper = [f"“{prior.name}”" for prior in study.priors if prior not in priors]
    left_out = f" Left out: {listed(improper)}, as an improper prior has no evidence to weigh." if improper else ""
    if len(priors) < 2:
        raise Needs(f"Averaging needs at least two priors. Add another with Priors ▸ Add a Prior.{left_out}")
    before = Mixture([prior.credence for prior in priors], [prior.belief() for prior in priors])
    after = before.update(study.counts)
    average = Summary.of(after, study.estimate)

    rows = []
    marks: list[Mark] = []
    for index, prior in enumerate(priors):
        evidence, posterior = prior.belief().log_evidence(study.counts), after.components[index]
        possible = evidence > -math.inf
        estimate = average.format.cell(posterior.mean()) if possible else NO_NUMBER
        rows.append((prior.name, weight_cell(before, index), from_log(evidence), weight_cell(after, index), estimate))
        marks += densities.belief_marks(prior.name, index, posterior) if possible else []
    rows.append(("Average", "", from_log(before.log_evidence(study.counts)), "", average.mean_cell()))
    marks += densities.belief_marks("Average", "posterior", after, average.pieces, interval_name(study.estimate))
    favourites = [
        f"“{prior.name}”"
        for prior, weight in zip(priors, after.weights, strict=True)
        if weight > max(after.weights) - 5e-4
    ]
    top = densities.shared_top([*after.components, after])
    return Finding(
        f"Averaged over your priors, the {study.outcomes.rate} is {average.mean_words()}. With "
        f"{percent(study.estimate.level)} probability it is {average.interval_words()}. "
        f"{listed(favourites)} now {'share' if len(favourites) > 1 else 'has'} the most weight.{left_out}",
        basis(study, f"Mean and {interval_name(study.estimate)}", prior=False),
        Table(("Prior", "Weight before", "Evidence", "Weight after", "Estimate"), tuple(rows)),
        Figure(densities.rate_axis(study.outcomes, after), densities.density_axis(top), tuple(marks)),
        values=lambda: {"mean": average.mean, "interval": average.pieces, "weights": list(map(float, after.weights))},
    )


def inputs(study: Study) -> tuple[Input, ...]:
    tip = "This prior's weight before the data, relative to the others."
    return tuple(
        Number(f"credence {index}", prior.name[:20], prior.credence, tip, quantity=SIZE)
        for index, prior in enumerate(study.priors)
        if len(study.priors) > 1 and prior.belief().is_proper
    )
