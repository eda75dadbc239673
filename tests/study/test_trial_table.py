import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from betadesk.refusal import Refusal
from betadesk.study.dataset import Dataset
from betadesk.study.roles import TYPED_ROLES
from betadesk.study.rows import BLANK
from betadesk.study.table.table import MAX_ROWS
from tests.tables import Row, listed, piece_of, table_of, table_of_counts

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


@given(st.lists(splices, max_size=6), st.lists(st.tuples(places, places), max_size=3))
def test_a_table_behaves_like_a_list_of_rows(edits, ends):
    table, plain = table_of(), []
    for start, length, new, times in edits:
        start = min(start, len(plain))
        table = table.spliced(start, start + length, piece_of(*new * times))
        plain[start : start + length] = new * times
    spans = [range(min(start, len(plain)), min(stop, len(plain))) for start, stop in map(sorted, ends)]
    table = table.changed(np.array(sorted({row for span in spans for row in span}), int), lambda piece, _: piece[:0])
    plain = [row for index, row in enumerate(plain) if not any(index in span for span in spans)]

    counted = [row for row in plain if row.included and BLANK not in row[:2]]
    assert listed(table) == plain
    trials = Dataset(table, TYPED_ROLES).trials
    assert trials.tally[:2] == (sum(row.successes for row in counted), sum(row.trials for row in counted))
    assert trials.running_totals()[1][-1] == trials.tally.trials
    assert list(trials.groups) == (
        list(dict.fromkeys(row.group for row in plain)) if any(row.group for row in plain) else []
    )
    for name, totals in trials.groups.items():
        assert trials.of_group(name).rows().successes.tolist() == [row.successes for row in plain if row.group == name]
        assert totals[1] == sum(row.trials for row in counted if row.group == name)


def test_too_many_rows_are_refused():
    with pytest.raises(Refusal, match="2,000,000 rows"):
        table_of_counts(np.zeros(MAX_ROWS + 1))
