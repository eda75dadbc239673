"""Prints one table of timings. Name any of PARTS to run only those."""

import os
import subprocess
import sys

from tests.benchmarks import assays, designs, files, frames, lots, roles, start, tabs, two_arms

# As the program sets it before it loads numpy. The plain windows get the same.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
PARTS = {
    "start": start.measure,
    "frozen": start.frozen,
    "frames": frames.against_the_baseline,
    "files": files.measure,
    "columns": files.ten_columns,
    "table": frames.big_table,
    "roles": roles.measure,
    "large": tabs.hard_questions,
    "two-arms": two_arms.measure,
    "lots": lots.known_lots,
    "assays": assays.measure,
    "designs": designs.measure,
    "tabs": tabs.every_tab,
    "memory": frames.many_edits,
}

if sys.argv[1:2] == ["--only"]:
    for line in PARTS[sys.argv[2]]():
        print(line, flush=True)
else:
    print("| What | ms | Against | Peak MB |\n|---|--:|---|--:|", flush=True)
    # Each part has a process of its own, so that its peak memory is its own.
    for name in sys.argv[1:] or PARTS:
        subprocess.run([sys.executable, "-m", __package__, "--only", name], check=True, env=os.environ | ONE_THREAD)
