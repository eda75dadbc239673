"""PDF, and paper."""

from PySide6.QtCore import QBuffer, QEventLoop, QLocale, QMarginsF
from PySide6.QtGui import QPagedPaintDevice, QPageSize, QPdfWriter, QTextDocument

from betadesk.reports import web
from betadesk.reports.content import Block
from betadesk.views.plot.still import written


def print_on(device: QPagedPaintDevice, blocks: list[Block]) -> None:
    """Qt adds the margins and the page numbers."""
    # The layout starts timers, and a Python thread has what they need only once it has made an event loop.
    QEventLoop()
    document = QTextDocument()
    document.setHtml(web.page(blocks, for_paper=True))
    document.print_(device)


def pdf(blocks: list[Block]) -> bytes:
    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        uses_letter = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        writer.setPageSize(QPageSize.PageSizeId.Letter if uses_letter else QPageSize.PageSizeId.A4)
        writer.setPageMargins(QMarginsF())
        writer.setCreator("BetaDesk")
        print_on(writer, blocks)

    return written(write)
