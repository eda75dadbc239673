"""Word documents."""

import io
from collections.abc import Callable
from itertools import count

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches, Pt

from betadesk.core import progress
from betadesk.files.characters import fit_for_xml
from betadesk.findings.finding import Table
from betadesk.reports.content import Block, Heading, Paragraph, Picture, length


def document(blocks: list[Block]) -> bytes:
    def advance() -> None:
        progress.tell(min(next(steps) / total, 1))

    steps, total = count(), length(blocks)
    word = docx.Document()
    word.core_properties.author, word.core_properties.comments = "", "Made with BetaDesk"
    for block in blocks:
        advance()
        match block:
            case Heading(text, level, on_new_page):
                word.add_heading(fit_for_xml(text), level - 1).paragraph_format.page_break_before = on_new_page
            case Paragraph(text, is_small):
                word.add_paragraph().add_run(fit_for_xml(text)).font.size = Pt(9) if is_small else None
            case Picture(_, description, png):
                # python-docx has no public way to give a picture its alternative text.
                word.add_picture(io.BytesIO(png), width=Inches(6))._inline.docPr.set("descr", fit_for_xml(description))
            case _:
                _add_table(word, block, advance)
    saved = io.BytesIO()
    word.save(saved)
    return saved.getvalue()


def _add_table(word: Document, content: Table, advance: Callable[[], None]) -> None:
    has_headings = any(content.headings)
    table = word.add_table(0, len(content.headings), style="Table Grid")
    for texts in (content.headings, *content.texts()) if has_headings else content.texts():
        advance()
        for column, (cell, text) in enumerate(zip(table.add_row().cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            run = paragraph.add_run(fit_for_xml(text))
            run.font.size, run.bold = Pt(9), texts is content.headings
            if column >= content.text_columns:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
