"""Word documents. Every look is a named style, so that a house style can be applied in Word."""

import io
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from heapq import nlargest
from itertools import count
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor

from betadesk import __version__
from betadesk.core import progress
from betadesk.files.characters import fit_for_xml
from betadesk.findings.finding import Table
from betadesk.questions.write_up.runs import Bold, Italic
from betadesk.reports import paper
from betadesk.reports.blocks import Block, Heading, Paragraph, Picture, kept_with_next, length, title_in

_STYLES = {
    "body": "Body Text",
    "byline": "Subtitle",
    "lead": "Result",
    "verdict": "Body Text",
    "caption": "Caption",
    "label": "Table Title",
    "methods": "Methods",
    "reference": "Bibliography",
}
_RUN_STYLES: dict[type[str], str] = {Italic: "Emphasis", Bold: "Strong"}
# The size of type, the space above and below, whether it is bold, and its colour.
_LOOKS = {
    "Title": (22, 0, 4, True, paper.ACCENT),
    "Subtitle": (9.5, 0, 4, False, paper.QUIET),
    "Heading 1": (13.5, 14, 4, True, paper.ACCENT),
    "Body Text": (10.5, 4, 4, False, "#000000"),
    "Result": (12.5, 0, 2, False, "#000000"),
    "Figure": (10.5, 0, 0, False, "#000000"),
    "Caption": (9, 2, 6, False, paper.QUIET),
    "Table Title": (9.5, 6, 3, True, "#000000"),
    "Table Text": (8.5, 1.5, 1.5, False, "#000000"),
    "Table Number": (8.5, 1.5, 1.5, False, "#000000"),
    "Methods": (9.5, 10, 6, False, "#000000"),
    "Bibliography": (9.5, 0, 3, False, "#000000"),
    "Footer": (8.5, 0, 0, False, paper.QUIET),
}
# In points. A letter is taken as wide as in the fonts that stand in where Calibri is missing.
_LETTER_WIDTH, _CELL_PADDING = 5.5, 4
_W = nsdecls("w")
_RULE = 'w:val="single" w:sz="6" w:color="000000"'
_PADDING = f'w:w="{20 * _CELL_PADDING}" w:type="dxa"'
_TABLE_STYLE = f"""<w:style {_W} w:type="table" w:customStyle="1" w:styleId="RuledTable">
<w:name w:val="Ruled Table"/><w:basedOn w:val="TableNormal"/><w:tblPr><w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/>
<w:insideH w:val="single" w:sz="2" w:color="{paper.HAIRLINE[1:]}"/></w:tblBorders>
<w:tblCellMar><w:left {_PADDING}/><w:right {_PADDING}/></w:tblCellMar></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr><w:tcPr><w:tcBorders><w:bottom {_RULE}/></w:tcBorders></w:tcPr>
</w:tblStylePr></w:style>"""
_PAGE_NUMBER = f'<w:fldSimple {_W} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
_BODY, _PLACE_OF_ROWS = "word/document.xml", b"<w:tr/>"
# In letters.
_WIDEST_COLUMN = 40
_Texts = tuple[str, ...]


def document(blocks: list[Block]) -> bytes:
    kept, tables = kept_with_next(blocks), []
    word, width = _blank(fit_for_xml(title_in(blocks)))
    for index, block in enumerate(blocks):
        progress.tell(0)
        match block:
            case Heading(text, level):
                word.add_heading(fit_for_xml(text), level - 1)
            case Paragraph(runs, style):
                added = word.add_paragraph(style=_STYLES[style])
                added.paragraph_format.keep_with_next = index in kept or None
                for run in runs:
                    added.add_run(fit_for_xml(run), _RUN_STYLES.get(type(run)))
            case Picture():
                _add_picture(word, block)
            case _:
                # Word would join two tables that touch.
                if isinstance(blocks[index - 1], Table):
                    word.add_paragraph(style="Table Text")
                tables.append(_add_table(word, block, width))
    return _with_rows(word, tables, length(blocks))


