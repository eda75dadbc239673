"""Wiring for the start page."""

from PySide6.QtCore import QObject

from betadesk.controllers.editing import attempt
from betadesk.controllers.recent_files import RecentFiles
from betadesk.findings.typed_numbers import read_ratio
from betadesk.models.document import Document
from betadesk.refusal import Refusal
from betadesk.study import cell_edits
from betadesk.study.study import Study
from betadesk.views.start_page import StartPage


class StartController(QObject):
    def __init__(self, document: Document, page: StartPage, recent: RecentFiles) -> None:
        super().__init__(page)
        self._document, self._page, self._recent = document, page, recent
        page.sentence_requested.connect(self._take)
        document.replaced.connect(self._start_again)

    def _start_again(self) -> None:
        self._page.start_again(self._recent.paths())

    def _take(self, successes: str, trials: str, words: str) -> None:
        def edit(study: Study) -> Study:
            # The whole sentence may have been typed into the first gap.
            sentence = f"{successes} of {trials}" if trials else successes
            if not (successes and read_ratio(sentence)):
                raise Refusal("Fill in both numbers: how many, and out of how many.")
            return cell_edits.typed(study, 0, cell_edits.ENTRY, f"{sentence} were {words}" if words else sentence)

        attempt(self._document, "Add Trials", edit, self._page.problem.say)
