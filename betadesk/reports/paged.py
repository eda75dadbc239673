"""PDF, and paper."""

from collections.abc import Iterator

from msgspec.structs import replace
from PySide6.QtCore import QBuffer, QEventLoop, QLocale, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QPagedPaintDevice,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
    QTextTable,
)

from betadesk.core import progress
from betadesk.findings.finding import Table
from betadesk.reports import web
from betadesk.reports.content import Block, Heading, length
from betadesk.views.plot.still import written

_MARGIN_INCHES = 2 / 2.54
# Qt lays out a document in one call, which holds up the window and cannot be cancelled. So it gets a few pages' worth.
_ROWS_AT_ONCE = 120


def print_on(painter: QPainter, device: QPagedPaintDevice, blocks: list[Block]) -> None:
    # The layout starts timers, and a Python thread has what they need only once it has made an event loop.
    QEventLoop()
    margin, wanted = _MARGIN_INCHES * device.logicalDpiY(), device.pageRanges()
    body = QRectF(0, 0, device.width(), device.height()).adjusted(margin, margin, -margin, -margin)
    foot = QRectF(body.left(), body.bottom(), body.width(), margin / 2)
    is_first = True
    for number, (document, page) in enumerate(_pages(blocks, device, body), start=1):
        if not (wanted.isEmpty() or wanted.contains(number)):
            continue
        if not (is_first or device.newPage()):
            return
        is_first = False
        shown = QRectF(QPointF(0, page * body.height()), body.size())
        painter.save()
        painter.translate(body.topLeft() - shown.topLeft())
        document.drawContents(painter, shown)
        painter.restore()
        painter.setFont(QFont(document.defaultFont().family(), 9))
        painter.drawText(foot, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, str(number))


def pdf(blocks: list[Block], like: QPagedPaintDevice | None = None) -> bytes:
    """With the paper and the pages that were chosen for the device `like`, if there is one."""

    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        uses_letter = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        writer.setPageSize(QPageSize.PageSizeId.Letter if uses_letter else QPageSize.PageSizeId.A4)
        if like:
            writer.setPageSize(like.pageLayout().pageSize())
            writer.setPageOrientation(like.pageLayout().orientation())
            writer.setPageRanges(like.pageRanges())
        writer.setPageMargins(QMarginsF())
        writer.setCreator("BetaDesk")
        with QPainter(writer) as painter:
            print_on(painter, writer, blocks)

    return written(write)


def _pages(blocks: list[Block], device: QPagedPaintDevice, body: QRectF) -> Iterator[tuple[QTextDocument, int]]:
    """Each page, as a document and the page's index in it."""
    waiting = list(blocks)
    while waiting:
        progress.tell(1 - length(waiting) / length(blocks))
        piece = _take_piece(waiting)
        last = piece[-1]
        if isinstance(last, Table):
            piece[-1] = replace(last, rows=last.rows[:_ROWS_AT_ONCE])
        document = QTextDocument()
        document.setDocumentMargin(0)
        document.documentLayout().setPaintDevice(device)
        document.setHtml(web.page(piece, for_paper=True))
        document.setPageSize(body.size())
        count = document.pageCount()
        if isinstance(last, Table) and len(last.rows) > _ROWS_AT_ONCE:
            # The last page is not full, so its rows begin the next piece.
            if rows := _rows_before_the_last_page(document):
                count -= 1
            waiting.insert(0, replace(last, rows=last.rows[rows or _ROWS_AT_ONCE :]))
        yield from ((document, page) for page in range(count))


def _take_piece(waiting: list[Block]) -> list[Block]:
    """Up to the next block that starts a page, or the first table that is too long to lay out at once."""
    piece: list[Block] = []
    while waiting:
        block = waiting[0]
        if isinstance(block, Heading) and block.on_new_page:
            if piece:
                break
            block = block._replace(on_new_page=False)
        piece.append(block)
        del waiting[0]
        if isinstance(block, Table) and len(block.rows) > _ROWS_AT_ONCE:
            break
    return piece


def _rows_before_the_last_page(document: QTextDocument) -> int:
    """How many rows of the table that ends the document are wholly on earlier pages."""
    table, layout = document.rootFrame().childFrames()[-1], document.documentLayout()
    assert isinstance(table, QTextTable)
    top = (document.pageCount() - 1) * document.pageSize().height()
    for row in range(_ROWS_AT_ONCE):
        cells = (table.cellAt(table.rows() - _ROWS_AT_ONCE + row, column) for column in range(table.columns()))
        if any(layout.blockBoundingRect(cell.lastCursorPosition().block()).bottom() > top for cell in cells):
            return row
    return _ROWS_AT_ONCE
