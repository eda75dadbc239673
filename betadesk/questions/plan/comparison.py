"""A study with two arms: its size for a power, or its power for a size, and its chance of success from here."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from betadesk.core import Distribution, Floats, progress
from betadesk.core.planning.count_blocks import Arm
from betadesk.core.planning.two_arms import MAX_ARM, MOST_SCANNED, TwoArms, size_for_power
from betadesk.findings.cells import Cell, Chance, Count
from betadesk.findings.figure import Axis, Figure, Mark, Rule, line
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import (
    chance_cell,
    chance_words,
    counted,
    fraction,
    off_the_edges,
    percent,
    sentences,
)
from betadesk.questions.common import control_group
from betadesk.questions.common.basis import asides, filter_words, group_name, joined, prior_words
from betadesk.questions.common.question import Needs, need_one_rate
from betadesk.questions.plan import goal
from betadesk.questions.plan.arms import ARMS, Arms, arms_of, hoped_rate
from betadesk.questions.plan.arms_so_far import standing_of
from betadesk.study.analysis import Analysis
from betadesk.study.settings.plans import TwoArmSettings
from betadesk.study.study import Study

_POINTS = 41
_WIDEST_REACH, _REACH_IN_SDS = 0.25, 20
# Whole counts alone take the false-positive rate somewhat past what the certainty leaves.
_INFLATED = 1.6
_ROUNDING = 1e-12
_FIND_SIZES = Action("sizes", "Find the sizes for a power", None)
_FIXING_TIP = "Keeps these sizes, or others that you type, and gives their power"


class _Curve(NamedTuple):
    """The chance of success over the control's true rate, with the treated rate a fixed gap away."""

    rates: Floats
    chances: Floats

    def at(self, rate: float) -> float | None:
        return next(iter(self.chances[self.rates == rate].tolist()), None)


def find(analysis: Analysis) -> Finding:
    study = analysis.study
    settings, arms = study.settings.two_arms, arms_of(study)
    members = analysis.groups(list(arms.groups or ()))
    for member in members if study.trials.has_groups else [analysis]:
        need_one_rate(member)
    claim = _claim(study, arms)
    with progress.stage(0, 0.4):
        plan = _plan(settings, arms, claim)
    sizes, (treated, usual) = arms.ahead_first(plan.first.size, plan.second.size), arms.rates
    with progress.stage(0.4, 0.7):
        rates = _control_rates(usual, sizes[1])
        powers, errors = (_curve(plan, arms, rates, gap) for gap in (treated - usual, arms.sign * settings.margin))
    with progress.stage(0.7, 1):
        standing = standing_of(analysis, members, arms, plan)

    power, error = powers.at(usual) or 0.0, errors.at(usual)
    size = f"{sizes[0]:,} in each arm" if sizes[0] == sizes[1] else f"{sizes[0]:,} treated and {sizes[1]:,} controls"
    shown = _words(power, beside=() if settings.sizes else (settings.power,))
    supposing = f"at true rates of {percent(treated)} if treated and {percent(usual)} if not"
    aim = f"Success is ending {percent(settings.certainty)} sure that {claim}."
    promise = f"With {size}, power is {shown} at true rates of {percent(treated)} and {percent(usual)}."
    risk = "" if error is None else f"The false-positive rate is {_words(error)}."
    remarks = sentences(standing.said, _inflation_words(settings, arms, errors), _unused_prior_words(study, arms))

    if settings.sizes and standing.chance is not None:
        number = chance_cell(off_the_edges(standing.chance))
        said = sentences(aim, f"Before any trials, its chance (power) was {shown}.", remarks)
        headline = Headline(number, f"chance of success at the end, with {size}", said)
        if standing.is_over:
            headline = Headline("Success" if standing.chance else "No success", "", sentences(aim, remarks))
    elif settings.sizes:
        said = sentences(aim, f"This holds {supposing}.", remarks)
        headline = Headline(chance_cell(off_the_edges(power)), f"chance of success (power) with {size}", said)
    else:
        said = sentences(
            f"An experiment of that size has a chance of {shown} (its power) of showing that {claim}, if the rate is "
            f"really {percent(treated)} with the treatment and {percent(usual)} without.",
            remarks,
        )
        headline = Headline(
            counted(sum(sizes), "trial"), f"in all: {sizes[0]:,} with the treatment and {sizes[1]:,} without", said
        )

    cells: dict[str, Cell] = {"Treated": Count(sizes[0]), "Controls": Count(sizes[1]), "Power": _cell(power)}
    cells["False positive"] = None if error is None else _cell(error)
    cells["At worst, in the plot"] = _cell(errors.chances.max()) if len(errors.rates) else None
    if standing.chance is not None:
        cells["From here"] = Chance(standing.chance) if standing.is_over else _cell(standing.chance)
    offers = standing.offers
    if _unused_prior_words(study, arms):
        offers += (Action("control_prior", "Use my prior for the control", study.prior.id),)
    offers += (_FIND_SIZES if settings.sizes else Action("sizes", "Type my own sizes", sizes, _FIXING_TIP),)
    return Finding(
        sentences(aim, promise, risk, remarks),
        _basis(analysis, arms, is_rough=not settings.sizes and min(sizes) > MOST_SCANNED),
        Table(("", *cells), (("Plan", *cells.values()),)),
        _figure(study, arms, rates, powers, errors),
        values=lambda: {
            "sizes": sizes,
            "true_rates": arms.rates,
            "power": power,
            "false_positive": error,
            "chance_of_success": standing.chance,
            "power_by_control_rate": np.column_stack(powers).tolist(),
            "false_positive_by_control_rate": np.column_stack(errors).tolist(),
        },
        offers=offers,
        headline=headline,
    )


