"""Keeps the window's sheet up to date, in the order that the user has asked for. Sorting is no edit."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QObject

from betadesk.controllers.worker import PATIENCE, Worker
from betadesk.core import Ints
from betadesk.models.document import Document
from betadesk.models.trials_model import TrialsModel
from betadesk.study.sheet import Sheet, Sort, sorted_order
from betadesk.views.trials.grid import TrialsGrid


class Sorting(QObject):
    def __init__(self, document: Document, model: TrialsModel, grid: TrialsGrid) -> None:
        super().__init__(document)
        self._document, self._model, self._grid = document, model, grid
        self.worker = Worker(self)
        self._sort: Sort | None = None
        self._is_held = False
        document.replaced.connect(partial(self.sort_by, None))
        document.study_changed.connect(self._follow)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Around an edit of cells, whose rows must not jump from under the hand."""
        self._is_held = True
        try:
            yield
        finally:
            self._is_held = False

    def sort_by(self, sort: Sort | None) -> None:
        study = self._document.study
        self._sort = sort = sort if sort and sort.column in study.table else None
        self.worker.cancel()
        if sort:
            self.worker.run(partial(sorted_order, study, sort), self._show, lambda _: None, PATIENCE)
        if not sort or self.worker.is_busy:
            self._show(None)

    def _follow(self) -> None:
        study, shown = self._document.study, self._model.sheet
        keeps_order = self._is_held or study.table is shown.table or study.table.extends(shown.table)
        if self._sort and (self.worker.is_busy or not keeps_order):
            self.sort_by(self._sort)
        elif (study.table, study.roles, study.outcomes, study.viewpoint) != (
            shown.table,
            shown.study.roles,
            shown.study.outcomes,
            shown.study.viewpoint,
        ):
            self._show(shown.order)

    def _show(self, order: Ints | None) -> None:
        self._grid.sheet = Sheet(self._document.study, self._sort, order)
        self._model.show_sheet(self._grid.sheet)
