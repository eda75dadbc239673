"""The estimate as a finding, and its words."""

from msgspec.structs import replace

from betadesk.findings.finding import Finding, Headline
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import chance_words, fraction, listed, percent, sentences
from betadesk.questions.common import classical, densities
from betadesk.questions.common.assays import apparent_belief, apparent_words
from betadesk.questions.common.basis import basis, prior_words, rate_name
from betadesk.questions.common.chances import span_chances
from betadesk.questions.common.control_group import group_names
from betadesk.questions.common.question import TURN_TO
from betadesk.questions.common.summary import Summary, estimate_headline, estimate_sentences, summarise, summary_name
from betadesk.questions.estimate import lot
from betadesk.questions.estimate.table import belief_values, table
from betadesk.questions.estimate.tested_lot import in_the_lot_values, in_the_lot_words
from betadesk.questions.estimate.workings import formulas, workings
from betadesk.study.analysis import Analysis

_SURPRISING = 0.002
_FAR_BEYOND = 5


def find(analysis: Analysis) -> Finding:
    on_the_prior = _prior_sentence(analysis)
    if analysis.lot_size:
        return lot.find(analysis, sentences(_model_sentence(analysis), on_the_prior))
    study = analysis.study
    prior = Summary.of(analysis.belief, study.interval)
    posterior = summarise(analysis) if analysis.counts.trials else prior
    return Finding(
        sentences(
            _model_sentence(analysis),
            _answer(analysis, posterior),
            classical.bound_words(analysis, posterior.format),
            in_the_lot_words(analysis, posterior),
            _raw_words(analysis, posterior),
            _span_sentence(analysis, posterior),
            on_the_prior,
        ),
        basis(analysis, summary_name(analysis)),
        table(analysis, prior, posterior),
        replace(densities.bayes_figure(analysis, posterior), span=study.settings.estimate.span),
        headline=_headline(analysis, posterior, on_the_prior),
        offers=_offers(analysis),
        workings=lambda: workings(analysis),
        formulas=lambda: formulas(analysis),
        values=lambda: {
            "level": study.interval.level,
            "interval_kind": study.interval.kind,
            "model": "varying rates" if analysis.varies else "one rate",
            "log_bf_varying": analysis.sample.log_bf_varying,
            **({"apparent": Summary.of(apparent_belief(analysis), study.interval).values()} if analysis.assay else {}),
            "prior": belief_values(analysis, prior) | {"described": prior_words(study, analysis.prior)},
            "posterior": belief_values(analysis, posterior),
            "classical": classical.rates(analysis),
            **in_the_lot_values(analysis, posterior),
        },
    )


def _offers(analysis: Analysis) -> tuple[Action, ...]:
    if analysis.group is not None or not analysis.trials.has_groups:
        return ()
    view = "groups/pair" if len(group_names(analysis.study)) == 2 else "groups/all"
    return (Action(TURN_TO, "Compare the groups", view, "This page takes them all together"),)


def _headline(analysis: Analysis, posterior: Summary, on_the_prior: str) -> Headline | None:
    remarks = _model_sentence(analysis), _span_sentence(analysis, posterior, briefly=True), on_the_prior
    if not analysis.counts.trials:
        if analysis.prior.is_vague and not any(remarks):
            return Headline("No trials yet", "", "Every rate is still possible. Add a trial, and watch the curve move.")
        return estimate_headline(analysis, posterior, *remarks, when="going by your prior alone")
    has_estimate, caution = _too_few_units(analysis, posterior)
    if not has_estimate:
        return Headline("Too few to tell", "", sentences(remarks[0], caution))
    bound = classical.bound_words(analysis, posterior.format)
    observed = bound, in_the_lot_words(analysis, posterior, briefly=True), _raw_words(analysis, posterior)
    return estimate_headline(analysis, posterior, remarks[0], caution, *observed, *remarks[1:])


def _raw_words(analysis: Analysis, posterior: Summary) -> str:
    """Whoever has done the division would take another number for a mistake."""
    counts, digits = analysis.counts, posterior.format
    if analysis.assay:
        return apparent_words(analysis)
    if not (counts.trials and analysis.prior.is_vague and posterior.estimate) or analysis.varies:
        return ""
    if digits.words(raw := counts.successes / counts.trials) == digits.words(posterior.estimate):
        return ""
    seen = f"{fraction(counts)}, or {digits.words(raw)}" if 0 < raw < 1 else fraction(counts)
    return f"The count was {seen}; the estimate allows for some luck in that."