def _with_rows(word: Document, tables: list[Iterator[str]], total: int) -> bytes:
    """Rows go into the file as text, since freeing a tree of 10,000 of them would stall the window."""
    outline, whole, done = io.BytesIO(), io.BytesIO(), count()
    word.save(outline)
    with ZipFile(outline) as source, ZipFile(whole, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            if name != _BODY:
                target.writestr(name, source.read(name))
                continue
            with target.open(name, "w") as body:
                for before, rows in zip(source.read(name).split(_PLACE_OF_ROWS), (*tables, ()), strict=True):
                    body.write(before)
                    for row in rows:
                        progress.tell(next(done) / total)
                        body.write(row.encode())
    return whole.getvalue()


def _blank(title: str) -> tuple[Document, int]:
    """And the width of its text, in points."""
    word, size = docx.Document(), paper.local_size().sizePoints()
    about = word.core_properties
    about.title, about.author, about.comments = title[:255], "", f"Made with BetaDesk {__version__}"
    about.created = about.modified = datetime.now(UTC)
    page = word.sections[0]
    page.page_width, page.page_height = Pt(size.width()), Pt(size.height())
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Pt(paper.MARGIN)
    # python-docx has no public way to add a field or a table style.
    page.footer.paragraphs[0]._p.append(parse_xml(_PAGE_NUMBER))
    word.styles.element.append(parse_xml(_TABLE_STYLE))
    for name, (points, above, below, is_bold, colour) in _LOOKS.items():
        style = word.styles[name] if name in word.styles else word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.font.name, style.font.size, style.font.italic = "Calibri", Pt(points), False
        style.font.color.rgb = RGBColor.from_string(colour[1:])
        # Saying "not bold" would undo the table style's bold headings.
        style.font.bold = is_bold or None
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(above), Pt(below), 1.05
        spacing.widow_control = True
    for name in ("Table Number", "Footer"):
        word.styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    figure, reference = (word.styles[name].paragraph_format for name in ("Figure", "Bibliography"))
    figure.alignment, figure.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    reference.left_indent, reference.first_line_indent = Pt(18), Pt(-18)
    return word, size.width() - 2 * paper.MARGIN


def _add_picture(word: Document, picture: Picture) -> None:
    # Word cannot shrink a picture to fill a page, as the PDF does, so it starts smaller.
    width = Pt(0.9 * paper.PICTURE_WIDTH)
    shape = word.add_paragraph(style="Figure").add_run().add_picture(io.BytesIO(picture.png), width=width)
    # python-docx has no public way to give a picture its alternative text.
    shape._inline.docPr.set("descr", fit_for_xml(picture.description))


def _add_table(word: Document, content: Table, width: int) -> Iterator[str]:
    """It is left empty. Gives the XML of its rows."""
    texts = content.texts()
    widths = _column_widths(content.headings, texts, width)
    table = word.add_table(0, len(widths), style="Ruled Table")
    table.autofit = False
    for column, points in zip(table.columns, widths, strict=True):
        column.width = Pt(points)
    table._tbl.append(parse_xml(f"<w:tr {_W}/>"))
    return _rows(content, texts, [round(20 * points) for points in widths])


def _column_widths(headings: _Texts, texts: Sequence[_Texts], room: int) -> list[float]:
    """In points. Each column first gets room for its longest word, so that lines break only between words."""
    needs, wishes = [], []
    for at, heading in enumerate(headings):
        longest = nlargest(20, (row[at] for row in texts), key=len)
        words = [len(word) for text in (heading, *longest) for word in text.split()]
        need = min(max(words, default=0) + 1, _WIDEST_COLUMN)
        needs.append(need * _LETTER_WIDTH + 2 * _CELL_PADDING)
        wishes.append(min(max([need, len(heading) // 2, *map(len, longest)]), _WIDEST_COLUMN) - need)
    granted = min(max(room - sum(needs), 0) / (sum(wishes) or 1), _LETTER_WIDTH)
    widths = [need + granted * wish for need, wish in zip(needs, wishes, strict=True)]
    return [each * room / sum(widths) for each in widths]


def _rows(content: Table, texts: Sequence[_Texts], twips: list[int]) -> Iterator[str]:
    has_headings = any(content.headings)
    rows = (content.headings, *texts) if has_headings else texts
    for index, row in enumerate(rows):
        is_near_an_end = index < 3 or index >= len(rows) - 3 or len(texts) <= paper.MOST_UNBROKEN_ROWS
        is_held = is_near_an_end and index < len(rows) - 1
        cells = (_cell(text, twips[at], at < content.text_columns, is_held) for at, text in enumerate(row))
        repeats = "<w:tblHeader/>" if has_headings and not index else ""
        yield f"<w:tr><w:trPr><w:cantSplit/>{repeats}</w:trPr>{''.join(cells)}</w:tr>"


def _cell(text: str, twips: int, is_left: bool, keeps_next: bool) -> str:
    look = f'<w:pStyle w:val="{"TableText" if is_left else "TableNumber"}"/>{"<w:keepNext/>" if keeps_next else ""}'
    return (
        f'<w:tc><w:tcPr><w:tcW w:w="{twips}" w:type="dxa"/></w:tcPr><w:p><w:pPr>{look}</w:pPr>'
        f'<w:r><w:t xml:space="preserve">{escape(fit_for_xml(text))}</w:t></w:r></w:p></w:tc>'
    )
