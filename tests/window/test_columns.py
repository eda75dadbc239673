"""The table's columns and their roles, by clicks and keys."""

import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from betadesk.files import study_file
from betadesk.study import role_edits
from betadesk.study.roles import Arm, Meaning, Roles
from betadesk.study.study import Study
from tests.desk import CTRL, LEFT, Column, Key, name_file, write
from tests.tables import table_with, texts

SHIFT = Qt.KeyboardModifier.ShiftModifier
# Right guesses out of 10 by each of 28 practitioners (Rosa et al., 1998, as tabulated by Kruschke, 2015).
TOUCH = [1, 2, *[3] * 8, *[4] * 5, *[5] * 7, 6, 6, 7, 7, 7, 8]


def start(desk, **columns):
    """The first column holds the outcomes, “yes” and “no”."""
    roles = Roles((Arm(0),), meaning=Meaning(("yes",), ("no",)))
    desk.bench.document.reset(role_edits.with_outcome_roles(Study(table=table_with(**columns), roles=roles), roles))
    desk.settle()


def open_text(desk, tmp_path, *lines):
    (tmp_path / "data.csv").write_text("\n".join(lines))
    desk.open(tmp_path / "data.csv")
    if dialog := desk.bench.importer.dialog:
        desk.click("Import", dialog)
        desk.activate()


def totals(desk):
    desk.settle()
    return desk.window.trials_panel.totals.text()


def toggle(desk, name, value):
    ticks = desk.find(name)
    (item,) = ticks.findItems(value, Qt.MatchFlag.MatchExactly)
    QTest.mouseClick(ticks.viewport(), LEFT, pos=ticks.visualItemRect(item).center())
    desk.settle()


def paste(desk, text):
    QApplication.clipboard().setText(text)
    desk.press(Key.Key_V, modifier=CTRL)


def test_therapeutic_touch_by_person(desk, tmp_path):
    rows = (f"{int(trial < right)},S{person:02}" for person, right in enumerate(TOUCH, 1) for trial in range(10))
    open_text(desk, tmp_path, "y,s", *rows)
    desk.click("Trials from one “s” belong together")
    assert "vary from one “s” to another" in desk.answer
    desk.show("test/each")
    assert "Of the 28 in all, none is clearly above and none is clearly below" in desk.answer
    assert (desk.number("S01", "Data"), desk.number("S28", "Data")) == ("1 of 10", "8 of 10")
    desk.undo()
    desk.undo()
    assert desk.study.roles.unit is None


def test_before_and_after_are_compared_in_pairs(desk, tmp_path):
    rows = (f"P{at},{'yes' if at < 15 else 'no'},{'yes' if at < 23 else 'no'}" for at in range(40))
    open_text(desk, tmp_path, "person,before,after", *rows)
    desk.click("Columns")
    desk.choose("Outcome", "before")
    desk.choose("A second outcome", "after")
    desk.show("groups/difference")
    # Eight changes, all one way: B(8½, ½) / B(½, ½) against 2⁻⁸.
    assert "50.27 times as likely under a difference" in desk.answer
    desk.click("A row is the same person or item")
    assert "Comparing each" not in desk.answer


def test_a_filter_and_then_another_outcome(desk, tmp_path):
    rows = ["trial,1,1"] * 6 + ["trial,0,1"] * 2 + ["instructions,0,0"] * 4
    open_text(desk, tmp_path, "screen,correct,timely", *rows)
    desk.click("Columns")
    desk.choose("Outcome", "correct")
    desk.choose("Only rows where", "screen")
    toggle(desk, "Values of screen to keep", "instructions")
    assert totals(desk) == "6 of 8 “correct” (4 rows filtered out)"
    assert not desk.grid.sheet.line(11).counts
    desk.type("Word for a success", "Right")
    desk.choose("Outcome", "timely")
    assert totals(desk).startswith("8 of 8 “timely”")
    desk.choose("Outcome", "correct")
    assert totals(desk).startswith("6 of 8 “Right”")

    desk.command("Save", name_file(tmp_path / "kept.betadesk"))
    opened = study_file.load(tmp_path / "kept.betadesk")
    assert (opened.roles, texts(opened.table)) == (desk.study.roles, texts(desk.study.table))


def test_a_reversal_is_named_and_one_click_allows_for_it(desk):
    """Kidney stones, by open surgery or puncture (Charig et al., 1986)."""
    batches = {("open", "small"): (81, 87), ("open", "large"): (192, 263)}
    batches |= {("puncture", "small"): (234, 270), ("puncture", "large"): (55, 80)}
    rows = [("yes" if at < cured else "no", *key) for key, (cured, size) in batches.items() for at in range(size)]
    start(desk, **dict(zip(("cured", "treatment", "stone"), zip(*rows, strict=True), strict=True)))
    desk.click("Compare by “treatment”")
    desk.turn_to("Which is better?")
    assert desk.answer.startswith("The totals, 78% in “open” against 82.6% in “puncture”, can mislead here.")
    desk.click("Allow for “stone”")
    assert desk.answer.startswith("Allowing for “stone”, the chance that “open” is better than")
    assert desk.number("Difference in large", "open") == "192 of 263"


