import pytest

from tests.desk import write


def enter_groups(desk, **batches):
    for group, batch in batches.items():
        desk.command("New Group", write(group))
        desk.enter(batch)


def test_without_groups_the_tab_says_what_it_needs(desk):
    desk.turn_to("Which is better?")
    assert "not in groups yet" in desk.answer


def test_two_groups_are_compared_either_way_round(desk):
    desk.click("Uniform")
    enter_groups(desk, Drug="32 of 48", Placebo="24 of 48")
    desk.turn_to("Which is better?")
    assert desk.number("Chance that it is higher", "Drug") == "0.950"
    desk.choose("Which rate is better", "Lower")
    assert "“Placebo” is better than “Drug”, with a lower" in desk.answer
    desk.undo()
    desk.show("groups/difference")
    assert desk.number("Difference (mean)", "Estimate") == f"{33 / 50 - 25 / 50:.3f}"


def test_a_margin_and_the_losses_have_closed_forms(desk):
    desk.click("Uniform")
    enter_groups(desk, A="1 of 2", B="1 of 2")
    desk.turn_to("Which is better?")
    desk.choose("Which rate is better", "Higher")
    desk.type("Margin", "20")
    # The difference of two Beta(2, 2) has the density 6(1 − d)³(1 + 3d + d²)/5, and a mean size of 9/35.
    assert desk.number("Better by the margin", "A") == f"{0.8**4 * (5 + 8 * 0.2 + 2 * 0.04) / 10:.3f}"
    assert desk.number("Expected loss", "B") == f"{9 / 70:.4f}"


def test_a_large_experiment(desk):
    # Cookie Cats, retention after seven days.
    enter_groups(desk, gate_30="8502 of 44700", gate_40="8279 of 45489")
    desk.turn_to("Which is better?")
    assert desk.number("Chance that it is higher", "gate_30").startswith("0.9992")


def test_a_group_can_have_a_prior_of_its_own(desk):
    desk.command("Add a Prior")
    desk.set_shapes(90, 10)
    desk.choose("Active prior", "My prior")
    enter_groups(desk, A="5 of 10", B="5 of 10")
    desk.choose("Its prior", "Prior 2")
    assert desk.number("Mean", "Posterior") == f"{95 / 110:.3f}"
    desk.turn_to("Which is better?")
    assert (desk.number("Estimate", "A"), desk.number("Estimate", "B")) == ("0.500", "0.864")


def test_an_informative_prior_is_given_to_one_group(desk):
    desk.set_shapes(90, 10)
    enter_groups(desk, A="5 of 10", B="5 of 10")
    desk.turn_to("Which is better?")
    assert (desk.number("Estimate", "A"), desk.number("Estimate", "B")) == ("0.500", "0.500")
    desk.choose("My prior describes", "A")
    assert (desk.number("Estimate", "A"), desk.number("Estimate", "B")) == ("0.864", "0.500")
    desk.turn_to("What is the rate?")
    desk.click("Use my prior for this group")
    assert desk.number("Mean", "Posterior") == "0.864"


def test_each_row_can_be_made_a_group(desk):
    desk.enter("0 of 20", "4 of 14", "2 of 9")
    desk.command("Make Each Row a Group")
    desk.turn_to("Which is better?")
    assert desk.number("Row 2", "Estimate") == "0.300"


def test_many_groups_are_sorted_and_pooled(desk):
    enter_groups(desk, Low="0 of 10", High="10 of 10", Middle="5 of 10")
    desk.turn_to("Which is better?")
    desk.choose("Sort", "highest first")
    assert [row[0] for row in desk.numbers.table.rows] == ["High", "Middle", "Low"]
    assert desk.tab.finding.figure.y.names == ("Low", "Middle", "High")
    desk.show("groups/pooled")
    # By symmetry.
    assert (desk.number("Population", "Pooled"), desk.number("Middle", "Pooled")) == ("0.500", "0.500")


@pytest.mark.parametrize("prior", ["Uniform", "Jeffreys"])
def test_a_demonstration(desk, prior):
    none, one = 45, 77
    desk.click(prior)
    desk.show("plan/demonstration")
    desk.type("The target", "0.95")
    desk.type("If the true rate is", "0.99")
    assert f"{none} trials with no “No”. Allowing one, it takes {one}" in desk.answer
    assert desk.number("0", "Passes") == f"{0.99**none:.3f}"
    assert desk.number("0", "Classical") == "45"  # 0.95⁴⁵ is the first power below 0.1
    desk.enter("20 of 20")
    assert f"{none - 20} more trials ({none} in all)" in desk.answer


def test_precision_is_planned(desk):
    from scipy import stats

    desk.click("Uniform")
    desk.turn_to("How many trials?")
    trials = int(desk.number("Stays there", "Further"))

    def chance(n):
        low, high = stats.beta.interval(0.95, range(1, n + 2), range(n + 1, 0, -1))
        return stats.binom.pmf(range(n + 1), n, 0.5) @ (high - low <= 0.2)

    assert chance(trials - 1) < 0.8 <= min(map(chance, range(trials, trials + 30)))
