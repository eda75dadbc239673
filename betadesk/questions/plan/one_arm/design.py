"""Simon's designs and the best on the user's looks, side by side."""

from typing import Any

from msgspec.structs import replace

from betadesk.core.planning import Monitoring
from betadesk.findings.cells import Amount, Cell, Chance, Count, Phrase
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import INNER_RATE, Action, Choice, Input, Number, Option, Text, choice, more_settings
from betadesk.findings.shown_numbers import chance_words, fixed, joined, listed, percent, sentences
from betadesk.findings.typed_numbers import read_count
from betadesk.questions.plan.one_arm import design_figures, rule_controls
from betadesk.questions.plan.one_arm.candidates import Candidate, search
from betadesk.questions.plan.one_arm.performance import count_or_beyond, outlooks, stopping_table
from betadesk.questions.plan.one_arm.protocol import Protocol, need_one_group, protocol_of
from betadesk.questions.plan.one_arm.rule_controls import LOOKS_TIP, unlock_inputs
from betadesk.questions.plan.one_arm.statement import or_beyond, rules, statement
from betadesk.questions.plan.one_arm.unplanned import BEGIN
from betadesk.refusal import Refusal
from betadesk.study.analysis import Analysis
from betadesk.study.locked_outcome import in_force
from betadesk.study.looks import bounds_text
from betadesk.study.outcomes import Outcomes
from betadesk.study.settings.plans import DESIGN_NAMES, DesignSettings
from betadesk.study.study import Study

_SUBJECTS = {
    "best": "the best design on the chosen looks",
    "simon_optimal": "Simon's optimal design",
    "simon_minimax": "Simon's minimax design",
}
_KINDS = (
    Option(None, "the smallest on average", "Whichever of the three below wastes the fewest trials if it goes badly"),
    Option("best", "my own looks", "The best rule for checking after the numbers of trials that you give"),
    Option("simon_optimal", "Simon's optimal", "One early check, with the fewest trials on average"),
    Option("simon_minimax", "Simon's minimax", "One early check, with the lowest maximum"),
)
_FIGURES = {"rule": "the rule", "trials": "average size", "success": "chance of success"}
_MOST_STOPS_TOLD = 8
_OPEN = "open"
_USUAL = DesignSettings()


def find(analysis: Analysis) -> Finding:
    study, settings, outcomes = analysis.study, analysis.study.settings.design, analysis.study.outcomes
    locked = protocol_of(analysis) if in_force(study) else None
    if not locked:
        need_one_group(analysis)
    result = search(replace(settings, shown=None, curve="rule"), outcomes)
    facts = {key: _facts(settings, candidate) for key, candidate in result.found.items()}

    def values() -> dict[str, Any]:
        return {key: facts.get(key) for key in DESIGN_NAMES} | {"workable_maximum": result.workable_maximum}

    if locked:
        return replace(_locked(locked, settings, result.found, facts), values=values)
    if not facts:
        return Finding(result.lack, is_answered=False, values=values, offers=result.remedies)
    leader = min(facts, key=lambda key: (key != settings.shown, round(facts[key]["en0"], 6)))
    best, plan, null = facts[leader], result.found[leader].plan, percent(settings.null)
    headline = _headline(plan, settings.null, outcomes, "of a new study" if analysis.counts.trials else "")
    hope = f"If the true rate is {percent(settings.hoped)}, it succeeds {chance_words(best['power'])} of the time."
    unproven = "With so many looks, a slightly better design may exist." if not best["proven"] else ""
    return Finding(
        sentences(
            result.lack,
            f"If the {outcomes.rate} is {null} (the null hypothesis), {_SUBJECTS[leader]} takes "
            f"{fixed(best['en0'], 1)} {outcomes.trials} on average, and at most {plan.total}.",
            rules(plan, outcomes, "would"),
            f"Its power at {percent(settings.hoped)} is {chance_words(best['power'])}, and its one-sided type I error "
            f"rate is {chance_words(best['alpha'])}.",
            _rivals(settings, facts, leader, outcomes),
            unproven,
        ),
        joined(
            f"To show that the {outcomes.rate} is {_side(settings)} {null}",
            f"Exact binomial chances, which use neither the prior nor the {outcomes.trials} so far",
        ),
        _table(settings, result.found, facts, outcomes),
        design_figures.rule_figure(plan, settings.null, settings.hoped, outcomes)
        if settings.curve == "rule"
        else design_figures.compared(settings, result.found, outcomes),
        values=values,
        offers=(*result.remedies, _use(settings, leader, plan)),
        headline=replace(headline, verdict=sentences(result.lack, headline.verdict, hope, unproven)),
    )


