"""The study's own file: New, Open, Save, and the question before unsaved work is left."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths
from PySide6.QtWidgets import QMessageBox

from betadesk.controllers.disk import Stamp, stamp, write_whole
from betadesk.controllers.recent_files import RecentFiles
from betadesk.controllers.worker import Worker
from betadesk.files import study_file
from betadesk.files.file_type import FileType
from betadesk.files.source_places import Places
from betadesk.models.document import UNTITLED, Document
from betadesk.refusal import Refusal
from betadesk.study.study import Study
from betadesk.views import dialogs
from betadesk.views.window import MainWindow

_Button = QMessageBox.StandardButton
_Found = tuple[Stamp, Study]
STUDY_TYPE = FileType("BetaDesk study", (study_file.SUFFIX,))
_LONGEST_SUGGESTED = 60


class StudyFiles(QObject):
    """A save writes the study as it was when the save was asked for, and waits only for earlier saves."""

    def __init__(
        self,
        document: Document,
        window: MainWindow,
        recent: RecentFiles,
        as_shown: Callable[[Study], Study],
        folder: Path,
    ) -> None:
        super().__init__(window)
        self._document, self._window, self._recent, self._as_shown = document, window, recent, as_shown
        self._places = Places(folder)
        self.reader, self.writer = Worker(self), Worker(self)
        self.reader.progress_changed.connect(partial(self._show_progress, "Opening…", {"Cancel": self.reader.cancel}))
        self.writer.progress_changed.connect(partial(self._show_progress, "Saving…", {}))
        self._stamp: Stamp = None
        self._last_save = 0, Path()
        self._last_written: Path | None = None
        document.replaced.connect(window.banner.hide)
        document.study_changed.connect(self._show_title)
        document.file_changed.connect(self._show_title)

    def start(
        self, study: Study, name: str = UNTITLED, saved: bool = True, then: Callable[[], object] = lambda: None
    ) -> None:
        """Put a study that has no file in place of the open one."""
        if self.may_leave():
            self._document.reset(study, name=name, saved=saved)
            then()

    def open(self, path: Path) -> None:
        """The file is read first, so one that cannot be opened changes nothing and asks nothing."""

        def adopt(found: _Found) -> None:
            self._document.reset(found[1], path)
            self._stamp = found[0]
            self._recent.remember(path)

        def offer(found: _Found) -> None:
            if not self.may_leave():
                return
            # The answer to the question may have been to save, and into this very file.
            if found[0] == stamp(path):
                adopt(found)
            else:
                self._read(path, adopt)

        # Windows cannot replace a file while it is being read.
        self.writer.when_idle(partial(self._read, path, offer))

    def save(self) -> None:
        path, write = self._document.path, self._prepare_to_write()
        opened, target = self._last_save
        if self.writer.is_busy and opened == self._document.opened:
            # The save that is under way has settled where the study goes.
            write(target)
        elif not path:
            self.save_as()
        elif stamp(path) in (self._stamp, None) or self._may_overwrite(path):
            write(path)

    def save_as(self) -> None:
        write = self._prepare_to_write()
        if path := dialogs.path_to_save(self._window, "Save Study", self.suggested(study_file.SUFFIX), [STUDY_TYPE]):
            write(path)

    def may_leave(self) -> bool:
        """Whether the work is on disk, or the user has given it up. A save that is under way may yet fail."""
        self.writer.finish()
        if not self._document.is_modified:
            return True
        buttons = _Button.Save | _Button.Discard | _Button.Cancel
        question = f"This closes “{self._document.name}”. Save your changes first?"
        answer = dialogs.ask(self._window, question, buttons, _Button.Save)
        if answer != _Button.Save:
            return answer == _Button.Discard
        self.save()
        self.writer.finish()
        return not self._document.is_modified

    def suggested(self, ending: str) -> Path:
        document = self._document
        title = " ".join(re.findall(r"\w+", document.study.title))[:_LONGEST_SUGGESTED]
        return self.folder() / ((title if title and document.name == UNTITLED else document.name) + ending)

    def note_folder(self, written: Path) -> None:
        self._last_written = written

    def folder(self) -> Path:
        known = [self._document.path, self._last_written, *self._recent.paths()]
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        return next((path.parent for path in known if path), Path(documents))

    def remember(self, path: Path) -> None:
        self._recent.remember(path)

    def refuse(self, refusal: Refusal) -> None:
        self._window.banner.say(str(refusal), problem=True)

    def _read(self, path: Path, then: Callable[[_Found], None]) -> None:
        self.reader.run(lambda: (stamp(path), study_file.load(path, self._places)), then, self.refuse)

    def _may_overwrite(self, path: Path) -> bool:
        question = f"“{path.name}” has been changed by something else since you opened it. Save over it?"
        return dialogs.ask(self._window, question, _Button.Save | _Button.Cancel, _Button.Cancel) == _Button.Save

    def _prepare_to_write(self) -> Callable[[Path], None]:
        """Takes the study now, since a slow Open may put another in its place while a dialog is up."""
        study, opened = self._document.study, self._document.opened
        shown = self._as_shown(study)

        def write(path: Path) -> Stamp:
            write_whole(path, study_file.encoded_parts(shown, path.parent, self._places))
            return stamp(path)

        def done(path: Path, written: Stamp) -> None:
            self._recent.remember(path)
            if opened == self._document.opened:
                self._stamp = written
                self._document.mark_saved(study, path)
                self._window.banner.clear_problem()

        def begin(path: Path) -> None:
            self._last_save = opened, path
            self.writer.run(partial(write, path), partial(done, path), self.refuse)

        return begin

    def _show_progress(self, activity: str, offers: dict[str, Callable[[], object]], fraction: float | None) -> None:
        if fraction is None:
            self._window.progress_banner.hide()
        else:
            self._window.progress_banner.say(activity, offers=offers)

    def _show_title(self) -> None:
        self._window.setWindowTitle(f"{self._document.name.replace('[*]', '[*][*]')}[*] — BetaDesk")
        if self._window.isWindowModified() != self._document.is_modified:
            self._window.setWindowModified(self._document.is_modified)
