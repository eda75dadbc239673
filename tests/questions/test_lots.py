"""Bounds and lots of a known size, as the questions answer them."""

import numpy as np
import pytest
from scipy import stats

from betadesk.questions.sections import SECTIONS
from betadesk.study import observing
from betadesk.study.priors.basic import Standard
from tests.asking import UNEVEN_LOTS, ask, set_for, study_of, written
from tests.strategies import check_shown

AUDIT = study_of((1, 58), prior=(1, 1), outcomes=("Wrong", "Correct"))
UNSEEN = stats.betabinom(442, 2, 58)


@pytest.mark.parametrize("level", [0.3, 0.5, 0.95, 0.999999])
def test_a_bound_and_its_classical_twin(level):
    study = study_of((1, 58))
    upper, lower = (ask("estimate", study, kind=kind, level=level).values() for kind in ("upper", "lower"))
    assert upper["posterior"]["interval"][0] == pytest.approx((0, stats.beta.ppf(level, 1.5, 57.5)))
    assert lower["posterior"]["interval"][0] == pytest.approx((stats.beta.isf(level, 1.5, 57.5), 1))
    assert upper["classical"] == pytest.approx(stats.binomtest(1, 58, alternative="less").proportion_ci(level))
    assert lower["classical"] == pytest.approx(stats.binomtest(1, 58, alternative="greater").proportion_ci(level))


def test_a_bound_is_said_as_one():
    finding = ask("estimate", study_of((1, 58)), kind="upper")
    assert "at most 6.5%" in finding.headline.verdict
    assert ("Classical 95% bound (Clopper–Pearson)", "", "at most 7.9%", "") in finding.table.texts()


def test_rates_that_vary_have_no_classical_figure():
    assert ask("estimate", study_of(UNEVEN_LOTS)).values()["classical"] is None


def test_a_prediction_is_bounded():
    upper, lower = (ask("predict", AUDIT, trials=200, kind=kind).values()["interval"] for kind in ("upper", "lower"))
    expected = stats.betabinom(200, 2, 58).ppf([0.05, 0.95])
    assert (upper, lower) == ((0, expected[1]), (expected[0], 200))


def test_groups_and_their_difference_are_bounded():
    study = study_of(prior=(1, 1), A=(1, 1), B=(0, 1), C=(5, 10))
    # For Beta(2, 1) minus Beta(1, 2), P(gap > 1 − t) = ∫ 2x · 2y over x + y > 2 − t, which is 2t² − 4t³/3 + t⁴/6.
    low, high = ask("groups/difference", study, kind="upper", first="A", second="B").values()["interval"]
    assert (low, np.polyval([1 / 6, -4 / 3, 2, 0, 0], 1 - high)) == (-1, pytest.approx(0.05))
    central, bounded = (
        ask("groups/pooled", study, **controls).values()["groups"]["C"]["interval"]
        for controls in ({"level": 0.9}, {"kind": "lower"})
    )
    assert bounded == pytest.approx((central[0], 1))


@pytest.mark.parametrize("kind", ["upper", "lower"])
@pytest.mark.parametrize(
    "key",
    [
        "sequence/path",
        "groups/all",
        "groups/control",
        "groups/accuracy",
        "groups/difference",
        "test/value",
        "robustness/weight",
    ],
)
def test_no_view_calls_a_bound_an_interval_between_two_ends(key, kind):
    finding = ask(key, study_of(A=(3, 20), B=(9, 20)), kind=kind)
    check_shown(finding)
    assert ("at most" if kind == "upper" else "at least") in finding.table.as_text()
    assert "central" not in finding.as_text()


@pytest.mark.parametrize("kind", ["upper", "lower"])
def test_the_group_that_is_behind_does_not_depend_on_the_bound(kind):
    study = study_of(A=(50, 100), B=(90, 100), C=(10, 100))
    for better in ("higher", "lower"):
        assert "next comes “A”" in ask("groups/all", study, kind=kind, better=better).headline.verdict


def test_the_estimate_is_in_items():
    finding = ask("estimate", AUDIT, population=500, kind="upper")
    values = finding.values()
    assert (finding.headline.number, values["count"]["interval"]) == ("At most 37", (1, 1 + UNSEEN.ppf(0.95)))
    assert values["posterior"]["mean"] == pytest.approx((1 + UNSEEN.mean()) / 500)
    most = np.flatnonzero(stats.hypergeom.cdf(1, 500, np.arange(100), 58) > 0.05)[-1]
    assert values["classical"] == (1 / 500, most / 500)
    assert "lot of 500" in finding.basis
    assert "lot of 500" in written("estimate", set_for("estimate", AUDIT, population=500))


def test_tests_count_whole_items():
    values = ask("test/value", AUDIT, population=500, value=0.05).values()
    expected = UNSEEN.cdf(23), UNSEEN.pmf(24), UNSEEN.sf(24)
    assert (values["chance_below"], values["chance_equal"], values["chance_above"]) == pytest.approx(expected)
    inside = ask("test/equivalence", AUDIT, population=500, region=[0.014, 0.07]).values()["inside"]
    assert inside == pytest.approx(UNSEEN.cdf(34) - UNSEEN.cdf(5))


@pytest.mark.parametrize("prior", [(1, 1), (200, 3), Standard("haldane")])
def test_inspecting_the_whole_lot_leaves_no_doubt(prior):
    study = study_of((0, 40), prior=prior)
    finding = ask("estimate", study, population=40)
    assert (finding.headline.number, finding.values()["count"]["interval"]) == ("Exactly 0", (0, 0))
    assert ask("test/value", study, population=40, value=0.01).values()["chance_below"] == 1
    assert "nothing is left" in ask("predict", study, population=40).answer
    for key in ("plan/precision", "plan/demonstration"):
        assert "whole lot" in ask(key, study, population=40).answer


def test_a_prediction_stops_at_the_end_of_the_lot():
    section, study = SECTIONS["predict"], set_for("predict", AUDIT, population=500, trials=443)
    finding = section.ask(study)
    assert (finding.is_answered, "442" in finding.answer) == (False, True)
    rest = section.question.edited(study, finding.offers[0].name, finding.offers[0].value)
    assert section.ask(rest).values()["interval"] == UNSEEN.interval(0.95)


def test_plans_need_fewer_trials_in_a_lot():
    plan = ask("plan/demonstration", AUDIT, population=500, side="below", target=0.05, certainty=0.95).values()
    risks = stats.hypergeom.cdf(1, 500, 25, np.arange(100))
    assert (plan["trials"], plan["false_pass"]) == (np.argmax(risks <= 0.05), pytest.approx(risks[plan["trials"]]))
    # By the finite population correction, 384 trials become 384 / (1 + 383/1000) = 278.
    assert ask("plan/precision", study_of(), population=1000, width=0.1).values()["lasting"] == pytest.approx(
        278, abs=5
    )


@pytest.mark.parametrize(
    ("study", "cause"),
    [
        (study_of((1, 6001)), "cannot have given 6,001 trials"),
        (study_of(UNEVEN_LOTS), "varies"),
        (study_of(A=(3, 20), B=(9, 20)).with_settings("viewpoint", group="A"), "one group"),
    ],
)
def test_trials_that_do_not_fit_the_lot_get_no_answer_but_a_way_out(study, cause):
    section, study = SECTIONS["estimate"], study.with_settings("observing", population=6000)
    finding = section.ask(study)
    assert (finding.is_answered, cause in finding.answer) == (False, True)
    for button in finding.offers:
        assert section.ask(section.question.edited(study, button.name, button.value)).is_answered
    assert observing.LOT.remedy in finding.offers
