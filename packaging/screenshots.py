"""Remakes the pictures of the README, the manual and the start page."""

import os
import tempfile
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtGui import QImage, QPainter

from betadesk import app, examples
from betadesk.findings.figure import Curve, Figure, Mark, Whiskers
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

_SETTLING_MS = 500
SEEDS = with_trials(
    Study(
        outcomes=Outcomes("Sprouted", "Failed", "seeds"),
        priors=(Prior(parts=(Part(GuessAndWorth(0.8, 10)),)),),
    ),
    7,
    20,
)


def _wordless(mark: Mark) -> Mark:
    if isinstance(mark, Curve):
        return replace(mark, label="", flags=())
    return replace(mark, label="", text="") if isinstance(mark, Whiskers) else replace(mark, label="")


def picture_of(example: examples.Example, dark: bool) -> QImage:
    """The marks of its figure, without a word."""
    study = example.load()
    figure = next(each for each in QUESTIONS if each.key == study.viewpoint.question).ask(study).figure
    assert figure
    canvas, palette = Canvas(), theme.palette(dark)
    canvas.colours = palette
    canvas.resize(190, 70)
    canvas.setRange(xRange=framed(figure.x), yRange=framed(figure.y))
    canvas.show_figure(Figure(figure.x, figure.y, tuple(map(_wordless, figure.marks))))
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
        # An example's notes would lie over the window as a tip.
        lines = replace(examples.by_title()["A year of three lines"].load(), notes="")
        for name, study in {"estimate": SEEDS, "control-chart": lines}.items():
            bench.document.reset(study)
            answered = QEventLoop()
            bench.questions.worker.when_idle(partial(QTimer.singleShot, _SETTLING_MS, answered.quit))
            answered.exec()
            bench.window.grab().save(str(RESOURCES / "manual" / "images" / f"{name}.png"))
        bench.window.close()


if __name__ == "__main__":
    main()