def _words(chance: float, beside: tuple[float, ...] = ()) -> str:
    return chance_words(off_the_edges(chance), beside=beside)


def _cell(chance: float) -> Chance:
    return Chance(off_the_edges(chance), 1e-6)


def _claim(study: Study, arms: Arms) -> str:
    treated, control = [f"“{group_name(name)}”" for name in arms.groups or ()] or ("the treatment", "the control")
    words = control_group.margin_words(study.settings.two_arms.margin, arms.better)
    return f"{treated} is {words} than {control}"


def _plan(settings: TwoArmSettings, arms: Arms, claim: str) -> TwoArms:
    if improper := [arm for arm, prior in zip(ARMS, arms.priors, strict=True) if not prior.belief().is_proper]:
        raise Needs(f"Under the Haldane prior, some results of the {improper[0]} arm have no answer. Choose another.")
    beliefs, rates = arms.ahead_first(*(prior.belief() for prior in arms.priors)), arms.ahead_first(*arms.rates)
    if settings.sizes:
        first, second = map(Arm, beliefs, arms.ahead_first(*settings.sizes))
        return _two_arms(first, second, settings.margin, settings.certainty)
    if rates[0] - rates[1] <= settings.margin + _ROUNDING:
        hoped = hoped_rate(arms.rates[1], settings.margin, arms.sign)
        remedies = [Action("treated_rate", f"Hope for {percent(hoped)}", hoped)] if hoped != arms.rates[0] else []
        raise Needs(
            f"At true rates of {percent(arms.rates[0])} and {percent(arms.rates[1])} it is not so that {claim}, and no "
            "number of trials should show it. Change the rates, the margin, or which is better.",
            *remedies,
        )
    ratio = settings.ratio**arms.sign
    if plan := _sized(beliefs, rates, settings.margin, settings.certainty, settings.power, ratio):
        return plan
    raise Needs(
        f"Even {MAX_ARM:,} trials in an arm, the most that can be planned, fall short of that power.",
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


def _control_rates(usual: float, size: int) -> Floats:
    reach = min(_REACH_IN_SDS * np.sqrt((usual * (1 - usual) + 1 / size) / size), _WIDEST_REACH)
    return np.union1d(np.linspace(max(usual - reach, 0), min(usual + reach, 1), _POINTS), [usual])


def _curve(plan: TwoArms, arms: Arms, rates: Floats, gap: float) -> _Curve:
    rates = rates[np.abs(rates + gap - 0.5) <= 0.5 + _ROUNDING]
    pairs = np.column_stack((np.clip(rates + gap, 0, 1), rates)).tolist()
    chances = []
    for at, pair in enumerate(pairs):
        with progress.stage(at / len(pairs), (at + 1) / len(pairs)):
            chances.append(plan.power(*arms.ahead_first(*pair)))
    return _Curve(rates, np.array(chances))


def _inflation_words(settings: TwoArmSettings, arms: Arms, errors: _Curve) -> str:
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
    return "" if is_used else "Your prior is not used here until you give it to an arm."


def _basis(analysis: Analysis, arms: Arms, is_rough: bool) -> str:
    study, (treated, control) = analysis.study, (prior_words(analysis.study, prior) for prior in arms.priors)
    seen = (
        f"{fraction(each)} in “{group_name(name)}”" for each, name in zip(arms.seen, arms.groups or (), strict=False)
    )
    return joined(
        f"Data: {', '.join(seen)}{asides(study.trials)}" if arms.groups else "",
        filter_words(study),
        f"Prior for each arm: {control}" if treated == control else f"Priors: treated, {treated}; control, {control}",
        "Counts are whole, so a slightly smaller study may have the power too" if is_rough else "",
    )


def _figure(study: Study, arms: Arms, rates: Floats, powers: _Curve, errors: _Curve) -> Figure:
    ends = float(rates[0]), float(rates[-1])
    marks: list[Mark] = [Rule("Expected", "guide", arms.rates[1]), line("If it works (power)", "posterior", *powers)]
    if len(errors.rates):
        marks.append(line("If not (false positive)", 1, *errors))
    x = Axis(f"Usual {study.outcomes.rate}, without the treatment", *ends, "rate", ends)
    return Figure(x, goal.chance_axis("Chance of showing it"), tuple(marks))
