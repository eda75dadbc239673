"""Labels that keep the user's words as plain text."""

import html
import re
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QEnterEvent, QFont, QGuiApplication, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QToolButton, QWidget

from betadesk import manual
from betadesk.files.characters import readable
from betadesk.views import speech, theme
from betadesk.views.focus import order_by_layout

Widget = TypeVar("Widget", bound=QWidget)

_LONGEST_NAME, _LONGEST_TEXT, _MOST_LINES = 64, 900, 8
_QUOTED = re.compile("“((?:[^“”]|“[^“”]*”)+)”")


def short_name(name: str) -> str:
    return _elided(" ".join(name.splitlines()), _LONGEST_NAME)


def abridged(text: str) -> str:
    """Short enough to show, whatever names a file has brought. Long names go first, so that the numbers stay."""
    text = _QUOTED.sub(lambda quoted: f"“{short_name(quoted[1])}”", readable(text))
    return _elided(" ".join(text.split()) if len(text.splitlines()) > _MOST_LINES else text, _LONGEST_TEXT)


def _elided(text: str, most: int) -> str:
    """Both ends are kept, since names that begin alike often end differently."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most // 2 - 1) :]}"


def without_mnemonics(text: str) -> str:
    return text.replace("&", "&&")


def as_tooltip(text: str) -> str:
    """Tooltips guess at rich text, and wrap only when they find it."""
    return f"<p>{html.escape(abridged(text))}</p>" if text else ""


def terms_in(text: str) -> str:
    """A tooltip with what the glossary says of each term in a text."""
    return "".join(f"<p><b>{html.escape(term)}:</b> {html.escape(meaning)}</p>" for term, meaning in manual.terms(text))


def named(widget: Widget, name: str, tip: str = "") -> Widget:
    """Give a widget its name for screen readers, and perhaps a tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(as_tooltip(tip))
    # Otherwise the tooltip would be read, with its markup.
    widget.setAccessibleDescription(tip)
    return widget


def tab_stop(label: Widget) -> Widget:
    """Let Tab reach a text, which is how a screen reader comes to read it."""
    label.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return label


def caption(label: QLabel, owner: QWidget) -> QLabel:
    """For words that a control's name or description repeats. Orca reads out, on entering a dock or a dialog, every
    label that has no buddy."""
    label.setText(without_mnemonics(label.text()))
    label.setBuddy(owner)
    return label


def tool_button(text: str, name: str = "", tip: str = "", flat: bool = False) -> QToolButton:
    button = named(QToolButton(autoRaise=flat), name or text, tip)
    button.setText(text)
    return button


class Note(QLabel):
    """Wrapped plain text, in a colour that follows the palette."""

    def __init__(
        self, text: str = "", colour: Callable[[QPalette], QColor] | None = None, parent: QWidget | None = None
    ) -> None:
        super().__init__(text, parent, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._colour = colour
        # Otherwise the longest word would set the least width of the window.
        self.setMinimumWidth(1)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)

    def setText(self, text: str) -> None:
        super().setText(abridged(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._colour and (colour := self._colour(QGuiApplication.palette())) != self.palette().windowText().color():
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.WindowText, colour)
            self.setPalette(palette)
        super().paintEvent(event)


class Overlay(Note):
    """A framed note that floats over its parent, and lets the mouse through."""

    def __init__(self, parent: QWidget, margin: int) -> None:
        super().__init__(parent=parent)
        self.setWordWrap(False)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Window)
        self.setMargin(margin)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()


class Problem(Note):
    """Says why an entry was refused, and takes no room until then."""

    def __init__(self) -> None:
        super().__init__(colour=theme.problem_text)
        self.setAccessibleDescription("Problem")
        self.hide()

    def say(self, message: str) -> None:
        if message or not self.isHidden():
            self.setText(message)
            self.setVisible(bool(message))
            speech.announce(self, message)


class LiveText(QLabel):
    """Text that changes with every frame.

    A wrapped QLabel lays out the whole window again at each change. This does so only when it needs another line.
    If it is `announced`, a screen reader reads each change unasked.

    Tab stops at this outer label, which is blank and has the text as its name. A label that can take the focus lays
    out its own text the slow way, as a document.
    """

    def __init__(
        self,
        lines: int = 1,
        scale: float = 1,
        colour: Callable[[QPalette], QColor] | None = None,
        announced: bool = False,
    ) -> None:
        super().__init__()
        self._lines, self._scale, self._announced = lines, scale, announced
        self._is_a_stop, self._texts = False, ("", "")
        self.label = Note(colour=colour, parent=self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)
        self._scale_font()

    def text(self) -> str:
        return self.label.text()

    def set_text(self, text: str, spoken: str = "") -> None:
        """A screen reader gets what is `spoken`, if that says more."""
        if (text, spoken) != self._texts:
            self._texts = text, spoken
            self.label.setText(text)
            self.setAccessibleName(spoken or text)
            if bool(text) != self._is_a_stop:
                self._is_a_stop = bool(text)
                self.setFocusPolicy(Qt.FocusPolicy.TabFocus if text else Qt.FocusPolicy.NoFocus)
                order_by_layout(self.window())
            self._fit()
            if self._announced:
                speech.announce_after_pause(self, spoken or text)

    def enterEvent(self, _: QEnterEvent) -> None:
        self.setToolTip(terms_in(self.accessibleName()))

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._scale_font()

    def _scale_font(self) -> None:
        font = QFont()
        font.setPointSizeF(self.font().pointSizeF() * self._scale)
        self.label.setFont(font)
        self._fit()

    def refit(self) -> None:
        self._fit(may_shrink=True)

    def _fit(self, may_shrink: bool = False) -> None:
        needed = max(self.label.heightForWidth(self.width()), self._lines * (self.label.fontMetrics().height() + 1))
        # Shrinking in mid-drag would move things under the pointer.
        may_shrink = may_shrink or not QGuiApplication.mouseButtons()
        if needed > self.maximumHeight() or (needed < self.maximumHeight() and may_shrink):
            self.setFixedHeight(needed)
        self.label.resize(self.size())
