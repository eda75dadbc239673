"""Simon's designs and the best on the user's looks, side by side."""

from typing import Any

from msgspec.structs import replace

from betadesk.core.planning import Monitoring
from betadesk.findings.cells import Amount, Cell, Chance, Count, Phrase
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import INNER_RATE, Action, Choice, Input, Number, Option, Text, choice, more_settings
from betadesk.findings.shown_numbers import chance_words, fixed, listed, percent, sentences
from betadesk.findings.typed_numbers import read_count
from betadesk.questions.common.basis import joined
from betadesk.questions.plan.one_arm import design_figures
from betadesk.questions.plan.one_arm.candidates import NAMES, Candidate, search
from betadesk.questions.plan.one_arm.performance import count_or_beyond, outlooks
from betadesk.questions.plan.one_arm.protocol import in_force, need_one_group
from betadesk.questions.plan.one_arm.rule_controls import LOOKS_TIP, turned_to
from betadesk.refusal import Refusal
from betadesk.study.analysis import Analysis
from betadesk.study.looks import bounds_text
from betadesk.study.settings.plans import DesignSettings
from betadesk.study.study import Study

_SUBJECTS = {
    "best": "the best design on your looks",
    "simon_optimal": "Simon's optimal design",
    "simon_minimax": "Simon's minimax design",
}
_KINDS = (
    Option(None, "the fewest trials", "Whichever of the three below wastes the fewest trials if it goes badly"),
    Option("best", "my own looks", "The best rule for checking after the numbers of trials that you give"),
    Option("simon_optimal", "Simon's optimal", "One early check, with the fewest trials on average"),
    Option("simon_minimax", "Simon's minimax", "One early check, with the lowest maximum"),
)
_FIGURES = {"rule": "the rule", "trials": "average trials", "success": "chance of success"}
_OPEN = "open"
_USUAL = DesignSettings()


def find(analysis: Analysis) -> Finding:
    need_one_group(analysis)
    study, settings = analysis.study, analysis.study.settings.design
    result = search(replace(settings, shown=None, curve="rule"))
    facts = {key: _facts(settings, candidate) for key, candidate in result.found.items()}

    def values() -> dict[str, Any]:
        return {key: facts.get(key) for key in NAMES} | {"workable_maximum": result.workable_maximum}

    if not facts:
        return Finding(result.lack, is_answered=False, values=values, offers=result.remedies)
    leader, *others = sorted(facts, key=lambda key: (key != settings.shown, round(facts[key]["en0"], 6)))
    best, null, hoped = facts[leader], percent(settings.null), percent(settings.hoped)
    size, average = best["looks"][-1], fixed(best["en0"], 1)
    rivals = [
        f"{_SUBJECTS[key]} takes {fixed(facts[key]['en0'], 1)} (at most {facts[key]['looks'][-1]})" for key in others
    ]
    risks = (
        f"It succeeds {chance_words(best['power'])} of the time at {hoped} (its power), and "
        f"by luck {chance_words(best['alpha'])} at {null} (a false positive)."
    )
    headline = _headline(settings, result.found[leader].plan, study.outcomes.success)
    unproven = "With so many looks, a slightly better design may exist." if not best["proven"] else ""
    locked = "The design that you have locked stays in force." if in_force(study) else ""
    offers = () if locked else (_use(settings, leader, result.found[leader].plan),)
    return Finding(
        sentences(
            result.lack,
            f"If the {study.outcomes.rate} is {null}, {_SUBJECTS[leader]} takes {average} trials on average, and at "
            f"most {size}.",
            _rule_words(best, _side(settings), study.outcomes.success),
            risks,
            f"By comparison, {listed(rivals)}." if rivals else "",
            unproven,
            locked,
        ),
        joined(
            f"To show that the {study.outcomes.rate} is {_side(settings)} {null}",
            "Exact binomial chances, which use neither the prior nor the trials so far",
        ),
        _table(settings, result.found, facts, study.outcomes.success),
        design_figures.rule_figure(settings, result.found[leader].plan, study.outcomes)
        if settings.curve == "rule"
        else design_figures.compared(settings, result.found, study.outcomes),
        values=values,
        offers=(*result.remedies, *offers),
        headline=replace(headline, verdict=sentences(result.lack, headline.verdict, unproven, locked)),
    )


def _headline(settings: DesignSettings, plan: Monitoring, outcome: str) -> Headline:
    wins, loses = ("more", "fewer") if plan.above else ("fewer", "more")
    said = (
        f"A new study shows a rate {_side(settings)} {percent(settings.null)} if {plan.needed:,} or {wins} of its "
        f"{plan.total:,} trials are “{outcome}”."
    )
    if not (stops := [look for look in plan.looks if look.futility is not None]):
        return Headline(f"After {plan.total:,}", "trials, with no early stop", said)
    first, later = stops[0], " The plot has the later checks." if len(stops) > 1 else ""
    few = "none" if plan.above and not first.futility else f"{first.futility:,} or {loses}"
    return Headline(
        f"After {plan.total:,}",
        f"trials, or as early as {first.trials:,} if it goes badly",
        f"{said} Give up early if {few} of the first {first.trials:,} are.{later}",
    )


