import os
import sys

from hypothesis import settings
from PySide6.QtGui import QFont

# As the program sets it. On a busy machine, threads make small matrix products several times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":
    # Offscreen, Qt on Windows finds no fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + "/Fonts")
# Only Linux knows the offscreen platform's font. Elsewhere Qt would take any, and tests of layout would be a lottery.
if sys.platform != "linux":
    QFont.insertSubstitutions("Sans Serif", ["Arial", "Liberation Sans"])

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=100)
settings.register_profile("long", deadline=None, database=None, max_examples=1500)
settings.load_profile("quick")
