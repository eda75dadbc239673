import time

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from betadesk.core import progress
from tests.desk import CTRL, LEFT, Key, name_file, push


@pytest.fixture
def file(tmp_path):
    def write(text, name="data.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def counts(desk):
    return desk.study.counts.successes, desk.study.counts.trials


def paste(desk, text):
    QApplication.clipboard().setText(text)
    desk.find("Add a success").setFocus()
    desk.press(Key.Key_V, modifier=CTRL)


def finish(desk):
    desk.click("Import", desk.bench.importer.dialog)
    desk.activate()


def test_an_evident_file_opens_with_no_questions_and_says_what_was_counted(desk, file):
    desk.open(file('"y"\n' + "1\n" * 15 + "0\n" * 35))
    assert (desk.number("Mean", "Posterior"), desk.number("95%", "Posterior")) == ("0.304", "0.187 to 0.436")
    assert "15 successes, 35 failures, 0 missing" in desk.banner
    assert not desk.window.isWindowModified()


def test_a_dropped_file_keeps_the_prior_that_was_set_for_it(desk, file):
    desk.set_shapes(2, 2)
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(file("Outcome\nCorrect\nIncorrect\nCorrect\nNA\n"))])
    details = Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(desk.window, QDragEnterEvent(desk.window.rect().center(), *details))
    QApplication.sendEvent(desk.window, QDropEvent(QPointF(desk.window.rect().center()), *details))
    assert desk.number("Mean", "Posterior") == f"{4 / 7:.3f}"
    assert "rate of “Correct”" in desk.answer
    assert "1 missing" in desk.banner


def test_opening_a_file_over_unsaved_trials_asks_first(desk, file):
    desk.enter("7 of 20")
    desk.open(file("y\n1\n0\n"), push("Cancel"))
    assert counts(desk) == (7, 20)


def test_success_is_never_guessed_and_the_dialog_shows_the_live_result(desk, file):
    desk.open(file("Fate\nHungry\nFull\nHungry\n"))
    dialog = desk.bench.importer.dialog
    assert not dialog.import_button.isEnabled()
    desk.choose("“Hungry” (2 rows) is", "a success", dialog)
    assert "2 Hungry, 1 Full, 0 missing" in dialog.result_line.text()
    desk.choose("“Full” (1 row) is", "a success", dialog)
    finish(desk)
    assert (counts(desk), desk.study.outcomes.success) == ((1, 3), "Full")


def test_an_unexpected_value_is_named_for_the_user_to_decide(desk, file):
    desk.open(file("y\n1\n0\n1\n9999\n0\n"))
    dialog = desk.bench.importer.dialog
    assert "Row 5 has “9999”" in dialog.question.text()
    assert dialog.result_line.text().startswith("This gives 2 successes, 2 failures, 1 missing")
    finish(desk)
    assert counts(desk) == (2, 4)


def test_an_impossible_row_is_named_and_left_out_only_on_request(desk, file):
    desk.open(file("successes,trials\n3,10\n73,25\n4,10\n"))
    dialog = desk.bench.importer.dialog
    assert "73" in dialog.question.text()
    finish(desk)
    assert counts(desk) == (7, 20)
    assert "row 3 left out" in desk.banner


def test_the_reading_can_be_changed_afterwards(desk, file):
    desk.open(file("y,s\n1,A\n0,A\n1,B\n"))
    desk.type("Word for a success", "Cured")
    desk.click("Change…")
    desk.choose("Group", "s", desk.bench.importer.dialog)
    finish(desk)
    assert desk.study.trials.groups == {"A": (1, 2), "B": (1, 1)}
    assert desk.study.outcomes.success == "Cured"


def test_an_import_adds_or_replaces_as_one_undo_step(desk, file):
    desk.enter("7 of 20")
    desk.command("Import Trials", name_file(file("y\n1\n0\n")))
    assert counts(desk) == (8, 22)
    desk.click("Change…")
    desk.choose("The trials in the table", "Replace", desk.bench.importer.dialog)
    finish(desk)
    assert counts(desk) == (1, 2)
    desk.undo()
    desk.undo()
    assert counts(desk) == (7, 20)


def test_adding_outcomes_with_other_names_is_confirmed_first(desk):
    desk.type("Word for a success", "Defective")
    desk.enter("1 of 20")
    paste(desk, "pass\npass\nfail")
    assert "will count as “Defective”" in desk.bench.importer.dialog.result_line.text()
    assert counts(desk) == (1, 20)
    desk.bench.importer.dialog.reject()


@pytest.mark.parametrize(
    ("text", "expected"), [("HHTHT", (3, 5)), ("1 0 1 1", (3, 4)), ("successes\ttrials\n14\t26\n", (14, 26))]
)
def test_runs_and_cells_are_pasted(desk, text, expected):
    paste(desk, text)
    assert counts(desk) == expected


def test_the_studys_own_words_are_evident_in_a_paste(desk):
    desk.type("Word for a success", "Sprouted")
    desk.type("Word for a failure", "Rotted")
    paste(desk, "Seed\nrotted\nsprouted\nrotted\n")
    assert counts(desk) == (1, 3)


def test_the_studys_own_success_beats_custom(desk):
    desk.type("Word for a success", "Tails")
    desk.type("Word for a failure", "Heads")
    paste(desk, "HHHHT")
    assert (counts(desk), desk.study.outcomes.success) == ((1, 5), "Tails")


