"""HTML: one self-contained page, in the subset that Qt can also print."""

from base64 import b64encode
from html import escape

from betadesk.findings.cells import Cell, Value, text_of
from betadesk.findings.finding import Row, Table
from betadesk.reports.content import Block, Heading, Paragraph, Picture

_STYLE = """
body { font-family: sans-serif; font-size: 10pt; color: #000; background: #fff; }
table { border-collapse: collapse; margin-top: 6px; }
th, td { border-bottom: 1px solid #bbb; padding: 3px 9px; }
img { max-width: 100%; }
.small { font-size: 8.5pt; color: #444; }
"""
_COLUMN = "body { max-width: 46em; margin: 2em auto; }"
_PICTURE_WIDTH = 610
# Excel and LibreOffice read a pasted cell with these formats as text, even if it looks like a formula or a date.
_AS_TEXT = """ style='mso-number-format:"\\@"' sdnum="1033;0;@\""""


def page(blocks: list[Block], for_paper: bool = False) -> str:
    title = next((block.text for block in blocks if isinstance(block, Heading)), "")
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}{"" if for_paper else _COLUMN}</style>'
    body = "\n".join(map(_element, blocks))
    return f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'


def table(content: Table) -> str:
    def row(cells: Row, tag: str) -> str:
        shown = (_cell(cell, tag, column < content.text_columns) for column, cell in enumerate(cells))
        return f"<tr>{''.join(shown)}</tr>"

    headings = f"<thead>{row(content.headings, 'th')}</thead>" if any(content.headings) else ""
    return f'<table cellspacing="0">{headings}{"".join(row(cells, "td") for cells in content.rows)}</table>'


def _cell(cell: Cell, tag: str, is_left: bool) -> str:
    """Excel takes a number from `x:num` and LibreOffice from `sdval`, whatever their decimal mark."""
    number = cell.number() if isinstance(cell, Value) else None
    kind = _AS_TEXT if number is None else f' x:num="{number!r}" sdval="{number!r}"'
    return f'<{tag} align="{"left" if is_left else "right"}"{kind}>{escape(text_of(cell))}</{tag}>'


def for_pasting(content: Table) -> str:
    excel = 'xmlns:x="urn:schemas-microsoft-com:office:excel"'
    return f'<html {excel}><head><meta charset="utf-8"></head><body>{table(content)}</body></html>'


def _element(block: Block) -> str:
    match block:
        case Heading(text, level, on_new_page):
            style = ' style="page-break-before: always"' if on_new_page else ""
            return f"<h{level}{style}>{escape(text)}</h{level}>"
        case Paragraph(text, is_small):
            return f'<p class="small">{escape(text)}</p>' if is_small else f"<p>{escape(text)}</p>"
        case Picture(_, description, png):
            source = f"data:image/png;base64,{b64encode(png).decode()}"
            return f'<p><img width="{_PICTURE_WIDTH}" alt="{escape(description)}" src="{source}"></p>'
        case _:
            return table(block)
