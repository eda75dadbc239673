"""The trials needed for an interval no wider than a given width."""

from betadesk.core import MAX_TRIALS
from betadesk.core.planning import Precision
from betadesk.findings.figure import Axis, Figure, Mark, Rule, Whiskers, line
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import INNER_RATE, Input, Number
from betadesk.findings.shown_numbers import chance_cell, counted, off_the_edges, percent
from betadesk.questions.common.question import Needs, need_posterior
from betadesk.questions.common.summary import basis
from betadesk.questions.plan.goal import chance_axis
from betadesk.study.study import Study


def find(study: Study) -> Finding:
    need_posterior(study)
    plan, level, seen = study.plan, percent(study.estimate.level), study.counts.trials
    prior = study.prior.belief()
    precision = Precision(prior, study.counts, plan.width, study.estimate.level, prior.update(study.counts).mean())
    needed = precision.trials_needed(plan.assurance)
    goal = f"a {level} interval no wider than {percent(plan.width)}"
    if needed.lasting is None or needed.first is None:
        raise Needs(f"Even {MAX_TRIALS:,} trials would not be enough for {goal}. Allow a wider one.")
    first, lasting = needed.first, needed.lasting
    trials = counted(lasting, "more trial" if seen else "trial")
    answer = f"For {goal}, with a chance of at least {percent(plan.assurance)}, plan on {trials}."
    if not lasting:
        answer = f"You already have {goal}. Further trials are unlikely to undo that."
    elif not first:
        answer = f"You already have {goal}. A few more trials could widen it again: if you go on, plan on {trials}."
    elif first < lasting:
        answer += f" The chance first gets there at {first:,}, but dips again: from {lasting:,} on it stays."
    else:
        answer += " The chance rises in a sawtooth, and from there on it stays high enough."
    more, chances = precision.curve(max(round(1.4 * lasting), 10))
    at = {each: precision.chance(each) for each in (first, lasting)}
    marks: list[Mark] = [
        Rule(percent(plan.assurance), "guide", plan.assurance, upright=False),
        line("Chance that the interval is narrow enough", "posterior", more.astype(float), chances),
        Whiskers("The number to plan on", 1, at[lasting], lasting, ()),
    ]
    rows = tuple(
        (name, f"{each:,}", f"{seen + each:,}", chance_cell(off_the_edges(at[each]) if each else round(at[each])))
        for name, each in (("First gets there", first), ("Stays there for good", lasting))
    )
    x = Axis("Further trials" if seen else "Trials", 0, int(more[-1]), "count", (0, int(more[-1])))
    method = (
        "Central interval" if needed.exact else "Central interval; for this kind of prior not every number is tried"
    )
    return Finding(
        answer,
        basis(study, method),
        Table(("The chance", "Further trials", "In all", "Chance"), rows),
        Figure(x, chance_axis("Probability"), tuple(marks)),
        values=lambda: {"first": first, "lasting": lasting},
    )


def inputs(study: Study) -> tuple[Input, ...]:
    width = "From end to end: 10% is about 5 percentage points to either side."
    chance = "The width depends on how the trials turn out. This is how sure you want to be of reaching it."
    return (
        Number("width", "Interval no wider than", study.plan.width, width, quantity=INNER_RATE),
        Number(
            "assurance", "with a chance of", study.plan.assurance, chance, "Chance of that width", quantity=INNER_RATE
        ),
    )
