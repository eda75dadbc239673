"""How good is a test? However the 2×2 table is laid out, the answer is the same."""

import numpy as np
import pytest
from scipy import integrate, stats

from betadesk.files.importing import Mapping, open_source, read_trials
from betadesk.questions.sections import SECTIONS
from betadesk.refusal import Refusal
from betadesk.study.study import Study
from tests.asking import ask, differences, numbers, set_for, study_of

KEY = "groups/accuracy"
SCREENING = study_of(well=(5, 50), ill=(18, 20))
MEASURES = ("sensitivity", "specificity", "lr_positive", "lr_negative", "ppv", "npv")


def measures(study, **controls):
    values = ask(KEY, study, prevalence=0.05, **controls).values()
    return numbers({key: values[key] for key in MEASURES})


def imported(path, text, **mapping):
    path.write_text(text)
    read = read_trials(open_source(path, None), Mapping(**mapping))
    return Study(table=read.table, roles=read.roles, outcomes=read.outcomes)


@pytest.mark.parametrize(("found", "cases", "alarms", "others"), [(18, 20, 5, 50), (12, 12, 0, 30)])
def test_each_end_has_the_chance_that_it_claims(found, cases, alarms, others):
    values = ask(KEY, study_of(ill=(found, cases), well=(alarms, others)), prevalence=0.05).values()
    se, sp = stats.beta(found + 0.5, cases - found + 0.5), stats.beta(others - alarms + 0.5, alarms + 0.5)
    fnr, fpr = (stats.beta(*each.args[::-1]) for each in (se, sp))

    def ratio_cdf(top, bottom, ratios):
        return integrate.quad_vec(lambda u: top.cdf(ratios * bottom.ppf(u)), 0, 1, epsabs=1e-7)[0]

    ends = {key: np.array([*values[key]["interval"], values[key]["median"]]) for key in MEASURES}
    chances = pytest.approx([0.025, 0.975, 0.5], abs=1e-6)
    assert se.cdf(ends["sensitivity"]) == chances
    assert sp.cdf(ends["specificity"]) == chances
    assert 1 - ratio_cdf(fpr, se, 1 / ends["lr_positive"]) == chances
    assert ratio_cdf(fnr, sp, ends["lr_negative"]) == chances
    assert ends["ppv"] == pytest.approx(1 / (1 + 19 / ends["lr_positive"]))
    assert ends["npv"] == pytest.approx(19 / (19 + ends["lr_negative"][[1, 0, 2]]))


@pytest.mark.parametrize(
    ("study", "controls"),
    [
        (study_of(A=(5, 50), B=(18, 20)), {}),
        (study_of(ill=(2, 20), well=(45, 50), outcomes=("Negative", "Positive")), {}),
        (study_of(ill=(2, 20), well=(45, 50), outcomes=("Blue", "Red")), {"positive": "Red"}),
        (study_of(Negative=(2, 47), Positive=(18, 23), outcomes=("Disease", "No disease")), {}),
        (study_of(Yes=(18, 23), No=(2, 47)), {"condition": "outcome Yes"}),
        (study_of(mild=(3, 9), severe=(18, 20), none=(5, 50), other=(0, 4)), {"others": "none"}),
    ],
)
def test_the_layout_does_not_matter(study, controls):
    assert not differences(measures(study, **controls), measures(SCREENING))


@pytest.mark.parametrize(("outcome", "group"), [("rapid test", "PCR"), ("PCR", "rapid test")])
def test_two_columns_are_read_either_way_round(tmp_path, outcome, group):
    rows = ["pos,pos"] * 18 + ["pos,neg"] * 2 + ["neg,pos"] * 5 + ["neg,neg"] * 45
    study = imported(tmp_path / "swabs.csv", "\n".join(["PCR,rapid test", *rows]), outcome=outcome, group=group)
    assert not differences(measures(study), measures(SCREENING))


def test_a_bound_is_one_sided():
    finding = ask(KEY, SCREENING, kind="lower")
    assert finding.values()["specificity"]["interval"] == pytest.approx((stats.beta.ppf(0.05, 45.5, 5.5), 1))
    assert "(at least " in finding.answer


def test_natural_frequencies_add_up_and_grow_for_a_rare_condition():
    assert list(ask(KEY, SCREENING, prevalence=0.1).values()["people"].values()) == [89, 11, 92, 808]
    assert "Of 100,000 people, 10 have it" in ask(KEY, SCREENING, prevalence=1e-4).answer


def test_the_prevalence_starts_as_that_of_the_table_and_says_so():
    finding = ask(KEY, SCREENING)
    assert finding.values()["prevalence"] == 0.286
    assert "that of your table" in finding.headline.verdict


def test_a_test_that_points_the_wrong_way_is_not_turned_round_in_silence():
    assert "worse than a coin" in ask(KEY, study_of(ill=(2, 20), well=(45, 50))).headline.verdict


def test_an_unknown_condition_is_refused():
    with pytest.raises(Refusal, match="“well”, “ill”"):
        ask(KEY, SCREENING, condition="sick")


def test_other_trials_give_way_to_four_counts_only_on_request():
    question = SECTIONS[KEY].question
    study = question.turned_to(study_of([(3, 9)]), "accuracy")
    assert "true_positives" not in [each.name for each in question.inputs(study)]
    button = question.ask(study).offers[-1]
    study = question.edited(study, button.name, button.value)
    study = set_for(KEY, study, true_positives=18, false_negatives=2, false_positives=5, true_negatives=45)
    assert not differences(measures(study), measures(SCREENING))
