"""A finding as a paragraph of Results in APA style: italic symbols, intervals in brackets, no zero before a point."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from betadesk.findings.finding import Finding
from betadesk.findings.shown_numbers import RateFormat, counted, fixed, from_log, listed, percent, sentences
from betadesk.questions.common.basis import group_name, rate_name
from betadesk.questions.common.control_group import direction
from betadesk.questions.common.evidence import label
from betadesk.questions.common.summary import Summary, summarise
from betadesk.questions.testing.value import weighs_exact
from betadesk.questions.write_up.runs import Italic, Runs, sentences_in
from betadesk.study.analysis import Analysis
from betadesk.study.settings.shared import IntervalSettings

_Values = dict[str, Any]
_PEOPLE = re.compile("participant|subject|patient|student|respondent|volunteer|observer|animal", re.IGNORECASE)
# The sentences of an answer whose numbers the paragraph gives in its own form. Any other may be a caution, and stays.
_RESTATED = re.compile(
    r"^The data are .* as likely|^The odds in|^With .*% probability it is|, and with .*% probability|\(between "
    r"|^(The|Taking all groups together, the) (\w+ )?rate of .* is about ([^ ]+( ppm\.)?$|.* in “)"
    r"|[Tt]he chance that (the|“)|^The count was "
    r"|^The (?!totals).* in “.*” against "
)


def results(finding: Finding, analysis: Analysis, pair: list[Analysis]) -> Runs:
    """`pair` has the groups, if two are compared. A result that has no usual form in a paper keeps its own words.

    The first run tells the size of the sample.
    """
    values, sample = finding.values(), _sample(analysis, pair)
    if "averaged_over" in values and "as likely" not in finding.answer:
        values = values | {"log_bf_different": None}
    said = list(_of_two(values, analysis, pair) if pair else _of_one(values, analysis))
    opening = f"The analysis included {sample}. " if sample else ""
    if not (said and sample):
        return opening, finding.answer
    runs = [run for each in said for run in (" ", *each)]
    others = (each for each in sentences_in(finding.answer) if "inside" in values or not _RESTATED.search(each))
    return opening, *runs[1:], f" {sentences(*others)}".rstrip()


def _sample(analysis: Analysis, pair: list[Analysis]) -> str:
    dataset, members = analysis.study.dataset, pair or [analysis]
    trials = sum(each.counts.trials for each in members)
    if not trials or not dataset.unit:
        return counted(trials, "trial") if trials else ""
    rows = dataset.rows()
    used = rows.counts()[1] > 0
    if members[0].group is not None:
        used &= np.any([rows.is_in(each.group or "") for each in members], axis=0)
    units = len(np.unique(dataset.labels(dataset.roles.unit).codes[used]))
    if people := _PEOPLE.search(dataset.unit):
        return f"{counted(units, people[0].lower())} and {counted(trials, 'trial')}"
    who = counted(units, "matched set") if dataset.unit == "row" else f"{counted(units, 'unit')} ({dataset.unit})"
    return f"{who} and {counted(trials, 'trial')}"


def _of_one(values: _Values, analysis: Analysis) -> Iterator[Runs]:
    study = analysis.study
    if "new_group" in values and len(values.get("groups", ())) != 2:
        for key, name in (
            ("population", f"mean {study.outcomes.rate}"),
            ("new_group", "rate expected in a new group or unit"),
        ):
            median, interval = values[key]["median"], values[key]["interval"]
            yield f"The {name} was ", *_estimate("Mdn", median, study.interval.without_hdi, interval), "."
    # A lot's result is a count, and a poor fit has to be explained.
    if analysis.lot_size or values.get("both_fit_badly") or not values.keys() & {"posterior", "chance_above", "inside"}:
        return
    # After a shift the values are still those of all rows, which the answer sets aside.
    if "since_shift" in values or not (summary := summarise(analysis)).pieces:
        return
    tested = [study.settings.test.value] if "chance_above" in values else []
    yield f"The estimated {rate_name(analysis)} was ", *_summary(summary.beside(tested), analysis), "."
    if tested:
        value, side = _without_zero(f"{tested[0]:.10f}".rstrip("0").ljust(4, "0")), study.settings.test.side
        likelier = "above" if values["chance_above"] >= values["chance_below"] else "below"
        told = likelier if side == "either" else side
        yield (f"The posterior probability that it was {told} {value} was {_chance(values[f'chance_{told}'])}.",)
        if weighs_exact(analysis):
            other = "a different rate" if side == "either" else f"a rate {side} {value}"
            yield from _evidence(values.get("log_bf10"), f"a rate of exactly {value}", other)


def _of_two(values: _Values, analysis: Analysis, pair: list[Analysis]) -> Iterator[Runs]:
    chances = values.get("chance_better", values.get("first_higher"))
    # These take their page's own explanation.
    if chances is None or values.keys() & {"reversed_within", "chance_by_margin", "since_shift"}:
        return
    study, names = analysis.study, [f"“{group_name(each.group)}”" for each in pair]
    settings, rate = study.interval.without_hdi, study.outcomes.rate
    if ratio := values.get("odds_ratio"):
        rarest = max(min(each, 1 - each) for each in values["rates"])
        shares = map(RateFormat.around(0.5, rarest / 5).proportion, values["rates"])
        told = [f"{_without_zero(share)} in {name}" for share, name in zip(shares, names, strict=True)]
        yield (f"The average {rate} was {listed(told)}.",)
        if values["averaged_over"] != "units" and not values["effect_differs"]:
            yield f"Comparing the odds in {names[0]} with those in {names[1]} gave ", *_odds(ratio, settings), "."
    else:
        first, second = (_summary(summarise(each), each) for each in pair)
        yield f"The estimated {rate} was ", *first, f", in {names[0]} and ", *second, f", in {names[1]}."
    if "interval" in values:
        symbol, key = ("Mdn", "median") if "median" in values and any(each.varies for each in pair) else ("M", "mean")
        difference = _estimate(symbol, values[key], settings, values["interval"])
        yield f"The difference, {names[0]} minus {names[1]}, was ", *difference, "."
    if "chance_better" not in values:
        chances, claim = (values["first_higher"], 1 - values["first_higher"]), "had the higher rate"
    else:
        claim = f"had the {'lower' if direction(study) == 'lower' else 'higher'} rate"
    leader = int(chances[1] > chances[0])
    yield (f"The posterior probability that {names[leader]} {claim} was {_chance(chances[leader])}.",)
    yield from _evidence(values.get("log_bf_different"), "no difference", "a difference")


def _evidence(log_factor: float | None, null: str, alternative: str) -> Iterator[Runs]:
    if log_factor is not None:
        winner, loser = (alternative, null) if log_factor > 0 else (null, alternative)
        symbol = "₁₀" if log_factor > 0 else "₀₁"
        said = f"There was {label(log_factor)} evidence for {winner} over {loser}, "
        yield said, Italic("BF"), f"{symbol} = {from_log(abs(log_factor))}."


def _odds(ratio: _Values, settings: IntervalSettings) -> Runs:
    """With two decimals, or as many as it takes to tell each number from 0 and from 1."""
    numbers = ratio["median"], *ratio["interval"]
    nearest = min((gap for each in numbers for gap in (each, abs(each - 1)) if gap), default=1)
    decimals = max(2, math.ceil(-math.log10(min(nearest, 1))))
    median, *ends = (fixed(each, decimals) if math.isfinite(each) else "∞" for each in numbers)
    return Italic("OR"), f" = {median}, {_interval_name(settings)} [{', '.join(ends)}]"


def _interval_name(settings: IntervalSettings) -> str:
    name = f"{percent(settings.level)} {'HDI' if settings.kind == 'hdi' else 'CrI'}"
    return f"one-sided {name}" if settings.is_bound else name


def _summary(summary: Summary, analysis: Analysis) -> Runs:
    symbol = "Mdn" if analysis.varies else "M"
    return _estimate(symbol, summary.estimate or 0, summary.settings, summary.pieces, summary.format.decimals)


def _estimate(symbol: str, value: float, settings: IntervalSettings, interval: Any, decimals: int = 0) -> Runs:
    def proportion(rate: float) -> str:
        return _without_zero(RateFormat(max(decimals, needed)).proportion(rate))

    pieces = np.reshape(interval, (-1, 2))
    needed = 3 if decimals else RateFormat.around(abs(value), min(np.ptp(pieces) / 4, abs(value) or 1)).decimals
    ends = " and ".join(f"[{proportion(low)}, {proportion(high)}]" for low, high in pieces.tolist())
    return Italic(symbol), f" = {proportion(value)}, {_interval_name(settings)} {ends}"


def _chance(chance: float) -> str:
    return "> .999" if chance > 0.999 else "< .001" if chance < 0.001 else _without_zero(f"{chance:.3f}")


def _without_zero(number: str) -> str:
    return re.sub(r"(?<![\d,])0\.", ".", number)
