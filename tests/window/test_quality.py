from PySide6.QtTest import QTest

from betadesk.findings.figure import Dots
from tests.asking import study_of
from tests.desk import LEFT, point_of


def test_a_year_of_three_lines_leads_to_the_bad_lot_and_a_baseline(desk):
    desk.command("A year of three lines")
    answer = desk.tab.finding.answer
    assert "“Line B” shifted" in answer
    assert "stands out in “Line C”: Lot C-119 (13 May 2026" in answer
    plot = desk.tab.plot
    bad = next(
        mark
        for mark in plot.canvas.figure.marks
        if isinstance(mark, Dots) and mark.label == "Stands out from its neighbours"
    )
    QTest.mouseClick(plot.viewport(), LEFT, pos=point_of(plot, bad.x[0], bad.y[0]))
    assert desk.study.table.text(desk.grid.currentIndex().row(), 2) == "C-119"

    desk.choose("Show", "Line B")
    desk.click("Set the limits from before the shift")
    assert desk.tab.finding.values()["centre"] == 266 / 13_140
    figure = plot.canvas.figure
    middle, height = sum(figure.span) / 2, (figure.y.low + figure.y.high) / 2
    desk.drag(plot.viewport(), point_of(plot, figure.span[1], height), point_of(plot, middle, height))
    assert desk.find("Baseline to").text().startswith("2026-04")
    desk.type("Baseline to", "soon")
    assert "Type a date" in desk.problem


def test_the_funnel_names_the_worst_clinic(desk):
    desk.command("Eight clinics")
    desk.show("groups/funnel")
    assert "The worst after allowing for size, “Clinic C”" in desk.tab.finding.answer


def test_a_lot_is_inspected_to_its_verdict_and_then_by_a_typed_plan(desk):
    desk.command("Accept or reject a lot")
    assert desk.tab.finding.headline.number == "50 more"
    desk.enter("1 of 50")
    assert desk.tab.finding.headline.number == "Accept"
    desk.click("Type in a plan")
    desk.type("Allow", "1")
    assert desk.tab.finding.headline.number == "Reject"
    desk.click("Find the plan for me")
    assert desk.tab.finding.headline.number == "Accept"


def test_a_suggested_limit_stays_put_through_a_filter_and_a_refresh(desk, tmp_path):
    def write(days):
        rows = [f"2026-03-{day:02},{5 if day <= 18 else 20},500" for day in range(1, days + 1)]
        path.write_text("\n".join(["date,defects,inspected", *rows]), encoding="utf-8")

    path = tmp_path / "line.csv"
    write(24)
    desk.open(path)
    desk.turn_to("Is it above a value?")
    assert desk.tab.finding.headline.words.startswith("chance that it is above 2%")
    desk.click("Use only the rows since then")
    assert desk.study.counts.trials == 3000
    assert desk.tab.finding.headline.words == "chance that it is above 2%"
    assert "only a suggestion" in desk.tab.finding.headline.verdict
    desk.command("Undo")
    write(31)
    desk.bench.refresher.refresh()
    desk.settle()
    assert desk.study.counts.successes / desk.study.counts.trials > 0.02
    assert desk.tab.finding.headline.words.startswith("chance that it is above 2%")
    desk.type("Tested rate", "2%")
    assert "only a suggestion" not in desk.tab.finding.headline.verdict


def test_a_suggested_limit_stays_put_for_another_group_which_is_no_edit(desk):
    desk.bench.document.reset(study_of(A=(50, 10_000), B=(30, 1000)))
    desk.turn_to("Is it above a value?")
    desk.choose("Current group", "B")
    assert desk.tab.finding.headline.words == "chance that it is above 1%"
    assert not desk.bench.document.is_modified
