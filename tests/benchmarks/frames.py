"""From a key press to the repainted window."""

import gc
import itertools
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from msgspec.structs import replace
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QHBoxLayout, QWidget

from betadesk import app
from betadesk.study.priors.basic import Shapes
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.priors.values import ListOfValues
from betadesk.study.study import Study
from tests.benchmarks.measuring import Line, megabytes, random_table, timed
from tests.tables import Row, table_of

PRESSES = 200
ROUNDS = 3
OFFSETS = itertools.cycle(range(100))
BETA = Part(Shapes(5, 12))
PRIORS = {
    "Beta": (BETA,),
    "bounded": (replace(BETA, bounds=(0.1, 0.9)),),
    "mixture": (BETA, Part(Shapes(30, 10)), Part(Shapes(1, 1))),
    "with values": (BETA, Part(ListOfValues())),
    "values alone": (Part(ListOfValues()),),
}
FEW_TRIALS = table_of(Row(14, 26))


def study_with(table, parts=(BETA,)):
    return Study(priors=(Prior("First", parts), Prior("Second", id=1)), table=table)


def activate(frame):
    """Without a window manager nobody else would, and shortcuts would go unheard."""
    QTest.qWaitForWindowExposed(frame)
    frame.activateWindow()
    assert QTest.qWaitForWindowActive(frame)


@contextmanager
def window():
    app.make_application()
    with tempfile.TemporaryDirectory() as folder:
        bench = app.open_window(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat), Path(folder))
        bench.window.resize(1366, 768)
        bench.window.reset_widths()
        activate(bench.window)
        gc.freeze()
        yield bench
        bench.document.reset(Study())
        bench.window.close()


def settle(bench=None):
    while bench and bench.is_busy:
        QApplication.processEvents()
        time.sleep(0.0002)
    # Layouts, the scene and the window each ask for their update in turn.
    for _ in range(3):
        QApplication.processEvents()


def press(widget, keys, bench=None):
    """The mean time of a key press, so that the dearer frames in which the axes move count too."""
    widget.setFocus()
    settle(bench)
    return statistics.mean(timed(lambda key=key: (QTest.keyClick(widget, key), settle(bench))) for key in keys)


def sweeps(field, bench=None, count=PRESSES // 20):
    """Alpha steps from about 5 to 25, several times over. No value comes twice, so no cache can flatter."""
    times = []
    for _ in range(count):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, f"{5 + next(OFFSETS) / 100}\r")
        times.append(press(field, [Qt.Key.Key_Up] * 20, bench))
    return statistics.mean(times)


def alpha_of(bench):
    """Or, for a prior without shapes, its first value."""
    fields = (each for each in bench.window.findChildren(QWidget) if each.accessibleName() in ("Alpha", "Value 1"))
    return next(each for each in fields if each.isVisibleTo(bench.window))


def baseline(plot_size):
    """A plain pyqtgraph and scipy.stats window, with lines as wide as ours."""
    from scipy import stats

    frame, alpha, plot = QWidget(), QDoubleSpinBox(), pg.PlotWidget()
    plot.setFixedSize(plot_size)
    row = QHBoxLayout(frame)
    row.addWidget(alpha)
    row.addWidget(plot)
    x = np.linspace(0, 1, 1000)
    curves = [plot.plot(pen=pg.mkPen(colour, width=2), antialias=True) for colour in "rgb"]
    shade = plot.plot(pen=None, fillLevel=0, brush=(0, 0, 255, 60), antialias=True)

    def redraw(a):
        for curve, shapes in zip(curves, ((a, 12), (15, 13), (a + 14, 24)), strict=True):
            curve.setData(x, stats.beta.pdf(x, *shapes))
        low, high = stats.beta.ppf([0.025, 0.975], a + 14, 24)
        inside = x[(x >= low) & (x <= high)]
        shade.setData(inside, stats.beta.pdf(inside, a + 14, 24))

    alpha.valueChanged.connect(redraw)
    alpha.setValue(5)
    frame.show()
    activate(frame)
    milliseconds = sweeps(alpha)
    frame.close()
    return milliseconds


def one_round():
    with window() as bench:
        times = {}
        for name, table in (("14 of 26", FEW_TRIALS), ("a million rows", random_table(10**6))):
            bench.document.reset(Study(priors=(Prior(parts=(BETA,)),), table=table))
            times[f"Key in Alpha, {name}"] = sweeps(alpha_of(bench), bench)
            keys = [Qt.Key.Key_Y, Qt.Key.Key_N] * (PRESSES // 2)
            times[f"Add a trial, {name}"] = press(bench.window.trials_panel.buttons[0], keys, bench)
            assert len(bench.document.study.table) == len(table) + PRESSES
        bench.document.reset(study_with(FEW_TRIALS))
        times["Key in Alpha, with two priors and More ways unfolded"] = sweeps(alpha_of(bench), bench)
        bench.document.reset(study_with(FEW_TRIALS, PRIORS["mixture"]).with_settings("interval", kind="hdi"))
        times["Key in Alpha, three-part mixture with HDI"] = sweeps(alpha_of(bench), bench)
        bench.document.reset(study_with(FEW_TRIALS))
        settle(bench)
        plot_size = bench.questions.tab.plot.size()
    return {f"Key press: plain baseline, plot of {plot_size.width()}×{plot_size.height()}": baseline(plot_size)} | times


def against_the_baseline():
    """The two take turns, so that a slow spell of the machine does not fall on one alone."""
    rounds = [one_round() for _ in range(ROUNDS)]
    (name, plain), *ours = ((name, statistics.median(each[name] for each in rounds)) for name in rounds[0])
    yield Line(name, plain)
    yield from (Line(name, each, f"{plain / each:.1f}× as fast") for name, each in ours)


def big_table():
    with window() as bench:
        bench.document.reset(study_with(random_table(10**6, groups=20)))
        grid, control = bench.window.trials_panel.grid, Qt.KeyboardModifier.ControlModifier
        grid.setFocus()
        settle(bench)
        steps = {
            "page down": (Qt.Key.Key_PageDown,),
            "to the end": (Qt.Key.Key_End, control),
            "select all": (Qt.Key.Key_A, control),
            "delete all": (Qt.Key.Key_Delete,),
            "undo": (Qt.Key.Key_Z, control),
        }
        for name, keys in steps.items():
            yield Line(f"A million rows: {name}", timed(lambda keys=keys: (QTest.keyClick(grid, *keys), settle(bench))))


def many_edits():
    with window() as bench:
        bench.document.reset(study_with(FEW_TRIALS))
        sweeps(alpha_of(bench), bench, 50)
        bench.document.undo_stack.clear()
        before = megabytes("VmRSS")
        each = sweeps(alpha_of(bench), bench, 500)
        yield Line(
            "10,000 edits, each", each, f"memory grew by {megabytes('VmRSS') - before:.0f} MB with their history"
        )
