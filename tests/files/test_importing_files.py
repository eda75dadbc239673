import zipfile
from contextlib import suppress
from contextvars import copy_context
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from betadesk.core import progress
from betadesk.files.importing import Mapping, Undecided, open_source, read_trials, text_source
from betadesk.refusal import Refusal
from betadesk.self_test import spss_bytes

SAMPLES = Path(__file__).parent / "samples"


def write_workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for position, row in enumerate(rows):
                sheet.write_row(position + 2, 1, row)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings_are_read(tmp_path, encoding):
    path = tmp_path / "trials.csv"
    path.write_bytes("Stadt;Ergebnis\nZürich;ja\nMünchen;nein\nZürich;ja\n".encode(encoding))
    assert list(read_trials(open_source(path), Mapping(group="Stadt")).table.groups) == ["Zürich", "München"]


def test_an_accent_far_down_is_read_or_refused(tmp_path):
    path, text = tmp_path / "trials.csv", "SITE,Y\n" + "Bern,1\n" * 30_000 + "Zürich,0\n"
    path.write_text(text, "utf-8")
    assert "Zürich" in open_source(path).values("SITE")
    path.write_text(text, "cp1252")
    with pytest.raises(Refusal, match="encoding"):
        read_trials(open_source(path))
    assert "Zürich" in open_source(path, encoding="cp1252").values("SITE")


def test_a_workbook_opens_at_its_first_sheet_of_data(tmp_path):
    path = write_workbook(
        tmp_path / "a.xlsx", Cover=[["Study"]], A=[["y"], [True], [False], [True]], B=[["y"], [1], [0], [7]]
    )
    source = open_source(path)
    assert (source.sheets, source.sheet) == (("Cover", "A", "B"), "A")
    assert read_trials(source).table.tally[:3] == (2, 3, 0)
    with pytest.raises(Undecided, match="Row 6 has “7”"):
        read_trials(open_source(path, "B"))
    with pytest.raises(Refusal, match="no sheet “C”"):
        open_source(path, "C")


def test_spss_labels_and_declared_missing_values_apply(tmp_path):
    path = tmp_path / "a.sav"
    path.write_bytes(spss_bytes([2, 1, 9, 2]))
    assert read_trials(open_source(path)).summary == "1 Yes, 2 No, 1 missing, from column “FATE”"


def test_a_zipped_spss_file_is_read_unless_it_is_cut_short(tmp_path):
    # Written by pyreadstat: fate is 1, 2, 9, 1, 1 at the sites A, A, B, B, B. 1 is Yes, 2 is No and 9 is missing.
    table = read_trials(open_source(SAMPLES / "zipped.zsav"), Mapping(group="site")).table
    assert (table.groups, table.tally.missing) == ({"A": (1, 2), "B": (2, 2)}, 1)
    (tmp_path / "a.zsav").write_bytes((SAMPLES / "zipped.zsav").read_bytes()[:-30])
    with pytest.raises(Refusal, match="damaged"):
        open_source(tmp_path / "a.zsav")


def heard(path, listener):
    def read():
        progress.listener.set(listener)
        return read_trials(open_source(path))

    return copy_context().run(read)


@pytest.fixture(params=["csv", "xlsx", "sav"])
def long_file(request, tmp_path):
    path = tmp_path / f"long.{request.param}"
    if request.param == "xlsx":
        return write_workbook(path, A=[["y", *"abcdefghi"], *[[1], [0]] * 10_000])
    path.write_bytes(spss_bytes([1, 2] * 30_000) if request.param == "sav" else b"y\n" + b"1\n0\n" * 30_000)
    return path


def test_progress_rises_and_can_cancel(long_file):
    seen = []
    heard(long_file, seen.append)
    assert len(set(seen)) > 5
    assert seen == sorted(seen)

    def cancel(fraction):
        if 0.1 < fraction < 0.4:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        heard(long_file, cancel)


def test_what_is_no_table_is_refused(tmp_path):
    path = tmp_path / "a.csv"
    with pytest.raises(Refusal, match="no file"):
        open_source(path)
    with pytest.raises(Refusal, match="folder"):
        open_source(tmp_path)
    for content, cause in [(b"", "no rows"), (bytes(range(32)) * 9, "not a table"), (b"PK\x03\x04x", "damaged")]:
        path.write_bytes(content)
        with pytest.raises(Refusal, match=cause):
            read_trials(open_source(path))


def test_the_limit_on_size_is_for_the_unpacked_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("sheet.xml", "x")
        archive.getinfo("sheet.xml").file_size = 600_000_000
    with pytest.raises(Refusal, match="600 MB"):
        open_source(tmp_path / "a.xlsx")


def test_a_file_that_changed_since_it_was_opened_is_refused(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("y\n1\n0\n")
    source = open_source(path)
    path.write_text("sex,y\n1,0\n0,0\n")
    with pytest.raises(Refusal, match="changed"):
        read_trials(source)


WORDS = "0 1 7 -1 1.000 1e99 y no NA k n count Total sep=; # ²"
CELLS = st.sampled_from(["", " ", '"', "a b", "\0", *WORDS.split()])
COLUMNS = st.sampled_from([None, None, None, "", "k", "n", "y", "Column 1", "Column 2"])
MAPPINGS = st.just(Mapping()) | st.one_of(
    st.builds(Mapping, outcome=COLUMNS, weight=COLUMNS, group=COLUMNS, success=st.tuples(CELLS)),
    st.builds(Mapping, successes=COLUMNS, trials=COLUMNS, failures=COLUMNS, running_totals=st.booleans()),
)


@given(st.lists(st.lists(CELLS, max_size=4), max_size=7), st.sampled_from(",;\t "), MAPPINGS, st.none() | st.booleans())
def test_any_text_is_read_or_refused(rows, separator, mapping, header):
    for _ in range(3):
        try:
            read_trials(text_source("\n".join(map(separator.join, rows)), header=header), mapping)
        except Undecided as doubt:
            mapping = doubt.guess
        except Refusal:
            break


@settings(max_examples=40)
@given(
    st.sampled_from([b"", b"y\n1\n", b"\xff\xfe", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"$FL2", b"$FL3"]), st.binary()
)
def test_any_bytes_are_read_or_refused(tmp_path_factory, start, rest):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_bytes(start + rest)
    with suppress(Refusal):
        read_trials(open_source(path))
