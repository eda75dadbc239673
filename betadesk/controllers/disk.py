"""Writing files. QSaveFile would write a name that is not UTF-8 to another file, and calls a full disk unknown."""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from betadesk.core import progress
from betadesk.refusal import Refusal

Stamp = tuple[int, int] | None


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Replace the file in one step. Whatever goes wrong, an earlier file stays as it was."""
    try:
        _replace(Path(os.path.realpath(path)), [content] if isinstance(content, bytes) else content)
    except OSError as error:
        raise Refusal(f"“{path.name}” could not be saved: {_explained(error)}") from error


def stamp(path: Path) -> Stamp:
    """Changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _replace(target: Path, parts: Iterable[bytes]) -> None:
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".betadesk-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            # There may be no earlier file, and some drives have no permissions.
            with suppress(OSError):
                shutil.copymode(target, draft)
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        # The last moment at which the work can be cancelled.
        progress.tell(1)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _explained(error: OSError) -> str:
    match error.errno:
        case errno.ENOSPC | errno.EDQUOT:
            return "the disk is full. Make room on it, or try another drive."
        case errno.EACCES | errno.EPERM | errno.EROFS:
            return "it or its folder is read-only, or another program has it open. Try another name or folder."
        case errno.ENOENT:
            return "its folder is not there. Try another folder or drive."
        case _:
            return f"{error.strerror or error}. Try another name, folder or drive."
