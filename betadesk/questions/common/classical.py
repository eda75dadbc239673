"""The classical interval or bound, which stands beside ours."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from betadesk.core import Interval
from betadesk.core.classical import clopper_pearson, hypergeometric_interval
from betadesk.core.distributions.beta_binomial import TIE
from betadesk.findings.cells import Cell, Rate
from betadesk.findings.shown_numbers import RateFormat, percent
from betadesk.questions.common.bounds import interval_cell
from betadesk.study.analysis import Analysis
from betadesk.study.settings.shared import IntervalSettings

_End = TypeVar("_End")


def _ends(
    settings: IntervalSettings, find: Callable[[float], tuple[_End, _End]], least: _End, most: _End
) -> tuple[_End, _End]:
    low, high = find((1 - settings.level) / (1 if settings.is_bound else 2))
    return least if settings.kind == "upper" else low, most if settings.kind == "lower" else high


def counts(analysis: Analysis, size: int, settings: IntervalSettings | None = None) -> tuple[int, int]:
    seen, settings = analysis.counts, settings or analysis.study.interval
    return _ends(settings, partial(hypergeometric_interval, seen, size), seen.successes, size - seen.failures)


def rates(analysis: Analysis, settings: IntervalSettings | None = None) -> Interval | None:
    """None unless the trials are plain draws at one rate, or from a lot."""
    if size := analysis.lot_size:
        low, high = counts(analysis, size, settings)
        return low / size, high / size
    if analysis.varies or not analysis.counts.trials or analysis.assay:
        return None
    return _ends(settings or analysis.study.interval, partial(clopper_pearson, analysis.counts), 0.0, 1.0)


def name(analysis: Analysis) -> str:
    settings, method = analysis.study.interval, "hypergeometric" if analysis.lot_size else "Clopper–Pearson"
    return f"Classical {percent(settings.level)} {'bound' if settings.is_bound else 'interval'} ({method})"


def limits(analysis: Analysis) -> tuple[float, ...]:
    """The rates that a reader may hold a bound against, so that it must not be rounded onto one."""
    settings = analysis.study.settings
    return settings.test.value, settings.demonstration.target, *(settings.estimate.span or ())


def named_cell(analysis: Analysis, digits: RateFormat) -> tuple[str, Cell] | None:
    if not (ends := rates(analysis)):
        return None
    digits = digits.telling_apart(ends, limits(analysis))
    return name(analysis), interval_cell(analysis.study.interval, *(Rate(end, digits) for end in ends))


def bound_words(analysis: Analysis, digits: RateFormat) -> str:
    """The classical bound beside ours, if a bound was asked for."""
    settings = analysis.study.interval
    if not settings.is_bound or not analysis.counts.trials or not (ends := rates(analysis)):
        return ""
    bound = _bound(analysis, ends[settings.kind == "upper"], digits, limits(analysis))
    return f"The classical bound, which is what a standard means by “{percent(settings.level)} confidence”, is {bound}."


def disagreement(analysis: Analysis, value: float, side: str, chance: float, digits: RateFormat) -> str:
    """Where only one of the `chance` of that `side` and the classical bound clears the value, at the study's level.

    An audit's limit is seldom a half, so there the classical interval is left to the table.
    """
    if value == 0.5:
        return ""
    level, is_below = analysis.study.interval.level, side == "below"
    if not (ends := rates(analysis, IntervalSettings(level, "upper" if is_below else "lower"))):
        return ""
    end, sure = ends[is_below], percent(level)
    clears = not math.isclose(end, value, rel_tol=1e-14) and (end < value) == is_below
    if clears == (chance * TIE >= level):
        return ""
    lacking = "" if clears else "not "
    return (
        f"If an audit or a standard asks you for “{sure} confidence”, {'another' if clears else 'a stricter'} rule "
        f"applies, and is {lacking}met: the classical bound, {_bound(analysis, end, digits, [value])}, is "
        f"{lacking}{side} {percent(value)}."
    )


def _bound(analysis: Analysis, end: float, digits: RateFormat, marks: Iterable[float]) -> str:
    rate = digits.telling_apart([end], marks).words(end)
    return f"{round(end * analysis.lot_size):,} ({rate})" if analysis.lot_size else rate
