from pathlib import Path

import pytest
import xlsxwriter

from betadesk.files.importing import Mapping, open_source, read_trials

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
    table = read(["site", "outcome"], *rows, group="site").table
    assert table.groups == {str(first): (1, 2), str(second): (2, 2), "": (0, 1)}
    assert table.tally.missing == 2


def test_a_merged_group_holds_far_down(read):
    table = read(["site", "y"], ["Lyon", 1], *[[UP, 0]] * 11_000, ["Bern", 1], [UP, 1], group="site").table
    assert table.groups == {"Lyon": (1, 11_001), "Bern": (2, 2)}


def test_a_last_row_under_a_merged_group_is_no_total(read):
    assert read(["site", "k", "n"], ["Lyon", 1, 5], ["Bern", 2, 5], [UP, 3, 10]).table.tally[:3] == (6, 20, 0)


def test_merged_labels_beside_frequencies_hold_for_each_row(read):
    rows = ["yes", "Lyon", 3], [UP, "Bern", 4], ["no", "Lyon", 5], [UP, "Bern", 7]
    assert read(["outcome", "site", "count"], *rows, group="site").table.groups == {"Lyon": (3, 8), "Bern": (4, 11)}


def test_tall_titles_headings_and_rows_count_once(read):
    top = ["Coin study", "", ""], [UP, "", ""], ["site", "k", "n"], [UP, UP, UP]
    imported = read(*top, ["Lyon", 3, 10], [UP, UP, UP], [UP, 1, 5], [UP, UP, UP], ["Bern", 2, 4], group="site")
    assert imported.table.groups == {"Lyon": (4, 15), "Bern": (2, 4)}
    assert imported.summary == "6 successes, 13 failures, 0 missing, from columns “k” and “n”, grouped by “site”"


@pytest.mark.parametrize(
    "top",
    [
        [["Coin study", "", "draft"], [UP, "", ""], ["site", "k", "n"]],
        [["site", "k", "n"], [UP, "(count)", "(count)"]],
    ],
)
def test_a_merged_title_or_heading_is_no_group(read, top):
    table = read(*top, ["Lyon", 3, 10], [UP, 1, 5], ["Bern", 2, 4], [UP, 0, 3], group="site").table
    assert (table.groups, table.tally.missing) == ({"Lyon": (4, 15), "Bern": (2, 7)}, 0)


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
    assert imported.table.tally[:3] == expected
    assert "counted once" in imported.summary


# LibreOffice saved both samples from one workbook. After a cover sheet comes a title merged over B2:D3, and then:
#   Site  Successes  Trials
#   Lyon  3          10
#   Bern  1          5       (Bern is merged over this row and the next)
#         2          8
@pytest.mark.parametrize(
    ("name", "groups"),
    [("merged.xls", {"Lyon": (3, 10), "Bern": (3, 13)}), ("merged.ods", {"Lyon": (3, 10), "Bern": (1, 5), "": (2, 8)})],
)
def test_xls_and_ods_are_read(name, groups):
    source = open_source(SAMPLES / name)
    assert (source.sheets, source.sheet) == (("Cover", "Trials"), "Trials")
    assert read_trials(source, Mapping(group="Site")).table.groups == groups
