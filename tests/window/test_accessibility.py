import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAccessible, QColor, QFileOpenEvent, QHelpEvent, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QScrollArea, QToolTip, QWidget

from betadesk import app, examples, manual
from betadesk.study.priors.prior import DESCRIPTIONS
from betadesk.study.questions import QUESTIONS
from betadesk.views import theme
from tests.desk import CTRL, Key, push


def every_screen(desk):
    desk.command("Eight clinics")
    desk.click("More options")
    for question in QUESTIONS:
        for view in question.views.values():
            desk.turn_to(question.title, view.title)
            yield
    for kind in DESCRIPTIONS:
        desk.choose("Describe it by", kind.title)
        yield


def tab_stops(desk):
    widgets = desk.window.findChildren(QWidget)
    usable = (each for each in widgets if each.isVisible() and each.isEnabled() and not each.focusProxy())
    return [each for each in usable if each.focusPolicy() & Qt.FocusPolicy.TabFocus]


def test_every_control_has_a_name_and_the_plot_a_description(desk):
    for _ in every_screen(desk):
        for widget in tab_stops(desk):
            name = widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
            assert name.strip(), widget
        if desk.tab.plot.isVisible():
            assert desk.tab.plot.accessibleDescription() == desk.answer


@pytest.mark.parametrize("larger", [False, True])
def test_nothing_is_clipped_at_1280_by_720(desk, larger):
    if larger:
        desk.command("Larger Text")
    try:
        for _ in every_screen(desk):
            desk.settle()
            assert desk.window.size().toTuple() == (1280, 720)
            for label in desk.window.findChildren(QLabel):
                if label.isVisible() and label.text():
                    needed = label.heightForWidth(label.width()) if label.wordWrap() else 0
                    assert needed <= label.height(), label.text()
                    assert label.wordWrap() or label.sizeHint().width() <= label.width(), label.text()
            assert not desk.window.findChild(QScrollArea).horizontalScrollBar().isVisible()
    finally:
        if larger:
            desk.command("Larger Text")


def test_tab_goes_from_the_prior_through_the_question_to_the_trials(desk):
    desk.enter("7 of 20")
    desk.choose("Describe it by", "Mean and spread")
    desk.find("Active prior").setFocus()
    visited = []
    for _ in range(40):
        desk.press(Key.Key_Tab)
        visited.append(QApplication.focusWidget().accessibleName())
    wanted = [
        "Describe it by",
        "Mean",
        "Spread (SD)",
        "Alpha",
        "Questions",
        "Interval",
        "Add a success",
        "Trials",
        "Active prior",
    ]
    assert [name for name in dict.fromkeys(visited) if name in wanted] == wanted


def test_the_tabs_are_turned_by_keys(desk):
    desk.press(Key.Key_PageUp, modifier=CTRL)
    assert desk.bench.questions.question is QUESTIONS[-1]


def contrast(first, second):
    def luminance(colour):
        channels = (v / 12.92 if v <= 0.03928 else ((v + 0.055) / 1.055) ** 2.4 for v in colour.getRgbF()[:3])
        return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), channels, strict=True))

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize(("window", "base", "text"), [("#efefef", "#fff", "#000"), ("#323232", "#242424", "#f0f0f0")])
def test_our_colours_have_a_contrast_of_4_5_in_both_themes(qapp, window, base, text):
    palette = QPalette()
    for role, colour in (
        (palette.ColorRole.Window, window),
        (palette.ColorRole.Base, base),
        (palette.ColorRole.Text, text),
    ):
        palette.setColor(role, QColor(colour))
    pens = [theme.pen(style, palette) for style in ("prior", "likelihood", "posterior", "guide", *range(9))]
    assert min(contrast(pen.color(), QColor(base)) for pen in pens) >= 4.5
    assert min(contrast(ink(palette), QColor(window)) for ink in (theme.quiet_text, theme.problem_text)) >= 4.5
    assert len({tuple(pen.dashPattern()) for pen in pens}) == len(pens)


def test_a_term_in_the_table_explains_itself(desk):
    viewport = desk.tab.numbers.viewport()
    at = QPoint(10, desk.tab.numbers.rowViewportPosition(3) + 3)
    QApplication.sendEvent(viewport, QHelpEvent(QEvent.Type.ToolTip, at, viewport.mapToGlobal(at)))
    assert "Standard deviation" in QToolTip.text()
    for tip in QApplication.topLevelWidgets():
        if tip.windowType() == Qt.WindowType.ToolTip:
            tip.close()


def test_f1_opens_the_page_of_the_tab_and_the_manual_can_be_searched(desk, qtbot):
    desk.turn_to("Predict")
    desk.press(Key.Key_F1)
    window = desk.bench.help.manual
    assert window.browser.toPlainText().startswith("Predict")
    qtbot.keyClicks(window.findChild(QLineEdit), "uninstall")
    assert window.browser.textCursor().selectedText() == "uninstall"
    assert window.contents.currentItem().text() == "Installing"
    window.close()


def test_the_manual_has_a_page_for_each_tab_and_no_broken_link():
    import re

    pages = manual.pages()
    folder = pages[0].path.parent
    assert (
        {page.path for page in pages} == set(folder.glob("*.md")) >= {folder / f"{each.key}.md" for each in QUESTIONS}
    )
    assert [
        link for page in pages for link in re.findall(r"\]\((.+?)\)", page.text) if not (folder / link).exists()
    ] == []


def test_about_shows_the_licence_of_qt(desk):
    def read(dialog):
        seen.append(dialog.notice.toPlainText())
        push("Close")(dialog)

    seen = []
    desk.command("About", read)
    assert "Lesser General Public" in seen[0]


def test_a_file_open_event_opens_the_study(desk):
    events = app.FileOpenEvents(desk.bench.open, desk.window)
    assert events.eventFilter(desk.window, QFileOpenEvent(str(examples.all_examples()[2].path)))
    assert desk.number("Mean", "Posterior") == "0.125"
