import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.tables import table_of_counts


class Line(NamedTuple):
    what: str
    milliseconds: float | str
    against: str = ""
    megabytes: float | None = None

    def __str__(self):
        time_cell = self.milliseconds if isinstance(self.milliseconds, str) else f"{self.milliseconds:,.1f}"
        return f"| {self.what} | {time_cell} | {self.against} | {f'{self.megabytes:.0f}' if self.megabytes else ''} |"


def timed(action):
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def megabytes(field="VmHWM"):
    """This process's peak memory, or with "VmRSS" what it holds now. Linux only."""
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(line.split()[1]) / 1000 for line in lines if line.startswith(field)), 0)


def forget_the_peak():
    if (control := Path("/proc/self/clear_refs")).exists():
        control.write_text("5")


def random_table(rows, groups=0):
    random = np.random.default_rng(rows)
    grouping = {}
    if groups:
        names = tuple(f"Site {number}" for number in range(groups))
        grouping = {"group_codes": random.integers(0, groups, rows, np.int32), "group_names": names}
    return table_of_counts(random.random(rows) < 0.37, **grouping)
