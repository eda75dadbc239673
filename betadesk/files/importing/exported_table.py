"""The tables that BetaDesk exported, with their ticks and roles."""

from contextlib import suppress

import msgspec
import numpy as np
from msgspec.structs import replace

from betadesk.files.exported import Settings, marks_position
from betadesk.files.importing import exported_rows, summary
from betadesk.files.importing.counting import Batches, Mask
from betadesk.files.importing.kinds import typed
from betadesk.files.importing.mapping import Imported, Mapping
from betadesk.files.importing.source import Column, Source
from betadesk.files.importing.tabling import Tabling, free_name
from betadesk.study.dataset import dataset_of
from betadesk.study.roles import TYPED_ROLES, Roles
from betadesk.study.table import table as tables
from betadesk.study.table.cells import Cells
from betadesk.study.table.piece import Piece
from betadesk.study.table.table import LONGEST_HEADING, Table


def own_table(source: Source, given: Mapping) -> Imported | None:
    """One under its own headings, unless it has lost what its roles need or the user has chosen other trials."""
    header = source.layout.header or []
    if not (at := marks_position(header)) or given.trial_columns or given.success or given.failure or given.blank:
        return None
    scan = source.scan(source.columns)
    columns, rows = [scan.columns[name] for name in source.columns], scan.is_data
    if not (settings := _settings(columns[at + 2])):
        return None
    known = {column.name: column for column in settings.columns}
    free_id = 1 + max((column.id for column in settings.columns), default=0)
    found: list[tables.Column] = []
    cells: dict[int, Cells] = {}
    for position in (*range(at), *range(at + 3, len(columns))):
        column = columns[position].part(rows)
        own = exported_rows.own_cells(source, column)
        described = known.pop(exported_rows.own_text(source, header[position]), None)
        # A spreadsheet that has saved the file again may have respelled its numbers and dates.
        if not described or (described.kind != "text" and not _is_as_written(own, described)):
            kind, own, _ = typed(Column(column.name, own.dictionary.texts, own.codes), source.grid.separator, given)
            name = free_name(column.name[: LONGEST_HEADING - 10], [each.name for each in found])
            described = replace(described, kind=kind) if described else tables.Column(free_id + position, name, kind)
        found.append(described)
        if not own.are_blank().all():
            cells[described.id] = own
    marks = exported_rows.marks(source, columns[at], columns[at + 1], rows)
    table, roles = Table(found, Piece.of(cells, int(rows.sum()), **marks)), settings.roles
    group = table.named(given.group or "")
    if not all(id in table for id in roles.columns) or (given.group and not group):
        return None
    if given.group is not None:
        roles = replace(roles, group=group.id if group else None)
    trials = dataset_of(table, roles).trials
    remarks = [f"{trials.tally.unreadable:,} unreadable"] if trials.tally.unreadable else []
    line = summary.summary_line(source, given, trials, settings.outcomes, remarks)
    return Imported(table, settings.outcomes, given, line, roles)


def without_marks(
    source: Source, columns: dict[str, Column], rows: Mask, mapping: Mapping
) -> tuple[dict[str, Column], dict[str, Mask]]:
    """The user's columns, and the marks, of such a table that is read like any other."""
    if not (at := marks_position(source.layout.header or ())) or mapping.counts:
        return columns, {}
    own = source.columns[at : at + 3]
    included, simulated = (source.scan(own).columns[name] for name in own[:2])
    others = {name: each for name, each in columns.items() if name not in own or name in mapping.columns}
    return others, exported_rows.marks(source, included, simulated, rows)


def typed_table(
    source: Source, columns: dict[str, Column], rows: Mask, mapping: Mapping, batches: Batches
) -> tuple[Tabling, Table, Roles]:
    """One that has the columns of a new study, and any that were added to the file since."""
    own, others = source.columns[: exported_rows.OWN_COLUMNS], source.columns[exported_rows.OWN_COLUMNS :]
    tabling = Tabling(source, {name: columns[name] for name in others if name in columns}, rows, mapping)
    columns = source.scan(own).columns
    tabling.columns = exported_rows.in_typed_columns(source, columns, rows, batches) | tabling.columns
    table = tabling.table(**exported_rows.marks(source, columns[own[3]], columns[own[6]], rows))
    group = mapping.group if mapping.group in tabling.columns else None
    return tabling, table, replace(TYPED_ROLES, group=tabling.id(group))


def _settings(column: Column) -> Settings | None:
    with suppress(ValueError, RecursionError):
        return msgspec.json.decode(next(filter(None, column.cells), ""), type=Settings)
    return None


def _is_as_written(cells: Cells, column: tables.Column) -> bool:
    odd = cells.dictionary.texts[np.isnan(cells.dictionary.values(column.kind))].tolist()
    return not any(map(str.isdigit, "".join(odd)))
