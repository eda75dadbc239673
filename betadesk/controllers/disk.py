from pathlib import Path

from PySide6.QtCore import QIODevice, QSaveFile

from betadesk.refusal import Refusal

Stamp = tuple[int, int] | None


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step. Whatever goes wrong, an earlier file stays as it was."""
    file = QSaveFile(str(path))
    if not (file.open(QIODevice.OpenModeFlag.WriteOnly) and file.write(content) == len(content) and file.commit()):
        raise Refusal(f"“{path.name}” could not be saved: {file.errorString()}. Try another folder or drive.")


def stamp(path: Path) -> Stamp:
    """Changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
