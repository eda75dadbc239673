"""An SPSS data file. Labels stand in for their codes, and declared missing values arrive blank."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyreadstat

from betadesk.files.importing.grid import HEAD_ROWS, Block, Grid, cell_text, check_bytes, check_rows
from betadesk.files.importing.library_faults import refusing_faults
from betadesk.study import progress

_BLOCK_ROWS = 10_000


class SpssGrid(Grid):
    header = True

    def __init__(self, path: Path) -> None:
        self._path = path
        columns, about = self._read(row_limit=HEAD_ROWS - 1)
        self._names, self._labels = list(columns), about.variable_value_labels
        rows = self._read(metadataonly=True)[1].number_rows or 0
        check_rows(rows)
        check_bytes(rows * sum(about.variable_storage_width.values()))
        cells = [self._texts(name, values) for name, values in columns.items()]
        self.head = [self._names, *map(list, zip(*cells, strict=True))]

    def _read(self, **options: Any) -> tuple[Any, Any]:
        # Given a path instead of a file, the library cannot open every name on Windows.
        with refusing_faults(self._path), self._path.open("rb") as file:
            return pyreadstat.read_sav(file, output_format="dict", **options)

    def _texts(self, name: str, values: list[object]) -> list[str]:
        labels = self._labels.get(name, {})
        return [labels.get(value) or cell_text(value) for value in values]

    def blocks(self, start: int, width: int, wanted: Sequence[int]) -> Iterator[Block]:
        names = [self._names[column] for column in wanted]
        columns, _ = self._read(usecols=names)
        count = len(columns[names[0]])
        for first in range(0, count, _BLOCK_ROWS):
            progress.tell(first / count)
            yield Block([self._texts(name, columns[name][first : first + _BLOCK_ROWS]) for name in names])
