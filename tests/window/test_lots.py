"""An auditor's job, from the sample to the bound, the test and the plan."""

import numpy as np
from scipy import stats


def test_a_bound_stands_beside_the_classical_one(desk):
    desk.enter("1 of 58")
    desk.choose("Kind of interval", "At most")
    assert "at most 6.5%" in desk.tab.finding.answer
    assert desk.number("Classical", "After") == "at most 0.079"

    desk.click("How were these observed?")
    desk.type("Lot size", "50")
    assert "cannot have given 58 trials" in desk.problem
    desk.type("Lot size", "500")
    assert desk.number("95% bound", "Items") == f"at most {1 + stats.betabinom.ppf(0.95, 442, 1.5, 57.5):.0f}"


def test_an_audit(desk):
    desk.command("An audit of 500 entries")
    assert desk.tab.finding.headline.number == "At most 37"
    desk.show("test/value")
    desk.type("Tested rate", "7%")
    assert desk.number("Below 7%", "Chance") == f"{stats.betabinom.cdf(33, 442, 2, 58):.3f}"
    desk.show("plan/demonstration")
    assert desk.number("1", "Trials in all") == str(np.argmax(stats.hypergeom.cdf(1, 500, 25, np.arange(200)) <= 0.05))

    desk.enter("0 of 442")
    desk.show("estimate")
    assert desk.tab.finding.headline.number == "Exactly 1"
    desk.enter("0 of 1")
    assert "cannot have given 501 trials" in desk.tab.finding.answer
    desk.click("Clear the lot size")
    assert desk.tab.finding.is_answered
    desk.undo()
    assert desk.study.observing.population == 500


def test_an_auditor_plans_for_one_deviation_and_again_for_a_new_sample(desk):
    planned = np.argmax(stats.hypergeom.cdf(1, 1850, 93, np.arange(200)) <= 0.05)
    desk.show("plan/demonstration")
    desk.type("Certainty", "95%")
    desk.choose("Side of the target", "below")
    desk.type("The target", "5%")
    desk.type("Population size", "1,850")
    desk.type("Allowed to go the wrong way", "1")
    assert desk.tab.finding.headline.number == str(planned)
    desk.enter("1 of 90")
    assert f"1 more trial ({planned} in all)" in desk.tab.finding.answer
    desk.click("A new sample")
    assert desk.tab.finding.headline.number == str(planned)


def test_a_limit_that_was_meant_for_the_other_outcome(desk, tmp_path):
    rows = (f"INV-{number},{'No' if number == 7 else 'Yes'}" for number in range(90))
    (path := tmp_path / "invoices.csv").write_text("\n".join(["Invoice,Approved", *rows]))
    desk.open(path)
    desk.type("Lot size", "1850")
    desk.show("test/value")
    desk.type("Tested rate", "5%")
    assert "Is the 5% meant for “Not approved”?" in desk.tab.finding.headline.verdict
    desk.click("Count “Not approved” instead")
    assert desk.tab.finding.headline.number == f"{stats.betabinom.cdf(91, 1760, 1.5, 89.5):.1%}"
    assert not desk.tab.finding.offers
