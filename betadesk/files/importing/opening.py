"""Opens a file or pasted text as a source."""

import io
import locale
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from betadesk.files.importing.grid import Grid, check_bytes
from betadesk.files.importing.source import Source
from betadesk.files.importing.text_grid import TextGrid
from betadesk.files.readers.messages import StatisticsJob, WrongEncoding
from betadesk.refusal import Refusal

_SAMPLE_BYTES = 200_000
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")

PASTED = "Pasted text"


def open_source(
    path: Path, sheet: str | None = None, *, encoding: str | None = None, header: bool | None = None
) -> Source:
    """`encoding` and `header` (whether a row names the columns) are worked out unless given."""
    # These are imported when first needed, to keep the start quick.
    from betadesk.files.importing import formats
    from betadesk.files.importing.statistics_grid import StatisticsGrid
    from betadesk.files.importing.workbook_grid import WorkbookGrid

    with _refusing_faults(path):
        if path.exists() and not path.is_file():
            raise Refusal(f"“{path}” is {'a folder, ' if path.is_dir() else ''}not a file.")
        check_bytes(path.stat().st_size)
        check_unchanged = _watch(path)
        with path.open("rb") as file:
            sample = file.read(_SAMPLE_BYTES)
        grid: Grid
        match formats.format_of(path, sample):
            case formats.TEXT:
                grid = _text_grid(path, encoding or _encoding_of(path, sample), check_unchanged)
            case formats.WORKBOOK:
                grid = WorkbookGrid(path, sheet)
            case statistical:
                grid = StatisticsGrid(StatisticsJob(path, statistical, encoding), check_unchanged)
    return Source(path.name, grid, header)


def text_source(text: str, *, header: bool | None = None) -> Source:
    """Cells pasted from a spreadsheet, or a typed run of outcomes."""
    check_bytes(len(text))
    data = text.encode(errors="replace")
    grid = TextGrid(lambda: io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", newline=""), len(text))
    return Source(PASTED, grid, header)


@contextmanager
def _refusing_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise Refusal(f"There is no file “{path}”.") from None
    except PermissionError:
        raise Refusal(f"“{path.name}” cannot be opened: permission is denied, or another program has it.") from None
    except OSError as fault:
        raise Refusal(f"“{path.name}” cannot be read. {fault.strerror}.") from fault


def _watch(path: Path) -> Callable[[], None]:
    """A check for each later pass over the file."""
    first_seen = path.stat()

    def check_unchanged() -> None:
        with _refusing_faults(path):
            now = path.stat()
        if (now.st_size, now.st_mtime_ns) != (first_seen.st_size, first_seen.st_mtime_ns):
            raise Refusal(f"“{path.name}” has changed since it was opened. Open it again.")

    return check_unchanged


def _encoding_of(path: Path, sample: bytes) -> str:
    import chardet

    # Left to choose among all encodings, chardet takes short Western files for Korean and the like.
    code_page = locale.getencoding() if sys.platform == "win32" else "cp1252"
    # DOS ended a text with Ctrl-Z.
    found = chardet.detect(sample.rstrip(b"\x1a"), prefer_superset=False, include_encodings=(*_UNICODE, code_page))
    if not (encoding := found["encoding"]):
        raise Refusal(f"“{path.name}” is not a table. BetaDesk reads text, spreadsheets and SPSS, Stata and SAS data.")
    # A file that starts as plain ASCII may have an accent further down.
    return "utf-8" if encoding == "ascii" else encoding


def _text_grid(path: Path, encoding: str, check_unchanged: Callable[[], None]) -> TextGrid:
    @contextmanager
    def opened() -> Iterator[TextIO]:
        check_unchanged()
        with _refusing_faults(path):
            try:
                stream = path.open(encoding=encoding, newline="")
            except LookupError:
                raise Refusal(f"“{encoding}” is not a known text encoding.") from None
            with stream:
                try:
                    yield stream
                except UnicodeError:
                    raise WrongEncoding(
                        f"“{path.name}” is not all {encoding} text. Choose another encoding, or save it as CSV UTF-8."
                    ) from None

    return TextGrid(opened, path.stat().st_size, encoding)
