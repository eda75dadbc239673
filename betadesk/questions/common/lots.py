"""What the answers about a lot of known size share."""

from collections.abc import Sequence
from functools import partial

from betadesk.core.lots import LotCount
from betadesk.findings.cells import Cell, Count, Rate
from betadesk.findings.figure import Axis, Bars, Figure, Mark, Rule, Style
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import RateFormat, chance_words
from betadesk.questions.common.bounds import interval_cell
from betadesk.questions.common.classical import limits
from betadesk.questions.common.count_bars import MOST_BARS, CountBars
from betadesk.questions.common.densities import density_axis
from betadesk.questions.common.needs import Needs, need_posterior
from betadesk.study.analysis import Analysis
from betadesk.study.observing import LOT

_ALL_DRAWN = 30


def need_lot(analysis: Analysis) -> LotCount:
    if analysis.counts.trials != analysis.lot_size:
        need_posterior(analysis)
    return analysis.lot()


def need_unseen_items(analysis: Analysis) -> None:
    if analysis.trials_left == 0:
        anew = Action("fresh", "Plan a new sample", True)
        raise Needs("The whole lot has been inspected, so there is nothing left to plan.", anew, LOT.remedy)


def census_words(lot: LotCount) -> str:
    return "The whole lot was inspected, so there is no doubt." if not lot.unseen else ""


def range_cells(analysis: Analysis, ends: tuple[int, int], digits: RateFormat) -> tuple[Cell, Cell]:
    """An interval in items, and as a rate."""
    settings, rates = analysis.study.interval, [end / (analysis.lot_size or 1) for end in ends]
    digits = digits.telling_apart(rates, limits(analysis))
    return interval_cell(settings, *map(Count, ends)), interval_cell(settings, *(Rate(each, digits) for each in rates))


def figure(
    analysis: Analysis, lot: LotCount, label: str, counts: tuple[int, int], rules: Sequence[Rule] = ()
) -> Figure:
    """A bar for each count that the lot may hold. Those from the first to the last of `counts` stand out."""
    bars, (first, last) = CountBars(lot.rest, lot.seen.successes), counts
    style: Style = "posterior" if lot.seen.trials else "prior"
    shown = [0, lot.size] if lot.size <= _ALL_DRAWN else [*bars.reach, *(rule.at for rule in rules)]
    low, high = max(min(shown) - 3, 0) - 0.5, min(max(shown) + 3, lot.size) + 0.5
    marks: list[Mark] = [
        Bars(label, style, partial(bars.sample, counts)),
        Bars("Other counts", style, partial(bars.sample, (0, first - 1)), is_faint=True),
        Bars("Other counts", style, partial(bars.sample, (last + 1, lot.size)), is_faint=True),
        *rules,
    ]

    def readout(x: float) -> str:
        count = min(max(round(x), 0), lot.size)
        exactly, up_to = map(chance_words, (lot.between(count, count), lot.between(0, count)))
        return f"Exactly {count:,}: {exactly}\nAt most {count:,}: {up_to}"

    heights = bars.sample(bars.whole, *bars.reach)[2]
    y = Axis("Chance", 0, float(heights.max()), "rate", (0, 1.15))
    if len(heights) > MOST_BARS:
        # No one count's chance is worth reading, and a J shape would tower over the rest at its very edge.
        y = density_axis(float(min(heights.max(), 2 * sorted(heights)[-4])) or y.high)
    name = f"“{analysis.study.outcomes.success}” in the lot of {lot.size:,}"
    return Figure(
        Axis(name, low, high, "count", (-0.5, lot.size + 0.5)),
        y,
        tuple(marks),
        readout=readout,
    )
