"""An installer and a portable zip."""

import os
import shutil
import sys
from pathlib import Path, PureWindowsPath

import signing
import wine
from betadesk import __version__
from dev import ROOT, need_debian_packages, run
from steps import BUILD, DIST, announce, freezing

_MOST_MEBIBYTES = 55
_ON_WINDOWS = os.name == "nt"


def packages() -> None:
    program = BUILD / "windows" / "BetaDesk"
    if _ON_WINDOWS:
        run(sys.executable, *freezing("windows"))
    else:
        need_debian_packages(["nsis"])
        wine.run_python(*freezing("windows"))
        wine.check_nothing_leaked(program)
    for executable in program.glob("*.exe"):
        signing.sign(executable)
    announce(Path(shutil.make_archive(f"{DIST}/BetaDesk-{__version__}-windows-portable", "zip", program.parent)))
    installer = _installer(program)
    signing.sign(installer)
    announce(installer, _MOST_MEBIBYTES)
    (run if _ON_WINDOWS else wine.run_clean)(program / "betadesk-console.exe", "--self-test")


def _installer(program: Path) -> Path:
    # The uninstaller names every file, so that it can never take anything of the user's with it.
    removals = [
        f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{PureWindowsPath(path.relative_to(program))}"'
        for path in sorted(program.rglob("*"), reverse=True)
    ]
    (listing := BUILD / "windows-work" / "removals.nsh").write_text("\n".join(removals), encoding="utf-8-sig")
    installer = DIST / f"BetaDesk-{__version__}-setup.exe"
    names = {
        "VERSION": __version__,
        "PROGRAM": program / "*",
        "REMOVALS": listing,
        "ICON": BUILD / "icons" / "betadesk.ico",
        "INSTALLER": installer,
        # Windows's own NSIS has only the 32-bit parts, and Wine here can run only the 64-bit ones.
        "TARGET": "x86-unicode" if _ON_WINDOWS else "amd64-unicode",
    }
    if signing.is_set_up():
        names |= {"PYTHON": sys.executable, "SIGNING": signing.__file__}
    definitions = (f"-D{name}={value}" for name, value in names.items())
    run(_makensis(), "-V2", "-INPUTCHARSET", "UTF8", *definitions, ROOT / "packaging" / "windows" / "installer.nsi")
    return installer


def _makensis() -> str | Path:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    if not (shutil.which("makensis") or usual.exists()):
        by_winget = ["winget", "install", "--exact", "--id", "NSIS.NSIS", "--accept-source-agreements"]
        run(*(["choco", "install", "--yes", "nsis"] if shutil.which("choco") else by_winget))
    return shutil.which("makensis") or usual
