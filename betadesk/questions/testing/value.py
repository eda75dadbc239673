"""The chance of being above or below a value, and the Bayes factor for exactly that value."""

from msgspec.structs import replace

from betadesk.core import Distribution, Interval
from betadesk.core.hypotheses import alternative_to
from betadesk.findings.cells import Chance, Rate, span
from betadesk.findings.figure import Figure, Mark, Rule, Style, Whiskers
from betadesk.findings.finding import Finding, Headline, Row
from betadesk.findings.inputs import Input, Toggle
from betadesk.findings.shown_numbers import chance_cell, chance_words, height, percent, sentences
from betadesk.questions.common import classical, densities
from betadesk.questions.common.basis import basis, rate_name
from betadesk.questions.common.chances import span_chances, sureness
from betadesk.questions.common.evidence import reconciled
from betadesk.questions.common.question import Needs, need_trials
from betadesk.questions.common.summary import interval_heading, summarise
from betadesk.questions.testing import hypotheses, lot
from betadesk.study.analysis import Analysis


def find(analysis: Analysis) -> Finding:
    need_trials(analysis)
    if analysis.lot_size:
        return lot.against_value(analysis)
    study, settings = analysis.study, analysis.study.settings.test
    try:
        null, alternative = hypotheses.null_and_alternative(analysis)
    except Needs as need:
        if not analysis.posterior.is_proper:
            raise
        below, _, above = span_chances(analysis.posterior, settings.value, settings.value)
        answer, headline = (
            sentences(_lead(analysis, below, above), str(need)),
            _headline(analysis, below, above, str(need)),
        )
        return Finding(
            answer,
            basis(analysis),
            None,
            _side_figure(analysis, below, above),
            headline=headline,
            values=lambda: {"chance_below": below, "chance_above": above},
        )

    contest, estimate = hypotheses.contest(analysis, null, alternative), summarise(analysis).beside([settings.value])
    below, _, above = span_chances(analysis.posterior, settings.value, settings.value)
    support, under_prior = _support(analysis, alternative.belief), _log_factor_under_the_prior(analysis, null.belief)
    rows: list[Row] = [(f"Chance below and above {percent(settings.value)}", Chance(below), Chance(above))]
    rows += contest.table.rows
    if hypotheses.is_centred(analysis) and abs(under_prior - contest.log_factor) > 1e-9:
        rows.append(("With H₁ as in the prior (JASP)", *hypotheses.factor_cells(under_prior)))
    rows.append((interval_heading(study.interval), "", estimate.cells()[1]))
    if named := classical.named_cell(analysis, estimate.format):
        rows.append((named[0], "", named[1]))
    rows.append(("Support interval", "", span(*(Rate(end, estimate.format) for end in support))))
    interval = f"{interval_heading(study.interval)} ({estimate.interval_words().removeprefix('between ')})"
    bridge = reconciled(contest.log_factor, interval, percent(settings.value), estimate.holds(settings.value))
    exact = sentences(contest.words, "" if contest.both_fit_badly else bridge)
    is_asked = settings.exact and not contest.both_fit_badly
    asked = hypotheses.exact_headline(analysis, contest.log_factor, contest.shift) if is_asked else None
    return Finding(
        sentences(_lead(analysis, below, above), exact),
        basis(analysis, hypotheses.alternative_words(analysis)),
        replace(contest.table, rows=tuple(rows)),
        _figure(analysis, alternative.belief) if _weighs_exact(analysis) else _side_figure(analysis, below, above),
        headline=asked or _headline(analysis, below, above, exact),
        values=lambda: {
            "chance_below": below,
            "chance_above": above,
            "log_bf10": contest.log_factor,
            "log_bf10_under_prior": under_prior,
            "both_fit_badly": contest.both_fit_badly,
            "support_interval": support,
        },
    )


def _weighs_exact(analysis: Analysis) -> bool:
    settings = analysis.study.settings.test
    return settings.exact or settings.side != "either" or settings.odds != 1


def _side(analysis: Analysis, below: float, above: float) -> tuple[str, float]:
    side = analysis.study.settings.test.side
    is_above = above >= below if side == "either" else side == "above"
    return ("above", above) if is_above else ("below", below)


def _lead(analysis: Analysis, below: float, above: float) -> str:
    (side, chance), value = _side(analysis, below, above), percent(analysis.study.settings.test.value)
    return f"The chance that the {rate_name(analysis)} is {side} {value} is {chance_words(chance)}."


def _headline(analysis: Analysis, below: float, above: float, exact: str) -> Headline:
    (side, chance), value = _side(analysis, below, above), percent(analysis.study.settings.test.value)
    estimate = summarise(analysis).beside([analysis.study.settings.test.value])
    where = f"The {rate_name(analysis)} is {estimate.estimate_words()}."
    said = exact if _weighs_exact(analysis) else f"{sureness(chance)} {where}"
    return Headline(chance_cell(chance), f"chance that it is {side} {value}", said)


def _side_figure(analysis: Analysis, below: float, above: float) -> Figure:
    value, posterior, side = analysis.study.settings.test.value, analysis.posterior, _side(analysis, below, above)[0]
    shade = [(value, 1.0) if side == "above" else (0.0, value)], f"{side.capitalize()} {percent(value)}"
    marks = (
        *densities.belief_marks(densities.POSTERIOR, "posterior", posterior, *shade),
        Rule(percent(value), "guide", value),
    )
    x = densities.rate_axis(analysis.study.outcomes, posterior)
    x = replace(x, low=min(x.low, value), high=max(x.high, value))
    return Figure(x, densities.density_axis(densities.peak(posterior)), marks)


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
    marks: list[Mark] = [Rule(f"Exactly {percent(value)}", "guide", value)]
    styles: dict[str, Style] = {densities.PRIOR: "prior", densities.POSTERIOR: "posterior"}
    for (name, style), belief in zip(styles.items(), (alternative, posterior), strict=True):
        marks += densities.belief_marks(name, style, belief)
        if densities.peak(belief):
            density = densities.density_at(belief, value)
            marks.append(
                Whiskers(
                    f"Plausibility of {percent(value)} {'before' if style == 'prior' else 'after'}: {height(density)}",
                    style,
                    density,
                    value,
                    (),
                )
            )
    x = densities.rate_axis(analysis.study.outcomes, posterior)
    top = densities.shared_top([alternative, posterior])
    return Figure(replace(x, low=min(x.low, value), high=max(x.high, value)), densities.density_axis(top), tuple(marks))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    if analysis.lot_size:
        return lot.inputs(analysis)
    value, *others = hypotheses.hypothesis_inputs(analysis)
    tip = "Weighs “exactly that value” against other rates, by the Bayes factor"
    exact = Toggle("exact", "Could it be exactly that?", _weighs_exact(analysis), tip)
    further = (*others, hypotheses.odds_input(analysis)) if exact.value else ()
    return value, exact, *further, *hypotheses.remedy_inputs(analysis)
