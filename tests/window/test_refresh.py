import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from tests.desk import LEFT, Key, name_file
from tests.tables import texts

WEEKS = ["2027-01-04,2,50", "2027-01-11,5,50", "2027-01-18,1,40", "2027-01-25,3,60"]


@pytest.fixture
def sheet(tmp_path):
    def write(*rows, heading="week,defects,inspected", name="weekly.csv"):
        (tmp_path / name).write_text("\n".join([heading, *rows]) + "\n", encoding="utf-8")
        return tmp_path / name

    return write


def counts(desk):
    return desk.study.counts.successes, desk.study.counts.trials


def finish(desk):
    desk.click("Import", desk.bench.importer.dialog)
    desk.activate()


def test_a_weekly_sheet_is_refreshed_twice_across_launches(launch, sheet, tmp_path):
    desk, saved = launch(), tmp_path / "line.betadesk"
    desk.open(sheet(*WEEKS[:2]))
    desk.click_cell(1, 0)
    desk.click_cell(1, len(desk.grid.sheet.columns) - 1)
    desk.press("gauge broken", Key.Key_Return)
    desk.enter("1 of 10")
    assert counts(desk) == (3, 60)
    desk.command("Save", name_file(saved))
    desk.window.close()

    sheet(*WEEKS[:3])
    desk = launch()
    desk.open(saved)
    assert "“weekly.csv” has changed" in desk.banner
    desk.click("Refresh")
    assert (desk.banner, counts(desk)) == ("Refreshed “weekly.csv”: 1 row added.", (4, 100))
    desk.command("Save")
    desk.window.close()

    desk = launch()
    desk.open(saved)
    assert not desk.banner
    sheet(WEEKS[3], WEEKS[2], "2027-01-11,6,50", "2027-01-04,4,50")
    desk.command("Refresh")
    assert ("1 row added and 2 rows changed" in desk.banner, counts(desk)) == (True, (9, 160))
    assert texts(desk.study.table)["Note"] == ["", "", "gauge broken", "", ""]
    desk.undo()
    assert (counts(desk), desk.window.isWindowModified()) == ((4, 100), False)


@pytest.mark.parametrize(("summary", "is_stale"), [("The rate is 7%.", True), ("Weekly check.", False)])
def test_a_refresh_says_when_the_users_own_words_quote_numbers(desk, sheet, summary, is_stale):
    desk.open(sheet(*WEEKS[:2]))
    desk.bench.document.change(replace(desk.study, notes=summary), "Edit Notes")
    sheet(*WEEKS[:3])
    desk.command("Refresh")
    assert ("do not follow the data" in desk.banner) == is_stale
    if is_stale:
        shown = []
        desk.answering(
            lambda: desk.click("Edit the summary"),
            lambda dialog: (shown.append(dialog.notes.toPlainText()), dialog.reject()),
        )
        assert shown == [summary]


def test_a_new_outcome_waits_for_its_meaning(desk, sheet):
    desk.open(sheet("a,pass", "b,fail", heading="lot,result"))
    sheet("a,pass", "b,fail", "c,scrapped", heading="lot,result")
    desk.command("Refresh")
    assert ("“scrapped” are not counted" in desk.banner, counts(desk)) == (True, (1, 2))
    desk.click("Count as “fail”")
    assert counts(desk) == (1, 3)


def test_a_new_question_about_the_sheet_is_asked(desk, sheet):
    desk.open(sheet(*WEEKS[:2]))
    sheet(*WEEKS[:3], "2027-01-25,73,25")
    desk.command("Refresh")
    assert "73 of 25" in desk.bench.importer.dialog.question.text()
    finish(desk)
    assert (counts(desk), "row 5 left out" in desk.banner) == ((8, 140), True)


def test_importing_a_grown_sheet_asks_and_adds_only_what_is_new(desk, sheet):
    desk.open(sheet(*WEEKS[:2]))
    desk.command("Import Trials", name_file(sheet(*WEEKS[:3])))
    assert "has 2 of these 3 rows already" in desk.bench.importer.dialog.question.text()
    finish(desk)
    assert counts(desk) == (8, 140)
    desk.click("Change…")
    desk.choose("The trials in the table", "Keep, and add every row", desk.bench.importer.dialog)
    finish(desk)
    assert counts(desk) == (15, 240)


def test_files_that_are_dropped_together_become_one_table(desk, sheet):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(sheet("1", "0", "1", heading="correct", name=f"S{n}.csv")) for n in (10, 2, 1)])
    details = Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(desk.window, QDragEnterEvent(desk.window.rect().center(), *details))
    QApplication.sendEvent(desk.window, QDropEvent(QPointF(desk.window.rect().center()), *details))
    assert "2 other files" in desk.banner
    assert (texts(desk.study.table)["File"][::3], desk.study.dataset.unit) == (["S1", "S2", "S10"], "“File”")


def test_a_measurement_becomes_an_outcome_in_the_dialog(desk, sheet):
    desk.open(sheet(*(f"part {n},{n}.5" for n in range(20)), heading="part,width"))
    dialog = desk.bench.importer.dialog
    desk.choose("Outcome", "width", dialog)
    desk.choose("A success is", "A number below", dialog)
    desk.type("This value", "5", dialog)
    assert (counts(desk), desk.study.outcomes.success) == ((5, 20), "width below 5")


def test_before_and_after_are_picked_in_the_dialog(desk, sheet):
    desk.open(sheet("a,no,yes", "b,yes,yes", "c,no,no", "d,no,yes", heading="who,before,after"))
    desk.choose("A second outcome", "after", desk.bench.importer.dialog)
    finish(desk)
    assert (desk.study.trials.groups, desk.study.roles.paired) == ({"before": (1, 4), "after": (3, 4)}, True)
