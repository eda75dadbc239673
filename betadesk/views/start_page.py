"""What an empty study shows: a sentence to fill in, a place for a file, recent studies, and examples."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from betadesk.examples import Example
from betadesk.files.characters import readable
from betadesk.views import theme
from betadesk.views.focus import order_by_layout
from betadesk.views.forms.flow_layout import FlowLayout
from betadesk.views.icons import set_icon
from betadesk.views.text import Note, Problem, as_tooltip, named, short_name, tab_stop, tool_button, without_mnemonics

_RECENT = 4
_INTRODUCTION = (
    "Each yes-or-no observation is a trial. Say how yours came out, and see what the true rate behind them is likely "
    "to be."
)


class StartPage(QScrollArea):
    sentence_requested = Signal(str, str, str)
    """What stands in the three gaps."""
    file_requested = Signal()
    open_requested = Signal(Path)
    example_requested = Signal(object)

    def __init__(self, examples: dict[str, Example]) -> None:
        """`examples` go by the job that each stands for."""
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setBackgroundRole(theme.PAGE)
        self._title, self._sentence, self.problem = Note("What is the true rate?"), self._sentence_row(), Problem()
        drop = QPushButton("  Drop a spreadsheet or a study here, or click to open one")
        named(drop, "Open a file").clicked.connect(self.file_requested)
        drop.setMinimumHeight(3 * self.fontMetrics().height())
        drop.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        set_icon(drop, "folder-open")
        self._recent, self._recent_paths = QWidget(), list[Path]()
        self._recent_buttons = [tool_button("", flat=True) for _ in range(_RECENT)]
        recent = FlowLayout()
        self._recent.setLayout(recent)
        recent.addWidget(QLabel("Recent:"))
        for index, button in enumerate(self._recent_buttons):
            button.clicked.connect(lambda _, index=index: self.open_requested.emit(self._recent_paths[index]))
            recent.addWidget(button)
        self._cards = {self._card(job, example): example for job, example in examples.items()}
        cards = FlowLayout()
        for card in self._cards:
            cards.addWidget(card)

        content = QWidget()
        column = QVBoxLayout(content)
        column.setContentsMargins(24, 32, 24, 8)
        column.setSpacing(10)
        for widget in (self._title, tab_stop(Note(_INTRODUCTION)), self._sentence, self.problem, drop, self._recent):
            column.addWidget(widget)
        column.addWidget(Note("Or try an example:"))
        column.addLayout(cards)
        column.addStretch()
        self.setWidget(content)
        self._follow_the_look()

    def _sentence_row(self) -> QWidget:
        gaps = {"How many": ("13", 6), "Out of how many": ("40", 6), "What they were": ("satisfied", 16)}
        self.gaps = [named(QLineEdit(placeholderText=hint), name) for name, (hint, _) in gaps.items()]
        go, row = QPushButton("Show me"), QWidget()
        line = QHBoxLayout(row)
        line.setContentsMargins(0, 6, 0, 6)
        for gap, (_, share), after in zip(self.gaps, gaps.values(), (QLabel("of"), QLabel("were"), go), strict=True):
            gap.returnPressed.connect(go.click)
            line.addWidget(gap, share)
            line.addWidget(after)
        go.clicked.connect(lambda: self.sentence_requested.emit(*(gap.text().strip() for gap in self.gaps)))
        return row

    def _card(self, job: str, example: Example) -> QToolButton:
        card = tool_button(f"{job}\n{example.title}", f"Example: {example.title}", flat=True)
        card.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        card.setIconSize(QSize(190, 70))
        card.clicked.connect(lambda: self.example_requested.emit(example))
        return card

    def start_again(self, recent: Sequence[Path]) -> None:
        self._recent_paths = list(recent[:_RECENT])
        self._recent.setVisible(bool(recent))
        self.problem.say("")
        for gap in self.gaps:
            gap.clear()
        for index, button in enumerate(self._recent_buttons):
            button.setVisible(index < len(recent))
            if index < len(recent):
                name = short_name(readable(recent[index].name))
                named(button, name).setText(without_mnemonics(name))
                button.setToolTip(as_tooltip(readable(str(recent[index]))))
        order_by_layout(self.window())

    def _follow_the_look(self) -> None:
        self._title.setFont(theme.sized(self.font(), theme.LARGE, bold=True))
        self._sentence.setFont(theme.sized(self.font(), theme.MEDIUM))
        for card, example in self._cards.items():
            card.setIcon(QIcon(str(example.picture(theme.is_dark(self.palette())))))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange) and self.widget():
            self._follow_the_look()
