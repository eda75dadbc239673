"""How an interval in one piece is written, whether it has two ends or is a bound."""

from betadesk.findings.cells import Phrase, Value, span
from betadesk.findings.shown_numbers import percent
from betadesk.study.settings.shared import IntervalSettings


def interval_cell(settings: IntervalSettings, low: Value, high: Value) -> Value:
    if not settings.is_bound:
        return span(low, high)
    return Phrase("at most ", high) if settings.kind == "upper" else Phrase("at least ", low)


def range_words(settings: IntervalSettings, low: str, high: str) -> str:
    """To follow "it is"."""
    if not settings.is_bound:
        return low if low == high else f"between {low} and {high}"
    bound, end = ("at most", high) if settings.kind == "upper" else ("at least", low)
    # An end that is too near an edge to print is a bound already.
    if end.startswith(("less", "more")):
        return end if end.startswith("less") == (settings.kind == "upper") else "almost anything"
    return f"{bound} {end}"


def span_heading(settings: IntervalSettings) -> str:
    """For an interval that is never the HDI."""
    return f"{percent(settings.level)} {'bound' if settings.is_bound else 'interval'}"
