"""Edits of whole rows and whole columns."""

import numpy as np
from msgspec.structs import replace

from betadesk.core import Ints
from betadesk.refusal import Refusal
from betadesk.study.entering import new_rows, with_group_column
from betadesk.study.keeping import report_after_renaming
from betadesk.study.outcomes import check_name
from betadesk.study.study import Study
from betadesk.study.table.cells import Cells
from betadesk.study.trials import MAX_GROUPS


def with_row_inserted(study: Study, row: int) -> Study:
    """In the group of the row that it pushes down."""
    study, blank = new_rows(study, 1, study.table.text(row, study.roles.group) if row < len(study.table) else None)
    return replace(study, table=study.table.spliced(row, row, blank))


def without_rows(study: Study, rows: Ints) -> Study:
    return replace(study, table=study.table.changed(rows, lambda piece, _: piece[:0]))


def ticked(study: Study, rows: Ints, included: bool) -> Study:
    return replace(study, table=study.table.changed(rows, lambda piece, _: piece.marked(included=included)))


def in_group(study: Study, rows: Ints, name: str) -> Study:
    check_name(name, "A group")
    study, column = with_group_column(study)
    return replace(study, table=study.table.changed(rows, lambda piece, _: piece.with_texts({column: name})))


def with_each_row_a_group(study: Study) -> Study:
    """For a table in which each row is a batch of its own, such as an experiment or a lot."""
    if not 2 <= (size := len(study.table)) <= MAX_GROUPS:
        raise Refusal(f"This needs from 2 to {MAX_GROUPS:,} rows.")
    if study.roles.group is not None and not study.table.is_blank(study.roles.group):
        study = replace(study, roles=replace(study.roles, group=None))
    study, column = with_group_column(study)
    names = Cells.of(f"Row {number}" for number in range(1, size + 1))
    table = study.table.changed(np.arange(size), lambda piece, which: piece.with_cells({column: names[which]}))
    return replace(study, table=table).with_settings("groups", priors=()).with_settings("viewpoint", group=None)


def with_column(study: Study, name: str) -> Study:
    if study.table.named(name):
        raise Refusal(f"There is a column “{name}” already.")
    return replace(study, table=study.table.with_column(name))


def with_column_renamed(study: Study, column: int, name: str) -> Study:
    table = study.table.with_column_changed(column, name=name)
    report = report_after_renaming(study, study.table.column(column).name, table.column(column).name)
    return replace(study, table=table, report=report)


def without_column(study: Study, column: int) -> Study:
    """Its roles go with it."""
    roles = study.roles
    if column in roles.trial_columns:
        raise Refusal("The trials come from that column. Choose another for them under Columns first.")
    freed = {name: None for name in ("group", "unit", "within", "order", "stamp") if getattr(roles, name) == column}
    only = tuple(each for each in roles.only if each.column != column)
    table = study.table.with_columns([each for each in study.table.columns if each.id != column])
    sources = tuple(each.without_column(column) for each in study.sources)
    edited = replace(study, table=table, roles=replace(roles, only=only, **freed), sources=sources)
    return edited.with_settings("viewpoint", group=None) if "group" in freed else edited


def stamping(study: Study, is_on: bool) -> Study:
    """New trials get the time at which they are entered, in a column of dates."""
    table, own = study.table, study.table.named("Time entered")
    if is_on and not (own and own.kind == "date"):
        table = table.with_column("Time entered", "date")
        own = table.columns[-1]
    return replace(study, table=table, roles=replace(study.roles, stamp=own.id if is_on and own else None))
