"""Prints one table of timings. Name parts to run only those: start, frames, tabs, files, table, memory."""

import sys

from tests.benchmarks import files, frames, start

PARTS = {
    "start": start.measure,
    "frames": frames.against_the_baseline,
    "tabs": frames.every_tab,
    "files": files.measure,
    "table": frames.big_table,
    "memory": frames.many_edits,
}

print("| What | ms | Against | Peak MB |\n|---|--:|---|--:|")
for name in sys.argv[1:] or PARTS:
    for line in PARTS[name]():
        print(line, flush=True)
