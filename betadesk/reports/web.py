"""HTML: one self-contained page, in the subset that Qt can also show."""

from base64 import b64encode
from collections.abc import Callable
from html import escape

from betadesk.findings.cells import Cell, Value, text_of
from betadesk.findings.finding import Row, Table
from betadesk.questions.write_up.runs import Bold, Italic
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
.lead {{ font-size: large; }}
.label {{ font-weight: bold; margin-top: 14px; }}
.methods {{ margin-top: 14px; }}
"""
_FOR_A_BROWSER = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em; }
body { overflow-wrap: break-word; }
h1 { font-size: 1.9em; line-height: 1.2; }
h2 { font-size: 1.25em; margin-top: 1.6em; }
table { width: 100%; margin-bottom: 1em; border-collapse: collapse; }
table { border-bottom: 1px solid #000; font-variant-numeric: tabular-nums; }
table, .byline, .caption, .label, .methods, .reference { font-size: 0.875em; }
.reference { margin-left: 2em; text-indent: -2em; }
img { max-width: 100%; }
h1, h2, .lead, .verdict, .label, .figure { break-after: avoid; }
tr { break-inside: avoid; }
@media print { body { font-size: 10pt; margin: 0; max-width: none; } }
"""
_PICTURE_WIDTH = 610
_RUN_FORMS: dict[type[str], str] = {Italic: "<i>{}</i>", Bold: "<b>{}</b>"}
# Excel and LibreOffice read a pasted cell with these formats as text, even if it looks like a formula or a date.
_AS_TEXT = """ style='mso-number-format:"\\@"' sdnum="1033;0;@\""""


def page(blocks: list[Block]) -> str:
    def element(block: Block) -> str:
        if isinstance(block, Picture):
            source = f"data:image/png;base64,{b64encode(block.png).decode()}"
            return _picture(block, f'width="{_PICTURE_WIDTH}" src="{source}"')
        return _table(block, _for_spreadsheets) if isinstance(block, Table) else _text(block)

    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title_in(blocks))}</title><style>{_STYLE}{_FOR_A_BROWSER}</style>"
    )
    body = "\n".join(map(element, blocks))
    return f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'


def preview(blocks: list[Block], address: Callable[[Picture], str]) -> str:
    """For the window, which finds a picture by its `address`."""

    def element(block: Block) -> str:
        if isinstance(block, Picture):
            return _picture(block, f'src="{address(block)}"')
        # Qt draws no rule under a cell with a style that it cannot read, and scrolls sideways at a width of 100%.
        return _table(block, lambda _: "", ' width="99%"') if isinstance(block, Table) else _text(block)

    return f"<html><head><style>{_STYLE}</style></head><body>{''.join(map(element, blocks))}</body></html>"


def rich_text(paragraphs: list[Paragraph]) -> str:
    """With no look of its own, so that it takes that of the document which it is pasted into."""
    return f'<html><head><meta charset="utf-8"></head><body>{"".join(map(_text, paragraphs))}</body></html>'


def for_pasting(content: Table) -> str:
    excel = 'xmlns:x="urn:schemas-microsoft-com:office:excel"'
    return f'<html {excel}><head><meta charset="utf-8"></head><body>{_table(content, _for_spreadsheets)}</body></html>'


def _table(content: Table, marks: Callable[[Cell], str], attributes: str = "") -> str:
    def row(cells: Row, tag: str) -> str:
        shown = (
            f'<{tag} align="{"left" if at < content.text_columns else "right"}"{marks(cell)}>'
            f"{escape(text_of(cell))}</{tag}>"
            for at, cell in enumerate(cells)
        )
        return f"<tr>{''.join(shown)}</tr>"

    headings = f"<thead>{row(content.headings, 'th')}</thead>" if any(content.headings) else ""
    rows = "".join(row(cells, "td") for cells in content.rows)
    return f'<table cellspacing="0"{attributes}>{headings}{rows}</table>'


def _for_spreadsheets(cell: Cell) -> str:
    """Excel takes a number from `x:num` and LibreOffice from `sdval`, whatever their decimal mark."""
    number = cell.number() if isinstance(cell, Value) else None
    return _AS_TEXT if number is None else f' x:num="{number!r}" sdval="{number!r}"'


def _picture(picture: Picture, attributes: str) -> str:
    return f'<p class="figure" align="center"><img alt="{escape(picture.description)}" {attributes}></p>'


def _text(block: Heading | Paragraph) -> str:
    if isinstance(block, Heading):
        return f"<h{block.level}>{escape(block.text)}</h{block.level}>"
    text = "".join(_RUN_FORMS.get(type(run), "{}").format(escape(run)) for run in block.runs)
    tag = "div" if block.style == "byline" else "p"
    return f'<{tag} class="{block.style}">{text}</{tag}>'
