"""Lesson 1: joint, marginal and conditional chances from a table of counts. Its rows are the study's groups."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from betadesk.findings.cells import Count
from betadesk.findings.figure import Axis, Bars, Figure, Style
from betadesk.findings.finding import Table
from betadesk.findings.formulas import term
from betadesk.findings.inputs import Input, choice
from betadesk.findings.shown_numbers import percent, plain
from betadesk.questions.common.basis import group_name
from betadesk.questions.common.needs import Needs
from betadesk.questions.lessons.bayes_tables import TwoWay, chances
from betadesk.questions.lessons.lesson import RESTORE, Exercise, Lesson, Scene, Slide, Step, place_of, study_for
from betadesk.study.analysis import Analysis
from betadesk.study.study import Study

_MOST_ROWS = 4
_PEOPLE = Scene(("Man", "Woman"), (("School", 40, 70), ("College", 40, 80), ("Degree", 30, 52)))
_MORNINGS = Scene(("Wet", "Dry"), (("Burst pipe", 9, 10), ("Sound pipe", 99, 990)))
_Test = Callable[[int, int], bool]


class _Cell(NamedTuple):
    """The one in the chosen row and the first column."""

    table: TwoWay
    at: int
    row: str
    column: str
    part: int
    in_row: int
    in_column: int


def _table(study: Study) -> TwoWay:
    groups = [(name, study.trials.of_group(name).counts) for name in list(study.trials.groups)[: _MOST_ROWS + 1]]
    counts = np.array([(each.successes, each.failures) for _, each in groups]).reshape(-1, 2)
    return TwoWay([group_name(name) for name, _ in groups], [study.outcomes.success, study.outcomes.failure], counts)


def _cell(analysis: Analysis) -> _Cell:
    table = _table(analysis.study)
    if not (2 <= len(table.rows) <= _MOST_ROWS and table.in_rows.all() and table.in_columns[0]):
        raise Needs(
            f"This lesson needs 2 to {_MOST_ROWS} groups with trials, and at least one “{table.columns[0]}”.", RESTORE
        )
    at = min(place_of(analysis).row, len(table.rows) - 1)
    totals = int(table.counts[at, 0]), int(table.in_rows[at]), int(table.in_columns[0])
    return _Cell(table, at, table.rows[at], table.columns[0], *totals)


def _rows(analysis: Analysis) -> tuple[Input, ...]:
    rows = _table(analysis.study).rows
    return (choice("row", "Row", min(place_of(analysis).row, len(rows) - 1), dict(enumerate(rows))),) if rows else ()


def _figure(table: TwoWay, is_counted: _Test, is_in_whole: _Test) -> Figure:
    def bars(label: str, style: Style, is_faint: bool, belongs: _Test) -> list[Bars]:
        x = np.array([at for at, place in enumerate(places) if belongs(*place)], int)
        heights = table.counts.ravel()[x].astype(float)
        return [Bars(label, style, lambda *_: (x - 0.45, x + 0.45, heights), is_faint)] if len(x) else []

    places = [(row, column) for row in range(len(table.rows)) for column in range(2)]
    names, ends = (
        tuple(f"{table.rows[row]}, {table.columns[column]}" for row, column in places),
        (-0.5, len(places) - 0.5),
    )
    marks = (
        *bars("The part", "posterior", False, is_counted),
        *bars("The rest of the whole", 1, False, lambda *at: is_in_whole(*at) and not is_counted(*at)),
        *bars("Set aside", "guide", True, lambda *at: not is_in_whole(*at)),
    )
    return Figure(
        Axis("", *ends, "names", ends, names), Axis("Count", 0, table.counts.max(), "count", (0, 1e300)), marks
    )


def _with_totals(table: TwoWay) -> Table:
    counts = np.column_stack((table.counts, table.in_rows)).tolist()
    lines = zip((*table.rows, "Total"), (*counts, (*table.in_columns.tolist(), table.total)), strict=True)
    return Table(("", *table.columns, "Total"), tuple((name, *map(Count, line)) for name, line in lines))


def _slide(cell: _Cell, name: str, part: int, whole: int, words: str, text: str, figure: Figure) -> Slide:
    share = plain(part / whole, 3)
    return Slide(
        share,
        f"or {percent(part / whole, 3)}, {words}",
        text,
        figure,
        _with_totals(cell.table),
        f"{name} = [[{part:,} // {whole:,}]] = {share}",
        chances(cell.table),
    )


def _joint(analysis: Analysis) -> Slide:
    table, at, row, column, count, _, _ = cell = _cell(analysis)
    text = (
        f"Here are {table.total:,} people, counted by education and by sex. Pick one at random. A chance is a part "
        f"over a whole: {count:,} of them are both “{row}” and “{column}”. P(…) is short for “the chance of”."
    )
    figure = _figure(table, lambda *place: place == (at, 0), lambda *_: True)
    slide = _slide(
        cell, f"P({term(row)} and {term(column)})", count, table.total, "for both at once (joint)", text, figure
    )
    return slide._replace(prompt="The table is under Numbers.")


def _marginal(analysis: Analysis) -> Slide:
    table, _, _, column, _, _, in_column = cell = _cell(analysis)
    text = (
        f"Now forget education. Add up “{column}” over all the rows: {' + '.join(map(str, table.counts[:, 0]))} = "
        f"{in_column:,}. Such a total stands in the table's margin, which gives this chance its name."
    )
    figure = _figure(table, lambda _, own: own == 0, lambda *_: True)
    return _slide(
        cell, f"P({term(column)})", in_column, table.total, f"for “{column}”, in any row (marginal)", text, figure
    )


def _given_the_row(cell: _Cell, text: str) -> Slide:
    figure = _figure(cell.table, lambda *place: place == (cell.at, 0), lambda own, _: own == cell.at)
    words = f"for “{cell.column}”, given “{cell.row}” (conditional)"
    return _slide(cell, f"P({term(cell.column)} | {term(cell.row)})", cell.part, cell.in_row, words, text, figure)


def _given_the_column(cell: _Cell, text: str) -> Slide:
    table, at, row, column, count, in_row, in_column = cell
    figure = _figure(table, lambda *place: place == (at, 0), lambda _, own: own == 0)
    slide = _slide(cell, "", count, in_column, f"for “{row}”, given “{column}”", text, figure)
    given, before, marginal = (
        plain(each, 3) for each in (count / in_row, in_row / table.total, in_column / table.total)
    )
    cause, clue = term(row), term(column)
    formula = (
        f"P({cause} | {clue}) = [[P({clue} | {cause}) × P({cause}) // P({clue})]] = "
        f"[[{given} × {before} // {marginal}]] = {slide.number}"
    )
    return slide._replace(formula=formula)


def _conditional(analysis: Analysis) -> Slide:
    cell = _cell(analysis)
    return _given_the_row(
        cell,
        f"You learn that the person is in the row “{cell.row}”. Everyone else is set aside, so the whole shrinks to "
        f"{cell.in_row:,}. The upright bar in the formula is read as “given”.",
    )


def _turned_round(analysis: Analysis) -> Slide:
    cell = _cell(analysis)
    return _given_the_column(
        cell,
        f"Turn the question round. The part is the same {cell.part:,} people, but the whole is now the "
        f"{cell.in_column:,} under “{cell.column}”. Bayes' rule gets from one direction to the other, through the "
        f"row's share of everyone: {cell.in_row:,} of {cell.table.total:,}.",
    )


def _effect(analysis: Analysis) -> Slide:
    cell = _cell(analysis)
    return _given_the_row(
        cell,
        f"A new table: a cellar floor on {cell.table.total:,} mornings. Of the {cell.in_row:,} with a “{cell.row}”, "
        f"it was “{cell.column}” on {cell.part:,}. This morning it is wet. Guess the chance that a pipe has burst.",
    )


def _cause(analysis: Analysis) -> Slide:
    cell = _cell(analysis)
    return _given_the_column(
        cell,
        f"Of {cell.in_column:,} “{cell.column}” mornings, {cell.part:,} had a “{cell.row}”. Rain wets floors too. "
        "A rare cause can stay improbable however well it explains what you see: its chance beforehand counts.",
    )


def _exercises() -> tuple[Exercise, ...]:
    people = _table(study_for(_PEOPLE))
    (both, row), (column, total) = (
        (int(people.counts[2, 1]), int(people.in_rows[2])),
        (people.in_columns[1], people.total),
    )
    return (
        Exercise(
            "In an old house a pipe bursts on 100 mornings in 1,000, and 90 of those are wet. So are 90 of the other "
            "900. The floor is wet: what is the chance of a burst pipe?",
            f"90 of the 90 + 90 wet mornings, or {plain(90 / 180)}. The clue is the same; the cause is commoner.",
            scene=_MORNINGS._replace(batches=(("Burst pipe", 90, 100), ("Sound pipe", 90, 900))),
        ),
        Exercise(
            "In the table of people, what is the chance of picking a woman with a degree? And any woman?",
            f"{both} ÷ {total} = {plain(both / total, 3)} (joint), and {column} ÷ {total} = {plain(column / total, 3)} "
            "(marginal).",
        ),
        Exercise(
            "Find P(Woman | Degree) and P(Degree | Woman). Why do they differ?",
            f"{both} ÷ {row} = {plain(both / row, 3)}, and {both} ÷ {column} = {plain(both / column, 3)}. The part is "
            "the same, but the wholes are not.",
        ),
    )


LESSON = Lesson(
    "1 Bayes' rule",
    "Bayes' rule from a table of counts",
    "Every chance here is a part over a whole, and “given” only changes the whole. The chance of a clue given its "
    "cause is not the chance of the cause given the clue. Change a count under Trials, and the figure follows.",
    (
        Step(_PEOPLE, _joint, _rows),
        Step(_PEOPLE, _marginal),
        Step(_PEOPLE, _conditional, _rows),
        Step(_PEOPLE, _turned_round, _rows),
        Step(_MORNINGS, _effect),
        Step(_MORNINGS, _cause),
    ),
    _exercises,
)
