"""The ticks and notes of a table that BetaDesk exported."""

import numpy as np
from msgspec.structs import replace

from betadesk.files.exported import unguarded
from betadesk.files.importing.counting import Batches, Mask
from betadesk.files.importing.kinds import Typed
from betadesk.files.importing.mapping import Mapping
from betadesk.files.importing.source import Column, Source
from betadesk.files.importing.words import key
from betadesk.refusal import Refusal
from betadesk.study.outcome_words import FAMILIES
from betadesk.study.roles import TYPED_COLUMNS
from betadesk.study.rows import BLANK
from betadesk.study.table.cells import Cells, Dictionary

OWN_COLUMNS = 7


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


def in_typed_columns(source: Source, columns: dict[str, Column], rows: Mask, batches: Batches) -> dict[str, Typed]:
    """The counts, groups and notes, as the columns of a new study."""
    counts = [Cells.of_counts(each[rows]) for each in batches[:2]]
    texts = [own_cells(source, columns[name].part(rows)) for name in source.columns[4:6]]
    return {each.name: Typed(each.kind, cells) for each, cells in zip(TYPED_COLUMNS, counts + texts, strict=True)}


def own_cells(source: Source, column: Column) -> Cells:
    """As they were before they were written."""
    return Cells(Dictionary([own_text(source, cell) for cell in column.cells]), column.codes)


def marks(source: Source, included: Column, simulated: Column, rows: Mask) -> dict[str, Mask]:
    return {"included": _ticks(source, included, True)[rows], "simulated": _ticks(source, simulated, False)[rows]}


def _ticks(source: Source, column: Column, blank: bool) -> Mask:
    yes, no = FAMILIES[0]
    meanings = {"": blank} | dict.fromkeys(yes, True) | dict.fromkeys(no, False)
    ticks = column.mapped(lambda cell: meanings.get(key(cell), BLANK), np.int8)
    if (ticks == BLANK).any():
        row = int(np.argmax(ticks == BLANK))
        raise Refusal(f"Row {source.row_number(row)} has {column.cited(row)}, which takes only yes and no.")
    return ticks.astype(bool)
