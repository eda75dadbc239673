from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from betadesk import __version__
from betadesk.paths import RESOURCES
from betadesk.views.focus_ring import FocusRing
from betadesk.views.forms.fields import DropDown
from betadesk.views.text import Note, named


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About BetaDesk")
        FocusRing(self)
        self._notices = sorted((RESOURCES / "licences").glob("*.txt"), key=lambda path: path.name.casefold())
        self.names, self.notice = DropDown("Licence notice"), named(QPlainTextEdit(readOnly=True), "Text of the notice")
        self.names.currentIndexChanged.connect(self._show_notice)
        self.names.addItems([path.stem for path in self._notices])
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        about = Note(
            f"BetaDesk {__version__}\n\nBetaDesk works offline: your data never leave this computer. "
            "It is built on the work of others, whose licence notices are below."
        )
        column = QVBoxLayout(self)
        for widget in (about, self.names, self.notice, close):
            column.addWidget(widget)
        self.resize(680, 520)

    def _show_notice(self, index: int) -> None:
        self.notice.setPlainText(self._notices[index].read_text(encoding="utf-8"))
