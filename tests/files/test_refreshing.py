"""Importing into a study that has rows, and reading a source again. A slash ends a line."""

import shutil

import numpy as np
import pytest
from msgspec.structs import replace

from betadesk.files import study_file
from betadesk.files.import_attempt import first_attempt
from betadesk.files.import_request import Request
from betadesk.files.import_result import checked_against, joined
from betadesk.files.refreshing import refreshed
from betadesk.files.source_files import changed_sources
from betadesk.files.source_places import Places
from betadesk.files.trial_writers import as_cells
from betadesk.study import cell_edits, entering, role_edits, table_edits
from betadesk.study.study import Study
from tests.tables import texts

SHEET = "lot,site,passed/a,N,yes/b,S,no/c,N,yes/d,S,"


@pytest.fixture
def file(tmp_path):
    def write(text, name="data.csv"):
        (tmp_path / name).write_text(text.replace("/", "\n") + "\n", encoding="utf-8")
        return tmp_path / name

    return write


def attempt_at(origin, study):
    return checked_against(study, first_attempt(Request(origin), study))


def imported(origin, study=None):
    study = study or Study()
    attempt = attempt_at(origin, study)
    assert attempt.imported, attempt
    return joined(study, study, attempt).study


def typed(study, row, name, text):
    return cell_edits.typed(study, row, study.table.named(name).id, text)


def ticks(study):
    return [tick for piece in study.table.pieces for tick in piece.included.tolist()]


def test_columns_are_matched_by_name_and_new_ones_are_added(file):
    study = imported(file("Passed,by,LOT/Y,Ann,e/N,Bo,f", "more.csv"), imported(file(SHEET)))
    held = texts(study.table)
    assert (held["lot"], held["by"][3:], study.trials.tally[:3]) == (list("abcdef"), ["", "Ann", "Bo"], (3, 5, 1))


def test_trials_under_other_names_go_into_the_studys_own_columns(file):
    study = imported(file("lot,k,n/e,3,5/f,1,1", "more.csv"), imported(file(SHEET)))
    assert texts(study.table)["passed"][4:] == ["3 of 5", "yes"]
    file("lot,k,n/e,4,5/f,1,1/g,0,1", "more.csv")
    assert texts(refreshed(study, {}).study.table)["passed"][4:] == ["4 of 5", "yes", "no"]


def test_only_bare_trials_join_the_current_group(file):
    study = role_edits.edited(imported(file(SHEET)), "group", 1)
    assert texts(imported("1 0 1", study).table)["site"][4:] == ["S"] * 3
    assert texts(imported(file("lot,site,passed/e,n,yes/f,N,no", "b.csv"), study).table)["site"][4:] == ["n", "N"]
    assert texts(imported(file("lot,passed/e,yes/f,no", "b.csv"), study).table)["site"][4:] == ["", ""]


def test_rows_that_were_copied_whole_go_back_under_their_columns(file):
    study = table_edits.ticked(imported(file(SHEET)), np.array([1]), False)
    copied = as_cells(study, np.array([1, 2]))
    moved = imported(copied, table_edits.without_rows(study, np.array([1, 2])))
    assert (texts(moved.table)["lot"], ticks(moved)) == (list("adbc"), [True, True, False, True])
    assert moved.table.columns == study.table.columns


@pytest.mark.parametrize("name", ["data.csv", "copy.csv"])
@pytest.mark.parametrize(
    ("first", "second", "rows"),
    [
        (SHEET, SHEET, 4),
        (SHEET, "lot,site,passed/e,S,no/d,S,/c,N,yes/b,S,no/a,N,yes", 5),
        ("y/1/0/0/1", "y/1/0/0/1", 4),
        ("y/1/0/0/1", "y/1/0/0/1/1/0", 6),
        ("day,y/2027-01-01,1/2027-01-01,1/2027-01-02,0", "day,y/2027-01-02,0/2027-01-03,0/2027-01-03,0", 5),
    ],
)
def test_rows_that_are_there_already_are_asked_about_and_not_doubled(file, name, first, second, rows):
    study = imported(file(first))
    assert "already" in attempt_at(file(second, name), study).questions[0]
    study = imported(file(second, name), study)
    assert len(study.table) == len(refreshed(study, {}).study.table) == rows


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("y/1/0/0/1", "y/0/1/1/0"),
        ("y/1/1/1", "y/1/1/1/1"),
        ("arm,y/a,1/a,0/b,1/b,0/a,1", "arm,y/b,0/a,1/a,1/b,1/a,0"),
        ("trial,correct/1,1/2,0/3,1/4,1", "trial,correct/1,1/2,1/3,1/4,0"),
    ],
)
def test_further_trials_that_look_the_same_are_all_added(file, first, second):
    study = imported(file(second, "other.csv"), imported(file(first)))
    assert len(study.table) == first.count("/") + second.count("/")


