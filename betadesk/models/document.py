"""The open study, its file and its undo history."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from betadesk.files.characters import readable
from betadesk.study.holding import with_suggestions_held
from betadesk.study.study import Study
from betadesk.study.table.caches import clear_table_caches

UNTITLED = "Untitled"
_WORK = tuple(name for name in Study.__struct_fields__ if name != "viewpoint")


class Document(QObject):
    study_changed = Signal()
    file_changed = Signal()
    replaced = Signal()
    """Another study has taken the place of the open one."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.undo_stack = QUndoStack(self)
        self.study = Study()
        self.path: Path | None = None
        self.name = UNTITLED
        self.opened = 0
        """Counts the studies that have been open, so that late news of an earlier one can be told."""
        self.settings_seen = set[str]()
        """The names of those that a page has shown."""
        self._saved: Study | None = self.study
        self._step_is_open = False

    @property
    def is_modified(self) -> bool:
        return not (self._saved and _is_the_same_work(self.study, self._saved))

    def change(self, study: Study, action: str, continues: bool = False) -> None:
        """One undo step called `action`. A change that `continues` a drag joins the step that began it.

        Looking at something else is no step.
        """
        study = with_suggestions_held(self.study, study, self.settings_seen)
        if not _is_the_same_work(study, self.study):
            self.undo_stack.push(_Change(self, study, action, continues))
        elif study != self.study:
            self._show(study, step_is_open=False)
        elif not continues:
            self.end_step()

    def end_step(self) -> None:
        """A new gesture has begun, so what follows must not join the newest undo step."""
        self._step_is_open = False

    def reset(self, study: Study, path: Path | None = None, name: str = UNTITLED, saved: bool = True) -> None:
        self.undo_stack.clear()
        clear_table_caches()
        self.study = study
        self.opened += 1
        self.settings_seen.clear()
        self.mark_saved(study if saved else None, path, name)
        self.replaced.emit()
        self.study_changed.emit()

    def mark_saved(self, study: Study | None, path: Path | None, name: str = UNTITLED) -> None:
        self._saved, self.path, self.name = study, path, readable(path.stem if path else name)
        self.file_changed.emit()

    def _show(self, study: Study, step_is_open: bool) -> None:
        self.study, self._step_is_open = study, step_is_open
        self.study_changed.emit()


class _Change(QUndoCommand):
    def __init__(self, document: Document, after: Study, action: str, continues: bool) -> None:
        super().__init__(action)
        self._document, self._before, self._after = document, document.study, after
        self._joins = continues and document._step_is_open

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not (isinstance(other, _Change) and other._joins and other.text() == self.text()):
            return False
        self._after = other._after
        return True

    def redo(self) -> None:
        self._document._show(self._seen_from_here(self._after), step_is_open=True)

    def undo(self) -> None:
        self._document._show(self._seen_from_here(self._before), step_is_open=False)

    def _seen_from_here(self, study: Study) -> Study:
        """The view stays as it is, apart from what this very step did to it."""
        before, after = self._before.viewpoint, self._after.viewpoint
        moved = {
            name: getattr(study.viewpoint, name)
            for name in after.__struct_fields__
            if getattr(before, name) != getattr(after, name)
        }
        viewpoint = replace(self._document.study.viewpoint, **moved)
        return study if viewpoint == study.viewpoint else replace(study, viewpoint=viewpoint)


def _is_the_same_work(one: Study, other: Study) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in _WORK)
