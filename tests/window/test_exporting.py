import csv
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6 import QtPrintSupport
from PySide6.QtGui import QColor, QImage, QPainter, QPalette
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from betadesk import __version__
from betadesk.files.trial_writers import as_csv
from betadesk.study.study import Study
from tests.asking import study_of
from tests.desk import CTRL, Key, name_file, push, write
from tests.tables import Row, listed, table_of


@pytest.fixture
def peaked(desk):
    """A posterior, Beta(7, 25), whose peak is at 20%."""
    desk.click("Uniform")
    desk.enter("6 of 30")
    return desk


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., 2::-1].astype(int)


def peak_and_ticks(image):
    """Where the shaded posterior is highest, and where the ticks under the x axis are, in pixels."""
    colours = pixels(image)
    ink = (colours.max(axis=2) < 190) & (np.ptp(colours, axis=2) < 12)
    axis = np.flatnonzero(ink.mean(axis=1) > 0.6)[-1]
    under = ink[axis + round(image.width() / 350)] & (np.arange(image.width()) >= ink.mean(axis=0).argmax() - 2)
    ticks = np.flatnonzero(under[1:] & ~under[:-1])
    shade = np.abs(colours[image.height() // 8 : axis] - (199, 222, 235)).max(axis=2) < 4
    # The edges of blue letters have that colour too.
    shade &= np.roll(shade, 1, axis=1) & np.roll(shade, -1, axis=1) & np.roll(shade, -1, axis=0)
    return np.flatnonzero(shade[shade.any(axis=1)][2]).mean(), ticks


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_a_saved_figure_is_on_white_with_its_peak_over_the_right_tick(peaked, tmp_path, suffix):
    peaked.window.setPalette(QPalette(QColor("#333"), QColor("#222")))
    path = tmp_path / f"figure.{suffix}"

    def choose_resolution(dialog):
        peaked.type("Dots per inch", "220", dialog)
        push()(dialog)

    peaked.command("Save the Figure", choose_resolution, name_file(path))
    image = QImage(path) if suffix == "png" else QImage(1400, 800, QImage.Format.Format_RGB32)
    if suffix == "svg":
        with QPainter(image) as painter:
            QSvgRenderer(str(path)).render(painter)
    peak, ticks = peak_and_ticks(image)
    assert (image.width(), image.pixelColor(1, 1).name()) == (1400, "#ffffff")
    assert (peak - ticks[0]) / (ticks[-1] - ticks[0]) == pytest.approx(0.2, abs=0.006)


def test_the_numbers_behind_a_figure_are_its_curves(peaked, tmp_path):
    peaked.command("Save the Figure", push(), name_file(tmp_path / "figure.csv"))
    rows = csv.reader((tmp_path / "figure.csv").read_text("utf-8-sig").splitlines())
    x, y = np.array([row[1:] for row in rows if row[0].endswith("(posterior)")], float).T
    assert y == pytest.approx(31 * 593_775 * x**6 * (1 - x) ** 24)  # (n + 1)·C(30, 6)


def test_a_figure_and_a_table_can_be_copied_and_a_name_stays_text(peaked):
    peaked.command("Copy the Figure")
    assert QApplication.clipboard().image().width() > 1500
    assert peaked.window.toast.isVisible()
    peaked.command("Rename This Prior", write("=1+1<b>"))
    peaked.turn_to("Does my prior matter?")
    peaked.command("Copy the Table")
    content = QApplication.clipboard().mimeData()
    assert "=1+1&lt;b&gt;" in content.html()
    assert "\n'=1+1<b> (Uniform)\t0.219\t" in content.text()


def test_copied_numbers_carry_their_value_and_a_heading_stays_text(desk):
    study = study_of(**{"=1+1": (7, 20), "B": (1, 9)})
    desk.bench.document.reset(study.with_settings("viewpoint", question="groups"))
    desk.settle()
    desk.command("Copy the Table")
    content = QApplication.clipboard().mimeData()
    assert content.text().startswith("\t'=1+1\tB")
    assert re.search(r"<th[^>]*mso-number-format[^>]*>=1\+1<", content.html())
    assert float(re.search(r'x:num="([^"]+)"', content.html())[1]) == pytest.approx(7.5 / 21)


def test_the_paragraph_is_that_of_the_page_and_can_be_in_apa_style(desk):
    def in_apa_style(dialog):
        desk.click("APA style", dialog)
        push()(dialog)

    desk.click("Uniform")
    desk.enter("32 of 48")
    desk.command("Copy a Paragraph", push())
    assert "32 of 48" in QApplication.clipboard().text()
    assert "Bayes factor" not in QApplication.clipboard().text()
    desk.command("Copy a Paragraph", in_apa_style)
    assert "<i>M</i> = .660, 95% CrI [.525, .783]" in QApplication.clipboard().mimeData().html()
    desk.turn_to("Is it above a value?")
    desk.command("Copy a Paragraph", in_apa_style)
    assert "conventional labels" not in QApplication.clipboard().text()
    desk.click("Could it be exactly that?")
    desk.command("Copy a Paragraph", in_apa_style)
    assert "BF₁₀ = 2.55" in QApplication.clipboard().text()
    assert "conventional labels" in QApplication.clipboard().text()
    assert "Kass, R. E." in QApplication.clipboard().text()


def titled(dialog):
    dialog.title.setText("Seeds <script>")
    dialog.notes.setPlainText("=1+1 & <b>\x07")
    push()(dialog)


@pytest.mark.parametrize("suffix", ["html", "docx"])
def test_a_report_holds_the_added_findings_and_keeps_text_as_text(peaked, tmp_path, suffix):
    path = tmp_path / f"report.{suffix}"
    for key in ("estimate", "predict"):
        peaked.show(key)
        peaked.click("Add to report")
    peaked.command("Title and Notes", titled)
    peaked.command("Save a Report", name_file(path))
    if suffix == "docx":
        with zipfile.ZipFile(path) as archive:
            text = archive.read("word/document.xml").decode()
    else:
        text = path.read_text("utf-8")
        assert "http" not in text.replace("base64,", " ").split("<img")[0]
    for part in (
        "Seeds &lt;script&gt;",
        "=1+1 &amp; &lt;b&gt;",
        "Uniform, Beta(1, 1)",
        "about 22%",
        "next trial",
        f"BetaDesk {__version__}",
    ):
        assert part in text
    assert "Robustness" not in text


def to_the_file(path, pages=(0, 0)):
    def reply(dialog):
        assert isinstance(dialog, QtPrintSupport.QPrintDialog)
        dialog.printer().setOutputFileName(str(path))
        dialog.printer().setFromTo(*pages)
        dialog.done(1)

    return reply


@pytest.mark.parametrize(("pages", "count"), [((0, 0), 2), ((2, 2), 1)])
def test_a_report_is_printed_to_a_file(peaked, tmp_path, pages, count):
    for _ in range(2):
        peaked.click("Add to report")
    peaked.command("Print", to_the_file(tmp_path / "printed.pdf", pages))
    assert (tmp_path / "printed.pdf").read_bytes().count(b"/Type /Page\n") == count


def test_printing_to_a_file_that_cannot_be_written_says_so(peaked, tmp_path):
    peaked.command("Print", to_the_file(tmp_path / "gone" / "printed.pdf"))
    assert "“printed.pdf” could not be saved: its folder is not there" in peaked.banner


@pytest.mark.qt_log_ignore("QPainter::begin", extend=True)
@pytest.mark.parametrize(("folder", "words"), [("", "has been sent"), ("gone", "could not be printed")])
def test_only_a_report_that_the_printer_took_is_called_sent(peaked, tmp_path, monkeypatch, folder, words):
    # Qt's PDF printer stands in for a real one.
    monkeypatch.setattr(QPrinter, "outputFormat", lambda _: QPrinter.OutputFormat.NativeFormat)
    peaked.command("Print", to_the_file(tmp_path / folder / "spooled"))
    assert words in peaked.banner


def show_groups(desk, *names):
    rows = table_of(*(Row(3 + index, 20, group=name, note=name) for index, name in enumerate(names)))
    desk.bench.document.reset(Study(table=rows).with_settings("viewpoint", question="groups"))
    desk.settle()


@pytest.mark.parametrize(
    ("command", "suffix"), [("Save the Figure", "svg"), ("Save a Report", "docx"), ("Export Trials", "xlsx")]
)
def test_control_characters_leave_an_export_well_formed(desk, tmp_path, command, suffix):
    show_groups(desk, "north\x01\x0b", "south\x1b\0\uffff")
    path = tmp_path / f"out.{suffix}"
    desk.command(command, *([push()] if suffix == "svg" else []), name_file(path))
    if suffix == "svg":
        parts = [path.read_bytes()]
    else:
        with zipfile.ZipFile(path) as archive:
            parts = [archive.read(name) for name in archive.namelist() if name.endswith(".xml")]
    text = "".join(piece for part in parts for piece in ElementTree.fromstring(part).itertext())
    assert "north" in text
    assert "south" in text


def test_control_characters_do_not_split_or_cut_copied_rows(desk):
    show_groups(desk, "a\rb", "c\0d")
    desk.click_cell(0, 1)
    desk.press(Key.Key_A, Key.Key_C, modifier=CTRL)
    rows = csv.reader(QApplication.clipboard().text().splitlines(keepends=True), delimiter="\t")
    assert [row[4] for row in rows] == ["Group", "a\nb", "c d"]


@pytest.mark.parametrize("name", ["long name " * 100, "W" * 1000, "a\n" * 500, "the “new” way " * 70], ids=range(4))
def test_a_very_long_name_leaves_the_window_its_size_and_the_answer_its_number(desk, tmp_path, name):
    rows = table_of(Row(5, 20, group=f"{name}1"), Row(5, 20, group=f"{name}2"))
    (tmp_path / "long.csv").write_bytes(as_csv(Study(table=rows)))
    desk.open(tmp_path / "long.csv")
    desk.turn_to("Which is better?")
    desk.command("Title and Notes", lambda dialog: (dialog.notes.setPlainText(name), push()(dialog)))
    for part in ("1”", "2”", "50"):
        assert part in desk.answer
    assert len(desk.answer) < 400
    assert desk.window.size().toTuple() == (1280, 720)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_exported_trials_open_as_the_same_table(peaked, tmp_path, suffix):
    row = listed(peaked.study.table)[0]
    peaked.command("Export Trials", name_file(tmp_path / f"trials.{suffix}"))
    peaked.open(tmp_path / f"trials.{suffix}", push("Discard"))
    assert (listed(peaked.study.table)[0], len(peaked.study.trials)) == (row, 1)
