"""Where a study's sources are, and whether they have changed."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from betadesk.files.characters import readable
from betadesk.files.file_type import MAX_BYTES
from betadesk.files.source_places import Places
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


def with_relative_paths(study: Study, folder: Path, places: Places | None) -> Study:
    """For saving in that folder, from where it may be passed on."""

    def related(source: SourceFile) -> SourceFile:
        # A source that was never found here keeps the key of the computer that has it.
        key = source.key or (places.key_for(source.paths) if places else "")
        paths = [_relative(path, folder) for path in source.paths]
        if all(paths) and not source.is_elsewhere:
            return replace(source, paths=tuple(paths), key=key)
        return replace(source, paths=tuple(Path(path).name for path in source.paths), key=key, is_elsewhere=True)

    return replace(study, sources=tuple(map(related, study.sources)))


def located(study: Study, folder: Path, places: Places | None) -> Study:
    """After opening from that folder. A folder that was moved or copied goes by the files that came with it."""

    def found(source: SourceFile) -> SourceFile:
        near, noted = stored(folder / path for path in source.paths), places.paths_for(source.key) if places else ()
        is_near = False
        with suppress(OSError):
            is_near = all(not _is_remote(path, folder) and Path(path).is_file() for path in near)
        if noted and (source.is_elsewhere or not is_near):
            return replace(source, paths=noted, key="", is_elsewhere=False)
        return replace(source, paths=near, key="", is_elsewhere=False) if is_near else replace(source, paths=near)

    return replace(study, sources=tuple(map(found, study.sources)))


def _relative(path: str, folder: Path) -> str:
    """Empty where there is none, as on another drive, or where it would spell out the way from the root or into the
    user's home folder."""
    try:
        shared, home = Path(os.path.commonpath([path, *stored([folder])])), Path.home()
    except (ValueError, RuntimeError):
        return ""
    is_from_root = shared == shared.parent and shared != folder.absolute()
    if is_from_root or (Path(path).is_relative_to(home) and not shared.is_relative_to(home)):
        return ""
    return readable(Path(os.path.relpath(path, folder)).as_posix())


def _is_remote(path: str, folder: Path) -> bool:
    return set(path[:2]) <= set("/\\") and Path(path).anchor != folder.absolute().anchor
