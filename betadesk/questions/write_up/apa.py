"""A finding's statistics in APA style: italic symbols, intervals in brackets, and no zero before a proportion."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from betadesk.findings.finding import Finding
from betadesk.findings.shown_numbers import RateFormat, from_log, percent, quotient
from betadesk.questions.common.summary import interval_settings
from betadesk.questions.write_up.runs import Italic, Runs
from betadesk.study.analysis import Analysis

_MEDIANS = {"population": "mean rate", "new_group": "a new one", "sensitivity": "sensitivity"}
_MEDIANS |= {"specificity": "specificity"}


def statistics(finding: Finding, analysis: Analysis) -> Runs:
    """In parentheses, to follow the answer. Nothing where the page holds its number back, as with too few trials."""
    if not finding.headline or not (any(map(str.isdigit, finding.headline.number)) or "log_bf10" in finding.values()):
        return ()
    runs = [run for each in _statistics(finding.values(), analysis) for run in ("; ", *each)]
    return (" (", *runs[1:], ".)") if runs else ()


def _statistics(values: dict[str, Any], analysis: Analysis) -> Iterator[Runs]:
    level = percent(analysis.study.interval.level)
    kind = f"one-sided {level} CrI" if analysis.study.interval.is_bound else f"{level} CrI"
    if (posterior := values.get("posterior")) and posterior.get("interval"):
        own = f"{level} HDI" if interval_settings(analysis).kind == "hdi" else kind
        yield _estimate("Mdn" if analysis.varies else "M", posterior["estimate"], own, posterior["interval"])
        yield Italic("N"), f" = {analysis.counts.trials:,}"
    # These have no HDI among their values, so theirs would not be the page's interval.
    if analysis.study.interval.kind != "hdi":
        for key, name in _MEDIANS.items():
            if isinstance(each := values.get(key), dict) and each.keys() >= {"median", "interval"}:
                yield f"{name}: ", *_estimate("Mdn", each["median"], kind, each["interval"])
        if isinstance(ratio := values.get("odds_ratio"), dict) and not analysis.study.interval.is_bound:
            median, (low, high) = ratio["median"], ratio["interval"]
            middle, *ends = (quotient(each, (high - low) / median) for each in (median, low, high))
            yield Italic("OR"), f" = {middle}, {kind} [{', '.join(ends)}]"
        elif values.keys() >= {"first_higher", "mean", "median", "interval"}:
            # The page gives the median where rates vary within a group, and there it has no Bayes factor.
            symbol, key = ("Mdn", "median") if values.get("log_bf_different") is None else ("M", "mean")
            yield "difference: ", *_estimate(symbol, values[key], kind, values["interval"])
    for key in ("log_bf10", "log_bf_different"):
        if isinstance(log_factor := values.get(key), float):
            # Beside the chance of one side, a bare factor would be read as the evidence for that side.
            against = f"against exactly {percent(analysis.study.settings.test.value)}: "
            yield against if "chance_below" in values else "", Italic("BF"), f"₁₀ = {from_log(log_factor)}"


def _estimate(symbol: str, value: float, interval_name: str, interval: Any) -> Runs:
    pieces = np.reshape(interval, (-1, 2))
    digits = RateFormat.around(abs(value), min(np.ptp(pieces) / 4, abs(value) or 1))._replace(in_ppm=False)
    ends = " and ".join(f"[{_proportion(low, digits)}, {_proportion(high, digits)}]" for low, high in pieces.tolist())
    return Italic(symbol), f" = {_proportion(value, digits)}, {interval_name} {ends}"


def _proportion(value: float, digits: RateFormat) -> str:
    before, point, after = digits.proportion(value).partition("0.")
    return f"{before}.{after}" if point and not before[-1:].isdigit() else f"{before}{point}{after}"