def _locked(
    protocol: Protocol, settings: DesignSettings, found: dict[str, Candidate], facts: dict[str, Any]
) -> Finding:
    """Only the design in force is put forward, beside those that it was chosen from if it came from this search."""
    plan, rule, outcomes = protocol.plan, protocol.settings, protocol.analysis.study.outcomes
    is_same_goal = (rule.target, protocol.alternative) == (settings.null, settings.hoped)
    own = next(
        (key for key in found if is_same_goal and (DESIGN_NAMES[key], found[key].plan) == (rule.origin, plan)), None
    )
    headline = _headline(plan, rule.target, outcomes)
    return Finding(
        sentences(statement(protocol), _rivals(settings, facts, own, outcomes) if own else ""),
        protocol.basis(uses_data=False),
        _table(settings, found, facts, outcomes, own) if own else stopping_table(protocol),
        design_figures.rule_figure(plan, rule.target, protocol.alternative or rule.true_rate, outcomes),
        headline=replace(headline, verdict=sentences("This is the plan that is locked.", headline.verdict)),
    )


def _rivals(settings: DesignSettings, facts: dict[str, Any], leader: str, outcomes: Outcomes) -> str:
    rivals = [
        f"{fixed(each['en0'], 1)} {outcomes.trials} for {_SUBJECTS[key]} (at most {each['looks'][-1]})"
        for key, each in facts.items()
        if key != leader
    ]
    return f"By comparison, the expected size at {percent(settings.null)} is {listed(rivals)}." if rivals else ""


def _headline(plan: Monitoring, null: float, outcomes: Outcomes, of: str = "") -> Headline:
    said = (
        f"Success means showing a rate {'above' if plan.above else 'below'} {percent(null)}, which takes "
        f"{or_beyond(plan.needed or 0, plan.above)} “{outcomes.success}” in {plan.total:,}."
    )
    number, trials = f"After {plan.total:,}", sentences(outcomes.trials, of)
    if not (stops := [look for look in plan.looks if look.futility is not None]):
        can_win = any(look.success is not None for look in plan.looks)
        return Headline(number, f"{trials}, {'or sooner if it goes well' if can_win else 'with no early stop'}", said)
    counts = [f"{look.futility:,} of {look.trials:,}" for look in stops]
    shown = counts if len(counts) <= _MOST_STOPS_TOLD else [*counts[:3], "as in the table after that"]
    giving_up = (
        f"It gives up early if the count so far is at {'most' if plan.above else 'least'} {listed(shown, 'or')}."
    )
    return Headline(number, f"{trials} at the latest, and sooner if it goes badly", sentences(said, giving_up))


def _side(settings: DesignSettings) -> str:
    return "above" if settings.hoped > settings.null else "below"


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


def _table(
    settings: DesignSettings, found: dict[str, Candidate], facts: dict[str, Any], outcomes: Outcomes, locked: str = ""
) -> Table:
    outcome, average = outcomes.success, f"Average {outcomes.trials}"
    null, hoped, plans = percent(settings.null), percent(settings.hoped), [each.plan for each in found.values()]
    rows: list[Row] = [(f"Most {outcomes.trials}", *(Count(plan.total) for plan in plans))]
    for name, key in ((f"{average} at {null}", "en0"), (f"{average} at {hoped}", "en1")):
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
    names = (f"{DESIGN_NAMES[key]} (locked)" if key == locked else DESIGN_NAMES[key] for key in found)
    return Table(("", *names), tuple(rows))


def _use(settings: DesignSettings, key: str, plan: Monitoring) -> Action:
    rule = {
        "rule": "typed",
        "bounds": bounds_text((look.futility, look.trials) for look in plan.all_looks),
        "origin": DESIGN_NAMES[key],
        "side": _side(settings),
        "target": settings.null,
        "true_rate": settings.hoped,
    }
    return Action(
        "use", "Use this plan", rule, "Takes it to the next step, where you can add a rule for harm and lock it"
    )


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    if in_force(analysis.study):
        return unlock_inputs(analysis)
    settings, trials = analysis.study.settings.design, analysis.study.outcomes.trials
    alpha = "The most that you accept for the chance of success at the rate to beat (alpha)"
    power = "The least that you accept for the chance of success at the rate that you hope for"
    most = "The study ends here at the latest. Leave it open, and BetaDesk finds it, or takes the last of your looks."
    further = (
        Number("alpha", "False positives", settings.alpha, alpha, quantity=INNER_RATE),
        Number("power", "Power", settings.power, power, quantity=INNER_RATE),
        Choice("shown", "Design", settings.shown, "How the early checks (looks) are chosen", options=_KINDS),
        Text("looks", "Look after", settings.looks, LOOKS_TIP, width=15),
        Text("maximum", f"Most {trials}", str(settings.maximum or _OPEN), most, width=6),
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
    if name == BEGIN.name:
        return study
    if name == "maximum" and isinstance(value, str):
        return study.with_settings("design", maximum=None if value.lower() in ("", _OPEN) else read_count(value))
    if name == "unlock":
        return rule_controls.edit(analysis, name, value)
    if name != "use":
        return None
    if in_force(study):
        raise Refusal("A design is locked. To use another, unlock it first, and say why.")
    return study.with_settings("monitoring", **value).with_view("plan", "operating")
