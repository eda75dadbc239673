from PySide6.QtWidgets import QApplication

from tests.desk import CTRL, Key


def test_a_survey_is_corrected_for_its_test_and_other_views_say_that_they_are_not(desk):
    desk.enter("50 of 3330")
    desk.set_shapes(1, 1)
    desk.type("Sensitivity", "103 of 122")
    desk.type("Specificity", "2 of 401")
    assert "add up to more than 100%" in desk.problem
    desk.type("Specificity", "399 of 401")
    assert desk.number("95% interval", "After") == "0.0013 to 0.0189"
    desk.show("plan/demonstration")
    assert "no answer for an imperfect test" in desk.tab.finding.answer
    desk.click("Compare with a value")
    assert "The chance that the true rate" in desk.tab.finding.answer
    desk.show("plan/demonstration")
    desk.click("Take the results at face value")
    assert desk.tab.finding.is_answered
    desk.undo()
    assert desk.find("Specificity").text() == "399 of 401"


def test_four_typed_counts_say_how_good_a_test_is(desk):
    desk.show("groups/accuracy")
    counts = {"True positives": 670, "False negatives": 74, "False positives": 202, "True negatives": 640}
    for name, count in counts.items():
        desk.type(name, str(count))
    desk.type("Prevalence", "5%")
    assert list(desk.study.trials.groups.values()) == [(670, 744), (202, 842)]
    assert desk.tab.finding.headline.number == "16.5%"
    assert "Of 1,000 people, 50 have it and about 45 of them test positive" in desk.tab.finding.answer


def test_a_pasted_table_says_how_good_a_test_is(desk):
    desk.show("groups/accuracy")
    QApplication.clipboard().setText("\tSick\tHealthy\nPositive\t670\t202\nNegative\t74\t640\n")
    desk.click_cell(0, desk.grid.sheet.entry)
    desk.press(Key.Key_V, modifier=CTRL)
    assert "The test finds 90.0%" in desk.tab.finding.answer
    desk.choose("Has the condition", "Healthy")
    assert "worse than a coin" in desk.tab.finding.answer
