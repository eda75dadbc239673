import math
from datetime import date, timedelta

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats
from scipy.special import betaln, logsumexp

from betadesk.findings.figure import Dots
from betadesk.refusal import Refusal
from betadesk.reports.blocks import Paragraph
from betadesk.reports.content import blocks
from betadesk.reports.figure_numbers import numbers_of
from betadesk.study.outcomes import Outcomes
from betadesk.study.roles import Arm, Meaning, Roles
from betadesk.study.saved_findings import SavedFinding
from betadesk.study.study import Study
from tests.asking import UNEVEN_LOTS, ask, study_of
from tests.strategies import check_shown
from tests.tables import table_of_counts, table_with

CHART, FUNNEL, PLAN = "sequence/models", "groups/funnel", "plan/acceptance"
DEFECTS = "Defective", "Sound"
STEADY = [4, 6, 5, 3, 7, 5, 4, 6, 5, 5]


def days(count):
    return [(date(2026, 3, 1) + timedelta(day)).isoformat() for day in range(count)]


def three_lines():
    """Newest first. Line B shifts on 21 March, and line C has a bad lot on 8 March."""
    defects = {"A": STEADY * 3, "B": STEADY * 2 + [3 * k for k in STEADY], "C": [*STEADY[:7], 40, 5, 5, *STEADY * 2]}
    rows = [(day, line, f"{line}{at}", defects[line][at], 250) for at, day in enumerate(days(30)) for line in defects]
    table = table_with(**dict(zip(("date", "Line", "Lot", "k", "n"), zip(*rows[::-1], strict=True), strict=True)))
    return Study(table=table, roles=Roles((Arm(successes=3, trials=4),), group=1, order=0), outcomes=Outcomes(*DEFECTS))


def test_each_shift_and_bad_lot_is_named_with_its_group_and_date():
    finding = ask(CHART, three_lines())
    check_shown(finding)
    assert "“Line” B shifted from 2.0% to 6.0%, most likely starting with Lot B20 (21 Mar 2026)" in finding.answer
    assert "stands out in “Line” C: Lot C7 (8 Mar 2026) with 40 of 250" in finding.answer
    assert all(words in finding.headline.verdict for words in ("“Line” B around 21 Mar 2026", "“Line” C: Lot C7"))
    verdicts = {name: each["verdict"] for name, each in finding.values()["groups"].items()}
    assert verdicts == {"A": "steady", "B": "shifted", "C": "steady"}
    dots = [mark for mark in finding.figure.marks if isinstance(mark, Dots)]
    assert sorted(row for mark in dots for row in mark.rows) == list(range(90))


def test_a_report_names_the_shift_and_the_bad_lot_and_the_plots_numbers_have_dates():
    study = replace(three_lines(), report=(SavedFinding(CHART),))
    text = " ".join(each.text for each in blocks(study, "Lines") if isinstance(each, Paragraph))
    assert all(words in text for words in ("“Line” B shifted", "21 Mar 2026", "“Line” C: Lot C7 (8 Mar 2026"))
    figure = ask(CHART, study, group="C").figure
    assert ("Stands out from its neighbours", "2026-03-08 00:00:00", "0.16") in numbers_of(figure, figure.x.limits).rows


def test_a_chart_that_mixes_lines_offers_to_part_them_once():
    study = three_lines()
    finding = ask(CHART, replace(study, roles=replace(study.roles, group=None)))
    assert "This mixes every “Line”." in finding.answer
    assert [each.label for each in finding.offers if each.name == "role group"] == ["Compare by “Line”"]


def test_a_baseline_of_dates_sets_the_limits():
    values = ask(CHART, three_lines(), group="B", baseline_to="20 Mar 2026").values()
    high = [29 - 3 * at for at, k in enumerate(STEADY) if stats.binom.sf(3 * k - 1, 250, 0.02) < 0.00135]
    assert (values["centre"], values["outside"]) == (0.02, sorted(high))
    empty = ask(CHART, three_lines(), baseline_from="2027-01-01")
    assert (empty.is_answered, empty.offers[0].label) == (False, "Clear the baseline")
    with pytest.raises(Refusal, match="Type a date"):
        ask(CHART, three_lines(), baseline_to="3/4/26")


def test_one_change_is_weighed_over_every_place_under_the_users_prior():
    k = np.array(STEADY + [2 * each for each in STEADY])

    def evidence(part):
        return betaln(2 + part.sum(), 30 + (100 - part).sum()) - betaln(2, 30)

    logs = [evidence(k[:at]) + evidence(k[at:]) - evidence(k) for at in range(1, 20)]
    values = ask(CHART, study_of([(each, 100) for each in k.tolist()], prior=(2, 30))).values()
    assert values["log_bf_change"] == pytest.approx(logsumexp(logs) - math.log(19))
    assert values["change_after_row"] == np.argmax(logs) + 1


def test_two_bad_lots_are_no_shift():
    values = ask(CHART, study_of(UNEVEN_LOTS)).values()
    assert (values["verdict"], values["stand_out"], values["shifts"]) == ("varies", [6, 9], [])


