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
from betadesk.questions.lessons import LESSONS
from betadesk.questions.sections import SECTIONS, Section
from betadesk.questions.write_up.paragraph import WriteUp, title_of, write_up
from betadesk.refusal import Refusal
from betadesk.reports import added, content, web
from betadesk.reports.blocks import Block, Picture
from betadesk.reports.entries import Entry, entries
from betadesk.study.keeping import Restored, with_present_priors
from betadesk.study.saved_findings import SavedFinding
from betadesk.study.study import Study
from betadesk.views.focus import commit_typing
from betadesk.views.plot import still
from betadesk.views.report_page import Listed
from betadesk.views.window import MainWindow

_PREVIEW_ROWS, _PREVIEW_DPI, _PREVIEW_NOTES = 20, 150, 5000
_PAUSE_MS = 120
_THIS_PRIOR = "This finding keeps the prior that it was added with. You have changed that prior since."
_OTHER_PRIORS = "You have changed a prior since some findings were added. Choose one of those to update it."
_Known = dict[tuple[str, Restored], WriteUp]
_Draft = tuple[list[Entry], list[Block], _Known]


class ReportPageController(QObject):
    def __init__(self, document: Document, window: MainWindow, questions: QuestionsController) -> None:
        super().__init__(window)
        self._document, self._window, self._questions = document, window, questions
        self._page, self._chosen = window.report_page, 0
        self._known: _Known = {}
        self._drawn: dict[str, tuple[Picture, QImage]] = {}
        self._entries: list[Entry] = []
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
        page.inclusion_requested.connect(self._include)
        page.earlier_prior.button.clicked.connect(self._update_prior)
        page.absent_page.button.clicked.connect(self._add_when_answered)
        page.is_short.clicked.connect(lambda is_on: self._set_options(is_short=is_on))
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
        findings = [*self._added, added.new_finding(self._document.study, self._questions.section)]
        self._change("Add to Report", findings, len(findings) - 1)
        if not self._window.is_reporting:
            self._window.toast.say(f"Added as finding {len(findings):,}. Click Report to see it.")

    def _choose(self, index: int) -> None:
        self._chosen = index
        self._document.end_step()
        self._show_findings()

    def _move(self, steps: int) -> None:
        findings = self._added
        findings.insert(self._chosen + steps, findings.pop(self._chosen))
        self._change("Move Finding", findings, self._chosen + steps)

    def _remove(self) -> None:
        findings = self._added
        del findings[self._chosen]
        self._change("Remove Finding", findings, self._chosen)

    def _include(self, index: int, is_included: bool) -> None:
        findings = self._added
        findings[index] = replace(findings[index], is_included=is_included)
        self._change("Tick Finding" if is_included else "Untick Finding", findings, index)

    def _update_prior(self) -> None:
        findings = self._added
        if choices := findings[self._chosen].choices:
            updated = with_present_priors(choices, self._document.study)
            findings[self._chosen] = replace(findings[self._chosen], choices=updated)
            self._change("Update the Finding's Prior", findings, self._chosen)

    def _word(self, action: str, **words: str) -> None:
        findings = self._added
        findings[self._chosen] = replace(findings[self._chosen], **words)
        self._change(action, findings, self._chosen, continues=True)

    def _change(self, action: str, findings: list[SavedFinding], chosen: int, continues: bool = False) -> None:
        self._chosen = chosen
        self._document.change(replace(self._document.study, report=tuple(findings) or None), action, continues)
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
        self._page.is_short.setChecked(options.is_short)
        self._page.apa.setChecked(options.apa)
        self._page.lists_trials.setChecked(options.lists_trials)
        self._show_findings()
        self._pause.start(_PAUSE_MS if self._entries else 0)

    def _show_findings(self) -> None:
        findings = self._added
        self._chosen = max(min(self._chosen, len(findings) - 1), 0)
        listed = list(map(self._listed, findings))
        self._page.show_findings(listed, self._chosen)
        self._show_notices(listed)
        if findings:
            self._page.show_words(findings[self._chosen].caption, findings[self._chosen].comment)

    def _listed(self, saved: SavedFinding) -> Listed:
        study = self._document.study
        for entry in self._entries:
            if (entry.saved.question, entry.saved.choices) == (saved.question, saved.choices):
                entry = entry._replace(saved=saved)
                return Listed(entry.heading, saved.is_included, added.has_earlier_prior(entry, study))
        title = title_of(SECTIONS[saved.question]) if saved.question in SECTIONS else saved.question
        return Listed(saved.caption or title, saved.is_included, False)

    def _show_notices(self, listed: list[Listed]) -> None:
        study, section = self._document.study, self._questions.section
        outdated = [saved for saved, each in zip(self._added, listed, strict=True) if each.has_earlier_prior]
        is_outdated = bool(listed) and listed[self._chosen].has_earlier_prior
        words = _THIS_PRIOR if is_outdated else _OTHER_PRIORS if outdated else ""
        self._page.earlier_prior.say(words, has_button=is_outdated)
        can_be_added = bool(listed) and self._questions.tab.finding.is_answered and section.question is not LESSONS
        is_absent = can_be_added and not any(added.is_on_show(saved, section, study) for saved in self._added)
        if is_absent and all(saved.question != section.key for saved in outdated):
            self._page.absent_page.say(f"The page that you were on, “{title_of(section)}”, is not in this report.")
        else:
            self._page.absent_page.say("")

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
    found = entries(study, write)
    abridged = replace(study, notes=study.notes[:_PREVIEW_NOTES])
    return found, content.composed(abridged, found, name, file, _PREVIEW_ROWS), used
