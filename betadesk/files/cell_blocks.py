"""A block of cells as the clipboard holds it."""

import csv
import io
from collections.abc import Sequence

from betadesk.core import progress
from betadesk.files.exported import guarded, is_exported, unguarded
from betadesk.refusal import Refusal
from betadesk.study import cell_edits
from betadesk.study.sheet import Sheet, merged
from betadesk.study.study import Study
from betadesk.study.table.table import MAX_CELLS


def one_cell(text: str) -> str:
    """A spreadsheet takes it for a number or a text, and never for a formula."""
    return text if text.removeprefix("-").replace(".", "", 1).isdecimal() else guarded(text).replace("\0", " ")


def copied(sheet: Sheet, spans: Sequence[range], places: Sequence[int]) -> str:
    text, spans = io.StringIO(), merged(spans)
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for span in spans:
        for row in span:
            progress.tell((row - spans[0].start) / (spans[-1].stop - spans[0].start))
            writer.writerow(map(one_cell, sheet.line(row, places, grouped=False).texts))
    return text.getvalue()


def block_of(text: str) -> list[list[str]]:
    if text.count("\t") + text.count("\n") > MAX_CELLS:
        raise Refusal(f"A table holds up to {MAX_CELLS:,} cells.")
    if "\t" not in text and "\n" not in text:
        return [[unguarded(text)]]
    try:
        return [list(map(unguarded, line)) or [""] for line in csv.reader(io.StringIO(text), delimiter="\t")]
    except csv.Error:
        raise Refusal("That is too long for a cell.") from None


def has_headings(sheet: Sheet, text: str) -> bool:
    """Whether it starts with the names of the columns that the trials come from, as rows copied whole do."""
    first, has_more, _ = text[:100_000].partition("\n")
    cells = [cell.strip('" \r') for cell in first.split("\t")]
    names = {sheet.table.column(id).name.casefold() for id in sheet.study.roles.trial_columns}
    return bool(has_more) and (is_exported(cells) or (len(cells) > 1 and names <= set(map(str.casefold, cells))))


def pasted_at(study: Study, sheet: Sheet, row: int, place: int, text: str, filling: Sequence[range]) -> Study:
    """With the text's first cell at this row and place. A single cell is `filling` the rows given."""
    if study.table is not sheet.table:
        raise Refusal("The table changed meanwhile, so nothing was pasted.")
    block = block_of(text)
    places = [each for each in range(place, len(sheet.columns)) if not sheet.is_hidden(each)]
    if row == 0 and len(block) > 1 and block[0][0].strip().casefold() == sheet.heading(places[0]).casefold():
        block = block[1:]
    rows = sheet.table_rows(filling or [range(row, row + len(block))], as_shown=True)
    return cell_edits.pasted(
        study, rows, [sheet.columns[each] for each in places], block * len(rows) if filling else block
    )
