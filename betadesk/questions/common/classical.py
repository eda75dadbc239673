"""The classical interval or bound, which stands beside ours in the numbers."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from betadesk.core import Interval
from betadesk.core.classical import clopper_pearson, hypergeometric_interval
from betadesk.findings.cells import Cell, Rate
from betadesk.findings.shown_numbers import RateFormat, percent
from betadesk.questions.common.bounds import interval_cell
from betadesk.study import observing
from betadesk.study.analysis import Analysis
from betadesk.study.settings.shared import IntervalSettings

_End = TypeVar("_End")


def _ends(
    settings: IntervalSettings, find: Callable[[float], tuple[_End, _End]], least: _End, most: _End
) -> tuple[_End, _End]:
    low, high = find((1 - settings.level) / (1 if settings.is_bound else 2))
    return least if settings.kind == "upper" else low, most if settings.kind == "lower" else high


def counts(analysis: Analysis, size: int) -> tuple[int, int]:
    seen, settings = analysis.counts, analysis.study.interval
    return _ends(settings, partial(hypergeometric_interval, seen, size), seen.successes, size - seen.failures)


def rates(analysis: Analysis) -> Interval | None:
    """None unless the trials are plain draws at one rate, or from a lot."""
    if size := analysis.lot_size:
        low, high = counts(analysis, size)
        return low / size, high / size
    if analysis.varies or not analysis.counts.trials or observing.circumstances(analysis.study):
        return None
    return _ends(analysis.study.interval, partial(clopper_pearson, analysis.counts), 0.0, 1.0)


def name(analysis: Analysis) -> str:
    settings, method = analysis.study.interval, "hypergeometric" if analysis.lot_size else "Clopper–Pearson"
    return f"Classical {percent(settings.level)} {'bound' if settings.is_bound else 'interval'} ({method})"


def named_cell(analysis: Analysis, digits: RateFormat) -> tuple[str, Cell] | None:
    ends = rates(analysis)
    return ends and (name(analysis), interval_cell(analysis.study.interval, *(Rate(end, digits) for end in ends)))
