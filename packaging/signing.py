"""Signs a Windows program with the shell command in WINDOWS_SIGN_COMMAND, where `{file}` stands for the program.

NSIS runs this as a script for the uninstaller, which exists only while the installer is being made.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

_VARIABLE, _FILE = "WINDOWS_SIGN_COMMAND", "{file}"


def is_set_up() -> bool:
    command = os.environ.get(_VARIABLE, "").strip()
    if command and _FILE not in command:
        sys.exit(f"{_VARIABLE} has to say {_FILE} where the name of the file goes.")
    return bool(command)


def sign(program: Path) -> None:
    if not is_set_up():
        return
    with tempfile.TemporaryDirectory() as folder:
        # Some signing tools go by the suffix, and NSIS gives the uninstaller none.
        copy = shutil.copyfile(program, Path(folder, f"{program.stem}.exe"))
        quoted = f'"{copy}"' if os.name == "nt" else shlex.quote(str(copy))
        # The command may hold a password, so no message repeats it.
        if status := subprocess.call(os.environ[_VARIABLE].strip().replace(_FILE, quoted), shell=True):
            sys.exit(f"{_VARIABLE} failed for {program.name}, with status {status}.")
        if copy.read_bytes() == program.read_bytes():
            sys.exit(f"{_VARIABLE} left {program.name} unsigned. It has to sign the file in place.")
        shutil.copyfile(copy, program)


if __name__ == "__main__":
    sign(Path(sys.argv[1]))
