import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAccessible, QColor, QEnterEvent, QFileOpenEvent, QHelpEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLabel, QLineEdit, QScrollArea, QTabBar, QToolTip, QWidget

from betadesk import app, examples, manual
from betadesk.questions.pages import PAGES
from betadesk.questions.sections import SECTIONS
from betadesk.study.priors.prior import DESCRIPTIONS
from betadesk.views import speech, theme
from tests.desk import CTRL, Key, push


def every_screen(desk):
    desk.command("Eight clinics")
    for key in SECTIONS:
        desk.show(key)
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
            assert not any(area.horizontalScrollBar().isVisible() for area in desk.window.findChildren(QScrollArea))
            assert not desk.grid.horizontalScrollBar().isVisible()
            assert larger or desk.tab.views.sizeHint().width() <= desk.tab.width()
            assert not desk.tab.plot.isVisible() or desk.tab.plot.height() >= 250, desk.bench.questions.section.key
    finally:
        if larger:
            desk.command("Larger Text")


def test_controls_make_way_for_one_that_appears_between_them(desk):
    desk.command("Flip a Hidden Coin")
    desk.click("Reveal the rate")
    field, button = (desk.find(name).parentWidget().geometry() for name in ("Coin's rate", "New secret coin"))
    assert not field.intersects(button)


def tab_round(desk):
    desk.find("Questions").setFocus()
    for _ in range(60):
        desk.press(Key.Key_Tab)
        yield QApplication.focusWidget()


def test_tab_goes_from_the_questions_through_the_page_to_the_trials_and_the_prior(desk):
    desk.enter("7 of 20")
    desk.choose("Describe it by", "Mean and spread")
    wanted = [desk.answer, "Plot", "Interval", "Details", "Add a success", "Trials", "Describe it by", "Mean", "Alpha"]
    visited = [stop.accessibleName() for stop in tab_round(desk)]
    assert [name for name in dict.fromkeys(visited) if name in (*wanted, "Questions")] == [*wanted, "Questions"]


def test_tab_reaches_the_start_page_and_the_texts(desk):
    assert {"How many", "Open a file", "Example: Rare defects"} <= {stop.accessibleName() for stop in tab_round(desk)}
    desk.enter("7 of 20")
    window, tab = desk.window, desk.tab
    texts = tab.answer, tab.details.meaning, tab.basis, window.trials_panel.totals, window.prior_panel.feedback
    assert [stop for stop in dict.fromkeys(tab_round(desk)) if stop in texts] == list(texts)


def test_every_stop_but_a_field_is_ringed(desk):
    desk.command("Eight clinics")
    for stop in tab_round(desk):
        ring = desk.window.focus_ring
        assert ring.isVisible() != isinstance(stop, QLineEdit | QAbstractSpinBox)
        if ring.isVisible():
            area = stop.tabRect(stop.currentIndex()) if isinstance(stop, QTabBar) else stop.rect()
            assert ring.geometry().contains(stop.mapTo(desk.window, area.center()))
            assert ring.width() <= area.width() + 6


def test_the_ring_follows_a_text_that_moves(desk):
    desk.press("y")
    answer = next(stop for stop in tab_round(desk) if stop is desk.tab.answer)
    before = desk.window.focus_ring.geometry()
    desk.window.resize(1400, 900)
    desk.settle()
    after = desk.window.focus_ring.geometry()
    assert after != before
    assert after.topLeft() + QPoint(3, 3) == answer.mapTo(desk.window, QPoint())
    assert desk.window.grab().toImage().pixelColor(after.topLeft()) == theme.focus_colour(answer.palette())


def test_the_answer_keeps_the_focus_while_a_slow_one_is_on_its_way(desk):
    desk.press("y")
    answer = next(stop for stop in tab_round(desk) if stop is desk.tab.answer)
    desk.tab.show_progress(0.5)
    assert QApplication.focusWidget() is answer


@pytest.fixture
def spoken(monkeypatch):
    """What a screen reader would be told."""
    texts, speak = [], speech._Herald.speak
    monkeypatch.setattr(speech, "is_heard", lambda: True)
    monkeypatch.setattr(speech._Herald, "speak", lambda herald, text: (texts.append(text), speak(herald, text)))
    return texts


def test_a_run_of_trials_is_announced_once_it_pauses(desk, spoken, qtbot):
    desk.press("yyn")
    qtbot.waitUntil(lambda: bool(spoken))
    assert spoken == [f"2 of 3 “Yes”. {desk.answer}"]
    herald = QAccessible.queryAccessibleInterface(desk.window.findChild(speech._Herald))
    assert herald.role() == QAccessible.Role.Notification


def test_nothing_is_prepared_without_a_screen_reader(desk):
    desk.press("y")
    desk.type("Alpha", "many")
    assert desk.problem
    assert not desk.window.findChild(speech._Herald)


def test_refusals_and_banners_are_announced(desk, spoken, qtbot):
    desk.type("Alpha", "many")
    qtbot.waitUntil(lambda: spoken == [desk.problem])
    desk.enter("banana")
    qtbot.waitUntil(lambda: spoken[1:] == [desk.grid.problem.text()])
    desk.press(Key.Key_Escape)
    desk.command("Paste")
    qtbot.waitUntil(lambda: spoken[-1] == desk.banner)


