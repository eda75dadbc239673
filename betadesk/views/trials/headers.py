"""Headers that stay quick when a million rows are selected: Qt's own ask about every selected cell to paint one."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyleOptionHeader

from betadesk.views import theme

_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


class ColumnHeader(QHeaderView):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setSectionsClickable(True)
        self.setStretchLastSection(True)
        self.setMinimumSectionSize(20)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        option = QStyleOptionHeader()
        self.initStyleOption(option)
        title = self.model().headerData(column, Qt.Orientation.Horizontal)
        option.rect, option.textAlignment = rect, Qt.AlignmentFlag.AlignCenter
        option.text = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, rect.width() - 4)
        self.style().drawControl(QStyle.ControlElement.CE_Header, option, painter, self)


class RowNumbers(QHeaderView):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)

    def sizeHint(self) -> QSize:
        # Qt's own asks the model about two hundred rows whenever one is added.
        return QSize(self.minimumWidth(), 0)

    def paintEvent(self, _: QPaintEvent) -> None:
        first, height, width = self.logicalIndexAt(0), self.defaultSectionSize(), self.width() - 5
        if first < 0:
            return
        tops = range(self.sectionViewportPosition(first), self.height(), height)
        with QPainter(self.viewport()) as painter:
            painter.setPen(theme.quiet_text(self.palette()))
            # The last row is the empty one for typing in.
            for number, top in zip(range(first + 1, self.count()), tops, strict=False):
                painter.drawText(0, top, width, height, _RIGHT, str(number))
