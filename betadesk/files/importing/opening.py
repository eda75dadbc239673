"""Opens a file or pasted text as a source. A file's first bytes tell its format, whatever its name says."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from betadesk.files.file_type import FileType
from betadesk.files.importing.grid import Grid, check_bytes
from betadesk.files.importing.library_faults import refusing_faults
from betadesk.files.importing.source import Source
from betadesk.files.importing.text_grid import TextGrid
from betadesk.refusal import Refusal

_SAMPLE_BYTES = 200_000

PASTED = "Pasted text"
FILE_TYPES = (
    FileType("Text and CSV", (".csv", ".tsv", ".txt", ".dat")),
    FileType("Spreadsheets", (".xlsx", ".xlsm", ".xls", ".ods")),
    FileType("SPSS data", (".sav", ".zsav")),
)


def open_source(
    path: Path, sheet: str | None = None, *, encoding: str | None = None, header: bool | None = None
) -> Source:
    """`encoding` and `header` (whether a row names the columns) are worked out unless given."""
    with refusing_faults(path):
        grid = _grid(path, sheet, encoding)
    return Source(path.name, grid, header)


def text_source(text: str, *, header: bool | None = None) -> Source:
    """Cells pasted from a spreadsheet, or a typed run of outcomes."""
    check_bytes(len(text))
    data = text.encode(errors="replace")
    grid = TextGrid(lambda: io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", newline=""), len(text))
    return Source(PASTED, grid, header)


def _grid(path: Path, sheet: str | None, encoding: str | None) -> Grid:
    if path.exists() and not path.is_file():
        raise Refusal(f"“{path}” is {'a folder, ' if path.is_dir() else ''}not a file.")
    check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    # Each library is imported when first needed, to keep the start quick.
    if sample.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from betadesk.files.importing.workbook_grid import WorkbookGrid

        return WorkbookGrid(path, sheet)
    if sample.startswith((b"$FL2", b"$FL3")):
        from betadesk.files.importing.spss_grid import SpssGrid

        return SpssGrid(path, is_zipped=sample.startswith(b"$FL3"))
    import chardet

    encoding = encoding or chardet.detect(sample, prefer_superset=False)["encoding"]
    if not encoding:
        raise Refusal(f"“{path.name}” is not a table. BetaDesk reads CSV and other text, spreadsheets and SPSS data.")
    # A file that starts as plain ASCII may have an accent further down.
    return _text_grid(path, "utf-8" if encoding == "ascii" else encoding)


def _text_grid(path: Path, encoding: str) -> TextGrid:
    first_seen = path.stat()

    @contextmanager
    def opened() -> Iterator[TextIO]:
        with refusing_faults(path):
            now = path.stat()
            if (now.st_size, now.st_mtime_ns) != (first_seen.st_size, first_seen.st_mtime_ns):
                raise Refusal(f"“{path.name}” has changed since it was opened. Open it again.")
            try:
                stream = path.open(encoding=encoding, newline="")
            except LookupError:
                raise Refusal(f"“{encoding}” is not a known text encoding.") from None
        with stream:
            try:
                yield stream
            except UnicodeError:
                raise Refusal(
                    f"“{path.name}” is not all {encoding} text. Choose another encoding, or save it as CSV UTF-8."
                ) from None
            except OSError as fault:
                raise Refusal(f"“{path.name}” cannot be read. {fault.strerror}.") from fault

    return TextGrid(opened, first_seen.st_size, encoding)
