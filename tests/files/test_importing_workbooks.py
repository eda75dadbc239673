import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from betadesk.files.importing import Mapping, Undecided, open_source, read_trials
from betadesk.refusal import Refusal

SAMPLES = Path(__file__).parent / "samples"
UP = "^"


@pytest.fixture
def read(tmp_path):
    def write_and_read(*rows, **said):
        """UP merges a cell with the one above it. The table starts at C2, and an empty merged cell lies left of it."""
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
            sheet = workbook.add_worksheet()
            sheet.merge_range("A2:A9", "")
            for column, cells in enumerate(zip(*rows, strict=True), 2):
                tops = [row for row, cell in enumerate(cells, 1) if cell != UP]
                for top, below in zip(tops, [*tops[1:], len(cells) + 1], strict=True):
                    if below > top + 1:
                        sheet.merge_range(top, column, below - 1, column, "")
                    sheet.write(top, column, cells[top - 1])
        return read_trials(open_source(tmp_path / "a.xlsx"), Mapping(**said))

    return write_and_read


@pytest.mark.parametrize(("first", "second"), [("Lyon", "Bern"), (2020, 2021)])
def test_a_merged_group_holds_for_each_of_its_rows(read, first, second):
    rows = [first, "yes"], [UP, "no"], [UP, ""], [UP, ""], [second, "yes"], [UP, "yes"], ["", "no"]
    table = read(["site", "outcome"], *rows, group="site").trials
    assert table.groups == {str(first): (1, 2), str(second): (2, 2), "": (0, 1)}
    assert table.tally.pending == 2


def test_a_merged_group_holds_far_down(read):
    table = read(["site", "y"], ["Lyon", 1], *[[UP, 0]] * 11_000, ["Bern", 1], [UP, 1], group="site").trials
    assert table.groups == {"Lyon": (1, 11_001), "Bern": (2, 2)}


def test_a_last_row_under_a_merged_group_is_no_total(read):
    assert read(["site", "k", "n"], ["Lyon", 1, 5], ["Bern", 2, 5], [UP, 3, 10]).trials.tally[:3] == (6, 20, 0)


def test_merged_labels_beside_frequencies_hold_for_each_row(read):
    rows = ["yes", "Lyon", 3], [UP, "Bern", 4], ["no", "Lyon", 5], [UP, "Bern", 7]
    assert read(["outcome", "site", "count"], *rows, group="site").trials.groups == {"Lyon": (3, 8), "Bern": (4, 11)}


def test_tall_titles_headings_and_rows_count_once(read):
    top = ["Coin study", "", ""], [UP, "", ""], ["site", "k", "n"], [UP, UP, UP]
    imported = read(*top, ["Lyon", 3, 10], [UP, UP, UP], [UP, 1, 5], [UP, UP, UP], ["Bern", 2, 4], group="site")
    assert imported.trials.groups == {"Lyon": (4, 15), "Bern": (2, 4)}
    assert imported.summary == "6 successes, 13 failures, 0 missing, from columns “k” and “n”, grouped by “site”"


@pytest.mark.parametrize(
    "top",
    [
        [["Coin study", "", "draft"], [UP, "", ""], ["site", "k", "n"]],
        [["site", "k", "n"], [UP, "(count)", "(count)"]],
    ],
)
def test_a_merged_title_or_heading_is_no_group(read, top):
    table = read(*top, ["Lyon", 3, 10], [UP, 1, 5], ["Bern", 2, 4], [UP, 0, 3], group="site").trials
    assert (table.groups, table.tally.pending) == ({"Lyon": (4, 15), "Bern": (2, 7)}, 0)


@pytest.mark.parametrize(
    ("rows", "said", "expected"),
    [
        ([["site", "k", "n"], ["a", 3, 10], ["b", UP, UP], ["c", 1, 5]], {}, (4, 15, 1)),
        ([["site", "y", "n"], ["a", 1, 10], ["b", 1, UP], ["c", 0, 5]], {"outcome": "y", "weight": "n"}, (10, 15, 1)),
        ([["site", "y"], ["a", "yes"], ["b", UP], ["c", "no"]], {}, (1, 2, 1)),
    ],
)
def test_a_merged_count_or_trial_counts_once_and_the_summary_says_so(read, rows, said, expected):
    imported = read(*rows, **said)
    assert imported.trials.tally[:3] == expected
    assert "counted once" in imported.summary


# LibreOffice saved both samples from one workbook. After a cover sheet comes a title merged over B2:D3, and then:
#   Site  Successes  Trials
#   Lyon  3          10
#   Bern  1          5       (Bern is merged over this row and the next)
#         2          8
@pytest.mark.parametrize("name", ["merged.xls", "merged.ods"])
def test_xls_and_ods_are_read(name):
    source = open_source(SAMPLES / name)
    assert (source.sheets, source.sheet) == (("Cover", "Trials"), "Trials")
    assert read_trials(source, Mapping(group="Site")).trials.groups == {"Lyon": (3, 10), "Bern": (3, 13)}


