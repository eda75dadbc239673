"""From launch to the first painted page, in fresh processes."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import betadesk
from betadesk import app
from betadesk.views import theme
from tests.benchmarks.measuring import Line

RUNS = 11

# Both scripts end when they have first painted: the one its plot, the other its start page or its plot.
STOP_AT_FIRST_PAINT = """
import os, pathlib, pyqtgraph
paint = pyqtgraph.GraphicsView.paintEvent
def end():
    status = pathlib.Path("/proc/self/status")
    print(status.read_text().split("VmHWM:")[1].split()[0] if status.exists() else 0, flush=True)
    os._exit(0)
pyqtgraph.GraphicsView.paintEvent = lambda view, event: (paint(view, event), end())
"""
BARE = f"""{STOP_AT_FIRST_PAINT}
import scipy.special
application = pyqtgraph.mkQApp()
plot = pyqtgraph.PlotWidget()
plot.plot([0, 1], [0, 1])
plot.show()
application.exec()
"""
# The program turns the collector off before it imports anything, and the hook must not come before that.
OURS = f"""import gc; gc.disable()
{STOP_AT_FIRST_PAINT}
from PySide6.QtCore import QTimer
from betadesk.views.text import Note
Note.paintEvent = lambda *_: QTimer.singleShot(0, end)
import betadesk.__main__
"""


def launch(script, folder):
    environment = os.environ | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment) as process:
        kilobytes = int(process.stdout.readline())
        return (time.perf_counter() - began) * 1000, kilobytes / 1000


def measure():
    # As in any installation, even where the environment tells Python not to keep bytecode.
    compileall.compile_dir(betadesk.__path__[0], quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        runs = [(launch(BARE, folder), launch(OURS, folder)) for _ in range(RUNS)]
    bare, ours = ([statistics.median(values) for values in zip(*side, strict=True)] for side in zip(*runs, strict=True))
    yield Line("Start: bare plot window", bare[0], "", bare[1])
    yield Line("Start: BetaDesk", ours[0], f"{ours[0] / bare[0]:.2f}× the bare window", ours[1])


def until_on_screen(command, folder):
    """A frozen program takes no hook, so this watches the screen for the colour of the examples' curves."""
    environment = os.environ | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
    screen = app.make_application().primaryScreen()
    colour = theme.pen(1, theme.palette(dark=False)).color().rgb()

    def is_on_screen():
        middle = screen.geometry().center()
        strip = screen.grabWindow(0, 0, middle.y() - 300, screen.geometry().width(), 400).toImage()
        return (np.frombuffer(strip.constBits(), np.uint32) | 0xFF000000 == colour).any()

    while is_on_screen():
        time.sleep(0.05)
    began = time.perf_counter()
    with subprocess.Popen(command, env=environment) as process:
        while not is_on_screen() and time.perf_counter() - began < 20:
            time.sleep(0.01)
        process.kill()
        return (time.perf_counter() - began) * 1000


def frozen():
    program = Path(betadesk.__path__[0]).parent / "build/linux/BetaDesk/betadesk"
    if not program.exists() or app.make_application().platformName() != "xcb":
        yield Line("Start: frozen program", "not measured", "needs X11 and `build program`")
        return
    commands = [sys.executable, "-m", "betadesk"], [program]
    with tempfile.TemporaryDirectory() as folder:
        runs = [[until_on_screen(command, folder) for command in commands] for _ in range(RUNS)]
    source, built = map(statistics.median, zip(*runs, strict=True))
    yield Line("Start: frozen program, until seen on screen", built, f"{built / source:.2f}× the same from source")
