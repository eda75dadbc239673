"""Two of the study's priors against each other."""

from typing import Any

from betadesk.findings.cells import Logarithm
from betadesk.findings.figure import Figure
from betadesk.findings.finding import Finding, Row, Table
from betadesk.findings.inputs import Input, choice
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis
from betadesk.questions.common.evidence import factor_headline, need_prior_with_evidence
from betadesk.questions.common.needs import ADD_PRIOR, Needs, need_trials
from betadesk.questions.testing import hypotheses
from betadesk.study.analysis import Analysis
from betadesk.study.priors.prior import Prior
from betadesk.study.study import Study


def _chosen(study: Study) -> tuple[Prior, Prior]:
    first, second = map(study.prior_with, study.settings.test.rivals)
    return first or study.priors[0], second or study.priors[-1]


def find(analysis: Analysis) -> Finding:
    study = analysis.study
    if len(study.priors) < 2:
        raise Needs("This sets two starting beliefs (priors) against each other, and you have one.", ADD_PRIOR)
    need_trials(analysis)
    priors = _chosen(study)
    if priors[0] is priors[1]:
        raise Needs("Pick two different priors.")
    null, alternative = (
        hypotheses.Hypothesis(f"“{each.name}”", each.belief(), is_open=each.is_vague) for each in priors
    )
    for each in (null, alternative):
        need_prior_with_evidence(each.belief)
    contest = hypotheses.contest(analysis, null, alternative)

    marks = densities.belief_marks(densities.LIKELIHOOD, "likelihood", analysis.likelihood)
    for index, prior in enumerate(priors):
        marks += densities.belief_marks(prior.name, index, prior.belief())
    beliefs = [null.belief, alternative.belief, analysis.likelihood]
    axes = densities.rate_axis(study.outcomes, *beliefs), densities.density_axis(densities.shared_top(beliefs))
    before, after = hypotheses.chances_before_and_after(analysis, contest)
    rows: tuple[Row, ...] = (
        ("Chance it gave to these data", *map(Logarithm, contest.log_evidences)),
        ("Times as good a fit (Bayes factor)", *hypotheses.factor_cells(contest.log_factor)),
        ("Probability before", *before),
        ("Probability after", *after),
    )
    return Finding(
        contest.words,
        basis(analysis, *(f"{prior.name}: {prior.words()}" for prior in priors), prior=False),
        Table(("", f"{null.words} (H₀)", f"{alternative.words} (H₁)"), rows),
        Figure(*axes, tuple(marks)),
        headline=None
        if contest.both_fit_badly
        else factor_headline(contest.log_factor, null.words, alternative.words, contest.shift),
        values=lambda: {"log_bf10": contest.log_factor, "both_fit_badly": contest.both_fit_badly},
    )


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study = analysis.study
    if len(study.priors) < 2:
        return ()
    names, (first, second) = {prior.id: prior.name for prior in study.priors}, _chosen(study)
    return (
        choice("first", "Set", first.id, names, "The first hypothesis", "H₀"),
        choice("second", "against", second.id, names, "The second hypothesis", "H₁"),
        hypotheses.odds_input(analysis),
    )


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    if name not in ("first", "second"):
        return None
    first, second = (prior.id for prior in _chosen(analysis.study))
    return analysis.study.with_settings("test", rivals=(value, second) if name == "first" else (first, value))
