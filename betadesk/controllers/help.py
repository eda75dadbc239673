"""The Help menu's windows, built when they are first asked for."""

from functools import cached_property

from PySide6.QtWidgets import QDialog, QWidget

from betadesk import manual
from betadesk.views import dialogs
from betadesk.views.about import AboutDialog
from betadesk.views.bayes_window import BayesWindow
from betadesk.views.manual import ManualWindow


class Help:
    def __init__(self, window: QWidget) -> None:
        self._window = window

    @cached_property
    def manual(self) -> ManualWindow:
        return ManualWindow(manual.pages(), self._window)

    @cached_property
    def bayes_table(self) -> BayesWindow:
        return BayesWindow(self._window)

    def show_page(self, name: str, heading: str = "") -> None:
        self.manual.turn_to(name)
        _bring_up(self.manual)
        self.manual.scroll_to(heading)

    def show_bayes_table(self) -> None:
        _bring_up(self.bayes_table)

    def show_about(self) -> None:
        dialogs.accepted(AboutDialog(self._window))


def _bring_up(window: QDialog) -> None:
    window.show()
    window.raise_()
    window.activateWindow()
