"""Lesson 2: probability against likelihood."""

import math

import numpy as np

from betadesk.core import Counts, Point
from betadesk.core.sequences import log_orders
from betadesk.findings.cells import Logarithm
from betadesk.findings.figure import Axis, Bars, Dots, Figure, Mark, Rule
from betadesk.findings.finding import Table
from betadesk.findings.shown_numbers import count_from_log, fraction, from_log, percent, plain
from betadesk.questions.common.beta_formulas import powers
from betadesk.questions.lessons import curves
from betadesk.questions.lessons.lesson import (
    COIN,
    Exercise,
    Lesson,
    Scene,
    Slide,
    Step,
    need_few_trials,
    place_of,
    rate_input,
)
from betadesk.study.analysis import Analysis

_FAIR, _RIVAL = 0.5, 0.9
_FIVE, _NINE = (Scene(COIN, (("", heads, 10),)) for heads in (5, 9))


def _table(logs: dict[str, float]) -> Table:
    return Table(("", "Value"), tuple((name, Logarithm(log)) for name, log in logs.items()))


def _over_the_counts(analysis: Analysis, rate: float, *others: Mark) -> Figure:
    seen, trials = analysis.counts.successes, analysis.counts.trials
    counts, chances = np.arange(trials + 1), Point(rate).predictive(trials)

    def bars(label: str, which: np.ndarray, is_faint: bool) -> Bars:
        return Bars(label, "posterior", lambda *_: (counts[which] - 0.5, counts[which] + 0.5, chances[which]), is_faint)

    ends = -0.5, trials + 0.5
    return Figure(
        Axis(f"“{analysis.study.outcomes.success}” in {trials:,} trials", *ends, "count", ends),
        Axis("Probability", 0, chances.max(), limits=(0, 1e300)),
        (bars("What was seen", counts == seen, False), bars("What could have been", counts != seen, True), *others),
    )


def _probability(analysis: Analysis) -> Slide:
    need_few_trials(analysis)
    counts, rate = analysis.counts, place_of(analysis).rate or _FAIR
    log = analysis.log_evidence(Point(rate))
    return Slide(
        from_log(log),
        f"is the probability of {fraction(counts)}",
        f"A coin that lands heads {percent(rate)} of the time gives exactly {fraction(counts)} in about "
        f"{percent(math.exp(log), 2)} of tries. Each bar is a possible count, so the bars add up to 1. In the "
        "formula, x is the coin's rate, and the fraction counts the orders in which k heads can fall in n flips (4! "
        "means 4 × 3 × 2 × 1).",
        _over_the_counts(analysis, rate),
        _table({"Probability": log}),
        f"P(k of n | x) = [[n! // k! (n − k)!]] x^{{k}} (1 − x)^{{n − k}} = "
        f"{count_from_log(log_orders(counts))} × "
        f"{plain(rate)}^{{{counts.successes}}} × {plain(1 - rate)}^{{{counts.failures}}}",
        prompt="Move the slider to try another coin.",
    )


def _one_sequence(analysis: Analysis) -> Slide:
    need_few_trials(analysis)
    counts, rate = analysis.counts, place_of(analysis).rate or _FAIR
    log, orders = analysis.log_evidence(Point(rate)), log_orders(counts)
    each = np.arange(counts.trials + 1.0)
    dots = Dots("One sequence with that count", 1, each, rate**each * (1 - rate) ** (counts.trials - each))
    return Slide(
        from_log(log - orders),
        "for one exact sequence",
        f"A dot is the chance of one exact order of heads and tails. A bar is taller by the number of orders with "
        f"its count: {count_from_log(orders)} for {fraction(counts)}. That number is the same for every coin, so it "
        "says nothing about the rate.",
        _over_the_counts(analysis, rate, dots),
        _table({"One sequence": log - orders, "Orders": orders, "Any order": log}),
        f"any order = orders × one sequence = {count_from_log(orders)} × {from_log(log - orders)} = {from_log(log)}",
    )


