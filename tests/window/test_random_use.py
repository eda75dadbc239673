"""Seeded random use of the real window."""

import os
import random

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QAbstractButton, QComboBox, QToolButton, QWidget

from betadesk.files import study_file
from betadesk.questions.sections import SECTIONS
from betadesk.views.forms.fields import NumberField
from betadesk.views.forms.form import Form
from tests.desk import CTRL, Key
from tests.strategies import check_shown

SEEDS = int(os.environ.get("BETADESK_SEEDS", "3"))
NUMBERS = ["0", "1", "2", "7", "40", "0.5", "0.03", "99.9%", "1e-6", "1e10", "-1", "x", "", "3 in 4"]
CELLS = ["yes", "no", "7 of 20", "0 of 50", "3 of 3", "3 of 100000", "5", "A", "B", "9 of 2"]


ELSEWHERE = (
    "Play",
    "Show an example",
    "Start a group…",
    "Choose a column…",
    "Start a study for the coin",
    "Start the lesson",
    "Worksheet…",
    "Its key…",
)


def _name(widget):
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")


def controls(desk, kind):
    found = (each for form in desk.window.findChildren(Form) for each in form.findChildren(QWidget))
    # A replay goes on changing the study by itself, and the others lead out of it.
    return [each for each in found if isinstance(each, kind) and each.isVisible() and _name(each) not in ELSEWHERE]


def act(desk, chance, qtbot):
    match chance.choice(
        ["type"] * 4
        + ["choose"] * 4
        + ["click", "cell", "cell", "trial", "tab", "tab", "undo", "redo", "prior", "group"]
    ):
        case "type" if fields := controls(desk, NumberField):
            field = chance.choice(fields)
            field.setFocus()
            desk.press(*chance.choice([(chance.choice(NUMBERS), Key.Key_Return), (Key.Key_Up,), (Key.Key_Down,)]))
        case "choose":
            chance.choice(controls(desk, QComboBox)).setFocus()
            desk.press(chance.choice([Key.Key_Down, Key.Key_Down, Key.Key_Up, Key.Key_Home]))
        case "click" if buttons := controls(desk, QAbstractButton | QToolButton):
            chance.choice(buttons).setFocus()
            desk.press(Key.Key_Space)
        case "cell":
            desk.click_cell(chance.randint(0, len(desk.study.trials)), chance.choice([0, 1, 1, 1, 2, 3, 5]))
            desk.press(chance.choice(CELLS), Key.Key_Return, Key.Key_Escape)
        case "trial":
            desk.press(chance.choice([Key.Key_1, Key.Key_2]), modifier=CTRL)
        case "tab":
            desk.show(chance.choice(list(SECTIONS)))
        case "undo":
            desk.undo()
        case "redo":
            desk.press(Key.Key_Y, modifier=CTRL)
        case "prior":
            desk.command("Duplicate This Prior")
        case "group":
            desk.window.trials_panel.group_form.change_requested.emit("new", chance.choice("ABC"), False)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_whatever_is_done_the_screen_is_current_and_all_can_be_undone(desk, qtbot, tmp_path, seed):
    chance, first, path = random.Random(seed), desk.study, tmp_path / "study.betadesk"
    desk.bench.document.mark_saved(first, path)
    desk.click("More ways")
    desk.window.resize(1920, 1080)
    for step in range(120):
        act(desk, chance, qtbot)
        tab, fresh = desk.tab, desk.bench.questions.question.ask(desk.study)
        check_shown(fresh)
        assert (tab.answer.accessibleName(), tab.basis.accessibleName()) == (fresh.answer, fresh.basis)
        assert not fresh.headline or tab.headline.number == fresh.headline.number
        if fresh.table and tab.isVisible():
            top, last = tab.numbers.verticalScrollBar().value(), tab.numbers.columnCount() - 1
            assert tab.numbers.item(top, last).text() == fresh.table.texts()[top][-1]
        if step % 30 == 29:
            desk.command("Save")
            reopened = replace(study_file.load(path), viewpoint=desk.study.viewpoint)
            assert study_file.encode(reopened).splitlines() == study_file.encode(desk.study).splitlines()
    last = desk.answer
    desk.bench.document.undo_stack.setIndex(0)
    assert replace(desk.study, viewpoint=first.viewpoint) == first
    desk.bench.document.mark_saved(first, path)
    desk.open(path)
    assert desk.answer == last
