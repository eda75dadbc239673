import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from betadesk.refusal import Refusal
from betadesk.study.rows import BLANK, Row, Rows
from betadesk.study.trials import MAX_ROWS, TrialTable

rows = st.builds(
    Row,
    st.integers(BLANK, 3),
    st.sampled_from([BLANK, 3, 9]),
    st.booleans(),
    st.text(max_size=2),
    st.sampled_from(["", "a", "b"]),
)
places = st.integers(0, 900)
splices = st.tuples(places, st.integers(0, 200), st.lists(rows, max_size=3), st.sampled_from([1, 100]))


def listed(table):
    return [table.row(index) for index in range(len(table))]


@given(st.lists(splices, max_size=6), st.lists(st.tuples(places, places), max_size=3))
def test_a_table_behaves_like_a_list_of_rows(edits, ends):
    table, plain = TrialTable(), []
    for start, length, new, times in edits:
        start = min(start, len(plain))
        table = table.spliced(start, start + length, Rows.of(*new * times))
        plain[start : start + length] = new * times
    spans = [range(min(start, len(plain)), min(stop, len(plain))) for start, stop in map(sorted, ends)]
    table = table.changed(spans, lambda piece: piece[:0])
    plain = [row for index, row in enumerate(plain) if not any(index in span for span in spans)]

    counted = [row for row in plain if row.included and BLANK not in row[:2]]
    assert listed(table) == plain
    assert table.tally[:2] == (sum(row.successes for row in counted), sum(row.trials for row in counted))
    assert table.running_totals()[1][-1] == table.tally.trials
    assert list(table.groups) == (
        list(dict.fromkeys(row.group for row in plain)) if any(row.group for row in plain) else []
    )
    for name, totals in table.groups.items():
        assert listed(table.of_group(name)) == [row for row in plain if row.group == name]
        assert totals[1] == sum(row.trials for row in counted if row.group == name)


def test_too_many_rows_are_refused():
    with pytest.raises(Refusal, match="2,000,000 rows"):
        TrialTable(Rows.from_counts(np.zeros(MAX_ROWS + 1)))
