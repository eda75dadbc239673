"""An .app in a .dmg. PyInstaller signs the app if MACOS_SIGNING_IDENTITY is set."""

import platform
import sys

from betadesk import __version__
from dev import run
from steps import BUILD, DIST, announce, freezing, fresh


def packages() -> None:
    run(sys.executable, *freezing("macos"))
    volume = fresh(BUILD / "dmg")
    run("ditto", BUILD / "macos" / "BetaDesk.app", volume / "BetaDesk.app")
    (volume / "Applications").symlink_to("/Applications")
    image = DIST / f"BetaDesk-{__version__}-macos-{platform.machine()}.dmg"
    run("hdiutil", "create", "-volname", "BetaDesk", "-srcfolder", volume, "-format", "ULMO", "-ov", image)
    announce(image)
    run(volume / "BetaDesk.app/Contents/MacOS/BetaDesk", "--self-test")
