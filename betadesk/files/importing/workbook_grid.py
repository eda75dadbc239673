"""One sheet of an Excel or OpenDocument workbook."""

import marshal
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from betadesk.core import progress
from betadesk.files.importing.child_process import Replies, reader
from betadesk.files.importing.grid import HEAD_ROWS, Block, Grid, block_of, check_rows
from betadesk.files.importing.mapping import quoted
from betadesk.files.importing.merged_cells import filled
from betadesk.files.importing.words import is_outcome_word, key
from betadesk.files.readers.messages import Sheet, WorkbookJob
from betadesk.findings.typed_numbers import readings
from betadesk.refusal import Refusal
from betadesk.study.table.table import MAX_ROWS

_BLOCK_CELLS = 20_000
_LOADING_SHARE = 0.7


class _Loaded(NamedTuple):
    """The rows stay packed, which takes a fraction of the memory."""

    sheet: Sheet
    packed: list[bytes]

    def rows(self) -> Iterator[list[str]]:
        return chain.from_iterable(map(marshal.loads, self.packed))

    def has_data(self) -> bool:
        """False for a cover sheet: it has no numbers, no outcomes and nothing that repeats."""
        rows = list(islice(filter(any, self.rows()), 50))
        top = [cell for row in rows for cell in row if cell]
        has_values = any(readings(cell) or is_outcome_word(key(cell)) for cell in top)
        return len(rows) > 1 and (has_values or len(set(top)) < len(top))


def _chosen(replies: Replies, name: str | None) -> _Loaded:
    fallback = None
    while sheet := replies.next():
        if name is not None and name != sheet.name:
            raise Refusal(f"There is no sheet {quoted(name)}. The workbook has {quoted(*sheet.all_names)}.")
        if sheet.is_hidden and fallback:
            break
        loaded = _Loaded(sheet, [])
        for done in range(sheet.block_count):
            replies.done = max(replies.done, _LOADING_SHARE * done / sheet.block_count)
            loaded.packed.append(replies.next())
        if name or loaded.has_data():
            return loaded
        if sheet.height and not fallback:
            fallback = loaded
    if fallback is None:
        raise Refusal("The workbook is empty.")
    return fallback


class WorkbookGrid(Grid):
    """Without a `sheet`, takes the first visible one that looks like data, and a hidden one only if all are empty."""

    def __init__(self, path: Path, sheet: str | None) -> None:
        with reader(WorkbookJob(path, sheet, MAX_ROWS)) as replies:
            self._loaded = _chosen(replies, sheet)
        found = self._loaded.sheet
        self.sheet, self.sheets, self.merges = found.name, found.all_names, found.merges
        self.hidden_rows, self.likely_rows = found.hidden_rows, found.height
        check_rows(found.height)
        width = len(next(self._loaded.rows(), ()))
        self.head = list(islice(self._loaded.rows(), min(HEAD_ROWS, 50 + _BLOCK_CELLS * 10 // (width + 1))))

    def blocks(self, start: int, width: int, wanted: Sequence[int]) -> Iterator[Block]:
        rows = self._loaded.rows()
        remaining = islice(filled(rows, self.merges) if self.merges else rows, start, None)
        while some := list(islice(remaining, _BLOCK_CELLS // width + 1)):
            yield block_of(some, start, width, wanted, careful=True)
            start += len(some)
            progress.tell(_LOADING_SHARE + (1 - _LOADING_SHARE) * start / self._loaded.sheet.height)
