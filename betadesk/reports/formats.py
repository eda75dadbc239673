"""The formats of reports and figures. A format's library is imported when it is first used."""

from collections.abc import Callable

from betadesk.files.characters import fit_for_xml
from betadesk.files.file_type import FileType
from betadesk.reports import paged, web
from betadesk.reports.blocks import Block, Picture
from betadesk.views.plot import still

_PICTURE_DPI = 220


def drawn(block: Block) -> Callable[[], Block]:
    """Draws a picture, on the window's thread. What is left to do, its compression, can be done on any."""
    if not isinstance(block, Picture):
        return lambda: block
    image = still.image(block.figure, _PICTURE_DPI, choices=block.choices)
    return lambda: block._replace(png=still.png(image))


def _word(blocks: list[Block]) -> bytes:
    from betadesk.reports import word

    return word.document(blocks)


REPORT_FORMATS: dict[FileType, Callable[[list[Block]], bytes]] = {
    FileType("PDF document", (".pdf",)): paged.pdf,
    FileType("Word document", (".docx",)): _word,
    FileType("Web page", (".html", ".htm")): lambda blocks: fit_for_xml(web.page(blocks)).encode(),
}
