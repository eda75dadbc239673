from collections.abc import Callable

from betadesk.models.document import Document
from betadesk.refusal import Refusal
from betadesk.study.study import Study


def attempt(
    document: Document,
    action: str,
    edit: Callable[[Study], Study],
    refuse: Callable[[str], object],
    continues: bool = False,
) -> bool:
    """Make an edit as an undo step, or else leave the study as it is and have `refuse` show the reason."""
    try:
        edited = edit(document.study)
    except Refusal as refusal:
        refuse(str(refusal))
        if not continues:
            document.end_step()
        return False
    document.change(edited, action, continues)
    return True
