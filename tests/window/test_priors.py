import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from betadesk.findings.figure import Curve, Stems
from betadesk.questions.common.densities import LIKELIHOOD, POSTERIOR
from betadesk.study.priors.prior import DESCRIPTIONS
from tests.desk import LEFT, Key, push, write


def shapes(desk):
    return desk.find("Alpha").text(), desk.find("Beta").text()


@pytest.mark.parametrize("typed", ["0.25", "25%", "0,25", "25", "1 in 4"])
def test_a_rate_can_be_typed_in_any_usual_way(desk, typed):
    desk.choose("Describe it by", "Best guess")
    desk.type("Worth, in trials", "20")
    desk.type("My best guess is", typed)
    assert shapes(desk) == ("5.5", "14.5")


def test_a_bare_1_is_never_taken_for_100_percent(desk):
    desk.choose("Describe it by", "Best guess")
    desk.type("My best guess is", "1")
    assert desk.find("My best guess is").text() == "1%"
    desk.choose("Describe it by", "One exact value")
    desk.type("The rate is exactly", "1")
    assert "1% or 100%" in desk.problem


def test_browsing_the_ways_to_describe_a_prior_leaves_it_as_it_was(desk):
    desk.choose("Describe it by", "Mean and spread")
    desk.set_shapes(3.3, 17.1)
    before = desk.study
    for kind in ("Chips", "One exact value", "A standard prior", "Earlier studies", "Mean and spread"):
        desk.choose("Describe it by", kind)
        assert desk.study is before


def test_merely_choosing_a_description_changes_no_result(desk):
    desk.enter("13 of 40")
    before = desk.answer
    desk.choose("Describe it by", "A range")
    assert desk.answer == before
    assert "Not in use yet" in desk.window.prior_panel.feedback.text()
    desk.click("Use this prior")
    assert "90% sure of 30% to 70%" in desk.tab.basis.text()


def test_an_impossible_entry_says_what_is_possible_and_the_prior_stays(desk):
    desk.choose("Describe it by", "Mean and spread")
    desk.type("Spread (SD)", "0.1")
    desk.type("Spread (SD)", "0.6")
    assert "below 50%" in desk.problem
    assert (*shapes(desk), desk.find("Spread (SD)").text()) == ("12", "12", "10%")
    desk.type("Mean", "lots")
    assert "not a number" in desk.problem
    desk.type("Mean", "40")
    assert not desk.problem


def test_a_slider_keeps_the_fields_in_step_and_its_drag_is_one_undo_step(desk):
    desk.choose("Describe it by", "Best guess")
    desk.click("Use this prior")
    slider = desk.find("My best guess is slider")
    desk.drag(slider, slider.rect().center(), QPoint(slider.width() + 20, 5))
    assert (desk.find("My best guess is").text(), *shapes(desk)) == ("99%", "8.92", "1.08")
    desk.undo()
    assert (desk.find("My best guess is").text(), slider.value()) == ("50%", 49)


def test_typing_a_shape_keeps_the_other_fields_in_step(desk):
    desk.choose("Describe it by", "Mean and spread")
    desk.set_shapes(12, 12)
    assert desk.find("Spread (SD)").text() == "10%"


def test_near_haldane_has_an_epsilon(desk):
    desk.click("Near-Haldane")
    desk.type("Epsilon (ε)", "1e-6")
    desk.enter("10 of 10")
    assert shapes(desk) == ("0.000001", "0.000001")
    assert "100%" not in desk.answer


def test_every_description_can_be_chosen_and_answers(desk):
    desk.enter("7 of 20")
    for kind in reversed(DESCRIPTIONS):
        desk.choose("Describe it by", kind.title)
        desk.click("Use this prior")
        assert isinstance(desk.study.prior.parts[0].description, kind)
        assert desk.answer.startswith("The rate of “Yes” is")


def test_a_most_likely_value_and_a_bound(desk):
    desk.choose("Describe it by", "Most likely")
    desk.type("It is most likely", "0.90")
    desk.type("Bound", "0.80")
    assert [round(float(shape), 2) for shape in shapes(desk)] == [42.57, 5.62]
    desk.type("Bound", "0.95")
    assert desk.problem
    assert desk.find("Bound").text() == "80%"


def test_a_range_can_be_typed_from_left_to_right(desk):
    desk.choose("Describe it by", "A range")
    desk.type("Lower end of the range", "80")
    desk.type("Upper end of the range", "95")
    assert "90% sure of 80% to 95%" in desk.tab.basis.text()


def test_the_feedback_names_the_results_that_would_surprise(desk):
    desk.set_shapes(12, 12)
    assert "fewer than 4 or more than 16" in desk.window.prior_panel.feedback.text()


