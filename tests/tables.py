"""Tables for tests: in the columns of a new study, or in any."""

from typing import NamedTuple

import numpy as np

from betadesk.study.roles import GROUP, NOTE, SUCCESSES, TRIALS, TYPED_COLUMNS
from betadesk.study.rows import BLANK
from betadesk.study.table.cells import Cells, Dictionary
from betadesk.study.table.piece import Piece
from betadesk.study.table.table import Column, Table


class Row(NamedTuple):
    successes: int = BLANK
    trials: int = 1
    included: bool = True
    note: str = ""
    group: str = ""
    simulated: bool = False


def piece_of(*rows):
    successes, trials, included, notes, groups, simulated = zip(*rows, strict=True) if rows else [()] * 6
    cells = {SUCCESSES: _counts(successes), TRIALS: _counts(trials), GROUP: Cells.of(groups), NOTE: Cells.of(notes)}
    return Piece.of(cells, included=included, simulated=simulated)


def table_of(*rows):
    return Table(TYPED_COLUMNS, piece_of(*rows))


def table_of_counts(successes, trials=1, group_codes=None, group_names=(), **marks):
    successes, trials = np.broadcast_arrays(successes, trials)
    cells = {SUCCESSES: _counts(successes), TRIALS: _counts(trials)}
    if group_codes is not None:
        cells[GROUP] = Cells(Dictionary(group_names), group_codes)
    return Table(TYPED_COLUMNS, Piece.of(cells, **marks))


def table_with(**columns):
    """Ids count from 0. A column of numbers is given as numbers, and one of dates has a name that ends in "date"."""

    def kind(name, values):
        return "date" if name.endswith("date") else "text" if isinstance(values[0], str) else "number"

    described = [Column(id, name, kind(name, values)) for id, (name, values) in enumerate(columns.items())]
    return Table(described, Piece.of({id: Cells.of(map(str, values)) for id, values in enumerate(columns.values())}))


def listed(table):
    """The rows of a table in the columns of a new study."""

    def row(index):
        (piece, at), texts = table.place(index), [table.text(index, id) for id in (SUCCESSES, TRIALS, NOTE, GROUP)]
        successes, trials = (int(text) if text else BLANK for text in texts[:2])
        return Row(successes, trials, piece.included.item(at), *texts[2:], piece.simulated.item(at))

    return [row(index) for index in range(len(table))]


def texts(table):
    """Each column's cells, under its name."""
    return {column.name: [table.text(row, column.id) for row in range(len(table))] for column in table.columns}


def _counts(values):
    return Cells.of_counts(np.array(values, np.int64))