def test_the_table_is_entered_at_its_new_row_and_its_cells_say_what_is_painted(desk, spoken, qtbot):
    def cell(row, column):
        return desk.grid.model().index(row, column).data(Qt.ItemDataRole.AccessibleTextRole)

    desk.press(
        Key.Key_Tab, Key.Key_Tab, Key.Key_Tab, "7 of 20", Key.Key_Return, "?", Key.Key_Return, Key.Key_Up, Key.Key_Space
    )
    qtbot.waitUntil(lambda: "Not ticked." in " ".join(spoken))
    assert [cell(0, column) for column in range(4)] == ["Row 1, ticked", "batch", "7", "20"]
    assert [cell(1, 0), cell(1, 1), cell(2, 0)] == ["Row 2, not ticked, no outcome", "no outcome", "New row"]
    desk.press(Key.Key_A, modifier=CTRL)
    qtbot.waitUntil(lambda: "2 rows selected" in spoken[-1])


def test_a_drop_down_has_a_label_that_names_it(desk):
    desk.press("y")
    box = desk.find("Kind of interval")
    assert [label.text() for label in desk.window.findChildren(QLabel) if label.buddy() is box] == ["Kind of interval"]


def test_the_import_dialog_starts_at_its_first_question_and_announces_its_result(desk, spoken, qtbot, tmp_path):
    (path := tmp_path / "colours.csv").write_text("colour\nred\nblue\nred\ngreen\n")
    desk.open(path)
    dialog = desk.bench.importer.dialog
    assert dialog.focusWidget().accessibleName() == "The table has"
    for value, meaning in (
        ("“red” (2 rows) is", "a success"),
        ("“blue” (1 row) is", "a failure"),
        ("“green” (1 row) is", "a failure"),
    ):
        desk.choose(value, meaning, dialog)
    qtbot.waitUntil(lambda: dialog.result_line.text() in " ".join(spoken))
    push("Cancel")(dialog)


def test_the_questions_are_turned_by_keys(desk):
    desk.press(Key.Key_PageUp, modifier=CTRL)
    assert desk.bench.questions.page is PAGES[-1]


def contrast(first, second):
    def luminance(colour):
        channels = (v / 12.92 if v <= 0.03928 else ((v + 0.055) / 1.055) ** 2.4 for v in colour.getRgbF()[:3])
        return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), channels, strict=True))

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("dark", [False, True])
def test_our_colours_have_a_contrast_of_4_5_in_both_themes(qapp, dark):
    palette = theme.palette(dark)
    window, base = palette.window().color(), palette.base().color()
    assert contrast(palette.highlight().color(), palette.highlightedText().color()) >= 4.5
    pens = [theme.pen(style, palette) for style in ("prior", "likelihood", "posterior", "guide", *range(9))]
    assert min(contrast(pen.color(), QColor(base)) for pen in pens) >= 4.5
    assert min(contrast(ink(palette), QColor(window)) for ink in (theme.quiet_text, theme.problem_text)) >= 4.5
    assert len({tuple(pen.dashPattern()) for pen in pens}) == len(pens)


def test_a_term_in_the_table_explains_itself(desk):
    desk.press("y")
    viewport = desk.numbers.viewport()
    at = QPoint(10, desk.numbers.rowViewportPosition(3) + 3)
    QApplication.sendEvent(viewport, QHelpEvent(QEvent.Type.ToolTip, at, viewport.mapToGlobal(at)))
    assert "Standard deviation" in QToolTip.text()
    for tip in QApplication.topLevelWidgets():
        if tip.windowType() == Qt.WindowType.ToolTip:
            tip.close()


def test_the_terms_in_an_answer_and_in_the_legend_explain_themselves(desk):
    desk.enter("7 of 20")
    desk.turn_to("Is it above a value?")
    desk.click("Could it be exactly that?")
    for widget in (desk.tab.answer, desk.tab.basis, desk.tab.plot):
        QApplication.sendEvent(widget, QEnterEvent(QPointF(), QPointF(), QPointF()))
    assert "label for a Bayes factor under 3" in desk.tab.answer.toolTip()
    assert "The default prior" in desk.tab.basis.toolTip()
    assert "after the trials" in desk.tab.plot.drawing.legend.toolTip()


def test_f1_opens_the_page_of_the_tab_and_the_manual_can_be_searched(desk, qtbot):
    desk.turn_to("What comes next?")
    desk.press(Key.Key_F1)
    window = desk.bench.help.manual
    assert window.browser.toPlainText().startswith("Estimating a rate")
    assert window.browser.textCursor().block().text() == "What comes next?"
    qtbot.keyClicks(window.findChild(QLineEdit), "uninstall")
    assert window.browser.textCursor().selectedText() == "uninstall"
    assert window.contents.currentItem().text() == "Installing"
    window.close()


def test_the_manual_has_a_page_for_each_tab_and_no_broken_link():
    import re

    pages = manual.pages()
    folder = pages[0].path.parent
    assert {page.path for page in pages} == set(folder.glob("*.md")) >= {folder / f"{each.manual}.md" for each in PAGES}
    assert [
        link for page in pages for link in re.findall(r"\]\((.+?)\)", page.text) if not (folder / link).exists()
    ] == []


def test_the_page_that_f1_opens_names_its_question():
    texts = {page.path.stem: " ".join(page.text.split()) for page in manual.pages()}
    assert [each.title for each in PAGES if each.title not in texts[each.manual]] == []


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
