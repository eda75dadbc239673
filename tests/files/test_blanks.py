"""Blanks that mean something, and counts that are withheld. A slash ends a line."""

import numpy as np
import pytest
from msgspec.structs import replace

from betadesk.files import import_form
from betadesk.files.import_attempt import attempted
from betadesk.files.import_request import Request
from betadesk.files.importing import Mapping
from betadesk.files.refreshing import refreshed
from betadesk.files.trial_writers import as_cells
from betadesk.study import cell_edits, entering, role_edits, role_inputs
from tests.files.test_importing_summaries import guessed, read
from tests.files.test_refreshing import imported


def sheet(*cells):
    return "/".join(["id,result", *(f"p{row},{cell}" for row, cell in enumerate(cells))])


def lines(text):
    return text.replace("/", "\n")


def controls(study):
    return {each.name: each for each in role_inputs.inputs(study.table, study.roles)}


TICKS = sheet("", "yes", "", "", "NA", "yes", "")
LOG = "day,defects,inspected/Mon,2,50/Tue,,50/Wed,,50/Thu,1,50/Fri,NA,50/Sat,,"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TICKS, (2, 6, 1)),
        (sheet("", "fail", "", "", "fail"), (3, 5, 0)),
        (sheet("no", *["yes", "", ""] * 6), (6, 19, 0)),
        (sheet(*["yes"] * 18, "", ""), (18, 18, 2)),
        ("result//yes///yes/yes//yes", (4, 8, 0)),
        (LOG, (3, 200, 2)),
        ("heads,tails/3,/2,4/5,/1,1", (11, 16, 0)),
    ],
)
def test_blanks_in_place_of_an_outcome_are_asked_about(text, expected):
    assert guessed(text, "whether a blank is").tally[:3] == expected


@pytest.mark.parametrize(
    "text",
    [sheet("yes", "", "no", "", "", "yes"), "result/yes//yes//yes//yes", "k,n/0,9/,9/,9/1,9", "k,n/1,1/,1/1,1/,1/1,1"],
)
def test_other_blanks_are_missing_without_a_question(text):
    assert read(text).roles.meaning.blank is None


def test_rows_of_another_kind_are_no_unticked_boxes():
    text = "correct,key,rt,page,shown,left/,,,intro,1,2/1,a,0.4,,,/1,b,0.5,,,/1,a,0.3,,,/,,,end,8,9"
    assert read(text, outcome="correct").trials.tally[:3] == (3, 3, 2)


def test_the_user_has_the_last_word_on_blanks():
    assert read(TICKS, blank="missing").trials.tally[:3] == (2, 2, 5)
    assert read(TICKS, failure=("",)).trials.tally[:3] == (2, 6, 1)
    assert read(LOG, blank="missing").trials.tally[:2] == (3, 100)
    attempt = attempted(Request(lines(TICKS)))
    assert "blank" in [each.name for each in import_form.inputs(attempt, has_trials=False)]
    assert attempted(import_form.edited(attempt, "value yes", "failure")).imported.trials.tally[:2] == (4, 6)


def test_the_columns_say_what_a_blank_is():
    study = imported(lines(TICKS))
    assert controls(study)["blank"].value == "failure"
    assert cell_edits.typed(study, 1, 1, "").trials.tally[:3] == (1, 6, 1)
    assert imported(as_cells(study, np.arange(7))).trials.tally == study.trials.tally
    assert role_edits.edited(study, "blank", None).trials.tally[:3] == (2, 2, 5)
    assert role_edits.edited(study, "success", ()).trials.tally[:3] == (4, 6, 1)
    assert cell_edits.typed(study, 0, 1, "?").trials.tally[:3] == (2, 5, 2)
    assert imported(lines("id,result/q1,/q2,yes"), study).trials.tally[:2] == (3, 8)
    counts = role_edits.edited(imported(lines("k,n/0,9/,9/,9/1,9")), "blank", "zero")
    assert entering.with_trials(counts, -1).trials.tally[:3] == (1, 36, 1)


def test_blanks_that_come_with_a_refresh_are_asked_about(tmp_path):
    (path := tmp_path / "ward.csv").write_text(lines(sheet("yes", "yes")))
    study = imported(path)
    path.write_text(lines(sheet("yes", "yes", "", "", "")))
    question = refreshed(study, {})
    assert refreshed(study, {question.source: question.attempt}).study.trials.tally[:2] == (2, 5)


def test_the_columns_list_a_value_that_has_no_meaning_yet(tmp_path):
    (path := tmp_path / "ward.csv").write_text(lines(sheet("yes", "no")))
    study = imported(path)
    path.write_text(lines(sheet("yes", "no", "in part")))
    study = refreshed(study, {}).study
    assert "meaning in part" in controls(study)
    settled = role_edits.edited(study, "meaning in part", "success")
    assert (settled.trials.tally[:2], "meaning in part" in controls(settled)) == ((2, 3), False)


@pytest.mark.parametrize("withheld", ["<10", "≤ 5", "1-4", "*"])
def test_suppressed_counts_are_named_with_their_bias(withheld):
    text = f"town,events,total/a,{withheld},90/b,14,80/c,{withheld},70/d,11,95"
    assert guessed(text, "suppressed.*2 rows.*biases the rate upwards").tally[:2] == (25, 175)
    for said in ({"skip_impossible": True}, {"missing": (withheld,)}):
        assert f"such as “{withheld}” left out, which biases the rate upwards" in read(text, **said).summary


def test_running_totals_are_asked_about_in_columns_that_the_user_picks():
    text = "seen,well,beds/8,2,30/15,5,20/24,9,25"
    assert guessed(text, "running totals", successes="well", trials="seen").tally[:2] == (9, 24)
    attempt = attempted(Request(lines(text), mapping=Mapping(successes="well", trials="beds")))
    request = import_form.edited(attempt, "trials", "seen")
    assert attempt.is_evident
    assert not attempted(request).is_evident
    assert attempted(replace(request, mapping=replace(request.mapping, running_totals=False))).is_evident


@pytest.mark.parametrize("names", ["Disease,No disease", "D+,D−", "Disease present,Disease absent"])
@pytest.mark.parametrize(
    "rest",
    ["/Test positive,8,30/Test negative,2,160", ",Total/Test +,8,30,38/Test −,2,160,162/Total,10,190,200"],
)
def test_a_two_by_two_table_of_a_test_gives_two_groups(names, rest):
    attempt = attempted(Request(lines(f",{names}{rest}")))
    assert (len(attempt.questions) <= 1, attempt.imported.trials.tally[:2]) == (True, (10, 200))
    assert len(attempt.imported.trials.groups) == 2
