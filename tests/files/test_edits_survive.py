"""The user's edits to rows from a file, through any number of refreshes and savings."""

import json

import numpy as np
import pytest

from betadesk.files import study_file
from betadesk.files.refreshing import refreshed
from betadesk.refusal import Refusal
from betadesk.study import table_edits
from tests.files.test_refreshing import imported, typed
from tests.tables import texts

COLUMNS = ("code", "site", "outcome")


def write(path, rows):
    path.write_text("\n".join([",".join(COLUMNS), *(",".join(row) for row in rows)]) + "\n", encoding="utf-8")
    return path


def reopened(study):
    return study_file.decode(study_file.encode(study), "")


@pytest.mark.parametrize("seed", range(20))
def test_the_table_is_the_file_with_the_users_edits_on_top(tmp_path, seed):
    random = np.random.default_rng(seed)
    sheet = {f"c{id}": [f"site{id % 3}", str(random.choice(["pass", "fail"]))] for id in range(30)}
    path = write(tmp_path / "data.csv", ([code, *cells] for code, cells in sheet.items()))
    study, expected = imported(path), {code: list(cells) for code, cells in sheet.items()}

    def changed(cells, column):
        return f"site{random.integers(3, 10**6)}" if column == 0 else "pass" if cells[1] == "fail" else "fail"

    for step in range(40):
        codes, column = texts(study.table)["code"], int(random.integers(2))
        row, action = int(random.integers(len(codes))), random.choice(["type", "delete", "reopen", "refresh"])
        if action == "type":
            expected[codes[row]][column] = text = changed(expected[codes[row]], column)
            study = typed(study, row, COLUMNS[1 + column], text)
        elif action == "delete":
            del expected[codes[row]]
            study = table_edits.without_rows(study, np.array([row]))
        elif action == "reopen":
            study = reopened(study)
        else:
            corrected, dropped = map(str, random.choice(list(sheet), 2, replace=False))
            sheet[corrected][column] = text = changed(sheet[corrected], column)
            expected.get(corrected, ["", ""])[column] = text
            sheet[f"n{step}"], expected[f"n{step}"] = ["site0", "pass"], ["site0", "pass"]
            if step % 2:
                del sheet[dropped]
                expected.pop(dropped, None)
                sheet = {str(code): sheet[code] for code in random.permutation(list(sheet))}
            write(path, ([code, *cells] for code, cells in sheet.items()))
            study = refreshed(study, {}).study
        held = texts(study.table)
        assert list(zip(*(held[name] for name in COLUMNS), strict=True)) == [
            (code, *expected[code]) for code in sheet if code in expected
        ]


def test_edits_survive_in_over_a_million_cells_and_take_little_room(tmp_path):
    rows = [[f"c{id}", f"site{id % 7}", "pass" if id % 3 else "fail"] for id in range(350_000)]
    study = imported(path := write(tmp_path / "data.csv", rows))
    size = len(study_file.encode(study))
    study = typed(typed(study, 3, "outcome", "pass"), 200_000, "site", "West")
    study = table_edits.without_rows(study, np.array([10, 349_999]))
    assert len(study_file.encode(study)) < 1.02 * size
    rows[5][1] = "East"
    write(path, [*rows, ["new", "East", "fail"]])
    result = refreshed(reopened(study), {})
    assert "1 row added and 1 row changed" in result.news
    table = result.study.table
    assert [table.text(*at) for at in ((3, 2), (199_999, 1), (5, 1), (10, 0))] == ["pass", "West", "East", "c11"]
    assert [table.text(row, 0) for row in range(349_997, len(table))] == ["c349998", "new"]


def test_the_last_row_stays_deleted_when_the_file_grows(tmp_path):
    rows = [["a", "N", "pass"], ["b", "S", "fail"], ["c", "N", "pass"]]
    study = table_edits.without_rows(imported(path := write(tmp_path / "data.csv", rows)), np.array([2]))
    write(path, [*rows, ["d", "S", "fail"]])
    assert texts(refreshed(study, {}).study.table)["code"] == ["a", "b", "d"]


@pytest.mark.parametrize("damage", [{"places": "AAAA"}, {"places": "eJxLZGBgAAABiABi"}, {"baseline": {}}])
def test_a_damaged_record_of_edits_is_refused(tmp_path, damage):
    study = imported(write(tmp_path / "data.csv", [["a", "N", "pass"], ["b", "S", "fail"]]))
    content = json.loads(study_file.encode(study))
    content["study"]["sources"][0] |= damage
    with pytest.raises(Refusal, match="damaged"):
        study_file.decode(json.dumps(content).encode(), "")
