"""From a change of the prior to the answer on screen, on every tab."""

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt

from betadesk.core.planning import MAX_MONITORED
from betadesk.questions import QUESTIONS
from betadesk.questions.sections import SECTIONS
from betadesk.study.rows import Rows
from betadesk.study.trials import TrialTable
from tests.benchmarks.frames import BETA, FEW_TRIALS, PRIORS, alpha_of, press, study_with, window
from tests.benchmarks.measuring import Line, forget_the_peak, megabytes, random_table

STEPS = [Qt.Key.Key_Up] * 4


def every_tab():
    sizes = (100, 10_000, 10**6)
    with window() as bench:
        for section in SECTIONS:
            forget_the_peak()
            cells = []
            for rows in sizes:
                groups = (2 if section.view in ("pair", "difference") else 10) * section.question.compares_groups
                table, times = random_table(rows, groups), []
                for parts in PRIORS.values():
                    # A monitored study has to have room for the trials that it already has.
                    most = min(2 * rows, MAX_MONITORED)
                    study = study_with(table, parts).with_settings(
                        "plan",
                        maximum=most,
                        looks=f"every {most // 4}",
                        target=0.3,
                        true_rate=0.4,
                        width=1.3 / most**0.5,
                    )
                    bench.document.reset(
                        study.with_settings(section.question.key, view=section.view) if section.view else study
                    )
                    bench.window.tab_bar.setCurrentIndex(QUESTIONS.index(section.question))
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
    return TrialTable(
        Rows.from_counts(successes, trials, group_codes=np.arange(1000, dtype=np.int32), group_names=names)
    )


def hard_questions():
    long_plan = {"maximum": 5000, "looks": "every 100", "target": 0.5, "true_rate": 0.52, "width": 0.028}
    cases = {
        "Predict a million trials": (FEW_TRIALS, "predict", {"trials": 10**6}),
        "Pool 1,000 groups of 50": (thousand_groups(50), "groups", {"view": "pooled"}),
        "Pool 1,000 groups of 10,000": (thousand_groups(10**4), "groups", {"view": "pooled"}),
        "Pool 1,000 groups of ten million": (thousand_groups(10**7), "groups", {"view": "pooled"}),
        "Plan about 170 trials for precision": (FEW_TRIALS, "plan", {"width": 0.135}),
        "The same after 100 trials": (random_table(100), "plan", {"width": 0.108}),
        "Plan about 5,000 trials for precision": (FEW_TRIALS, "plan", long_plan),
        "Monitor 5,000 trials, with its performance": (FEW_TRIALS, "plan", long_plan | {"view": "operating"}),
    }
    with window() as bench:

        def line(name, table, change, priors=(PRIORS["Beta"], PRIORS["mixture"], PRIORS["with values"])):
            times = []
            for parts in priors:
                bench.document.reset(change(study_with(table, parts)))
                times.append(f"{press(alpha_of(bench), STEPS, bench):,.0f}")
            return Line(name, " / ".join(times), "Beta / mixture / with values" * (len(priors) > 1))

        for name, (table, tab, settings) in cases.items():
            yield line(name, table, lambda study, t=tab, s=settings: replace(study.with_settings(t, **s), tab=t))
        yield line(
            "Estimate after each of 300 rows, with HDIs",
            random_table(300),
            lambda study: replace(study.with_settings("estimate", kind="hdi"), tab="sequence"),
        )
        yield line(
            "Is the rate steady? A million rows beyond a bound",
            random_table(10**6),
            lambda study: replace(study.with_settings("sequence", view="models"), tab="sequence"),
            [(replace(BETA, bounds=(0.5, 0.9)),)],
        )
