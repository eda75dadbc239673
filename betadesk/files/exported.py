"""The forms in which BetaDesk writes its own trials, shared by the writers and the reader.

The columns of a new study go under headings that name the outcomes. Any other table goes under its own headings,
followed by `MARK_COLUMNS`, the last of which has the `Settings` in one cell.
"""

import re
from collections.abc import Sequence

from msgspec import Struct

from betadesk.refusal import Refusal
from betadesk.study.outcomes import Outcomes
from betadesk.study.roles import Roles
from betadesk.study.table.table import Column

_OTHER_COLUMNS = ["Trials", "Included", "Group", "Note", "Simulated"]
MARK_COLUMNS = ["Included", "Simulated", "BetaDesk settings"]
_ACTIVE_START = re.compile(r"\s*[=+\-@]|['\t\r]")


class Settings(Struct, frozen=True):
    outcomes: Outcomes
    roles: Roles
    columns: tuple[Column, ...]


def marks_position(header: Sequence[str]) -> int | None:
    """Where the `MARK_COLUMNS` start."""
    return next((at for at in range(1, len(header)) if list(header[at : at + 3]) == MARK_COLUMNS), None)


def is_exported(header: Sequence[str]) -> bool:
    return bool(exported_outcomes(header) or marks_position(header))


def exported_header(outcomes: Outcomes) -> list[str]:
    return [f"Successes ({outcomes.success})", f"Failures ({outcomes.failure})", *_OTHER_COLUMNS]


def exported_outcomes(header: Sequence[str]) -> Outcomes | None:
    """The outcomes in a header that BetaDesk wrote, or None for any other."""
    if list(header[2:7]) != _OTHER_COLUMNS:
        return None
    try:
        outcomes = Outcomes(*(cell.partition("(")[2][:-1] for cell in header[:2]))
    except Refusal:
        return None
    return outcomes if exported_header(outcomes) == list(header[:7]) else None


def guarded(text: str) -> str:
    """Text for a CSV cell, with an apostrophe before anything that a spreadsheet would run as a formula."""
    return f"'{text}" if _ACTIVE_START.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell == guarded(cell[1:]) and cell else cell
