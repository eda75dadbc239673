import re

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtGui import QImage

from betadesk.findings.figure import Axis, Dots, Figure
from betadesk.questions.sections import SECTIONS
from betadesk.questions.write_up.paragraph import kept
from betadesk.reports.blocks import Picture
from betadesk.reports.content import blocks
from betadesk.reports.formats import drawn
from betadesk.study.figure_choices import AxisChoices, FigureChoices
from betadesk.views.plot import still
from betadesk.views.plot.choosing import chosen_figure
from tests.asking import study_of


def pictures_of(study, key):
    report = blocks(replace(study, report=(kept(SECTIONS[key], study),)), "Name")
    return [block for block in report if isinstance(block, Picture)]


def words_in(picture):
    return re.findall(r">([^<>]+)</text>", still.svg(picture.figure, None, picture.choices).decode())


def test_a_reports_figure_follows_the_choices_but_not_their_size(qapp):
    axis = AxisChoices("Share who came back", 0.2, 0.5, "rate")
    choices = FigureChoices("Returns", axis, width=8.5, height=14, is_black_and_white=True)
    (picture,) = pictures_of(replace(study_of([(13, 40)]), figures=(("estimate", choices),)), "estimate")
    words = words_in(picture)
    assert {"Returns", axis.label, "20%", "50%"} <= set(words)
    assert "60%" not in words
    image = QImage.fromData(drawn(picture)().png)
    assert image.allGray()
    assert image.width() > image.height()


@pytest.mark.parametrize("groups", [21, 61])
def test_a_long_forest_plot_has_every_name_once(qapp, groups):
    names = [f"Site {index}" for index in range(groups)]
    parts = pictures_of(study_of(**{name: (at % 9, 20) for at, name in enumerate(names)}), "groups/pooled")
    assert [word for part in parts for word in reversed(words_in(part)) if word.startswith("Site")] == names


def test_dots_beyond_a_chosen_range_are_left_out():
    figure = Figure(Axis("", 0, 3), Axis("", 0, 9), (Dots("", 0, np.arange(3.0), np.array([1.0, 5, 9])),))
    (dots,) = chosen_figure(figure, FigureChoices(y=AxisChoices("", 2, 6, "plain"))).marks
    assert (dots.x.tolist(), dots.y.tolist()) == ([1], [5])
