"""A study with two arms: its size for a power, or its power for a size, and its chance of success from here."""

from functools import lru_cache

import numpy as np

from betadesk.core import Distribution, progress
from betadesk.core.limits import MAX_ARM
from betadesk.core.planning.count_blocks import Arm
from betadesk.core.planning.two_arms import MOST_SCANNED, TwoArms, size_for_power
from betadesk.findings.cells import Cell, Chance, Count
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import (
    chance_cell,
    chance_words,
    counted,
    fraction,
    joined,
    off_the_edges,
    percent,
    sentences,
)
from betadesk.questions.common.basis import asides, filter_words, group_name, prior_words
from betadesk.questions.common.needs import Needs, need_one_rate
from betadesk.questions.plan import power_curves
from betadesk.questions.plan.arms import Arms, arms_of, hoped_rate
from betadesk.questions.plan.arms_so_far import Standing, claim, standing_of
from betadesk.questions.plan.power_curves import ROUNDING, PowerCurve
from betadesk.study.analysis import Analysis
from betadesk.study.settings.plans import TwoArmSettings
from betadesk.study.study import Study

# Whole counts alone take the false-positive rate somewhat past what the certainty leaves.
_INFLATED = 1.6
_FIND_SIZES = Action("sizes", "Find the sizes for a power", None)
_FIXING_TIP = "Keeps these sizes, or others that you type, and gives their power"


def find(analysis: Analysis) -> Finding:
    study = analysis.study
    settings, arms = study.settings.two_arms, arms_of(study)
    members = analysis.groups(list(arms.groups or ()))
    for member in members if study.trials.has_groups else [analysis]:
        need_one_rate(member)
    with progress.stage(0, 0.4):
        plan = _plan(settings, arms, claim(study, arms))
    sizes, (treated, usual) = arms.ahead_first(plan.first.size, plan.second.size), arms.rates
    with progress.stage(0.4, 0.7):
        rates = power_curves.control_rates(usual, sizes[1])
        powers, errors = (
            power_curves.curve(plan, arms, rates, gap) for gap in (treated - usual, arms.sign * settings.margin)
        )
    with progress.stage(0.7, 1):
        standing = standing_of(analysis, members, arms, plan)

    power, error = powers.at(usual) or 0.0, errors.at(usual)
    size, shown = _size_words(arms, sizes), _words(power, beside=() if settings.sizes else (settings.power,))
    supposed = f"if the true {study.outcomes.rate} is {_rate_words(arms)}"
    promise = (
        f"With {size}, the chance of that (the power) is {shown}, {supposed}."
        if standing.chance is None or not settings.sizes
        else f"The plan has {size}. Before any results, the chance of success (the power) was {shown}, {supposed}."
    )
    risk = "" if error is None else f"Luck alone would give success {_words(error)} of the time (a false positive)."
    unused = _unused_prior_words(study, arms)
    remarks = sentences(standing.said, _inflation_words(settings, arms, errors), unused)
    enough = "Both groups have that many trials already." if standing.is_over else ""

    cells: dict[str, Cell] = {"Power": _cell(power), "False positive": None if error is None else _cell(error)}
    cells["Highest false positive plotted"] = _cell(errors.chances.max()) if len(errors.rates) else None
    if standing.chance is not None:
        cells["Success from here"] = Chance(standing.chance) if standing.is_over else _cell(standing.chance)
    offers = standing.offers
    if unused:
        offers += (Action("control_prior", "Use my prior for the control", study.prior.id),)
    offers += (_FIND_SIZES if settings.sizes else Action("sizes", "Type my own sizes", sizes, _FIXING_TIP),)
    return Finding(
        sentences(_aim(study, arms), promise, risk, enough, remarks),
        _basis(analysis, arms, is_rough=not settings.sizes and min(sizes) > MOST_SCANNED),
        Table(("", *arms.labels, *cells), (("Plan", *map(Count, sizes), *cells.values()),)),
        power_curves.figure(study, arms, rates, powers, errors),
        values=lambda: {
            "sizes": sizes,
            "true_rates": arms.rates,
            "power": power,
            "false_positive": error,
            "chance_of_success": standing.chance,
            "more_trials": standing.to_come,
            "power_by_control_rate": np.column_stack(powers).tolist(),
            "false_positive_by_control_rate": np.column_stack(errors).tolist(),
        },
        offers=offers,
        headline=_headline(study, arms, sizes, power, standing, remarks),
    )


def _words(chance: float, beside: tuple[float, ...] = ()) -> str:
    return chance_words(off_the_edges(chance), beside=beside)


def _cell(chance: float) -> Chance:
    return Chance(off_the_edges(chance), 1e-6)


def _aim(study: Study, arms: Arms) -> str:
    certainty = percent(study.settings.two_arms.certainty)
    return f"The study succeeds if in the end it is {certainty} sure that {claim(study, arms)}."


def _rate_words(arms: Arms) -> str:
    return " and ".join(f"{percent(rate)} for {name}" for rate, name in zip(arms.rates, arms.names, strict=True))


def _size_words(arms: Arms, sizes: tuple[int, int]) -> str:
    if sizes[0] == sizes[1]:
        return f"{sizes[0]:,} in each group"
    return f"{sizes[0]:,} for {arms.names[0]} and {sizes[1]:,} for {arms.names[1]}"


