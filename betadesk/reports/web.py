"""HTML: one self-contained page, in the subset that Qt can also show."""

from base64 import b64encode
from collections.abc import Callable
from html import escape

from betadesk.findings.cells import Cell, Value, text_of
from betadesk.findings.finding import Row, Table
from betadesk.questions.write_up.runs import Italic
from betadesk.reports.blocks import Block, Heading, Paragraph, Picture, title_in
from betadesk.reports.paper import ACCENT, HAIRLINE, QUIET

_STYLE = f"""
body {{ color: #000; background: #fff; }}
h1, h2 {{ color: {ACCENT}; margin-bottom: 4px; }}
h1 {{ font-size: x-large; }}
h2 {{ font-size: large; margin-top: 22px; }}
p {{ margin-top: 6px; margin-bottom: 6px; }}
th, td {{ padding: 3px 8px; }}
td {{ border-bottom: 1px solid {HAIRLINE}; }}
th {{ border-top: 1px solid #000; border-bottom: 1px solid #000; }}
.byline, .caption {{ color: {QUIET}; }}
.lead {{ font-size: large; font-weight: bold; }}
.label {{ font-weight: bold; margin-top: 14px; }}
.methods {{ margin-top: 14px; }}
"""
_FOR_A_BROWSER = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em; }
body { overflow-wrap: break-word; }
h1 { font-size: 1.9em; line-height: 1.2; }
h2 { font-size: 1.25em; margin-top: 1.6em; }
table { border-collapse: collapse; border-bottom: 1px solid #000; font-variant-numeric: tabular-nums; }
table, .byline, .caption, .label, .methods, .reference { font-size: 0.875em; }
.reference { margin-left: 2em; text-indent: -2em; }
img { max-width: 100%; }
h1, h2, .lead, .verdict, .label, .figure { break-after: avoid; }
tr { break-inside: avoid; }
@media print { body { font-size: 10pt; margin: 0; max-width: none; } }
"""
_PICTURE_WIDTH = 610
# Excel and LibreOffice read a pasted cell with these formats as text, even if it looks like a formula or a date.
_AS_TEXT = """ style='mso-number-format:"\\@"' sdnum="1033;0;@\""""


def page(blocks: list[Block]) -> str:
    def embedded(picture: Picture) -> str:
        return f'width="{_PICTURE_WIDTH}" src="data:image/png;base64,{b64encode(picture.png).decode()}"'

    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title_in(blocks))}</title><style>{_STYLE}{_FOR_A_BROWSER}</style>"
    )
    return f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>\n{_body(blocks, embedded)}\n</body></html>\n'


def preview(blocks: list[Block], source: Callable[[Picture], str]) -> str:
    """`source` gives the attributes by which the window finds a picture."""
    return f"<html><head><style>{_STYLE}</style></head><body>{_body(blocks, source)}</body></html>"


def rich_text(paragraphs: list[Paragraph]) -> str:
    """With no look of its own, so that it takes that of the document which it is pasted into."""
    return f'<html><head><meta charset="utf-8"></head><body>{_body([*paragraphs], lambda _: "")}</body></html>'


def _body(blocks: list[Block], source: Callable[[Picture], str]) -> str:
    return "\n".join(_element(block, source) for block in blocks)


def table(content: Table, attributes: str = "") -> str:
    def row(cells: Row, tag: str) -> str:
        shown = (_cell(cell, tag, column < content.text_columns) for column, cell in enumerate(cells))
        return f"<tr>{''.join(shown)}</tr>"

    headings = f"<thead>{row(content.headings, 'th')}</thead>" if any(content.headings) else ""
    rows = "".join(row(cells, "td") for cells in content.rows)
    return f'<table cellspacing="0"{attributes}>{headings}{rows}</table>'


def _cell(cell: Cell, tag: str, is_left: bool) -> str:
    """Excel takes a number from `x:num` and LibreOffice from `sdval`, whatever their decimal mark."""
    number = cell.number() if isinstance(cell, Value) else None
    kind = _AS_TEXT if number is None else f' x:num="{number!r}" sdval="{number!r}"'
    return f'<{tag} align="{"left" if is_left else "right"}"{kind}>{escape(text_of(cell))}</{tag}>'


def for_pasting(content: Table) -> str:
    excel = 'xmlns:x="urn:schemas-microsoft-com:office:excel"'
    return f'<html {excel}><head><meta charset="utf-8"></head><body>{table(content)}</body></html>'


def _element(block: Block, source: Callable[[Picture], str]) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Paragraph(runs, style):
            text = "".join(f"<i>{escape(run)}</i>" if isinstance(run, Italic) else escape(run) for run in runs)
            tag = "div" if style == "byline" else "p"
            return f'<{tag} class="{style}">{text}</{tag}>'
        case Picture():
            return f'<p class="figure" align="center"><img alt="{escape(block.description)}" {source(block)}></p>'
        case _:
            return table(block, ' width="100%"')
