"""Prints one table of timings. Name parts to run only those: start, frozen, frames, files, table, tabs, memory."""

import sys

from tests.benchmarks import files, frames, start

PARTS = {
    "start": start.measure,
    "frozen": start.frozen,
    "frames": frames.against_the_baseline,
    "files": files.measure,
    "table": frames.big_table,
    "tabs": frames.every_tab,
    "memory": frames.many_edits,
}

print("| What | ms | Against | Peak MB |\n|---|--:|---|--:|")
for name in sys.argv[1:] or PARTS:
    for line in PARTS[name]():
        print(line, flush=True)
