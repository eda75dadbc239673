import re
from datetime import date

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from betadesk.study.figure_choices import FigureChoices
from betadesk.study.study import Study
from tests.desk import CTRL, LEFT, Key, name_file
from tests.tables import Row, table_of


def preview(desk):
    return desk.find("Preview of the report").toPlainText()


def choose(desk, row):
    findings = desk.find("Findings in the report")
    QTest.mouseClick(findings.viewport(), LEFT, pos=findings.visualItemRect(findings.item(row)).center())


@pytest.fixture
def tested(desk):
    """Under Beta(1, 1), 3 of 3 leave a chance of 1 − x⁴ that the rate is above x."""
    desk.click("Uniform")
    desk.enter("3 of 3")
    desk.show("test/value")
    return desk


def test_one_question_is_added_twice_arranged_and_saved(tested, tmp_path):
    desk = tested
    for value in ("50", "80", "90"):
        desk.type("Tested rate", value)
        desk.click("Add to report")
    desk.click("Jeffreys")
    desk.click("Report")
    assert preview(desk).index("above 50% is 93.8%") < preview(desk).index("above 80% is 59.0%")

    choose(desk, 1)
    desk.type("Caption", "Strict <b>limit")
    desk.find("Your text").setFocus()
    desk.press("We doubt it.")
    desk.click("Move up")
    choose(desk, 2)
    desk.click("Remove")
    shown = preview(desk)
    assert shown.index("1. Strict <b>limit") < shown.index("We doubt it.") < shown.index("2. Is the rate")
    assert "above or below 90%" not in shown
    desk.command("Undo")
    assert "above or below 90%" in preview(desk)
    desk.command("Redo")

    desk.command("Save As", name_file(tmp_path / "kept"))
    saved = desk.study.report
    desk.command("New")
    desk.open(tmp_path / "kept.betadesk")
    desk.turn_to("Report")
    assert desk.study.report == saved
    assert "1. Strict <b>limit" in preview(desk)
    desk.click("Add a success")
    assert "above 50% is 96.9%" in preview(desk)
    desk.answering(lambda: desk.press(Key.Key_R, modifier=CTRL), name_file(tmp_path / "report.html"))
    assert "above 80% is 67.2%" in (tmp_path / "report.html").read_text("utf-8")


def test_with_none_added_the_report_is_the_page_and_the_list_leads_back(tested):
    tested.turn_to("Report")
    assert "above 50% is 93.8%" in preview(tested)
    assert "Add to report" in tested.window.report_page.hint.text()
    tested.click("List the trials")
    assert "The trials" in preview(tested)
    tested.turn_to("Is it above a value?")
    assert tested.tab.isVisible()
    assert tested.window.question_list.currentItem().text() == "Is it above a value?"


def test_a_page_without_an_answer_is_not_added_and_the_estimate_is_saved_instead(tested, tmp_path):
    tested.show("test/rivals")
    tested.bench.questions.tab.details.add_to_report.click()
    assert not tested.study.report
    tested.command("Save a Report", name_file(tmp_path / "report.html"))
    assert "What is the rate of" in (tmp_path / "report.html").read_text("utf-8")


def test_the_report_of_ten_thousand_groups_has_a_short_preview_and_can_be_cancelled(desk, tmp_path, qtbot):
    rows = table_of(*(Row(index % 7, 20, group=f"Site {index}") for index in range(10_000)))
    desk.bench.document.reset(
        Study(table=rows).with_settings("viewpoint", question="groups", views=(("groups", "all"),))
    )
    desk.turn_to("Report")
    assert "The saved report has all 10,000 rows" in preview(desk)
    assert len(preview(desk)) < 10_000

    desk.bench.reporter.write(tmp_path / "report.pdf")
    banner = desk.window.export_banner
    qtbot.waitUntil(lambda: banner.isVisible() and "Saving" in banner.label.text(), timeout=60_000)
    QTest.mouseClick(next(b for b in banner.findChildren(QAbstractButton) if b.text() == "Cancel"), LEFT)
    assert not desk.bench.is_busy
    qtbot.wait(300)
    assert not (tmp_path / "report.pdf").exists()


def test_the_preview_follows_the_figures_choices(tested):
    def is_grey():
        document = tested.find("Preview of the report").document()
        (address,) = re.findall('<img src="(.+?)"', document.toHtml())
        return document.resource(QTextDocument.ResourceType.ImageResource, QUrl(address)).allGray()

    tested.turn_to("Report")
    assert not is_grey()
    figures = (("test/value", FigureChoices(is_black_and_white=True)),)
    tested.bench.document.change(replace(tested.study, figures=figures), "Change the Figure")
    tested.settle()
    assert is_grey()


def test_the_purpose_opens_the_report(tested):
    def fill(dialog):
        QTest.keyClicks(dialog.purpose, "We asked who came back")
        dialog.accept()

    tested.command("Title and Notes", fill)
    tested.turn_to("Report")
    assert "Conclusion\nWe asked who came back. Is the rate" in preview(tested)


def test_a_finding_with_an_earlier_prior_is_marked_and_can_be_updated(tested):
    tested.click("Add to report")
    tested.click("Jeffreys")
    tested.turn_to("Report")
    item = tested.find("Findings in the report").item(0)
    assert "Earlier prior" in item.text()
    assert "Uniform, Beta(1, 1)" in preview(tested)
    tested.click("Update its prior")
    assert "Earlier prior" not in item.text()
    assert "Jeffreys, Beta(0.5, 0.5)" in preview(tested)
    assert not tested.window.report_page.earlier_prior.isVisible()


def test_the_page_that_is_not_in_the_report_is_offered_and_a_finding_can_be_unticked(tested):
    page = tested.window.report_page
    tested.click("Add to report")
    tested.turn_to("Report")
    assert not page.absent_page.isVisible()
    tested.show("predict")
    tested.turn_to("Report")
    assert "“What comes next?”, is not in this report" in page.absent_page.words.text()
    tested.click("Add it")
    assert not page.absent_page.isVisible()
    assert all(part in preview(tested) for part in ("above 50%", "next trial", "Methods"))

    choose(tested, 0)
    QTest.keyClick(page.findings, Key.Key_Space)
    tested.click("Short")
    assert [part in preview(tested) for part in ("above 50%", "next trial", "Methods")] == [False, True, False]
    choose(tested, 1)
    QTest.keyClick(page.findings, Key.Key_Space)
    tested.settle()
    assert "none of the findings is ticked" in page.hint.text()


def test_a_summary_takes_the_place_of_an_examples_tips(desk):
    desk.command("Two batters")
    desk.turn_to("Report")
    assert "More ways" not in preview(desk)
    assert not desk.window.report_page.earlier_prior.isVisible()
    desk.command(
        "Title and Notes", lambda dialog: (QTest.keyClicks(dialog.notes, "Pick the regular."), dialog.accept())
    )
    assert preview(desk).index("Pick the regular.") < preview(desk).index("Conclusions")
    assert "More ways" not in preview(desk)


def test_a_report_is_offered_a_name_that_is_free(tested, tmp_path):
    tested.command("Save As", name_file(tmp_path / "lines"))
    for _ in range(2):
        tested.command("Save a Report", lambda dialog: dialog.accept())
    names = {path.name for path in tmp_path.glob("*.pdf")}
    assert names == {f"lines report {date.today()}.pdf", f"lines report {date.today()} (2).pdf"}