def test_an_unexpected_value_is_still_asked_about_when_the_outcomes_are_reversed(desk):
    desk.type("Word for a success", "Tails")
    desk.type("Word for a failure", "Heads")
    paste(desk, "flip\nH\nT\nH\n9999\nH\n")
    assert counts(desk) == (0, 0)
    assert "9999" in desk.bench.importer.dialog.question.text()
    finish(desk)
    assert counts(desk) == (1, 4)


def test_a_reading_cannot_be_changed_once_the_table_has_been(desk):
    paste(desk, "1 0 1")
    desk.click("Add a success")
    assert not desk.banner


def test_an_import_does_not_land_in_a_study_that_was_opened_meanwhile(desk):
    QApplication.clipboard().setText("1 0 1 1")
    desk.bench.paste()
    desk.command("Three people say no")
    assert counts(desk) == (0, 3)
    assert desk.banner == "Not imported, because another study was opened first: “Pasted text”."


def start_pasting(desk, text):
    """Does not wait for the paste to be read."""
    QApplication.clipboard().setText(text)
    desk.bench.paste()


@pytest.mark.parametrize(("button", "expected"), [("Import", (2 + 3, 4 + 4)), ("Cancel", (3, 4))])
def test_a_paste_waits_for_the_dialog_of_the_import_before_it(desk, file, button, expected):
    desk.bench.open(file("y\n1\n0\n9\n1\n"))
    start_pasting(desk, "1 0 1 1")
    desk.settle()
    dialog = desk.bench.importer.dialog
    desk.choose("“9” (1 row) is", "a failure", dialog)
    assert counts(desk) == (0, 0)
    desk.click(button, dialog)
    assert counts(desk) == expected


def test_a_paste_joins_the_file_that_was_being_opened(desk, file):
    desk.bench.open(file("y\n1\n0\n"))
    start_pasting(desk, "1 0 1 1")
    desk.settle()
    assert counts(desk) == (4, 6)


def test_a_paste_waits_while_an_earlier_reading_is_changed(desk):
    paste(desk, "1 0 0")
    change = desk.find("Change…")
    start_pasting(desk, "1 0 1 1")
    change.click()
    desk.choose("“0” (2 rows) is", "a success", desk.bench.importer.dialog)
    finish(desk)
    assert counts(desk) == (2 + 3, 3 + 4)


def test_what_is_no_table_is_refused_and_changes_nothing(desk, tmp_path):
    (tmp_path / "photo.csv").write_bytes(bytes(range(32)) * 9)
    desk.open(tmp_path / "photo.csv")
    assert "not a table" in desk.banner
    assert not desk.window.isWindowModified()


def test_a_long_import_shows_progress_and_can_be_cancelled(desk, file, qtbot, monkeypatch):
    def endless(source, mapping):
        for _ in range(2000):
            progress.tell(0.25)
            time.sleep(0.005)

    monkeypatch.setattr("betadesk.files.import_attempt.read_trials", endless)
    desk.bench.open(file("y\n1\n0\n"))
    banner = desk.window.progress_banner
    qtbot.waitUntil(lambda: banner.isVisible() and "25%" in banner.label.text())
    qtbot.mouseClick(banner.buttons[0], LEFT)
    assert (desk.bench.is_busy, banner.isVisible(), len(desk.study.trials)) == (False, False, 0)


def test_a_pasted_two_by_two_table_gives_two_groups(desk):
    paste(desk, "\tOld\tNew\nYes\t12\t21\nNo\t8\t4\n")
    assert desk.study.trials.groups == {"Old": (12, 20), "New": (21, 25)}
    desk.click("Change…")
    desk.click("Count “Old”", desk.bench.importer.dialog)
    finish(desk)
    assert counts(desk) == (21, 25)


def test_a_guess_asks_for_a_nod_and_shows_no_error(desk, file):
    desk.open(file("Charge,Ausschuss,Geprüft\nA,3,50\nB,1,40\n"))
    dialog = desk.bench.importer.dialog
    assert ("Check them" in dialog.question.text(), dialog.problem.isVisible()) == (True, False)
    finish(desk)
    assert counts(desk) == (4, 90)


def test_a_row_that_looks_like_a_total_can_be_kept(desk):
    paste(desk, "k\tn\n5\t110\n3\t95\n9\t140\n17\t345")
    dialog = desk.bench.importer.dialog
    assert "17 successes" in dialog.result_line.text()
    desk.click("Leave out rows that add up others", dialog)
    finish(desk)
    assert counts(desk) == (34, 690)


def test_proportions_can_be_chosen_for_percentages(desk):
    paste(desk, "lot\tDefect %\tInspected\nA\t0.5\t1000\nB\t0.2\t2000")
    desk.choose("Given as", "Proportions", desk.bench.importer.dialog)
    finish(desk)
    assert counts(desk) == (900, 3000)


def test_a_file_in_another_encoding_offers_the_choice(desk, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(("SITE,Y\n" + "Bern,1\n" * 30_000 + "Zürich,0\n").encode("cp1252"))
    desk.open(path)
    desk.choose("Text encoding", "Western", desk.bench.importer.dialog)
    finish(desk)
    assert counts(desk) == (30_000, 30_001)
