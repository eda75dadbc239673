import io
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from betadesk.files.importing import open_source, read_trials, text_source
from betadesk.files.trial_writers import as_csv, as_xlsx
from betadesk.study.outcomes import Outcomes
from betadesk.study.roles import Arm, Filter, Meaning, Roles
from betadesk.study.rows import BLANK
from betadesk.study.study import Study
from betadesk.study.table.table import Table
from tests.tables import Row, listed, table_of, table_with, texts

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


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
def test_any_table_comes_back_with_its_columns_kinds_marks_and_roles(tmp_path, write):
    columns = {
        "=who": ["007", "Ann", "ann", "=1+1"],
        "Included": [-1.5, 20, 3, 0.25],
        "fate": ["Died", "Cured", "", "Cured"],
    }
    table = table_with(**columns, date=["2027-01-02", "", "2027-01-03 14:30", "2027-02-01"], code=["1", "2", "3", "NA"])
    table = Table(table.columns, table.pieces[0].marked(included=[1, 0, 1, 1], simulated=[0, 0, 0, 1]))
    meaning = Meaning(("Died",), ("Cured",))
    roles = Roles((Arm(2),), meaning=meaning, unit=0, order=3, only=(Filter(1, low="-2", high="10"),))
    (path := tmp_path / "export").write_bytes(
        write(Study(table=table, roles=roles, outcomes=Outcomes("Lost", "Saved")))
    )
    back = read_trials(open_source(path))
    assert (texts(back.table), back.table.columns) == (texts(table), table.columns)
    assert (back.roles, back.outcomes) == (roles, Outcomes("Lost", "Saved"))
    assert back.trials.tally[:3] == (1, 2, 1)
    assert back.table.pieces[0].included.tolist() == [True, False, True, True]
    assert back.table.pieces[0].simulated.tolist() == [False, False, False, True]


def test_an_export_that_has_lost_its_settings_keeps_its_ticks():
    imported = read_trials(
        text_source("id,correct,Included,Simulated,BetaDesk settings\n1,1,no,no,\n2,1,yes,no,\n3,0,yes,no,")
    )
    assert (list(texts(imported.table)), imported.trials.tally[:2]) == (["id", "correct", "Note"], (1, 2))


def test_a_note_is_never_a_formula():
    table = table_of(Row(14, 26, note="=1+1"))
    assert as_csv(Study(table=table)).splitlines()[1] == b'14,12,26,"yes","","\'=1+1","no"'
    with zipfile.ZipFile(io.BytesIO(as_xlsx(Study(table=table)))) as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")
