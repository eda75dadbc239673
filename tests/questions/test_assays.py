"""Every question allows for an imperfect test and for pools, or says that it does not."""

import numpy as np
import pytest
from scipy import stats

from betadesk.core import Beta, Point
from betadesk.files import study_file
from betadesk.questions.sections import SECTIONS
from betadesk.refusal import Refusal
from betadesk.study import observing
from betadesk.study.accuracy import read_accuracy
from betadesk.study.priors.basic import Standard
from tests.asking import UNEVEN_LOTS, ask, set_for, study_of, written

SURVEY = study_of([(50, 3330)], prior=(1, 1))
VALIDATED = {"sensitivity": "103 of 122", "specificity": "399 of 401"}
KNOWN = {"sensitivity": 0.9, "specificity": 0.95}


@pytest.mark.parametrize(
    ("texts", "accuracy"),
    [
        (["95%", "0.95", "95", " 0,95 ", "95 %"], Point(0.95)),
        (["", "1", "100%"], Point(1)),
        (
            ["103 of 122", "103/122", "103 Out of 122", "103 of 122 cows", "[104, 20]", "Beta(104,20)"],
            Beta(104, 20),
        ),
        (["1,030 of 1,220"], Beta(1031, 191)),
        (["[1, 1, 0.8, 0.99]"], Beta(1, 1, 0.8, 0.99)),
    ],
)
def test_an_accuracy_is_read_as_people_type_it(texts, accuracy):
    assert {read_accuracy(text) for text in texts} == {accuracy}


@pytest.mark.parametrize(
    "text", ["most likely 90%, 95% sure above 80%", "Best guess 0.9 and 95% sure it is > 0.8", "90, 5% sure below 80"]
)
def test_a_statement_gives_the_published_beta(text):
    """As BetaBuster and Epitools give it."""
    assert read_accuracy(text).shapes == pytest.approx((42.57, 5.62), abs=0.01)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("sensitivity", "good", "103 of 122"),
        ("sensitivity", "most likely 90%", "95% sure"),
        ("sensitivity", "122 of 103", "more successes than trials"),
        ("sensitivity", "0 of 0", "at least one"),
        ("sensitivity", "120%", "between 0% and 100%"),
        ("sensitivity", "most likely 70%, 95% sure above 80%", "you must be"),
        ("sensitivity", "[0, 1]", "shapes"),
        ("sensitivity", "[1, 1, 0.9, 0.8]", "bounds"),
        ("specificity", "5%", "add up to more than 100%"),
        ("specificity", "2 of 401", "add up to more than 100%"),
        ("pool", "0", "from 1 to"),
    ],
)
def test_what_cannot_be_meant_is_refused(name, text, cause):
    with pytest.raises(Refusal, match=cause):
        observing.edited(set_for("estimate", SURVEY, **KNOWN), name, text)


def test_the_estimate_stands_beside_the_apparent_rate():
    finding = ask("estimate", SURVEY, **VALIDATED)
    assert finding.values()["posterior"]["interval"][0] == pytest.approx((0.0013258831, 0.0189043659), rel=1e-6)
    assert [mark.label for mark in finding.figure.marks][-2:] == ["True rate (posterior)", "Apparent rate (as tested)"]
    assert "1.5% tested “Yes”" in finding.answer
    assert "sensitivity 103 of 122; specificity 399 of 401" in finding.basis


def test_fewer_positives_than_false_alarms_are_explained():
    assert "false alarms alone would give about 5%" in ask("estimate", study_of([(2, 500)]), **KNOWN).answer


def test_the_poles_of_jeffreys_prior_do_not_pass_for_results():
    herd = set_for("estimate", study_of([(40, 150)]), sensitivity="30 of 40", specificity="392 of 400")
    assert len(ask("estimate", herd, kind="hdi").values()["posterior"]["interval"]) == 1
    assert " and " not in ask("estimate", herd).table.texts()[2][2]


def test_pools_that_may_all_hold_a_case_are_pointed_out():
    assert "smaller pools" in ask("estimate", study_of([(10, 20)]), pool=10, sensitivity="8 of 10").headline.verdict
    assert "smaller pools" not in ask("estimate", study_of([(10, 20)]), pool=10).headline.verdict


def test_a_faultless_test_changes_nothing_and_what_was_typed_is_kept(tmp_path):
    assert ask("groups/pair", study_of(A=(3, 20), B=(9, 20)), sensitivity="100%", pool=1).is_answered
    study = observing.edited(SURVEY, "sensitivity", "Most likely 90%, 95% sure above 80%")
    (path := tmp_path / "herd.betadesk").write_bytes(study_file.encode(study))
    assert "Most likely 90%, 95% sure above 80%" in [each.value for each in observing.inputs(study_file.load(path))]


def test_a_value_is_tested_against_the_true_rate():
    """With a known accuracy and a uniform prior, the chance of a positive has a Beta cut to 5% to 90%."""
    cdf = stats.beta(13, 89).cdf
    values = ask("test/value", study_of([(12, 100)], prior=(1, 1)), value=0.1, **KNOWN).values()
    assert values["chance_below"] == pytest.approx((cdf(0.135) - cdf(0.05)) / (cdf(0.9) - cdf(0.05)), rel=1e-6)


