"""The start page, the list of questions, the looks and presenting."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from betadesk import examples
from betadesk.questions import pages
from betadesk.questions.sections import SECTIONS
from betadesk.study.outcomes import Outcomes
from betadesk.views import theme
from tests.asking import study_of
from tests.desk import Key, name_file, push, write


def headline(desk):
    return desk.tab.headline.number, desk.tab.headline.words, desk.tab.answer.text()


def test_the_start_page_takes_a_sentence(desk):
    desk.type("How many", "13")
    assert desk.problem.startswith("Fill in both numbers")
    desk.type("What they were", "satisfied")
    desk.type("Out of how many", "40")
    assert headline(desk) == ("33%", "“satisfied”", "95% sure: between 20% and 48%.")
    desk.undo()
    assert desk.window.start_page.isVisible()


@pytest.mark.parametrize(
    ("sentence", "outcomes"),
    [
        ("13 of 40 customers came back", Outcomes("came back", "did not come back", "customers")),
        ("13 of 40 new lamps were Defective.", Outcomes("Defective", "Not defective", "new lamps")),
        ("13/40 sprouted", Outcomes("sprouted", "not sprouted")),
        ("13 of 40 seeds", Outcomes()),
    ],
)
def test_a_typed_sentence_keeps_its_words(desk, sentence, outcomes):
    desk.press(sentence, Key.Key_Return)
    assert (desk.study.outcomes, desk.study.trials.tally[:2]) == (outcomes, (13, 40))


def test_the_start_page_leads_to_examples_and_recent_studies(desk, tmp_path):
    assert all(each.picture(dark).exists() for each in examples.by_job().values() for dark in (False, True))
    desk.click("Example: Rare defects")
    desk.command("Save", name_file(tmp_path / "mine.betadesk"))
    desk.command("New")
    desk.click("mine.betadesk")
    assert headline(desk)[0] == "35 ppm"


def test_every_view_is_on_one_of_at_most_16_pages_and_says_what_it_means():
    assert sorted(key for page in pages.PAGES for key in page.keys) == sorted(SECTIONS)
    assert len(pages.PAGES) <= 16
    assert [key for key, (question, view) in SECTIONS.items() if not question.views[view].meaning] == []


@pytest.mark.parametrize("key", [key for key in SECTIONS if not key.startswith("lessons")])
def test_a_view_has_an_answer_or_an_example_with_one(key):
    section = SECTIONS[key]
    if not section.ask(study_of()).is_answered:
        assert section.ask(examples.by_title()[pages.example_for(section)].load()).headline


def test_a_question_that_lacks_something_has_a_button_for_it(desk):
    desk.press("yny")
    desk.show("test/rivals")
    desk.click("Add a second prior")
    assert desk.tab.finding.is_answered
    desk.show("groups/pair")
    desk.answering(lambda: desk.click("Start a group…"), write("Evening"))
    assert desk.study.viewpoint.group == "Evening"
    desk.answering(lambda: desk.click("Show an example"), push("Discard"))
    assert headline(desk)[:2] == ("95.0%", "chance that “New” is better")


def test_defaults_follow_the_data_until_one_is_set(desk):
    desk.enter("13 of 40")
    desk.show("plan/demonstration")
    assert desk.find("The target").text() == "25%"
    desk.show("predict")
    assert desk.find("Number of successes").text() == "3"
    desk.type("Trials to come", "20")
    desk.enter("200 of 200")
    assert desk.find("Number of successes").text() == "6"


def test_the_four_plain_priors(desk):
    desk.enter("13 of 40")
    desk.click("A best guess")
    assert headline(desk)[0] == "33%"
    desk.type("My best guess is", "75%")
    assert desk.study.prior.belief().shapes == (7, 3)
    desk.click("Next to nothing")
    desk.click("Every rate equally likely")
    assert desk.study.prior.belief().shapes == (1, 1)
    assert not desk.window.prior_panel.further.isVisible()
    desk.command("Two batters", push("Discard"))
    assert desk.window.prior_panel.further.isVisible()


def test_several_earlier_studies_give_the_rate_of_a_new_one(desk):
    """The control arms of eight studies of ankylosing spondylitis (Baeten et al., 2013)."""
    desk.click("Earlier studies")
    desk.type("Their results", "23 of 107; 12 of 44; 19 of 51; 9 of 39; 39 of 139; 6 of 20; 9 of 78, 10 of 35")
    assert desk.study.prior.belief().central_interval(0.95) == pytest.approx((0.105, 0.452), abs=0.005)
    desk.type("Their results", "five")
    assert desk.problem.startswith("Type each result like")


def test_the_look_is_switched_and_remembered(desk, launch):
    desk.click("Light or dark")
    assert theme.is_dark(desk.tab.plot.palette())
    desk.window.close()
    later = launch()
    assert theme.is_dark(later.window.palette())
    later.command("Light")
    assert not theme.is_dark(later.window.palette())


def test_a_notice_moves_nothing(desk):
    desk.enter("13 of 40")
    before = desk.tab.plot.mapTo(desk.window, QPoint()), desk.tab.plot.size()
    desk.command("Paste")
    assert desk.banner
    assert (desk.tab.plot.mapTo(desk.window, QPoint()), desk.tab.plot.size()) == before


@pytest.mark.parametrize(("width", "height"), [(1000, 680), (1366, 768), (1920, 1080)])
def test_the_layout_suits_the_screen(desk, width, height):
    desk.window.resize(width, height)
    desk.window.reset_widths()
    desk.enter("13 of 40")
    desk.turn_to("What comes next?")
    assert desk.window.question_list.isVisible() == (width > 1000)
    assert desk.tab.numbers.isVisible() == (width > 1366)
    assert width > 1366 or desk.tab.plot.width() >= width / 2


def test_a_long_forest_plot_keeps_its_labels_and_scrolls(desk):
    desk.bench.document.reset(study_of(**{f"Site {number}": (number, 100) for number in range(1, 61)}))
    desk.show("groups/all")
    plot = desk.tab.plot
    low, high = plot.canvas.viewRange()[1]
    assert (high, plot.canvas.height() / (high - low) >= plot.fontMetrics().height()) == (59.5, True)
    buttons, at = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier), QPointF(200, 100)
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, -120), *buttons, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(plot.viewport(), wheel)
    assert plot.canvas.viewRange()[1] == [low - 3, high - 3]


def test_presenting_keeps_the_keys_and_gives_the_window_back(desk):
    desk.enter("13 of 40")
    before = desk.window.size(), desk.grid.size()
    desk.press(Key.Key_F11)
    desk.activate()
    assert desk.window.isFullScreen()
    assert not any(part.isVisible() for part in (desk.grid, desk.window.question_list, desk.tab.details))
    desk.press("y")
    assert desk.study.counts.successes == 14
    assert desk.tab.plot.canvas.handle_pixel()
    desk.press(Key.Key_Escape)
    assert (desk.window.size(), desk.grid.size()) == before


def test_further_settings_stay_folded_until_they_are_asked_for_or_in_use(desk):
    desk.show("plan/design")
    fold = desk.find("More settings")
    with pytest.raises(AssertionError):
        desk.find("Power", desk.tab)
    desk.type("Power", "90")
    desk.click("More settings")
    assert not fold.isChecked()
    desk.undo()
    desk.command("Redo")
    assert desk.find("Power", desk.tab).text() == "90%"


def test_the_trials_can_be_given_a_word(desk):
    desk.enter("3 of 10")
    desk.type("What the trials are", "patients")
    assert desk.tab.headline.words.startswith("of patients")


def test_an_example_that_was_shown_in_place_of_a_study_leads_back_to_it(desk, tmp_path):
    desk.enter("3 of 10")
    desk.command("Save", name_file(tmp_path / "mine.betadesk"))
    desk.turn_to("How good is a test?")
    desk.click("Show an example")
    desk.click("Back to my study")
    assert (desk.bench.document.name, desk.study.counts.trials) == ("mine", 10)
