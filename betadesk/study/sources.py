"""The files that a study's rows came from."""

from msgspec import Struct
from msgspec.structs import replace

from betadesk.study.roles import Roles
from betadesk.study.table.table import Table

MOST_SOURCES = 2**15 - 1


class SourceColumn(Struct, frozen=True, omit_defaults=True):
    """`id` is that of its column in the table, or None once the user has removed that.

    `edits` holds how its cells, as they were last read, differ from those in the source's baseline.
    Unknown fields are let through, since studies from 0.3.0 have `digests` in its place.
    """

    name: str
    id: int | None
    edits: bytes = b""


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
    places: bytes = b""
    """Where its rows, as they were last read, stand in the baseline. It is empty if each is in its place."""
    baseline: Table | None = None
    """The table that `places` and `edits` refer to. The study file leaves it out: there it is the study's own."""

    def __post_init__(self) -> None:
        if not (0 < self.id <= MOST_SOURCES and self.paths):
            raise ValueError("a source has an impossible id, or no file")

    def without_column(self, id: int) -> "SourceFile":
        """A later column may get the same id."""
        return replace(self, columns=tuple(SourceColumn(c.name, None) if c.id == id else c for c in self.columns))
