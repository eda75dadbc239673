"""Import, save, open and export through the window, with the longest time for which it did not answer."""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import xlsxwriter
from PySide6.QtWidgets import QApplication

from betadesk.files.importing import Mapping, open_source, read_trials
from betadesk.self_test import spss_bytes
from betadesk.study.study import Study
from tests.benchmarks.frames import settle, study_with, window
from tests.benchmarks.measuring import Line, forget_the_peak, megabytes, random_table, timed

ROWS = 10**6


def write_csv(path):
    random = np.random.default_rng(7)
    with path.open("w") as file:
        file.write("id,site,outcome\n")
        for row, (site, outcome) in enumerate(
            zip(random.integers(0, 20, ROWS), random.random(ROWS) < 0.4, strict=True)
        ):
            file.write(f"{row},Site {site},{'yes' if outcome else 'no'}\n")


def write_spss(path):
    path.write_bytes(spss_bytes(np.random.default_rng(7).integers(1, 3, ROWS).tolist()))


def write_xlsx(path):
    with path.with_suffix(".csv").open() as file, xlsxwriter.Workbook(path, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for position, (number, *words) in enumerate(csv.reader(file)):
            sheet.write_row(position, 0, [int(number) if position else number, *words])


def bare_pass(path):
    with path.open(newline="") as file:
        for _ in csv.reader(file):
            pass


def watched(bench, what, action):
    settle(bench)
    forget_the_peak()
    began = time.perf_counter()
    stall = timed(action)
    while bench.is_busy:
        stall = max(stall, timed(lambda: (time.sleep(0.002), QApplication.processEvents())))
    total = (time.perf_counter() - began) * 1000
    return Line(what, total, f"longest stall {max(stall, timed(settle)):.0f} ms", megabytes())


def measure():
    with tempfile.TemporaryDirectory() as name, window() as bench:
        folder = Path(name)
        write_csv(data := folder / "trials.csv")
        yield watched(bench, "Open a million rows of CSV", lambda: bench.open(data))
        bare = min(timed(lambda: bare_pass(data)) for _ in range(3))
        ours = min(timed(lambda: read_trials(open_source(data), Mapping(group="site"))) for _ in range(3))
        yield Line("Read them with their groups", ours, f"{ours / bare:.2f}× a bare csv.reader pass")
        command = [sys.executable, "-m", "betadesk", "report", data, "--json", "--group", "site"]
        yield Line("The same by `betadesk report --json`", timed(lambda: subprocess.check_output(command)))

        table = read_trials(open_source(data), Mapping(group="site")).table
        bench.document.reset(study_with(table), saved := folder / "study.betadesk")
        yield watched(bench, "Save that study", bench.files.save)
        bench.document.reset(Study())
        yield watched(bench, "Open that study", lambda: bench.open(saved))
        yield watched(bench, "Export its trials as CSV", lambda: bench.exporter.write_trials(folder / "out.csv"))
        yield watched(bench, "Save its figure as PNG", lambda: bench.exporter.write_figure(folder / "figure.png"))
        for suffix in ("pdf", "docx", "html"):
            path = folder / f"report.{suffix}"
            yield watched(bench, f"Save its report as .{suffix}", lambda path=path: bench.reporter.write(path))
        grouped = study_with(random_table(200_000, 10_000)).with_settings("viewpoint", question="groups")
        yield watched(bench, "Show a study of 10,000 groups on the Groups tab", lambda: bench.document.reset(grouped))

        # These come last, so that the memory they leave behind is in no other line.
        for kind, suffix, write in (("SPSS", ".sav", write_spss), ("xlsx", ".xlsx", write_xlsx)):
            write(path := data.with_suffix(suffix))
            bench.document.reset(Study())
            yield watched(bench, f"Open a million rows of {kind}", lambda path=path: bench.open(path))