def test_varying_batches_get_wider_limits():
    finding = ask(CHART, study_of([(k, 1000) for k in (20, 75, 41, 12, 66, 30, 90, 25, 52, 18, 70, 38)]))
    assert (finding.values()["verdict"], finding.values()["stand_out"]) == ("varies", [])
    assert any(mark.label.startswith("Wider limits") for mark in finding.figure.marks)


def test_a_tally_and_single_trials_are_gathered_by_date():
    defects, meaning = [*STEADY[:4], 30, *STEADY[5:]], Meaning(("bad",), ("ok",))
    counts = [count for k in defects for count in (k, 100 - k)]
    columns = {"date": np.repeat(days(10), 2), "result": np.array(["bad", "ok"] * 10)}
    tally = table_with(**columns, count=counts)
    roles = Roles((Arm(outcome=1),), meaning=meaning, order=0)
    singles = Study(table=table_with(**{name: each.repeat(counts) for name, each in columns.items()}), roles=roles)
    assert "5 Mar 2026 (row 9) with 30 of 100" in ask(CHART, Study(table=tally, roles=replace(roles, weight=2))).answer
    assert "5 Mar 2026 (row 401) with 30 of 100" in ask(CHART, singles, as_batches=True).answer
    assert "three explanations" in ask(CHART, singles).answer


def test_a_long_chart_draws_few_dots_but_keeps_the_bad_one():
    defects = np.random.default_rng(1).binomial(200, 0.03, 30_000)
    defects[12_345] = 60
    marks = ask(CHART, Study(table=table_of_counts(defects, 200))).figure.marks
    dots = {mark.label: mark.rows.tolist() for mark in marks if isinstance(mark, Dots)}
    assert dots["Stands out from its neighbours"] == [12_345]
    assert sum(map(len, dots.values())) < 2000


@pytest.mark.parametrize(("outcomes", "worst", "best"), [(DEFECTS, "High", "Low"), (("Cured", "Not"), "Low", "High")])
def test_the_funnel_names_the_worst_and_the_best(outcomes, worst, best):
    groups = {f"G{at}": (10 * k + 150 - 7 * (k - 5), 2000) for at, k in enumerate(STEADY)}
    finding = ask(FUNNEL, study_of(outcomes=outcomes, **groups, High=(400, 2000), Low=(90, 2000), Tiny=(1, 2)))
    values = finding.values()
    assert (values["above"], values["below"], values["worst"], values["best"]) == (["High"], ["Low"], worst, best)
    assert f"Clearly worse than the rest: “{worst}”" in finding.headline.verdict


@pytest.mark.parametrize(
    ("rows", "verdict", "further"),
    [
        ([(1, 50)], "go on", 82),
        ([(4, 20)], "reject", 0),
        ([(3, 132)], "accept", 0),
        ([(4, 132)], "reject", 0),
        ([(1, 130)], "accept", 0),
        ([(2, 130)], "go on", 2),
        ([(5, 200)], "accept", 0),
        ([(7, 200)], "reject", 0),
        ([(0, 132), (20, 30)], "reject", 0),
        ([(4, 132), (0, 500)], "reject", 0),
    ],
)
def test_a_lot_is_judged_alike_whichever_outcome_is_the_defect(rows, verdict, further):
    passes = [(n - k, n) for k, n in rows]
    for finding in (
        ask(PLAN, study_of(rows, outcomes=DEFECTS)),
        ask(PLAN, study_of(passes, outcomes=("Pass", "Fail"))),
        ask(PLAN, study_of(passes, outcomes=("Pass", "Fail")), good=0.99, bad=0.95),
        ask(PLAN, study_of(passes), good=0.99, bad=0.95),
        ask(PLAN, study_of(passes), defect="failure"),
    ):
        values = finding.values()
        assert [values[key] for key in ("trials", "allowed", "verdict", "further")] == [132, 3, verdict, further]


def test_trials_that_may_be_no_inspection_get_the_plan_and_no_verdict():
    finding = ask(PLAN, study_of([(130, 132)]))
    assert finding.headline.number == "132"
    assert "Reject" not in finding.answer
    assert (finding.offers[0].name, finding.offers[0].value) == ("defect", "failure")


def test_a_doubtful_defect_is_pointed_out():
    finding = ask(PLAN, study_of([(130, 132)]), good=0.02)
    assert "This takes “Yes” to be the defect." in finding.headline.verdict
    assert finding.offers[-1].label == "The defect is “No”"


def test_a_typed_plan_for_a_lot_has_hypergeometric_risks_and_says_which_it_misses():
    finding = ask(PLAN, study_of(), trials=50, allowed=1, population=400)
    risks = stats.hypergeom.sf(1, 400, 4, 50), stats.hypergeom.cdf(1, 400, 20, 50)
    assert (finding.values()["producer_risk"], finding.values()["consumer_risk"]) == pytest.approx(risks)
    assert "accepts a bad lot more often than the 10%" in finding.headline.verdict
    assert not ask(PLAN, study_of(), trials=500, population=400).is_answered


def test_several_lots_are_not_judged_as_one():
    assert ask(PLAN, study_of(UNEVEN_LOTS)).values()["verdict"] is None
    assert ask(PLAN, three_lines()).values()["verdict"] is None
