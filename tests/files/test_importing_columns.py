"""What the table holds after an import."""

import numpy as np
import pytest

from betadesk.files.import_attempt import attempted
from betadesk.files.import_request import Request
from betadesk.files.importing import Mapping, Undecided, read_trials, text_source
from betadesk.study.outcomes import Outcomes
from betadesk.study.roles import Threshold
from tests.tables import texts


def read(text, **said):
    return read_trials(text_source(text), Mapping(**said))


def column(cells, separator=";", **said):
    lines = [f'"{cell}"{separator}{"yes" if row % 3 else "no"}' for row, cell in enumerate(cells)]
    table = read("\n".join([f"v{separator}outcome", *lines]), outcome="outcome", weight="", **said).table
    return table.named("v").kind, texts(table)["v"]


@pytest.mark.parametrize(
    ("cells", "kind", "held"),
    [
        (["1,5", "-0,25", "NA", "12"], "number", ["1.5", "-0.25", "", "12"]),
        (["1.200", "950", "12.000,5"], "number", ["1200", "950", "12000.5"]),
        (["1,200.5", "1e3", " ７ ", "−2"], "number", ["1200.5", "1000", "7", "-2"]),
        (["1.0", "0.0", "2.50"], "number", ["1", "0", "2.50"]),
        (["007", "12", "7"], "text", ["007", "12", "7"]),
        (["12345678901234567", "1", "2"], "text", ["12345678901234567", "1", "2"]),
        (["2.1.2027", "03.01.27 9:05", ""], "date", ["2027-01-02", "2027-01-03 09:05", ""]),
        (["1/2/2027", "1/13/2027 1:05:09 PM"], "date", ["2027-01-02", "2027-01-13 13:05:09"]),
        (["1/2/2027", "13/2/2027", "1/3/2027"], "date", ["2027-02-01", "2027-02-13", "2027-03-01"]),
        (["5-Mar-27", "March 6, 2027", "2027/3/7"], "date", ["2027-03-05", "2027-03-06", "2027-03-07"]),
        (
            ["2027-01-01T00:30:00+01:00", "2027-01-01T08:00:00.123Z"],
            "date",
            ["2026-12-31 23:30:00", "2027-01-01 08:00:00"],
        ),
        (["North ", "north", "North", "AA", "Aa"], "text", ["North", "North", "North", "AA", "Aa"]),
    ],
)
def test_cells_are_typed_and_spelled_in_one_way(cells, kind, held):
    assert column(cells) == (kind, held)


def test_many_different_cells_are_typed_like_a_few():
    kind, held = column([f"{row},5" for row in range(70_000)])
    assert (kind, held) == ("number", [f"{row}.5" for row in range(70_000)])


def test_regular_rows_are_split_as_the_csv_module_splits_them():
    random = np.random.default_rng(3)
    names = ["".join(random.choice(list("abé字1"), length)) + "x" for length in random.integers(0, 15, 3000)]
    # The cells get longer down the file, and the last are too long to be packed.
    cells = [*sorted(random.choice(names, 60_000).tolist(), key=len), *names, "z" * 70]
    text = "\n".join(["name,serial,y", *(f"{cell},é{row},1" for row, cell in enumerate(cells))]) + "\n"
    scan = text_source(text).scan(["name", "serial"])
    read = [column.texts[column.codes].tolist() for column in scan.columns.values()]
    assert read == [cells, [f"é{row}" for row in range(len(cells))]]


def test_the_order_of_day_and_month_is_never_guessed_silently():
    text = "day,y\n01/02/2027,1\n02/01/2027,0\n03/01/2027,1\n"
    assert (read(text).roles.order, "kept as text" in read(text).summary) == (None, True)
    assert "day or the month" in attempted(Request(text)).questions[0]
    assert texts(read(text, day_first=False).table)["day"] == ["2027-01-02", "2027-02-01", "2027-03-01"]


def test_an_id_and_dates_get_their_roles_and_the_heading_names_the_outcome():
    rows = [f"{who},2027-01-0{day},{day % 2}" for who in "abcdef" for day in (1, 2)]
    imported = read("\n".join(["patient,seen,survived", *rows]))
    assert list(texts(imported.table)) == ["patient", "seen", "survived", "Note"]
    assert (imported.roles.unit, imported.roles.order, imported.outcomes) == (
        0,
        1,
        Outcomes("survived", "not survived"),
    )


def test_counts_that_are_only_implied_get_columns_of_their_own():
    held = texts(read("week,k,n\n1,2,10\n2,5,20\n", running_totals=True).table)
    assert (held["k"], held["Successes"], held["Out of"]) == (["2", "5"], ["2", "3"], ["10", "10"])
    held = texts(read("Result,Old,New\nPass,12,21\nFail,8,4\n").table)
    assert (held["Group"], held["Count"]) == (["Old", "Old", "New", "New"], ["12", "8", "21", "4"])


def test_columns_side_by_side_are_paired_only_if_a_row_is_one_person():
    paired = read("before,after\n0,1\n1,1\n0,\n", outcome="before", beside=("after",))
    assert (paired.roles.paired, paired.trials.groups) == (True, {"before": (1, 3), "after": (2, 2)})
    lists = read("drug,placebo\n1,0\n1,1\n0,\n", outcome="drug", beside=("placebo",))
    assert (lists.roles.paired, lists.trials.tally[:3]) == (False, (3, 5, 0))


def test_a_number_is_an_outcome_by_a_threshold():
    text, said = "id;rt\na;0,5\nb;1,25\nc;late\nd;2\n", {"outcome": "rt", "threshold": Threshold("below", 1.5)}
    with pytest.raises(Undecided, match="Row 4 has “late”") as caught:
        read(text, **said)
    assert read_trials(text_source(text), caught.value.guess).trials.tally[:3] == (2, 3, 1)


def test_too_many_cells_bring_the_offer_to_keep_fewer_columns(monkeypatch):
    monkeypatch.setattr("betadesk.files.importing.tabling.MAX_CELLS", 35)
    attempt = attempted(Request("a,b,c,d,site,outcome\n" + "u,v,w,x,s,yes\nu,v,w,x,t,no\n" * 5))
    assert "Say which to keep" in attempt.questions[0]
    assert list(texts(attempt.imported.table)) == ["site", "outcome", "Note"]
