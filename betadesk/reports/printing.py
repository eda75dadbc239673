"""A report on a printer. Imported when it is first used."""

from PySide6.QtGui import QPainter
from PySide6.QtPrintSupport import QPrinter

from betadesk.refusal import Refusal
from betadesk.reports import paged
from betadesk.reports.blocks import Block

_FAILED = "The report could not be printed. Check the printer, or use File ▸ Save a Report and print the PDF."


def send(printer: QPrinter, blocks: list[Block]) -> None:
    painter = QPainter()
    if not painter.begin(printer):
        raise Refusal(_FAILED)
    try:
        paged.print_on(painter, printer, blocks)
    except BaseException:
        printer.abort()
        raise
    finally:
        has_ended = painter.end()
    if not has_ended or printer.printerState() in (QPrinter.PrinterState.Error, QPrinter.PrinterState.Aborted):
        raise Refusal(_FAILED)
