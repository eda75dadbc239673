"""Each person, lot or group against the tested value."""

from typing import NamedTuple

from betadesk.core import Counts, Interval, progress
from betadesk.core.sampling.varying_rates import LEAST_UNITS
from betadesk.findings.cells import Fraction, Rate, span
from betadesk.findings.figure import Figure, Mark, Rule, Whiskers
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import Input
from betadesk.findings.shown_numbers import RateFormat, joined, listed, off_the_edges, percent, sentences
from betadesk.questions.common import densities, shifts
from betadesk.questions.common.basis import basis, group_name, prior_words
from betadesk.questions.common.batches import group_label, group_noun
from betadesk.questions.common.needs import CHOOSE_COLUMNS, Needs, need_few_enough_units, need_posterior, need_trials
from betadesk.questions.common.summary import Summary
from betadesk.questions.testing import hypotheses
from betadesk.study.analysis import Analysis, analyse
from betadesk.study.direction import direction_of
from betadesk.study.settings.shared import IntervalSettings

_MOST_PLOTTED = 100
_MOST_NAMED = 4
_MOST_IN_A_VERDICT = 3


class _One(NamedTuple):
    """`label` is its name in a sentence. `since` is empty unless only the rows after a shift count."""

    name: str
    label: str
    counts: Counts
    estimate: float
    median: float
    interval: Interval
    digits: RateFormat
    since: str = ""

    def side(self, value: float) -> str:
        return "above" if self.interval[0] > value else "below" if self.interval[1] < value else "undecided"

    @property
    def title(self) -> str:
        return f"{self.name}, since {self.since}" if self.since else self.name

    def words(self, value: float, with_interval: bool = False) -> str:
        low, high = map(self.digits.words, self.interval)
        rate = self.digits.words(self.estimate) + (f" ({low} to {high})" if with_interval else "")
        side = "on neither side clearly" if self.side(value) == "undecided" else f"clearly {self.side(value)}"
        return f"{self.label} is at {rate}{f' since it shifted around {self.since}' if self.since else ''}: {side}."


def find(analysis: Analysis) -> Finding:
    study, value, level = analysis.study, analysis.study.settings.test.value, analysis.study.interval.level
    has_units = study.roles.unit is not None
    analysis = analysis if has_units else analyse(study)
    need_trials(analysis)
    names = [name for name, (_, trials) in analysis.trials.groups.items() if trials]
    if not has_units and len(names) < 2:
        raise Needs("This needs groups, or a column that says who or what gave the trials.", CHOOSE_COLUMNS)
    latest = shifts.latest_shifts(analysis)
    of_groups = {} if has_units else {each.group: each for each in latest if each.group is not None}
    # Pooling gives each group one steady rate, and has nothing to learn from only one other group.
    if has_units or not (len(names) < LEAST_UNITS or of_groups or any(own.varies for own in analysis.groups(names))):
        pooled = analysis.pooled("unit" if has_units else "group")
        ones, noun, grounds = _pooled(pooled), pooled.sample.unit if has_units else group_noun(study), basis(pooled)
        how = "Each estimate is drawn towards the rest, so that none stands out by luck."
    else:
        ones, noun, how = _apart(analysis, names, of_groups), group_noun(study), ""
        prior = prior_words(study, study.prior) if study.prior.is_vague and not study.groups.priors else "its own"
        grounds = basis(analysis.as_one_rate(), f"Prior for each group: {prior}", prior=False)

    sides = [each.side(value) for each in ones]
    tally = f"Of the {len(ones):,} in all, {_clearly(ones, value, 'above')} and {_clearly(ones, value, 'below')}."
    is_few, unheeded = len(ones) <= _MOST_IN_A_VERDICT, "" if of_groups else shifts.words(latest)
    told = ones if len(ones) <= _MOST_NAMED else [each for each in ones if each.since][:_MOST_NAMED]
    briefly = [each.words(value) for each in ones] if is_few else [tally, shifts.words(list(of_groups.values()), 1)]
    return Finding(
        sentences(
            f"Each {noun} was set against {percent(value)}.",
            "" if is_few else tally,
            *(each.words(value, with_interval=True) for each in told),
            f"Clearly means that the {percent(level)} interval lies wholly on that side.",
            how,
            unheeded,
        ),
        joined(grounds, f"The plot shows the first {_MOST_PLOTTED}" if len(ones) > _MOST_PLOTTED else ""),
        Table(
            ("", "Data", "Estimate", f"{percent(level)} interval", f"Against {percent(value)}"),
            tuple(_row(each, value) for each in ones),
        ),
        _figure(analysis, ones[:_MOST_PLOTTED]),
        headline=_headline(analysis, sides, sentences(*briefly, unheeded)),
        offers=shifts.offers(analysis, latest),
        values=lambda: {
            "each": {
                each.name: {"median": each.median, "interval": each.interval, "side": side, "since": each.since or None}
                for each, side in zip(ones, sides, strict=True)
            }
        },
    )


