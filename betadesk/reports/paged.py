"""PDF, and paper."""

from collections.abc import Iterator

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPagedPaintDevice, QPainter, QPdfWriter

from betadesk import __version__
from betadesk.core import progress
from betadesk.files.characters import fit_for_xml
from betadesk.findings.finding import Table
from betadesk.reports import paper
from betadesk.reports.blocks import Block, kept_with_next, length, title_in
from betadesk.reports.typesetting import PER_POINT, Strip, font_of, strips
from betadesk.views.plot.still import written

_MARGIN = paper.MARGIN * PER_POINT
_REDUCTIONS, _LONGEST_REDUCED = (0.95, 0.9), 200
Page = list[tuple[QRectF, Strip]]


def print_on(painter: QPainter, device: QPagedPaintDevice, blocks: list[Block]) -> None:
    scale, wanted = device.logicalDpiY() / (72 * PER_POINT), device.pageRanges()
    room = QSizeF(device.width(), device.height()) / scale - QSizeF(2 * _MARGIN, 2 * _MARGIN)
    reduction, is_first = _reduction(blocks, room), True
    for number, page in enumerate(pages(blocks, room / reduction), start=1):
        if not (wanted.isEmpty() or wanted.contains(number)):
            continue
        if not (is_first or device.newPage()):
            return
        is_first = False
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(scale, scale)
        painter.translate(_MARGIN, _MARGIN)
        _paint_foot(painter, QRectF(0, room.height(), room.width(), _MARGIN / 2), title_in(blocks), number)
        painter.scale(reduction, reduction)
        for place, strip in page:
            painter.translate(place.topLeft())
            strip.paint(painter, place.height())
            painter.translate(-place.topLeft())
        painter.restore()


def _reduction(blocks: list[Block], room: QSizeF) -> float:
    """A short report is set a little smaller if that saves it a page."""
    if length(blocks) > _LONGEST_REDUCED:
        return 1
    with progress.stage(0, 0):
        return min((1, *_REDUCTIONS), key=lambda each: sum(1 for _ in pages(blocks, room / each)))


def pdf(blocks: list[Block], like: QPagedPaintDevice | None = None) -> bytes:
    """With the paper and the pages that were chosen for the device `like`, if there is one."""

    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setPageSize(paper.local_size())
        if like:
            writer.setPageSize(like.pageLayout().pageSize())
            writer.setPageOrientation(like.pageLayout().orientation())
            writer.setPageRanges(like.pageRanges())
        writer.setPageMargins(QMarginsF())
        writer.setCreator(f"BetaDesk {__version__}")
        writer.setTitle(fit_for_xml(title_in(blocks)))
        with QPainter(writer) as painter:
            print_on(painter, writer, blocks)

    return written(write)


def pages(blocks: list[Block], room: QSizeF) -> Iterator[Page]:
    """Each is filled as far as it goes. A picture shrinks a little if that spares it the next page."""
    page: Page = []
    for run in _unbroken(blocks, room):
        free = room.height() - (page[-1][0].bottom() if page else 0)
        need, give = sum(each.above + each.height for each in run), sum(each.give for each in run)
        if page and need - give > free and need - give <= room.height():
            yield page
            page, free = [], room.height()
        squeeze = min(max(need - free, 0) / give, 1) if give else 0
        for strip in run:
            height = strip.height - squeeze * strip.give
            if page and page[-1][0].bottom() + strip.above + height > room.height() + 1:
                yield page
                page = []
            if not page and strip.heading:
                page.append((QRectF(0, 0, room.width(), strip.heading.height), strip.heading))
            top = page[-1][0].bottom() + strip.above if page else 0
            page.append((QRectF(0, top, room.width(), height), strip))
    yield page


def _unbroken(blocks: list[Block], room: QSizeF) -> Iterator[list[Strip]]:
    """The strips, in runs that belong on one page."""
    kept, total, done = kept_with_next(blocks), length(blocks), 0
    run: list[Strip] = []
    for index, block in enumerate(blocks):
        for row, strip in enumerate(strips(block, room, index in kept)):
            progress.tell((done + (row if isinstance(block, Table) else 0)) / total)
            run.append(strip)
            if not strip.keeps_next:
                yield run
                run = []
        done += length([block])
    yield run


def _paint_foot(painter: QPainter, foot: QRectF, title: str, number: int) -> None:
    painter.setFont(font := font_of(78))
    painter.setPen(QColor(paper.QUIET))
    name = " ".join(fit_for_xml(title).split())
    name = QFontMetricsF(font).elidedText(name, Qt.TextElideMode.ElideRight, 0.8 * foot.width())
    for text, side in ((name, Qt.AlignmentFlag.AlignLeft), (str(number), Qt.AlignmentFlag.AlignRight)):
        painter.drawText(foot, side | Qt.AlignmentFlag.AlignBottom, text)
