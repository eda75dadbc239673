import contextvars
import io

import docx
import numpy as np
import pytest
from PySide6.QtCore import QSizeF

from betadesk.core import progress
from betadesk.files.trial_writers import as_cells, as_csv, as_xlsx
from betadesk.findings.finding import Table
from betadesk.reports import paged, word
from betadesk.reports.blocks import Heading, paragraph
from betadesk.reports.formats import REPORT_FORMATS
from betadesk.study.study import Study
from tests.tables import Row, table_of


def long_report(words):
    rows = tuple((f"Site{number}", "word " * (words * (number % 3))) for number in range(300))
    return [Heading("Title", 1), Heading("Sites"), Table(("Name", "Note"), rows, 2), paragraph("End")]


@pytest.mark.parametrize("words", [0, 30])
def test_a_long_table_fills_its_pages_and_has_its_heading_on_each(qapp, words):
    pages = list(paged.pages(long_report(words), room := QSizeF(4750, 7200)))
    assert sum(1 for page in pages for _, strip in page if strip.heading) == 300
    assert all(0.85 * room.height() < page[-1][0].bottom() <= room.height() + 1 for page in pages[:-1])
    assert all(page[0][1] is page[1][1].heading for page in pages[1:])


def test_word_has_each_tables_own_rows():
    tables = [Table(("Name",), tuple((f"<w:tr/> {name}{row}",) for row in range(3))) for name in "AB"]
    written = docx.Document(io.BytesIO(word.document([Heading("<w:tr/>", 1), *tables])))
    assert [table.cell(3, 0).text for table in written.tables] == ["<w:tr/> A2", "<w:tr/> B2"]


class Cancelled(Exception):
    pass


def cancelled_halfway(write):
    def hear(fraction):
        if 0.3 < fraction < 0.9:
            raise Cancelled

    context = contextvars.copy_context()
    context.run(progress.listener.set, hear)
    with pytest.raises(Cancelled):
        context.run(write)


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
def test_a_report_can_be_cancelled_inside_a_table(qapp, suffix):
    (write,) = (writer for file_type, writer in REPORT_FORMATS.items() if suffix in file_type.suffixes)
    cancelled_halfway(lambda: write(long_report(0)))


@pytest.mark.parametrize("write", [as_csv, lambda study: as_cells(study, np.arange(5000)), as_xlsx])
def test_an_export_of_trials_can_be_cancelled(write):
    cancelled_halfway(lambda: write(Study(table=table_of(*[Row(1, 2)] * 5000))))
