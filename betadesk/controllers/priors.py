"""Wiring for the Prior dock."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog

from betadesk.controllers.actions import Command, action_for
from betadesk.controllers.editing import attempt
from betadesk.models.document import Document
from betadesk.study.priors import editing
from betadesk.study.priors.prior import Prior
from betadesk.study.study import Study
from betadesk.views.forms.form import Form
from betadesk.views.prior_panel import PriorPanel


class PriorsController(QObject):
    def __init__(self, document: Document, panel: PriorPanel) -> None:
        super().__init__(panel)
        self._document, self._panel = document, panel
        self._part = 0
        self._shown: tuple[Prior, int] | None = None
        self._browsed: dict[tuple[Prior, int], Prior] = {}
        for form in (panel.form, panel.further):
            form.change_requested.connect(partial(self._change, form))
        panel.prior_pick_requested.connect(lambda index: self._manage("Pick Prior", partial(replace, active=index)))
        commands = (
            Command("&Add a Prior", self._add),
            Command("&Duplicate This Prior", self._duplicate),
            Command("Re&name This Prior…", self._rename),
            Command("Re&move This Prior", lambda: self._manage("Remove Prior", Study.without_active_prior)),
        )
        self.actions = [action_for(command, panel) for command in commands]
        panel.menu.addActions(self.actions)
        document.study_changed.connect(self._show)
        document.replaced.connect(self._browsed.clear)

    def drag_to(self, point: tuple[float, float], continues: bool) -> None:
        self._change(self._panel.form, "handle", point, continues)

    def _show(self) -> None:
        study, panel = self._document.study, self._panel
        panel.show_names([prior.name for prior in study.priors], study.active)
        self.actions[-1].setEnabled(len(study.priors) > 1)
        self._part = min(self._part, len(study.prior.parts) - 1)
        if (study.prior, self._part) != self._shown:
            self._shown = study.prior, self._part
            panel.form.show_inputs(editing.main_inputs(*self._shown))
            panel.further.show_inputs(editing.further_inputs(*self._shown))
            panel.feedback.set_text(editing.feedback(*self._shown))

    def _change(self, form: Form, name: str, value: Any, continues: bool) -> None:
        def edit(study: Study) -> Study:
            if name != "kind":
                return study.with_prior(editing.edited(study.prior, self._part, name, value))
            # Each kind only comes near the belief, so browsing them always starts from the one that the user gave.
            given = self._browsed.get((study.prior, self._part), study.prior)
            prior = editing.edited(given, self._part, name, value)
            self._browsed.clear()
            self._browsed[prior, self._part] = given
            return study.with_prior(prior)

        if name == "part":
            self._part = value
        elif (
            attempt(self._document, "Change Prior", edit, partial(form.refuse, name), continues) and name == "add_part"
        ):
            self._part = len(self._document.study.prior.parts) - 1
        self._show()

    def _manage(self, action: str, edit: Callable[[Study], Study]) -> None:
        attempt(self._document, action, edit, self._panel.problem.say)

    def _add(self) -> None:
        self._manage("Add Prior", lambda study: study.with_added_prior(Prior(f"Prior {len(study.priors) + 1}")))

    def _duplicate(self) -> None:
        self._manage("Duplicate Prior", lambda study: study.with_added_prior(study.prior))

    def _rename(self) -> None:
        name, accepted = QInputDialog.getText(
            self._panel, "Rename Prior", "Name:", text=self._document.study.prior.name
        )
        if accepted:
            self._manage("Rename Prior", lambda study: study.with_prior_renamed(name.strip()))
