"""Bringing trials in from a file or the clipboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from betadesk.controllers.editing import attempt
from betadesk.controllers.study_files import StudyFiles
from betadesk.controllers.worker import Worker
from betadesk.files import import_form
from betadesk.files.import_form import Attempt, Request
from betadesk.files.importing import FILE_TYPES, Imported
from betadesk.models.document import Document
from betadesk.study.outcomes import Outcomes
from betadesk.study.study import Study
from betadesk.study.trials import TrialTable
from betadesk.views import dialogs
from betadesk.views.import_dialog import ImportDialog
from betadesk.views.window import MainWindow


class Importer(QObject):
    def __init__(self, document: Document, window: MainWindow, files: StudyFiles) -> None:
        super().__init__(window)
        self._document, self._window, self._files = document, window, files
        self.worker = Worker(self)
        self.worker.progress_changed.connect(self._show_progress)
        self.dialog: ImportDialog | None = None
        self._attempt: Attempt | None = None

    def open(self, path: Path) -> None:
        """As a new study, unless the open one is still waiting for its trials."""
        self._read(Request(path), as_new_study=True)

    def choose_file(self) -> None:
        if path := dialogs.path_to_open(self._window, "Import Trials", self._files.folder(), FILE_TYPES):
            self._read(Request(path))

    def paste(self) -> None:
        if text := QApplication.clipboard().text().strip("\r\n"):
            self._read(Request(text))
        else:
            self._window.banner.say("There is no text to paste. Copy some cells, or a run such as HHTH.", problem=True)

    def _read(self, request: Request, as_new_study: bool = False) -> None:
        def decide(first: Attempt) -> None:
            study = self._document.study
            names = first.imported and first.imported.outcomes
            # Adding "Pass" and "Fail" to "Defective" and "Good" could mean either way round.
            clashes = names and len(study.trials) and not as_new_study and _folded(names) != _folded(study.outcomes)
            then = self._open_as_study if as_new_study else self._merge
            if not (first.problem or clashes):
                then(first)
            else:
                self._ask(first, then, bool(len(study.trials)) and not as_new_study)

        self.worker.cancel()
        outcomes = self._document.study.outcomes
        self.worker.run(partial(import_form.first_attempt, request, outcomes), decide, self._files.refuse)

    def _open_as_study(self, done: Attempt) -> None:
        document, path = self._document, Path(done.request.origin)
        self._files.remember(path)
        if not len(document.study.trials) and (document.is_modified or document.path):
            self._merge(done)
        elif done.imported:
            study = _with_trials(Study(), TrialTable(), done.imported)
            self._files.start(study, path.stem, then=partial(self._announce, done, TrialTable()))

    def _merge(self, done: Attempt, before: TrialTable | None = None) -> None:
        """`before` is the table as it was without an earlier reading of the same source."""
        before = self._document.study.trials if before is None else before
        kept, imported = before if done.request.mode == "add" else TrialTable(), done.imported
        if imported and attempt(
            self._document,
            "Import Trials",
            partial(_with_trials, kept=kept, imported=imported),
            partial(self._window.banner.say, problem=True),
        ):
            self._announce(done, before)

    def _announce(self, done: Attempt, before: TrialTable) -> None:
        def change() -> None:
            # Going back to the earlier table would lose whatever has been entered since.
            earlier = before if self._document.study.trials is after else None
            kept = self._document.study.trials if earlier is None else earlier
            self._ask(done, partial(self._merge, before=earlier), bool(len(kept)))

        after = self._document.study.trials
        if done.imported and done.source:
            verb = "Added" if len(before) and done.request.mode == "add" else "Read"
            text = f"{verb} “{done.source.name}”: {done.imported.summary}."
            self._window.banner.say(text, offers={"Change…": change})

    def _ask(self, first: Attempt, then: Callable[[Attempt], object], has_trials: bool) -> None:
        def show(latest: Attempt) -> None:
            self._attempt = latest
            dialog.form.show_inputs(import_form.inputs(latest, has_trials))
            dialog.further.show_inputs(import_form.further_inputs(latest))
            dialog.preview.show_table(latest.preview)
            summary = f"This gives {latest.imported.summary}." if latest.imported else ""
            if summary and has_trials and latest.request.mode == "add":
                summary += f" Its successes will count as “{self._document.study.outcomes.success}”."
            dialog.show_result(summary, latest.problem, ready=bool(latest.imported))

        def change(name: str, value: Any, _: bool) -> None:
            if latest := self._attempt:
                request = import_form.edited(latest, name, value)
                source = None if name in ("sheet", "encoding", "header") else latest.source
                self._attempt = latest._replace(request=request, source=source, imported=None)
                dialog.show_result("Counting…")
                self.worker.cancel()
                self.worker.run(partial(import_form.attempted, request, source), show, self._files.refuse, 0.04)

        def finish(accepted: int) -> None:
            self.worker.cancel()
            latest, self._attempt, self.dialog = self._attempt, None, None
            dialog.deleteLater()
            if accepted and latest:
                then(latest)

        dialog = self.dialog = ImportDialog(self._window, first.source.name if first.source else "")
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
            banner.say(f"Reading… {fraction:.0%}", offers={"Cancel": self.worker.cancel})


def _folded(outcomes: Outcomes) -> tuple[str, str]:
    return outcomes.success.casefold(), outcomes.failure.casefold()


def _with_trials(study: Study, kept: TrialTable, imported: Imported) -> Study:
    new = imported.table.between(0, len(imported.table))
    if len(kept):
        group = "" if imported.table.has_groups else study.current_group
        return replace(study, trials=kept.appended(*(rows.in_group(group) if group else rows for rows in new)))
    named = replace(study, trials=imported.table, outcomes=imported.outcomes or study.outcomes)
    return named.with_settings("groups", shown=None)
