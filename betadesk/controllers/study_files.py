"""New, Open, Save, and the question before unsaved work is left."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox

from betadesk.controllers.disk import Stamp, stamp, write_whole
from betadesk.controllers.recent_files import RecentFiles
from betadesk.controllers.worker import Result, Worker
from betadesk.files import study_file
from betadesk.files.file_type import FileType
from betadesk.models.document import UNTITLED, Document
from betadesk.refusal import Refusal
from betadesk.study.study import Study
from betadesk.views import dialogs
from betadesk.views.window import MainWindow

_Button = QMessageBox.StandardButton
_Then = Callable[[], object]
_Found = tuple[Stamp, Study]
STUDY_TYPE = FileType("BetaDesk study", (study_file.SUFFIX,))


class StudyFiles(QObject):
    def __init__(
        self,
        document: Document,
        window: MainWindow,
        worker: Worker,
        recent: RecentFiles,
        as_shown: Callable[[Study], Study],
    ) -> None:
        super().__init__(window)
        self._document, self._window, self._worker, self._recent = document, window, worker, recent
        self._as_shown = as_shown
        self._stamp: Stamp = None
        document.replaced.connect(window.banner.hide)
        document.study_changed.connect(self._show_title)
        document.file_changed.connect(self._show_title)

    def start(self, study: Study, name: str = UNTITLED, saved: bool = True, then: _Then = lambda: None) -> None:
        """Put a study that has no file in place of the open one."""

        def replace() -> None:
            self._document.reset(study, name=name, saved=saved)
            then()

        self.before_leaving(replace)

    def open(self, path: Path) -> None:
        """The file is read first, so one that cannot be opened changes nothing and asks nothing."""

        def adopt(found: _Found) -> None:
            self._document.reset(found[1], path)
            self._stamp = found[0]
            self._recent.remember(path)

        def offer(found: _Found) -> None:
            # The answer to the question may be to save, and into this very file.
            self.before_leaving(lambda: adopt(found) if found[0] == stamp(path) else self._read(path, adopt))

        self._read(path, offer)

    def _read(self, path: Path, then: Callable[[_Found], None]) -> None:
        self.work(lambda: (stamp(path), study_file.load(path)), then)

    def save(self, then: _Then = lambda: None) -> None:
        path = self._document.path
        if not path:
            self.save_as(then)
        elif self._worker.is_busy:
            # An earlier save is still to finish, and will change the file's stamp.
            self._worker.when_idle(lambda: self.save(then))
        elif stamp(path) in (self._stamp, None):
            self._write(path, then)
        else:
            question = f"“{path.name}” has been changed by something else since you opened it. Save over it?"
            if dialogs.ask(self._window, question, _Button.Save | _Button.Cancel, _Button.Cancel) == _Button.Save:
                self._write(path, then)

    def save_as(self, then: _Then = lambda: None) -> None:
        if path := dialogs.path_to_save(self._window, "Save Study", self.suggested(study_file.SUFFIX), [STUDY_TYPE]):
            self._write(path, then)

    def suggested(self, ending: str) -> Path:
        return self.folder() / (self._document.name + ending)

    def folder(self) -> Path:
        known = [self._document.path, *self._recent.paths(), Path.home() / UNTITLED]
        return next(path for path in known if path).parent

    def before_leaving(self, then: _Then) -> None:
        if not self._document.is_modified:
            then()
            return
        buttons = _Button.Save | _Button.Discard | _Button.Cancel
        answer = dialogs.ask(self._window, f"Save the changes to “{self._document.name}”?", buttons, _Button.Save)
        if answer == _Button.Save:
            # Anything that is entered while the file is being written has to be asked about too.
            self.save(lambda: self.before_leaving(then))
        elif answer == _Button.Discard:
            then()

    def remember(self, path: Path) -> None:
        self._recent.remember(path)

    def work(self, job: Callable[[], Result], done: Callable[[Result], object]) -> None:
        self._worker.run(job, done, self.refuse)

    def export(self, path: Path, content: Callable[[], bytes]) -> None:
        self.work(lambda: write_whole(path, content()), lambda _: self._window.banner.say(f"Saved “{path.name}”."))

    def refuse(self, refusal: Refusal) -> None:
        self._window.banner.say(str(refusal), problem=True)

    def _write(self, path: Path, then: _Then) -> None:
        study, opened = self._document.study, self._document.opened
        shown = self._as_shown(study)

        def write() -> Stamp:
            write_whole(path, study_file.encode(shown))
            return stamp(path)

        def done(written: Stamp) -> None:
            self._recent.remember(path)
            if opened == self._document.opened:
                self._stamp = written
                self._document.mark_saved(study, path)
                self._window.banner.clear_problem()
                then()

        self.work(write, done)

    def _show_title(self) -> None:
        self._window.setWindowTitle(f"{self._document.name.replace('[*]', '[*][*]')}[*] — BetaDesk")
        if self._window.isWindowModified() != self._document.is_modified:
            self._window.setWindowModified(self._document.is_modified)
