"""The main window: two docks around the tabs."""

from PySide6.QtCore import QAbstractItemModel, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedLayout, QStyle, QTabBar, QVBoxLayout, QWidget

from betadesk.views.banner import Banner
from betadesk.views.dialogs import path_on_disk
from betadesk.views.focus import order_by_layout
from betadesk.views.focus_ring import FocusRing
from betadesk.views.prior_panel import PriorPanel
from betadesk.views.question_tab import QuestionTab
from betadesk.views.text import named
from betadesk.views.toast import Toast
from betadesk.views.trials.panel import TrialsPanel
from betadesk.views.welcome import Welcome

_FIRST_SIZE = QSize(1280, 800)
_CENTRE_SHARE = 0.46
_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


class MainWindow(QMainWindow):
    open_requested = Signal(list)
    close_requested = Signal(QCloseEvent)

    def __init__(self, trials_model: QAbstractItemModel, tabs: dict[str, str]) -> None:
        """`tabs` gives each tab's title, and what it asks."""
        super().__init__()
        self.setAcceptDrops(True)
        self.focus_ring = FocusRing(self)
        self.banner, self.recovery_banner, self.notes_banner = Banner(), Banner(), Banner()
        self.progress_banner, self.export_banner = Banner(can_be_dismissed=False), Banner(can_be_dismissed=False)
        self.welcome = Welcome()
        self.prior_panel, self.trials_panel = PriorPanel(), TrialsPanel(trials_model)
        self.tab_bar = named(QTabBar(expanding=False, documentMode=True), "Questions")
        for title, asks in tabs.items():
            self.tab_bar.setTabToolTip(self.tab_bar.addTab(title), asks)
        self._pages = QStackedLayout()

        centre = self._centre = QWidget()
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        for widget in (
            self.recovery_banner,
            self.progress_banner,
            self.export_banner,
            self.banner,
            self.notes_banner,
            self.welcome,
            self.tab_bar,
        ):
            column.addWidget(widget)
        column.addLayout(self._pages, 1)
        self.setCentralWidget(centre)
        self.toast = Toast(centre)
        self.docks = self._dock("Prior", self.prior_panel), self._dock("Trials", self.trials_panel)
        self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 30)))
        self.reset_layout()
        self.trials_panel.group_column_changed.connect(self.reset_widths)
        self.trials_panel.widen_button.toggled.connect(self._widen_the_table)
        trials_dock = self.docks[1]
        banners = (banner.said for banner in centre.findChildren(Banner))
        for news in (*banners, self.tab_bar.currentChanged, trials_dock.topLevelChanged):
            news.connect(self.narrow_the_table)
        trials_dock.toggleViewAction().toggled.connect(self.narrow_the_table)

    def narrow_the_table(self) -> None:
        self.trials_panel.widen_button.setChecked(False)

    def _widen_the_table(self, is_wide: bool) -> None:
        if is_wide and self.docks[1].isFloating():
            self.narrow_the_table()
            return
        self._centre.setVisible(not is_wide)
        self.reset_widths()

    def reset_layout(self) -> None:
        self.narrow_the_table()
        for dock, side in zip(self.docks, (_LEFT, _RIGHT), strict=True):
            dock.setFloating(False)
            self.addDockWidget(side, dock)
            dock.show()
        self.reset_widths()

    def reset_widths(self) -> None:
        letter = max(self.fontMetrics().horizontalAdvance("0"), 8)
        separators = 2 * self.style().pixelMetric(QStyle.PixelMetric.PM_DockWidgetSeparatorExtent)
        most = self.width() - separators - self.tab_bar.sizeHint().width()
        usual = min(most, round(self.width() * (1 - _CENTRE_SHARE)) - separators)
        table = self.trials_panel.least_width()
        # A wide window has more for the notes. In a narrow one they give way first, then the prior, then the centre.
        notes = (4 if self.trials_panel.group_form.isHidden() else 8) * letter
        notes += min(max(self.width() // letter - 170, 0) // 4, 14) * letter
        prior = max(min(32 * letter, usual - table), min(26 * letter, most - table), 22 * letter)
        trials = max(min(table + notes, usual - prior), min(table, most - prior), 22 * letter)
        if self.trials_panel.widen_button.isChecked():
            trials = self.width() - prior - separators // 2
        self.resizeDocks(self.docks, [prior, trials], Qt.Orientation.Horizontal)

    def show_page(self, page: QuestionTab) -> None:
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
            order_by_layout(self)
        # Qt would pass the focus on to whatever comes next, which may be a field that the next key overwrites.
        if (leaving := self._pages.currentWidget()) and leaving.isAncestorOf(self.focusWidget()):
            self.tab_bar.setFocus()
        self._pages.setCurrentWidget(page)

    def turn_by(self, tabs: int) -> None:
        self.tab_bar.setCurrentIndex((self.tab_bar.currentIndex() + tabs) % self.tab_bar.count())

    def panes(self) -> list[QWidget]:
        """From left to right, which is the order for Tab. A floating dock is a window with an order of its own."""
        panes = self.prior_panel, self.centralWidget(), self.trials_panel
        return [pane for pane in panes if pane and pane.window() is self]

    def _dock(self, title: str, content: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setAllowedAreas(_LEFT | _RIGHT)
        dock.setWidget(content)
        # For when it floats.
        FocusRing(dock)
        return dock

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.trials_panel.grid.start_a_batch(event):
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
