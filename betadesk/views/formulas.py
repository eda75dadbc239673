from PySide6.QtCore import QEvent
from PySide6.QtGui import QPainter, QPaintEvent, QTextDocument
from PySide6.QtWidgets import QLabel

from betadesk.findings.formulas import spoken, typeset
from betadesk.views import theme
from betadesk.views.text import tab_stop


class FormulaView(QLabel):
    """Typeset lines, which shrink rather than be cut off. They are painted, so that a change lays out nothing else."""

    def __init__(self) -> None:
        super().__init__()
        self.formulas: tuple[str, ...] = ()
        self._document = QTextDocument(self)
        self._document.setDocumentMargin(1)
        tab_stop(self).hide()

    def show_formulas(self, formulas: tuple[str, ...]) -> None:
        if formulas != self.formulas:
            self.formulas = formulas
            self.setAccessibleName(". ".join(map(spoken, formulas)))
            self.setVisible(bool(formulas))
            self._typeset()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange) and self.formulas:
            self._typeset()

    def _typeset(self) -> None:
        ink = self.palette().text().color().name()
        self._document.setDefaultFont(theme.sized(self.font(), theme.MEDIUM))
        self._document.setDefaultStyleSheet(f"td {{ color: {ink} }} table {{ margin-bottom: 4px }}")
        self._document.setHtml("".join(typeset(each, ink) for each in self.formulas))
        self.setFixedHeight(round(self._document.size().height()))
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(scale := min(self.width() / max(self._document.idealWidth(), 1), 1), scale)
            self._document.drawContents(painter)