def test_the_same_short_run_can_be_pasted_twice():
    assert attempt_at("1 0 1", imported("1 0 1")).is_evident


def test_files_of_participants_become_one_table(file):
    paths = tuple(file(f"trial,correct/1,1/2,{n % 2}/3,0", f"P{n}.csv") for n in range(1, 4))
    study = imported((*paths, file("Correct;Trial/1;1/1;2", "P4.csv")))
    assert texts(study.table)["File"] == ["P1"] * 3 + ["P2"] * 3 + ["P3"] * 3 + ["P4"] * 2
    assert (study.trials.tally[:2], study.roles.unit) == ((7, 11), study.table.named("File").id)
    study = imported(file("trial,correct/1,1/2,1/3,0", "P5.csv"), study)
    assert texts(study.table)["File"][11:] == ["P5"] * 3
    file("trial,correct/1,1/2,1/3,0/4,1", "P1.csv")
    assert texts(refreshed(study, {}).study.table)["File"][:5] == ["P1"] * 4 + ["P2"]
    assert imported((file("y/1/0", "week1.csv"), file("y/1/1", "week2.csv"))).roles.unit is None


def test_a_refresh_changes_only_what_the_file_changed(file):
    study = table_edits.with_column(imported(file(SHEET + "/x,N,no/y,N,no")), "Checked by")
    study = typed(typed(typed(study, 1, "Note", "odd"), 1, "Checked by", "Ann"), 2, "site", "West")
    study = table_edits.without_rows(table_edits.ticked(study, np.array([3]), False), np.array([4]))
    study = entering.with_trials(study, 1)
    file("lot,site,passed/e,S,no/d,S,yes/x,N,no/c,N,no/b,S,no/a,N,yes")
    result = refreshed(study, {})
    held = texts(result.study.table)
    assert "1 row added, 2 rows changed and 1 row removed" in result.news
    assert (held["lot"], ticks(result.study)) == ([*"edcba", ""], [True, False, True, True, True, True])
    assert held["passed"] == ["no", "yes", "no", "no", "yes", "yes"]
    assert (held["site"][2], held["Note"][3], held["Checked by"][3]) == ("West", "odd", "Ann")
    assert refreshed(result.study, {}).study == result.study


@pytest.mark.parametrize("seed", range(15))
def test_notes_follow_their_rows_through_any_edit_of_the_sheet(file, seed):
    random = np.random.default_rng(seed)

    def write(rows):
        return file("/".join(["code,site,outcome", *(f"c{id},{'NS'[id % 2]},{y}" for id, y in rows.items())]))

    rows = {id: random.choice(["pass", "fail"]) for id in range(20)}
    study = imported(write(rows))
    for id in rows:
        study = typed(study, id, "Note", f"on c{id}")
    ids = random.permutation(30)[:22].tolist()
    rows = {id: rows[id] if id in rows and random.random() < 0.8 else random.choice(["pass", "fail"]) for id in ids}
    write(rows)
    held = texts(refreshed(study, {}).study.table)
    assert (held["code"], held["outcome"]) == ([f"c{id}" for id in ids], list(rows.values()))
    assert held["Note"] == [f"on c{id}" if id < 20 else "" for id in ids]


@pytest.mark.parametrize(("now", "row"), [("y/1/0/1/0/1/1", 2), ("y/0/1/0/1/0", 3), ("y/0/0/1/0", 2)])
def test_a_tick_stays_on_its_row_in_a_bare_column(file, now, row):
    study = table_edits.ticked(imported(file("y/1/0/1/0")), np.array([2]), False)
    file(now)
    study = refreshed(study, {}).study
    assert (texts(study.table)["y"], ticks(study).index(False)) == (now.split("/")[1:], row)


def test_a_refresh_keeps_roles_and_renamed_or_removed_columns_and_takes_new_ones(file):
    study = table_edits.with_column_renamed(imported(file(SHEET)), 0, "Batch")
    study = role_edits.edited(table_edits.without_column(study, 1), "success", ("no",))
    file("lot,site,passed,Note,by/a,N,yes,,A/b,S,no,torn,B/c,N,yes,,C/d,S,no,,D")
    after = refreshed(study, {}).study
    held = texts(after.table)
    assert (list(held), held["Note"][1], held["by"]) == (["Batch", "passed", "Note", "by"], "torn", list("ABCD"))
    assert (after.roles, after.trials.tally[:2]) == (study.roles, (2, 4))


