"""The choices for a figure that is about to be saved or copied, beside a preview."""

from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from betadesk.core import Interval
from betadesk.findings.figure import Figure
from betadesk.findings.inputs import Toggle
from betadesk.findings.shown_numbers import sentences
from betadesk.refusal import Refusal
from betadesk.study.figure_choices import FigureChoices
from betadesk.views import dialogs, theme
from betadesk.views.focus import commit_typing
from betadesk.views.focus_ring import FocusRing
from betadesk.views.forms.fields import NumberField
from betadesk.views.forms.form import Form
from betadesk.views.plot import choosing, still
from betadesk.views.scrolling import scrolling
from betadesk.views.text import Note, named, short_name

_Role = QDialogButtonBox.ButtonRole
# In lines of text.
_FORM_WIDTH, _SIZE = 19, QSize(62, 38)


class FigureDialog(QDialog):
    def __init__(self, parent: QWidget, figure: Figure, shown: Interval, choices: FigureChoices) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save or Copy the Figure")
        FocusRing(self)
        self._figure, self._shown, self.choices, self.wants_a_copy = figure, shown, choices, False
        self._has_been_told = False
        self._labels = choosing.curve_labels(figure)
        self.form, self.curves = Form(stacked=True), Form(stacked=False)
        self.form.change_requested.connect(self._change)
        self.curves.change_requested.connect(self._tick)
        self.preview = named(QLabel(alignment=Qt.AlignmentFlag.AlignCenter), "Preview")
        self.size_note = Note(colour=theme.quiet_text)
        self._preview_area, form_area = scrolling(self.preview), scrolling(fields := QWidget())
        self._redraw = QTimer(self, singleShot=True, interval=30)
        self._redraw.timeout.connect(self._draw)

        buttons = dialogs.button_row(self, "Save…")
        buttons.addButton("Copy", _Role.ActionRole).clicked.connect(self._copy)
        buttons.addButton("Reset", _Role.ResetRole).clicked.connect(lambda: self._show(FigureChoices()))
        left, right, row, column = QVBoxLayout(fields), QVBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        left.setContentsMargins(2, 0, 10, 0)
        left.addWidget(self.form)
        left.addStretch(1)
        right.addWidget(self._preview_area, 1)
        for widget in (self.curves, self.size_note):
            right.addWidget(widget)
        row.addWidget(form_area)
        row.addLayout(right, 1)
        column.addLayout(row, 1)
        column.addWidget(buttons)
        line = self.fontMetrics().height()
        form_area.setFixedWidth(_FORM_WIDTH * line)
        self.resize((_SIZE * line).boundedTo(self.screen().availableSize() - QSize(20, 60)))
        self._show(choices)

    def accept(self) -> None:
        """It takes a second click to pass a refusal, since the first may itself have brought it up."""
        commit_typing()
        if self.form.problem.isHidden() or self._has_been_told:
            super().accept()
        self._has_been_told = True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # In a field, Enter is for the preview.
        is_typing = isinstance(self.focusWidget(), QLineEdit | NumberField)
        if not (is_typing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            super().keyPressEvent(event)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._redraw.start()

    def _copy(self) -> None:
        self.wants_a_copy = True
        self.accept()
        self.wants_a_copy = not self.isVisible()

    def _change(self, name: str, value: Any) -> None:
        try:
            self._show(choosing.edited(self._figure, self._shown, self.choices, name, value))
        except Refusal as refusal:
            self.form.refuse(name, str(refusal))

    def _tick(self, label: str, is_shown: bool) -> None:
        others = tuple(each for each in self.choices.hidden if each != label)
        self._change("hidden", others if is_shown else (*others, label))

    def _show(self, choices: FigureChoices) -> None:
        self.choices, self._has_been_told = choices, False
        self.form.show_inputs(choosing.inputs(self._figure, choices))
        self.curves.show_inputs(
            tuple(Toggle(each, short_name(each), each not in choices.hidden) for each in self._labels)
        )
        sheet = still.sheet_for(self._figure, choices)
        size, pixels, dpi = sheet.inches * still.CM_PER_INCH, sheet.pixels(choices.dpi), sheet.possible_dpi(choices.dpi)
        self.size_note.setText(
            sentences(
                f"{size.width():.1f} × {size.height():.1f} cm, or {pixels.width():,} × {pixels.height():,} pixels.",
                "It has grown to make room for the words." if size.height() > choices.height + 0.1 else "",
                f"A picture this large gets {dpi} dots per inch." if dpi < choices.dpi else "",
            )
        )
        self._redraw.start()

    def _draw(self) -> None:
        """All of it, unless it has grown. Then it scrolls."""
        area, sharpness = self._preview_area, self.devicePixelRatioF()
        width = area.width() - area.verticalScrollBar().sizeHint().width()
        dpi = still.CM_PER_INCH * min(width / self.choices.width, (area.height() - 4) / self.choices.height)
        picture = QPixmap.fromImage(still.image(self._figure, max(dpi, 10) * sharpness, self._shown, self.choices))
        picture.setDevicePixelRatio(sharpness)
        self.preview.setPixmap(picture)
