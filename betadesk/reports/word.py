"""Word documents."""

import io
import re

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches, Pt

from betadesk.findings.finding import Table
from betadesk.reports.content import Block, Heading, Paragraph, Picture

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def document(blocks: list[Block]) -> bytes:
    word = docx.Document()
    word.core_properties.author, word.core_properties.comments = "", "Made with BetaDesk"
    for block in blocks:
        match block:
            case Heading(text, level, on_new_page):
                word.add_heading(_clean(text), level - 1).paragraph_format.page_break_before = on_new_page
            case Paragraph(text, is_small):
                word.add_paragraph().add_run(_clean(text)).font.size = Pt(9) if is_small else None
            case Picture(_, description, png):
                # python-docx has no public way to give a picture its alternative text.
                word.add_picture(io.BytesIO(png), width=Inches(6))._inline.docPr.set("descr", _clean(description))
            case _:
                _add_table(word, block)
    saved = io.BytesIO()
    word.save(saved)
    return saved.getvalue()


def _add_table(word: Document, content: Table) -> None:
    has_headings = any(content.headings)
    table = word.add_table(0, len(content.headings), style="Table Grid")
    for texts in (content.headings,) * has_headings + content.rows:
        for column, (cell, text) in enumerate(zip(table.add_row().cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            run = paragraph.add_run(_clean(text))
            run.font.size, run.bold = Pt(9), texts is content.headings
            if column >= content.text_columns:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
