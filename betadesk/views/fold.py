from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget


class FoldButton(QToolButton):
    """Shows and hides some content."""

    def __init__(self, title: str, content: QWidget, unfolded: bool = False) -> None:
        super().__init__(autoRaise=True)
        self.setAccessibleName(title)
        self.setCheckable(True)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self._title, self._content = title, content
        self.toggled.connect(self._unfold)
        self.setChecked(unfolded)
        self._unfold(unfolded)

    def _unfold(self, unfolded: bool) -> None:
        self.setText(f"{'▾' if unfolded else '▸'} {self._title}")
        # Showing a widget that has no parent yet would open it as a window.
        if self._content.parent() or not unfolded:
            self._content.setVisible(unfolded)
