# PyInstaller's recipe for every platform. build.py runs it, with the icons already made in build/icons.
import os
import sys
from pathlib import Path

sys.path[:0] = [SPECPATH, str(Path(SPECPATH).parent)]

import contents
import docx.parts
import notices

from betadesk import __version__

ROOT = Path(SPECPATH).parent
ICONS = ROOT / "build" / "icons"

found = Analysis(
    [str(ROOT / "packaging" / "launcher.py")],
    pathex=[str(ROOT)],
    # python-docx finds its templates by way of “parts/..”, so that folder has to exist.
    datas=[(str(ROOT / "resources"), "betadesk/resources"), (docx.parts.__file__, "docx/parts")],
    binaries=contents.HIDDEN_LIBRARIES,
    hiddenimports=contents.HIDDEN_IMPORTS,
    excludes=contents.EXCLUDED_MODULES,
)
binaries, datas = ([entry for entry in each if contents.is_wanted(*entry)] for each in (found.binaries, found.datas))
for path in notices.write(Path(workpath) / "licences", [entry[1] for entry in (*found.pure, *binaries, *datas)]):
    datas.append((f"betadesk/resources/licences/{path.name}", str(path), "DATA"))

modules = PYZ(found.pure)


def executable(name, console):
    windows = {"icon": str(ICONS / "betadesk.ico"), "version": contents.windows_details(name)} if os.name == "nt" else {}
    identity = os.environ.get("MACOS_SIGNING_IDENTITY") or None
    options = {"exclude_binaries": True, "upx": False, "codesign_identity": identity}
    return EXE(modules, found.scripts, name=name, console=console, **options, **windows)


executables = [executable("betadesk" if sys.platform == "linux" else "BetaDesk", console=False)]
if os.name == "nt":
    # A program without a console window cannot print in one either.
    executables.append(executable("betadesk-console", console=True))
folder = COLLECT(*executables, binaries, datas, name="BetaDesk", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="BetaDesk.app",
        icon=str(ICONS / "betadesk.icns"),
        bundle_identifier="app.betadesk.BetaDesk",
        version=__version__,
        info_plist=contents.MACOS_PROPERTIES,
    )
