"""A lesson on paper: its steps, questions with room to write, and their key as a document apart."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QBuffer, QMarginsF, QRectF
from PySide6.QtGui import QFont, QPageLayout, QPainter, QPdfWriter, QTextDocument

from betadesk.findings.figure import Figure
from betadesk.findings.finding import Table
from betadesk.findings.formulas import typeset
from betadesk.questions.lessons.lesson import Exercise, Lesson, study_for
from betadesk.reports import paper
from betadesk.study.analysis import analyse
from betadesk.study.figure_choices import FigureChoices
from betadesk.views.plot import still

_DPI, _TEXT_PIXELS, _GAP, _LINE, _ANSWER_LINES = 96, 13, 12, 26, 3
_FIGURE = FigureChoices(width=16, height=5.2, text_size=7.5, is_black_and_white=True)
_TALL_FIGURE, _MANY_MARKS = replace(_FIGURE, height=8.5), 20
# A figure shrinks to this share of its height, if that spares it the next page.
_LEAST_FIGURE = 0.8


class _Block(NamedTuple):
    """It is never split between pages."""

    html: str
    figure: Figure | None = None
    lines: int = 0


def _table(table: Table) -> str:
    rows = (
        "".join(f'<td align="{"right" if at else "left"}">{escape(text)}</td>' for at, text in enumerate(row))
        for row in (table.headings, *table.texts())
    )
    return f'<table border="1" cellpadding="3" style="border-collapse: collapse"><tr>{"<tr>".join(rows)}</table>'


def _sheet(lesson: Lesson) -> Iterator[_Block]:
    title, exercises = escape(lesson.title), list(enumerate(lesson.exercises(), start=1))
    yield _Block(f"<h2>{title}</h2><p>Name: {'_' * 40}</p>")
    scene = None
    for number, step in enumerate(lesson.steps, start=1):
        slide = step.show(analyse(study_for(step.scene)))
        html = f"<p><b>Step {number}: {escape(slide.number)} {escape(slide.words)}</b><br>{escape(slide.text)}</p>"
        # A table that has workings is the data itself.
        html += _table(slide.table) if slide.workings and step.scene != scene else ""
        yield _Block(html + typeset(slide.formula), slide.figure)
        scene = step.scene
    for number, exercise in exercises:
        yield _Block(_question(number, exercise), lines=_ANSWER_LINES)


def _key(lesson: Lesson) -> Iterator[_Block]:
    yield _Block(f"<h2>Key: {escape(lesson.title)}</h2>")
    for number, exercise in enumerate(lesson.exercises(), start=1):
        yield _Block(f"{_question(number, exercise)}<p><b>Answer.</b> {escape(exercise.answer)}</p>")


def _question(number: int, exercise: Exercise) -> str:
    return f"<p><b>Question {number}.</b> {escape(exercise.question)}</p>"


def pdf(lesson: Lesson, is_key: bool = False) -> bytes:
    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setResolution(_DPI)
        writer.setTitle(lesson.title)
        writer.setPageSize(paper.local_size())
        writer.setPageMargins(QMarginsF(20, 15, 20, 15), QPageLayout.Unit.Millimeter)
        with QPainter(writer) as painter:
            top = 0.0
            for block in (_key if is_key else _sheet)(lesson):
                top = _place(painter, writer, block, top) + _GAP

    return still.written(write)


def _place(painter: QPainter, writer: QPdfWriter, block: _Block, top: float) -> float:
    """Gives the height on the page at which it ends."""
    width, font, text = writer.width(), QFont(), QTextDocument()
    font.setPixelSize(_TEXT_PIXELS)
    text.documentLayout().setPaintDevice(writer)
    text.setDefaultFont(font)
    text.setDefaultStyleSheet("p, h2, td { color: #000 } p, h2 { margin: 0 0 5px 0 }")
    text.setHtml(block.html)
    text.setTextWidth(width)
    below = text.size().height()
    choices = _TALL_FIGURE if block.figure and len(block.figure.marks) > _MANY_MARKS else _FIGURE
    figure_height = width * choices.height / choices.width if block.figure else 0
    if _LEAST_FIGURE * figure_height < (free := int(writer.height() - top - below)) < figure_height:
        figure_height = free
    height = below + figure_height + block.lines * _LINE
    if top + height > writer.height():
        writer.newPage()
        top = 0
    painter.save()
    painter.translate(0, top)
    text.drawContents(painter)
    if block.figure:
        still.paint(painter, QRectF(0, below, width, figure_height), block.figure, None, choices)
    for line in range(1, block.lines + 1):
        painter.fillRect(QRectF(4, below + line * _LINE, width - 8, 0.5), "#888")
    painter.restore()
    return top + height
