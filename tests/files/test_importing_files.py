import gzip
import struct
import subprocess
import sys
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
from betadesk.paths import RESOURCES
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
    assert list(read_trials(open_source(path), Mapping(group="Stadt")).trials.groups) == ["Zürich", "München"]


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
    assert read_trials(source).trials.tally[:3] == (2, 3, 0)
    with pytest.raises(Undecided, match="Row 6 has “7”"):
        read_trials(open_source(path, "B"))
    with pytest.raises(Refusal, match="no sheet “C”"):
        open_source(path, "C")


def test_spss_labels_and_declared_missing_values_apply(tmp_path):
    path = tmp_path / "a.sav"
    path.write_bytes(spss_bytes([2, 1, 9, 2]))
    assert read_trials(open_source(path)).summary == "1 FATE, 2 not FATE, 1 missing, from column “FATE”"


def test_a_zipped_spss_file_is_read_unless_it_is_cut_short(tmp_path):
    # Written by pyreadstat: fate is 1, 2, 9, 1, 1 at the sites A, A, B, B, B. 1 is Yes, 2 is No and 9 is missing.
    table = read_trials(open_source(SAMPLES / "zipped.zsav"), Mapping(group="site")).trials
    assert (table.groups, table.tally.pending) == ({"A": (1, 2), "B": (2, 2)}, 1)
    (tmp_path / "a.zsav").write_bytes((SAMPLES / "zipped.zsav").read_bytes()[:-30])
    with pytest.raises(Refusal, match="incomplete"):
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


WORDS = "0 1 7 -1 1.000 1e99 y no NA k n count Total sep=; # ² yes 8 Mean % 50% rate #FORMULA"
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


@pytest.mark.parametrize("group", ["5 µg", "20 °C", "Größe", "½ dose", "£10", "Åsa"])
def test_a_short_western_file_is_not_garbled(tmp_path, group):
    (path := tmp_path / "a.csv").write_bytes(f"kind,y\r\n{group},1\r\n{group},0\r\n".encode("cp1252"))
    assert open_source(path).values("kind") == {group: 2}


def test_a_final_ctrl_z_is_no_trial(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(b"y\r\n0\r\n1\r\n\x1a")
    assert read_trials(open_source(path)).trials.tally[:3] == (1, 2, 0)


@pytest.mark.parametrize(
    "path", [*sorted((RESOURCES / "self-test").iterdir()), SAMPLES / "old-stata.dta"], ids=lambda path: path.name
)
def test_other_programs_files_are_read(path):
    # ReadStat and pandas wrote the statistics files. Each file has a success, a failure, a missing value and a failure.
    assert read_trials(open_source(path)).trials.tally[:3] == (1, 3, 1)


def test_spss_cases_are_weighted_as_the_file_says():
    # After a text of 600 bytes come cured = 1, 0, 1, 0 and the weights 30, 10, 18, 22.
    source = open_source(SAMPLES / "weighted.sav")
    assert read_trials(source, Mapping(outcome="cured")).trials.tally[:2] == (48, 80)
    assert read_trials(source, Mapping(outcome="cured", weight="")).trials.tally[:2] == (2, 4)


def two_variables(second_format, rows, weight=0):
    """An SPSS file with the numeric variables Y and X."""
    header = (
        b"$FL2" + b" " * 60 + struct.pack("<5id", 2, 2, 0, weight, len(rows), 100) + b"01 Jan 2000:00:00" + b" " * 67
    )
    for name, form in ((b"Y       ", 0x050800), (b"X       ", second_format)):
        header += struct.pack("<6i8s", 2, 0, 0, 0, form, form, name)
    return header + struct.pack("<2i", 999, 0) + b"".join(struct.pack("<2d", *row) for row in rows)


def test_survey_weights_are_asked_about(tmp_path):
    (path := tmp_path / "a.sav").write_bytes(two_variables(0x050802, [(1, 0.8), (0, 1.3), (1, 1)], weight=2))
    with pytest.raises(Undecided, match="weights its cases by “X”") as caught:
        read_trials(open_source(path))
    assert read_trials(open_source(path), caught.value.guess).trials.tally[:2] == (2, 3)


def test_an_impossible_date_does_not_spoil_the_file(tmp_path):
    (path := tmp_path / "a.sav").write_bytes(two_variables(0x140B00, [(1, 1.3e10), (0, 9e14), (1, 1.3e10)]))
    assert read_trials(open_source(path), Mapping(outcome="Y")).trials.tally[:2] == (2, 3)


def test_the_encoding_of_a_statistics_file_can_be_chosen(tmp_path):
    (path := tmp_path / "a.sav").write_bytes(spss_bytes([1, 2]).replace(b"Yes", "Да!".encode("cp1251")))
    assert list(open_source(path, encoding="cp1251").values("FATE")) == ["Да!", "No"]
    with pytest.raises(Refusal, match="encoding"):
        open_source(path, encoding="utf-8-sig")


@pytest.mark.parametrize(
    ("name", "member", "advice"),
    [
        ("a.RData", None, "write.csv"),
        ("a.jasp", "data.bin", "In JASP"),
        ("a.omv", "data.bin", "In jamovi"),
        ("a.xlsx", "xdata.json", "In jamovi"),
        ("a.docx", "word/document.xml", "Copy the table"),
        ("a.zip", "trials.csv", "Unpack it"),
        ("a.csv.gz", None, "Unpack it"),
    ],
)
def test_a_format_that_is_not_read_is_named_with_a_way_out(tmp_path, name, member, advice):
    (path := tmp_path / name).write_bytes(gzip.compress(b"RDX3\n"))
    if member:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(member, "x")
    with pytest.raises(Refusal, match=advice) as caught:
        open_source(path)
    assert "damaged" not in str(caught.value)


def stand_in_reader(monkeypatch, code):
    monkeypatch.setattr("betadesk.files.importing.child_process.reader_command", lambda: [sys.executable, "-c", code])


def test_a_reader_that_dies_gives_a_refusal(monkeypatch):
    stand_in_reader(monkeypatch, "import os; os._exit(134)")
    with pytest.raises(Refusal, match="stopped the reader"):
        open_source(SAMPLES / "merged.xls")


def test_cancel_ends_a_reader_that_never_answers(monkeypatch):
    stand_in_reader(monkeypatch, "import time; time.sleep(600)")
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *given, **more: started.append(start(*given, **more)) or started[0])
    calls = iter(range(3))
    with pytest.raises(IndexError):
        heard(SAMPLES / "merged.xls", lambda _: [0, 1][next(calls)])
    assert started[0].returncode is not None
