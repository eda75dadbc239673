"""Designing, locking and running a one-arm study in the window."""

from datetime import date

from betadesk.study.looks import read_bounds
from tests.asking import study_of
from tests.desk import Column, name_file


def test_a_study_is_designed_locked_and_run_across_launches(launch, tmp_path):
    desk, path, today = launch(), tmp_path / "trial.betadesk", date.today().isoformat()
    desk.show("plan/design")
    desk.type("The rate to beat", "10")
    desk.type("The rate I hope for", "30")
    assert desk.number("Average trials at 10%", "Simon's optimal") == "15.0"
    desk.choose("Design", "Simon's optimal")
    desk.click("Use this plan")
    assert read_bounds(desk.find("Give up with at most").text()) == [(1, 10), (5, 29)]
    desk.click("Adopt and lock")
    assert desk.answer.startswith("The study will follow Simon's optimal two-stage design")
    desk.enter("1 of 6")
    assert "needs 1 more “Yes” in the next 4" in desk.tab.finding.headline.verdict
    desk.enter("1 of 4")
    desk.click("Record the look at 10")
    desk.show("plan/design")
    assert desk.tab.finding.headline.number == "After 29"
    desk.turn_to("What is the rate?")
    desk.turn_to("When can I stop?")
    desk.command("Save", name_file(path))
    desk.window.close()

    desk = launch()
    desk.open(path)
    assert f"Locked on {today}, before any outcome was entered" in desk.tab.finding.basis
    desk.click_cell(1, Column.INCLUDED)
    assert desk.tab.finding.table.texts()[0] == ("Look at 10", "2 of 10", "Go on", f"on {today}")
    assert "the record stands" in desk.tab.finding.headline.verdict
    desk.undo()
    desk.enter("4 of 19")
    assert desk.answer.startswith("Stop: the goal is met.")
    desk.type("To unlock, say why", "The sponsor asked")
    assert f"unlocked on {today}: “The sponsor asked”" in desk.tab.finding.basis
    assert desk.find("Adopt and lock")


def test_a_rule_for_harm_gets_a_column_and_waits_for_it(desk):
    desk.show("plan/operating")
    desk.click("Add a rule for harm")
    desk.type("The target", "30%")
    desk.click("Adopt and lock")
    desk.enter("8 of 10")
    assert desk.tab.finding.headline.number == "Wait"
    desk.click_cell(0, len(Column))
    desk.press("7\r")
    assert desk.answer.startswith("Stop: there is too much harm.")


def test_the_predictive_rule(desk):
    desk.set_shapes(0.6, 0.4)
    desk.enter("16 of 23")
    desk.show("plan/operating")
    desk.type("The target", "0.6")
    desk.type("Look after", "10, 20 and 30")
    desk.show("plan/monitoring")
    assert "takes 28 “Yes” or more in 40" in desk.answer
    assert "the chance of that is 56.6%" in desk.answer
    assert [row[1] for row in desk.tab.finding.table.texts() if row[0] in ("10", "20", "30")] == [
        "5 or fewer",
        "11 or fewer",
        "19 or fewer",
    ]
    desk.enter("3 of 7")
    assert "The look at 30 had 19 “Yes” in 30, so the rule says to give up" in desk.answer
    desk.enter("yes")
    assert "The look at 30 had 19 “Yes” in 30, so the rule says to give up" in desk.answer
    desk.show("plan/operating")
    desk.type("If the true rate is", "0.8")
    assert desk.numbers.table.texts(precise=True)[:2] == (
        ("60%", "0.111", "0.744", "23.9"),
        ("80%", "0.927", "0.052", "38.8"),
    )


def test_looks_that_make_no_sense_are_refused(desk):
    desk.show("plan/operating")
    desk.type("Look after", "now and then")
    assert desk.problem
    assert desk.find("Look after").text() == "every 10"


def test_the_kind_of_rule_brings_its_own_controls(desk):
    desk.show("plan/operating")
    desk.choose("Stop by", "that chance, either way")
    desk.type("Succeed above", "95%")
    assert "stop if the chance of that is above 95%" in desk.tab.finding.basis
    desk.choose("Stop by", "a table of counts")
    desk.type("Give up with at most", "3/13, 12/43")
    desk.type("The target", "20%")
    assert desk.number("20%", "Average trials") == "20.6"


def test_a_test_of_several_groups_is_sent_to_their_comparison(desk):
    desk.bench.document.reset(study_of(A=(100, 1000), B=(200, 1000), C=(300, 1000)))
    desk.show("plan/design")
    assert "for a study of one group" in desk.answer
    desk.click("Compare the groups")
    assert desk.study.viewpoint.views[-1] == ("groups", "control")
    assert "“C”" in desk.answer


def test_trials_without_a_plan_may_stop_when_precise_enough_and_lead_to_a_plan(desk):
    desk.enter("21 of 30")
    desk.turn_to("When can I stop?")
    assert desk.tab.headline.number == "Now"
    assert "between 52% and 84%" in desk.tab.finding.headline.verdict  # Beta(21.5, 9.5)
    desk.click("Plan a study to beat a target")
    assert desk.tab.headline.number.startswith("After")
    assert [desk.find(name).text() for name in ("The rate to beat", "The rate I hope for")] == ["50%", "70%"]
