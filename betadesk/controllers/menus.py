"""The menu bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction

from betadesk.controllers.actions import Command, Keys, MenuItem, action_for, fill
from betadesk.controllers.rates import RatesMenu
from betadesk.controllers.text_size import LargerText
from betadesk.controllers.toolbar import add_toolbar
from betadesk.controllers.workbench import Workbench
from betadesk.examples import all_examples
from betadesk.study.study import Study


def add_menus(bench: Workbench) -> None:
    menus: dict[str, Callable[[Workbench], list[MenuItem]]] = {
        "&File": _file,
        "&Edit": _edit,
        "&Data": _data,
        "&View": _view,
        "E&xamples": _examples,
        "&Help": _help,
    }
    filled = [fill(bench.window.menuBar().addMenu(title), items(bench)) for title, items in menus.items()]
    actions = [action for menu in filled for action in menu.actions()]
    # Their keys have to work while the menu bar is hidden.
    bench.window.addActions([action for action in actions if action.shortcuts()])
    add_toolbar(bench, {action.text(): action for action in actions})


def _once_answered(bench: Workbench, command: Callable[[], None]) -> Callable[[], None]:
    """While a slow answer is on its way, the one on show is out of date."""
    return partial(bench.questions.worker.when_idle, command)


def _on_plots(bench: Workbench, command: Command) -> QAction:
    bench.window.page.plot.addAction(action := action_for(command, bench.window))
    return action


def _file(bench: Workbench) -> list[MenuItem]:
    return [
        Command("&New", lambda: bench.files.start(Study()), (Keys.New,)),
        Command("New with This Posterior as Pr&ior", bench.start_from_posterior),
        Command("&Open…", bench.choose_file, (Keys.Open,)),
        bench.recent,
        None,
        Command("&Save", bench.files.save, (Keys.Save,)),
        Command("Save &As…", bench.files.save_as, ("Ctrl+Shift+S",)),
        None,
        Command("&Title and Notes…", bench.reporter.edit_notes),
        Command("Save a R&eport…", bench.reporter.save, ("Ctrl+R",)),
        _on_plots(bench, Command("Save the &Figure…", _once_answered(bench, bench.exporter.save_figure))),
        Command("&Print…", bench.reporter.print, (Keys.Print,)),
        None,
        Command("&Quit", bench.window.close, ("Ctrl+Q",)),
    ]


def _edit(bench: Workbench) -> list[MenuItem]:
    stack = bench.document.undo_stack
    undo = action_for(Command("&Undo", stack.undo, (Keys.Undo,)), bench.window)
    redo = action_for(Command("&Redo", stack.redo, (Keys.Redo, "Ctrl+Y", "Ctrl+Shift+Z")), bench.window)

    def describe(action: QAction, verb: str, step: str) -> None:
        action.setText(f"{verb} {step}".strip())
        action.setEnabled(bool(step))

    for action, changed in ((undo, stack.undoTextChanged), (redo, stack.redoTextChanged)):
        changed.connect(partial(describe, action, action.text()))
        action.setEnabled(False)
    copy = action_for(Command("&Copy", bench.copy, (Keys.Copy,)), bench.window)
    paste = action_for(Command("&Paste", bench.paste, (Keys.Paste,)), bench.window)
    bench.window.trials_panel.grid.addActions([copy, paste])
    return [
        undo,
        redo,
        None,
        copy,
        Command("Copy the Ans&wer", _once_answered(bench, bench.exporter.copy_answer)),
        Command("Copy the &Table", _once_answered(bench, bench.exporter.copy_table)),
        _on_plots(
            bench, Command("Copy the &Figure", _once_answered(bench, bench.exporter.copy_figure), ("Ctrl+Shift+C",))
        ),
        Command("Copy a Para&graph for a Paper…", bench.reporter.show_paragraph),
        paste,
        None,
        *bench.priors.actions,
    ]


def _data(bench: Workbench) -> list[MenuItem]:
    return [
        *bench.trials.outcome_actions,
        Command("&Flip a Hidden Coin", bench.show_coin),
        None,
        *bench.trials.row_actions,
        None,
        bench.columns.menu,
        *bench.groups.actions,
        RatesMenu(bench.document, bench.window),
        None,
        Command("Im&port Trials…", bench.importer.choose_file),
        Command("Refres&h", bench.refresher.refresh, ("F5",)),
        Command("&Export Trials…", bench.exporter.save_trials),
    ]


def _view(bench: Workbench) -> list[MenuItem]:
    questions, window = bench.questions, bench.window
    return [
        Command("&Next Question", partial(questions.turn_by, 1), ("Ctrl+PgDown", "Ctrl+Tab")),
        Command("Pre&vious Question", partial(questions.turn_by, -1), ("Ctrl+PgUp",)),
        Command("Repor&t", questions.show_report),
        Command("&Present", lambda: window.present(not window.is_presenting), ("F11",)),
        None,
        Command("Zoom &In", lambda: questions.tab.plot.zoom(1), (Keys.ZoomIn, "Ctrl+=")),
        Command("Zoom &Out", lambda: questions.tab.plot.zoom(-1), (Keys.ZoomOut,)),
        Command("Zoom to &Fit", lambda: questions.tab.plot.zoom_to_fit(), ("Ctrl+9",)),
        Command("&Show 0–100%", lambda: questions.tab.plot.show_whole_range(), ("Ctrl+0",)),
        None,
        bench.appearance,
        LargerText(window, bench.settings),
        *(dock.toggleViewAction() for dock in window.docks),
        Command("&Reset the Layout", window.reset_layout),
    ]


def _examples(bench: Workbench) -> list[MenuItem]:
    actions = [Command(example.title, partial(bench.show_example, example)) for example in all_examples()]
    return [*actions, None, Command("&Bayes' Rule Table…", bench.help.show_bayes_table)]


def _help(bench: Workbench) -> list[MenuItem]:
    pages = bench.help
    return [
        Command("&Manual", lambda: pages.show_page("index")),
        Command(
            "Help for This &Question",
            lambda: pages.show_page(bench.questions.page.manual, bench.questions.page.title),
            ("F1",),
        ),
        None,
        Command("&About BetaDesk", pages.show_about),
    ]
