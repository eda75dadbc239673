import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.desk import CTRL, Column, Key, write
from tests.tables import listed


def totals(desk):
    return desk.window.trials_panel.totals.text()


def test_buttons_and_keys_add_trials_under_the_users_names(desk):
    desk.type("Word for a success", "Heads & <b>")
    desk.type("Word for a failure", "Tails")
    desk.click("Add a success")
    desk.find("Add a success").setFocus()
    desk.press("hth")
    assert totals(desk) == "3 of 4 “Heads & <b>”"
    assert "rate of “Heads & <b>”" in desk.answer
    assert desk.tab.answer.label.textFormat() == Qt.TextFormat.PlainText


def test_two_outcomes_cannot_share_a_name(desk):
    desk.type("Word for a success", "no")
    assert "different names" in desk.problem
    assert desk.find("Word for a success").text() == "Yes"


def test_batches_are_typed_with_tab_and_enter_as_in_a_spreadsheet(desk):
    desk.click_cell(0, Column.SUCCESSES)
    desk.press("14", Key.Key_Tab, "26", Key.Key_Return, "1", Key.Key_Tab, "4", Key.Key_Return)
    assert totals(desk) == "15 of 30 “Yes”"


def test_outcomes_are_typed_by_name_initial_or_digit(desk):
    desk.enter("yes", "n", "1", "0", "Y")
    assert totals(desk) == "3 of 5 “Yes”"


@pytest.mark.parametrize(("typed", "reason"), [("27", "more successes"), ("-1", "negative"), ("2.5", "fraction")])
def test_an_impossible_count_is_refused_at_its_cell(desk, typed, reason):
    desk.enter("14 of 26")
    desk.click_cell(0, Column.SUCCESSES)
    desk.press(typed, Key.Key_Return)
    assert desk.grid.problem.isVisible()
    assert reason in desk.grid.problem.text()
    assert totals(desk).startswith("14 of 26")
    desk.press("13", Key.Key_Return)
    assert totals(desk).startswith("13 of 26")
    assert not desk.grid.problem.isVisible()


def test_a_note_may_start_with_an_outcomes_key(desk):
    desk.enter("3 of 4")
    desk.click_cell(0, Column.NOTE)
    desk.press("yellow, no wind", Key.Key_Return)
    assert (listed(desk.study.table)[0].note, len(desk.study.trials)) == ("yellow, no wind", 1)


def test_an_unticked_row_counts_for_nothing(desk):
    desk.enter("3 of 4", "0 of 6")
    desk.click_cell(1, Column.INCLUDED)
    assert totals(desk) == "3 of 4 “Yes” (1 row unticked)"
    desk.click_cell(1, Column.OUTCOME)
    desk.press(Key.Key_Space)
    assert totals(desk) == "3 of 10 “Yes”"


def test_an_inserted_row_is_pending_until_it_has_an_outcome(desk):
    desk.enter("yes", "yes")
    desk.click_cell(1, Column.OUTCOME)
    desk.press(Key.Key_I, modifier=CTRL)
    assert totals(desk) == "2 of 2 “Yes” (1 row with no outcome)"
    desk.press("no", Key.Key_Return)
    assert [listed(desk.study.table)[row].successes for row in range(3)] == [1, 0, 1]


def test_delete_empties_cells_and_removes_whole_rows_and_all_can_be_undone(desk):
    desk.enter("yes", "no", "2 of 3")
    desk.click_cell(0, Column.OUTCOME)
    desk.press(Key.Key_Delete)
    assert totals(desk) == "2 of 4 “Yes” (1 row with no outcome)"
    desk.press(Key.Key_A, modifier=CTRL)
    desk.press(Key.Key_Delete)
    assert totals(desk) == "No trials yet"
    desk.undo()
    desk.undo()
    assert totals(desk) == "3 of 5 “Yes”"
    desk.press(Key.Key_Y, modifier=CTRL)
    assert totals(desk).startswith("2 of 4")


def test_the_limit_on_trials_is_refused_in_plain_words(desk):
    desk.enter("3e9 of 1e10")
    desk.click("Add a failure")
    assert "up to 10,000,000,000" in desk.problem
    assert "about 30.0000%" in desk.answer


def test_copied_rows_paste_back(desk):
    desk.enter("yes", "2 of 3")
    desk.click_cell(1, Column.NOTE)
    desk.press("=1+1", Key.Key_Return)
    desk.click_cell(1, Column.OUTCOME)
    desk.click_cell(1, Column.NOTE, Qt.KeyboardModifier.ShiftModifier)
    desk.press(Key.Key_C, modifier=CTRL)
    assert "\t=1+1" not in QApplication.clipboard().text()
    desk.press(Key.Key_V, modifier=CTRL)
    assert listed(desk.study.table)[2] == listed(desk.study.table)[1]


def test_one_cell_is_copied_onto_another(desk):
    desk.enter("yes", "no")
    for row, key in enumerate((Key.Key_C, Key.Key_V)):
        desk.click_cell(row, Column.OUTCOME)
        desk.press(key, modifier=CTRL)
    assert totals(desk) == "2 of 2 “Yes”"


def test_the_last_row_takes_a_run_of_keys_a_pending_trial_and_a_batch_with_a_noun(desk):
    desk.click_cell(0, Column.OUTCOME)
    desk.press("yyn", Key.Key_Return, "?", Key.Key_Return, "7 of 20 seeds", Key.Key_Return)
    assert totals(desk) == "9 of 23 “Yes” (1 row with no outcome)"


def test_groups_appear_only_once_there_is_one_and_new_trials_join_the_current_one(desk):
    assert desk.grid.isColumnHidden(Column.GROUP)
    for group, keys in (("Drug", "yyn"), ("Placebo", "nn")):
        desk.command("New Group", write(group))
        desk.find("Add a success").setFocus()
        desk.press(keys)
    assert not desk.grid.isColumnHidden(Column.GROUP)
    assert "0 of 2 in group “Placebo”" in desk.tab.basis.text()
    desk.choose("Current group", "All groups")
    assert "2 of 5, all groups together" in desk.tab.basis.text()
