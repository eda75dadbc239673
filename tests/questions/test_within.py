"""Groups compared within a column, or on the same people."""

import numpy as np
import pytest
from scipy import stats

from betadesk.core.groups import MeanDifference, breslow_day, standardised_rates
from betadesk.files.importing import Mapping, read_trials, text_source
from betadesk.questions.sections import SECTIONS
from betadesk.study import role_edits
from betadesk.study.study import Study
from tests.asking import ask, study_of, written
from tests.benchmarks.coverage_within import simulate
from tests.core.test_strata import ADMISSIONS
from tests.strategies import check_shown

PEOPLE = {"p1": (18, 12), "p2": (15, 16), "p3": (19, 9), "p4": (12, 14), "p5": (17, 10), "p6": (14, 13), "p7": (20, 15)}
DEVICES = {
    "desktop": {"green": (30, 900), "control": (40, 1000), "short": (15, 200)},
    "mobile": {"green": (2, 100), "control": (5, 200), "short": (45, 1000)},
}


def table(column, role, cells):
    """`cells` has each group's successes and trials under each value of the column, which gets the role."""
    rows = [f"{value},{group},{k},{n}" for value, own in cells.items() for group, (k, n) in own.items()]
    return with_roles(column, rows, **{role: column})


def with_roles(columns, rows, **roles):
    mapping = Mapping(successes="successes", trials="trials", group="group", running_totals=False)
    read = read_trials(text_source("\n".join([f"{columns},group,successes,trials", *rows])), mapping)
    study = Study(table=read.table, roles=read.roles)
    for role, column in roles.items():
        study = role_edits.edited(study, role, read.table.named(column).id)
    return study


def people(scores=PEOPLE, trials=20):
    return table(
        "participant", "unit", {who: {"easy": (a, trials), "hard": (b, trials)} for who, (a, b) in scores.items()}
    )


def test_the_same_people_give_the_paired_t_test_and_both_rates():
    easy, hard = np.array(list(PEOPLE.values())).T / 20
    expected, found = stats.ttest_rel(easy, hard, alternative="greater"), ask("groups/difference", people())
    values = found.values()
    assert values["chance_better"][1] == pytest.approx(expected.pvalue, rel=0.01)
    assert values["interval"] == pytest.approx(stats.ttest_rel(easy, hard).confidence_interval(), abs=1e-3)
    assert (found.headline.number, values["rates"]) == ("19", pytest.approx((easy.mean(), hard.mean())))
    assert "82% in “easy” against 64% in “hard”" in found.headline.verdict
    assert ask("groups/pair", people()).headline.number == f"{1 - expected.pvalue:.1%}"
    report = written("groups/difference", people())
    assert "7 participants" in report
    assert not any(unused in report for unused in ("Dirichlet", "evidence", "BF"))


@pytest.mark.parametrize("shift", [0, 1])
def test_people_compared_within_a_column_too_still_count_once_each(shift):
    rows = [
        f"{who},b{block + shift * 2 * at},{group},{k},20"
        for at, (who, scores) in enumerate(PEOPLE.items())
        for block in range(2)
        for group, k in zip(("easy", "hard"), scores, strict=True)
    ]
    study = with_roles("who,block", rows, unit="who", within="block")
    values = ask("groups/difference", study).values()
    assert values["interval"] == pytest.approx(ask("groups/difference", people()).values()["interval"])
    assert values["strata"][f"p2, b{shift * 2}"]["difference"] == pytest.approx(-0.05)


def test_the_margin_enters():
    easy, hard = np.array(list(PEOPLE.values())).T / 20
    expected = stats.ttest_1samp(easy - hard, 0.1, alternative="less").pvalue
    assert ask("groups/pair", people(), margin=0.1).values()["chance_by_margin"][0] == pytest.approx(expected, abs=1e-3)


