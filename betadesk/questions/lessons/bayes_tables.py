"""Bayes' rule in two small tables that the user types freely. They stand apart from the study."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from betadesk.core import MAX_TRIALS, Ints
from betadesk.findings.cells import Cell, Chance
from betadesk.findings.finding import Finding, Row, Table
from betadesk.findings.shown_numbers import chance_words, percent
from betadesk.findings.typed_numbers import read_count, read_rate
from betadesk.refusal import Refusal

Cells = Sequence[Sequence[str]]


class TwoWay(NamedTuple):
    """Counts, and the names of their rows and columns."""

    rows: list[str]
    columns: list[str]
    counts: Ints

    @property
    def in_rows(self) -> Ints:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def in_columns(self) -> Ints:
        return np.asarray(self.counts.sum(axis=0))

    @property
    def total(self) -> int:
        return int(self.counts.sum())


def _share(part: float, whole: float) -> Cell:
    return Chance(min(float(part / whole), 1)) if whole else None


def two_way(cells: Cells) -> Finding:
    """`cells` has the columns' names in its first row and the rows' names in its first column. Blanks count as 0."""
    typed = {
        (row, column): read_count(text)
        for row, texts in enumerate(cells[1:], start=1)
        for column, text in enumerate(texts[1:], start=1)
        if text.strip()
    }
    if not any(typed.values()):
        raise Refusal("Type some counts into the table.")
    if max(typed.values()) > MAX_TRIALS:
        raise Refusal(f"A count can be up to {MAX_TRIALS:,}.")
    rows, columns = (sorted(set(each)) for each in zip(*typed, strict=True))
    table = TwoWay(
        [cells[row][0] or f"Row {row}" for row in rows],
        [cells[0][column] or f"Column {column}" for column in columns],
        np.array([[typed.get((row, column), 0) for column in columns] for row in rows]),
    )
    row, column = np.argwhere(table.counts)[0]
    count, row_name, column_name = table.counts[row, column], table.rows[row], table.columns[column]
    return Finding(
        f"Given “{column_name}”, the chance of “{row_name}” is {chance_words(count / table.in_columns[column])}. "
        f"Given “{row_name}”, the chance of “{column_name}” is {chance_words(count / table.in_rows[row])}. "
        "The two directions are different questions.",
        table=chances(table),
    )


def chances(table: TwoWay) -> Table:
    def section(heading: str, wholes: Ints | int, margin: bool = False) -> list[Row]:
        lines: list[Row] = [(heading, *[""] * (len(table.columns) + 1))]
        for name, counts, own in zip(
            table.rows, table.counts, np.broadcast_to(wholes, table.counts.shape), strict=True
        ):
            lines.append(
                (f"    {name}", *map(_share, counts, own), _share(counts.sum(), table.total) if margin else "")
            )
        return lines

    lines = section("Joint: row and column", table.total, margin=True)
    lines.append(("    Marginal", *(_share(count, table.total) for count in table.in_columns), ""))
    lines += section("Row, given the column", table.in_columns)
    lines += section("Column, given the row", table.in_rows[:, None])
    return Table(("", *table.columns, "Marginal"), tuple(lines))


def hypotheses(cells: Cells) -> Finding:
    """Each row of `cells` is a name, a prior probability and a likelihood."""
    typed = []
    for number, (name, prior, likelihood) in enumerate(cells, start=1):
        if prior.strip() and likelihood.strip():
            typed.append((name or f"Hypothesis {number}", read_rate(prior), read_rate(likelihood)))
        elif prior.strip() or likelihood.strip():
            raise Refusal(f"Row {number} needs both a prior and a likelihood.")
    total = sum(prior for _, prior, _ in typed)
    if not total:
        raise Refusal("Give at least one hypothesis a prior above 0, and a likelihood.")
    products = [prior / total * likelihood for _, prior, likelihood in typed]
    if not (evidence := sum(products)):
        raise Refusal("No hypothesis allows these data: the evidence is 0.")
    rows = [
        (name, _share(prior, total), Chance(likelihood), Chance(product), _share(product, evidence))
        for (name, prior, likelihood), product in zip(typed, products, strict=True)
    ]
    best = max(range(len(typed)), key=products.__getitem__)
    scaled = f" The priors add up to {percent(total)}, so they were scaled." if abs(total - 1) > 1e-6 else ""
    return Finding(
        f"After the data, “{typed[best][0]}” is the most probable: {chance_words(products[best] / evidence)}.{scaled}",
        table=Table(
            ("Hypothesis", "Prior", "× Likelihood", "= Product", "÷ Evidence = Posterior"),
            (*rows, ("Evidence (the sum)", "", "", _share(evidence, 1), "")),
        ),
    )
