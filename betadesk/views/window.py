"""The main window: the list of questions, the page, and the docks for the trials and the prior."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QAbstractItemModel, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QFont, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QHBoxLayout,
    QMainWindow,
    QStackedWidget,
    QToolBar,
    QVBoxLayout,
    QWidget,
)

from betadesk.examples import by_job
from betadesk.views import theme
from betadesk.views.banner import Banner, Notices
from betadesk.views.dialogs import path_on_disk
from betadesk.views.focus import order_by_layout
from betadesk.views.focus_ring import FocusRing
from betadesk.views.prior_panel import PriorPanel
from betadesk.views.question_list import QuestionList
from betadesk.views.question_page import QuestionPage
from betadesk.views.report_page import ReportPage
from betadesk.views.start_page import StartPage
from betadesk.views.toast import Toast
from betadesk.views.trials.panel import TrialsPanel

_FIRST_SIZE = QSize(1280, 800)
# In lines of text.
_WIDTH_FOR_THE_LIST, _PRIOR_HEIGHT = 80, 17
_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


class _Sheet(QWidget):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(theme.PAGE)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.resized.emit()


class MainWindow(QMainWindow):
    open_requested = Signal(list)
    close_requested = Signal(QCloseEvent)
    reporting_changed = Signal()

    def __init__(self, trials_model: QAbstractItemModel, questions: Mapping[str, Sequence[str]]) -> None:
        """`questions` has their titles under their headings."""
        super().__init__()
        self.setAcceptDrops(True)
        self.focus_ring = FocusRing(self)
        self.is_presenting = False
        self.banner, self.recovery_banner, self.notes_banner = Banner(fades=True), Banner(), Banner()
        self.progress_banner, self.export_banner = Banner(can_be_dismissed=False), Banner(can_be_dismissed=False)
        self.prior_panel, self.trials_panel = PriorPanel(), TrialsPanel(trials_model)
        self.question_list, self.page, self.start_page = QuestionList(questions), QuestionPage(), StartPage(by_job())
        self.toolbar = QToolBar("Toolbar", self, movable=False, iconSize=QSize(18, 18))
        self.toolbar.setObjectName("Toolbar")
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addToolBar(self.toolbar)
        self.questions_button = QAction("Questions", self)
        """Stands in for the list in a narrow window."""

        self._sheet, self._pages = _Sheet(), QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.page)
        self.report_page = ReportPage()
        self._pages.addWidget(self.report_page)
        column = QVBoxLayout(self._sheet)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._pages, 1)
        column.addWidget(self.notes_banner)
        banners = self.recovery_banner, self.progress_banner, self.export_banner, self.banner
        self.notices, self.toast = Notices(self._sheet, banners), Toast(self._sheet)
        self._sheet.resized.connect(self.notices.place)
        self._centre = QWidget()
        row = QHBoxLayout(self._centre)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.question_list)
        row.addWidget(self._sheet, 1)
        self.setCentralWidget(self._centre)
        self.docks = self._dock("Trials", self.trials_panel), self._dock("Prior", self.prior_panel)
        self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 30)))
        self.reset_layout()

        panel, dock = self.trials_panel, self.docks[0]
        panel.group_column_changed.connect(self.reset_widths)
        panel.widen_button.toggled.connect(self._widen_the_table)
        for fold in (panel.columns_button, self.prior_panel.further_button):
            fold.toggled.connect(self._share_the_height)
        for news in (*(banner.said for banner in banners), dock.topLevelChanged, dock.toggleViewAction().toggled):
            news.connect(self.narrow_the_table)

    @property
    def is_reporting(self) -> bool:
        return self._pages.currentWidget() is self.report_page

    def show_report(self, is_on: bool) -> None:
        if is_on != self.is_reporting:
            self._show_page(self.report_page if is_on else self.page)
            self.reporting_changed.emit()

    def show_start(self, is_start: bool) -> None:
        if not self.is_reporting:
            self._show_page(self.start_page if is_start else self.page)

    def _show_page(self, page: QWidget) -> None:
        if (leaving := self._pages.currentWidget()) is not page:
            # Qt would pass the focus on to whatever comes next, which may be a field that the next key overwrites.
            if leaving and leaving.isAncestorOf(self.focusWidget()):
                self.trials_panel.buttons[0].setFocus()
            self._pages.setCurrentWidget(page)

    def narrow_the_table(self) -> None:
        self.trials_panel.widen_button.setChecked(False)

    def _widen_the_table(self, is_wide: bool) -> None:
        if is_wide and self.docks[0].isFloating():
            self.narrow_the_table()
            return
        self._centre.setVisible(not is_wide)
        self.reset_widths()

    def reset_layout(self) -> None:
        self.narrow_the_table()
        for dock in self.docks:
            dock.setFloating(False)
            self.addDockWidget(_RIGHT, dock)
            dock.show()
        self.reset_widths()

    def reset_widths(self) -> None:
        self._fold_the_list()
        letter = max(self.fontMetrics().horizontalAdvance("0"), 8)
        # A wide window has more for the notes.
        width = self.trials_panel.least_width() + min(max(self.width() // letter - 170, 0) // 8, 6) * letter
        # The plot keeps half of the window.
        listed = 0 if self.question_list.isHidden() else self.question_list.width()
        most = min(self.width() // 2 - listed - 5 * letter, round(0.38 * self.width()))
        width = self.width() if self.trials_panel.widen_button.isChecked() else min(width, most)
        self.resizeDocks([self.docks[0]], [width], Qt.Orientation.Horizontal)
        self._share_the_height()

    def _share_the_height(self) -> None:
        """Whichever dock has something unfolded gets more."""
        whole, line = self.height() - self.menuBar().height() - self.toolbar.height(), self.fontMetrics().height()
        prior = min(max(_PRIOR_HEIGHT * line, 0.36 * whole), 0.45 * whole)
        if self.trials_panel.columns_button.isChecked() or self.trials_panel.widen_button.isChecked():
            prior = 0.15 * whole
        elif self.prior_panel.further_button.isChecked():
            prior = 0.58 * whole
        self.resizeDocks(self.docks, [round(whole - prior), round(prior)], Qt.Orientation.Vertical)

    def _fold_the_list(self) -> None:
        has_room = self.width() >= _WIDTH_FOR_THE_LIST * self.fontMetrics().height()
        self.question_list.setVisible(has_room and not self.is_presenting)
        self.questions_button.setVisible(not has_room)

    def present(self, is_on: bool) -> None:
        """The answer and the plot on the whole screen."""
        if is_on == self.is_presenting:
            return
        self.narrow_the_table()
        self.is_presenting = is_on
        if is_on:
            self._before = self.saveState(), self.windowState()
            for part in (*self.docks, self.toolbar):
                part.hide()
        self.menuBar().setVisible(not is_on)
        self.notes_banner.setMaximumHeight(0 if is_on else self.maximumHeight())
        self._sheet.setFont(theme.sized(self.font(), theme.PRESENTING) if is_on else QFont())
        self.page.present(is_on)
        self._fold_the_list()
        self.setWindowState(Qt.WindowState.WindowFullScreen if is_on else self._before[1])
        if is_on:
            self.page.plot.setFocus()
            self.toast.say("Press Esc to go back. The keys for the trials still work.")
        else:
            self.restoreState(self._before[0])

    def panes(self) -> list[QWidget]:
        """In the order for Tab. A floating dock is a window with an order of its own."""
        panes = self.question_list, self.notices, self._sheet, self.trials_panel, self.prior_panel
        return [pane for pane in panes if pane.window() is self]

    def _dock(self, title: str, content: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setAllowedAreas(_LEFT | _RIGHT)
        dock.setWidget(content)
        # For when it floats.
        FocusRing(dock)
        return dock

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        order_by_layout(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fold_the_list()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.is_presenting:
            self.present(False)
        elif not self.trials_panel.grid.start_a_batch(event):
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [path_on_disk(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            self.open_requested.emit(files)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.close_requested.emit(event)
