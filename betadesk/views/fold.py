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

    def _point(self, unfolded: bool) -> None:
        self.setText(f"{'▾' if unfolded else '▸'} {self.accessibleName()}")
