import math

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableWidgetItem

from betadesk.findings.figure import Curve
from tests.desk import LEFT, Key, push, write


def test_bayes_factors_for_32_of_48(desk):
    desk.click("Uniform")
    desk.enter("32 of 48")
    desk.turn_to("Is it above a value?")
    assert "evidence" not in desk.answer
    desk.click("Could it be exactly that?")
    assert desk.number("Bayes factor for a different rate", "Result") == "BF₁₀ = 2.55"
    assert "anecdotal evidence for a different rate" in desk.answer
    desk.type("Prior odds", "3")
    assert desk.number("then now", "Result") == "0.116"
    desk.choose("Alternative", "higher")
    assert desk.number("Bayes factor for a higher rate", "Result") == "BF₁₀ = 5.04"
    desk.show("test/equivalence")
    assert desk.number("45% to 55%", "Posterior") == "0.053"
    assert "undecided" in desk.answer


def test_a_huge_bayes_factor_does_not_overflow(desk):
    desk.click("Uniform")
    desk.enter("9000 of 10000")
    desk.turn_to("Is it above a value?")
    desk.click("Could it be exactly that?")
    assert "2.28 × 10¹⁵⁹⁶ times" in desk.answer
    assert desk.number("then now", "Result") == "< 10⁻³⁰⁰"


@pytest.mark.parametrize("prior", ["Haldane", "Near-Haldane"])
def test_an_improper_prior_gets_an_explanation_and_a_remedy(desk, prior):
    desk.click(prior)
    desk.enter("32 of 48")
    desk.turn_to("Is it above a value?")
    desk.click("Could it be exactly that?")
    assert "means nothing" in desk.answer
    desk.click("Use a uniform prior")
    assert "2.55 times" in desk.answer


def test_two_points_give_the_likelihood_ratio(desk):
    desk.enter("9 of 10")
    for value in ("0.5", "0.9"):
        desk.choose("Describe it by", "One exact value")
        desk.type("The rate is exactly", value)
        if value == "0.5":
            desk.command("Add a Prior")
    desk.show("test/rivals")
    assert "39.67 times as likely under “Prior 2”" in desk.answer


def test_the_first_crossing_is_found(desk):
    # n successes in a row under the uniform prior give 2ⁿ/(n + 1): 9.14 for six and 16 for seven.
    desk.click("Uniform")
    desk.find("Add a success").setFocus()
    desk.press("y" * 8 + "n" * 6)
    desk.show("test/sequence")
    assert desk.number("First crossing, row 7", "BF₁₀") == "16.00"


def test_the_bayes_factor_as_the_prior_varies_passes_through_jeffreys(desk):
    desk.enter("3 of 3")
    desk.show("test/width")
    assert desk.number("1 trial", "BF₁₀") == f"{0.3125 / 0.125:.2f}"


def test_prediction_under_a_point_prior_is_binomial_up_to_a_million(desk):
    desk.choose("Describe it by", "One exact value")
    desk.click("Use this prior")
    desk.turn_to("What comes next?")
    assert desk.number("Chance of exactly 5", "Before") == "0.246"
    desk.type("Trials to come", "1,000,000")
    assert desk.number("95% prediction interval", "Before") == "499,020 to 500,980"
    desk.type("Trials to come", "2,000,000")
    assert "1,000,000" in desk.problem


def test_the_next_trial_follows_the_rule_of_succession(desk):
    desk.click("Uniform")
    desk.enter("3 of 3")
    desk.turn_to("What comes next?")
    assert "next trial is “Yes” is 80.0%" in desk.answer


def test_steps_select_their_rows_and_can_be_pinned_and_played(desk, qtbot):
    desk.set_shapes(12, 12)
    desk.enter("14 of 26", "99 of 187", "1017 of 1917")
    desk.show("sequence/replay")
    for row in "12":
        desk.type("Row", row)
        desk.click("Pin this step")
    assert desk.grid.selected_rows() == [range(1, 2)]
    assert desk.number("Row 2", "Estimate") == "0.527"
    desk.click("Play")
    qtbot.waitUntil(lambda: "(row 3 of" in desk.answer)
    labels = [mark.label for mark in desk.tab.finding.figure.marks if isinstance(mark, Curve)]
    assert labels == ["Prior", "After 14 of 26", "After 113 of 213", "After 1,130 of 2,130"]


def test_a_hidden_coin_is_flipped_marked_and_revealed(desk):
    desk.show("sequence/coin")
    desk.click("Flip")
    assert "10 rows simulated" in desk.tab.basis.text()
    assert "coin's rate" not in desk.answer
    desk.click("Reveal the rate")
    desk.type("Coin's rate", "100%")
    before = desk.study.counts.successes
    desk.click("Flip")
    assert desk.study.counts.successes == before + 10
    desk.click("Add a success")
    assert "hidden coin's flips" in desk.problem
    desk.click("New secret coin")
    assert desk.study.counts.trials == 0


def test_the_hidden_coin_never_joins_real_trials(desk):
    desk.enter("13 of 40")
    desk.show("sequence/coin")
    assert "a study of its own" in desk.answer
    desk.answering(lambda: desk.click("Start a study for the coin"), push("Discard"))
    desk.click("Flip")
    assert desk.study.counts.trials == 10