def test_a_third_quantile_shows_its_misfit(desk):
    desk.choose("Describe it by", "Chances of lying below")
    desk.click("Add a line")
    desk.type("Value 3", "30%")
    assert "No Beta curve matches them all" in desk.window.prior_panel.feedback.text()


def test_an_earlier_study_counts_at_its_weight(desk):
    desk.choose("Describe it by", "Earlier studies")
    desk.type("Their results", "30 of 40")
    desk.type("Count it at a weight of", "50%")
    assert shapes(desk) == ("15.5", "5.5")


def test_chips_are_placed_by_mouse_and_by_keys(desk):
    desk.choose("Describe it by", "Chips")
    board = desk.find("Chips in bins")
    board.setFocus()
    QTest.mouseClick(board, LEFT, pos=board.slot(8, 3).center().toPoint())
    desk.press(Key.Key_Right, Key.Key_Up)
    assert desk.study.prior.parts[0].description.chips[8:] == (3, 1)
    assert float(desk.number("Mean", "Prior")) > 0.55


def test_a_bounded_prior_far_from_the_data_plots_properly(desk):
    desk.click("Uniform")
    desk.click("Only a range is possible")
    desk.type("Lowest possible rate", "0.7")
    desk.enter("1130 of 2130")
    assert desk.number("Mean", "Posterior") == "0.70058"
    canvas = desk.tab.plot.canvas
    x, y = canvas.samples(next(mark for mark in canvas.figure.marks if mark.label == POSTERIOR))
    assert ((x[1:] - x[:-1]) * (y[1:] + y[:-1]) / 2).sum() == pytest.approx(1, abs=0.02)


def test_a_list_of_values_is_drawn_as_probabilities_and_reweighted(desk):
    desk.choose("Describe it by", "A list")
    for name, text in {"Chance 1": "30%", "Chance 2": "70%", "Value 2": "0.4"}.items():
        desk.type(name, text)
    desk.enter("1 of 1")
    assert desk.number("Chance of exactly 30%", "Posterior") == f"{0.09 / 0.37:.3f}"
    kinds = {mark.label: type(mark) for mark in desk.tab.finding.figure.marks}
    assert (kinds[POSTERIOR], kinds[LIKELIHOOD]) == (Stems, Curve)
    assert desk.number("Rate 30%", "= Product", desk.workings) == "0.09"


def test_a_value_that_the_data_all_but_rule_out_is_not_called_impossible(desk):
    desk.choose("Describe it by", "A list")
    desk.click("Use this prior")
    desk.enter("9000 of 10000")
    assert "about 70%" in desk.answer
    assert desk.number("Chance of exactly 30%", "Posterior") == "< 10⁻³⁰⁰"


def test_allowing_for_being_wrong_lets_the_data_win(desk):
    desk.set_shapes(500, 500)
    desk.enter("90 of 100")
    desk.click("Allow that I may be wrong")
    assert desk.number("Weight of “I may be wrong”", "Prior") == "0.100"
    assert desk.number("Mean", "Posterior") == f"{91 / 102:.3f}"


def test_parts_are_mixed_in_edited_and_removed(desk):
    desk.set_shapes(20, 80)
    desk.click("Mix in another belief")
    desk.set_shapes(80, 20)
    desk.type("Weight of this part", "25%")
    desk.choose("Kind of interval", "Shortest")
    assert desk.number("Mean", "Prior") == "0.350"
    assert " and " in desk.number("95% HDI", "Prior")
    desk.click("Remove this part")
    assert shapes(desk) == ("20", "80")


def test_priors_are_added_renamed_picked_and_removed(desk):
    desk.set_shapes(2, 8)
    desk.command("Duplicate This Prior")
    desk.command("Rename This Prior", write("<b>Keen</b>"))
    desk.type("Alpha", "8")
    assert desk.options("Active prior") == ["My prior", "<b>Keen</b>"]
    desk.choose("Active prior", "My prior")
    assert desk.number("Mean", "Prior") == "0.200"
    desk.command("Remove This Prior")
    assert desk.number("Mean", "Prior") == "0.500"


def test_the_posterior_becomes_the_prior_of_a_new_study(desk):
    desk.enter("7 of 20")
    desk.command("New with This Posterior", push("Discard"))
    assert (shapes(desk), len(desk.study.trials)) == (("7.5", "13.5"), 0)


def test_data_that_the_prior_rules_out_are_explained(desk):
    desk.choose("Describe it by", "One exact value")
    desk.type("The rate is exactly", "0")
    desk.enter("1 of 2")
    assert "could not have happened" in desk.answer