def _model_sentence(analysis: Analysis) -> str:
    sample = analysis.sample
    if sample.varies:
        return f"The rate {'varies' if sample.looks_uneven else 'is allowed to vary'} {sample.between}."
    if sample.looks_uneven:
        return f"You chose one rate, but it varies {sample.between}, so this interval is too narrow."
    return ""


def _answer(analysis: Analysis, posterior: Summary) -> str:
    outcomes, belief, rate = analysis.study.outcomes, posterior.belief, rate_name(analysis)
    if posterior.estimate is None:
        return "The Haldane prior says nothing until there are trials."
    if not belief.is_proper:
        absent = outcomes.failure if posterior.estimate else outcomes.success
        return (
            f"The estimate of the {rate} is {percent(posterior.estimate)}, as a limit. There is no interval: "
            f"the Haldane prior gives a proper posterior only once there is also a “{absent}”."
        )
    if len({end for ends in belief.support() for end in ends}) == 1:
        return f"The {rate} is {percent(posterior.estimate)}: the prior leaves no other possibility."
    has_estimate, caution = _too_few_units(analysis, posterior)
    if not has_estimate:
        return caution
    opening = "Taking all groups together, the" if analysis.group is None and analysis.trials.has_groups else "The"
    answer = estimate_sentences(
        analysis, posterior, opening if analysis.counts.trials else "Going by the prior alone, the"
    )
    if analysis.study.interval.kind == "hdi" and not belief.modes():
        return f"{answer} The curve is flat, so that choice is arbitrary: any range as long would do."
    return sentences(answer, caution)


def _too_few_units(analysis: Analysis, posterior: Summary) -> tuple[bool, str]:
    """A handful of uneven units leave room for one far beyond them all, and then a vague prior decides the average.

    Gives whether there is an estimate all the same, and what to say.
    """
    if not (analysis.varies and analysis.prior.is_vague and posterior.estimate):
        return True, ""
    units, (low, high) = analysis.sample.units, posterior.belief.central_interval(0.95)
    is_rare = 2 * analysis.counts.successes <= analysis.counts.trials
    most = float(((units.successes + 1 if is_rare else units.trials - units.successes + 1) / units.trials).max())
    centre, reach = (posterior.estimate, high) if is_rare else (1 - posterior.estimate, 1 - low)
    if reach < _FAR_BEYOND * most:
        return True, ""
    rates = units.successes / units.trials
    seen = f"The {len(rates):,} seen so far range from {percent(rates.min(), 2)} to {percent(rates.max(), 2)}."
    if centre > most:
        return (
            False,
            f"{seen} That is too few to tell the {rate_name(analysis)}, which may be {posterior.interval_words()}.",
        )
    end = "upper" if is_rare else "lower"
    return True, f"{seen} With so few, the {end} end rests mostly on the prior."


def _span_sentence(analysis: Analysis, posterior: Summary, briefly: bool = False) -> str:
    span = analysis.study.settings.estimate.span
    if not span or not posterior.belief.is_proper:
        return ""
    below, inside, above = map(chance_words, span_chances(posterior.belief, *span))
    sides = [f"{chance} {side}" for chance, side, end in ((below, "below", 0), (above, "above", 1)) if span[end] != end]
    rest = f" That leaves {listed(sides)}." if sides and not briefly else ""
    within = f"{percent(span[0])} to {percent(span[1])}" if span[0] else f"at most {percent(span[1])}"
    return f"The chance that it is {within} is {inside}.{rest}"


def _prior_sentence(analysis: Analysis) -> str:
    prior = analysis.belief
    if analysis.prior not in analysis.study.priors:
        return "Your prior is not this group's, so the group starts from Jeffreys."
    if analysis.prior.is_vague or not analysis.counts.trials or not analysis.conflicts_with(prior, _SURPRISING):
        return ""
    return "These data would have been very surprising under your prior."