def _side(settings: DesignSettings) -> str:
    return "above" if settings.hoped > settings.null else "below"


def _rule_words(facts: dict[str, Any], side: str, success: str) -> str:
    *early, (total, bound) = zip(facts["looks"], facts["bounds"], strict=True)
    stops = [f"{count:,} of the first {trials:,}" for trials, count in early if 0 <= count <= trials]
    shown = [*stops[:3], "as in the table after that"] if len(stops) > 4 else stops
    least, goal = ("at most", f"{bound + 1:,} or more") if side == "above" else ("at least", f"{bound - 1:,} or fewer")
    giving_up = f"It gives up if “{success}” are {least} {listed(shown, 'or')}." if stops else ""
    return sentences(giving_up, f"Success takes {goal} of {total:,}.")


def _facts(settings: DesignSettings, candidate: Candidate) -> dict[str, Any]:
    (design, plan), rates = candidate, (settings.null, settings.hoped)
    at_null, at_hoped = outlooks(plan, rates)
    pairs = zip(design.looks, design.bounds, strict=True)
    return {
        "looks": list(design.looks),
        "bounds": [bound if plan.above else trials - bound for trials, bound in pairs],
        "alpha": at_null.success,
        "alpha_ignoring_stops": outlooks(Monitoring(plan.total, plan.needed, (), plan.above), rates)[0].success,
        "power": at_hoped.success,
        "en0": at_null.expected_trials,
        "en1": at_hoped.expected_trials,
        "early_stop": at_null.early_stop,
        "proven": design.is_proven,
    }


def _table(settings: DesignSettings, found: dict[str, Candidate], facts: dict[str, Any], outcome: str) -> Table:
    null, hoped, plans = percent(settings.null), percent(settings.hoped), [each.plan for each in found.values()]
    rows: list[Row] = [("Most trials", *(Count(plan.total) for plan in plans))]
    for name, key in ((f"Average trials at {null}", "en0"), (f"Average trials at {hoped}", "en1")):
        rows.append((name, *(Amount(each[key], 1) for each in facts.values())))
    chances = {
        f"Power: success at {hoped}": "power",
        f"False positive: success at {null}": "alpha",
        "The same if you never give up early": "alpha_ignoring_stops",
        f"Gives up early at {null}": "early_stop",
    }
    rows += ((name, *(Chance(each[key]) for each in facts.values())) for name, key in chances.items())
    stops: list[dict[int, Cell]] = [
        {look.trials: count_or_beyond(look.futility, not plan.above) for look in plan.looks} for plan in plans
    ]
    for trials in sorted({trials for each in stops for trials in each}):
        rows.append((f"After {trials}, give up with “{outcome}”", *(each.get(trials, "") for each in stops)))
    ends = (
        Phrase("", Count(plan.needed or 0), f" or {'more' if plan.above else 'fewer'} of {plan.total}")
        for plan in plans
    )
    rows.append((f"Success in the end with “{outcome}”", *ends))
    return Table(("", *(NAMES[key] for key in found)), tuple(rows))


def _use(settings: DesignSettings, key: str, plan: Monitoring) -> Action:
    rule = {
        "rule": "typed",
        "bounds": bounds_text((look.futility, look.trials) for look in plan.all_looks),
        "origin": NAMES[key],
        "side": _side(settings),
        "target": settings.null,
        "true_rate": settings.hoped,
    }
    return Action(
        "use", "Use this plan", rule, "Takes it to the next step, where you can add a rule for harm and lock it"
    )


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    settings = analysis.study.settings.design
    alpha = "The most that you accept for the chance of success at the rate to beat (alpha)"
    power = "The least that you accept for the chance of success at the rate that you hope for"
    most = "The study ends here at the latest. Leave it open, and BetaDesk finds it, or takes the last of your looks."
    further = (
        Number("alpha", "False positives", settings.alpha, alpha, quantity=INNER_RATE),
        Number("power", "Power", settings.power, power, quantity=INNER_RATE),
        Choice("shown", "Design", settings.shown, "How the early checks (looks) are chosen", options=_KINDS),
        Text("looks", "Look after", settings.looks, LOOKS_TIP, width=15),
        Text("maximum", "Most trials", str(settings.maximum or _OPEN), most, width=6),
        choice("curve", "Plot", settings.curve, _FIGURES, "The rule of this design, or all three side by side"),
    )
    null = "The study has to show that the rate is better than this (the null rate)"
    return (
        Number("null", "The rate to beat", settings.null, null, quantity=INNER_RATE),
        Number("hoped", "The rate I hope for", settings.hoped, "One that you would hate to miss", quantity=INNER_RATE),
        more_settings(replace(settings, null=_USUAL.null, hoped=_USUAL.hoped) != _USUAL),
        *further,
    )


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    study = analysis.study
    if name == "maximum" and isinstance(value, str):
        return study.with_settings("design", maximum=None if value.lower() in ("", _OPEN) else read_count(value))
    if name != "use":
        return None
    if in_force(study):
        raise Refusal("A design is locked. To use another, unlock it first, and say why.")
    return turned_to(study.with_settings("monitoring", **value), "operating")
