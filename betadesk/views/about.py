from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from betadesk import __version__
from betadesk.views.text import Note


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About BetaDesk")
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(
            Note(f"BetaDesk {__version__}\n\nBetaDesk works offline. Your data never leave this computer.")
        )
        column.addWidget(close)
