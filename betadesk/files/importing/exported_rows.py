"""The ticks and notes of a table that BetaDesk exported."""

import numpy as np
from msgspec.structs import replace

from betadesk.files.importing.counting import Mask
from betadesk.files.importing.exported import unguarded
from betadesk.files.importing.mapping import Mapping
from betadesk.files.importing.source import Column, Scan, Source
from betadesk.files.importing.words import FAMILIES, key
from betadesk.refusal import Refusal
from betadesk.study.roles import NOTE
from betadesk.study.rows import BLANK
from betadesk.study.table.cells import Cells
from betadesk.study.table.piece import Piece

OWN_COLUMNS = slice(3, 7)


def own_mapping(source: Source, given: Mapping) -> Mapping | None:
    """None if the user has chosen to read other columns."""
    if given.outcome or not set(given.count_columns) <= set(source.columns[:3]):
        return None
    successes, failures, trials, _, group = source.columns[:5]
    if len(given.count_columns) < 2:
        given = replace(given, successes=successes, failures=failures, trials=trials)
    group = group if given.group is None else given.group
    return replace(given, group=group, running_totals=bool(given.running_totals), per=given.per or 0)


def own_text(source: Source, cell: str) -> str:
    """A group or note, as it was before it was written."""
    return unguarded(cell) if source.grid.separator else cell


def with_own_columns(source: Source, scan: Scan, piece: Piece) -> Piece:
    included, _, notes, simulated = (scan.columns[name] for name in source.columns[OWN_COLUMNS])
    span = slice(0, len(piece))
    noted = piece.with_cells({NOTE: Cells.of(notes.mapped(lambda cell: own_text(source, cell), object))})
    return noted.marked(
        included=_ticks(source, included, span, blank=True), simulated=_ticks(source, simulated, span, blank=False)
    )


def _ticks(source: Source, column: Column, span: slice, blank: bool) -> Mask:
    yes, no = FAMILIES[0]
    meanings = {"": blank} | dict.fromkeys(yes, True) | dict.fromkeys(no, False)
    ticks = column.part(span).mapped(lambda cell: meanings.get(key(cell), BLANK), np.int8)
    if (ticks == BLANK).any():
        row = span.start + int(np.argmax(ticks == BLANK))
        raise Refusal(f"Row {source.row_number(row)} has {column.cited(row)}, which takes only yes and no.")
    return ticks.astype(bool)
