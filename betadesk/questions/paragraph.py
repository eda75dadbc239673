"""The result as a paragraph for a paper."""

from betadesk import __version__
from betadesk.core import ContradictionError
from betadesk.findings.shown_numbers import counted, from_log, percent
from betadesk.questions.common.question import Needs
from betadesk.questions.common.summary import Summary, asides, interval_name, scope
from betadesk.questions.testing import hypotheses
from betadesk.study.study import Study


def paragraph(study: Study, with_test: bool) -> str:
    study = study.in_view()
    counts = study.counts
    share = f", or {percent(counts.successes / counts.trials, 3)}" if counts.trials else ""
    sentences = [
        f"The outcome was “{study.outcomes.success}” in {counts.successes:,} of {counted(counts.trials, 'trial')}"
        f"{share}{scope(study)}{asides(study)}.",
        f"The rate was estimated with a binomial likelihood and this prior: {study.prior.words()}.",
        _estimate(study),
        _test(study) if with_test else "",
        f"The analysis was done with BetaDesk {__version__}.",
    ]
    return " ".join(filter(None, sentences))


def _estimate(study: Study) -> str:
    try:
        posterior = Summary.of(study.posterior(), study.estimate)
    except ContradictionError:
        return "The data are impossible under this prior, so there is no posterior."
    if not posterior.pieces:
        limit = "" if posterior.mean is None else f" The limiting estimate was {posterior.mean_cell()}."
        return f"The posterior was improper, so there is no interval.{limit}"
    kind = interval_name(study.estimate).replace("interval", "credible interval")
    return f"The posterior mean was {posterior.mean_cell()} ({kind}: {posterior.interval_cell()})."


def _test(study: Study) -> str:
    try:
        null, alternative = hypotheses.null_and_alternative(study)
    except Needs:
        return ""
    log_factor = hypotheses.compared(study, null, alternative)[0]
    sides = "two-sided" if study.test.side == "either" else "one-sided, with the prior cut to that side"
    return (
        f"The Bayes factor for {alternative.words} against {null.words} ({sides}) was BF₁₀ = {from_log(log_factor)} "
        f"(BF₀₁ = {from_log(-log_factor)}), which is {hypotheses.label(log_factor)} evidence for "
        f"{alternative.words if log_factor > 0 else null.words}."
    )
