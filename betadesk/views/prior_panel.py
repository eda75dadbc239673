"""The content of the Prior dock."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QScrollArea, QToolButton, QVBoxLayout, QWidget

from betadesk.views.fold import FoldButton
from betadesk.views.forms.fields import DropDown
from betadesk.views.forms.form import Form
from betadesk.views.text import LiveText, Problem, tool_button


class PriorPanel(QScrollArea):
    prior_pick_requested = Signal(int)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.names = DropDown("Active prior")
        self.names.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.names.activated.connect(self.prior_pick_requested)
        self._names: list[str] = []
        self.menu = QMenu(self)
        manage = tool_button("Priors ", "Add, rename or remove priors")
        manage.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        manage.setMenu(self.menu)

        self.form, self.further = Form(stacked=True), Form(stacked=True)
        self.problem = Problem()
        self.feedback = LiveText(lines=3)
        self.further_button = FoldButton("More options")
        self.further_button.toggled.connect(self.further.setVisible)
        self.further.hide()

        top = QHBoxLayout()
        top.addWidget(self.names, 1)
        top.addWidget(manage)
        content = QWidget()
        column = QVBoxLayout(content)
        column.addLayout(top)
        for widget in (self.problem, self.form, self.feedback, self.further_button, self.further):
            column.addWidget(widget)
        column.addStretch()
        self.setWidget(content)

    def viewportEvent(self, event: QEvent) -> bool:
        # The dock widens rather than scroll sideways.
        if event.type() == QEvent.Type.LayoutRequest and (content := self.widget()):
            self.setMinimumWidth(content.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width())
        return super().viewportEvent(event)

    def show_names(self, names: list[str], active: int) -> None:
        self.problem.say("")
        if names != self._names:
            self._names = names
            self.names.clear()
            self.names.addItems(names)
        self.names.setCurrentIndex(active)
