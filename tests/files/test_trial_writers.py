import io
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from betadesk.files.importing import open_source, read_trials
from betadesk.files.trial_writers import as_csv, as_xlsx
from betadesk.study.outcomes import Outcomes
from betadesk.study.rows import BLANK
from betadesk.study.study import Study
from tests.tables import Row, listed, table_of

AWKWARD = ["=1+1", "<b>", "'=1", "'", " a ", "a\r\nb", "NA", "Total", "#", "007", "a;b;c;d", "<r>x</r>", "_x000D_", '"']
TEXTS = st.sampled_from(["", *AWKWARD]) | st.text(max_size=5)
COUNTS = st.sampled_from([(0, 1), (1, 1), (14, 26), (0, 0), (BLANK, 1), (BLANK, BLANK), (3, BLANK), (1000, 10**8)])
ROWS = st.builds(lambda counts, *rest: Row(*counts, *rest), COUNTS, st.booleans(), TEXTS, TEXTS, st.booleans())
OUTCOMES = st.sampled_from([Outcomes(), Outcomes("No", "Yes"), Outcomes("=Geheilt (ja); a", ' "tot", b ')])


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
@settings(max_examples=settings().max_examples // 2)
@given(rows=st.lists(ROWS, max_size=6), outcomes=OUTCOMES)
@example(rows=[Row(1, 2, note=text, group=text) for text in AWKWARD], outcomes=Outcomes())
def test_an_export_imports_back_to_the_same_table(tmp_path_factory, write, rows, outcomes):
    path = tmp_path_factory.getbasetemp() / "export"
    path.write_bytes(write(Study(table=table_of(*rows), outcomes=outcomes)))
    imported = read_trials(open_source(path))
    assert listed(imported.table) == rows
    assert imported.outcomes == outcomes


def test_a_note_is_never_a_formula():
    table = table_of(Row(14, 26, note="=1+1"))
    assert as_csv(Study(table=table)).splitlines()[1] == b'14,12,26,"yes","","\'=1+1","no"'
    with zipfile.ZipFile(io.BytesIO(as_xlsx(Study(table=table)))) as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")
