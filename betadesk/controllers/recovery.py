"""A copy of unsaved work, kept on disk until it is saved or left on purpose."""

import os
import shutil
from contextlib import suppress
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
_NAME_BYTES = 200


class _Shelf:
    """A folder for one running program's copy. Its lock tells a live owner from one that has died."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock_file = folder, folder / "lock"
        self._lock = QLockFile(str(self._lock_file))
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        """False if its owner lives. On a full disk there may be no owner, and yet no room for a lock."""
        # Qt cannot judge a lock that is empty, or is from a computer of another name. But a live owner also holds
        # the file open through the system, and then it cannot be removed.
        if not self._lock.tryLock(0) and self._lock.removeStaleLockFile():
            self._lock.tryLock(0)
        return self._lock.error() != QLockFile.LockError.LockFailedError

    def copies(self) -> list[Path]:
        return list(self._folder.glob(f"*{study_file.SUFFIX}"))

    def keep(self, study: Study, name: str) -> None:
        kept = self._folder / (name.encode()[:_NAME_BYTES].decode(errors="ignore") + study_file.SUFFIX)
        try:
            if not self._lock_file.exists():
                # Either this is the first copy, or something has cleared the folder away.
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.release()
                self.claim()
            write_whole(kept, study_file.encoded_parts(study))
            for copy in set(self.copies()) - {kept}:
                # macOS may list the name with its accents spelled another way.
                if not copy.samefile(kept):
                    copy.unlink()
        except OSError as error:
            raise Refusal(f"{error.strerror}.") from error

    def release(self) -> None:
        if self._lock.isLocked():
            # Qt complains if the file has gone.
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                self._lock_file.touch()
            self._lock.unlock()

    def remove(self) -> None:
        self.release()
        shutil.rmtree(self._folder, ignore_errors=True)


class Recovery(QObject):
    def __init__(self, document: Document, banner: Banner, files: StudyFiles, folder: Path) -> None:
        super().__init__(banner)
        self._document, self._banner, self._files, self._folder = document, banner, files, folder
        self._own = _Shelf(folder / f"work-{os.urandom(6).hex()}")
        self._offered: _Shelf | None = None
        self._kept: Study | None = None
        self._given_up: Study | None = None
        self._worker = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._keep_when_free)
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
                f"BetaDesk was stopped before “{copies[0].stem}” was saved, and has kept your work.",
                offers={
                    "Recover it": partial(self._recover, shelf, copies[0]),
                    "Discard it": partial(self._drop, shelf),
                },
            )
            return

    def keep(self, recovered: _Shelf | None = None) -> None:
        """Bring the copy up to date, in the background."""

        def done(_: None) -> None:
            self._kept = study
            # To notice if the copy is deleted.
            self._schedule()
            if recovered:
                self._drop(recovered)

        study = self._document.study
        if study is self._given_up or not self._document.is_modified:
            self._kept = None
            self._worker.run(self._own.remove, lambda _: None, self._warn)
        elif recovered or self._worker.is_busy or study is not self._kept or not self._own.copies():
            self._worker.run(partial(self._own.keep, study, self._document.name), done, self._warn)
        else:
            self._schedule()

    def keep_now(self) -> None:
        self.keep()
        self._worker.finish(keep_painting=False)

    def give_up(self, study: Study) -> None:
        """The user has saved this work, or chosen not to."""
        self._given_up = study
        self.keep_now()

    def stop(self) -> None:
        """A copy that is still there is left for the next start."""
        self._worker.finish(keep_painting=False)
        self._timer.timeout.disconnect()
        self._worker.stop()
        self._own.release()
        if self._offered:
            self._offered.release()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep_when_free(self) -> None:
        if self._worker.is_busy:
            self._schedule()
        else:
            self.keep()

    def _recover(self, shelf: _Shelf, copy: Path) -> None:
        def adopt(study: Study) -> None:
            # The old copy goes only once this program has written its own.
            self._files.start(study, copy.stem, saved=False, then=partial(self.keep, shelf))

        self._files.reader.run(partial(study_file.load, copy), adopt, self._files.refuse)

    def _drop(self, shelf: _Shelf) -> None:
        shelf.remove()
        self._banner.hide()
        # Offered at once, the next copy would catch the second half of a double click.
        QTimer.singleShot(_DELAY_MS, self, self.offer_abandoned_work)

    def _warn(self, refusal: Refusal) -> None:
        self._banner.say(f"No recovery copy can be kept, so save your work soon. {refusal}", problem=True)
