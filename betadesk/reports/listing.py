"""The rows of a study's table, for the end of its report."""

from collections.abc import Iterator

from betadesk.core import progress
from betadesk.findings.finding import Table
from betadesk.findings.shown_numbers import listed
from betadesk.reports.blocks import Block, paragraph
from betadesk.study.study import Study
from betadesk.study.table.table import Column

MOST_LISTED = 20_000
_MOST_COLUMNS = 8
# In letters. A longer text wraps.
_PAGE_WIDTH, _WIDEST_COLUMN, _PADDING = 100, 30, 2
_ROWS_MEASURED = 200


def listing(study: Study, most_rows: int | None) -> Iterator[Block]:
    def text(row: int, column: Column) -> str:
        return table.text(row, column.id) or (missing if column.id in study.roles.trial_columns else "")

    table, (chosen, others) = study.table, _columns(study)
    missing = "(blank)" if study.roles.meaning.blank else "(missing)"
    shown = range(min(len(table), most_rows or MOST_LISTED))
    if len(table) > MOST_LISTED:
        yield paragraph(f"The first {MOST_LISTED:,} of {len(table):,} rows.", "label")
    if others:
        yield paragraph(f"There is no room for {listed([f'“{each.name}”' for each in others])}.", "caption")
    included = [bool(flag) for piece in table.between(0, len(shown)) for flag in piece.included]
    for start in range(0, len(chosen), _MOST_COLUMNS):
        columns = chosen[start : start + _MOST_COLUMNS]
        rows = tuple(
            (f"{row + 1:,}" if included[row] else f"{row + 1:,} (unticked)", *(text(row, each) for each in columns))
            for row in progress.each(shown)
        )
        yield Table(("Row", *(each.name for each in columns)), rows, text_columns=1 + len(columns))
        yield from rest_of(min(len(table), MOST_LISTED), most_rows)


def rest_of(rows: int, most_rows: int | None) -> Iterator[Block]:
    if most_rows and rows > most_rows:
        yield paragraph(f"The saved report has all {rows:,} rows of this table.", "caption")


def _columns(study: Study) -> tuple[list[Column], list[Column]]:
    """Those that identify a row or have a role, with as many others as fit the page. Then those that do not fit."""

    def width(column: Column) -> int:
        texts = (*column.name.split(), *(table.text(row, column.id) for row in measured))
        return min(max(map(len, texts)), _WIDEST_COLUMN) + _PADDING

    table, roles = study.table, study.roles
    measured = range(min(len(table), _ROWS_MEASURED))
    filled = [each for each in table.columns if not table.is_blank(each.id) or each.id in roles.trial_columns]
    names = {name for saved in study.report or () if saved.choices for _, name in saved.choices.columns}
    used = [each for each in filled if each.id in roles.columns or each.name in names]
    identifiers = [each for each in filled if each.id == roles.unit] or [
        each for each in filled if _identifies(study, each, [table.text(row, each.id) for row in measured])
    ][:1]
    chosen = list(dict.fromkeys((*identifiers, *used)))
    room = _PAGE_WIDTH - sum(map(width, chosen))
    for column in filled:
        if column not in chosen and len(chosen) < _MOST_COLUMNS and width(column) <= room:
            chosen.append(column)
            room -= width(column)
    ordered = [*identifiers, *(each for each in filled if each in chosen and each not in identifiers)]
    return ordered, [each for each in filled if each not in chosen]


def _identifies(study: Study, column: Column, texts: list[str]) -> bool:
    """A number does so only if it is whole and in the first column. Any other is likelier to be a measurement."""
    could = column.kind == "text" or (column == study.table.columns[0] and all(map(str.isdigit, texts)))
    is_short = max(map(len, texts)) <= _WIDEST_COLUMN
    return could and is_short and column.id not in study.roles.columns and len(set(texts)) == len(texts)
