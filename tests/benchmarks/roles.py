"""From a change under Columns to the answer on screen, with a million rows of ten columns."""

from functools import partial

import numpy as np

from betadesk.questions.sections import SECTIONS
from betadesk.study.roles import Arm, Meaning, Roles
from betadesk.study.sheet import Sort
from betadesk.study.study import Study
from betadesk.study.table.cells import Cells, Dictionary
from betadesk.study.table.piece import Piece
from betadesk.study.table.table import Column, Table
from tests.benchmarks.files import watched
from tests.benchmarks.frames import settle, window
from tests.benchmarks.tabs import on_show

ROWS = 10**6


def ten_columns():
    random = np.random.default_rng(10)
    seconds = np.datetime64("2026-01-01T00:00:00") + np.arange(ROWS) * 20
    values = {
        ("correct", "text"): ["yes", "no"],
        ("timely", "number"): ["0", "1"],
        ("arm", "text"): ["A", "B"],
        ("site", "text"): [f"Site {number}" for number in range(20)],
        ("person", "text"): [f"P{number}" for number in range(20_000)],
        ("age", "number"): [str(age) for age in range(18, 90)],
        ("day", "date"): (np.datetime64("2026-01-01") + np.arange(365)).astype(str),
        ("seconds", "number"): (np.arange(100_000) / 1000).astype(str),
        ("time", "date"): seconds.astype(str),
        ("order", "text"): np.strings.add("X", np.arange(ROWS).astype(str)),
    }
    cells = [Cells(Dictionary(texts), random.integers(0, len(texts), ROWS, np.int32)) for texts in values.values()]
    return Table([Column(id, *each) for id, each in enumerate(values)], Piece.of(dict(enumerate(cells))))


def measure():
    study = Study(table=ten_columns(), roles=Roles((Arm(0),), meaning=Meaning(("yes",), ("no",))))
    changes = {
        "estimate": {
            "another outcome": ("outcome 0", "timely"),
            "an outcome by a threshold": ("outcome 0", "seconds"),
            "compare by 20 sites": ("group", "site"),
            "20,000 people as units": ("unit", "person"),
            "order by a million times": ("order", "time"),
            "filter by site": ("only 0", "site"),
            "untick 18 sites": ("values 0", ("Site 1", "Site 2")),
            "filter by day": ("only 0", "day"),
            "from a day on": ("from 0", "2026-06-01"),
        },
        "groups/pair": {
            "compare two arms": ("group", "arm"),
            "allow for site": ("within", "site"),
            "the same people in both arms": ("unit", "person"),
        },
    }
    with window() as bench:
        panel = bench.window.trials_panel
        panel.columns_button.setChecked(True)
        for key, steps in changes.items():
            bench.document.reset(on_show(study, key))
            settle(bench)
            for what, (name, value) in steps.items():
                column = study.table.named(value) if isinstance(value, str) else None
                change = partial(panel.roles_form.change_requested.emit, name, column.id if column else value, False)
                yield watched(bench, f"A million rows of ten columns: {what}", change)
                # Choosing groups turns to their comparison.
                bench.questions.show_section(SECTIONS[key])
                settle(bench)
        for name in ("time", "order"):
            sort = Sort(study.table.named(name).id, False)
            yield watched(bench, f"The same, sorted by {name}", partial(bench.trials.sorting.sort_by, sort))
