import subprocess
import sys

# Qt's 131 locks go by address, so the timers are kept, to meet them all.
RACE = """
import sys, threading
from PySide6.QtCore import QSizeF, QTimer
from PySide6.QtGui import QGuiApplication, QImage
from betadesk.reports.blocks import Picture
from betadesk.reports.typesetting import strips
from betadesk.study.figure_choices import FigureChoices
from betadesk.views.plot.still import png

class Receiver:
    def hear(self): pass

def typeset():
    while len(timers) < 30_000:
        list(strips(picture, QSizeF(4750, 7220), False))
    print("typeset")

application, timers = QGuiApplication(), []
picture = Picture(None, "", FigureChoices(), png(QImage(8, 8, QImage.Format.Format_RGB32)))
sys.setswitchinterval(1e-5)
threading.Thread(target=typeset).start()
while len(timers) < 30_000:
    timers.append(QTimer())
    receiver = Receiver()
    timers[-1].timeout.connect(receiver.hear)
"""


def test_typesetting_a_picture_does_not_deadlock_with_a_thread_that_disconnects_signals():
    assert subprocess.check_output([sys.executable, "-c", RACE], text=True, timeout=60).split() == ["typeset"]
