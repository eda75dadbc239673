"""Designing a one-arm study, its rule for harm, and the record of running it."""

from datetime import date

import pytest
from msgspec.structs import replace
from scipy import stats

from betadesk.files import study_file
from betadesk.questions.sections import SECTIONS
from betadesk.refusal import Refusal
from betadesk.study.priors.basic import Shapes
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.roles import Arm, Meaning, Roles
from betadesk.study.study import Study
from tests.asking import ask, set_for, study_of
from tests.strategies import check_shown
from tests.tables import table_with

DESIGN, CHECK, RUN = "plan/design", "plan/operating", "plan/monitoring"
SIMON = {"rule": "typed", "bounds": "3/13, 12/43", "side": "above", "target": 0.2, "true_rate": 0.4}


def edited(key, study, name, value):
    question, view = SECTIONS[key]
    return question.edited(question.turned_to(study, view), name, value)


def press(key, study, label):
    offer = next(each for each in ask(key, study).offers if each.label.startswith(label))
    return edited(key, study, offer.name, offer.value)


def with_rows(study, rows):
    return replace(study, table=study_of(rows).table)


def patients(responded, harmed):
    roles = Roles((Arm(0),), meaning=Meaning(("1",), ("0",)))
    study = Study(table=table_with(responded=responded, Toxicity=harmed), roles=roles)
    return press(CHECK, set_for(CHECK, study, **SIMON), "Add a rule for harm")


def test_the_designs_stand_side_by_side_and_an_open_maximum_is_found():
    finding = ask(DESIGN, Study())
    assert finding.table.texts()[:2] == (
        ("Most trials", "43", "43", "33"),
        ("Average trials at 20%", "17.6", "20.6", "22.3"),
    )
    # Simon (1989), Table 1: 4/18 and 10/33.
    minimax = ask(DESIGN, Study(), shown="simon_minimax").headline
    assert (minimax.number, minimax.words) == ("After 33", "trials at the latest, and sooner if it goes badly")
    assert "11 or more “Yes” in 33" in minimax.verdict
    assert "at most 4 of 18." in minimax.verdict
    assert finding.values()["simon_optimal"]["alpha_ignoring_stops"] == pytest.approx(stats.binom.sf(12, 43, 0.2))


def test_a_design_for_a_lower_rate_is_the_mirror_image():
    study = set_for(DESIGN, Study(), null=0.8, hoped=0.6, shown="simon_optimal")
    assert ask(DESIGN, study).values()["simon_optimal"]["bounds"] == [13 - 3, 43 - 12]
    study = press(DESIGN, study, "Use this plan")
    assert ask(CHECK, study).values()["at_target"]["expected_trials"] == pytest.approx(20.58, abs=0.005)
    assert [ask(RUN, with_rows(study, [(k, 13)])).values()["verdict"] for k in (9, 10)] == ["go on", "futility"]
    assert "can have at most 4 more “Yes” in the next 7" in ask(RUN, with_rows(study, [(5, 6)])).answer


@pytest.mark.parametrize(
    "controls",
    [
        {"power": 0.9, "looks": [10, 20, 30]},
        {"maximum": 20},
        {"hoped": 0.2},
        {"hoped": 0.21, "looks": "every 100"},
        {"hoped": 0.3, "looks": "every 1"},
    ],
)
def test_where_no_design_exists_each_remedy_gives_one(controls):
    study = set_for(DESIGN, Study(), **controls)
    finding = ask(DESIGN, study)
    assert not finding.values().get("best")
    remedies = [offer for offer in finding.offers if offer.name != "use"]
    assert remedies
    for offer in remedies:
        assert ask(DESIGN, edited(DESIGN, study, offer.name, offer.value)).values()["best"]


def test_one_look_with_an_open_maximum_is_the_smallest_exact_test():
    size = next(n for n in range(1, 99) if stats.binom.sf(stats.binom.ppf(0.95, n, 0.2), n, 0.4) >= 0.8)
    assert ask(DESIGN, Study(), looks="none").values()["best"]["looks"] == [size]


@pytest.mark.parametrize(
    ("key", "controls", "cause"),
    [
        (DESIGN, {"maximum": 501}, "1 to 500"),
        (DESIGN, {"looks": "every other"}, "Type the looks"),
        (DESIGN, {"alpha": 0.9}, "below the power"),
        (CHECK, {"bounds": "13/3"}, "count comes first"),
        (CHECK, {"bounds": "3/13, 2/10"}, "more trials"),
        (CHECK, {"bounds": "3, 12"}, "Type a count"),
        (CHECK, {"bounds": "3/13, -/43"}, "Type a count"),
    ],
)
def test_what_makes_no_sense_is_refused(key, controls, cause):
    with pytest.raises(Refusal, match=cause):
        set_for(key, Study(), **controls)


def test_the_rule_on_the_posterior_stops_once_it_is_sure():
    rule = {"rule": "posterior", "side": "above", "target": 0.3, "certainty": 0.8, "futility": 0}
    enough = next(k for k in range(11) if stats.beta.sf(0.3, k + 0.5, 10.5 - k) > 0.8)
    verdicts = [ask(RUN, study_of([(k, 10)]), **rule).values()["verdict"] for k in (0, enough - 1, enough)]
    assert verdicts == ["go on", "go on", "success"]
    toxic = ask(RUN, study_of([(enough, 10)], outcomes=("Toxic", "Fine")), **rule)
    assert "success" not in toxic.as_text().lower()


