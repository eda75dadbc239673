from PySide6.QtWidgets import QToolButton


class FoldButton(QToolButton):
    """Checked while what it stands for is unfolded."""

    def __init__(self, title: str, unfolded: bool = False) -> None:
        super().__init__(autoRaise=True)
        self.setAccessibleName(title)
        self.setCheckable(True)
        self.setChecked(unfolded)
        self.toggled.connect(self._point)
        self._point(unfolded)

    def show_summary(self, summary: str) -> None:
        """It stands in place of the title."""
        if summary != self.accessibleDescription():
            self.setAccessibleDescription(summary)
            self._point(self.isChecked())

    def _point(self, unfolded: bool) -> None:
        title = self.accessibleDescription() or self.accessibleName()
        self.setText(f"{'▾' if unfolded else '▸'} {title}")
