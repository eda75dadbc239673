"""Wiring for the line “How were these observed?”."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject

from betadesk.controllers.editing import attempt
from betadesk.models.document import Document
from betadesk.study import observing
from betadesk.views.trials.panel import TrialsPanel


class ObservingController(QObject):
    def __init__(self, document: Document, panel: TrialsPanel) -> None:
        super().__init__(panel)
        self._document, self._panel = document, panel
        panel.observing_form.change_requested.connect(self._change)
        panel.observing_button.toggled.connect(self._show)
        document.study_changed.connect(self._show)

    def _show(self) -> None:
        study, panel = self._document.study, self._panel
        panel.observing_button.show_summary(observing.summary(study))
        if panel.observing_button.isChecked():
            panel.observing_form.show_inputs(observing.inputs(study))

    def _change(self, name: str, value: Any, continues: bool) -> None:
        edit, refuse = (
            partial(observing.edited, name=name, value=value),
            partial(self._panel.observing_form.refuse, name),
        )
        attempt(self._document, "Change Observation", edit, refuse, continues)