def _pooled(pooled: Analysis) -> list[_One]:
    """With partial pooling, since among many some would pass by luck if each stood alone."""
    need_few_enough_units(pooled)
    need_posterior(pooled)
    study, units, ones = pooled.study, pooled.sample.units, []
    estimates = pooled.unit_estimates(IntervalSettings(study.interval.level))
    for name, k, n, each in zip(units.names(), units.successes.tolist(), units.trials.tolist(), estimates, strict=True):
        low, high = each.interval
        digits = RateFormat.around(each.median, (high - low) / 4).telling_apart(
            (low, high), [study.settings.test.value]
        )
        label = group_label(study, name) if pooled.sample.by == "group" else f"“{group_name(name)}”"
        ones.append(_One(group_name(name), label, Counts(k, n), each.median, each.median, each.interval, digits))
    return ones


def _apart(analysis: Analysis, names: list[str], shifted: dict[str, shifts.Shifted]) -> list[_One]:
    """Each group as on its own page: with rates that vary if they do, and from its latest shift on."""
    study, ones = analysis.study, []
    for index, (name, whole) in enumerate(zip(names, analysis.groups(names), strict=True)):
        with progress.stage(index / len(names), (index + 1) / len(names)):
            own, since = (whole.from_table_row(shift.row), shift.when) if (shift := shifted.get(name)) else (whole, "")
            belief = need_posterior(own)
            summary = Summary.of(belief, IntervalSettings(study.interval.level), own.varies)
        digits, rates = summary.beside([study.settings.test.value]).format, (summary.estimate or 0.0, belief.median())
        ones.append(
            _One(group_name(name), group_label(study, name), own.counts, *rates, summary.pieces[0], digits, since)
        )
    return ones


def _clearly(ones: list[_One], value: float, side: str) -> str:
    own = [each.label for each in ones if each.side(value) == side]
    who = f" ({listed(own)})" if 0 < len(own) <= _MOST_NAMED else ""
    return f"{len(own):,} {'is' if len(own) == 1 else 'are'} clearly {side}{who}" if own else f"none is clearly {side}"


def _headline(analysis: Analysis, sides: list[str], verdict: str) -> Headline:
    """It counts one side: the unwelcome one, if any lies there."""
    value = percent(analysis.study.settings.test.value)
    order = ("below", "above") if direction_of(analysis.study.outcomes) == "higher" else ("above", "below")
    if not (side := next((each for each in order if each in sides), None)):
        return Headline(f"0 of {len(sides):,}", f"are clearly above or below {value}", verdict)
    count = sides.count(side)
    return Headline(f"{count:,} of {len(sides):,}", f"{'is' if count == 1 else 'are'} clearly {side} {value}", verdict)


def _row(one: _One, value: float) -> Row:
    estimate, low, high = (Rate(off_the_edges(rate), one.digits) for rate in (one.estimate, *one.interval))
    return one.title, Fraction(one.counts), estimate, span(low, high), one.side(value)


def _figure(analysis: Analysis, ones: list[_One]) -> Figure:
    value = analysis.study.settings.test.value
    marks: list[Mark] = [Rule(percent(value), "prior", value)]
    for height, one in enumerate(reversed(ones)):
        observed = one.counts.successes / one.counts.trials
        marks.append(Whiskers("Observed", "likelihood", height, observed, (), hollow=True))
        marks.append(Whiskers("Estimate", "posterior", height, one.estimate, (one.interval,)))
    names = [f"{each.name}, lately" if each.since else each.name for each in ones]
    return densities.forest(analysis.study.outcomes, names, marks)


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    return hypotheses.hypothesis_inputs(analysis)[:1]
