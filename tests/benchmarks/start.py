"""From launch to the first painted plot, in fresh processes."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time

import betadesk
from tests.benchmarks.measuring import Line

RUNS = 11

# Both scripts end at the same point: when pyqtgraph's view has painted for the first time.
STOP_AT_FIRST_PAINT = """
import os, pathlib, pyqtgraph
paint = pyqtgraph.GraphicsView.paintEvent
def stop(view, event):
    paint(view, event)
    status = pathlib.Path("/proc/self/status")
    print(status.read_text().split("VmHWM:")[1].split()[0] if status.exists() else 0, flush=True)
    os._exit(0)
pyqtgraph.GraphicsView.paintEvent = stop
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
