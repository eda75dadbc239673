"""The result as a paragraph for a paper."""

from betadesk import __version__
from betadesk.core import ContradictionError
from betadesk.findings.cells import precise_text_of
from betadesk.findings.shown_numbers import counted, from_log, percent, sentences
from betadesk.questions.common.basis import asides, filter_words, rate_name, scope
from betadesk.questions.common.question import Needs, need_support
from betadesk.questions.common.summary import interval_name, summarise
from betadesk.questions.sections import SECTIONS
from betadesk.questions.testing.hypotheses import alternative_words
from betadesk.study.analysis import Analysis, analyse
from betadesk.study.observing import TEST
from betadesk.study.study import Study


def paragraph(study: Study, with_test: bool) -> str:
    analysis = analyse(study, study.viewpoint.group)
    counts = analysis.counts
    share = f", or {percent(counts.successes / counts.trials, 3)}" if counts.trials else ""
    return sentences(
        f"The outcome was “{study.outcomes.success}” in {counts.successes:,} of {counted(counts.trials, 'trial')}"
        f"{share}{scope(analysis)}{asides(analysis.trials)}.",
        f"{filter_words(study)} were counted." if filter_words(study) else "",
        _unsupported(analysis) or sentences(_model(analysis), _estimate(analysis)),
        _test(analysis) if with_test else "",
        f"The analysis was done with BetaDesk {__version__}.",
    )


def _unsupported(analysis: Analysis) -> str:
    try:
        need_support(SECTIONS["estimate"].question.views[""], analysis)
    except Needs as need:
        return f"There is no estimate. {need}"
    return ""


def _model(analysis: Analysis) -> str:
    sample, prior = analysis.sample, analysis.prior.words()
    factor = f"Bayes factor against one rate: {from_log(sample.log_bf_varying or 0)}"
    if analysis.assay:
        return (
            f"The {rate_name(analysis)} was estimated, allowing for how the samples were tested "
            f"({TEST.words(analysis.study.observing)}), with this prior: {prior}."
        )
    if analysis.varies:
        return (
            f"Rates were allowed to vary {sample.between} ({factor}). The {rate_name(analysis)} was estimated with a "
            "hierarchical Beta-binomial model, a half-normal prior on the spread, and this prior on the average: "
            f"{prior}."
        )
    if analysis.lot_size:
        return (
            f"The trials were drawn from a lot of {analysis.lot_size:,}. Its rate was estimated with a hypergeometric "
            f"likelihood, and this prior on the chance of each item: {prior}."
        )
    return sentences(
        f"The rate was estimated with a binomial likelihood and this prior: {prior}.",
        f"One rate was assumed, although it varied {sample.between} ({factor})." if sample.looks_uneven else "",
    )


def _estimate(analysis: Analysis) -> str:
    try:
        posterior = summarise(analysis)
    except ContradictionError:
        return "The data are impossible under this prior, so there is no posterior."
    estimate, interval = map(precise_text_of, posterior.cells())
    if not posterior.pieces:
        limit = "" if posterior.estimate is None else f" The limiting estimate was {estimate}."
        return f"The posterior was improper, so there is no interval.{limit}"
    kind = interval_name(posterior.settings, "credible")
    return f"The posterior {'median' if analysis.varies else 'mean'} was {estimate} ({kind}: {interval})."


def _test(analysis: Analysis) -> str:
    finding = SECTIONS["test/value"].ask(analysis.study)
    if (log_factor := finding.values().get("log_bf10")) is None:
        return finding.answer if analysis.lot_size and finding.is_answered else ""
    factors = f"BF₁₀ = {from_log(log_factor)}, BF₀₁ = {from_log(-log_factor)}"
    return f"{finding.answer} ({factors}; {alternative_words(SECTIONS['test/value'].analysis(analysis.study))}.)"
