"""Blocks as strips: the lines, rows and pictures between which a page may end.

Lengths and fonts are in tenths of a point, so that no screen's or printer's resolution enters the layout.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QTextLayout, QTextOption

from betadesk.files.characters import fit_for_xml
from betadesk.findings.finding import Table
from betadesk.questions.write_up.runs import Bold, Italic, Runs
from betadesk.reports import paper
from betadesk.reports.blocks import Block, Heading, Paragraph, Picture

PER_POINT = 10
_LEADING, _CELL_PADDING, _ROW_PADDING = 1.38, 50, 24
_TABLE_SIZES = 85, 78, 70
_LEAST_PICTURE, _LEAST_PART = 0.7, 0.88


class Look(NamedTuple):
    size: int
    above: int
    is_bold: bool = False
    colour: str = "#000000"


_HEADINGS = {1: Look(200, 0, True, paper.ACCENT), 2: Look(125, 160, True, paper.ACCENT)}
_LOOKS = {
    "body": Look(98, 70),
    "byline": Look(85, 20, colour=paper.QUIET),
    "lead": Look(115, 55),
    "verdict": Look(98, 15),
    "caption": Look(82, 25, colour=paper.QUIET),
    "label": Look(85, 110, True),
    "methods": Look(85, 100),
    "reference": Look(85, 35),
}


class Strip(NamedTuple):
    """`paint` draws it at the origin, at the height that it is given, which is never less than `height - give`.

    The space `above` is dropped at the top of a page. There, a row of a table gets its `heading` again.
    """

    height: float
    paint: Callable[[QPainter, float], None]
    above: float = 0
    keeps_next: bool = False
    give: float = 0
    heading: "Strip | None" = None


def font_of(size: int, is_bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(size)
    font.setBold(is_bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def strips(block: Block, room: QSizeF, keeps_next: bool) -> Iterator[Strip]:
    match block:
        case Heading(text, level):
            yield from _lines((text,), _HEADINGS[level], room.width(), keeps_next)
        case Paragraph(runs, style):
            yield from _lines(runs, _LOOKS[style], room.width(), keeps_next)
        case Picture():
            yield _picture(block, room)
        case _:
            yield from _rows(block, room)


def _laid_out(runs: Runs, font: QFont, width: float, is_left: bool = True) -> QTextLayout:
    texts = [fit_for_xml(run).replace("\n", " ") for run in runs]
    layout, option = QTextLayout("".join(texts), font), QTextOption()
    option.setAlignment(Qt.AlignmentFlag.AlignLeft if is_left else Qt.AlignmentFlag.AlignRight)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    start, stretches = 0, []
    for run, text in zip(runs, texts, strict=True):
        # Qt counts in UTF-16.
        size = len(text.encode("utf-16-le")) // 2
        if isinstance(run, Italic | Bold):
            stretches.append(stretch := QTextLayout.FormatRange())
            stretch.start, stretch.length = start, size
            stretch.format.setFontItalic(isinstance(run, Italic))
            stretch.format.setFontWeight(QFont.Weight.Bold if isinstance(run, Bold) else font.weight())
        start += size
    layout.setFormats(stretches)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()
    return layout


def _lines(runs: Runs, look: Look, width: float, keeps_next: bool) -> Iterator[Strip]:
    """Neither the first nor the last line of a paragraph stands alone on a page."""

    def paint(index: int, painter: QPainter, _: float) -> None:
        painter.setPen(QColor(look.colour))
        layout.lineAt(index).draw(painter, QPointF())

    layout = _laid_out(runs, font_of(look.size, look.is_bold), width)
    last = layout.lineCount() - 1
    for index in range(last + 1):
        is_held = keeps_next or (index < last and index in (0, last - 1))
        yield Strip(look.size * _LEADING, partial(paint, index), 0 if index else look.above, is_held)


def _picture(picture: Picture, room: QSizeF) -> Strip:
    """The parts of a long list hardly shrink, so that they stay alike."""

    def paint(painter: QPainter, height: float) -> None:
        width = height * image.width() / image.height()
        painter.drawImage(QRectF((room.width() - width) / 2, 0, width, height), image)

    # Left to guess the format, Qt connects signals, which off the window's thread can deadlock with it.
    image = QImage.fromData(picture.png, "PNG")  # type: ignore[arg-type]  # the stub wants bytes
    least = _LEAST_PART if picture.choices.y.scale == "names" else _LEAST_PICTURE
    most = QSizeF(min(paper.PICTURE_WIDTH * PER_POINT, room.width()), 0.72 * room.height())
    height = QSizeF(image.size()).scaled(most, Qt.AspectRatioMode.KeepAspectRatio).height()
    return Strip(height, paint, above=60, keeps_next=True, give=(1 - least) * height)


def _column_widths(table: Table, texts: Sequence[Sequence[str]], room: float) -> tuple[int, list[float]]:
    """The size of type too. Headings wrap first, then the type shrinks, and then the widest columns wrap."""
    columns = zip(*texts, strict=True) if texts else [() for _ in table.headings]
    longest = [sorted(column, key=len)[-20:] for column in columns]
    for size in _TABLE_SIZES:
        plain, bold = (QFontMetricsF(font_of(size, is_bold)).horizontalAdvance for is_bold in (False, True))
        needs = [
            max([*map(plain, column), *map(bold, heading.split()), 0]) + 2 * _CELL_PADDING + 4
            for column, heading in zip(longest, table.headings, strict=True)
        ]
        if sum(needs) <= room:
            wishes = [max(bold(h) + 2 * _CELL_PADDING + 4 - n, 0) for h, n in zip(table.headings, needs, strict=True)]
            granted = min((room - sum(needs)) / (sum(wishes) or 1), 1)
            widths = [need + granted * wish for need, wish in zip(needs, wishes, strict=True)]
            return size, [width * room / sum(widths) for width in widths]
    left = room
    for done, need in enumerate(sorted(needs)):
        widest = left / (len(needs) - done)
        if need > widest:
            break
        left -= need
    return size, [min(need, widest) for need in needs]


def _rows(table: Table, room: QSizeF) -> Iterator[Strip]:
    def row(cells: Sequence[str], font: QFont, is_ruled: bool, is_heading: bool = False) -> Strip:
        def paint(painter: QPainter, height: float) -> None:
            painter.setPen(QColor("#000000"))
            for column, layout in enumerate(layouts):
                for index in range(min(layout.lineCount(), lines)):
                    corner = QPointF(sum(widths[:column]) + _CELL_PADDING, _ROW_PADDING + index * step)
                    layout.lineAt(index).draw(painter, corner)
            colour, weight = ("#000000", 7) if is_ruled else (paper.HAIRLINE, 3)
            for top in (0, height) if is_heading else (height,):
                painter.fillRect(QRectF(0, top - weight / 2, room.width(), weight), QColor(colour))

        layouts = [
            _laid_out((text,), font, width - 2 * _CELL_PADDING, column < table.text_columns)
            for column, (text, width) in enumerate(zip(cells, widths, strict=True))
        ]
        # A row cannot be parted, so one that would not fit on a page is cut short.
        lines = min(max(layout.lineCount() for layout in layouts), int(0.45 * room.height() / step))
        return Strip(lines * step + 2 * _ROW_PADDING, paint)

    texts = table.texts()
    size, widths = _column_widths(table, texts, room.width())
    step, plain, heading = size * 1.25, font_of(size), None
    if any(table.headings):
        heading = row(table.headings, font_of(size, is_bold=True), is_ruled=True, is_heading=True)
        yield heading._replace(above=60, keeps_next=True)
    last = len(texts) - 1
    for index, cells in enumerate(texts):
        is_held = index < last and (index < 2 or index >= last - 2 or last < paper.MOST_UNBROKEN_ROWS)
        yield row(cells, plain, is_ruled=index == last)._replace(keeps_next=is_held, heading=heading)
