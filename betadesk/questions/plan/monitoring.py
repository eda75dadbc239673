"""A study of at most so many trials, with looks along the way at which it may stop."""

from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from betadesk.core import Distribution
from betadesk.core.planning import Characteristics, Look, Monitoring, chance_of_success, plan_monitoring
from betadesk.findings.figure import Axis, Figure, Mark, Rule, Style, Whiskers, line
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import COUNT, INNER_RATE, RATE, Input, Number, Text, Toggle
from betadesk.findings.shown_numbers import chance_cell, chance_words, off_the_edges, percent
from betadesk.questions.common.question import Needs, need_posterior
from betadesk.questions.common.summary import NO_NUMBER, basis, fraction
from betadesk.questions.plan import goal
from betadesk.questions.sequence.steps import MOST_POINTS, spread_steps
from betadesk.study.settings import PlanSettings
from betadesk.study.study import Study


@lru_cache(maxsize=4)
def _planned(prior: Distribution, plan: PlanSettings) -> Monitoring:
    rules = plan.look_points(), plan.futility or None, plan.early_success
    above = plan.side == "above"
    return plan_monitoring(prior, plan.maximum, plan.target, plan.certainty, *rules, above=above)


def _plan(study: Study) -> tuple[Monitoring, int]:
    """The plan, and the successes that it needs in the end."""
    need_posterior(study)
    if study.counts.trials > study.plan.maximum:
        raise Needs(f"The table already has {study.counts.trials:,} trials. Raise the maximum to at least that.")
    plan = _planned(study.prior.belief(), replace(study.plan, view="monitoring", true_rate=0.5))
    if plan.needed is None:
        raise Needs(f"No result in {plan.total:,} trials could show {goal.claim(study)}. Raise the maximum.")
    return plan, plan.needed


def _standing(plan: Monitoring, study: Study) -> str:
    """The first stop that the trials have met, or else what comes next. A batch can step over a look."""
    sign, now = 1 if plan.above else -1, study.counts.trials
    successes, trials = study.trials.running_totals()
    for look in plan.looks:
        if look.trials > now:
            return f" The next look is at {look.trials:,} trials."
        if trials[row := trials.searchsorted(look.trials)] != look.trials:
            continue
        says = "This is a look, and the table says" if look.trials == now else f"But at {look.trials:,} the table said"
        if look.futility is not None and sign * successes[row] <= sign * look.futility:
            return f" {says}: stop for futility."
        if look.success is not None and sign * successes[row] >= sign * look.success:
            return f" {says}: stop for success."
        if look.trials == now:
            return f" {says}: go on."
    return ""


def stopping_table(study: Study) -> Finding:
    (plan, needed), settings, counts = _plan(study), study.plan, study.counts
    good, bad = ("or more", "or fewer") if plan.above else ("or fewer", "or more")
    chance = chance_of_success(
        study.prior.belief(), counts, plan.total, settings.target, settings.certainty, above=plan.above
    )
    fewest, most = counts.successes, counts.successes + plan.total - counts.trials
    is_open = fewest < needed <= most if plan.above else fewest <= needed < most
    chance = off_the_edges(chance) if is_open else round(chance)
    where = f"At {fraction(counts)}" if counts.trials else "At the start"
    final = Look(plan.total, needed - 1 if plan.above else needed + 1, needed)

    def cell(count: int | None, side: str) -> str:
        return f"{count:,} {side}" if count is not None and 0 <= count <= plan.total else NO_NUMBER

    rows = tuple(
        (f"{look.trials:,}{' (the end)' * (look is final)}", cell(look.futility, bad), cell(look.success, good))
        for look in (*plan.looks, final)
    )
    success = f"“{study.outcomes.success}”"
    return Finding(
        f"Success in the end takes {needed:,} {success} {good} in {plan.total:,}. {where}, the chance of that is "
        f"{chance_words(chance, decimals=4)}.{_standing(plan, study)}",
        basis(study, f"Success: showing {goal.claim(study)}"),
        Table(
            ("After trials", f"Futile with {success}", f"Success with {success}"),
            rows,
        ),
        _boundaries(study, (*plan.looks, final)),
        values=lambda: {"needed": needed, "chance_of_success": chance, "looks": [vars(look) for look in plan.looks]},
    )


