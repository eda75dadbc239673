from collections.abc import Callable
from functools import partial

from betadesk.controllers.worker import PATIENCE, Worker
from betadesk.models.document import Document
from betadesk.refusal import Refusal
from betadesk.study.study import Study

# The answer that follows an edit is waited for too.
_PATIENCE = PATIENCE / 2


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


class SlowEdits:
    """For edits that can take a while with many rows. They are made in order, off the window's thread."""

    def __init__(self, document: Document) -> None:
        self._document, self.worker = document, Worker(document)
        document.replaced.connect(self.worker.cancel)

    def attempt(self, action: str, edit: Callable[[Study], Study], refuse: Callable[[str], object]) -> None:
        def start() -> None:
            study = document.study
            if document.opened == opened:
                self.worker.run(partial(edit, study), partial(finish, study), lambda why: refuse(str(why)), _PATIENCE)

        def finish(before: Study, edited: Study) -> None:
            if document.study is before:
                document.change(edited, action)
            else:
                start()

        document, opened = self._document, self._document.opened
        self.worker.when_idle(start)
