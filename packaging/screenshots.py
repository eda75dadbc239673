"""Remakes the pictures of the README and the manual."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest

from betadesk import app
from betadesk.paths import RESOURCES
from betadesk.study.entering import with_trials
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.basic import GuessAndWorth
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.study import Study

SEEDS = with_trials(
    Study(
        outcomes=Outcomes("Sprouted", "Failed"),
        priors=(Prior(parts=(Part(GuessAndWorth(0.8, 10)),)),),
    ),
    7,
    20,
)


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app.make_application()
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
