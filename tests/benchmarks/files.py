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

from betadesk.files import study_file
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


def write_mixed_csv(path):
    """Ten columns, of which an ID, a time and a measurement hardly ever repeat."""
    random = np.random.default_rng(7)
    with path.open("w") as file:
        file.write("record,participant,time,day,site,arm,age,rt,comment,outcome\n")
        for start in range(0, ROWS, 50_000):
            rows = np.arange(start, start + 50_000)
            times = (np.datetime64("2026-01-01T00:00:00") + 29 * rows).astype(str).tolist()
            columns = (
                rows.tolist(),
                [f"P{each:04}" for each in random.integers(0, 5000, len(rows)).tolist()],
                [each.replace("T", " ") for each in times],
                [f"{each[8:10]}.{each[5:7]}.{each[:4]}" for each in times],
                [f"Site {each}" for each in random.integers(0, 20, len(rows)).tolist()],
                random.choice(["drug", "placebo"], len(rows)).tolist(),
                random.integers(18, 90, len(rows)).tolist(),
                random.gamma(9, 60, len(rows)).round(3).tolist(),
                random.choice(["", "", "on time", "came late", "asked twice"], len(rows)).tolist(),
                random.choice(["yes", "no"], len(rows)).tolist(),
            )
            csv.writer(file, lineterminator="\n").writerows(zip(*columns, strict=True))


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


def processor_time(action):
    began = time.process_time()
    action()
    return (time.process_time() - began) * 1000


def watched(bench, what, action):
    settle(bench)
    forget_the_peak()
    began = time.perf_counter()
    stall = timed(action)
    while bench.is_busy:
        stall = max(stall, timed(lambda: (time.sleep(0.002), QApplication.processEvents())))
    total = (time.perf_counter() - began) * 1000
    return Line(what, total, f"longest stall {max(stall, timed(settle)):.0f} ms", megabytes())


def mixed_columns(bench, folder):
    write_mixed_csv(data := folder / "mixed.csv")
    yield watched(bench, "Open a million rows of ten mixed columns", lambda: bench.open(data))
    assert len(bench.document.study.table) == ROWS
    bench.document.mark_saved(None, saved := folder / "mixed.betadesk")
    yield watched(bench, "Save that study", bench.files.save)
    bench.document.reset(Study())
    yield watched(bench, "Open that study", lambda: bench.open(saved))
    with data.open("a") as file:
        file.write(f"{ROWS},P0001,2027-01-01 00:00:00,01.01.2027,Site 1,drug,40,512.5,,yes\n")
    yield watched(bench, "Refresh it, with one more row in the file", bench.refresher.refresh)
    assert len(bench.document.study.table) == ROWS + 1
    passes = lambda: bare_pass(data), lambda: read_trials(open_source(data))
    bare, ours = np.min([[processor_time(each) for each in passes] for _ in range(3)], axis=0)
    yield Line("Read those rows alone, in processor time", ours, f"{ours / bare:.2f}× a bare csv.reader pass")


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

        imported = read_trials(open_source(data), Mapping(group="site"))
        bench.document.reset(Study(table=imported.table, roles=imported.roles), saved := folder / "study.betadesk")
        yield watched(bench, "Save that study", bench.files.save)
        bench.document.reset(Study())
        yield watched(bench, "Open that study", lambda: bench.open(saved))
        yield watched(bench, "Export its trials as CSV", lambda: bench.exporter.write_trials(folder / "out.csv"))
        yield watched(bench, "Export them as xlsx", lambda: bench.exporter.write_trials(folder / "out.xlsx"))
        yield watched(bench, "Save its figure as PNG", lambda: bench.exporter.write_figure(folder / "figure.png"))
        for suffix in ("pdf", "docx", "html"):
            path = folder / f"report.{suffix}"
            yield watched(bench, f"Save its report as .{suffix}", lambda path=path: bench.reporter.write(path))
        grouped = study_with(random_table(200_000, 10_000)).with_settings("viewpoint", question="groups")
        yield watched(
            bench, "Show a study of 10,000 groups under Which is better?", lambda: bench.document.reset(grouped)
        )
        yield watched(bench, "Preview its report", bench.questions.show_report)
        for suffix in ("pdf", "docx"):
            path = folder / f"groups.{suffix}"
            yield watched(bench, f"Save its report as .{suffix}", lambda path=path: bench.reporter.write(path))
        (groups := folder / "groups.betadesk").write_bytes(study_file.encode(grouped))
        command = [sys.executable, "-m", "betadesk", "report", groups, "--output", folder / "command.pdf"]
        yield Line("The PDF by `betadesk report`", timed(lambda: subprocess.check_output(command)))

        # These come last, so that the memory they leave behind is in no other line.
        for kind, suffix, write in (("SPSS", ".sav", write_spss), ("xlsx", ".xlsx", write_xlsx)):
            write(path := data.with_suffix(suffix))
            bench.document.reset(Study())
            yield watched(bench, f"Open a million rows of {kind}", lambda path=path: bench.open(path))


def ten_columns():
    with tempfile.TemporaryDirectory() as name, window() as bench:
        yield from mixed_columns(bench, Path(name))
