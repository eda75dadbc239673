"""Data ▸ Refresh, and its offer when a study is opened. The importers load when first used."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from betadesk.controllers.importing import Importer
from betadesk.controllers.worker import Worker
from betadesk.files.source_files import changed_sources
from betadesk.models.document import Document
from betadesk.refusal import Refusal
from betadesk.study.role_edits import with_meaning
from betadesk.study.sources import SourceFile
from betadesk.study.study import Study
from betadesk.views.text import without_mnemonics
from betadesk.views.window import MainWindow

if TYPE_CHECKING:
    from betadesk.files.import_attempt import Attempt
    from betadesk.files.refreshing import Refreshed


def _quotes_numbers(study: Study) -> bool:
    words = (
        study.summary,
        study.report_options.purpose,
        *(f"{each.caption} {each.comment}" for each in study.report or () if each.is_included),
    )
    return any(letter.isdigit() for text in words for letter in text)


class Refresher(QObject):
    def __init__(self, document: Document, window: MainWindow, importer: Importer) -> None:
        super().__init__(window)
        self._document, self._window, self._importer = document, window, importer
        self.worker = Worker(self)
        self.worker.progress_changed.connect(self._show_progress)
        document.replaced.connect(self._look_for_changes)

    def refresh(self) -> None:
        if self._document.study.sources:
            self._read({})
        else:
            self._window.banner.say("There is nothing to refresh: none of these trials came from a file.")

    def _read(self, settled: dict[int, Attempt]) -> None:
        from betadesk.files.refreshing import Unsettled, refreshed

        def finish(result: Refreshed | Unsettled) -> None:
            if self._document.study is not study:
                self._read(settled)
            elif isinstance(result, Unsettled):
                self._importer.ask(
                    result.attempt, lambda answer: self._read(settled | {result.source: answer}), Study()
                )
            else:
                self._document.change(result.study, "Refresh")
                self._announce(result, study)

        study = self._document.study
        self.worker.cancel()
        self.worker.run(partial(refreshed, study, settled), finish, self._refuse)

    def _announce(self, result: Refreshed, before: Study) -> None:
        def count(value: str, side: str) -> None:
            self._window.banner.hide()
            if self._document.study.roles.meaning == study.roles.meaning:
                self._document.change(with_meaning(self._document.study, value, side), "Count a New Outcome")
            # There may be further values to ask about.
            self.refresh()

        study, value = result.study, result.unread
        offers: dict[str, Callable[[], object]] = {}
        if value:
            meanings = {"success": study.outcomes.success, "failure": study.outcomes.failure}
            for side, name in meanings.items():
                offers[without_mnemonics(f"Count as “{name[:20]}”")] = partial(count, value, side)
        news = result.news
        if _quotes_numbers(study) and study.counts != before.counts:
            news += " Your own words in the report do not follow the data: check the numbers in them."
            offers["Edit the summary"] = self._window.report_page.notes.click
        self._window.banner.say(news, result.has_problem, offers)

    def _look_for_changes(self) -> None:
        def offer(changed: list[SourceFile]) -> None:
            if changed:
                from betadesk.files.importing.mapping import quoted

                names = quoted(*(Path(each.paths[0]).name for each in changed))
                news = f"{names} {'has' if len(changed) == 1 else 'have'} changed since the trials were read."
                self._window.banner.say(news, offers={"Refresh": self.refresh})

        self.worker.cancel()
        study, path = self._document.study, self._document.path
        if path and study.sources:
            self.worker.run(partial(changed_sources, study, path.parent), offer, self._refuse)

    def _refuse(self, refusal: Refusal) -> None:
        self._window.banner.say(str(refusal), problem=True)

    def _show_progress(self, fraction: float | None) -> None:
        if fraction is None:
            self._window.progress_banner.hide()
        else:
            self._window.progress_banner.say(f"Reading… {fraction:.0%}", offers={"Cancel": self.worker.cancel})
