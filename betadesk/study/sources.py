"""The files that a study's rows came from."""

from msgspec import Struct
from msgspec.structs import replace

from betadesk.study.roles import Roles

MOST_SOURCES = 2**15 - 1


class SourceColumn(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`id` is that of its column in the table, or None once the user has removed that.

    `digests` has 8 bytes for each cell as it was last read, by which the user's edits are told from the file's.
    """

    name: str
    id: int | None
    digests: bytes = b""


class SourceFile(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One file, or several that were read as one table. Rows refer to it by its `id`."""

    id: int
    paths: tuple[str, ...]
    """In full while the study is open, and from the study's folder in its file."""
    reading: str
    """The choices of the import, as JSON."""
    fingerprint: str
    columns: tuple[SourceColumn, ...]
    rewritten: Roles | None = None
    """The roles under which its trials were written into the study's own columns, if they had to be."""
    key: str = ""
    """To the note of its full paths, on the computer that saved the study."""
    is_elsewhere: bool = False
    """Whether the study file has only its files' names. An open study keeps this and `key` only if it lacks them."""

    def __post_init__(self) -> None:
        sizes = {len(column.digests) for column in self.columns if column.id is not None} - {0}
        if not (0 < self.id <= MOST_SOURCES and self.paths) or len(sizes) > 1 or any(size % 8 for size in sizes):
            raise ValueError("a source has an impossible id, no file, or columns that differ in length")

    def without_column(self, id: int) -> "SourceFile":
        """A later column may get the same id."""
        return replace(self, columns=tuple(SourceColumn(c.name, None) if c.id == id else c for c in self.columns))
