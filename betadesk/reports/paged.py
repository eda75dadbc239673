"""PDF, and paper."""

from collections.abc import Iterator

from msgspec.structs import replace
from PySide6.QtCore import QBuffer, QEventLoop, QLocale, QMarginsF, QRectF, Qt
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
    for number, (document, shown) in enumerate(_pages(blocks, device, body), start=1):
        if not (wanted.isEmpty() or wanted.contains(number)):
            continue
        if not (is_first or device.newPage()):
            return
        is_first = False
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


def _pages(blocks: list[Block], device: QPagedPaintDevice, body: QRectF) -> Iterator[tuple[QTextDocument, QRectF]]:
    """Each page, as a document and the part of it that the page shows."""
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
        count, height = document.pageCount(), body.height()
        end = count * height
        if isinstance(last, Table) and len(last.rows) > _ROWS_AT_ONCE:
            # The last page is not full, so its rows begin the next piece.
            rows, top = _first_row_reaching(document, end - height)
            if rows:
                end = min(top, end - height)
            waiting.insert(0, replace(last, rows=last.rows[rows or _ROWS_AT_ONCE :]))
        for start in (page * height for page in range(count)):
            if end - start > 1:
                yield document, QRectF(0, start, body.width(), min(height, end - start))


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


def _first_row_reaching(document: QTextDocument, depth: float) -> tuple[int, float]:
    """In the table that ends the document, the index and the top of the first row with text below `depth`."""
    table, layout = document.rootFrame().childFrames()[-1], document.documentLayout()
    assert isinstance(table, QTextTable)
    for row in range(_ROWS_AT_ONCE):
        cells = [table.cellAt(table.rows() - _ROWS_AT_ONCE + row, column) for column in range(table.columns())]
        if any(layout.blockBoundingRect(cell.lastCursorPosition().block()).bottom() > depth for cell in cells):
            return row, layout.blockBoundingRect(cells[0].firstCursorPosition().block()).top() - 1
    return _ROWS_AT_ONCE, depth
