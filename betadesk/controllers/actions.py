"""Commands as records, from which the menus are built."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from betadesk.views.focus import commit_typing

Keys = QKeySequence.StandardKey


class Command(NamedTuple):
    title: str
    run: Callable[[], object]
    keys: tuple[Keys | str, ...] = ()


MenuItem = Command | QAction | QMenu | None
"""None is a separator."""


def action_for(command: Command, parent: QWidget) -> QAction:
    def run() -> None:
        commit_typing()
        command.run()

    action = QAction(command.title, parent)
    sequences = [
        sequence
        for keys in command.keys
        for sequence in (QKeySequence.keyBindings(keys) if isinstance(keys, Keys) else [QKeySequence(keys)])
    ]
    # The same keys twice would be an ambiguous shortcut, which Qt ignores.
    action.setShortcuts(list({sequence.toString(): sequence for sequence in sequences}.values()))
    action.triggered.connect(run)
    return action


def fill(menu: QMenu, items: Iterable[MenuItem]) -> QMenu:
    for item in items:
        if item is None:
            menu.addSeparator()
        elif isinstance(item, QMenu):
            menu.addMenu(item)
        else:
            menu.addAction(item if isinstance(item, QAction) else action_for(item, menu))
    return menu
