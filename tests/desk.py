"""Uses the real window as a person would: by its words, the mouse and the keys."""

from contextlib import suppress
from enum import IntEnum

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QWidget,
)

from betadesk.questions import pages
from betadesk.questions.sections import SECTIONS
from betadesk.views.text import Problem, abridged

LEFT = Qt.MouseButton.LeftButton
CTRL = Qt.KeyboardModifier.ControlModifier
Key = Qt.Key
_FOLDS = (
    "More ways",
    "Rename the outcomes",
    "How were these observed?",
    "More settings",
    "Change the rule",
    "Say beforehand",
)


class Column(IntEnum):
    """The places in the table of a new study."""

    INCLUDED, OUTCOME, SUCCESSES, TRIALS, GROUP, NOTE = range(6)


class Desk:
    def __init__(self, bench, qtbot):
        self.bench, self.window, self.qtbot = bench, bench.window, qtbot
        self.grid = bench.window.trials_panel.grid

    @property
    def study(self):
        return self.bench.document.study

    @property
    def tab(self):
        self.settle()
        return self.bench.questions.tab

    @property
    def answer(self):
        return abridged(self.tab.answer.accessibleName())

    @property
    def banner(self):
        self.settle()
        return self.window.banner.label.text() if self.window.banner.isVisible() else ""

    @property
    def problem(self):
        return " ".join(each.text() for each in self.window.findChildren(Problem) if each.isVisible())

    def settle(self):
        QApplication.processEvents()
        if self.bench.is_busy:
            self.qtbot.waitUntil(lambda: not self.bench.is_busy, timeout=60_000)
        QApplication.processEvents()

    def number(self, row, column, table=None):
        """A cell in the table of numbers as its tooltip gives it, by its row's name and its column's heading."""
        table = table or self.numbers
        rows = [table.item(index, 0).text().strip() for index in range(table.rowCount())]
        columns = [table.horizontalHeaderItem(index).text() for index in range(table.columnCount())]
        at = [
            next(i for i, name in enumerate(names) if name.startswith(start) or f"({start.lower()})" in name.lower())
            for names, start in ((rows, row), (columns, column))
        ]
        return table.table.texts(precise=True)[at[0]][at[1]]

    def find(self, name, within=None):
        """If it is not on show, the folds are looked into."""
        self.settle()
        for widget in (within or self.window).findChildren(QWidget):
            text = widget.text() if isinstance(widget, QAbstractButton) else ""
            if widget.isVisible() and name in (widget.accessibleName(), text):
                return widget
        on_show = {each.accessibleName() for each in self.window.findChildren(QAbstractButton) if each.isVisible()}
        for fold in () if within else _FOLDS:
            if fold in on_show and not self.find(fold, self.window).isChecked():
                self.click(fold, self.window)
                with suppress(AssertionError):
                    return self.find(name, self.window)
                self.click(fold, self.window)
        raise AssertionError(f"Nothing on show is called {name!r}.")

    def click(self, name, within=None):
        button = self.find(name, within)
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def type(self, name, text, within=None):
        field = self.find(name, within)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Key.Key_Return)
        self.settle()

    def choose(self, name, label, within=None):
        box = self.find(name, within)
        index = box.findText(label, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, f"{name!r} has no {label!r}"
        box.showPopup()
        QTest.keyClick(box.view(), Key.Key_Home)
        for _ in range(index):
            QTest.keyClick(box.view(), Key.Key_Down)
        QTest.keyClick(box.view(), Key.Key_Return)
        box.window().activateWindow()
        self.settle()

    def press(self, *keys, modifier=Qt.KeyboardModifier.NoModifier):
        """Each is a key, or text to type, for whatever has the focus at that moment."""
        for key in keys:
            for stroke in key if isinstance(key, str) else [key]:
                QTest.keyClick(QApplication.focusWidget() or self.window, stroke, modifier)
                QApplication.processEvents()
        self.settle()

    def undo(self):
        self.press(Key.Key_Z, modifier=CTRL)

    def turn_to(self, title):
        """A question, by its words in the list."""
        questions = self.window.question_list
        if questions.isVisible():
            (item,) = questions.findItems(title, Qt.MatchFlag.MatchExactly)
            questions.scrollToItem(item)
            QTest.mouseClick(questions.viewport(), LEFT, pos=questions.visualItemRect(item).center())
            self.settle()
        else:
            self.command(title)

    def show(self, key):
        """Turn to a view by its key, such as "plan/precision"."""
        section = SECTIONS[key]
        page = pages.page_of(section)
        self.turn_to(page.title)
        if len(page.choices) > 1:
            self.click_tab("What to show", page.choices.index(SECTIONS[pages.choice_for(key)]))
        for twin in pages.twin_inputs(section):
            self.choose("Kind of figure", next(each.label for each in twin.options if each.value == section.view))

    def click_tab(self, name, index):
        bar = self.find(name)
        if bar.rect().contains(centre := bar.tabRect(index).center()):
            QTest.mouseClick(bar, LEFT, pos=centre)
        while bar.currentIndex() != index:
            QTest.keyClick(bar, Key.Key_Right if bar.currentIndex() < index else Key.Key_Left)
        self.settle()

    @property
    def numbers(self):
        if not self.tab.numbers.isVisible():
            self.click_tab("Details", 1)
        return self.tab.numbers

    @property
    def workings(self):
        self.click_tab("Details", 2)
        return self.tab.details.workings

    def click_cell(self, row, column, modifier=Qt.KeyboardModifier.NoModifier):
        index = self.grid.model().index(row, column)
        self.grid.scrollTo(index)
        self.grid.setFocus()
        QTest.mouseClick(self.grid.viewport(), LEFT, modifier, self.grid.visualRect(index).center())

    def enter(self, *batches):
        for batch in batches:
            self.click_cell(len(self.study.table), self.grid.sheet.entry)
            self.press(batch, Key.Key_Return)

    def set_shapes(self, alpha, beta):
        self.type("Alpha", str(alpha))
        self.type("Beta", str(beta))

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, pos=start)
        for step in range(1, 6):
            QTest.mouseMove(widget, start + (end - start) * step / 5)
        QTest.mouseRelease(widget, LEFT, pos=end)
        self.settle()

    def command(self, title, *replies):
        """Run a menu's command. Each reply is called with the next modal dialog that opens."""
        actions = [action for menu in self.window.findChildren(QMenu) for action in menu.actions()]
        action = next(action for action in actions if action.text().replace("&", "").startswith(title))
        assert action.isEnabled()
        self.answering(action.trigger, *replies)

    def answering(self, act, *replies):
        waiting, unexpected = list(replies), []

        def reply():
            if dialog := QApplication.activeModalWidget():
                if waiting:
                    waiting.pop(0)(dialog)
                elif dialog is not self.bench.importer.dialog:
                    unexpected.append(dialog.windowTitle())
                    dialog.reject()

        timer = QTimer(interval=5)
        timer.timeout.connect(reply)
        timer.start()
        try:
            act()
            self.qtbot.waitUntil(lambda: not waiting, timeout=20_000)
            self.settle()
        finally:
            # Left running after a failure, it would dismiss the dialogs of later tests.
            timer.stop()
        assert not unexpected
        self.activate()

    def activate(self):
        if self.window.isVisible() and not self.bench.importer.dialog:
            self.window.activateWindow()
            self.qtbot.waitUntil(self.window.isActiveWindow)

    def open(self, path, *replies):
        self.command("Open…", name_file(path), *replies)

    def options(self, name):
        box = self.find(name)
        assert isinstance(box, QComboBox)
        return [box.itemText(index) for index in range(box.count())]


def point_of(plot, x, y):
    """Where a point of the figure lies in the plot widget."""
    return plot.mapFromScene(plot.canvas.mapViewToScene(QPointF(x, y)))


def name_file(path):
    def reply(dialog):
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return reply


def push(button="Ok"):
    standard = getattr(QDialogButtonBox.StandardButton, button)
    return lambda dialog: QTest.mouseClick(dialog.findChild(QDialogButtonBox).button(standard), LEFT)


def write(text):
    def reply(dialog):
        field = dialog.findChild(QLineEdit)
        field.selectAll()
        QTest.keyClicks(field, f"{text}\r")

    return reply
