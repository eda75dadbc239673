import re
from math import comb, sqrt

import numpy as np
import pytest
from scipy import stats

from betadesk.questions.lessons import COURSE, LESSONS
from betadesk.questions.lessons.lesson import study_for
from betadesk.questions.sections import chosen_sections
from betadesk.study.analysis import analyse
from tests.asking import study_of
from tests.desk import name_file, push
from tests.strategies import check_shown


def at(lesson, step):
    return LESSONS.ask(LESSONS.own_study(lesson, step))


def test_the_numbers_are_those_of_the_closed_forms():
    shares = {0: 40 / 202, 1: 110 / 202, 2: 40 / 70, 3: 40 / 110, 4: 9 / 10, 5: 9 / 108}
    assert {step: float(at("bayes", step).headline.number) for step in shares} == pytest.approx(shares, abs=5e-4)
    assert at("likelihood", 0).values()["Probability"] == pytest.approx(comb(10, 5) / 2**10)
    assert at("likelihood", 1).values()["One sequence"] == pytest.approx(2**-10)
    rates, heights = at("likelihood", 2).figure.marks[0].sample(0, 1)
    assert heights == pytest.approx(252 * (rates * (1 - rates)) ** 5, abs=1e-9)
    assert at("likelihood", 3).values()["Likelihood ratio"] == pytest.approx(0.9**9 * 0.1 * 2**10)
    assert at("updating", 5).values()["Variance"] == pytest.approx(11 * 5 / (16**2 * 17))
    assert list(at("priors", 0).values().values()) == pytest.approx([2 / 6, 8 / 24])
    assert list(at("ignorance", 3).values().values()) == pytest.approx([1 / 5, 0.5 / 4, 0])
    haldane = at("ignorance", 2).figure.marks[2].sample(-8, 8)[1]
    assert haldane == pytest.approx(haldane[0])


@pytest.mark.parametrize("key", COURSE)
def test_every_step_has_an_answer_and_a_figure(key):
    for step in range(len(COURSE[key].steps) + 1):
        check_shown(finding := at(key, step))
        assert finding.figure


def test_updating_ends_by_saying_what_was_learnt():
    # 3 ÷ 6, 8 ÷ 10 and 11 ÷ 16.
    assert "you expected 50%, you saw 80%, and you now expect 69%" in at("updating", 6).answer


def simulated(step, seed, **controls):
    study = LESSONS.own_study("intervals", step)
    for name, value in (controls | {"seed": seed}).items():
        study = LESSONS.edited(study, name, value)
    return LESSONS.ask(study).values()


def check_share_held(runs, coverage):
    share, experiments = np.mean([run["Held"] for run in runs]) / 40, 40 * len(runs)
    assert share == pytest.approx(coverage, abs=3.5 * sqrt(coverage * (1 - coverage) / experiments))
    assert runs[0]["In the long run"] == pytest.approx(coverage)


@pytest.mark.parametrize("rate", [0.07, 0.4, 0.5])
def test_repeated_confidence_intervals_hold_the_rate_as_often_as_the_binomial_sum_says(rate):
    """Clopper and Pearson's interval holds a rate unless the count is in one of that rate's 2.5% tails."""
    chances = [comb(20, count) * rate**count * (1 - rate) ** (20 - count) for count in range(21)]
    coverage = sum(each for at, each in enumerate(chances) if min(sum(chances[: at + 1]), sum(chances[at:])) >= 0.025)
    check_share_held([simulated(1, seed, rate=rate) for seed in range(100)], coverage)


def test_credible_intervals_hold_95_percent_of_the_rates_drawn_from_the_prior():
    check_share_held([simulated(2, seed) for seed in range(200)], 0.95)


@pytest.mark.parametrize("draws", [100, 10_000])
def test_draws_close_in_on_the_exact_mean_at_the_stated_pace(draws):
    runs, exact = [simulated(3, seed, draws=draws) for seed in range(60)], stats.beta(8, 14)
    errors = np.array([run["Mean of the draws"] for run in runs]) - exact.mean()
    assert runs[0]["Typical error"] == pytest.approx(exact.std() / sqrt(draws))
    assert sqrt(np.mean(errors**2)) == pytest.approx(runs[0]["Typical error"], rel=0.3)


@pytest.mark.parametrize("lesson", COURSE.values(), ids=list(COURSE))
def test_what_is_printed_does_not_speak_of_the_screen(lesson):
    texts = [step.show(analyse(study_for(step.scene))).text for step in lesson.steps]
    texts += [text for exercise in lesson.exercises() for text in (exercise.question, exercise.answer)]
    of_the_screen = r"(?i:\b(drag|click|tick|press|slider|type)\b)|under (Numbers|Prior|Trials)|Add (more|trials)"
    assert not re.findall(of_the_screen, " ".join(texts))


def test_lessons_stay_out_of_a_report():
    assert LESSONS not in [each.question for each in chosen_sections(study_of(A=(1, 5), B=(2, 5)))]


def test_a_lesson_from_start_to_worksheet(desk, tmp_path):
    desk.enter("6 of 30")
    mine = desk.study.table
    desk.show("lessons/likelihood")
    desk.answering(lambda: desk.click("Start the lesson"), push("Cancel"))
    assert desk.study.table is mine
    desk.answering(lambda: desk.click("Start the lesson"), push("Discard"))
    assert desk.tab.headline.number == "0.246"
    for _ in range(3):
        desk.click("Next")
    assert desk.tab.headline.number == "39.67"
    assert not desk.window.isWindowModified()
    desk.enter("0 of 1")
    assert desk.tab.headline.number == "7.93"  # 39.67 × 0.1 ÷ 0.5
    desk.click("Next")
    assert "Answer" not in desk.answer
    desk.click("Show the answer")
    assert "Answer: 50%, by 2.04 to 1" in desk.answer  # 0.5¹⁰ ÷ (0.9⁷ × 0.1³)
    desk.answering(lambda: desk.click("Worksheet…"), name_file(tmp_path / "sheet.pdf"))
    assert (tmp_path / "sheet.pdf").read_bytes().startswith(b"%PDF")
    desk.answering(lambda: desk.click("Its key…"), name_file(tmp_path / "key.pdf"))
    assert 0 < (tmp_path / "key.pdf").stat().st_size < (tmp_path / "sheet.pdf").stat().st_size
    assert desk.bench.files.folder() == tmp_path
    desk.show("lessons/priors")
    desk.undo()
    assert desk.study.counts.trials == 11


def test_flips_move_the_priors_and_an_answer_brings_its_own_figure(desk):
    desk.show("lessons/priors")
    desk.click("Start the lesson")
    desk.choose("Step", "Step 4")
    desk.enter("4 of 5")
    assert float(desk.number("Trick shop", "Mean")) == pytest.approx(2 / 3, abs=5e-4)  # (2 + 4) ÷ (4 + 5)
    desk.choose("Step", "Step 6")
    desk.click("Show the answer")
    assert float(desk.number("Trick shop", "Mean")) == pytest.approx(0.699, abs=5e-4)  # 702 ÷ 1,004


def test_the_coin_can_be_flipped_while_presenting(desk):
    desk.turn_to("Can I guess a coin?")
    desk.window.present(True)
    desk.click("Flip")
    assert desk.study.counts.trials > 0
    desk.window.present(False)
