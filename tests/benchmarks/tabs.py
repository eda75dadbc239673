"""From a change of the prior to the answer on screen, on every tab."""

import numpy as np
from PySide6.QtCore import Qt

from betadesk.core.limits import MAX_MONITORED
from betadesk.questions.sections import SECTIONS
from betadesk.study.priors.prior import Part
from betadesk.study.priors.values import ListOfValues
from tests.benchmarks.frames import FEW_TRIALS, PRIORS, alpha_of, press, study_with, window
from tests.benchmarks.measuring import Line, forget_the_peak, megabytes, random_table
from tests.tables import table_of_counts

STEPS = [Qt.Key.Key_Up] * 4
EXACT_VALUES = tuple(
    Part(ListOfValues(tuple((0.05, (place + 0.5) / 160) for place in range(first, 160, 8)))) for first in range(8)
)


def every_tab():
    sizes = (100, 10_000, 10**6)
    with window() as bench:
        for section in SECTIONS.values():
            forget_the_peak()
            cells = []
            for rows in sizes:
                groups = (2 if section.view in ("pair", "difference") else 10) * section.question.compares_groups
                table, times = random_table(rows, groups), []
                for parts in PRIORS.values():
                    # A monitored study has to have room for the trials that it already has.
                    most = min(2 * rows, MAX_MONITORED)
                    goal = {"target": 0.3, "true_rate": 0.4}
                    study = (
                        study_with(table, parts)
                        .with_settings("monitoring", maximum=most, looks=f"every {most // 4}", **goal)
                        .with_settings("demonstration", **goal)
                        .with_settings("precision", width=1.3 / most**0.5)
                        .with_group_prior("0", 0)
                    )
                    bench.document.reset(section.question.turned_to(study, section.view))
                    bench.questions.show_section(section)
                    times.append(press(alpha_of(bench), STEPS, bench))
                cells.append(
                    " / ".join(f"{each:.0f}" for each in times)
                    if bench.questions.tab.finding.is_answered
                    else "past its limit"
                )
            yield Line(section.title, " · ".join(cells), "", megabytes())
    yield Line("(Each: 100 · 10,000 · a million rows)", f"({' / '.join(PRIORS)})")


def thousand_groups(trials):
    successes = np.random.default_rng(trials).binomial(trials, 0.37, 1000)
    names = tuple(map(str, range(1000)))
    return table_of_counts(successes, trials, np.arange(1000, dtype=np.int32), names)


def lots(count, trials=500):
    random = np.random.default_rng(count)
    return table_of_counts(random.binomial(trials, random.beta(2, 60, count)), trials)


def on_show(study, key, **settings):
    question, view = SECTIONS[key]
    study = question.turned_to(study, view).with_settings("viewpoint", question=question.key)
    return study.with_settings(question.views[view].settings, **settings) if settings else study


def hard_questions():
    long_plan = {"maximum": 5000, "looks": "every 100", "target": 0.5, "true_rate": 0.52}
    uneven = np.random.default_rng(1).integers(5, 500, 60_000)
    cases = {
        "Estimate, 10 lots whose rates vary": (lots(10), "estimate", {}),
        "Estimate, 100 such lots": (lots(100), "estimate", {}),
        "Predict a new lot from 10": (lots(10), "predict", {"trials": 500}),
        "Predict a million trials": (FEW_TRIALS, "predict", {"trials": 10**6}),
        "Pool 1,000 groups of 50": (thousand_groups(50), "groups/pooled", {}),
        "Pool 1,000 groups of ten million": (thousand_groups(10**7), "groups/pooled", {}),
        "Plan about 170 trials for precision": (FEW_TRIALS, "plan/precision", {"width": 0.135}),
        "Plan about 5,000 trials for precision": (FEW_TRIALS, "plan/precision", {"width": 0.028}),
        "Chart a million batches": (lots(10**6), "sequence/models", {}),
        "Chart 365 batches of uneven sizes": (lots(365, uneven[:365]), "sequence/models", {}),
        "Chart 60,000 such batches": (lots(60_000, uneven), "sequence/models", {}),
        "Funnel of 1,000 groups": (thousand_groups(50), "groups/funnel", {}),
        "Monitor 5,000 trials, with its performance": (FEW_TRIALS, "plan/operating", long_plan),
    }
    with window() as bench:
        for name, (table, key, settings) in cases.items():
            times = []
            for kind in ("Beta", "mixture", "with values"):
                bench.document.reset(on_show(study_with(table, PRIORS[kind]), key, **settings))
                times.append(f"{press(alpha_of(bench), STEPS, bench):,.0f}")
            yield Line(name, " / ".join(times), "Beta / mixture / with values")
        for width in (0.1, 0.01):
            bench.document.reset(on_show(study_with(FEW_TRIALS, EXACT_VALUES), "plan/precision", width=width))
            yield Line(f"Plan for a width of {width:.0%} under 160 exact values", press(alpha_of(bench), STEPS, bench))
        for count in (100, 10**6):
            bench.document.reset(study_with(lots(count)))
            keys = [Qt.Key.Key_Y, Qt.Key.Key_N]
            yield Line(
                f"Add a trial to {count:,} lots whose rates vary",
                press(bench.window.trials_panel.buttons[0], keys, bench),
            )
