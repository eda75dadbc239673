import io
from datetime import UTC, datetime, timedelta

import docx
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QLocale, QSizeF
from PySide6.QtGui import QPainter, QPdfWriter

from betadesk.questions.sections import SECTIONS
from betadesk.questions.write_up.paragraph import kept
from betadesk.reports import paged, word
from betadesk.reports.blocks import paragraph
from betadesk.reports.content import blocks
from betadesk.reports.formats import drawn
from tests.asking import study_of

ROOM = QSizeF(4750, 7220)


@pytest.fixture(scope="module")
def report(qapp):
    study = study_of(North=(7, 20), South=(30, 40))
    added = tuple(kept(SECTIONS[key], study) for key in ("groups/pair", "estimate", "test/value"))
    return [drawn(block)() for block in blocks(replace(study, report=added), "Sites")]


@pytest.mark.parametrize("lines_before", range(0, 36, 6))
def test_no_page_is_half_empty_and_no_heading_is_parted_from_its_figure(report, lines_before):
    pages = list(paged.pages([*[paragraph("A line.")] * lines_before, *report], ROOM))
    assert all(0.64 * ROOM.height() < page[-1][0].bottom() <= ROOM.height() + 1 for page in pages[:-1])
    assert not any(page[-1][1].keeps_next for page in pages)


@pytest.mark.parametrize("dpi", [72, 1200])
def test_figures_stay_within_the_margins_at_any_resolution(report, dpi, tmp_path, monkeypatch):
    places = []
    monkeypatch.setattr(QPainter, "drawImage", lambda self, place, _: places.append(self.transform().mapRect(place)))
    writer = QPdfWriter(str(tmp_path / "report.pdf"))
    writer.setResolution(dpi)
    with QPainter(writer) as painter:
        paged.print_on(painter, writer, report)
    assert len(places) == 3
    assert all(dpi / 2 < each.left() < each.right() < writer.width() - dpi / 2 for each in places)
    assert all(each.width() > 3 * dpi for each in places)


@pytest.mark.parametrize(("locale", "points"), [("en_CA", 612), ("de_DE", 595)])
def test_word_has_styles_todays_date_and_the_local_paper(report, monkeypatch, locale, points):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(locale))
    document = docx.Document(io.BytesIO(word.document(report)))
    assert datetime.now(UTC) - document.core_properties.created < timedelta(hours=1)
    assert document.sections[0].page_width.pt == points
    assert {"Title", "Heading 1", "Caption", "Methods"} <= {each.style.name for each in document.paragraphs}
    table = document.tables[0]
    assert (table.style.name, table.cell(1, 1).paragraphs[0].style.name) == ("Ruled Table", "Table Number")
