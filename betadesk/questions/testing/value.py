"""The chance of being above or below a value, and the Bayes factor for exactly that value."""

from collections.abc import Iterator

from msgspec.structs import replace

from betadesk.core import Distribution, Interval
from betadesk.core.hypotheses import alternative_to
from betadesk.findings.cells import Cell, Chance, Logarithm, Rate, span
from betadesk.findings.figure import Figure, Mark, Rule, Style, Whiskers
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import Input, Toggle
from betadesk.findings.shown_numbers import chance_cell, chance_words, height, percent, sentences
from betadesk.questions.common import classical, densities
from betadesk.questions.common.basis import basis, rate_name
from betadesk.questions.common.chances import span_chances, sureness
from betadesk.questions.common.evidence import reconciled
from betadesk.questions.common.needs import Needs, need_trials
from betadesk.questions.common.summary import estimate_sentences, interval_heading, summarise, sure_words
from betadesk.questions.testing import hypotheses, lot
from betadesk.study.analysis import Analysis

_HEADINGS = "", "Result"


def find(analysis: Analysis) -> Finding:
    need_trials(analysis)
    if analysis.lot_size:
        return lot.against_value(analysis)
    try:
        null, alternative = hypotheses.null_and_alternative(analysis)
    except Needs as need:
        if not analysis.posterior.is_proper:
            raise
        return _with_verdict(sides(analysis), str(need)) if weighs_exact(analysis) else sides(analysis)
    plain, contest = sides(analysis), hypotheses.contest(analysis, null, alternative)
    support, under_prior = _support(analysis, alternative.belief), _log_factor_under_the_prior(analysis, null.belief)
    factors = {
        "log_bf10": contest.log_factor,
        "log_bf10_under_prior": under_prior,
        "both_fit_badly": contest.both_fit_badly,
        "support_interval": support,
    }
    finding = replace(plain, values=lambda: plain.values() | factors)
    if not weighs_exact(analysis):
        kind = "Bayes factor" if analysis.varies or analysis.assay else "Bayes factor, as in JASP"
        name = f"Other rates against exactly {percent(analysis.study.settings.test.value)} ({kind})"
        return replace(finding, table=Table(_HEADINGS, (*side_rows(analysis), (name, Logarithm(under_prior)))))

    settings = analysis.study.settings.test
    estimate = summarise(analysis).beside([settings.value])
    interval = interval_heading(analysis.study.interval)
    bridge = reconciled(contest.log_factor, interval, percent(settings.value), estimate.holds(settings.value))
    finding = _with_verdict(finding, sentences(contest.words, "" if contest.both_fit_badly else bridge))
    is_asked = settings.exact and not contest.both_fit_badly
    asked = hypotheses.exact_headline(analysis, contest.log_factor, contest.shift) if is_asked else None
    rows = *side_rows(analysis), *_factor_rows(analysis, contest, under_prior)
    support_row = "Support interval", span(*(Rate(end, estimate.format) for end in support))
    return replace(
        finding,
        basis=basis(analysis, hypotheses.alternative_words(analysis)),
        table=Table(_HEADINGS, (*rows, support_row)),
        figure=_figure(analysis, alternative.belief),
        headline=asked or finding.headline,
    )


def sides(analysis: Analysis) -> Finding:
    """The chance of either side, and the estimate. No Bayes factor enters."""
    value = analysis.study.settings.test.value
    below, _, above = span_chances(analysis.posterior, value, value)
    (side, chance), estimate = leading_side(analysis), summarise(analysis).beside([value])
    claim, rate = f"is {side} {percent(value)}", rate_name(analysis)
    where = f"The {rate} is {estimate.estimate_words()}. {sure_words(analysis, estimate)}"
    doubt = classical.disagreement(analysis, value, side, chance, estimate.format)
    lead = f"The chance that the {rate} {claim} is {chance_words(chance)}."
    return Finding(
        sentences(lead, doubt, estimate_sentences(analysis, estimate)),
        basis(analysis),
        Table(_HEADINGS, side_rows(analysis)),
        _side_figure(analysis),
        headline=Headline(chance_cell(chance), f"chance that it {claim}", sentences(sureness(chance), doubt or where)),
        values=lambda: {"chance_below": below, "chance_above": above, "posterior": estimate.values()},
    )