def test_a_threshold_a_range_of_dates_and_a_search_among_many_columns(desk):
    others = {f"item {number}": [number] * 4 for number in range(100)}
    days = ["2026-03-01", "2026-03-02 09:30", "2026-03-03", "2026-03-04"]
    start(desk, cured=["yes"] * 4, **others, pressure=[120, 139.5, 140, 161], date=days)
    desk.click("Columns")
    box = desk.find("Outcome")
    box.setFocus()
    box.lineEdit().selectAll()
    QTest.keyClicks(box, "ssur")
    box.completer().popup().hide()
    QTest.keyClick(box, Key.Key_Return)
    desk.activate()
    desk.type("Threshold", "140")
    assert totals(desk) == "2 of 4 “pressure at least 140”"
    desk.choose("Only rows where", "date")
    desk.type("Highest date", "2026-03-02")
    assert totals(desk).startswith("0 of 2")
    desk.type("Lowest date", "March")
    assert desk.problem.startswith("Type a date like")


def test_columns_are_added_filled_renamed_and_removed(desk):
    start(desk, cured=["yes", "no", "yes"])
    desk.command("Add a Column", write("age"))
    paste(desk, "41\r\n7\r\n30\r\n")
    desk.command("Rename Column", write("years"))
    assert texts(desk.study.table) == {"cured": ["yes", "no", "yes"], "years": ["41", "7", "30"]}
    assert desk.study.table.named("years").kind == "number"
    desk.command("Remove Column")
    assert list(texts(desk.study.table)) == ["cured"]
    desk.click_cell(0, 1)
    desk.command("Remove Column")
    assert desk.problem.startswith("The trials come from that column.")
    desk.undo()
    assert texts(desk.study.table)["years"] == ["41", "7", "30"]


def test_a_block_is_copied_and_pasted_anywhere_and_one_cell_fills_a_selection(desk):
    start(desk, cured=["yes", "no"], site=["=A1", "b"], dose=[-1.5, 2])
    desk.click_cell(0, 2)
    desk.click_cell(1, 3, SHIFT)
    desk.press(Key.Key_C, modifier=CTRL)
    assert QApplication.clipboard().text() == "'=A1\t-1.5\nb\t2\n"
    desk.click_cell(1, 2)
    desk.press(Key.Key_V, modifier=CTRL)
    assert texts(desk.study.table) == {
        "cured": ["yes", "no", ""],
        "site": ["=A1", "=A1", "b"],
        "dose": ["-1.5", "-1.5", "2"],
    }
    desk.click_cell(1, 1)
    desk.click_cell(2, 1, SHIFT)
    paste(desk, "y")
    assert totals(desk).startswith("3 of 3")
    paste(desk, "no\nperhaps")
    assert totals(desk).startswith("3 of 3")
    assert desk.grid.problem.isVisible()


def test_sorting_changes_the_view_and_edits_reach_the_row_on_show(desk):
    start(desk, cured=["yes", "no", "yes"], age=[41, 7, 100])
    desk.click_cell(0, 2)
    desk.command("Sort Upwards")
    assert [desk.grid.model().index(row, 2).data() for row in range(3)] == ["7", "41", "100"]
    assert desk.bench.document.undo_stack.count() == 0
    desk.click_cell(0, 2)
    desk.press("70", Key.Key_Return)
    desk.click_cell(1, 0)
    assert texts(desk.study.table)["age"] == ["41", "70", "100"]
    assert totals(desk) == "1 of 2 “cured” (1 row unticked)"
    desk.click_cell(0, 1)
    desk.command("Delete Rows")
    assert texts(desk.study.table)["age"] == ["41", "100"]


def test_keys_still_add_trials_and_can_stamp_the_time(desk):
    desk.command("Stamp New Trials")
    desk.press("y")
    (stamp,) = texts(desk.study.table)["Time entered"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", stamp)
    start(desk, cured=["yes"], site=["a"])
    desk.click("Add a failure")
    assert texts(desk.study.table) == {"cured": ["yes", "no"], "site": ["a", ""]}


@pytest.mark.parametrize("way_back", ["button", "news"])
def test_the_table_widens_over_the_centre(desk, way_back):
    before = desk.grid.width()
    desk.click("Widen the table")
    assert desk.grid.width() > 900
    if way_back == "button":
        desk.click("Widen the table")
    else:
        desk.command("Paste")
    assert (desk.grid.width(), desk.window.question_list.isVisible()) == (before, True)


def test_a_right_click_on_a_heading_offers_its_commands(desk):
    header = desk.grid.horizontalHeader()
    point = QPoint(header.sectionViewportPosition(Column.NOTE) + 5, 5)
    header.customContextMenuRequested.emit(point)
    menu = desk.bench.columns.menu
    (remove,) = (action for action in menu.actions() if action.text() == "&Remove Column")
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(remove).center())
    assert "Note" not in texts(desk.study.table)


def test_asking_to_compare_by_a_column_shows_the_comparison(desk):
    start(desk, cured=["yes", "no"] * 10, arm=["new"] * 10 + ["usual"] * 10)
    desk.click("Compare by “arm”")
    assert desk.tab.title.text() == "Which is better?"


def test_a_filter_shows_on_the_page_as_the_button_that_lifts_it(desk):
    start(desk, cured=["yes", "no", "yes", "yes"], site=["north", "north", "south", "south"])
    desk.click("Columns")
    desk.choose("Only rows where", "site")
    toggle(desk, "Values of site to keep", "south")
    assert desk.study.counts.trials == 2
    desk.click("Only rows where “site” is “north”  ×")
    assert (desk.study.roles.only, desk.study.counts.trials) == ((), 4)


def test_a_wide_table_leaves_the_plot_half_of_the_window(desk):
    desk.window.resize(1366, 768)
    start(desk, cured=["yes", "no"], **{f"a long column name {at}": ["some words", "more words"] for at in range(8)})
    desk.window.reset_widths()
    assert desk.tab.plot.width() >= 1366 / 2
