"""Bringing trials in from a file or the clipboard. The importers load when first used, to keep the start quick."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject

from betadesk.controllers.study_files import StudyFiles
from betadesk.controllers.worker import PATIENCE, Worker
from betadesk.files.file_type import TRIAL_FILE_TYPES
from betadesk.findings.shown_numbers import counted
from betadesk.models.document import Document
from betadesk.refusal import Refusal
from betadesk.study.study import Study
from betadesk.study.table.table import Table
from betadesk.views import dialogs
from betadesk.views.import_dialog import ImportDialog
from betadesk.views.window import MainWindow

if TYPE_CHECKING:
    from betadesk.files.import_attempt import Attempt
    from betadesk.files.import_request import Request
    from betadesk.files.import_result import Joined


class _Turn(NamedTuple):
    request: Request
    is_opened: bool = False
    """Whether the file came by Open, and so may start a new study."""


def _request(source: str | Sequence[Path]) -> Request:
    """For pasted text, or for files. Several go in the order of their names, with P2 before P10."""
    from betadesk.files.import_request import Request

    def place(path: Path) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path).casefold())

    if isinstance(source, str):
        return Request(source)
    return Request(source[0] if len(source) == 1 else tuple(sorted(set(source), key=place)))


class Importer(QObject):
    """Imports take turns, so each is read against the study that the one before it left."""

    def __init__(self, document: Document, window: MainWindow, files: StudyFiles) -> None:
        super().__init__(window)
        self._document, self._window, self._files = document, window, files
        self.worker = Worker(self)
        self.worker.progress_changed.connect(self._show_progress)
        self.dialog: ImportDialog | None = None
        self._attempt: Attempt | None = None
        self._announced: Table | None = None
        self._waiting: list[_Turn] = []
        self._latest: _Turn | None = None
        self._started: Study | None = None
        document.replaced.connect(self._abandon)
        document.study_changed.connect(self._withdraw_stale_offer)

    def open(self, *paths: Path) -> None:
        """As a new study, unless the open one has been prepared and is still waiting for its trials."""
        if any(turn.is_opened for turn in self._being_read()):
            self.worker.cancel()
        self._go_on(_Turn(_request(paths), is_opened=True))

    def choose_file(self) -> None:
        if paths := dialogs.paths_to_open(self._window, "Import Trials", self._files.folder(), TRIAL_FILE_TYPES):
            self._go_on(_Turn(_request(paths)))

    def paste(self, text: str) -> None:
        self._go_on(_Turn(_request(text)))

    def _being_read(self) -> list[_Turn]:
        return [self._latest] if self._latest and self.worker.is_busy and not self.dialog else []

    def _go_on(self, *further: _Turn) -> None:
        self._waiting += further
        if self._waiting and not (self.dialog or self.worker.is_busy):
            self._latest = self._waiting.pop(0)
            self._read(*self._latest)

    def _cancel(self) -> None:
        self.worker.cancel()
        self._go_on()

    def _abandon(self) -> None:
        """What was meant for one study must not land in another, unless an import ahead of it started that one."""
        started, self._started = self._started, None
        if self._document.study is not started and (dropped := self._being_read() + self._waiting):
            from betadesk.files.importing.mapping import quoted

            self._waiting = []
            self.worker.cancel()
            names = quoted(*(turn.request.name for turn in dropped))
            self._files.refuse(Refusal(f"Not imported, because another study was opened first: {names}."))

    def _read(self, request: Request, is_opened: bool) -> None:
        from betadesk.files.import_attempt import first_attempt
        from betadesk.files.import_result import checked_against, joined

        document = self._document
        as_new_study = is_opened and (len(document.study.trials) > 0 or not (document.is_modified or document.path))

        before = Study() if as_new_study else document.study

        def decide(first: Attempt) -> None:
            if first.is_evident:
                then(first)
            else:
                self.ask(first, then, before)

        def then(done: Attempt) -> None:
            if len(request.paths) == 1:
                self._files.remember(request.paths[0])
            if as_new_study:
                self.worker.run(partial(joined, before, before, done), partial(start, done), self._refuse)
            else:
                self._merge(None, done)

        def start(done: Attempt, result: Joined) -> None:
            self._started, first = result.study, request.paths[0]
            name = first.stem if len(request.paths) == 1 else first.absolute().parent.name or first.stem
            self._files.start(result.study, name, then=partial(self._announce, done, before, result.news))
            self._go_on()

        self.worker.run(lambda: checked_against(before, first_attempt(request, before)), decide, self._refuse)

    def _refuse(self, refusal: Refusal) -> None:
        self._files.refuse(refusal)
        self._go_on()

    def _merge(self, before: Study | None, done: Attempt) -> None:
        """`before` is the study without an earlier reading of this source, if it has one."""
        from betadesk.files.import_result import joined

        def finish(result: Joined) -> None:
            if self._document.study is study:
                self._document.change(result.study, "Import Trials")
                self._announce(done, before or study, result.news)
            elif not before or self._document.study.table is study.table:
                self._merge(before, done)
            self._go_on()

        study = self._document.study
        self.worker.run(partial(joined, study, before or study, done), finish, self._refuse)

    def _announce(self, done: Attempt, before: Study, news: str) -> None:
        def merge(changed: Attempt) -> None:
            self._latest = _Turn(changed.request)
            self._merge(before, changed)

        self._announced = self._document.study.table
        self._window.banner.say(news, offers={"Change…": partial(self.ask, done._replace(questions=()), merge, before)})

    def _withdraw_stale_offer(self) -> None:
        """Reading the source again would undo whatever has been done to the table since."""
        if self._announced is not None and self._document.study.table is not self._announced:
            self._announced = None
            self._window.banner.withdraw("Change…")

    def ask(self, first: Attempt, then: Callable[[Attempt], object], before: Study) -> None:
        """Has the user settle how a source is read. `before` is the study that it will join."""
        from betadesk.files import import_form
        from betadesk.files.import_attempt import attempted, own_outcomes
        from betadesk.files.import_result import checked_against

        def show(latest: Attempt) -> None:
            self._attempt = latest
            dialog.form.show_inputs(import_form.inputs(latest, has_trials=len(before.trials) > 0))
            dialog.further.show_inputs(import_form.further_inputs(latest))
            dialog.preview.show_table(latest.preview)
            summary = f"This gives {latest.imported.summary}." if latest.imported else ""
            if summary and latest.request.mode == "new":
                summary += f" {counted(latest.repeats, 'row')} will not be added again."
            elif summary and (own := own_outcomes(before)) and latest.request.mode != "replace":
                summary += f" Its successes will count as “{own.success}”."
            question = "" if latest.problem else "\n".join(latest.questions)
            dialog.show_result(summary, question, latest.problem, ready=bool(latest.imported))
            if not latest.source:
                dialog.further_button.setChecked(True)

        def change(name: str, value: Any, _: bool) -> None:
            if latest := self._attempt:
                try:
                    request = import_form.edited(latest, name, value)
                except Refusal as refusal:
                    dialog.show_result("", problem=str(refusal))
                    return
                source = None if name in import_form.REOPENING_INPUTS else latest.source
                self._attempt = latest._replace(request=request, source=source, imported=None)
                dialog.show_result("Counting…")
                self.worker.cancel()
                self.worker.run(
                    lambda: checked_against(before, attempted(request, source)), show, self._files.refuse, PATIENCE
                )

        def finish(accepted: int) -> None:
            self.worker.cancel()
            latest, self._attempt, self.dialog = self._attempt, None, None
            dialog.deleteLater()
            if accepted and latest:
                then(latest)
            self._go_on()

        # The dialog needs the worker, so an import that has just begun starts again afterwards.
        self._waiting[:0] = self._being_read()
        self.worker.cancel()
        dialog = self.dialog = ImportDialog(self._window, first.request.name)
        dialog.form.change_requested.connect(change)
        dialog.further.change_requested.connect(change)
        dialog.finished.connect(finish)
        show(first)
        dialog.open()

    def _show_progress(self, fraction: float | None) -> None:
        banner = self._window.progress_banner
        if fraction is None or self.dialog:
            banner.hide()
        else:
            banner.say(f"Reading… {fraction:.0%}", offers={"Cancel": self._cancel})
