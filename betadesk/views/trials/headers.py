"""Headers that stay quick. Qt's own ask the model about every selected cell to paint a section, and about two
hundred sections for their size whenever a row is added."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyleOptionHeader

from betadesk.views import theme


class ColumnHeader(QHeaderView):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setSectionsClickable(True)
        self.setStretchLastSection(True)
        self.setMinimumSectionSize(20)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 6)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        option = QStyleOptionHeader()
        self.initStyleOption(option)
        title = self.model().headerData(column, Qt.Orientation.Horizontal) or ""
        option.rect, option.textAlignment = rect, Qt.AlignmentFlag.AlignCenter
        option.text = self.fontMetrics().elidedText(
            " ".join(title.split()), Qt.TextElideMode.ElideRight, rect.width() - 4
        )
        self.style().drawControl(QStyle.ControlElement.CE_Header, option, painter, self)


class RowNumbers(QHeaderView):
    def __init__(self, number_of: Callable[[int], int]) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._number_of = number_of
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)

    def sizeHint(self) -> QSize:
        return QSize(self.minimumWidth(), 0)

    def paintEvent(self, _: QPaintEvent) -> None:
        first, height, right = self.logicalIndexAt(0), self.defaultSectionSize(), self.width() - 5
        if first < 0:
            return
        tops = range(self.sectionViewportPosition(first), self.height(), height)
        metrics = self.fontMetrics()
        digit, baseline = metrics.horizontalAdvance("0"), (height - metrics.height()) // 2 + metrics.ascent()
        with QPainter(self.viewport()) as painter:
            painter.setPen(theme.quiet_text(self.palette()))
            # The last row is the empty one for typing in.
            for row, top in zip(range(first, self.count() - 1), tops, strict=False):
                text = str(self._number_of(row))
                painter.drawText(right - digit * len(text), top + baseline, text)
