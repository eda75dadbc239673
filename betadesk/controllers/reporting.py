"""Reports, printing, the paragraph for a paper, and the title and notes that go with them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from betadesk.controllers.background import Background, Job
from betadesk.controllers.questions import QuestionsController
from betadesk.controllers.study_files import StudyFiles
from betadesk.files.file_type import writer_for
from betadesk.models.document import Document
from betadesk.questions.paragraph import paragraph
from betadesk.questions.sections import SECTIONS, chosen_sections, is_in_use
from betadesk.questions.testing import TEST
from betadesk.reports import content, paged
from betadesk.reports.formats import REPORT_FORMATS, drawn
from betadesk.study.settings import SavedFinding
from betadesk.views import dialogs
from betadesk.views.report_dialog import ParagraphDialog, ReportDialog
from betadesk.views.window import MainWindow

_LONGEST_SHOWN = 400
_Blocks = Callable[[], list[content.Block]]


class Reporter:
    def __init__(
        self,
        document: Document,
        window: MainWindow,
        files: StudyFiles,
        background: Background,
        questions: QuestionsController,
    ) -> None:
        self._document, self._window, self._files, self._questions = document, window, files, questions
        self._background = background
        self._shown_notes = 0, ""
        document.study_changed.connect(self._show_notes)

    def _show_notes(self) -> None:
        """Once dismissed, they stay away until they change."""
        notes = " ".join(self._document.study.notes[:_LONGEST_SHOWN].split())
        if (self._document.opened, notes) != self._shown_notes:
            self._shown_notes = self._document.opened, notes
            is_cut = len(self._document.study.notes) > _LONGEST_SHOWN
            self._window.notes_banner.say(f"{notes}…" if is_cut else notes)
            self._window.notes_banner.setVisible(bool(notes))

    def edit_notes(self) -> None:
        study = self._document.study
        dialog = ReportDialog(self._window, "Title and Notes", study.title, study.notes, {})
        if dialogs.accepted(dialog):
            self._document.change(
                replace(study, title=dialog.title.text(), notes=dialog.notes.toPlainText()), "Edit Notes"
            )

    def show_paragraph(self) -> None:
        study = self._document.study
        was_tested = "test" in self._questions.visited or is_in_use(TEST, study)
        dialogs.accepted(ParagraphDialog(self._window, partial(paragraph, study), was_tested))

    def save(self) -> None:
        if self._choose_content("Report"):
            types, suggested = list(REPORT_FORMATS), self._files.suggested(" report.pdf")
            if path := dialogs.path_to_save(self._window, "Save Report", suggested, types):
                self.write(path)

    def write(self, path: Path) -> None:
        self._write(path, writer_for(path, REPORT_FORMATS))

    def print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        from betadesk.reports import printing

        def send(blocks: _Blocks) -> None:
            job.run("Printing", lambda: printing.send(printer, blocks()), announce)

        def announce(_: None) -> None:
            self._window.banner.say("The report has been sent to the printer.")

        if not self._choose_content("Print"):
            return
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(self._document.name)
        printer.setFullPage(True)
        if not dialogs.accepted(QPrintDialog(printer, self._window)):
            return
        if printer.outputFormat() == QPrinter.OutputFormat.PdfFormat and printer.outputFileName():
            # Qt's own printing to a file takes no notice of a full disk.
            self._write(Path(printer.outputFileName()), partial(paged.pdf, like=printer))
        else:
            job = self._background.begin("the report for the printer", printer)
            self._compose(job, send)

    def _write(self, path: Path, writer: Callable[[list[content.Block]], bytes]) -> None:
        job = self._background.begin_file(path)
        self._compose(job, lambda blocks: job.write(path, lambda: writer(blocks())))

    def _choose_content(self, heading: str) -> bool:
        study = self._document.study
        chosen = chosen_sections(study, self._questions.visited)
        ticks = {section.title: section in chosen for section in SECTIONS.values()}
        dialog = ReportDialog(self._window, heading, study.title, study.notes, ticks)
        if not dialogs.accepted(dialog):
            return False
        keys = tuple(SavedFinding(key) for key, ticked in zip(SECTIONS, dialog.ticked(), strict=True) if ticked)
        edited = replace(study, title=dialog.title.text(), notes=dialog.notes.toPlainText(), report=keys)
        self._document.change(edited, "Choose Report Content")
        return True

    def _compose(self, job: Job, then: Callable[[_Blocks], object]) -> None:
        """The findings are worked out in the background, and the figures drawn one at a time between events."""
        parts: list[Callable[[], content.Block]] = []

        def draw(blocks: list[content.Block]) -> None:
            if len(parts) == len(blocks):
                then(lambda: [part() for part in parts])
                return
            parts.append(drawn(blocks[len(parts)]))
            job.run("Drawing the figures", lambda: blocks, draw)

        job.run("Working out the report", partial(content.blocks, self._document.study, self._document.name), draw)