def _over_the_rates(analysis: Analysis, rates: list[float], shade_label: str = "") -> Figure:
    curve, top = curves.likelihood_curve(analysis, shade_label)
    heights = np.exp([analysis.log_evidence(Point(rate)) for rate in rates])
    marks = curve, *(Rule("", "guide", rate) for rate in rates), Dots("", "likelihood", np.array(rates), heights)
    return curves.over_all_rates(analysis, f"Chance of {fraction(analysis.counts)}", top, marks)


def _likelihood(analysis: Analysis) -> Slide:
    need_few_trials(analysis)
    counts, rate, area = analysis.counts, place_of(analysis).rate or _FAIR, curves.likelihood_area(analysis)
    log = analysis.log_evidence(Point(rate))
    return Slide(
        from_log(log),
        f"is the likelihood of a rate of {percent(rate)}",
        f"Now hold the data at {fraction(counts)}, and let the rate vary. The dot is as high as the solid bar was. But "
        f"this curve is not a probability of rates: its area is {plain(area, 3)}, not 1.",
        _over_the_rates(analysis, [rate], f"An area of {plain(area, 3)}"),
        _table({"Likelihood": log, "Area under the curve": math.log(area)}),
        f"L(x) = {count_from_log(log_orders(counts))} {powers(counts.successes, counts.failures)}",
    )


def _ratio(analysis: Analysis) -> Slide:
    need_few_trials(analysis)
    rate = place_of(analysis).rate or _RIVAL
    logs = {each: analysis.log_evidence(Point(each)) for each in (rate, _FAIR)}
    ranked = sorted((rate, _FAIR), key=logs.__getitem__, reverse=True)
    (better, worse), (high, low) = map(percent, ranked), (logs[each] for each in ranked)
    return Slide(
        from_log(high - low),
        f"to 1 for {better} over {worse} (likelihood ratio)",
        f"The data are now {fraction(analysis.counts)}. One height means little alone, so compare two: how much "
        "better does one rate predict what happened? Whether to believe it also depends on how common such coins are.",
        _over_the_rates(analysis, [rate, _FAIR]),
        _table({"Likelihood ratio": high - low, f"At {better}": high, f"At {worse}": low}),
        f"[[L({better}) // L({worse})]] = [[{from_log(high)} // {from_log(low)}]] = {from_log(high - low)}",
    )


def _exercises() -> tuple[Exercise, ...]:
    def log(rate: float, heads: int, flips: int) -> float:
        return Point(rate).log_evidence(Counts(heads, flips))

    return (
        Exercise(
            "A coin gives 7 heads in 10 flips. Which rate does that favour, 90% or 50%, and by how much?",
            f"50%, by {from_log(log(_FAIR, 7, 10) - log(_RIVAL, 7, 10))} to 1, although 70% lies midway. Three tails "
            "are hard for a 90% coin to explain.",
            "Guess first; then change the count.",
        ),
        Exercise(
            "A fair coin is flipped 4 times. What is the chance of heads, heads, tails, tails in that order? And of "
            "2 heads in any order?",
            f"0.5 × 0.5 × 0.5 × 0.5 = {plain(_FAIR**4)}. There are 6 orders, so {from_log(log(_FAIR, 2, 4))}.",
        ),
        Exercise(
            "Which adds up to 1: the bars over the counts, or the area under the likelihood? Why?",
            "The bars, since exactly one count has to happen. The likelihood gives the chance of the same data "
            "under many different coins, and nothing makes those add up.",
        ),
    )


_COINS_RATE = rate_input("The coin's rate", _FAIR)
LESSON = Lesson(
    "2 Likelihood",
    "Probability against likelihood",
    "Probability asks what a known coin will do. Likelihood takes flips that you saw, and asks which coin suits them "
    "best. Neither says how probable a rate is. Add a flip under Trials, and the figure follows.",
    (
        Step(_FIVE, _probability, _COINS_RATE),
        Step(_FIVE, _one_sequence, _COINS_RATE),
        Step(_FIVE, _likelihood, _COINS_RATE),
        Step(_NINE, _ratio, rate_input("Against 50%", _RIVAL)),
    ),
    _exercises,
)
