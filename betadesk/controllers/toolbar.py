"""The toolbar, which repeats the commonest commands of the menus."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from betadesk.controllers.actions import Command, action_for, fill
from betadesk.controllers.workbench import Workbench
from betadesk.questions.pages import HEADINGS
from betadesk.views.icons import set_icon

_COPIES = (
    "Copy the Ans&wer",
    "Copy the &Table",
    "Copy the &Figure",
    "Save the &Figure…",
    "Copy a Para&graph for a Paper…",
)


def add_toolbar(bench: Workbench, commands: dict[str, QAction]) -> None:
    """`commands` go by their titles in the menus."""
    window, toolbar = bench.window, bench.window.toolbar

    def add(action: QAction, icon: str, text: str, menu: QMenu | None = None) -> None:
        set_icon(action, icon)
        action.setIconText(text)
        action.setIconVisibleInMenu(False)
        toolbar.addAction(action)
        if menu and isinstance(button := toolbar.widgetForAction(action), QToolButton):
            button.setMenu(menu)
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    questions = QMenu(window)
    for heading, pages in HEADINGS.items():
        questions.addSection(heading)
        fill(questions, (Command(page.title, partial(bench.questions.show_page, page)) for page in pages))
    add(window.questions_button, "list", "Questions ", questions)
    add(commands["&Open…"], "folder-open", "Open")
    add(commands["&Save"], "save", "Save")
    add(commands["&Undo"], "undo-2", "Undo")
    add(commands["&Redo"], "redo-2", "Redo")
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    toolbar.addWidget(gap)
    add(action_for(Command("Light or dark", bench.appearance.switch), window), "sun-moon", "Light or dark")
    add(commands["&Present"], "presentation", "Present")
    add(QAction("Copy", window), "copy", "Copy ", fill(QMenu(window), (commands[title] for title in _COPIES)))
    add(commands["Repor&t"], "file-text", "Report")
