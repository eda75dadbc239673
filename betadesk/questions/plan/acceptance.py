"""An acceptance plan, and its verdict on the lot."""

from typing import Any

from betadesk.core.distributions.beta_binomial import TIE
from betadesk.core.quality.acceptance import MOST_ALLOWED, Plan, Quality, qualities, smallest_plan
from betadesk.findings.finding import Finding, Headline
from betadesk.findings.inputs import COUNT, INNER_RATE, RATE, Action, Input, Number, choice, more_settings
from betadesk.findings.shown_numbers import RateFormat, chance_words, counted, joined, off_the_edges, percent, sentences
from betadesk.questions.common.basis import data_words, filter_words, model_offers, model_words, scope
from betadesk.questions.common.control_group import direction
from betadesk.questions.common.needs import Needs
from betadesk.questions.plan import acceptance_curve
from betadesk.questions.plan.acceptance_curve import Terms
from betadesk.questions.plan.lot_verdict import Verdict, judge
from betadesk.study import observing
from betadesk.study.analysis import Analysis
from betadesk.study.settings.plans import LARGEST_SAMPLE, AcceptanceSettings
from betadesk.study.study import Study

_USUAL = AcceptanceSettings()
_FIND = Action("trials", "Find the plan for me", None, "The fewest items that meet both risks")
_TYPE = Action("type_plan", "Type in a plan", True, "Such as one from a standard or a contract")


def _counts_failures(study: Study) -> bool:
    """As the user says, or else the outcomes' names, or else a good rate above the bad one."""
    settings, better = study.settings.acceptance, direction(study)
    if settings.defect:
        return settings.defect == "failure"
    return settings.good > settings.bad if better == "neither" else better == "higher"


def _is_no_inspection(study: Study) -> bool:
    """Nothing says that the trials are items from a lot, so a verdict on them would be nonsense."""
    is_untouched = study.settings.acceptance == _USUAL and not study.observing.population
    return is_untouched and direction(study) == "neither"


def _terms(study: Study) -> Terms:
    """A good rate above the bad one is that of the sound items."""
    settings, counts_failures = study.settings.acceptance, _counts_failures(study)
    rates = settings.good, settings.bad
    if settings.good == settings.bad or (0.5 > settings.good > settings.bad and not counts_failures):
        raise Needs("A good lot must have fewer defects than a bad one. Change either rate.")
    good, bad = rates if settings.good < settings.bad else (round(1 - rate, 14) for rate in rates)
    defect = f"“{study.outcomes.failure if counts_failures else study.outcomes.success}”"
    lots = qualities(good, bad, study.observing.population)
    return Terms(*lots, counts_failures, "faulty" if _is_no_inspection(study) else defect)


def _plan(study: Study, terms: Terms) -> Plan:
    settings, lot = study.settings.acceptance, study.observing.population
    if settings.trials is not None:
        if lot and settings.trials > lot:
            raise Needs(f"The plan inspects {settings.trials:,} items, but the lot has only {lot:,}.", _FIND)
        if settings.allowed >= settings.trials:
            raise Needs("That plan would accept every lot. Allow fewer defects than there are items.", _FIND)
        return Plan(settings.trials, settings.allowed)
    risks = settings.producer_risk, settings.consumer_risk
    if plan := smallest_plan(terms.good, terms.bad, *risks, lot or LARGEST_SAMPLE):
        return plan
    raise Needs(
        f"Those rates are too close: a plan would inspect over {LARGEST_SAMPLE:,} items, or allow over "
        f"{MOST_ALLOWED:,} defects. Set them further apart, or take greater risks."
    )


def _why_not_judged(analysis: Analysis) -> str:
    if analysis.group is None and sum(trials > 0 for _, trials in analysis.trials.groups.values()) > 1:
        return "Your trials come from several groups. To judge one, make it the current group."
    if analysis.varies:
        return f"Your trials are not judged as one lot, since their rate varies {analysis.sample.between}."
    return ""


