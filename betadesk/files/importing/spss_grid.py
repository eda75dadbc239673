"""An SPSS data file. Labels stand in for their codes, and declared missing values arrive blank."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyreadstat

from betadesk.core import progress
from betadesk.files.importing import zsav
from betadesk.files.importing.grid import HEAD_ROWS, Block, Grid, cell_text, check_bytes, check_rows
from betadesk.files.importing.library_faults import refusing_faults

_BLOCK_ROWS = 10_000
# pyreadstat lets go of the interpreter's lock only while the buffer is refilled. With the default size it does that
# so often that a waiting thread never gets to insist on its turn.
_BUFFER_BYTES = 32_768


class _Watched(io.RawIOBase):
    """A file that tells how far it has been read, as a `share` of the whole job."""

    def __init__(self, file: io.BufferedIOBase, share: float) -> None:
        self._file, self._scale, self.done = file, share / file.seek(0, io.SEEK_END), 0.0
        file.seek(0)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        self.done = max(self.done, self._file.tell() * self._scale)
        progress.tell(self.done)
        return self._file.readinto(buffer)


class SpssGrid(Grid):
    header = True

    def __init__(self, path: Path, is_zipped: bool) -> None:
        self._path, self._unpacked = path, zsav.as_sav(path.read_bytes()) if is_zipped else None
        columns, about = self._read(row_limit=HEAD_ROWS - 1)
        self._names, self._labels = list(columns), about.variable_value_labels
        rows = self._read(metadataonly=True)[1].number_rows or 0
        check_rows(rows)
        check_bytes(rows * sum(about.variable_storage_width.values()))
        cells = [self._texts(name, values) for name, values in columns.items()]
        self.head = [self._names, *map(list, zip(*cells, strict=True))]

    def _read(self, share: float = 0, **options: Any) -> tuple[Any, Any]:
        with refusing_faults(self._path):
            file = io.BytesIO(self._unpacked) if self._unpacked else self._path.open("rb")
            watched = _Watched(file, share)
        try:
            with refusing_faults(self._path), file:
                return pyreadstat.read_sav(io.BufferedReader(watched, _BUFFER_BYTES), output_format="dict", **options)
        finally:
            # pyreadstat swallows a cancellation, and takes it for damage or for the end of the file.
            progress.tell(watched.done)

    def _texts(self, name: str, values: list[object]) -> list[str]:
        labels = self._labels.get(name, {})
        return [labels.get(value) or cell_text(value) for value in values]

    def blocks(self, start: int, width: int, wanted: Sequence[int]) -> Iterator[Block]:
        names = [self._names[column] for column in wanted]
        columns, _ = self._read(share=0.5, usecols=names)
        count = len(columns[names[0]])
        for first in range(0, count, _BLOCK_ROWS):
            progress.tell(0.5 + 0.5 * first / count)
            yield Block([self._texts(name, columns[name][first : first + _BLOCK_ROWS]) for name in names])
