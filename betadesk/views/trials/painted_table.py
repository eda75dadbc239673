"""How the table looks."""

from functools import partial

from PySide6.QtCore import QAbstractItemModel, QEvent, QRect, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QTableView

from betadesk.study.sheet import Sheet
from betadesk.study.study import Study
from betadesk.views import theme
from betadesk.views.trials.headers import ColumnHeader, RowNumbers

_PADDING, _TICK_WIDTH = 4, 24
# In digits.
_ENTRY_WIDTH, _WIDEST = 10, 20
_LEAST_WIDTHS = {"number": 5, "text": 7, "date": 10}
_ROWS_MEASURED = 8
_LONGEST_SHOWN = 200
# The styles' own scroll bars take as long to paint as the whole table.
_FLAT_SCROLL_BAR = """
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 12px; }
QScrollBar:horizontal { height: 12px; }
QScrollBar::handle { background: rgba(128, 128, 128, 170); margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
"""


class PaintedTable(QTableView):
    """Paints from the sheet. Qt's own painting asks the model seven questions a cell, which alone would take longer
    than all the rest of adding a trial."""

    def __init__(self, model: QAbstractItemModel) -> None:
        super().__init__()
        self.sheet = Sheet(Study())
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setStyleSheet(_FLAT_SCROLL_BAR)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalHeader(ColumnHeader())
        self.setVerticalHeader(RowNumbers(lambda row: self.sheet.table_row(row) + 1))
        self.setModel(model)
        self.fit_columns()
        model.headerDataChanged.connect(self.fit_columns)
        model.dataChanged.connect(self._fit_row_numbers)

    def _fit_row_numbers(self) -> None:
        width = self.fontMetrics().horizontalAdvance(str(max(len(self.sheet), 10))) + 10
        if width != self.verticalHeader().maximumWidth():
            self.verticalHeader().setFixedWidth(width)
            self.updateGeometries()
        self.verticalHeader().viewport().update()

    def fit_columns(self) -> None:
        sheet = self.sheet
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.setColumnWidth(0, _TICK_WIDTH)
        rows = {*range(min(len(sheet), _ROWS_MEASURED)), len(sheet) - 1} - {-1}
        lines = [sheet.line(row).texts for row in rows]
        for place in range(1, len(sheet.columns)):
            is_last = place == len(sheet.columns) - 1
            least = _ENTRY_WIDTH if place == sheet.entry else 2 if is_last else _LEAST_WIDTHS[sheet.kind(place)]
            # A note would make the table scroll sideways, for the sake of a few rows.
            longest = "" if sheet.is_note(place) else max((line[place] for line in lines), key=len, default="")
            self.setColumnHidden(place, sheet.is_hidden(place))
            self.setColumnWidth(place, self._width("0" * least, sheet.heading(place), longest))
        self._fit_row_numbers()

    def _width(self, *texts: str) -> int:
        return max(self.fontMetrics().horizontalAdvance(text[:_WIDEST]) for text in texts) + 2 * _PADDING + 1

    def least_width(self, has_groups: bool) -> int:
        """For the columns of a new study, or a little more, with a scroll bar."""
        texts = (
            "0" * (_ENTRY_WIDTH + 2),
            "Successes",
            "Out of",
            "Note",
            *(["0" * _LEAST_WIDTHS["text"]] if has_groups else []),
        )
        edges = self.verticalHeader().maximumWidth() + self.verticalScrollBar().sizeHint().width()
        usual = _TICK_WIDTH + sum(map(self._width, texts))
        own = sum(map(self.columnWidth, range(len(self.sheet.columns) - 1))) + self._width("Note")
        return min(max(own, usual), round(1.2 * usual)) + edges + 2 * self.frameWidth()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.fit_columns()

    def paintEvent(self, _event: QPaintEvent) -> None:
        palette, area = self.palette(), self.viewport().rect()
        first, height = max(self.rowAt(0), 0), self.verticalHeader().defaultSectionSize()
        top = self.rowViewportPosition(first)
        tops = dict(zip(range(first, len(self.sheet) + 1), range(top, area.height(), height), strict=False))
        last = self.columnAt(area.right())
        places = range(max(self.columnAt(0), 0), len(self.sheet.columns) if last < 0 else last + 1)
        spans = {at: (self.columnViewportPosition(at), width) for at in places if (width := self.columnWidth(at))}
        rule = theme.mixed(palette.base().color(), palette.text().color(), 0.14)
        with QPainter(self.viewport()) as painter:
            for row_top in tops.values():
                painter.fillRect(0, row_top + height - 1, area.width(), 1, rule)
            for left, width in spans.values():
                painter.fillRect(left + width - 1, 0, 1, top + len(tops) * height, rule)
            self._paint_cells(painter, tops, spans, height)
            for selected in self.selectionModel().selection().toList():
                corner = self.model().index(selected.bottom(), selected.right())
                cells = self.visualRect(selected.topLeft()).united(self.visualRect(corner))
                painter.fillRect(cells.intersected(area), theme.tint(palette.highlight().color(), 60))
            if self.hasFocus() and self.currentIndex().isValid():
                painter.setPen(QPen(theme.focus_colour(palette), 2))
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(1, 1, -1, -1))

    def _paint_cells(
        self, painter: QPainter, tops: dict[int, int], spans: dict[int, tuple[int, int]], height: int
    ) -> None:
        sheet, metrics = self.sheet, self.fontMetrics()
        plain, quiet = self.palette().text().color(), theme.quiet_text(self.palette())
        baseline = (height - metrics.height()) // 2 + metrics.ascent()
        tick, flags = QStyleOptionViewItem(), QStyle.StateFlag
        tick.initFrom(self)
        tick.palette = theme.for_ticks(self.palette())
        states = flags.State_Enabled | flags.State_Off, flags.State_Enabled | flags.State_On
        draw_tick = partial(self.style().drawPrimitive, QStyle.PrimitiveElement.PE_IndicatorItemViewItemCheck)
        fitted: dict[tuple[int, str], tuple[int, str]] = {}
        for row, top in tops.items():
            line = sheet.line(row, spans) if row < len(sheet) else None
            painter.setPen(plain if line and line.counts else quiet)
            for place, text in zip(spans, line.texts if line else [""] * len(spans), strict=True):
                if text := text or sheet.hint(line, place):
                    if (place, text) not in fitted:
                        fitted[place, text] = self._fitted(place, text, *spans[place])
                    left, shown = fitted[place, text]
                    painter.drawText(left, top + baseline, shown)
            if line and 0 in spans:
                tick.rect, tick.state = QRect(spans[0][0] + 5, top + (height - 15) // 2, 14, 14), states[line.is_ticked]
                draw_tick(tick, painter, self)

    def _fitted(self, place: int, text: str, left: int, width: int) -> tuple[int, str]:
        """Where the text starts, and as much of it as there is room for."""
        metrics, room, text = self.fontMetrics(), width - 2 * _PADDING, " ".join(text[:_LONGEST_SHOWN].split())
        is_number, needed = self.sheet.kind(place) == "number", metrics.horizontalAdvance(text)
        if needed <= room:
            return left + _PADDING + (room - needed if is_number else 0), text
        if is_number and len(text) <= _WIDEST:
            # A number with digits cut off would be a different number.
            QTimer.singleShot(
                0, self, lambda: self.setColumnWidth(place, max(self._width(text), self.columnWidth(place)))
            )
        return left + _PADDING, metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