def find(analysis: Analysis) -> Finding:
    study, counts, lot = analysis.study, analysis.counts, analysis.study.observing.population
    settings, terms = study.settings.acceptance, _terms(study)
    good, bad, defect, plan = terms.good, terms.bad, terms.defect, _plan(study, terms)
    if lot and counts.trials > lot:
        raise Needs(observing.overdrawn_words(counts.trials, lot), observing.LOT.remedy)
    risks = good.rejected(plan), bad.accepted(plan)
    if not lot:
        risks = off_the_edges(risks[0]) if good.rate else 0.0, off_the_edges(risks[1]) if bad.rate < 1 else 0.0
    wanted = settings.producer_risk, settings.consumer_risk
    rejects, accepts = (chance_words(risk, beside=[most]) for risk, most in zip(risks, wanted, strict=True))
    missed = [
        f"The plan {does} more often than the {percent(most)} that you allow."
        for does, risk, most in zip(("rejects a good lot", "accepts a bad lot"), risks, wanted, strict=True)
        if risk > most * TIE
    ]

    def described(quality: Quality) -> str:
        return f"{round(quality.rate * lot):,} {defect} in {lot:,}" if lot else f"{percent(quality.rate)} {defect}"

    allowed = f"at most {plan.allowed:,} {'is' if plan.allowed == 1 else 'are'}" if plan.allowed else "none is"
    rule = f"accept the lot if {allowed} {defect}"
    unjudged = _why_not_judged(analysis) if counts.trials else ""
    verdict = judged = judge(analysis, plan, bad, terms.counts_failures) if counts.trials and not unjudged else None
    defects = counts.failures if terms.counts_failures else counts.successes
    doubts, offers = "", [_TYPE if settings.trials is None else _FIND]
    if verdict and _is_no_inspection(study):
        verdict, unjudged = None, "Your own trials are not judged, unless you say that they are such a sample."
        rarer = "failure" if counts.failures < counts.successes else "success"
        offers.insert(0, Action("defect", f"They are, and “{getattr(study.outcomes, rarer)}” means faulty", rarer))
    if verdict and not settings.defect and bad.rate < 0.5 < defects / counts.trials:
        doubts, other = f"This takes {defect} to be the defect.", "success" if terms.counts_failures else "failure"
        offers.append(Action("defect", f"The defect is “{getattr(study.outcomes, other)}”", other))
    opening = (
        {"accept": "Accept the lot.", "reject": "Reject the lot.", "go on": ""}[verdict.decision] if verdict else ""
    )
    rates, chances = acceptance_curve.curve(plan, terms)
    digits = RateFormat.around(bad.rate, (bad.rate - good.rate) / 4)
    usual = "That plan is for the usual rates of a good and a bad lot, below." if verdict and settings == _USUAL else ""
    headline = _headline(plan, rule, verdict, sentences(doubts, *missed, unjudged, usual))
    return Finding(
        sentences(
            opening,
            verdict.words if verdict else "",
            doubts,
            f"The plan is to inspect {counted(plan.trials, 'item')} at random, and {rule}.",
            f"It rejects a good lot ({described(good)}) {rejects} of the time, and accepts a bad one "
            f"({described(bad)}) {accepts} of the time.",
            *missed,
            unjudged,
        ),
        joined(
            data_words(analysis, f"{defects:,} {defect} of {counts.trials:,}{scope(analysis)}")
            if counts.trials and not _is_no_inspection(study)
            else "",
            filter_words(study),
            model_words(analysis),
            f"From a lot of {lot:,} (hypergeometric)" if lot else "From a large lot (binomial)",
            "No prior enters",
        ),
        acceptance_curve.table(plan, terms, digits),
        acceptance_curve.figure(terms, rates, chances, defects / counts.trials if verdict else None, digits),
        values=lambda: {
            "trials": plan.trials,
            "allowed": plan.allowed,
            "producer_risk": risks[0],
            "consumer_risk": risks[1],
            "defect": "failure" if terms.counts_failures else "success",
            "verdict": judged.decision if judged else None,
            "further": judged.further if judged else None,
        },
        offers=(*offers, *model_offers(analysis)),
        headline=headline,
    )


def _headline(plan: Plan, rule: str, verdict: Verdict | None, cautions: str) -> Headline:
    if not verdict:
        said = f"To judge a delivery (a lot), pick that many at random, and {rule}."
        return Headline(f"{plan.trials:,}", "items to inspect", sentences(said, cautions))
    if verdict.decision == "go on":
        return Headline(f"{verdict.further:,} more", "to inspect", sentences(verdict.words, cautions))
    return Headline(verdict.decision.capitalize(), "the lot", sentences(verdict.words, cautions))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study, settings = analysis.study, analysis.study.settings.acceptance
    names = {"success": study.outcomes.success, "failure": study.outcomes.failure}
    defect = choice("defect", "A defect is", "failure" if _counts_failures(study) else "success", names)
    good, bad = "The rate in a lot that should pass (AQL)", "The rate in a lot that should fail (LTPD)"
    found = (
        Number("good", "A good lot has", settings.good, good, "Good lot", quantity=RATE),
        Number("bad", "and a bad lot", settings.bad, bad, "Bad lot", quantity=RATE),
    )
    if settings.trials is not None:
        return (
            *found,
            Number("trials", "Inspect", settings.trials, "The sample size", quantity=COUNT),
            Number(
                "allowed", "Allow", settings.allowed, "The most defects that pass (acceptance number)", quantity=COUNT
            ),
            more_settings(),
            defect,
        )
    tip = "The most often that this may happen (the {}'s risk)"
    return (
        *found,
        more_settings((settings.producer_risk, settings.consumer_risk) != (_USUAL.producer_risk, _USUAL.consumer_risk)),
        defect,
        Number(
            "producer_risk", "Reject a good one", settings.producer_risk, tip.format("producer"), quantity=INNER_RATE
        ),
        Number(
            "consumer_risk", "Accept a bad one", settings.consumer_risk, tip.format("consumer"), quantity=INNER_RATE
        ),
    )


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    """A typed plan starts as the one that was found."""
    if name != _TYPE.name:
        return None
    try:
        plan = _plan(analysis.study, _terms(analysis.study))
    except Needs:
        return analysis.study
    return analysis.study.with_settings("acceptance", trials=plan.trials, allowed=plan.allowed)
