"""What to do first, shown while the table is empty."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QMenu, QPushButton, QVBoxLayout

from betadesk.views.focus import order_by_layout
from betadesk.views.text import Note, tab_stop

_STEPS = (
    "1.  Enter trials on the right: press a button for each, or type a batch such as “7 of 20”.\n"
    "2.  Read the answer under the plot. It follows every change.\n"
    "3.  If you already know something about the rate, say so on the left."
)


class Welcome(QFrame):
    def __init__(self) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self._buttons = QVBoxLayout()
        grid = QGridLayout(self)
        grid.addWidget(QLabel("<b>What is the true rate, and how sure can you be?</b>"), 0, 0)
        grid.addWidget(tab_stop(Note(_STEPS)), 1, 0)
        grid.addLayout(self._buttons, 0, 1, 2, 1)
        grid.setColumnStretch(0, 1)

    def offer(self, title: str, choice: QAction | QMenu) -> None:
        button = QPushButton(title)
        if isinstance(choice, QMenu):
            button.setMenu(choice)
        else:
            button.clicked.connect(choice.trigger)
        self._buttons.addWidget(button)
        order_by_layout(self.window())