def side_rows(analysis: Analysis) -> tuple[tuple[str, Cell], ...]:
    value = analysis.study.settings.test.value
    below, _, above = span_chances(analysis.posterior, value, value)
    estimate = summarise(analysis).beside([value])
    rows: tuple[tuple[str, Cell], ...] = (
        (f"Chance that it is below {percent(value)}", Chance(below)),
        (f"Chance that it is above {percent(value)}", Chance(above)),
        *zip(("Estimate", interval_heading(analysis.study.interval)), estimate.cells(), strict=True),
    )
    named = classical.named_cell(analysis, estimate.format)
    return (*rows, named) if named else rows


def _with_verdict(finding: Finding, words: str) -> Finding:
    headline = finding.headline and replace(finding.headline, verdict=words)
    return replace(finding, answer=sentences(finding.answer, words), headline=headline)


def _factor_rows(analysis: Analysis, contest: hypotheses.Contest, under_prior: float) -> Iterator[Row]:
    settings = analysis.study.settings.test
    names = f"exactly {percent(settings.value)} (H₀)", f"{hypotheses.SIDES[settings.side]} (H₁)"
    for name, cell in zip(names, hypotheses.factor_cells(contest.log_factor), strict=True):
        yield f"Bayes factor for {name}", cell
    if hypotheses.is_centred(analysis) and abs(under_prior - contest.log_factor) > 1e-9:
        yield "With H₁ as in the prior (JASP)", hypotheses.factor_cells(under_prior)[1]
    (before, _), (after, _) = hypotheses.chances_before_and_after(analysis, contest)
    yield "If beforehand you gave H₀", before
    yield "then now you give it", after
    for name, log in zip(("H₀", "H₁"), contest.log_evidences, strict=True):
        yield f"Chance that {name} gave to these data", Logarithm(log)


def weighs_exact(analysis: Analysis) -> bool:
    settings = analysis.study.settings.test
    return settings.exact or settings.side != "either" or settings.odds != 1 or settings.alternative != "centred"


def leading_side(analysis: Analysis) -> tuple[str, float]:
    """The side that was asked for, or else the likelier, and its chance."""
    settings = analysis.study.settings.test
    below, _, above = span_chances(analysis.posterior, settings.value, settings.value)
    is_above = above >= below if settings.side == "either" else settings.side == "above"
    return ("above", above) if is_above else ("below", below)


def _side_figure(analysis: Analysis) -> Figure:
    value, posterior, side = analysis.study.settings.test.value, analysis.posterior, leading_side(analysis)[0]
    shade = [(value, 1.0) if side == "above" else (0.0, value)], f"{side.capitalize()} {percent(value)}"
    marks = (
        *densities.belief_marks(densities.POSTERIOR, "posterior", posterior, *shade),
        Rule(percent(value), "guide", value),
    )
    x = densities.rate_axis(analysis.study.outcomes, posterior).taking_in(value)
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
    x = densities.rate_axis(analysis.study.outcomes, posterior).taking_in(value)
    top = densities.shared_top([alternative, posterior])
    return Figure(x, densities.density_axis(top), tuple(marks))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    if analysis.lot_size:
        return lot.inputs(analysis)
    value, *others = hypotheses.hypothesis_inputs(analysis)
    tip = "Weighs “exactly that value” against other rates, by the Bayes factor"
    exact = Toggle("exact", "Could it be exactly that?", weighs_exact(analysis), tip)
    further = (*others, hypotheses.odds_input(analysis), *hypotheses.remedy_inputs(analysis)) if exact.value else ()
    return value, exact, *further
