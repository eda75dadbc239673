"""This computer's own note of where sources lie. A study holds only a random key to it, which gives nothing away."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec


class Places:
    """A small file for each source, so that two running programs never write to the same one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def key_for(self, paths: Sequence[str]) -> str:
        """Empty if no note can be kept, which must not stop a save."""
        content = msgspec.json.encode(paths)
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for note in self._folder.iterdir():
                if note.is_file() and note.read_bytes() == content:
                    return note.name
            (self._folder / (key := os.urandom(16).hex())).write_bytes(content)
            return key
        return ""

    def paths_for(self, key: str) -> tuple[str, ...]:
        with suppress(OSError, ValueError):
            return msgspec.json.decode((self._folder / bytes.fromhex(key).hex()).read_bytes(), type=tuple[str, ...])
        return ()