def test_people_who_agree_by_luck_are_no_surer_than_their_trials_allow():
    gap = MeanDifference(np.array([[6] * 5, [5] * 5]), np.full((2, 5), 10), np.arange(5))
    assert gap.sf(0) == pytest.approx(stats.t.cdf(0.1 / np.sqrt((0.24 + 0.25) / 9 / 5), 4), abs=0.005)


def test_a_person_with_many_strata_counts_once():
    k, n = np.array([[9, 2, 7], [3, 4, 6]]), np.full((2, 3), 10)
    repeated = MeanDifference(np.tile(k, 8), np.tile(n, 8), np.tile(np.arange(3), 8))
    assert repeated.central_interval(0.9) == pytest.approx(MeanDifference(k, n, np.arange(3)).central_interval(0.9))


def test_effects_that_vary_between_people_do_not_bring_false_positives():
    assert simulate((24, (50, 50), 1.7, 0, 1), runs=400, with_odds_ratio=False)[1] < 0.075


def test_one_stratum_gives_each_group_its_usual_posterior():
    found = standardised_rates(np.array([[3], [0], [1]]), np.array([[10], [7], [1]]))
    assert np.ravel([each.shapes for each in found]) == pytest.approx([3.5, 7.5, 0.5, 7.5, 1.5, 0.5])


def test_the_admissions_differ_between_departments():
    # Breslow and Day's statistic for these data is 18.83, on 5 degrees of freedom.
    assert breslow_day(*ADMISSIONS) == pytest.approx(stats.chi2.sf(18.83, 5), rel=0.01)
    found = ask(
        "groups/pair",
        table(
            "dept", "within", {str(at): {"m": own[:2], "f": own[2:]} for at, own in enumerate(ADMISSIONS.T.tolist())}
        ),
    )
    assert "seems to differ from one “dept” to another" in found.headline.verdict
    k, n, other_k, other_n = ADMISSIONS
    mantel_haenszel = ((k * other_n - other_k * n) / (n + other_n)).sum() / (n * other_n / (n + other_n)).sum()
    assert found.values()["mean"] == pytest.approx(mantel_haenszel, abs=1e-4)


def test_a_control_is_compared_within_a_column_and_leads_to_the_leader_in_each_value():
    question, view = SECTIONS["groups/control"]
    study = question.turned_to(table("device", "within", DEVICES), view).with_settings("groups", better="higher")
    found = question.ask(study)
    assert found.values()["leader"] == "short"
    (button,) = found.offers
    each = question.ask(question.edited(study, button.name, button.value)).values()
    assert each["groups"] == ["short", "control"]
    assert each["interval"] == found.values()["groups"]["short"]["interval"]
    alone = ask("groups/difference", study_of(short=(45, 1000), control=(5, 200))).values()
    assert each["strata"]["mobile"]["first_higher"] == pytest.approx(alone["first_higher"])


def test_two_groups_are_not_pooled_but_their_people_are():
    assert set(ask("groups/pooled", people()).values()["groups"]) == set(PEOPLE)
    found = ask("groups/pooled", study_of(A=(5, 10), B=(9, 10)))
    assert (found.headline.number, found.offers[0].value) == ("Only two groups", "groups/difference")


@pytest.mark.parametrize("role", ["unit", "within"])
@pytest.mark.parametrize("seed", range(12))
def test_any_small_table_is_answered_or_refused_in_words(role, seed):
    random = np.random.default_rng(seed)
    most, rate = random.choice([1, 3, 10**6]), random.choice([1e-5, 0.5, 1], 3)
    cells = {
        f"s{at}": {
            name: (random.binomial(n := random.integers(1, most + 1), own), n)
            for name, own in zip("ABC", rate, strict=True)
            if at == 0 or random.random() < 0.8
        }
        for at in range(random.integers(1, 6))
    }
    controls = {"kind": ["central", "upper", "lower"][seed % 3], "better": ["higher", "lower"][seed % 2]}
    for view in ("pair", "difference", "control", "all"):
        check_shown(ask(f"groups/{view}", table("site", role, cells), **controls))
        written(f"groups/{view}", table("site", role, cells))
