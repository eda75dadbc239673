"""Two groups compared within each value of another column, or within the same people."""

import math
from typing import Any, NamedTuple

from betadesk.core import Interval
from betadesk.core.groups import CommonOddsRatio, OddsRatio, Ratio
from betadesk.findings.cells import Chance, Gap, Logarithm, Quotient
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import (
    RateFormat,
    chance_cell,
    chance_words,
    counted,
    off_the_edges,
    percent,
    sentences,
)
from betadesk.questions.common.bounds import interval_cell, range_words, span_heading
from betadesk.questions.common.chances import sureness
from betadesk.questions.common.evidence import reconciled, verdict
from betadesk.questions.common.question import Needs
from betadesk.questions.groups import members, strata_parts
from betadesk.study.analysis import Analysis
from betadesk.study.settings.shared import IntervalSettings
from betadesk.study.strata import Strata


class Reversal(NamedTuple):
    """What to say before a comparison of totals that another column turns round."""

    lead: str = ""
    offers: tuple[Action, ...] = ()
    values: dict[str, Any] = {}  # noqa: RUF012
    headline: Headline | None = None


def quotient_cells(
    quotient: Ratio | OddsRatio | CommonOddsRatio, settings: IntervalSettings
) -> tuple[Quotient, Quotient, Quotient]:
    """The median and the ends of its interval."""
    low, high = quotient.central_interval(settings.central_level)
    spread = 1 - low / high if 0 < high < math.inf else 1
    # An end must not be rounded to 1, which would say the opposite of the difference.
    spread = min([spread, *(9 * abs(end - 1) for end in (low, high) if end != 1)])
    low, high = settings.ends((low, high), 0.0, math.inf)
    return Quotient(quotient.median(), spread), Quotient(low, spread), Quotient(high, spread)


def quotient_row(name: str, quotient: Ratio | OddsRatio | CommonOddsRatio, settings: IntervalSettings) -> Row:
    median, low, high = quotient_cells(quotient, settings)
    return f"{name} (median)", median, interval_cell(settings, low, high)


def gap_words(interval: Interval, settings: IntervalSettings, digits: RateFormat, unit: bool = False) -> str:
    """Such as "with 95% probability between 2 and 30". The last number takes the `unit`."""
    low, high = digits.points(interval[0], unit and settings.is_bound), digits.points(interval[1], unit)
    return f"with {percent(settings.level)} probability {range_words(settings, low, high)}"


def gap_headline(
    names: list[str], estimate: float, interval: Interval, settings: IntervalSettings, digits: RateFormat
) -> Headline:
    """Of the first minus the second. The interval is told in the direction of the estimate."""
    way, other = ("higher", "lower") if estimate >= 0 else ("lower", "higher")
    low, high = interval if estimate >= 0 else (-interval[1], -interval[0])
    least, most, number = (digits.points(abs(each), unit=False) for each in (low, high, estimate))
    unit = "ppm" if digits.in_ppm else "percentage points"
    said = f"between {least} and {most} {unit} {way}." if low > 0 else f"between {least} {other} and {most} {way}."
    if settings.is_bound:
        end, is_upper = (high, True) if low == -1 else (low, False)
        extent = f"{'at most' if is_upper == (end >= 0) else 'at least'} {digits.points(abs(end))}"
        said = f"{extent} {way if end >= 0 else other}."
    doubt = "" if low > 0 or (settings.is_bound and low == -1) else "So it could still be the other way round."
    words = sentences(f"{percent(settings.level)} sure: {said}", doubt)
    return Headline(number, f"{unit} {way} in {names[0]} than in {names[1]}", words)


def _leader(pair: list[Analysis], odds: CommonOddsRatio) -> tuple[int, str]:
    """Which is ahead, and the claim that it is."""
    chances = odds.first_higher(), odds.second_higher()
    leader = int(chances[1] > chances[0])
    name, rate = members.name_of(pair[leader]), pair[0].study.outcomes.rate
    return leader, f"the chance that “{name}” has the higher {rate} is {chance_words(off_the_edges(chances[leader]))}"


def reversal(analysis: Analysis, pair: list[Analysis]) -> Reversal:
    if not (found := analysis.reversal(pair)):
        return Reversal()
    column, strata = found
    leader, claim = _leader(pair, strata.odds_ratio)
    if leader == _leader_in_totals(pair):
        return Reversal()
    said = (
        f"The totals, {_totals(pair)}, can mislead here. Within each {strata.name} the comparison points the other "
        f"way: {claim}."
    )
    other = "Going by the average of each group's batches" if any(each.varies for each in pair) else "In the totals"
    return Reversal(
        f"{said} {other}:",
        (
            Action(
                "role within", f"Allow for {strata.name[:30]}", column, "Compares the groups within each of its values"
            ),
        ),
        {
            "reversed_within": analysis.study.table.column(column).name,
            "first_higher_within": strata.odds_ratio.first_higher(),
        },
        Headline("It depends", f"on {strata.name}", said),
    )