def _boundaries(study: Study, looks: tuple[Look, ...]) -> Figure:
    marks: list[Mark] = []
    highest, total = study.counts.successes, looks[-1].trials
    kinds: dict[str, tuple[str, Style]] = {"futility": ("Stop for futility", 1), "success": ("Success", "likelihood")}
    for kind, (label, style) in kinds.items():
        points = [(look.trials, count) for look in looks if (count := getattr(look, kind)) is not None and count >= 0]
        if points:
            marks.append(line("", style, *np.array(points, float).T))
            marks += (Whiskers(label, style, count, trials, (), hollow=kind == "success") for trials, count in points)
            highest = max(highest, *(count for _, count in points))
    if study.counts.trials:
        steps = spread_steps(0, len(study.trials), MOST_POINTS)
        successes, trials = (totals[steps].astype(float) for totals in study.trials.running_totals())
        marks += (
            line("Your trials", "posterior", trials, successes),
            Whiskers("", "posterior", successes[-1], trials[-1], ()),
        )
    x = Axis("Trials", 0, total * 1.02, "count", (0, total * 1.02))
    return Figure(x, Axis(f"“{study.outcomes.success}” so far", 0, max(highest, 1), "count", (0, 1e300)), tuple(marks))


def performance(study: Study) -> Finding:
    (plan, _), settings = _plan(study), study.plan
    named = sorted({settings.true_rate, settings.target})
    rates, x = goal.true_rates(study, plan.total, 60)
    rates = np.union1d(rates, named)
    curves = plan.characteristics(rates)
    outlooks = {percent(rate): _outlook(plan, curves, int(rates.searchsorted(rate)), rate, 0) for rate in named}
    if seen := study.counts.trials:
        ahead = plan.characteristics(np.array(named), study.counts)
        outlooks |= {
            f"{percent(rate)}, from here": _outlook(plan, ahead, at, rate, seen) for at, rate in enumerate(named)
        }
    rows = [(name, *map(chance_cell, chances), f"{expected:,.1f}") for name, (*chances, expected) in outlooks.items()]
    success, stop, trials = outlooks[percent(settings.true_rate)]
    marks = (
        Rule("Target", "guide", settings.target),
        line("Success", "posterior", rates, curves.success),
        line("Stopping early", 1, rates, curves.early_stop),
        line("Expected trials ÷ maximum", 2, rates, curves.expected_trials / plan.total),
    )
    return Finding(
        f"If the true rate is {percent(settings.true_rate)}, this plan ends in success with a chance of "
        f"{chance_words(success)}, stops early with a chance of "
        f"{chance_words(stop)}, and takes {trials:,.1f} trials on average.",
        basis(
            study,
            f"Success: showing {goal.claim(study)}",
            f"At most {plan.total:,} trials, looks: {settings.looks or 'none'}",
        ),
        Table(("True rate", "Success", "Stops early", "Expected trials"), tuple(rows)),
        Figure(x, goal.chance_axis("Probability, or share"), marks),
    )


def _outlook(plan: Monitoring, found: Characteristics, at: int, rate: float, seen: int) -> tuple[float, float, float]:
    """The chances of success and of stopping early, and the expected trials, at one of the rates."""
    success, stop, trials = (float(values[at]) for values in (found.success, found.early_stop, found.expected_trials))
    if rate in (0, 1):
        return round(success), round(stop), trials
    can_stop = any(look.trials >= seen and (look.futility, look.success) != (None, None) for look in plan.looks)
    return off_the_edges(success), off_the_edges(stop) if can_stop else 0.0, trials


def inputs(study: Study) -> tuple[Input, ...]:
    plan = study.plan
    futility = "Stop at a look if the chance of success in the end is below this. 0% never stops."
    early = "Stop at a look if the chance of success in the end is above a threshold."
    found: tuple[Input, ...] = (
        *goal.goal_inputs(study),
        Number("maximum", "Most trials", plan.maximum, "The study ends here at the latest", quantity=COUNT),
        Text("looks", "Look after", plan.looks, "Numbers of trials, such as “10, 20, 30” or “every 5”"),
        Number("futility", "Give up below", plan.futility, futility, quantity=RATE),
        Toggle("stops_for_success", "Stop for success", plan.early_success is not None, early),
    )
    if plan.early_success is None:
        return found
    return *found, Number(
        "early_success", "above", plan.early_success, early, "Stop for success above", quantity=INNER_RATE
    )


def performance_inputs(study: Study) -> tuple[Input, ...]:
    return (goal.true_rate_input(study),)
