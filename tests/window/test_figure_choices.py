from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from betadesk.study.figure_choices import AxisChoices, FigureChoices
from betadesk.views.plot import choosing, still
from tests.asking import ask, study_of
from tests.desk import name_file, push


def words_in(drawing):
    return {"".join(each.itertext()).strip() for each in ElementTree.fromstring(drawing).findall(".//{*}text")}


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def test_the_choices_reach_the_file_and_outlast_a_save_and_reopen(desk, tmp_path):
    def choose(dialog):
        desk.type("Title", "Seeds <b>& soil", dialog)
        desk.type("Bottom axis label", "Share that sprouted", dialog)
        desk.type("Bottom axis to", "60%", dialog)
        desk.type("Bottom axis from", "70%", dialog)
        assert "must start below" in dialog.form.problem.text()
        desk.type("Bottom axis from", "10%", dialog)
        desk.choose("Sized for", "A journal, two", dialog)
        desk.type("Dots per inch", "254", dialog)
        desk.click("Before (prior)", dialog)
        desk.click("Black and white", dialog)
        desk.qtbot.waitUntil(lambda: not dialog.preview.pixmap().isNull())
        push()(dialog)

    desk.enter("6 of 30")
    desk.set_shapes(4, 4)
    desk.command("Save the Figure", choose, name_file(tmp_path / "first.svg"))
    words = words_in((tmp_path / "first.svg").read_bytes())
    assert {"Seeds <b>& soil", "Share that sprouted", "After the data (posterior)", "10%", "60%"} <= words
    assert not {"Before (prior)", "0%", "70%"} & words

    desk.command("Save As", name_file(tmp_path / "seeds.betadesk"))
    desk.command("New")
    desk.open(tmp_path / "seeds.betadesk")
    desk.command("Save the Figure", push(), name_file(tmp_path / "again.svg"))
    assert words_in((tmp_path / "again.svg").read_bytes()) == words

    desk.command("Save the Figure", lambda dialog: desk.click("Copy", dialog))
    copied = pixels(QApplication.clipboard().image())
    assert copied.shape[:2] == pytest.approx((1000, 1750), abs=2)  # 10 by 17.5 cm at 100 dots to the cm
    assert np.ptp(copied, axis=2).max() == 0

    desk.show("predict")
    desk.command("Copy the Figure")
    assert np.ptp(pixels(QApplication.clipboard().image()), axis=2).max() > 100


def test_cancelling_keeps_nothing(desk):
    def choose(dialog):
        desk.type("Title", "Never mind", dialog)
        push("Cancel")(dialog)

    desk.enter("6 of 30")
    desk.command("Save the Figure", choose)
    assert not desk.study.figures


def test_a_long_forest_plot_keeps_every_name(qapp):
    groups = {f"The clinic at number {number} on the High Street": (number % 9, 20) for number in range(90)}
    figure = ask("groups/all", study_of(**groups)).figure
    assert set(groups) <= words_in(still.svg(figure, None, FigureChoices()))


def test_an_export_has_neither_handle_nor_grips(qapp):
    figure = ask("estimate", study_of([(6, 30)], prior=(4, 4))).figure
    assert figure.handle
    assert still.image(figure, 110) == still.image(figure.without_handle(), 110)
    spanned = pixels(still.image(replace(figure, marks=(), span=(0.3, 0.6)), 110))
    darkest_row = (spanned[:300, 100:600].max(axis=2) < 200).sum(axis=1).max()
    assert 0 < darkest_row <= 4  # the two edges of the span


def test_a_range_holds_only_on_the_scale_that_it_was_chosen_for():
    axis = ask("estimate", study_of([(6, 30)])).figure.x
    assert choosing.chosen_range(axis, AxisChoices(high=0.5, scale="rate"), (0.1, 0.9)) == (0.1, 0.5)
    assert choosing.chosen_range(axis, AxisChoices(high=0.5, scale="log"), (0.1, 0.9)) is None