@pytest.mark.parametrize(
    ("now", "named"),
    [
        (None, "There is no file"),
        (SHEET.replace("passed", "ok"), "“passed”"),
        (SHEET.replace("site", "place"), "“site”"),
    ],
)
def test_a_source_that_no_longer_fits_loses_nothing(file, now, named):
    study = imported(path := file(SHEET))
    file(now) if now else path.unlink()
    result = refreshed(study, {})
    assert (result.study, result.has_problem, named in result.news) == (study, True, True)


def test_a_new_outcome_is_counted_only_where_custom_says_how(file):
    study = imported(file("id,result/a,pass/b,pass"))
    file("id,result/a,pass/b,pass/c,retest/d,FAIL")
    result = refreshed(study, {})
    assert (result.study.trials.tally[:2], result.unread) == ((2, 3), "retest")


def test_a_copied_folder_goes_by_its_own_source(file, tmp_path):
    (old := tmp_path / "old").mkdir()
    study = imported(file(SHEET, "old/data.csv"))
    (old / "a.betadesk").write_bytes(study_file.encode(study, old))
    assert study_file.encode(study_file.load(old / "a.betadesk")) == study_file.encode(study)
    new = shutil.copytree(old, tmp_path / "new")
    assert not changed_sources(study_file.load(new / "a.betadesk"), new)
    file(SHEET + "/e,N,no", "new/data.csv")
    opened = study_file.load(new / "a.betadesk")
    assert changed_sources(opened, new)
    assert len(refreshed(opened, {}).study.table) == 5


@pytest.mark.parametrize(
    ("now", "lots", "news"), [(SHEET + "/e,N,no", "abcdez", "1 row added."), (SHEET[:-5], "abcz", "1 row removed.")]
)
def test_a_source_that_changes_at_its_end_keeps_notes_and_typed_rows(file, now, lots, news):
    study = typed(typed(imported(file(SHEET)), 4, "lot", "z"), 1, "Note", "torn")
    file(now)
    result = refreshed(study, {})
    held = texts(result.study.table)
    assert (held["lot"], held["Note"][1], result.news.endswith(news)) == (list(lots), "torn", True)


def test_a_date_column_that_was_given_other_text_opens_as_text(file):
    content = study_file.encode(imported(file("day,passed/2026-03-01,yes/2026-03-02,no")))
    assert study_file.decode(content, "").table.named("day").kind == "date"
    edited = study_file.decode(content.replace(b"2026-03-02", b"2 March"), "")
    assert (edited.table.named("day").kind, texts(edited.table)["day"][1]) == ("text", "2 March")


def saved(study, path, places):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(study_file.encode(study, path.parent, places))
    return path


@pytest.mark.parametrize(("place", "path"), [("ann/work", "../ward/data.csv"), ("stick", "data.csv")])
def test_a_saved_study_names_no_user_and_still_finds_its_source(file, tmp_path, monkeypatch, place, path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "ann"))
    (tmp_path / "ann/ward").mkdir(parents=True)
    study, places = imported(file(SHEET, "ann/ward/data.csv")), Places(tmp_path / "notes")
    first = saved(study, tmp_path / place / "a.betadesk", places)
    assert study_file.decode(first.read_bytes(), "").sources[0].paths == (path,)
    assert not any(word in first.read_text() for word in ("ann", tmp_path.name))
    assert study_file.encode(study, first.parent, places) == first.read_bytes()

    file(SHEET + "/e,N,no", "ann/ward/data.csv")
    (tmp_path / "far/off").mkdir(parents=True)
    moved = shutil.copy(first, tmp_path / "far/off/a.betadesk")
    saved_as = saved(study_file.load(first, places), tmp_path / "ann/b.betadesk", places)
    elsewhere = Places(tmp_path / "other notes")
    passed_back = saved(study_file.load(moved, elsewhere), moved.with_name("c.betadesk"), elsewhere)
    (recovery := tmp_path / "far/copy.betadesk").write_bytes(study_file.encode(study))
    for each in (first, moved, saved_as, passed_back, recovery):
        assert len(refreshed(study_file.load(each, places), {}).study.table) == 5
    assert refreshed(study_file.load(moved, elsewhere), {}).has_problem


def test_a_damaged_note_of_the_reading_is_a_message(file):
    study = imported(file(SHEET))
    assert "damaged" in refreshed(replace(study, sources=(replace(study.sources[0], reading="["),)), {}).news