def test_the_page_says_what_the_next_look_and_the_end_take():
    finding = ask(RUN, study_of([1, 0, 0, 1, 0]), **SIMON)
    assert finding.headline.number == "Go on"
    assert "look at 13, the study needs 2 more “Yes” in the next 8." in finding.headline.verdict
    assert "above 20% in the end, the study needs 11 more “Yes” in the next 38." in finding.headline.verdict
    assert finding.values()["chance_of_success"] == pytest.approx(stats.betabinom.sf(10, 38, 2.5, 3.5))


HARM_AT_13 = next(k for k in range(14) if stats.beta.sf(0.3, k + 0.5, 13.5 - k) > 0.8)


@pytest.mark.parametrize(
    ("responses", "harmed", "blank", "verdict"),
    [
        (5, HARM_AT_13, 0, "harm"),
        (5, HARM_AT_13 - 1, 0, "go on"),
        (5, HARM_AT_13 - 1, 1, "wait"),
        (5, HARM_AT_13 - 2, 1, "go on"),
        (3, HARM_AT_13 - 1, 1, "futility"),
        (3, HARM_AT_13, 0, "harm"),
    ],
)
def test_harm_has_a_rule_of_its_own(responses, harmed, blank, verdict):
    marks = ["Y"] * harmed + [""] * blank + ["no"] * (13 - harmed - blank)
    finding = ask(RUN, patients([1] * responses + [0] * (13 - responses), marks))
    check_shown(finding)
    assert finding.values()["verdict"] == verdict


def test_the_joint_chance_of_stopping_says_what_it_assumes():
    finding = ask(CHECK, patients([1], ["no"]), true_harm=0.25)
    going_on = stats.binom.sf(3, 13, 0.4) * stats.binom.cdf(HARM_AT_13 - 1, 13, 0.25)
    assert finding.values()["with_harm"]["early_stop"] == pytest.approx(1 - going_on)
    assert "independent" in finding.headline.verdict


def test_an_unknown_word_for_harm_is_asked_about_even_when_locked():
    study = press(CHECK, patients([1] * 13, ["Severe, acute"] * 7 + ["no"] * 6), "Adopt")
    assert "Row 1 has “Severe, acute” under “Toxicity”" in ask(RUN, study).answer
    verdicts = [ask(RUN, press(RUN, study, label)).values()["verdict"] for label in ("It is harm", "It is not")]
    assert verdicts == ["harm", "go on"]


def test_grade_1_is_not_taken_for_a_yes():
    study = press(RUN, patients([1] * 3, [0, 1, 2]), "It is not")
    assert "Row 2 has “1”" in ask(RUN, study).answer


def test_a_batch_has_a_count_of_harm():
    def run(harmed):
        study = Study(table=table_with(k=[6], n=[13], hurt=[harmed]), roles=Roles())
        return ask(RUN, set_for(CHECK, study, **SIMON, harm="hurt"))

    assert [run(each).values()["verdict"] for each in (1, HARM_AT_13)] == ["go on", "harm"]
    assert all("how many of its 13" in run(each).answer for each in ("yes", 14))


def test_a_locked_design_keeps_its_prior_and_refuses_changes():
    study = press(RUN, set_for(RUN, study_of([1, 0, 1]), target=0.3), "Adopt")
    before = ask(RUN, study).values()
    swayed = study.with_prior(Prior(parts=(Part(Shapes(90, 10)),)))
    assert ask(RUN, swayed).values() == before
    assert "keeps the prior" in ask(RUN, swayed).answer
    assert before["locked"] == date.today().isoformat()
    with pytest.raises(Refusal, match="locked"):
        set_for(RUN, study, maximum=50)
    assert not ask(DESIGN, study).offers


def test_a_recorded_look_outlasts_edits_unlocking_and_the_file():
    study = with_rows(press(CHECK, set_for(CHECK, Study(), **SIMON), "Adopt"), [1] * 3 + [0] * 10)
    study = with_rows(press(RUN, study, "Record"), [1] * 13)
    study = study_file.decode(study_file.encode(study), "")
    finding, today = ask(RUN, study), date.today().isoformat()
    assert finding.answer.startswith("Stop")
    assert "the record stands" in finding.headline.verdict
    assert finding.table.texts()[0][:4] == ("Look at 13", "3 of 13", "Give up", f"on {today}")
    unlocked = ask(RUN, edited(RUN, study, "unlock", "Misread scans"))
    assert unlocked.values()["verdict"] == "go on"
    assert f"unlocked on {today}: “Misread scans”" in unlocked.basis
    assert unlocked.table.texts()[0][:3] == ("Look at 13 (earlier design)", "3 of 13", "Give up")


@pytest.mark.parametrize("outcomes", [("Cured", "Not"), ("Defective", "Fine")])
@pytest.mark.parametrize("counts", [(13, 39), (1, 30), (30, 30), (330, 1000)])
def test_the_first_rule_on_show_suits_the_data(counts, outcomes):
    study = study_of([counts], outcomes=outcomes)
    assert ask(CHECK, study).values()["success"] > 0.6
    assert 20 < ask(DESIGN, study).values()["best"]["looks"][-1] < 70


@pytest.mark.parametrize("successes", range(10, 30))
def test_trials_without_a_plan_get_none_even_if_the_suggested_rates_are_the_usual_ones(successes):
    assert ask("plan/design", study_of((successes, 45))).headline.number == "Now"
