"""Two of the study's priors against each other."""

from betadesk.core import Beta
from betadesk.findings.figure import Figure
from betadesk.findings.finding import Finding
from betadesk.findings.inputs import Input, choice
from betadesk.questions.common import densities
from betadesk.questions.common.question import Needs, need_trials
from betadesk.questions.common.summary import basis
from betadesk.questions.testing import hypotheses
from betadesk.study.priors.prior import Prior
from betadesk.study.study import Study


def chosen(study: Study) -> tuple[Prior, Prior]:
    first, second = study.test.rivals
    return study.priors[study.prior_index(first, 0)], study.priors[study.prior_index(second, -1)]


def find(study: Study) -> Finding:
    if len(study.priors) < 2:
        raise Needs("This needs two priors. Add another with Priors ▸ Add a Prior. Each can be one exact value.")
    need_trials(study)
    priors = chosen(study)
    if priors[0] is priors[1]:
        raise Needs("Pick two different priors.")
    null, alternative = (hypotheses.Hypothesis(f"“{prior.name}”", prior.belief()) for prior in priors)
    for each in (null, alternative):
        hypotheses.need_prior_with_evidence(each.belief)
    log_factor, answer, table = hypotheses.compared(study, null, alternative)
    likelihood = Beta(1, 1).update(study.counts)
    marks = densities.belief_marks(densities.LIKELIHOOD, "likelihood", likelihood)
    for index, prior in enumerate(priors):
        marks += densities.belief_marks(f"H{'₀₁'[index]}: {prior.name}", index, prior.belief())
    beliefs = [null.belief, alternative.belief, likelihood]
    return Finding(
        answer,
        basis(study, *(f"{prior.name}: {prior.words()}" for prior in priors), prior=False),
        table,
        Figure(
            densities.rate_axis(study.outcomes, *beliefs),
            densities.density_axis(densities.shared_top(beliefs)),
            (*marks,),
        ),
        values=lambda: {"log_bf10": log_factor},
    )


def inputs(study: Study) -> tuple[Input, ...]:
    if len(study.priors) < 2:
        return ()
    names = {prior.name: prior.name for prior in study.priors}
    first, second = chosen(study)
    return (
        choice("first", "H₀", first.name, names, "The first hypothesis"),
        choice("second", "H₁", second.name, names, "The second hypothesis"),
        hypotheses.odds_input(study),
    )
