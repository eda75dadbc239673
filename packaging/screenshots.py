"""Remakes the pictures of the README and the manual."""

import os
import tempfile
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSettings
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from betadesk import app, examples
from betadesk.findings.figure import Curve, Figure
from betadesk.paths import RESOURCES
from betadesk.questions import QUESTIONS
from betadesk.study.entering import with_trials
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.basic import GuessAndWorth
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.study import Study
from betadesk.views import theme
from betadesk.views.plot.canvas import Canvas
from betadesk.views.plot.framing import framed

SEEDS = with_trials(
    Study(
        outcomes=Outcomes("Sprouted", "Failed", "seeds"),
        priors=(Prior(parts=(Part(GuessAndWorth(0.8, 10)),)),),
    ),
    7,
    20,
)


def picture_of(example: examples.Example, dark: bool) -> QImage:
    """The marks of its figure, without a word."""
    study = example.load()
    figure = next(each for each in QUESTIONS if each.key == study.viewpoint.question).ask(study).figure
    assert figure
    marks = (replace(each, flags=()) if isinstance(each, Curve) else each for each in figure.marks)
    canvas, palette = Canvas(), theme.palette(dark)
    canvas.colours = palette
    canvas.resize(190, 70)
    canvas.setRange(xRange=framed(figure.x), yRange=framed(figure.y))
    canvas.show_figure(Figure(figure.x, figure.y, tuple(replace(each, label="") for each in marks)))
    picture = QImage(380, 140, QImage.Format.Format_RGB32)
    picture.fill(palette.window().color())
    with QPainter(picture) as painter:
        painter.scale(2, 2)
        canvas.paint(painter)
    return picture


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app.make_application()
    for example in examples.by_job().values():
        for dark in (False, True):
            picture_of(example, dark).save(str(example.picture(dark)))
    with tempfile.TemporaryDirectory() as folder:
        bench = app.open_window(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat), Path(folder))
        bench.window.resize(1280, 720)
        bench.window.reset_widths()
        bench.document.reset(SEEDS)
        QTest.qWait(500)
        bench.window.grab().save(str(RESOURCES / "manual" / "images" / "estimate.png"))
        bench.window.close()


if __name__ == "__main__":
    main()