def workbook_with(path, rows, change=lambda workbook, sheet: None):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet("Trials")
        for position, row in enumerate(rows):
            sheet.write_row(position, 0, row)
        change(workbook, sheet)
    return path


def counts(path, **said):
    return read_trials(open_source(path), Mapping(**said)).trials.tally[:2]


def test_a_hidden_sheet_comes_after_any_visible_one(tmp_path):
    def hide_behind_another(workbook, sheet):
        shown = workbook.add_worksheet("Shown")
        shown.write_column(0, 0, ["fate", "Sank", "Swam"])
        shown.activate()
        sheet.hide()

    path = workbook_with(tmp_path / "a.xlsx", [["y"], [1], [0]], hide_behind_another)
    assert open_source(path).sheet == "Shown"
    assert open_source(path, "Trials").sample == [["1"], ["0"]]


# In each sample the outcomes are no, no, yes, yes, yes, yes, and the second and third are hidden.
@pytest.mark.parametrize("suffix", ["xlsx", "xls", "xlsb", "ods"])
def test_hidden_rows_are_asked_about(tmp_path, suffix):
    def hide(_, sheet):
        for row in (2, 3):
            sheet.set_row(row, options={"hidden": True})

    path = SAMPLES / f"hidden-rows.{suffix}"
    if suffix == "xlsx":
        path = workbook_with(tmp_path / "a.xlsx", [["y"], [0], [0], [1], [1], [1], [1]], hide)
    with pytest.raises(Undecided, match="2 of the 6 rows are hidden"):
        counts(path)
    assert (counts(path, skip_hidden=False), counts(path, skip_hidden=True)) == ((4, 6), (3, 4))


def write_ods(path, *rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table")
    )
    table = "".join(f'<table:table-row table:number-rows-repeated="{n}">{cells}</table:table-row>' for n, cells in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">{table}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


ONE = '<table:table-cell office:value-type="float" office:value="1"/>'


def test_an_ods_file_is_never_cut_short(tmp_path):
    assert counts(write_ods(tmp_path / "a.ods", (3, ONE), (2_000_000, "<table:table-cell/>"))) == (3, 3)
    with pytest.raises(Refusal, match="more than 1,048,576 rows"):
        counts(write_ods(tmp_path / "a.ods", (1_048_577, ONE)))


@pytest.mark.parametrize("stored", [0, ""])
def test_formulas_that_were_never_calculated_are_refused(tmp_path, stored):
    def add_formulas(_, sheet):
        for row in (1, 2, 3):
            sheet.write_formula(row, 1, f"=IF(A{row + 1}>5,1,0)", None, stored)

    with pytest.raises(Refusal, match="formulas"):
        counts(workbook_with(tmp_path / "a.xlsx", [["age", "passed"], [9], [2], [7]], add_formulas))


def test_formulas_without_a_result_are_refused_in_an_ods_file(tmp_path):
    with pytest.raises(Refusal, match="formulas"):
        counts(write_ods(tmp_path / "a.ods", (3, ONE), (1, '<table:table-cell table:formula="of:=1-1"/>')))


def test_formulas_do_no_harm_with_a_result_or_out_of_the_way(tmp_path):
    rows = [["lot", "k", "n", "rate"], ["a", 3, 10, "=B2/C2"], ["b", 1, 8, "=B3/C3"], ["Total", "=B2+B3", "=C2+C3"]]
    assert counts(workbook_with(tmp_path / "a.xlsx", rows)) == (4, 18)

    def add_formulas(_, sheet):
        for row, result in enumerate([0, 1, 0], 1):
            sheet.write_formula(row, 0, f"={result}", None, result)

    assert counts(workbook_with(tmp_path / "a.xlsx", [["y"]], add_formulas)) == (1, 3)


def test_a_count_is_read_as_the_spreadsheet_shows_it(tmp_path):
    assert counts(workbook_with(tmp_path / "a.xlsx", [["k", "n"], [0.07 * 100, 100]])) == (7, 100)


def test_a_far_off_cell_is_named_unless_it_is_only_formatted(tmp_path):
    rows = [["y"], [1], [0]]
    with pytest.raises(Refusal, match="row 900,000 and column DA"):
        counts(workbook_with(tmp_path / "a.xlsx", rows, lambda _, sheet: sheet.write("DA900000", "x")))

    def colour(workbook, sheet):
        sheet.write_blank("DA900000", None, workbook.add_format({"bg_color": "red"}))

    assert counts(workbook_with(tmp_path / "a.xlsx", rows, colour)) == (1, 2)


def test_a_stray_cell_does_not_cost_a_single_column_its_name(tmp_path):
    path = workbook_with(tmp_path / "a.xlsx", [["fate"], [1], [0]], lambda _, sheet: sheet.write("F5000", "x"))
    assert counts(path, outcome="fate") == (1, 2)
