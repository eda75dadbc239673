"""From a change to the answer on screen, under an imperfect test."""

import statistics
from functools import partial

from PySide6.QtCore import Qt

from betadesk.study import observing
from tests.benchmarks.frames import PRIORS, alpha_of, press, settle, study_with, window
from tests.benchmarks.measuring import Line, timed
from tests.tables import table_of_counts


def measure():
    with window() as bench:

        def show(positives, trials, cleared):
            study = study_with(table_of_counts([positives], trials), PRIORS["Beta"])
            study = observing.edited(study, "sensitivity", "103 of 122")
            bench.document.reset(observing.edited(study, "specificity", f"{cleared} of 401"))
            settle(bench)

        def mean_time(changes):
            return statistics.mean(timed(partial(show, *change)) for change in changes)

        for k, n in ((50, 3330), (30_000, 10**6)):
            name = f"Imperfect test, {n:,} trials: change"
            show(k, n, 400)
            yield Line(f"{name} the accuracy", mean_time((k, n, cleared) for cleared in range(394, 400)))
            yield Line(f"{name} the data", mean_time((k + more, n, 399) for more in range(1, 7)))
            yield Line(f"{name} the prior", press(alpha_of(bench), [Qt.Key.Key_Up] * 20, bench))
