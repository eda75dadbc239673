"""Tabs with little padding. With the usual, larger tabs and both docks do not fit across 1280 pixels."""

from PySide6.QtWidgets import QApplication, QProxyStyle, QStyle, QStyleOption, QTabBar, QWidget

_PADDING = 10


class _TightStyle(QProxyStyle):
    """A style sheet would stop the bar's parent from following the window's font."""

    def pixelMetric(
        self, metric: QStyle.PixelMetric, option: QStyleOption | None = None, widget: QWidget | None = None
    ) -> int:
        if metric == QStyle.PixelMetric.PM_TabBarTabHSpace:
            return _PADDING
        return super().pixelMetric(metric, option, widget)


def set_tight(bar: QTabBar, tight: bool) -> None:
    if not tight:
        bar.setStyle(None)  # type: ignore[arg-type]
        return
    style = bar.findChild(_TightStyle) or _TightStyle(QApplication.style().name())
    style.setParent(bar)
    bar.setStyle(style)
