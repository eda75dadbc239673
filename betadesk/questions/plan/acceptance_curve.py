"""What an acceptance plan does to lots of each quality: its operating curve, as a table and a figure."""

from typing import NamedTuple

import numpy as np

from betadesk.core.quality.acceptance import Plan, Quality
from betadesk.findings.cells import Chance, Rate
from betadesk.findings.figure import Axis, Dots, Figure, Mark, Rule, line
from betadesk.findings.finding import Row, Table
from betadesk.findings.shown_numbers import RateFormat, chance_words, off_the_edges
from betadesk.questions.plan import goal

_POINTS = 80


class Terms(NamedTuple):
    """The good and the bad lot, by their rates of defects."""

    good: Quality
    bad: Quality
    counts_failures: bool
    defect: str


def curve(plan: Plan, terms: Terms) -> tuple[list[float], list[float]]:
    """From no defects to where next to no lot is accepted. In a lot, only whole numbers of defects."""
    middle, lot = (plan.allowed + 1) / plan.trials, terms.bad.lot
    reach = 4 * middle / (plan.allowed + 1) ** 0.5
    rates = np.append(np.linspace(0, max(middle + reach, 1.2 * terms.bad.rate), _POINTS // 2), terms.good.rate)
    rates = np.clip([*rates, terms.bad.rate, *np.linspace(middle - reach, middle + reach, _POINTS // 2)], 0, 1)
    listed: list[float] = np.unique((rates * lot).round() / lot if lot else rates).tolist()
    return listed, [Quality(rate, lot).accepted(plan) for rate in listed]


def table(plan: Plan, terms: Terms, digits: RateFormat) -> Table:
    good, bad, lot = terms.good.rate, terms.bad.rate, terms.bad.lot
    others = [rate for rate in (good / 2, (good + bad) / 2, 1.5 * bad, 2 * bad) if rate <= 1]
    names = {round(rate * lot) / lot if lot else rate: "" for rate in others} | {good: "Good lot", bad: "Bad lot"}
    rows: list[Row] = []
    for rate, name in sorted(names.items()):
        chances = Quality(rate, lot).accepted(plan), Quality(rate, lot).rejected(plan)
        honest = chances if lot or rate in (0, 1) else map(off_the_edges, chances)
        rows.append((name, Rate(rate, digits), *map(Chance, honest)))
    return Table(("Lot", f"Rate of {terms.defect}", "Accepted", "Rejected"), tuple(rows))


def figure(terms: Terms, rates: list[float], chances: list[float], seen: float | None, digits: RateFormat) -> Figure:
    marks: list[Mark] = [line("Accepted (operating curve)", "posterior", np.array(rates), np.array(chances))]
    for label, style, quality in (("Good lot", 7, terms.good), ("Bad lot", 8, terms.bad)):
        marks.append(Dots(label, style, np.array([quality.rate]), np.interp([quality.rate], rates, chances)))
    if seen is not None and seen <= rates[-1]:
        marks.append(Rule("Your sample", "guide", seen))

    def readout(rate: float) -> str:
        at = int(abs(np.array(rates) - rate).argmin())
        return (
            f"A lot with {digits.words(rates[at])} {terms.defect} is accepted {chance_words(chances[at])} of the time"
        )

    x = Axis(f"How much of the lot is really {terms.defect}", 0, rates[-1], "rate", (0, rates[-1]))
    return Figure(x, goal.chance_axis("Chance of accepting it"), tuple(marks), readout=readout)
