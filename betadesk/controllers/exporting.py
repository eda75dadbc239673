"""Copying and saving figures, tables and trials."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from betadesk.controllers.background import Background
from betadesk.controllers.questions import QuestionsController
from betadesk.controllers.study_files import StudyFiles
from betadesk.core import Interval
from betadesk.files import trial_writers
from betadesk.files.file_type import FileType, writer_for
from betadesk.files.table_text import delimited
from betadesk.findings.figure import Figure
from betadesk.models.document import Document
from betadesk.reports import added, web
from betadesk.reports.figure_numbers import numbers_of
from betadesk.study.figure_choices import FigureChoices
from betadesk.study.study import Study
from betadesk.views import dialogs
from betadesk.views.plot import still
from betadesk.views.plot.choosing import chosen_figure, chosen_range
from betadesk.views.window import MainWindow


def _numbers(figure: Figure, shown: Interval, choices: FigureChoices) -> bytes:
    table = numbers_of(chosen_figure(figure, choices), chosen_range(figure.x, choices.x, shown) or shown)
    return delimited(table, ",").encode("utf-8-sig")


# Each draws on the window's thread, and gives what is left to do on any.
FIGURE_FORMATS: dict[FileType, Callable[[Figure, Interval, FigureChoices], Callable[[], bytes]]] = {
    FileType("PNG picture", (".png",)): (
        lambda figure, shown, choices: partial(still.png, still.image(figure, choices.dpi, shown, choices))
    ),
    FileType("SVG drawing", (".svg",)): lambda *drawn: partial(bytes, still.svg(*drawn)),
    FileType("PDF drawing", (".pdf",)): lambda *drawn: partial(bytes, still.pdf(*drawn)),
    FileType("The numbers behind it, as CSV", (".csv",)): lambda *drawn: partial(_numbers, *drawn),
}
TRIAL_FORMATS: dict[FileType, Callable[[Study], bytes]] = {
    FileType("CSV", (".csv",)): trial_writers.as_csv,
    FileType("Excel workbook", (".xlsx",)): trial_writers.as_xlsx,
}


class Exporter:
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

    def copy_answer(self) -> None:
        finding = self._questions.tab.finding
        QApplication.clipboard().setText(f"{finding.answer}\n{finding.basis}".strip())
        self._confirm("answer")

    def copy_table(self) -> None:
        tab = self._questions.tab
        if not (table := tab.details.table):
            self._window.banner.say("This page has no table yet.", problem=True)
            return
        content = QMimeData()
        content.setHtml(web.for_pasting(table))
        content.setText(delimited(table, "\t"))
        QApplication.clipboard().setMimeData(content)
        self._confirm("table")

    def copy_figure(self) -> None:
        if figure := self._figure():
            choices, shown = self._choices(), self._questions.tab.plot.shown_range()
            QApplication.clipboard().setImage(still.image(figure, choices.dpi, shown, choices))
            self._confirm("figure")

    def _confirm(self, copied: str) -> None:
        self._window.toast.say(f"Copied the {copied}. Paste it into a document or a slide.")

    def save_figure(self) -> None:
        """Or copy it, once the user has chosen how it looks."""
        from betadesk.views.figure_dialog import FigureDialog

        if not (figure := self._figure()):
            return
        dialog = FigureDialog(self._window, figure, self._questions.tab.plot.shown_range(), self._choices())
        opened = self._document.opened
        if not dialogs.accepted(dialog) or opened != self._document.opened:
            return
        self._keep(dialog.choices)
        if dialog.wants_a_copy:
            self._questions.worker.when_idle(self.copy_figure)
        elif path := self._ask_path("Save Figure", "figure", list(FIGURE_FORMATS)):
            self.write_figure(path)

    def write_figure(self, path: Path) -> None:
        if figure := self._figure():
            content = writer_for(path, FIGURE_FORMATS)(figure, self._questions.tab.plot.shown_range(), self._choices())
            self._background.begin_file(path).write(path, content)

    def _choices(self) -> FigureChoices:
        return self._document.study.figure_choices(self._questions.section.key)

    def _keep(self, choices: FigureChoices) -> None:
        study = self._document.study
        figures = dict(study.figures) | {self._questions.section.key: choices}
        changed = tuple(pair for pair in figures.items() if pair[1] != FigureChoices())
        report = added.with_figure(study, self._questions.section, choices)
        self._document.change(replace(study, figures=changed, report=report), "Change the Figure")

    def save_trials(self) -> None:
        if path := self._ask_path("Export Trials", "trials", list(TRIAL_FORMATS)):
            self.write_trials(path)

    def write_trials(self, path: Path) -> None:
        study = self._document.study
        content = partial(writer_for(path, TRIAL_FORMATS), study)
        self._background.begin_file(path).write(path, content)

    def _ask_path(self, title: str, content: str, types: list[FileType]) -> Path | None:
        # The study's name alone may be that of the file that its trials came from.
        suggested = self._files.suggested(f" {content}{types[0].suffixes[0]}")
        return dialogs.path_to_save(self._window, title, suggested, types)

    def _figure(self) -> Figure | None:
        if not (figure := self._questions.tab.finding.figure):
            self._window.banner.say("This page has no figure yet.", problem=True)
        return figure
