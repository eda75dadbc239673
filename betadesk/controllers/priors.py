"""Wiring for the Prior dock."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog

from betadesk.controllers.actions import Command, action_for
from betadesk.controllers.editing import attempt
from betadesk.findings.inputs import Action
from betadesk.models.document import Document
from betadesk.refusal import Refusal
from betadesk.study.priors import editing
from betadesk.study.priors.basic import Standard
from betadesk.study.priors.prior import Prior
from betadesk.study.study import Study
from betadesk.views.forms.form import Form
from betadesk.views.prior_panel import PriorPanel

_ADOPT = Action("adopt", "Use this prior", None)
_NOT_IN_USE = "Not in use yet. Change a value here, or press the button."


class PriorsController(QObject):
    def __init__(self, document: Document, panel: PriorPanel) -> None:
        super().__init__(panel)
        self._document, self._panel = document, panel
        self._part = 0
        self._shown: tuple[Prior, int, bool, bool] | None = None
        self._uses_more = False
        self._draft: tuple[Prior, Prior] | None = None
        """The active prior, and the same in a kind of description that is only being looked at."""
        for form in (panel.form, panel.further, panel.shapes):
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
        panel.further_button.toggled.connect(self._show)
        document.study_changed.connect(self._show)
        document.replaced.connect(self._fold)

    def drag_to(self, point: tuple[float, float], continues: bool) -> None:
        self._draft = None
        self._change(self._panel.form, "handle", point, continues)

    def _fold(self) -> None:
        self._uses_more = False
        self._panel.further_button.setChecked(False)

    def _show(self) -> None:
        study, panel = self._document.study, self._panel
        panel.show_names([prior.name for prior in study.priors], study.active)
        self.actions[-1].setEnabled(len(study.priors) > 1)
        if self._draft and self._draft[0] is not study.prior:
            self._draft = None
        prior = self._draft[1] if self._draft else study.prior
        self._part = min(self._part, len(prior.parts) - 1)
        if (uses_more := len(study.priors) > 1 or editing.uses_more_ways(prior)) != self._uses_more:
            self._uses_more = uses_more
            panel.further_button.setChecked(uses_more or panel.further_button.isChecked())
        if (shown := (prior, self._part, bool(self._draft), panel.further_button.isChecked())) != self._shown:
            self._shown = shown
            inputs = editing.main_inputs(prior)
            panel.form.show_inputs((*inputs, _ADOPT) if self._draft else inputs)
            panel.shapes.show_inputs(editing.shape_inputs(prior, self._part))
            if panel.further_button.isChecked():
                panel.further.show_inputs(editing.further_inputs(prior, self._part))
            panel.feedback.set_text(_NOT_IN_USE if self._draft else editing.feedback(prior, self._part))

    def _change(self, form: Form, name: str, value: Any, continues: bool) -> None:
        def edit(study: Study) -> Study:
            prior = self._draft[1] if self._draft else study.prior
            return study.with_prior(prior if name == _ADOPT.name else editing.edited(prior, self._part, name, value))

        if name == "part":
            self._part, self._draft = value, None
        elif name == "kind" or (name == "plain_kind" and value is not Standard):
            self._browse(form, name, value)
        elif attempt(self._document, "Change Prior", edit, partial(form.refuse, name), continues):
            self._draft = None
            if name == "add_part":
                self._part = len(self._document.study.prior.parts) - 1
        self._show()

    def _browse(self, form: Form, name: str, kind: type) -> None:
        """Another kind only comes near the belief, so looking at it changes nothing until something is entered."""
        prior = self._document.study.prior
        try:
            draft = editing.edited(prior, self._part, name, kind)
        except Refusal as refusal:
            form.refuse(name, str(refusal))
        else:
            self._draft = None if draft == prior else (prior, draft)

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
            self._manage("Rename Prior", lambda study: study.with_prior(replace(study.prior, name=name.strip())))