def test_looking_is_no_edit(desk):
    desk.command("Two fertilisers")
    desk.show("groups/difference")
    desk.choose("Current group", "Usual")
    desk.show("sequence/replay")
    desk.type("Row", "0")
    assert not desk.window.isWindowModified()
    assert not desk.bench.document.undo_stack.count()
    desk.click("Add a success")
    desk.show("sequence/path")
    desk.undo()
    assert desk.bench.questions.section.key == "sequence/path"
    assert not desk.window.isWindowModified()


def test_one_click_goes_back_to_one_rate_and_another_returns(desk):
    desk.enter("2 of 500", "61 of 500", "1 of 500", "48 of 500")
    assert "varies from batch to batch" in desk.answer
    desk.click("Assume one rate")
    assert desk.number("Mean", "Posterior") == f"{112.5 / 2001:.4f}"
    desk.click("Let rates vary")
    desk.turn_to("How many trials?")
    assert "for one steady rate" in desk.answer
    desk.command("One Rate for All")
    assert "more trials" in desk.answer


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("nnnnynnnnnnn" + "yyyyyyynyyyy", "a change in the rate is the most probable"),
        ("nnnnynnnnnnn" + "yyyyyyynyyyy", "after row 12"),
        ("yn" * 12, "depending on the last is the most probable"),
        ("y" * 12 + "n" * 12, "sorted by outcome"),
    ],
)
def test_the_order_of_trials_is_questioned(desk, keys, words):
    desk.press(keys)
    desk.show("sequence/models")
    assert words in desk.answer


def test_robustness_sets_the_standard_priors_beside_the_studys(desk):
    desk.set_shapes(12, 12)
    desk.enter("10 of 10")
    desk.turn_to("Does my prior matter?")
    estimates = [desk.number(name, "Estimate") for name in ("My prior", "Jeffreys", "Uniform", "Haldane")]
    assert estimates == ["0.647", "0.955", "0.917", "1"]


def test_a_prior_named_like_a_standard_one_is_not_mistaken_for_it(desk):
    desk.set_shapes(90, 10)
    desk.command("Rename This Prior", write("Uniform"))
    desk.enter("3 of 10")
    desk.turn_to("Does my prior matter?")
    assert "the choice matters" in desk.answer


def test_a_prior_that_only_narrows_the_interval_still_matters(desk):
    desk.set_shapes(5000, 5000)
    desk.enter("50 of 100")
    desk.turn_to("Does my prior matter?")
    assert "the intervals differ" in desk.answer


def test_three_trials_do_not_show_a_rate_below_one_in_a_thousand(desk):
    desk.enter("0 of 3")
    desk.show("robustness/tipping")
    desk.choose("Claim: the rate is", "below")
    desk.type("The value in the claim", "0.1%")
    assert "nothing to overturn" in desk.answer


def test_averaging_weighs_priors_by_evidence_and_leaves_haldane_out(desk):
    desk.enter("3 of 3")
    for name in ("Uniform", "Haldane"):
        desk.command("Add a Prior")
        desk.click(name)
    desk.show("robustness/average")
    assert desk.number("My prior", "Weight after") == f"{0.3125 / (0.3125 + 0.25):.3f}"
    assert "Left out: “Prior 3”" in desk.answer


def test_the_tipping_point_is_where_the_claim_falls_to_the_level(desk):
    from scipy import stats

    desk.enter("70 of 100")
    desk.show("robustness/tipping")
    worth = desk.tab.finding.values()["tipping_point"]
    assert stats.beta.sf(0.5, 70 + worth / 2, 30 + worth / 2) == pytest.approx(0.95)
    assert f"{worth:.0f} trials" in desk.answer
    desk.choose("Claim: the rate is", "below")
    assert "nothing to overturn" in desk.answer


def test_the_information_of_100_trials(desk):
    desk.set_shapes(12, 12)
    desk.enter("50 of 100")
    desk.show("robustness/information")
    assert [desk.number(name, "Expected") for name in ("Jeffreys", "Uniform", "My prior")] == [
        "3.003",
        "2.742",
        "1.184",
    ]
    assert "0.38" in desk.answer


def test_the_bayes_rule_table(desk):
    desk.command("Bayes' Rule Table")
    window = desk.bench.help.bayes_table
    rows = {(row[0].strip(), index): row for index, row in enumerate(window.counts.numbers.table.texts(precise=True))}
    assert [row[1] for (name, _), row in rows.items() if name in ("First", "Marginal")] == [
        "0.198",
        "0.545",
        "0.364",
        "0.571",
    ]

    QTest.mouseClick(window.tabs.tabBar(), LEFT, pos=window.tabs.tabBar().tabRect(1).center())
    sheet = window.hypotheses
    assert [desk.number(name, "÷", sheet.numbers) for name in ("Capacity of 3", "Capacity of 4")] == ["0.517", "0.483"]
    assert math.isclose(float(desk.number("Evidence", "= Product", sheet.numbers)), 0.29)
    sheet.cells.setItem(0, 2, QTableWidgetItem("lots"))
    assert "not a number" in sheet.problem.text()
    QTest.keyClick(window, Key.Key_Escape)
