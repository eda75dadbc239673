"""The ways in which the program ends: closing the window, Quit, a logout or shutdown, and being told to stop."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QCloseEvent, QSessionManager
from PySide6.QtWidgets import QMessageBox

from betadesk.controllers.background import Background
from betadesk.controllers.recovery import Recovery
from betadesk.controllers.study_files import StudyFiles
from betadesk.findings.shown_numbers import listed
from betadesk.models.document import Document
from betadesk.study.study import Study
from betadesk.views import dialogs
from betadesk.views.focus import commit_typing
from betadesk.views.window import MainWindow

_Button = QMessageBox.StandardButton


class Closing(QObject):
    """Each way is settled before its handler returns, since the system takes a later answer for a refusal."""

    def __init__(
        self,
        document: Document,
        window: MainWindow,
        files: StudyFiles,
        background: Background,
        recovery: Recovery,
        shut_down: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self._document, self._window, self._files = document, window, files
        self._background, self._recovery, self._shut_down = background, recovery, shut_down
        self._left_at_logout: Study | None = None
        self._has_ended = False
        window.close_requested.connect(self._close)

    def end_session(self, manager: QSessionManager) -> None:
        """For `commitDataRequest`. On Windows no close event follows. Another program may yet stop the logout.

        The Qt that PySide ships for Linux has no session management, so there a logout comes only as a signal.
        """
        self._secure_the_work()
        if (self._document.is_modified or self._background.is_busy) and manager.allowsInteraction():
            if self._may_end():
                self._left_at_logout = self._document.study
                self._recovery.give_up(self._document.study)
                manager.release()
            else:
                manager.cancel()

    def end_unasked(self) -> None:
        """Unsaved work is left in the recovery copy, for the next start to offer."""
        if not self._has_ended:
            self._secure_the_work()
            self._end()

    def _close(self, event: QCloseEvent) -> None:
        if self._has_ended:
            return
        # So that the window also stays if saving meets an unexpected error.
        event.ignore()
        commit_typing()
        if self._document.study is self._left_at_logout or self._may_end():
            self._recovery.give_up(self._document.study)
            self._end()
            event.accept()

    def _may_end(self) -> bool:
        # The system may not wait for the answers.
        self._recovery.keep()
        if jobs := self._background.unfinished():
            question = f"BetaDesk is still working on {listed([job.name for job in jobs], 'and')}. Quit anyway?"
            if dialogs.ask(self._window, question, _Button.Yes | _Button.No, _Button.No) != _Button.Yes:
                return False
        return self._files.may_leave()

    def _secure_the_work(self) -> None:
        commit_typing()
        # The copy comes first, in case a save hangs, and goes again if the save makes it needless.
        self._recovery.keep_now()
        self._files.writer.finish(keep_painting=False)
        self._recovery.keep_now()

    def _end(self) -> None:
        self._has_ended = True
        self._shut_down()
