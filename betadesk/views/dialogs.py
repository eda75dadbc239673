"""The few modal questions."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from betadesk.files.characters import UNREADABLE, readable
from betadesk.files.file_type import FileType

_Button = QMessageBox.StandardButton


def _filter(file_type: FileType) -> str:
    return f"{file_type.name} ({' '.join('*' + suffix for suffix in file_type.suffixes)})"


def button_row(dialog: QDialog, accept: str) -> QDialogButtonBox:
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.button(QDialogButtonBox.StandardButton.Ok).setText(accept)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def accepted(dialog: QDialog) -> bool:
    """Run a dialog. It can still be read afterwards, until the next event."""
    result = dialog.exec()
    dialog.deleteLater()
    return result == QDialog.DialogCode.Accepted


def ask(parent: QWidget, question: str, buttons: _Button, default: _Button) -> _Button:
    box = QMessageBox(QMessageBox.Icon.Question, "BetaDesk", readable(question), buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    answer = _Button(box.exec())
    box.deleteLater()
    return answer


def path_on_disk(name: str) -> Path:
    """The file that Qt means by a name. It gives each byte that is not UTF-8 as a mark, which names another file."""
    path = Path()
    for part in Path(name).parts:
        alike = []
        if UNREADABLE in part:
            with suppress(OSError):
                alike = [entry for entry in path.iterdir() if readable(entry.name) == part]
        path = alike[0] if len(alike) == 1 else path / part
    return path


def paths_to_open(parent: QWidget, title: str, folder: Path, types: Sequence[FileType]) -> list[Path]:
    any_known = FileType("All that BetaDesk reads", tuple(suffix for each in types for suffix in each.suffixes))
    filters = ";;".join([_filter(each) for each in (any_known, *types)] + ["All files (*)"])
    chosen, _ = QFileDialog.getOpenFileNames(parent, title, readable(str(folder)), filters)
    return list(map(path_on_disk, chosen))


def path_to_save(parent: QWidget, title: str, suggested: Path, types: Sequence[FileType]) -> Path | None:
    """The path always ends in the suffix of one of `types`."""
    filters = {_filter(each): each for each in types}
    chosen, used = QFileDialog.getSaveFileName(parent, title, readable(str(suggested)), ";;".join(filters))
    if not chosen:
        return None
    path = Path(chosen)
    wanted = filters.get(used, types[0]).suffixes[0]
    known = any(path.suffix.lower() in each.suffixes for each in types)
    # A type picked from the list wins over the suggested ending, which some dialogs leave in place.
    if not known:
        path = path.with_name(path.name + wanted)
    elif path.suffix == suggested.suffix and wanted != types[0].suffixes[0]:
        path = path.with_suffix(wanted)
    path = path_on_disk(str(path))
    # The dialog has asked only about the name that it gave.
    if path != Path(chosen) and os.path.lexists(path):
        question = f"“{path.name}” already exists. Replace it?"
        return path if ask(parent, question, _Button.Yes | _Button.No, _Button.No) == _Button.Yes else None
    return path
