"""Unpacks SPSS's zsav. pyreadstat would parse each block of 4 MB without a pause, and so freeze the window."""

import struct
import zlib

from betadesk.files.importing.grid import check_bytes

_COMPRESSION = slice(72, 76)


def as_sav(data: bytes) -> bytes:
    """A zsav is a sav whose rows are zipped in blocks. It ends with a heading and an entry for each block."""
    order = "<" if data[_COMPRESSION.start] else ">"
    # An entry has the block's offset unpacked and packed, then its size unpacked and packed.
    entry = struct.Struct(f"{order}2Q2I")
    _, last_offset, _, last_size = entry.unpack(data[-entry.size :])
    entries = list(entry.iter_unpack(data[last_offset + last_size + entry.size :]))
    check_bytes(sum(size for _, _, size, _ in entries))
    header = b"$FL2" + data[4 : _COMPRESSION.start] + struct.pack(f"{order}i", 1)
    blocks = (zlib.decompressobj().decompress(data[at : at + packed], size + 1) for _, at, size, packed in entries)
    return b"".join([header, data[_COMPRESSION.stop : entries[0][0]], *blocks])
