"""What goes into the frozen program, and what it says about itself."""

import re
import sys
from pathlib import Path
from typing import Any

import scipy.special

from betadesk import __version__

# pyqtgraph and pyreadstat import these in ways that PyInstaller cannot follow.
HIDDEN_IMPORTS = ["PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets", "narwhals.stable.v2", "narwhals"]

# A conda Python needs its own libexpat, but PyInstaller would find the system's first.
HIDDEN_LIBRARIES = [(str(path), ".") for path in Path(sys.base_prefix).glob("lib/libexpat.so.1")]

# All that scipy.special has not just imported. From scipy 1.18 on, it needs scipy.linalg.
_UNUSED_SCIPY = [name for name in scipy.submodules if f"scipy.{name}" not in sys.modules]
_UNUSED_QT = "Network Test UiTools Xml DBus"
_UNUSED_OTHERS = """
    _hashlib _ssl ssl sqlite3 tkinter curses readline lib2to3 setuptools pkg_resources distutils pip
    mypy mpmath pytest _pytest hypothesis pygments rich click pyqtgraph.examples pyqtgraph.opengl
    lxml.objectify lxml.html lxml.isoschematron
"""
EXCLUDED_MODULES = [
    *(f"scipy.{name}" for name in _UNUSED_SCIPY),
    *(f"PySide6.Qt{name}" for name in _UNUSED_QT.split()),
    *_UNUSED_OTHERS.split(),
]

_UNUSED_FILES = re.compile(
    r"""
    /(translations|egldeviceintegrations|generic|networkinformation|tls|xcbglintegrations)/
    | /wayland-graphics-integration-client/
    | q(eglfs|linuxfb|minimal|minimalegl|vkkhrdisplay|vnc|direct2d|gif|icns|pdf|tga|tiff|wbmp|webp)\.(so|dll|dylib)
    | /(ucrtbase\.dll|api-ms-win-)
    | virtualkeyboard | opengl32sw | Qt6?(Network|Pdf|Qml|Quick|EglFS|EglFs)
    """,
    re.VERBOSE,
)
# Linux systems have their own graphics, font and C++ libraries, and copies would clash with their drivers.
_BUNDLED_FROM_THE_SYSTEM = re.compile(r"lib(xcb-(cursor|icccm|image|keysyms|render-util|util)|bz2|lzma|ffi|python)")


def is_wanted(name: str, source: str, _kind: str) -> bool:
    if _UNUSED_FILES.search("/" + Path(name).as_posix()):
        return False
    is_the_systems = sys.platform == "linux" and source.startswith(("/lib", "/usr/lib")) and "/python3" not in source
    return not is_the_systems or bool(_BUNDLED_FROM_THE_SYSTEM.match(name))


def windows_details(name: str) -> Any:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, re.findall(r"\d+", __version__)[:3]), 0)
    texts = {
        "ProductName": "BetaDesk",
        "FileDescription": "BetaDesk",
        "CompanyName": "BetaDesk",
        "ProductVersion": __version__,
        "FileVersion": __version__,
        "OriginalFilename": f"{name}.exe",
    }
    table = info.StringTable("040904B0", [info.StringStruct(*item) for item in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


_STUDY_TYPE = "app.betadesk.study"
MACOS_PROPERTIES = {
    "CFBundleVersion": __version__,
    "LSMinimumSystemVersion": "15.0",
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {"CFBundleTypeName": "BetaDesk study", "CFBundleTypeRole": "Editor", "LSItemContentTypes": [_STUDY_TYPE]}
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _STUDY_TYPE,
            "UTTypeDescription": "BetaDesk study",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": ["betadesk"]},
        }
    ],
}
