"""A lot of known size against a value, or against a region around it.

Its count is whole, so "exactly that" has a chance of its own and needs no Bayes factor.
"""

from msgspec.structs import replace

from betadesk.core import Interval
from betadesk.core.lots import LotCount, counts_within, items_at
from betadesk.findings.cells import Chance, Count, span
from betadesk.findings.figure import Rule
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import Action, Input, choice, rounded
from betadesk.findings.shown_numbers import chance_cell, chance_words, percent, sentences
from betadesk.questions.common import classical, lots
from betadesk.questions.common.basis import basis
from betadesk.questions.common.chances import span_values, sureness
from betadesk.questions.common.other_outcome import questioned
from betadesk.questions.common.summary import interval_heading, lot_ends, summarise
from betadesk.questions.testing import hypotheses
from betadesk.study.analysis import Analysis


def against_value(analysis: Analysis) -> Finding:
    settings, lot = analysis.study.settings.test, lots.need_lot(analysis)
    value, (first, last) = percent(settings.value), counts_within(settings.value, settings.value, lot.size)
    below, equal, above = lot.span_chances(settings.value, settings.value)
    is_above = above >= below if settings.side == "either" else settings.side == "above"
    side, chance, counts = ("above", above, (last + 1, lot.size)) if is_above else ("below", below, (0, first - 1))
    items = f"{counts[0]:,} or more" if is_above else f"at most {counts[1]:,}"
    doubt = classical.disagreement(analysis, settings.value, side, chance, summarise(analysis).format)
    said = sentences(
        doubt,
        f"{side.capitalize()} {value} means {items} of the {lot.size:,}.",
        f"The chance of exactly {first:,} is {chance_words(equal)}." if equal >= 0.0005 else "",
        lots.census_words(lot),
    )
    rate = analysis.study.outcomes.rate
    rule = Rule(value, "guide", items_at(settings.value, lot.size))
    headline = _headline(chance, f"{side} {value}", said)
    finding = Finding(
        f"The chance that the lot's {rate} is {side} {value} is {chance_words(chance)}. {said}",
        basis(analysis),
        _table(analysis, lot, (settings.value, settings.value)),
        lots.figure(analysis, lot, f"{side.capitalize()} {value}", counts, [rule]),
        headline=replace(headline, verdict=doubt) if doubt else headline,
        values=lambda: {"chance_below": below, "chance_equal": equal, "chance_above": above},
    )
    mirrored = rounded(1 - settings.value, 14)
    mirroring = Action("value", f"Compare with {percent(mirrored)} instead", mirrored)
    return questioned(finding, analysis, settings.value, settings.side, mirroring)


def against_region(analysis: Analysis, region: Interval) -> Finding:
    lot, level = lots.need_lot(analysis), analysis.study.interval.level
    chances, (first, last) = lot.span_chances(*region), counts_within(*region, lot.size)
    (low, high), words = lot.central_interval(level), " to ".join(map(percent, region))
    verdict = "equal" if first <= low and high <= last else "undecided"
    if first > last or high < first or low > last:
        verdict = "different"
    said = sentences(
        f"The range means {first:,} to {last:,} of the {lot.size:,}." if first <= last else "No count lies in there.",
        f"By the {percent(level)} interval, {low:,} to {high:,}, it is "
        f"{'undecided' if verdict == 'undecided' else f'practically {verdict}'}.",
        lots.census_words(lot),
    )
    rate = analysis.study.outcomes.rate
    rules = [Rule("Counts as equal", "guide", items_at(end, lot.size)) for end in region]
    return Finding(
        f"The chance that the lot's {rate} is within {words} is {chance_words(chances[1])}. {said}",
        basis(analysis, "Region of practical equivalence", "Central interval"),
        _table(analysis, lot, region),
        lots.figure(analysis, lot, f"Within {words}", (first, last), rules),
        headline=_headline(chances[1], f"within {words}", said),
        values=lambda: {
            **span_values(chances),
            "interval": [(low / lot.size, high / lot.size)],
            "verdict": verdict,
        },
    )


def _headline(chance: float, claim: str, said: str) -> Headline:
    verdict = sentences(sureness(chance) if 0 < chance < 1 else "", said)
    return Headline(chance_cell(chance), f"chance that the lot is {claim}", verdict)


def _table(analysis: Analysis, lot: LotCount, region: Interval) -> Table:
    (low, high), (first, last) = map(percent, region), counts_within(*region, lot.size)
    names = f"Below {low}", f"Exactly {low}" if low == high else f"{low} to {high}", f"Above {high}"
    ranges = (0, first - 1), (first, last), (last + 1, lot.size)
    rows: list[Row] = [
        (name, span(*map(Count, counts)), "", Chance(lot.between(*counts)))
        for name, counts in zip(names, ranges, strict=True)
        if counts[0] <= counts[1]
    ]
    rate = summarise(analysis).beside(region)
    intervals = {
        interval_heading(rate.settings): lot_ends(lot, rate.settings),
        classical.name(analysis): classical.counts(analysis, lot.size),
    }
    rows += ((name, *lots.range_cells(analysis, ends, rate.format), "") for name, ends in intervals.items())
    return Table(("", "In the lot", "As a rate", "Chance"), tuple(rows))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    sides = {"either": "the likelier side", "above": "above it", "below": "below it"}
    side = choice("side", "Chance of", analysis.study.settings.test.side, sides, spoken="Side of the value")
    return hypotheses.hypothesis_inputs(analysis)[0], side