def _totals(pair: list[Analysis]) -> str:
    shares = (percent(each.counts.successes / each.counts.trials, 3) for each in pair)
    return " against ".join(f"{share} in “{members.name_of(each)}”" for share, each in zip(shares, pair, strict=True))


def _leader_in_totals(pair: list[Analysis]) -> int:
    first, second = (each.counts for each in pair)
    return int(second.successes * first.trials > first.successes * second.trials)


def find(analysis: Analysis, pair: list[Analysis], strata: Strata) -> Finding:
    study, odds, settings = analysis.study, strata.odds_ratio, analysis.study.interval
    names, unit = [f"“{members.name_of(each)}”" for each in pair], study.dataset.unit
    if (
        not strata.are_units
        and unit
        and any(each.sample.units.repeats for each in pair)
        and study.sampling.rates != "one"
    ):
        raise Needs(
            f"Allowing for {strata.name} is not supported where each {unit} gives several trials in just one group.",
            Action("role within", f"Stop allowing for {strata.name[:30]}", None),
        )
    if not odds.informative:
        raise Needs(f"No {strata.name} has both groups and both outcomes, so nothing can be compared within one.")
    (leader, claim), (median, low, high) = _leader(pair, odds), quotient_cells(odds, settings)
    log_factor, within = (
        odds.log_bayes_factor(),
        f"Comparing each {strata.name} with itself" if strata.are_units else f"Within each {strata.name}",
    )
    rows = [quotient_row("Odds ratio", odds, settings)]
    size = (
        f"The odds in {names[0]} are about {median.text()} times those in {names[1]}, and with "
        f"{percent(settings.level)} probability {range_words(settings, low.text(), high.text())} times."
    )
    values: dict[str, Any] = {}
    if gap := strata.paired_difference():
        central = gap.central_interval(settings.central_level)
        ends = settings.ends(central, -1.0, 1.0)
        digits = RateFormat.around(0.5, (central[1] - central[0]) / 4).telling_apart(ends, [0])
        rows.insert(
            0,
            (
                "Difference (mean)",
                Gap(gap.mean(), digits),
                interval_cell(settings, *(Gap(end, digits) for end in ends)),
            ),
        )
        values = {"mean": gap.mean(), "interval": ends}
        size = (
            f"{names[0]} minus {names[1]} is about {digits.points(gap.mean())}, "
            f"and {gap_words(ends, settings, digits)}."
        )
    rows += (
        (f"Chance that {names[0]} is higher", Chance(off_the_edges(odds.first_higher())), ""),
        ("Bayes factor for a difference", Logarithm(log_factor), ""),
    )
    rows += strata_parts.kind_rows(pair, strata) if gap else strata_parts.strata_rows(names, strata)
    is_reversed = leader != _leader_in_totals(pair) and not strata.are_units
    better = odds.first_higher(), odds.second_higher()
    turned = f"The totals, {_totals(pair)}, point the other way because the groups differ in {strata.name}."
    chance = off_the_edges(better[leader])
    return Finding(
        sentences(
            f"{within}, {claim}.",
            size,
            verdict(log_factor, "no difference", "a difference"),
            reconciled(log_factor, "interval", "0" if gap else "1", low.value <= 1 <= high.value),
            turned if is_reversed else "",
        ),
        members.pair_basis(
            analysis,
            pair,
            f"{counted(strata.left_out, 'trial')} left out, whose {strata.name} has only one group"
            if strata.left_out
            else "",
            "One common odds ratio, with a prior of its own",
            "The margin does not enter" if study.settings.comparison.margin else "",
            f"The plot shows the first {strata_parts.MOST_PLOTTED}"
            if len(strata.counts[0]) > strata_parts.MOST_PLOTTED and not gap
            else "",
        ),
        Table(("", "Estimate", span_heading(settings)), tuple(rows)),
        strata_parts.pairs_figure(analysis, pair, strata)
        if gap
        else strata_parts.strata_figure(analysis, pair, strata),
        headline=Headline(
            chance_cell(chance),
            f"chance that {names[leader]} is higher",
            sentences(
                sureness(chance),
                f"Each {strata.name} is compared with itself."
                if strata.are_units
                else f"They are compared within each {strata.name}.",
                turned if is_reversed else size,
            ),
        ),
        values=lambda: (
            values
            | {
                "groups": list(map(members.name_of, pair)),
                "odds_ratio": {"median": median.value, "interval": (low.value, high.value)},
                "first_higher": better[0],
                "chance_better": better[::-1] if members.direction(study) == "lower" else better,
                "log_bf_different": log_factor,
            }
        ),
    )
