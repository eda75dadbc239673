"""From a change to the answer on screen, under an imperfect test."""

import statistics

from PySide6.QtCore import Qt

from betadesk.study import observing
from tests.benchmarks.frames import PRIORS, alpha_of, press, settle, study_with, window
from tests.benchmarks.measuring import Line, timed
from tests.tables import table_of_counts


def measure():
    with window() as bench:

        def validate(cleared):
            bench.document.reset(observing.edited(study, "specificity", f"{cleared} of 401"))
            settle(bench)

        for positives, trials in ((50, 3330), (30_000, 10**6)):
            study = study_with(table_of_counts([positives], trials), PRIORS["Beta"])
            study = observing.edited(study, "sensitivity", "103 of 122")
            name = f"Imperfect test, {trials:,} trials: change"
            validate(400)
            times = [timed(lambda cleared=cleared: validate(cleared)) for cleared in range(394, 400)]
            yield Line(f"{name} the accuracy", statistics.mean(times))
            yield Line(f"{name} the prior", press(alpha_of(bench), [Qt.Key.Key_Up] * 20, bench))
            keys = [Qt.Key.Key_Y, Qt.Key.Key_N] * 3
            yield Line(f"{name} the data", press(bench.window.trials_panel.buttons[0], keys, bench))
