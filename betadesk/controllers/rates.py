from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from betadesk.controllers.actions import Command, action_for
from betadesk.models.document import Document

_TITLES = {"auto": "&Let the Data Decide", "one": "&One Rate for All Trials", "varying": "Rates &Vary"}


class RatesMenu(QMenu):
    """Overrides the choice between one rate and rates that vary."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__("One &Rate or Many", parent)
        self._document, group = document, QActionGroup(self)
        for rates, title in _TITLES.items():
            action = group.addAction(action_for(Command(title, partial(self._choose, rates)), self))
            action.setCheckable(True)
            self.addAction(action)
        self.aboutToShow.connect(self._tick)

    def _choose(self, rates: str) -> None:
        self._document.change(self._document.study.with_settings("sampling", rates=rates), "Change Model")

    def _tick(self) -> None:
        self.actions()[list(_TITLES).index(self._document.study.sampling.rates)].setChecked(True)
