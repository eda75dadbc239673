"""The trials needed for an interval no wider than a given width."""

from betadesk.core import MAX_TRIALS, ContradictionError
from betadesk.core.planning import Precision
from betadesk.findings.cells import Chance, Count
from betadesk.findings.figure import Axis, Figure, Mark, Rule, Whiskers, line
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import INNER_RATE, RATE, Input, Number, more_settings, rounded_rate
from betadesk.findings.shown_numbers import off_the_edges, percent
from betadesk.questions.common.basis import basis
from betadesk.questions.common.control_group import points
from betadesk.questions.common.lots import need_unseen_items
from betadesk.questions.common.needs import Needs, need_one_rate, need_posterior
from betadesk.questions.plan import assay_precision, sample
from betadesk.questions.plan.goal import chance_axis
from betadesk.study.analysis import Analysis
from betadesk.study.observing import LOT
from betadesk.study.study import Study

_WORST_CASE = 0.5


def _expected(analysis: Analysis) -> float:
    """The user's, or else the estimate so far, as the field shows it. Knowing nothing, plan for the worst."""
    if (expected := analysis.study.settings.precision.expected) is not None:
        return expected
    if (analysis.prior.is_vague and not analysis.counts.trials) or (analysis.assay and not analysis.belief.is_proper):
        return _WORST_CASE
    try:
        return rounded_rate(analysis.as_one_rate().posterior.mean(), 3)
    except ContradictionError:
        return _WORST_CASE


def find(whole: Analysis) -> Finding:
    plan = whole.study.settings.precision
    analysis, aside = sample.planned(whole, plan.fresh), sample.fresh_words(whole, plan.fresh)
    need_unseen_items(analysis)
    need_one_rate(analysis)
    if not need_posterior(analysis).plain_shapes and analysis.lot_size:
        raise Needs("For a lot of known size, this takes a prior with one part and no limits.", LOT.remedy)
    level, seen, expected = analysis.study.interval.level, analysis.counts.trials, _expected(whole)
    if analysis.assay:
        return assay_precision.find(analysis, analysis.assay, expected, aside)
    precision = Precision(analysis.belief, analysis.counts, plan.width, level, expected, analysis.lot_size)
    needed = precision.trials_needed(plan.assurance)
    goal = f"a {percent(level)} interval no wider than {percent(plan.width)}"
    if needed.lasting is None or needed.first is None:
        raise Needs(f"Even {MAX_TRIALS:,} trials would not be enough for {goal}. Allow a wider one.")
    first, lasting = needed.first, needed.lasting
    trials, supposing = sample.size_words(lasting, seen), f"the true rate is {percent(expected)}"
    enough = f"that is enough with a chance of at least {percent(plan.assurance)}"
    answer = f"For {goal}, plan on {trials}. If {supposing}, {enough}."
    if not lasting:
        answer = f"You already have {goal}. If {supposing}, further trials are unlikely to undo that."
    elif not first:
        answer = f"You already have {goal}. A few more trials could widen it again: if you go on, plan on {trials}."
    elif first < lasting:
        answer += f" The chance first gets there at {first:,}, but dips again: from {lasting:,} on it stays."
    if lasting and expected != _WORST_CASE:
        answer += " A rate nearer 50% would take more."

    if first:
        said = f"That should pin the rate down to about {points(plan.width / 2)} either way: {goal}."
        headline = Headline(f"{lasting:,}", sample.size_unit(lasting, seen), said)
    else:
        headline = Headline("No more", "trials are needed", answer)
    more, chances = precision.curve(max(round(1.4 * lasting), 10))
    at = {each: precision.chance(each) for each in (first, lasting)}
    marks: list[Mark] = [
        Rule(percent(plan.assurance), "guide", plan.assurance, upright=False),
        line("Chance that the interval is narrow enough", "posterior", more.astype(float), chances),
        Whiskers("The number to plan on", 1, at[lasting], lasting, ()),
    ]
    sure = (0, (analysis.lot_size or 0) - seen)
    rows = tuple(
        (name, Count(each), Count(seen + each), Chance(round(at[each]) if each in sure else off_the_edges(at[each])))
        for name, each in (("First gets there", first), ("Stays there for good", lasting))
    )
    x = Axis("Further trials" if seen else "Trials", 0, int(more[-1]), "count", (0, int(more[-1])))
    return Finding(
        answer,
        basis(analysis, aside, "Central interval", "" if needed.exact else "Not every number of trials is tried"),
        Table(("The chance", "Further trials", "In all", "Chance"), rows),
        Figure(x, chance_axis("Chance"), tuple(marks)),
        headline=headline,
        values=lambda: {"first": first, "lasting": lasting, "expected": expected},
    )


def pinned(analysis: Analysis) -> Study:
    """A plan that is made before any trials stays that plan."""
    if analysis.counts.trials:
        return analysis.study
    return analysis.study.with_settings("precision", fresh=True, expected=_expected(analysis))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    plan = analysis.study.settings.precision
    width = "From end to end: 10% is about 5 percentage points to either side."
    chance = "The width depends on how the trials turn out. This is how sure you want to be of reaching it."
    expected = "The rate that you expect. 50% needs the most trials, so it is the safe choice."
    return (
        Number("width", "Interval no wider than", plan.width, width, quantity=INNER_RATE),
        *sample.inputs(analysis, plan.fresh),
        more_settings(plan.expected is not None),
        Number("assurance", "with a chance of", plan.assurance, chance, "Chance of that width", quantity=INNER_RATE),
        Number("expected", "if the rate is", _expected(analysis), expected, "Expected rate", quantity=RATE),
    )
