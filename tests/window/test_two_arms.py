from tests.window.test_groups_and_plans import enter_groups


def test_a_non_inferiority_study_is_sized_and_followed(desk):
    desk.set_shapes(1, 1)
    desk.show("plan/comparison")
    desk.type("Margin", "-10")
    desk.type("True rate of the control", "85")
    desk.type("True rate if treated", "85")
    assert "no more than 10 points worse" in desk.tab.finding.answer
    # The normal approximation gives 200 an arm.
    assert 195 <= int(desk.number("Plan", "Control")) <= 200

    desk.click("Type my own sizes")
    desk.type("Treated trials", "200")
    desk.type("Control trials", "200")
    assert desk.number("Plan", "Power") == "0.803"
    desk.type("Control trials", "0")
    assert "from 1 to" in desk.problem
    desk.type("Control trials", "200")

    enter_groups(desk, Usual="170 of 200", New="172 of 200")
    desk.show("plan/comparison")
    assert desk.tab.finding.headline.number == "Success"


def test_the_example_needs_four_times_the_patients_for_half_the_margin(desk):
    desk.command("No worse than")
    desk.click("Find the sizes for a power")
    before = int(desk.number("Plan", desk.tab.finding.table.headings[2]))
    desk.type("Margin", "-5")
    assert 3.8 < int(desk.number("Plan", desk.tab.finding.table.headings[2])) / before < 4.2


def test_an_a_b_c_test_is_decided(desk):
    enter_groups(desk, B="188 of 4000", A="160 of 4000", C="176 of 4000")
    desk.show("groups/control")
    desk.click("Higher is better")
    assert (desk.number("A", "Difference"), desk.number("B", "Lift")) == ("the control", "+17%")
    assert "Keep collecting" in desk.answer
    assert "more trials in each group" in desk.answer
    desk.type("Loss I can bear", "0.1")
    assert "stop and choose “B”" in desk.answer
    desk.choose("Control", "C")
    assert desk.number("A", "Lift") == "−9%"
    desk.undo()
    assert desk.number("A", "Difference") == "the control"


def test_two_groups_are_sent_from_their_spread_to_their_difference(desk):
    enter_groups(desk, A="30 of 100", B="50 of 100")
    desk.show("groups/pooled")
    desk.click("Compare the two groups")
    assert desk.tab.finding.headline.words == "percentage points lower in “A” than in “B”"


def test_a_margin_can_be_typed_as_it_is_shown(desk):
    enter_groups(desk, A="30 of 100", B="50 of 100")
    desk.show("groups/control")
    desk.type("Margin", "-2.5 points")
    assert desk.study.settings.comparison.margin == -0.025