def _headline(
    study: Study, arms: Arms, sizes: tuple[int, int], power: float, standing: Standing, remarks: str
) -> Headline:
    settings, size, aim = study.settings.two_arms, _size_words(arms, sizes), _aim(study, arms)
    rates = _rate_words(arms)
    if settings.sizes and standing.is_over:
        return Headline("Success" if standing.chance else "No success", "", remarks)
    if settings.sizes and standing.chance is not None:
        said = sentences(aim, f"Before any trials, its chance (power) was {_words(power)}.", remarks)
        return Headline(chance_cell(off_the_edges(standing.chance)), f"chance of success at the end, with {size}", said)
    if settings.sizes:
        said = sentences(aim, f"This holds at true rates of {rates}.", remarks)
        return Headline(chance_cell(off_the_edges(power)), f"chance of success (power) with {size}", said)
    if standing.is_over:
        said = sentences(f"It takes {size} to tell {percent(arms.rates[0])} from {percent(arms.rates[1])}.", remarks)
        if arms.rates[0] == arms.rates[1]:
            said = sentences(f"It takes {size}.", remarks)
        if not standing.chance:
            return Headline("Not shown", "though both groups have the trials that this plan takes", said)
        return Headline("No more trials", "are needed: both groups have enough", said)
    said = sentences(
        f"With {size}, there is a chance of {_words(power, beside=(settings.power,))} (the power) of showing that "
        f"{claim(study, arms)}, if the rates are really {rates}.",
        remarks,
    )
    if standing.to_come:
        return Headline(
            counted(sum(standing.to_come), "more trial"), f"in all: {_size_words(arms, standing.to_come)}", said
        )
    if sizes[0] == sizes[1]:
        return Headline(f"{sizes[0]:,}", f"trials in each of two groups ({sum(sizes):,} in all)", said)
    return Headline(counted(sum(sizes), "trial"), f"in all: {size}", said)


def _plan(settings: TwoArmSettings, arms: Arms, wanted: str) -> TwoArms:
    if improper := [name for name, prior in zip(arms.names, arms.priors, strict=True) if not prior.belief().is_proper]:
        raise Needs(f"Under the Haldane prior, some results of {improper[0]} have no answer. Choose another.")
    beliefs, rates = arms.ahead_first(*(prior.belief() for prior in arms.priors)), arms.ahead_first(*arms.rates)
    if settings.sizes:
        first, second = map(Arm, beliefs, arms.ahead_first(*settings.sizes))
        return _two_arms(first, second, settings.margin, settings.certainty)
    if rates[0] - rates[1] <= settings.margin + ROUNDING:
        hoped = hoped_rate(arms.rates[1], settings.margin, arms.sign)
        remedies = [Action("treated_rate", f"Hope for {percent(hoped)}", hoped)] if hoped != arms.rates[0] else []
        raise Needs(
            f"At true rates of {percent(arms.rates[0])} and {percent(arms.rates[1])} it is not so that {wanted}, and "
            "no number of trials should show it. Change the rates, the margin, or which is better.",
            *remedies,
        )
    ratio = settings.ratio**arms.sign
    if plan := _sized(beliefs, rates, settings.margin, settings.certainty, settings.power, ratio):
        return plan
    raise Needs(
        f"Even {MAX_ARM:,} trials in a group, the most that can be planned, fall short of that power.",
        Action("sizes", "Show the power that they have", (MAX_ARM, MAX_ARM)),
    )


@lru_cache(maxsize=4)
def _two_arms(first: Arm, second: Arm, margin: float, certainty: float) -> TwoArms:
    """It keeps its boundary, so other true rates and further trials cost little."""
    return TwoArms(first, second, margin, certainty)


@lru_cache(maxsize=4)
def _sized(
    beliefs: tuple[Distribution, Distribution], rates: tuple[float, float], *goal_and_ratio: float
) -> TwoArms | None:
    return size_for_power(beliefs, rates, *goal_and_ratio)


def _inflation_words(settings: TwoArmSettings, arms: Arms, errors: PowerCurve) -> str:
    if not len(errors.rates) or errors.chances.max() <= _INFLATED * (1 - settings.certainty):
        return ""
    worst = int(errors.chances.argmax())
    cause = "Mind the small counts" if all(prior.is_vague for prior in arms.priors) else "The prior has a price"
    return (
        f"{cause}: if the control's true rate is {percent(float(errors.rates[worst]), 2)}, the chance of a false "
        f"positive is {_words(errors.chances[worst])}."
    )


def _unused_prior_words(study: Study, arms: Arms) -> str:
    is_used = study.prior.is_vague or study.prior in arms.priors
    return "" if is_used else "Your prior is not used here until you give it to a group."


def _basis(analysis: Analysis, arms: Arms, is_rough: bool) -> str:
    study, (treated, control) = analysis.study, (prior_words(analysis.study, prior) for prior in arms.priors)
    seen = (
        f"{fraction(each)} in “{group_name(name)}”" for each, name in zip(arms.seen, arms.groups or (), strict=False)
    )
    return joined(
        f"Data: {', '.join(seen)}{asides(study.trials)}" if arms.groups else "",
        filter_words(study),
        f"Prior for each group: {control}"
        if treated == control
        else f"Priors: for {arms.names[0]}, {treated}; for {arms.names[1]}, {control}",
        "Counts are whole, so a slightly smaller study may have the power too" if is_rough else "",
    )
