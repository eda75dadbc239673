"""The chance of being above or below a value, and the Bayes factor for exactly that value."""

from msgspec.structs import replace

from betadesk.core import Distribution, Interval
from betadesk.core.hypotheses import alternative_to
from betadesk.findings.cells import Chance, Rate, span
from betadesk.findings.figure import Figure, Mark, Rule, Style, Whiskers
from betadesk.findings.finding import Finding, Row
from betadesk.findings.inputs import Input
from betadesk.findings.shown_numbers import chance_words, height, percent, sentences
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis, rate_name
from betadesk.questions.common.chances import span_chances
from betadesk.questions.common.evidence import reconciled
from betadesk.questions.common.question import Needs, need_trials
from betadesk.questions.common.summary import interval_heading, summarise
from betadesk.questions.testing import hypotheses
from betadesk.study.analysis import Analysis


def find(analysis: Analysis) -> Finding:
    need_trials(analysis)
    study, settings = analysis.study, analysis.study.settings.test
    try:
        null, alternative = hypotheses.null_and_alternative(analysis)
    except Needs as need:
        if not analysis.posterior.is_proper:
            raise
        below, _, above = span_chances(analysis.posterior, settings.value, settings.value)
        answer = sentences(_lead(analysis, below, above), str(need))
        return Finding(answer, basis(analysis), values=lambda: {"chance_below": below, "chance_above": above})

    contest, estimate = hypotheses.contest(analysis, null, alternative), summarise(analysis).beside([settings.value])
    below, _, above = span_chances(analysis.posterior, settings.value, settings.value)
    support, under_prior = _support(analysis, alternative.belief), _log_factor_under_the_prior(analysis, null.belief)
    rows: list[Row] = [(f"Chance below and above {percent(settings.value)}", Chance(below), Chance(above))]
    rows += contest.table.rows
    if hypotheses.is_centred(analysis) and abs(under_prior - contest.log_factor) > 1e-9:
        rows.append(("With H₁ as in the prior (JASP)", *hypotheses.factor_cells(under_prior)))
    rows += (
        (interval_heading(study.interval), "", estimate.cells()[1]),
        ("Support interval", "", span(*(Rate(end, estimate.format) for end in support))),
    )
    interval = f"{interval_heading(study.interval)} ({estimate.interval_words().removeprefix('between ')})"
    bridge = reconciled(contest.log_factor, interval, percent(settings.value), estimate.holds(settings.value))
    return Finding(
        sentences(_lead(analysis, below, above), contest.words, "" if contest.both_fit_badly else bridge),
        basis(analysis, hypotheses.alternative_words(analysis)),
        replace(contest.table, rows=tuple(rows)),
        _figure(analysis, alternative.belief),
        values=lambda: {
            "chance_below": below,
            "chance_above": above,
            "log_bf10": contest.log_factor,
            "log_bf10_under_prior": under_prior,
            "both_fit_badly": contest.both_fit_badly,
            "support_interval": support,
        },
    )


def _lead(analysis: Analysis, below: float, above: float) -> str:
    settings = analysis.study.settings.test
    is_above = above >= below if settings.side == "either" else settings.side == "above"
    side, chance = ("above", above) if is_above else ("below", below)
    return f"The chance that the {rate_name(analysis)} is {side} {percent(settings.value)} is {chance_words(chance)}."


def _log_factor_under_the_prior(analysis: Analysis, null: Distribution) -> float:
    settings = analysis.study.settings.test
    alternative = alternative_to(analysis.belief, settings.value, settings.side) or analysis.belief
    return analysis.log_evidence(alternative) - analysis.log_evidence(null)


def _support(analysis: Analysis, alternative: Distribution) -> Interval:
    """Among the rates that H₁ allows."""
    ends = [end for piece in alternative.support() for end in piece]
    low, high = (min(max(end, min(ends)), max(ends)) for end in analysis.support_interval(alternative))
    return low, high


def _figure(analysis: Analysis, alternative: Distribution) -> Figure:
    """The Savage–Dickey ratio: the Bayes factor is also the ratio of the two heights at the tested value."""
    value, posterior = analysis.study.settings.test.value, analysis.posterior_under(alternative)
    marks: list[Mark] = [Rule(f"H₀: {percent(value)}", "guide", value)]
    styles: dict[str, Style] = {"Prior": "prior", "Posterior": "posterior"}
    for (name, style), belief in zip(styles.items(), (alternative, posterior), strict=True):
        marks += densities.belief_marks(f"{name} under H₁", style, belief)
        if densities.peak(belief):
            density = densities.density_at(belief, value)
            marks.append(Whiskers(f"At H₀: {height(density)}", style, density, value, ()))
    x = densities.rate_axis(analysis.study.outcomes, posterior)
    top = densities.shared_top([alternative, posterior])
    return Figure(replace(x, low=min(x.low, value), high=max(x.high, value)), densities.density_axis(top), tuple(marks))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    return *hypotheses.hypothesis_inputs(analysis), hypotheses.odds_input(analysis), *hypotheses.remedy_inputs(analysis)
