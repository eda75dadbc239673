"""From a change of the hoped rate to three one-arm designs on screen. No search comes twice."""

import statistics
import time

from PySide6.QtCore import QSize

from betadesk.core.planning.one_arm import Requirements, simon_designs
from betadesk.study.study import Study
from tests.benchmarks.frames import baseline, settle, window
from tests.benchmarks.measuring import Line, timed
from tests.benchmarks.tabs import on_show

CASES = {
    "Designs on seven looks": {"alpha": 0.1, "power": 0.9, "looks": "10, 15, 20, 25, 30, 35, 37"},
    "Designs of up to 60 trials, looking every 5": {"power": 0.9, "maximum": 60},
    "Designs of 110 trials, looking every 10": {"null": 0.3, "hoped": 0.45, "power": 0.9, "looks": "every 10"},
    "Designs of 450 trials, looking every 5": {"null": 0.5, "hoped": 0.575, "power": 0.9},
}
NUDGES = [step * 1e-5 for step in range(1, 6)]


LONG_SEARCH = {"null": 0.3, "hoped": 0.27, "power": 0.26}


def overtaking(bench, seconds):
    """From a change, made so many seconds into a long search, to the answer to that change."""
    bench.document.reset(study := on_show(Study(), "plan/design", **LONG_SEARCH))
    time.sleep(seconds)
    return timed(lambda: (bench.document.change(study.with_settings("design", hoped=0.1), ""), settle(bench)))


def measure():
    times = [timed(lambda each=each: simon_designs(Requirements(0.2, 0.4 + each, 0.05, 0.9), 60)) for each in NUDGES]
    medians = {"Simon's search alone, up to 60 trials": statistics.median(times)}
    with window() as bench:
        for name, settings in CASES.items():
            bench.document.reset(study := on_show(Study(), "plan/design", **settings))
            settle(bench)
            changed = [study.with_settings("design", hoped=study.settings.design.hoped + each) for each in NUDGES]
            times = [timed(lambda each=each: (bench.document.change(each, ""), settle(bench))) for each in changed]
            medians[name] = statistics.median(times)
        long_search = on_show(Study(), "plan/design", **LONG_SEARCH)
        medians["Change the design during a long search, at worst"] = max(
            overtaking(bench, each) for each in (0.3, 1, 2)
        )
        medians["That search, to its end"] = timed(lambda: (bench.document.reset(long_search), settle(bench)))
    plain = baseline(QSize(700, 350))
    yield from (Line(name, each, f"{each / plain:.1f}× the baseline") for name, each in medians.items())
