"""The form that every question has: the answer, the plot, a few controls, and the details."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QProgressBar, QSizePolicy, QTabBar, QVBoxLayout, QWidget

from betadesk.findings.finding import Finding
from betadesk.findings.inputs import Option
from betadesk.views import theme
from betadesk.views.details import MEANING, Details
from betadesk.views.forms.form import Form
from betadesk.views.formulas import FormulaView
from betadesk.views.headline import HeadlineView
from betadesk.views.plot.figure_plot import FigurePlot
from betadesk.views.text import LiveText, Note, named

# In lines of text.
_WIDTH_FOR_TWO, _DETAILS_WIDTH = 85, 40
_MEANING_HEIGHT, _ROOMY_HEIGHT = 8.4, 44
_MOST_FOR_A_TABLE = 0.28
_UNLIMITED = 2**24 - 1


class QuestionPage(QWidget):
    view_requested = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.finding = Finding("")
        self._subject: object = None
        self._is_beside = self._is_presenting = False
        self.presents_controls = False
        self.title = Note()
        self.title.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.views = named(QTabBar(expanding=False, documentMode=True), "What to show")
        self.views.currentChanged.connect(self.view_requested)
        self.headline = HeadlineView()
        self.answer = LiveText(lines=2, scale=theme.MEDIUM, announced=True)
        self._data = LiveText(colour=theme.quiet_text)
        self._data.hide()
        self.formula = FormulaView()
        self.form, self.offers = Form(stacked=False), Form(stacked=False)
        self.plot, self.details = FigurePlot(), Details()
        self.basis, self.numbers = self.details.basis, self.details.numbers
        self.details.tabs.currentChanged.connect(self._arrange)
        self.progress = named(QProgressBar(self, textVisible=False), "Working it out")
        self.progress.hide()

        figure = QVBoxLayout()
        figure.addWidget(self.plot, 1000)
        figure.addWidget(self.form)
        figure.addWidget(self._data)
        figure.addStretch(1)
        self._body = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._body.addLayout(figure, 1)
        self._body.addWidget(self.details)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 4, 12, 4)
        column.setSpacing(4)
        for widget in (self.title, self.views, self.headline, self.answer, self.formula, self.offers):
            column.addWidget(widget)
        column.addLayout(self._body, 1)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._follow_the_font()

    def show_question(self, title: str, views: Sequence[Option], chosen: int, meaning: str) -> None:
        self.title.setText(title)
        self.details.meaning.set_text(meaning)
        self.views.blockSignals(True)
        if [self.views.tabText(at) for at in range(self.views.count())] != [each.label for each in views]:
            while self.views.count():
                self.views.removeTab(0)
            for each in views:
                self.views.setTabToolTip(self.views.addTab(each.label), each.explanation)
        self.views.setCurrentIndex(chosen)
        self.views.blockSignals(False)
        self._arrange()

    def show_finding(self, finding: Finding, subject: object) -> None:
        """The user's zoom lasts for as long as the `subject` stays the same."""
        self.finding, headline = finding, finding.headline
        if headline:
            self.headline.show_headline(headline.number, headline.words)
        self.answer.set_text(headline.verdict if headline else finding.answer, spoken=finding.answer)
        self.formula.show_formulas((headline.formula,) if headline and headline.formula else ())
        if finding.offers or not self.offers.isHidden():
            self.offers.show_inputs(finding.offers)
        before = self.details.basis.maximumHeight()
        self.details.show_finding(finding)
        if is_new := subject != self._subject:
            self._subject = subject
            for text in (self.answer, self.details.meaning, self.basis):
                text.refit()
        if is_new or self.details.basis.maximumHeight() != before:
            self._arrange()
        if self._is_presenting:
            self._data.set_text(finding.basis)
        for widget, content in ((self.headline, headline), (self.offers, finding.offers), (self.plot, finding.figure)):
            if widget.isHidden() == bool(content):
                widget.setVisible(bool(content))
        if finding.figure:
            self.plot.show_figure(finding.figure)
            self.plot.setAccessibleDescription(finding.answer)
            if is_new:
                self.plot.zoom_to_fit()

    def show_progress(self, fraction: float | None) -> None:
        """While this shows, the finding is out of date, and is greyed."""
        for widget in (self.headline, self.answer, self.numbers):
            # Disabling would pass the focus on, perhaps to a field that the next key overwrites.
            widget.setEnabled(fraction is None or widget.isAncestorOf(self.window().focusWidget()))
        self.progress.setVisible(fraction is not None)
        if fraction is not None:
            self.progress.setGeometry(0, 0, self.width(), 6)
            self.progress.setMaximum(100 if fraction else 0)
            self.progress.setValue(round(100 * fraction))
            self.progress.raise_()

    def present(self, is_on: bool) -> None:
        """With the answer and the plot alone."""
        self._is_presenting = is_on
        self.details.setVisible(not is_on)
        self._data.set_text(self.finding.basis)
        self._data.setVisible(is_on)
        self._arrange()

    def resizeEvent(self, _: QResizeEvent) -> None:
        is_beside = self.width() >= _WIDTH_FOR_TWO * self.fontMetrics().height()
        if is_beside != self._is_beside:
            self._is_beside = is_beside
            self.details.stand_beside(is_beside)
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._follow_the_font()

    def _follow_the_font(self) -> None:
        self.title.setFont(theme.sized(self.font(), theme.MEDIUM, bold=True))
        self._arrange()

    def _arrange(self) -> None:
        """The plot gets the most room. The details can scroll."""
        line, details = self.fontMetrics().height(), self.details
        is_roomy = self.window().height() >= _ROOMY_HEIGHT * line
        # Notices float over this line.
        self.title.setFixedHeight(round((2.1 if is_roomy else 1.15) * line))
        self.views.setVisible(self.views.count() > 1 and not self._is_presenting)
        self.form.setVisible(self.presents_controls or not self._is_presenting)
        self._body.setDirection(
            QBoxLayout.Direction.LeftToRight if self._is_beside else QBoxLayout.Direction.TopToBottom
        )
        # A plot that is taller than it is wide is hard to read.
        is_narrowed = self._is_beside and not self._is_presenting
        self.plot.setMaximumHeight(round(0.85 * (self.width() - _DETAILS_WIDTH * line)) if is_narrowed else _UNLIMITED)
        if self._is_beside:
            details.setMinimumSize(_DETAILS_WIDTH * line, 0)
            details.setMaximumSize(_DETAILS_WIDTH * line, _UNLIMITED)
        else:
            whole = self.window().height()
            lines = _MEANING_HEIGHT if is_roomy else 0.31 * _MEANING_HEIGHT
            is_short = details.tabs.currentIndex() == MEANING
            height = round(
                min(max(details.meaning_height(), 6 * line), lines * line) if is_short else _MOST_FOR_A_TABLE * whole
            )
            details.setMinimumSize(0, height)
            details.setMaximumSize(_UNLIMITED, height)
