"""Wiring for the report's page: adding, arranging and captioning findings, and the live preview."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QImage

from betadesk.controllers.questions import QuestionsController
from betadesk.controllers.worker import Worker
from betadesk.files.characters import fit_for_xml
from betadesk.models.document import Document
from betadesk.questions.sections import SECTIONS, Section
from betadesk.questions.write_up.paragraph import WriteUp, kept, title_of, write_up
from betadesk.refusal import Refusal
from betadesk.reports import content, web
from betadesk.reports.blocks import Block, Picture
from betadesk.study.keeping import Restored
from betadesk.study.saved_findings import SavedFinding
from betadesk.study.study import Study
from betadesk.views.focus import commit_typing
from betadesk.views.plot import still
from betadesk.views.window import MainWindow

_PREVIEW_ROWS, _PREVIEW_DPI, _PREVIEW_NOTES = 20, 150, 5000
_PAUSE_MS = 120
_Known = dict[tuple[str, Restored], WriteUp]
_Draft = tuple[list[content.Entry], list[Block], _Known]


class ReportPageController(QObject):
    def __init__(self, document: Document, window: MainWindow, questions: QuestionsController) -> None:
        super().__init__(window)
        self._document, self._window, self._questions = document, window, questions
        self._page, self._chosen = window.report_page, 0
        self._known: _Known = {}
        self._drawn: dict[str, tuple[Picture, QImage]] = {}
        self._entries: list[content.Entry] = []
        self.worker = Worker(self)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._draft)
        self.worker.progress_changed.connect(self._show_progress)

        page = self._page
        window.page.details.add_to_report.clicked.connect(self._add_when_answered)
        page.findings.currentRowChanged.connect(self._choose)
        page.move_requested.connect(self._move)
        page.remove.clicked.connect(self._remove)
        page.caption.textEdited.connect(lambda text: self._word("Edit Caption", caption=text))
        page.comment_requested.connect(lambda text: self._word("Edit Text", comment=text))
        page.apa.clicked.connect(lambda is_on: self._set_options(apa=is_on))
        page.lists_trials.clicked.connect(lambda is_on: self._set_options(lists_trials=is_on))
        window.reporting_changed.connect(self._show)
        document.study_changed.connect(self._show)

    @property
    def is_busy(self) -> bool:
        return self._pause.isActive() or self.worker.is_busy

    def stop(self) -> None:
        self._pause.stop()
        self.worker.stop()

    @property
    def _added(self) -> list[SavedFinding]:
        return list(self._document.study.report or ())

    def _add_when_answered(self) -> None:
        commit_typing()
        self._questions.worker.when_idle(self._add)

    def _add(self) -> None:
        if not self._questions.tab.finding.is_answered:
            self._window.toast.say("This page has no answer yet, so there is nothing to add.")
            return
        added = [*self._added, kept(self._questions.section, self._document.study)]
        self._change("Add to Report", added, len(added) - 1)
        self._window.toast.say(f"Added as finding {len(added):,}. Click Report to see it.")

    def _choose(self, index: int) -> None:
        self._chosen = index
        self._document.end_step()
        self._show_findings()

    def _move(self, steps: int) -> None:
        added = self._added
        added.insert(self._chosen + steps, added.pop(self._chosen))
        self._change("Move Finding", added, self._chosen + steps)

    def _remove(self) -> None:
        added = self._added
        del added[self._chosen]
        self._change("Remove Finding", added, self._chosen)

    def _word(self, action: str, **words: str) -> None:
        added = self._added
        added[self._chosen] = replace(added[self._chosen], **words)
        self._change(action, added, self._chosen, continues=True)

    def _change(self, action: str, added: list[SavedFinding], chosen: int, continues: bool = False) -> None:
        self._chosen = chosen
        self._document.change(replace(self._document.study, report=tuple(added) or None), action, continues)
        self._show_findings()

    def _set_options(self, **options: Any) -> None:
        study = self._document.study
        self._document.change(replace(study, report_options=replace(study.report_options, **options)), "Change Report")

    def _show(self) -> None:
        self.worker.cancel()
        if not self._window.is_reporting:
            self._pause.stop()
            if self._entries:
                self._known, self._drawn, self._entries = {}, {}, []
                self._page.preview.show_report("", {})
            return
        options = self._document.study.report_options
        self._page.apa.setChecked(options.apa)
        self._page.lists_trials.setChecked(options.lists_trials)
        self._show_findings()
        self._pause.start(_PAUSE_MS if self._entries else 0)

    def _show_findings(self) -> None:
        added = self._added
        self._chosen = max(min(self._chosen, len(added) - 1), 0)
        self._page.show_findings([self._title(saved) for saved in added], self._chosen)
        if added:
            self._page.show_words(added[self._chosen].caption, added[self._chosen].comment)

    def _title(self, saved: SavedFinding) -> str:
        for entry in self._entries:
            if (entry.saved.question, entry.saved.choices) == (saved.question, saved.choices):
                return entry._replace(saved=saved).heading
        return saved.caption or (title_of(SECTIONS[saved.question]) if saved.question in SECTIONS else saved.question)

    def _draft(self) -> None:
        study, path = self._questions.as_shown(self._document.study), self._document.path
        work = partial(_drafted, study, self._document.name, path.name if path else "", self._known)
        self.worker.run(work, self._draw, self._refuse)

    def _refuse(self, refusal: Refusal) -> None:
        self._page.show_hint(str(refusal))
        self._page.preview.show_report("", {})

    def _show_progress(self, fraction: float | None) -> None:
        self._page.title.setText("Report" if fraction is None else "Report (working it out…)")

    def _draw(self, draft: _Draft) -> None:
        """One new picture at a time, between events."""
        self._entries, blocks, self._known = draft
        wanted = {_address(block): block for block in blocks if isinstance(block, Picture)}
        self._drawn = {address: pair for address, pair in self._drawn.items() if address in wanted}
        if missing := next((each for address, each in wanted.items() if address not in self._drawn), None):
            self._drawn[_address(missing)] = missing, still.image(missing.figure, _PREVIEW_DPI, choices=missing.choices)
            self.worker.run(lambda: draft, self._draw, self._refuse)
            return
        self._show_findings()
        left_out = [entry for entry in self._entries if not entry.written.finding.is_answered]
        self._page.show_hint(
            f"“{left_out[0].heading}” is left out. {left_out[0].written.finding.answer}" if left_out else ""
        )
        images = {address: image for address, (_, image) in self._drawn.items()}
        self._page.preview.show_report(fit_for_xml(web.preview(blocks, _address)), images)


def _address(picture: Picture) -> str:
    """It is unique for as long as the picture is held."""
    return f"figure:{id(picture.figure)}/{hash(picture.choices)}"


def _drafted(study: Study, name: str, file: str, known: _Known) -> _Draft:
    """Findings that are `known` are not worked out again, so that typing a caption costs little."""

    def write(section: Section, restored: Restored) -> WriteUp:
        key = section.key, restored
        used[key] = known.get(key) or write_up(section, restored)
        return used[key]

    used: _Known = {}
    entries = content.entries(study, write)
    abridged = replace(study, notes=study.notes[:_PREVIEW_NOTES])
    return entries, content.composed(abridged, entries, name, file, _PREVIEW_ROWS), used
