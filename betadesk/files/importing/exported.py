"""The form in which BetaDesk writes its own trials, shared by the writers and the reader."""

import re
from collections.abc import Sequence

from betadesk.refusal import Refusal
from betadesk.study.outcomes import Outcomes

_OTHER_COLUMNS = ["Trials", "Included", "Group", "Note", "Simulated"]
_ACTIVE_START = re.compile(r"\s*[=+\-@]|['\t\r]")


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
