"""Reports, printing, the paragraph for a paper, and the title and notes that go with them."""

import os
from collections.abc import Callable
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from betadesk.controllers.background import Background, Job
from betadesk.controllers.questions import QuestionsController
from betadesk.controllers.study_files import StudyFiles
from betadesk.files.file_type import writer_for
from betadesk.models.document import Document
from betadesk.questions.write_up.paragraph import WriteUp, write_up
from betadesk.questions.write_up.references import references
from betadesk.reports import content, paged, web
from betadesk.reports.blocks import Block, Paragraph, paragraph
from betadesk.reports.formats import REPORT_FORMATS, drawn
from betadesk.study.keeping import Restored
from betadesk.views import dialogs
from betadesk.views.report_dialog import NotesDialog, ParagraphDialog
from betadesk.views.window import MainWindow

_LONGEST_SHOWN = 400
_Blocks = Callable[[], list[Block]]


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
        document.replaced.connect(self._show_notes)
        page = window.report_page
        for button, command in ((page.save, self.save), (page.print, self.print), (page.notes, self.edit_notes)):
            button.clicked.connect(command)

    def _show_notes(self) -> None:
        """For whoever opens the study. Their author need not be told."""
        notes = " ".join(self._document.study.notes[:_LONGEST_SHOWN].split())
        is_cut = len(self._document.study.notes) > _LONGEST_SHOWN
        self._window.notes_banner.say(f"{notes}…" if is_cut else notes)
        self._window.notes_banner.setVisible(bool(notes))

    def edit_notes(self) -> None:
        study, options = self._document.study, self._document.study.report_options
        dialog = NotesDialog(self._window, study.title, options.purpose, study.summary)
        if dialogs.accepted(dialog):
            # An example keeps its tips until the user writes a summary in their place.
            summary = dialog.notes.toPlainText()
            prints_notes = options.prints_notes or bool(summary)
            options = replace(options, purpose=dialog.purpose.text(), prints_notes=prints_notes)
            notes = summary if prints_notes else study.notes
            edited = replace(study, title=dialog.title.text(), notes=notes, report_options=options)
            self._document.change(edited, "Edit Notes")
            self._window.notes_banner.hide()

    def show_paragraph(self) -> None:
        work = partial(write_up, self._questions.section, Restored(self._document.study))
        self._background.begin("the paragraph", ParagraphDialog).run("Writing the paragraph", work, self._offer)

    def _offer(self, written: WriteUp) -> None:
        def paragraphs(is_apa: bool) -> list[Paragraph]:
            cited = (Paragraph(runs, "reference") for runs in references(written.account))
            return [Paragraph(written.paragraph(is_apa)), paragraph(written.account), *cited]

        if not written.finding.is_answered:
            self._window.banner.say(f"There is no result to write up yet. {written.finding.answer}", problem=True)
            return
        plain, apa = (web.rich_text(paragraphs(is_apa)) for is_apa in (False, True))
        dialog = ParagraphDialog(self._window, plain, apa, self._document.study.report_options.apa)
        if dialogs.accepted(dialog):
            chosen, copied = paragraphs(dialog.apa.isChecked()), QMimeData()
            copied.setHtml(web.rich_text(chosen))
            copied.setText("\n\n".join(each.text for each in chosen))
            QApplication.clipboard().setMimeData(copied)
            self._window.toast.say("Copied the paragraph. Paste it into a document.")

    def save(self) -> None:
        types, suggested = list(REPORT_FORMATS), self._unused_name()
        if path := dialogs.path_to_save(self._window, "Save Report", suggested, types):
            self.write(path)

    def _unused_name(self) -> Path:
        """With the date, so that this week's report is not offered the place of last week's."""
        endings = (f" report {date.today()}{f' ({number})' if number > 1 else ''}.pdf" for number in count(1))
        return next(path for path in map(self._files.suggested, endings) if not os.access(path, os.F_OK))

    def write(self, path: Path) -> None:
        self._write(path, writer_for(path, REPORT_FORMATS))

    def print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        from betadesk.reports import printing

        def send(blocks: _Blocks) -> None:
            job.run("Printing", lambda: printing.send(printer, blocks()), announce)

        def announce(_: None) -> None:
            self._window.banner.say("The report has been sent to the printer.")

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

    def _write(self, path: Path, writer: Callable[[list[Block]], bytes]) -> None:
        job = self._background.begin_file(path)
        self._compose(job, lambda blocks: job.write(path, lambda: writer(blocks())))

    def _compose(self, job: Job, then: Callable[[_Blocks], object]) -> None:
        """The findings are worked out in the background, and the figures drawn one at a time between events."""
        parts: list[Callable[[], Block]] = []

        def draw(blocks: list[Block]) -> None:
            if len(parts) == len(blocks):
                then(lambda: [part() for part in parts])
                return
            parts.append(drawn(blocks[len(parts)]))
            job.run("Drawing the figures", lambda: blocks, draw)

        study, path = self._questions.as_shown(self._document.study), self._document.path
        work = partial(content.blocks, study, self._document.name, path.name if path else "")
        job.run("Working out the report", work, draw)
