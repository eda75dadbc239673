import contextvars

import numpy as np
import pytest
from PySide6.QtGui import QPainter, QTextDocument

from betadesk.core import progress
from betadesk.files.trial_writers import as_cells, as_csv, as_xlsx
from betadesk.findings.finding import Table
from betadesk.reports import paged
from betadesk.reports.content import Heading, Paragraph
from betadesk.reports.formats import REPORT_FORMATS
from betadesk.study.study import Study
from tests.tables import Row, table_of


def long_report(words):
    rows = tuple((f"Site{number}", "word " * (words * (number % 3))) for number in range(300))
    return [Heading("Title", 1), Heading("Sites", on_new_page=True), Table(("Name", "Note"), rows, 2), Paragraph("End")]


@pytest.mark.parametrize("words", [0, 30])
def test_each_row_of_a_long_table_is_on_one_page(qapp, monkeypatch, words):
    def read_the_page(document, _: QPainter, page):
        block = document.begin()
        while block.isValid():
            if page.top() <= document.documentLayout().blockBoundingRect(block).top() < page.bottom():
                printed.append(block.text().strip())
            block = block.next()

    printed = []
    monkeypatch.setattr(QTextDocument, "drawContents", read_the_page)
    paged.pdf(long_report(words))
    wanted = ["Title", "Sites", *(f"Site{number}" for number in range(300)), "End"]
    assert [text for text in printed if text in wanted] == wanted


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
