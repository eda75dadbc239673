import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from betadesk.findings.figure import Curve
from tests.desk import Key, point_of


def test_the_empty_window_says_what_to_do_first(desk):
    assert desk.window.start_page.isVisible()
    desk.press("y")
    assert not desk.window.start_page.isVisible()


def test_a_slightly_biased_coin_is_learnt_batch_by_batch(desk):
    desk.choose("Describe it by", "Mean and spread")
    desk.type("Mean", "0.5")
    desk.type("Spread (SD)", "0.1")
    assert (desk.find("Alpha").text(), desk.find("Beta").text()) == ("12", "12")
    for batch, mean in (("14 of 26", "0.520"), ("99 of 187", "0.527"), ("1017 of 1917", f"{1142 / 2154:.4f}")):
        desk.enter(batch)
        assert desk.number("Mean", "Posterior") == mean
    assert desk.number("95% interval", "Posterior") == "0.5091 to 0.5512"
    assert desk.answer == "The rate of “Yes” is about 53.0%. With 95% probability it is between 50.9% and 55.1%."


@pytest.mark.parametrize(("alpha", "beta", "inside"), [(2, 4, "0.564"), (8, 16, "0.890")])
def test_a_typed_range_has_its_probability(desk, alpha, beta, inside):
    desk.set_shapes(alpha, beta)
    desk.click("Chance of a range")
    desk.type("Lower end", "0,18")
    desk.type("Upper end", "48%")
    assert desk.number("Chance of 18% to 48%", "Prior") == inside


def test_three_noes_under_jeffreys(desk):
    desk.press("nnn")
    assert desk.number("Mean", "Posterior") == "0.125"
    assert desk.number("Posterior", "Here", desk.workings).startswith("Beta(0.5, 3.5)")
    assert desk.number("Evidence", "Here", desk.workings) in ("0.312", "0.313")  # ½ · ¾ · ⅚ = 0.3125


@pytest.mark.parametrize(("prior", "mean"), [("Uniform", "0.917"), ("Jeffreys", "0.955"), ("Haldane", "1")])
def test_ten_of_ten_depends_on_the_prior_and_five_of_ten_does_not(desk, prior, mean):
    desk.click(prior)
    desk.enter("10 of 10")
    assert desk.number("Mean", "Posterior") == mean
    assert ("no interval" in desk.answer) == (prior == "Haldane")
    desk.undo()
    desk.enter("5 of 10")
    assert desk.number("Mean", "Posterior") == "0.500"


def test_the_case_that_scipy_gets_wrong(desk):
    desk.click("Uniform")
    desk.enter("999 of 10,088")
    assert desk.number("95% interval", "Posterior") == "0.0934 to 0.1050"


def test_the_level_and_the_kind_of_interval_can_be_chosen(desk):
    desk.click("Uniform")
    desk.enter("0 of 20")
    desk.type("Interval", "90")
    desk.choose("Kind of interval", "Shortest")
    assert desk.number("90% HDI", "Posterior") == f"0 to {1 - 0.1 ** (1 / 21):.3f}"


def test_a_rare_rate_fills_the_view_in_ppm_and_there_is_a_way_back(desk):
    desk.enter("3 of 100,000")
    plot = desk.tab.plot
    assert "about 35 ppm" in desk.answer
    assert plot.shown_range()[0] == 0
    assert 80e-6 < plot.shown_range()[1] < 200e-6
    desk.click("Show 0–100%")
    assert plot.shown_range() == (0, 1)
    desk.click("Zoom to fit")
    assert plot.shown_range()[1] < 200e-6


def test_zooming_resamples_the_curves(desk):
    desk.enter("14 of 26")
    plot = desk.tab.plot
    at = QPointF(point_of(plot, 0.55, 1))
    for _ in range(40):
        still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(plot.viewport(), QWheelEvent(at, plot.mapToGlobal(at), QPoint(), QPoint(0, 120), *still))
    low, high = plot.shown_range()
    x, _ = plot.canvas.samples([mark for mark in plot.canvas.figure.marks if isinstance(mark, Curve)][-1])
    assert high - low < 1e-4
    assert ((x >= low) & (x <= high)).sum() > 40


def test_the_pointer_gets_a_read_out(desk):
    desk.click("Uniform")
    plot = desk.tab.plot
    QTest.mouseMove(plot.viewport(), point_of(plot, 0.25, 0.5))
    assert plot.readout.isVisible()
    assert plot.readout.text().startswith("At 25%\nPrior height: 1\n")


def test_dragging_the_prior_on_the_plot_is_one_undo_step(desk):
    desk.set_shapes(12, 12)
    plot = desk.tab.plot
    desk.drag(plot.viewport(), point_of(plot, *plot.canvas.figure.handle), point_of(plot, 0.3, 2))
    assert plot.canvas.figure.handle == pytest.approx((0.3, 2), rel=0.02)
    desk.undo()
    assert (desk.find("Alpha").text(), desk.find("Beta").text()) == ("12", "12")


def test_an_end_of_the_range_can_be_dragged(desk):
    desk.click("Uniform")
    desk.click("Chance of a range")
    plot = desk.tab.plot
    desk.drag(plot.viewport(), point_of(plot, 0.6, 0.3), point_of(plot, 0.9, 0.3))
    assert float(desk.number("Chance of 40%", "Prior")) == pytest.approx(0.5, abs=0.004)
    desk.undo()
    assert desk.find("Upper end").text() == "60%"


def test_surprising_data_get_one_calm_line(desk):
    desk.set_shapes(50, 50)
    desk.enter("55 of 100")
    assert "surprising" not in desk.answer
    desk.enter("100 of 100")
    assert "very surprising" in desk.answer


@pytest.mark.parametrize("prior", ["Jeffreys", "Uniform"])
def test_a_count_at_the_edge_does_not_surprise_a_vague_prior(desk, prior):
    desk.click(prior)
    desk.enter("0 of 100,000")
    assert "surprising" not in desk.answer


def test_the_arrow_keys_step_alpha(desk):
    desk.set_shapes(2, 4)
    desk.find("Alpha").setFocus()
    desk.press(Key.Key_Up, Key.Key_Up)
    assert desk.number("Mean", "Prior") == "0.500"