def test_a_prediction_is_of_true_cases_and_says_so():
    finding = ask("predict", SURVEY, **VALIDATED)
    assert finding.values()["next"] == pytest.approx(0.0103712733, rel=1e-6)
    assert "true cases" in finding.answer


def test_a_plan_for_a_known_accuracy_agrees_with_the_normal_approximation():
    needed = ask("plan/precision", study_of(), width=0.02, expected=0.3, assurance=0.5, **KNOWN).values()["lasting"]
    assert needed == pytest.approx(0.305 * 0.695 * (2 * 1.96 / 0.02 / 0.85) ** 2, rel=0.07)


def test_a_plan_says_when_no_number_of_trials_is_enough():
    """With endless trials at 30%, the rate is 0.27/Se, and so has Se's own doubt."""
    study = set_for("plan/precision", study_of(prior=(1, 1)), width=0.02, expected=0.3, sensitivity="[90, 10]")
    finding, plan = SECTIONS["plan/precision"].ask(study), SECTIONS["plan/precision"].question
    low, high = 0.27 / stats.beta.isf([0.025, 0.975], 89, 10)
    assert finding.answer.startswith("No number of trials")
    assert finding.values()["lasting"] is None
    assert finding.values()["least_width"] == pytest.approx(high - low, rel=1e-3)
    (wider,) = finding.offers
    assert plan.ask(plan.edited(plan.turned_to(study, "precision"), wider.name, wider.value)).values()["lasting"]


@pytest.mark.parametrize("key", [key for key in SECTIONS if not key.startswith("lessons")])
@pytest.mark.parametrize("settings", [{"specificity": "95 of 100"}, {"pool": 5}])
def test_no_view_takes_the_results_at_face_value_in_silence(key, settings):
    plain = study_of(A=[(3, 20), (4, 20)], B=(9, 20))
    finding = ask(key, plain, **settings)
    if finding.is_answered:
        assert finding.answer != ask(key, plain).answer
        assert "specificity 95 of 100" in finding.basis or "Pools of 5" in finding.basis
    elif observing.TEST not in SECTIONS[key].question.views[SECTIONS[key].view].supports:
        assert finding.offers == (observing.TEST.remedy,)


@pytest.mark.parametrize(
    ("study", "cause"),
    [
        (study_of(UNEVEN_LOTS), "varies"),
        (SURVEY.with_settings("observing", population=3000), "cannot have given"),
        (study_of([(5, 50)], prior=Standard("haldane")), "Haldane"),
    ],
)
def test_a_combination_without_a_model_says_so_and_its_button_leads_to_an_answer(study, cause):
    estimate, study = SECTIONS["estimate"], set_for("estimate", study, **KNOWN)
    finding = estimate.ask(study)
    assert not finding.is_answered
    assert cause in finding.answer
    button = finding.offers[0]
    assert "true rate" in estimate.ask(estimate.question.edited(study, button.name, button.value)).answer


HERD, KIT = study_of((9, 118)), {"sensitivity": "45 of 75", "specificity": "392 of 400"}


def test_a_herd_holds_the_rate_times_its_size():
    rates = (np.arange(200_000) + 0.5) / 200_000
    weights = stats.binom.pmf(9, 118, 0.9 * rates + 0.05 * (1 - rates))
    low, high = 900 * rates[np.searchsorted(weights.cumsum() / weights.sum(), [0.025, 0.975])]
    finding = ask("estimate", study_of((9, 118), prior=(1, 1)), population=900, **KNOWN)
    assert finding.values()["count"]["mean"] == pytest.approx(900 * np.average(rates, weights=weights))
    assert finding.values()["count"]["interval"] == (np.floor(low), np.ceil(high))
    assert "large population" in finding.answer
    assert ask("estimate", HERD, population=118, sensitivity=0.9).values()["count"]["interval"][0] == 9


@pytest.mark.parametrize(("size", "pool"), [(119, 1), (400, 1), (900, 5)])
def test_a_plan_asks_for_no_more_than_the_herd_has(size, pool):
    finding = ask("plan/precision", HERD, population=size, pool=pool, width=0.005, **KNOWN)
    assert finding.values()["first"] is None
    assert max(row[1].value for row in finding.table.rows) == size // pool
    assert f"Testing all {size}" in finding.answer
    assert "cannot have given 118 pools of 9" in ask("estimate", HERD, population=size, pool=9).answer


def test_the_plot_of_a_herd_peaks_at_its_mode():
    finding = ask("estimate", HERD, **KIT)
    figure = finding.figure
    rates, heights = figure.marks[0].sample(figure.x.low, figure.x.high)
    assert figure.x.high < 0.4
    assert rates[heights.argmax()] == pytest.approx(max(finding.values()["posterior"]["modes"][:2]), abs=0.005)
    assert "near 0% stays plausible" in ask("estimate", study_of((6, 118)), **KIT).headline.verdict
    assert "pooling" not in written("estimate", set_for("estimate", HERD, **KIT))
