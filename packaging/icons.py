"""The icon in each system's format, from the one drawing."""

import struct
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from betadesk.paths import RESOURCES
from betadesk.views.plot.still import png

DRAWING = RESOURCES / "icons" / "betadesk.svg"
_WINDOWS_SIZES = (16, 24, 32, 48, 64, 256)
_MACOS_KINDS = {128: b"ic07", 256: b"ic08", 512: b"ic09", 1024: b"ic10"}


def picture(size: int) -> bytes:
    reader = QImageReader(str(DRAWING))
    reader.setScaledSize(QSize(size, size))
    return png(reader.read())


def write(folder: Path) -> None:
    """Both formats are a short index in front of PNG pictures. Qt would write only one size."""
    folder.mkdir(parents=True, exist_ok=True)
    pictures = [picture(size) for size in _WINDOWS_SIZES]
    index, offset = struct.pack("<3H", 0, 1, len(pictures)), 6 + 16 * len(pictures)
    for size, content in zip(_WINDOWS_SIZES, pictures, strict=True):
        index += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(content), offset)
        offset += len(content)
    (folder / "betadesk.ico").write_bytes(index + b"".join(pictures))

    def chunk(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", len(content) + 8) + content

    chunks = (chunk(kind, picture(size)) for size, kind in _MACOS_KINDS.items())
    (folder / "betadesk.icns").write_bytes(chunk(b"icns", b"".join(chunks)))
