"""A copy of unsaved work, kept on disk until it is saved or left on purpose."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from betadesk.controllers.disk import write_whole
from betadesk.controllers.study_files import StudyFiles
from betadesk.controllers.worker import Worker
from betadesk.files import study_file
from betadesk.models.document import Document
from betadesk.refusal import Refusal
from betadesk.study.study import Study
from betadesk.views.banner import Banner

_DELAY_MS = 1500


class _Shelf:
    """A folder for one running program's copy. Its lock tells a live owner from one that has died."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = QLockFile(str(folder / "lock"))
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.tryLock(0)

    def copies(self) -> list[Path]:
        return list(self.folder.glob(f"*{study_file.SUFFIX}"))

    def keep(self, study: Study | None, name: str) -> None:
        kept = self.folder / f"{name[:100]}{study_file.SUFFIX}"
        if study:
            write_whole(kept, study_file.encode(study))
        for copy in self.copies():
            if not study or copy != kept:
                copy.unlink(missing_ok=True)

    def release(self) -> None:
        self._lock.unlock()

    def remove(self) -> None:
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


class Recovery(QObject):
    def __init__(self, document: Document, banner: Banner, files: StudyFiles, folder: Path) -> None:
        super().__init__(banner)
        self._document, self._banner, self._files, self._folder = document, banner, files, folder
        self._own: _Shelf | None = None
        self._offered: _Shelf | None = None
        self._worker = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._keep)
        document.study_changed.connect(self._schedule)
        document.file_changed.connect(self._schedule)

    def offer_abandoned_work(self) -> None:
        self._banner.hide()
        for shelf in map(_Shelf, self._folder.glob("work-*")):
            if not shelf.claim():
                continue
            if not (copies := shelf.copies()):
                shelf.remove()
                continue
            self._offered = shelf
            self._banner.say(
                f"BetaDesk was not closed properly, and kept your unsaved work on “{copies[0].stem}”.",
                offers={
                    "Recover it": partial(self._recover, shelf, copies[0]),
                    "Discard it": partial(self._drop, shelf),
                },
            )
            return

    def stop(self) -> None:
        """The user has saved the work, or chosen not to."""
        self._timer.stop()
        self._worker.stop()
        if self._own:
            self._own.remove()
        if self._offered:
            self._offered.release()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep(self, recovered: _Shelf | None = None) -> None:
        study = self._document.study if self._document.is_modified else None
        try:
            if study and not self._own:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._own = _Shelf(Path(tempfile.mkdtemp(prefix="work-", dir=self._folder)))
                self._own.claim()
        except OSError as error:
            self._warn(Refusal(error.strerror))
        if self._worker.is_busy and not recovered:
            self._timer.start()
        elif self._own:
            job = partial(self._own.keep, study, self._document.name)
            self._worker.run(job, lambda _: self._drop(recovered) if recovered else None, self._warn)

    def _recover(self, shelf: _Shelf, copy: Path) -> None:
        def adopt(study: Study) -> None:
            # The old copy goes only once this program has written its own.
            self._files.start(study, copy.stem, saved=False, then=partial(self._keep, shelf))

        self._worker.run(partial(study_file.load, copy), adopt, self._files.refuse)

    def _drop(self, shelf: _Shelf) -> None:
        shelf.remove()
        self._banner.hide()
        # Offered at once, the next copy would catch the second half of a double click.
        QTimer.singleShot(_DELAY_MS, self, self.offer_abandoned_work)

    def _warn(self, refusal: Refusal) -> None:
        self._banner.say(f"No recovery copy can be kept, so save your work soon. {refusal}", problem=True)
