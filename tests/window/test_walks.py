"""Five whole jobs, as their users would do them."""

import zipfile

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.desk import CTRL, Column, Key, name_file, point_of, push


def test_a_first_launch(desk):
    desk.press("7 of 20", Key.Key_Return)
    desk.type("Word for a success", "Sprouted")
    assert desk.answer == (
        "The rate of “Sprouted” is about 36%. With 95% probability it is between 17% and 57%. "
        "The count was 7 of 20, or 35%; the estimate allows for some luck in that."
    )


def test_a_lesson(desk, qtbot):
    plot = desk.tab.plot
    desk.drag(plot.viewport(), point_of(plot, *plot.canvas.figure.handle), point_of(plot, 0.6, 2))
    desk.show("sequence/coin")
    desk.type("Number of flips", "50")
    desk.click("Flip")
    desk.show("sequence/replay")
    desk.click("Play")
    qtbot.waitUntil(lambda: "(row 3 of" in desk.answer)
    desk.click("Play")
    desk.command("Copy the Figure")
    assert "50 rows simulated" in desk.tab.basis.text()
    assert not QApplication.clipboard().image().isNull()


def test_a_paper(desk, tmp_path):
    scores = {"S1": 2, "S2": 4, "S3": 5, "S4": 7}
    rows = (f'"{int(trial < score)}","{name}"\n' for name, score in scores.items() for trial in range(10))
    (tmp_path / "touch.csv").write_text('"y","s"\n' + "".join(rows))
    desk.open(tmp_path / "touch.csv")
    desk.turn_to("Is it above a value?")
    desk.click("Could it be exactly that?")
    assert "evidence for a rate of exactly 50%" in desk.answer
    desk.turn_to("Does my prior matter?")
    assert "hardly matters" in desk.answer
    desk.click("Change…")
    desk.choose("Group", "s", desk.bench.importer.dialog)
    desk.click("Import", desk.bench.importer.dialog)
    desk.activate()
    desk.show("groups/pooled")
    assert 0.2 < float(desk.number("S1", "Pooled")) < 0.45
    desk.command("Copy a Paragraph", push())
    assert "18 of 40" in QApplication.clipboard().text()
    for key in ("groups/pooled", "test/value"):
        desk.show(key)
        desk.click("Add to report")
    desk.command("Title and Notes", lambda dialog: QTest.keyClicks(dialog.focusWidget(), "Touch tested\r"))
    desk.command("Save a Report", name_file(tmp_path / "paper.docx"))
    with zipfile.ZipFile(tmp_path / "paper.docx") as archive:
        text = archive.read("word/document.xml").decode()
    assert "Touch tested" in text
    assert all(heading in text for heading in ("1. How much does the rate", "2. Is the rate"))


def test_a_clinical_study_across_two_launches(launch, tmp_path):
    desk = launch()
    desk.choose("Describe it by", "A range I am fairly sure of")
    desk.click("Use this prior")
    desk.show("plan/operating")
    desk.type("The target", "40%")
    desk.click("Adopt and lock")
    desk.enter("yes", "no", "yes")
    desk.click_cell(3, Column.NOTE)
    desk.press("patient 4, scan due", Key.Key_Return)
    desk.command("Save", name_file(tmp_path / "trial"))
    table = desk.numbers.table.rows
    desk.window.close()

    later = launch()
    later.open(tmp_path / "trial.betadesk")
    assert "At 2 of 3" in later.answer
    assert "1 row with no outcome" in later.tab.basis.text()
    later.click_cell(3, Column.OUTCOME)
    later.press("y", Key.Key_Return)
    assert "At 3 of 4" in later.answer
    assert later.numbers.table.rows == table

    def to_a_file(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        dialog.done(1)

    later.command("Print", to_a_file)
    assert (tmp_path / "printed.pdf").read_bytes().count(b"/Type /Page\n") == 2


def test_a_quality_check(desk):
    from scipy import stats

    QApplication.clipboard().setText("Lot\tDefects\tTotal\nA\t1,0\t40.000,0\nB\t2,0\t60.000,0\n")
    desk.press(Key.Key_V, modifier=CTRL)
    assert "rate of “Defects” is about 35 ppm" in desk.answer
    desk.show("plan/demonstration")
    desk.choose("Side of the target", "below")
    desk.type("The target", "50 ppm")
    more = int(desk.number("3", "Further").replace(",", ""))
    assert stats.binom.cdf(3, 100_000 + more, 50e-6) < 0.1 <= stats.binom.cdf(3, 100_000 + more - 1, 50e-6)


def test_a_quality_check_under_names_that_say_nothing(desk):
    QApplication.clipboard().setText("Los\tFehler\tGeprüft\nA\t2,0\t40.000,0\nB\t0,0\t25.000,0\nC\t1,0\t35.000,0\n")
    desk.press(Key.Key_V, modifier=CTRL)
    desk.click("Import", desk.bench.importer.dialog)
    assert "about 35 ppm" in desk.answer
