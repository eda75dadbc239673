"""Where a study's sources are, and whether they have changed."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from betadesk.files.characters import readable
from betadesk.files.importing.grid import MAX_BYTES
from betadesk.study.sources import SourceFile
from betadesk.study.study import Study

_BLOCK_BYTES = 1 << 20


def fingerprint(paths: Iterable[Path]) -> str:
    """Of their content. It is empty if one cannot be read."""
    size = checksum = 0
    try:
        for path in paths:
            if not path.is_file() or path.stat().st_size > MAX_BYTES:
                return ""
            with path.open("rb") as file:
                while block := file.read(_BLOCK_BYTES):
                    size, checksum = size + len(block), zlib.crc32(block, checksum)
    except (OSError, ValueError):
        return ""
    return f"{size}:{checksum:08x}"


def stored(paths: Iterable[Path]) -> tuple[str, ...]:
    return tuple(readable(os.path.normpath(path.absolute())) for path in paths)


def changed_sources(study: Study, folder: Path) -> list[SourceFile]:
    """A study may come from anyone, so opening it looks at no other computer than the one that it is on."""
    near = (each for each in study.sources if not any(_is_remote(path, folder) for path in each.paths))
    return [each for each in near if fingerprint(map(Path, each.paths)) not in ("", each.fingerprint)]


def with_relative_paths(study: Study, folder: Path) -> Study:
    """For saving in that folder."""

    def related(source: SourceFile) -> SourceFile:
        # No relative path leads to another drive.
        with suppress(ValueError):
            paths = (readable(Path(os.path.relpath(path, folder)).as_posix()) for path in source.paths)
            return replace(source, relative_paths=tuple(paths))
        return source

    return replace(study, sources=tuple(map(related, study.sources)))


def located(study: Study, folder: Path) -> Study:
    """After opening from that folder. A folder that was moved or copied goes by the files that came with it."""

    def found(source: SourceFile) -> SourceFile:
        near = stored(folder / path for path in source.relative_paths)
        with suppress(OSError):
            if near and all(not _is_remote(path, folder) and Path(path).is_file() for path in near):
                return replace(source, paths=near, relative_paths=())
        return replace(source, relative_paths=())

    return replace(study, sources=tuple(map(found, study.sources)))


def _is_remote(path: str, folder: Path) -> bool:
    return set(path[:2]) <= set("/\\") and Path(path).anchor != folder.absolute().anchor
