"""A belief's estimate and interval, and the phrases for them that every question shares."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from betadesk.core import Distribution, Interval
from betadesk.core.lots import LotCount
from betadesk.findings.cells import Cell, Ranges, Rate
from betadesk.findings.figure import Style, Whiskers
from betadesk.findings.finding import Headline
from betadesk.findings.shown_numbers import RateFormat, listed, percent, sentences
from betadesk.questions.common.basis import rate_name
from betadesk.questions.common.bounds import interval_cell, range_words, span_heading
from betadesk.questions.common.chances import honest
from betadesk.study.analysis import Analysis
from betadesk.study.settings.shared import IntervalSettings

_SLIVER = 0.02


class Summary(NamedTuple):
    """`estimate` is None, and there are no `pieces` of an interval, where an improper belief has none."""

    belief: Distribution
    estimate: float | None
    pieces: tuple[Interval, ...]
    format: RateFormat
    settings: IntervalSettings

    @classmethod
    @lru_cache(maxsize=32)
    def of(cls, belief: Distribution, settings: IntervalSettings, by_median: bool = False) -> "Summary":
        if not belief.is_proper:
            return cls(belief, belief.mean() if belief.shapes != (0, 0) else None, (), RateFormat(), settings)
        pieces = _hdi(belief, settings.level) if settings.kind == "hdi" else _by_tails(belief, settings)
        if not by_median:
            return cls(belief, honest(belief, belief.mean()), pieces, RateFormat.of(belief), settings)
        # A far tail that sways the mean sways the SD more.
        median, (low, high) = honest(belief, belief.median()), belief.central_interval(0.95)
        return cls(belief, median, pieces, RateFormat.around(median, (high - low) / 4), settings)

    @property
    def ends(self) -> list[float]:
        return [end for piece in self.pieces for end in piece]

    def holds(self, rate: float) -> bool:
        return any(low <= rate <= high for low, high in self.pieces)

    def beside(self, marks: Iterable[float]) -> "Summary":
        """With the digits to show on which side of each mark the interval ends."""
        return self._replace(format=self.format.telling_apart(self.ends, marks))

    def whiskers(self, style: Style, y: float, label: str = "") -> list[Whiskers]:
        return [] if self.estimate is None else [Whiskers(label, style, y, self.estimate, self.pieces)]

    def flags(self) -> tuple[tuple[float, str], ...]:
        """The estimate and the outer ends of the interval, for marking on the curve."""
        if not self.pieces or self.estimate is None:
            return ()
        ends = {"upper": self.ends[1:], "lower": self.ends[:1]}.get(self.settings.kind, (self.ends[0], self.ends[-1]))
        marked = self.estimate, *ends
        return tuple((rate, self.format.cell(rate)) for rate in marked)

    def cells(self) -> tuple[Cell, Cell]:
        """The estimate and the interval."""
        ends = tuple((Rate(low, self.format), Rate(high, self.format)) for low, high in self.pieces)
        interval = interval_cell(self.settings, *ends[0]) if len(ends) == 1 else Ranges(ends)
        return None if self.estimate is None else Rate(self.estimate, self.format), interval

    def estimate_words(self) -> str:
        if self.estimate is None:
            return "unknown"
        words = self.format.words(self.estimate)
        return f"about {words}" if words[0].isdigit() else words

    def interval_words(self) -> str:
        """To follow "it is": "between 38% and 65%"."""
        if self.settings.is_bound and self.pieces:
            return range_words(self.settings, *map(self.format.words, self.ends))
        ends = [list(dict.fromkeys(map(self.format.words, piece))) for piece in self.pieces]
        return listed([_between(*piece) if len(piece) > 1 else piece[0] for piece in ends], "or")

    def values(self) -> dict[str, Any]:
        return {"estimate": self.estimate, "interval": self.pieces}


def summarise(analysis: Analysis, belief: Distribution | None = None) -> Summary:
    """The posterior, or another belief in the same manner. With few units the mean chases a far tail.

    In a lot of known size it is of the lot's own rate, and the belief only predicts the unseen items.
    """
    belief, size = belief or analysis.posterior, analysis.lot_size
    if not size or not (belief.is_proper or analysis.counts.trials == size):
        return Summary.of(belief, analysis.study.interval, analysis.varies)
    lot, settings = analysis.lot(belief), interval_settings(analysis)
    (low, high), mean = lot_ends(lot, settings), lot.mean() / size
    return Summary(belief, mean, ((low / size, high / size),), RateFormat.around(mean, lot.sd() / size), settings)


def lot_ends(lot: LotCount, settings: IntervalSettings) -> tuple[int, int]:
    return settings.ends(lot.central_interval(settings.central_level), *lot.bounds())


def interval_settings(analysis: Analysis) -> IntervalSettings:
    return analysis.study.interval.without_hdi if analysis.lot_size else analysis.study.interval


def _by_tails(belief: Distribution, settings: IntervalSettings) -> tuple[Interval, ...]:
    low, high = belief.central_interval(settings.central_level)
    return (settings.ends((honest(belief, low), honest(belief, high)), 0.0, 1.0),)


def _hdi(belief: Distribution, level: float) -> tuple[Interval, ...]:
    # An exact value takes no room, so the HDI has it however far the data have ruled it out.
    pieces = [piece for piece in belief.hdi(level) if not _is_ruled_out(belief, *piece)]
    # So it has a sliver beside any pole that a test's false results have left in a posterior without a closed form.
    if not any(component.shapes for _, component in belief.flattened()):
        least = _SLIVER * min(level, 1 - level)
        pieces = [piece for piece in pieces if piece[0] in belief.atoms() or belief.mass_between(*piece) > least]
    # Only an end that is a peak truly lies on an edge.
    peaks = {0, 1}.intersection(belief.modes()) if pieces[0][0] == 0 or pieces[-1][1] == 1 else set()
    low, high = ([end if end in peaks else honest(belief, end) for end in ends] for ends in zip(*pieces, strict=True))
    return tuple(zip(low, high, strict=True))


def _is_ruled_out(belief: Distribution, low: float, high: float) -> bool:
    return low == high and (low, high) in belief.support() and belief.mass_between(low, high) < 1e-9


def _between(low: str, high: str) -> str:
    """An end that is too near an edge to print is said in words."""
    start = "almost never" if low.startswith("less") else low
    return f"between {start} and {'almost always' if high.startswith('more') else high}"


def estimate_sentences(analysis: Analysis, summary: Summary, opening: str = "The") -> str:
    at_least = "at least " if summary.belief.atoms() or analysis.lot_size else ""
    return (
        f"{opening} {rate_name(analysis)} is {summary.estimate_words()}. "
        f"With {at_least}{percent(analysis.study.interval.level)} probability it is {summary.interval_words()}."
    )


def sure_words(analysis: Analysis, summary: Summary) -> str:
    return f"{percent(analysis.study.interval.level)} sure: {summary.interval_words()}."


def estimate_headline(analysis: Analysis, summary: Summary, *remarks: str, when: str = "") -> Headline | None:
    if summary.estimate is None or not summary.pieces:
        return None
    outcomes = analysis.study.outcomes
    words = sentences(f"of {outcomes.subject}" if outcomes.subject else "", f"“{outcomes.success}”")
    when = when or ("in truth" if analysis.assay else "")
    words = ", ".join(filter(None, (f"{words} on average" if analysis.varies else words, when)))
    return Headline(summary.format.cell(summary.estimate), words, sentences(sure_words(analysis, summary), *remarks))


def interval_heading(settings: IntervalSettings) -> str:
    return f"{percent(settings.level)} HDI" if settings.kind == "hdi" else span_heading(settings)


def interval_name(settings: IntervalSettings, qualifier: str = "") -> str:
    """The `qualifier` is a word such as "credible"."""
    kind = "highest-density" if settings.kind == "hdi" else settings.kind
    return sentences(percent(settings.level), kind, qualifier, "bound" if settings.is_bound else "interval")


def summary_name(analysis: Analysis) -> str:
    return f"{'Median' if analysis.varies else 'Mean'} and {interval_name(interval_settings(analysis))}"
