"""The control for a list of chances and rates."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QToolButton

from betadesk.findings.inputs import INNER_RATE, RATE, Pairs
from betadesk.views.forms.controls import Control
from betadesk.views.forms.fields import NumberField
from betadesk.views.text import tool_button


class PairsControl(Control):
    def build(self, described: Pairs) -> None:
        self.add_label(described, span=4)
        self.lines: list[tuple[NumberField, QLabel, NumberField, QToolButton]] = []
        self.add_button = QPushButton("Add a line")
        self.add_button.clicked.connect(lambda: self.request((*self.shown.value, self.shown.spare)))
        self.grid.addWidget(self.add_button, 99, 0, 1, 4)
        self.grid.setHorizontalSpacing(3)
        self.grid.setVerticalSpacing(3)

    def show_input(self, described: Pairs) -> None:
        while len(self.lines) < len(described.value):
            self._add_line(len(self.lines))
        for index, line in enumerate(self.lines):
            for widget in line:
                widget.setVisible(index < len(described.value))
        for (first, link, second, _), pair in zip(self.lines, described.value, strict=False):
            first.show_value(pair[0])
            link.setText(described.link)
            second.show_value(pair[1])

    def _add_line(self, index: int) -> None:
        fields = NumberField(INNER_RATE, f"Chance {index + 1}"), NumberField(RATE, f"Value {index + 1}")
        for side, field in enumerate(fields):
            field.hide_arrows()
            field.value_requested.connect(lambda value, held, side=side: self._change(index, side, value, held))
            field.refused.connect(self.refused)
        remove = tool_button("×", f"Remove line {index + 1}", "Remove", flat=True)
        remove.clicked.connect(lambda: self.request(self.shown.value[:index] + self.shown.value[index + 1 :]))
        self.lines.append((fields[0], QLabel(alignment=Qt.AlignmentFlag.AlignCenter), fields[1], remove))
        for column, widget in enumerate(self.lines[-1]):
            self.grid.addWidget(widget, index + 1, column)

    def _change(self, index: int, side: int, value: float, continues: bool) -> None:
        pairs = [list(pair) for pair in self.shown.value]
        pairs[index][side] = value
        self.value_requested.emit(tuple(map(tuple, pairs)), continues)
