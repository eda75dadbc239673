"""From a change of the prior to the answer on screen, for a lot of known size."""

from tests.benchmarks.frames import PRIORS, alpha_of, press, study_with, window
from tests.benchmarks.measuring import Line
from tests.benchmarks.tabs import STEPS, on_show
from tests.tables import Row, table_of

CASES = {
    "Estimate in a lot": ("estimate", {}),
    "Plan for a target in a lot": ("plan/demonstration", {"side": "below", "target": 0.05, "true_rate": 0.01}),
    "Plan for precision in a lot": ("plan/precision", {"width": 0.05}),
}


def known_lots():
    study = study_with(table_of(Row(1, 58)), PRIORS["Beta"])
    with window() as bench:
        for name, (key, settings) in CASES.items():
            times = []
            for size in (None, 10_000, 100_000):
                bench.document.reset(on_show(study.with_settings("observing", population=size), key, **settings))
                times.append(f"{press(alpha_of(bench), STEPS, bench):,.0f}")
            yield Line(name, " / ".join(times), "no lot / 10,000 / 100,000")
