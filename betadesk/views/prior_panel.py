"""The content of the Prior dock."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QVBoxLayout, QWidget

from betadesk.views import theme
from betadesk.views.fold import FoldButton
from betadesk.views.forms.fields import DropDown
from betadesk.views.forms.form import Form
from betadesk.views.scrolling import scrolling
from betadesk.views.text import LiveText, Problem, tool_button


class PriorPanel(QWidget):
    prior_pick_requested = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.names = DropDown("Active prior")
        self.names.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.names.activated.connect(self.prior_pick_requested)
        self._names: list[str] = []
        self.menu = QMenu(self)
        manage = tool_button("Priors ", "Add, rename or remove priors")
        manage.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        manage.setMenu(self.menu)

        self.form, self.further, self.shapes = Form(stacked=True), Form(stacked=True), Form(stacked=False)
        self.problem = Problem()
        self.feedback = LiveText(lines=2, colour=theme.quiet_text)
        self.further_button, more = FoldButton("More ways"), QWidget()
        self.further_button.toggled.connect(more.setVisible)
        more.hide()

        top = QHBoxLayout()
        top.addWidget(self.names, 1)
        top.addWidget(manage)
        folded = QVBoxLayout(more)
        folded.setContentsMargins(0, 0, 0, 0)
        folded.addLayout(top)
        folded.addWidget(self.further)
        content = QWidget()
        column = QVBoxLayout(content)
        column.setContentsMargins(0, 0, 2, 0)
        for widget in (self.form, self.problem, self.feedback, self.further_button, more):
            column.addWidget(widget)
        column.addStretch()
        self._scrolling = scrolling(content, sideways=True)
        self._scrolling.setMinimumHeight(1)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(6, 4, 6, 6)
        whole.addWidget(self._scrolling, 1)
        whole.addWidget(self.shapes)

    def show_names(self, names: list[str], active: int) -> None:
        self.problem.say("")
        if names != self._names:
            self._names = names
            self.names.clear()
            self.names.addItems(names)
        self.names.setCurrentIndex(active)
