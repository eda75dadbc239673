"""Bayes' rule in two small tables, for teaching. They stand apart from the study."""

from collections.abc import Sequence

from betadesk.findings.cells import Cell, Chance
from betadesk.findings.finding import Finding, Row, Table
from betadesk.findings.shown_numbers import chance_words, percent
from betadesk.findings.typed_numbers import read_count, read_rate
from betadesk.refusal import Refusal

Cells = Sequence[Sequence[str]]


def _share(part: float, whole: float) -> Cell:
    return Chance(min(part / whole, 1)) if whole else None


def two_way(cells: Cells) -> Finding:
    """`cells` has the columns' names in its first row and the rows' names in its first column. Blanks count as 0."""
    typed = {
        (row, column): read_count(text)
        for row, texts in enumerate(cells[1:], start=1)
        for column, text in enumerate(texts[1:], start=1)
        if text.strip()
    }
    total = sum(typed.values())
    if not total:
        raise Refusal("Type some counts into the table.")
    rows = {row: cells[row][0] or f"Row {row}" for row, _ in typed}
    columns = {column: cells[0][column] or f"Column {column}" for column in sorted(column for _, column in typed)}
    in_row = {row: sum(typed.get((row, column), 0) for column in columns) for row in rows}
    in_column = {column: sum(typed.get((row, column), 0) for row in rows) for column in columns}

    def section(heading: str, wholes: dict[tuple[int, int], int], margin: bool = False) -> list[Row]:
        lines: list[Row] = [(heading, *[""] * (len(columns) + 1))]
        for row, name in rows.items():
            shares = (_share(typed.get((row, column), 0), wholes[row, column]) for column in columns)
            lines.append((f"    {name}", *shares, _share(in_row[row], total) if margin else ""))
        return lines

    places = [(row, column) for row in rows for column in columns]
    lines = section("Joint: row and column", dict.fromkeys(places, total), margin=True)
    lines.append(("    Marginal", *(_share(in_column[column], total) for column in columns), ""))
    lines += section("Row, given the column", {place: in_column[place[1]] for place in places})
    lines += section("Column, given the row", {place: in_row[place[0]] for place in places})
    row, column = max(places, key=lambda place: bool(typed.get(place)))
    count = typed[row, column]
    return Finding(
        f"Given “{columns[column]}”, the chance of “{rows[row]}” is {chance_words(count / in_column[column])}. "
        f"Given “{rows[row]}”, the chance of “{columns[column]}” is {chance_words(count / in_row[row])}. "
        "The two directions are different questions.",
        table=Table(("", *columns.values(), "Marginal"), tuple(lines)),
    )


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
