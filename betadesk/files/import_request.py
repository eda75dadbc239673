"""What is to be imported, and how."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from betadesk.core import progress
from betadesk.files import source_files
from betadesk.files.importing import Mapping, Source, open_source, text_source
from betadesk.files.importing.opening import PASTED
from betadesk.files.importing.stacked_grid import stacked
from betadesk.findings.shown_numbers import counted
from betadesk.refusal import Refusal
from betadesk.study.sources import SourceFile


class Request(Struct, frozen=True, omit_defaults=True):
    """`origin` is pasted text, a file, or files that make one table with their names as a column.

    The `mode` says what becomes of the study's rows. In "new", rows that are there already are not added again.
    """

    origin: str | Path | tuple[Path, ...]
    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None
    mapping: Mapping = Mapping()
    mode: Literal["add", "new", "replace"] | None = None

    @property
    def paths(self) -> tuple[Path, ...]:
        return () if isinstance(self.origin, str) else (self.origin,) if isinstance(self.origin, Path) else self.origin

    @property
    def name(self) -> str:
        if len(self.paths) > 1:
            return f"{self.paths[0].name} and {counted(len(self.paths) - 1, 'other file')}"
        return self.paths[0].name if self.paths else PASTED

    def open(self) -> Source:
        if isinstance(self.origin, str):
            return text_source(self.origin, header=self.header)
        # Taken first, so that a change during the reading shows as a change later.
        fingerprint, sources = source_files.fingerprint(self.paths), []
        for number, path in enumerate(self.paths):
            with progress.stage(number / len(self.paths), (number + 1) / len(self.paths)):
                sources.append(open_source(path, self.sheet, encoding=self.encoding, header=self.header))
        source = sources[0] if isinstance(self.origin, Path) else stacked(self.name, self.paths, sources)
        source.fingerprint = fingerprint
        return source


class _Reading(Struct, omit_defaults=True):
    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None
    mapping: Mapping = Mapping()
    file_column: bool = False


def reading_of(request: Request, source: Source) -> str:
    """What a study remembers of it."""
    sheet = source.sheet if len(source.sheets) > 1 and len(request.paths) == 1 else request.sheet
    reading = _Reading(sheet, request.encoding, request.header, request.mapping, isinstance(request.origin, tuple))
    return msgspec.json.encode(reading).decode()


def request_for(source: SourceFile) -> Request:
    try:
        reading = msgspec.json.decode(source.reading, type=_Reading)
    except (ValueError, RecursionError):
        raise Refusal("The study's note of how its source was read is damaged. Import the file again.") from None
    paths = tuple(map(Path, source.paths))
    request = Request(paths if reading.file_column else paths[0], reading.sheet, reading.encoding, reading.header)
    return replace(request, mapping=reading.mapping)
