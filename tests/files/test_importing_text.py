import pytest

from betadesk.files.importing import Mapping, Undecided, read_trials, text_source
from betadesk.refusal import Refusal
from betadesk.study.outcomes import Outcomes


def read(text, **said):
    return read_trials(text_source(text), Mapping(**said))


def tally(text, **said):
    """Successes, trials and missing rows."""
    return read(text, **said).trials.tally[:3]


EVIDENT = {
    "no header": ("1\n0\n1\n", (2, 3, 0)),
    "header y over digits": ("y\n1\n0\n0\n", (1, 3, 0)),
    "header y over words": ("y\nyes\nno\nno\n", (1, 3, 0)),
    "header correct": ("correct\nTRUE\nFALSE\nFALSE\n", (1, 3, 0)),
    "failure first": ("no\nyes\nyes\n", (2, 3, 0)),
    "case and spaces": ("answer\n Yes\nNO \nyes\n", (2, 3, 0)),
    "decimals": ("id;y\n1;1,0\n2;0,0\n3;1,0\n", (2, 3, 0)),
    "missing": ("id,y\n1,1\n2,\n3,NA\n4,0\n", (1, 2, 2)),
    "sex beside outcome": ("sex,survived\n1,0\n1,0\n0,1\n1,0\n", (1, 4, 0)),
    "title and comments": ("Coin study\n\n# by Ann\nid,y\n1,1\n\n# break\n2,0\n,\n3,1\n", (2, 3, 0)),
    "old line ends": ("id\ty\r1\t1\r2\t0\r3\t0\r", (1, 3, 0)),
    "spaces between": ("id  y\n1   1\n2   0\n10  1\n", (2, 3, 0)),
    "header one short": ('"y","s"\n"1",0,"a"\n"2",0,"a"\n"3",1,"b"\n', (1, 3, 0)),
    "survey": ('Id,Q1\nResponse,Did it work?\n"{""ImportId"":1}","{""ImportId"":2}"\na,Yes\nb,No\nc,Yes\n', (2, 3, 0)),
    "closing total": ("id,y\n1,1\n2,0\n3,0\nTotal,1\n", (1, 3, 0)),
    "group called total": ("knee,cured\ntotal,1\npartial,0\ntotal,1\n", (2, 3, 0)),
    "subtotals": ("site,k,n\na,1,9\nb,2,5\nSubtotal,3,14\nc,4,6\nSubtotal,4,6\nTotal,7,20\n", (7, 20, 0)),
    "unlabelled total": ("site,k,n\na,1,9\nb,2,5\n,3,14\n", (3, 14, 0)),
    "total called all": ("site,k,n\na,1,9\nb,2,5\nAll,3,14\n", (3, 14, 0)),
    "rare successes": ("successes,trials\n0,20\n1,15\n0,30\n", (1, 65, 0)),
    "successes and failures": ("heads,tails\n14,12\n3,4\n", (17, 33, 0)),
    "frequencies": ("outcome,count\n1,30\n0,70\n", (30, 100, 0)),
    "thousands commas": ('k,n\n5,"1,000"\n2,40\n', (7, 1040, 0)),
    "thousands points": ("k;n\n5;1.000\n2;40\n", (7, 1040, 0)),
    "three decimals": ("k,n\n1.000,10\n0.000,5\n", (1, 15, 0)),
    "row names above an id": ("id\tcue\tcorrect\n1\t7\t1\t0\n2\t8\t1\t0\n3\t9\t0\t1\n", (1, 3, 0)),
    "notes without a name": ("id,y\n1,1,slow start\n2,0,tired\n3,1,fine\n", (2, 3, 0)),
    "long preamble": ("Name: Ann\nRoom: 4\nTask: x\nAge: 4\nHand: left\nid,y\n1,1\n2,0\n3,1\n", (2, 3, 0)),
    "two ditto marks": ('id,note,y\n1,slow,1\n2,",0\n3,ok,1\n4,",0\n5,ok,1\n', (3, 5, 0)),
    "one ditto mark": ('id;note;y\n1;slow;1\n2;";0\n3;ok;1\n', (2, 3, 0)),
    "ditto marks side by side": ('id\ta\tb\ty\n1\tx\tz\t1\n2\t"\t"\t0\n3\tx\tz\t1\n', (2, 3, 0)),
    "ditto outcome": ('id\toutcome\n1\tyes\n2\t"\n3\tno\n4\tno\n', (2, 4, 0)),
    "quoted word": ('id,note,y\n1,"odd" one,1\n2,5" nail,0\n3,"a, b",1\n', (2, 3, 0)),
    "stray marks": ('id\tnote\ty\n1\t"slow\t1\n2\tok\t0\n3\t5"\t1\n', (2, 3, 0)),
    "cell of two lines": ('id,y,note\n1,1,"two\nlines, here"\n2,0,x\n3,1,z\n', (2, 3, 0)),
    "older Qualtrics": ("V1,V2,Q1\nResponseID,Name,Do you row\nR_1,Al,Yes\nR_2,Al,No\nR_3,Al,Yes\n", (2, 3, 0)),
    "Qualtrics ids": ("Id,Q1\nId,Do you row\n{'ImportId': 'a'},{'ImportId': 'b'}\na,Yes\nb,No\nc,Yes\n", (2, 3, 0)),
    "SurveyMonkey": ("Respondent ID,Do you row?\n,Response\n11,Yes\n12,No\n13,Yes\n", (2, 3, 0)),
    "float noise": ("k,n\n7.000000000000001,100\n2.9999999999999996,50\n", (10, 150, 0)),
    "run of letters": ("HHTHT", (3, 5, 0)),
    "run of digits": ("1 0 1 1", (3, 4, 0)),
    "run over lines": ("HHT HT\nTTH\n", (4, 8, 0)),
    "run of words": ("yes, no, yes", (2, 3, 0)),
}


@pytest.mark.parametrize(("text", "expected"), EVIDENT.values(), ids=EVIDENT)
def test_an_evident_table_needs_no_questions(text, expected):
    imported = read(text)
    assert imported.trials.tally[:3] == expected
    assert read_trials(text_source(text), imported.mapping).trials.tally[:3] == expected


@pytest.mark.parametrize(
    ("text", "named", "expected_from_guess"),
    [
        ("y\n1\n0\n9999\n1\n", "Row 4 has “9999”", (2, 3, 1)),
        ("y\nmaybe\n1\n0\n1\n", "Row 2 has “maybe”", (2, 3, 1)),
        ("1,maybe\n2,yes\n3,no\n4,yes\n", "Row 1 has “maybe”", (2, 3, 1)),
        ("k,n\n3,10\n73,25\n", "Row 3 is impossible: 73 of 25", (3, 10, 0)),
        ("k,n\n3,10\n2.5,25\n4,5\n", "“2.5” in column “k”", (7, 15, 0)),
        ("successes,failures,trials\n3,7,10\n1,1,5\n", "do not make 5", (3, 10, 0)),
        ("k\tn\n1\t1.000\n2\t2.000\n", "“1.000”", (3, 3000, 0)),
        ("k,n\n1,2\n3,5\n4,9\n", "running totals", (4, 9, 0)),
        ("dead,n\n0,10\n1,12\n0,10\n", "“n” may count", (1, 32, 0)),
        ("cured,patients\n1,30\n0,70\n", "“patients” may count", (30, 100, 0)),
        ("first,second\n1,0\n1,1\n0,0\n", "which column", (2, 3, 0)),
        ("correct\nincorrect\ncorrect\n", "name of the column", (2, 3, 0)),
    ],
)
def test_a_doubt_is_named_and_its_guess_settles_it(text, named, expected_from_guess):
    with pytest.raises(Undecided, match=named) as caught:
        read(text)
    assert read_trials(text_source(text), caught.value.guess).trials.tally[:3] == expected_from_guess


@pytest.mark.parametrize(
    "text",
    [
        "outcome\nCured\nDied\nCured\n",
        "sex,fate\n1,Cured\n0,Died\n1,Died\n",
        "TTTT",
        "smoker,fate\n1,Cured\n0,Died\n1,Left\n1,Cured\n",
        "ABABB",
        "id,sex\n1,0\n2,1\n3,1",
    ],
)
def test_success_is_never_guessed(text):
    with pytest.raises(Undecided) as caught:
        read(text)
    assert caught.value.guess.success == ()


def test_the_other_value_is_the_failure():
    imported = read("outcome\nCured\nDied\ndied\nDied\nNA\n", success=("cured",))
    assert imported.outcomes == Outcomes("Cured", "Died")
    assert imported.summary == "1 Cured, 3 Died, 1 missing, from column “outcome”"
    assert tally("y\n1\n0\n0\n", success=("0",)) == (2, 3, 0)


def test_a_value_that_recurs_is_no_header():
    assert tally("Cured\nCured\nDied\nDied\nDied\n", success=("Cured",)) == (2, 5, 0)


def test_a_misspelled_success_or_column_is_refused():
    with pytest.raises(Undecided, match="no “Curd”"):
        read("outcome\nCured\nCured\n", success=("Curd",))
    with pytest.raises(Undecided, match="no column “z”"):
        read("y\n1\n0\n", outcome="z")


def test_the_summary_tells_what_was_left_out():
    imported = read("site,k,n\na,3,10\nb,73,25\nTotal,76,35\n", skip_impossible=True)
    assert imported.summary.endswith("row 4 left out (total); row 3 left out (impossible)")
    assert imported.outcomes is None


def test_groups_are_used_only_when_asked_for():
    text = "site,y\nLyon,1\nlyon ,0\nAA,1\nAa,0\nLyon,1\n"
    assert list(read(text).trials.groups) == []
    groups = read(text, group="SITE").trials.groups
    assert groups == {"Lyon": (2, 3), "AA": (1, 1), "Aa": (0, 1)}


def test_running_totals_run_within_each_group():
    assert tally("g,k,n\na,1,2\nb,0,5\na,3,6\nb,2,7\n", group="g", running_totals=True) == (5, 13, 0)
    with pytest.raises(Undecided, match="Row 3"):
        read("k,n\n3,5\n2,9\n", running_totals=True)


def test_a_header_of_two_rows_gives_one_name_to_each_column():
    survey = "ID,Do you row?,Do you sail?,When?,\n,Response,Response,Mon,Tue\n7,Yes,No,Mon,\n8,No,No,,Tue\n9,No,Yes,,\n"
    assert text_source(survey).columns == ("ID", "Do you row?", "Do you sail?", "Mon", "Tue")
    arms = "Site,Old,,New,\n,k,n,k,n\na,1,5,2,6\nb,2,7,3,9\nc,0,4,1,3\n"
    assert text_source(arms).columns == ("Site", "Old: k", "Old: n", "New: k", "New: n")


@pytest.mark.parametrize(("corner", "yes", "no"), [("Arm", "1", "2"), ("", "1", "0"), ("Stadt", "10", "20")])
def test_numbers_can_name_columns(corner, yes, no):
    assert tally(f"{corner},{yes},{no}\nA,6,4\nB,5,9\n", successes=yes, failures=no) == (11, 24, 0)


def test_a_log_is_no_table():
    with pytest.raises(Refusal, match="not a table"):
        read("--- start ---\nTask: Stroop\n" + "\tWord: red\n\tCorrect: 1\n--- next ---\n" * 4)


def test_a_source_shows_its_columns_and_values():
    source = text_source("a\ta\t\nYes\t1\tx\nno\t2\ty\nYes \t3\tz\n")
    assert source.columns == ("a", "a (2)", "Column 3")
    assert source.sample[1] == ["no", "2", "y"]
    assert source.values("a") == {"Yes": 2, "no": 1}


@pytest.mark.parametrize("row", ["a,1\n", '"a","1"\r\n', '"a,\nb",1\n', '"a, b",1\n'])
def test_a_fault_far_down_is_named_by_its_row(row):
    start = "site,y\n" + row * 10_000
    assert tally(start + "b,0") == (10_000, 10_001, 0)
    for fault in ("b,7\n", "b,1,5\n", '"b,1\n'):
        with pytest.raises(Refusal, match="Row 10002 "):
            read(start + fault + "a,1\n" * 5)


def test_input_past_a_limit_is_refused():
    with pytest.raises(Refusal, match="2,000,000 rows"):
        read("1\n0\n" * 1_010_000)
    with pytest.raises(Refusal, match="10,001 groups"):
        read("g,y\n" + "".join(f"g{i},1\n" for i in range(10_001)), group="g")
    with pytest.raises(Refusal, match="12,000,000,000 trials"):
        read("k,n\n1,6e9\n1,6e9\n")


@pytest.mark.parametrize("row", ["1,1e25", "1e25,", ",1e25"])
def test_a_count_past_the_limit_is_named_even_in_a_missing_row(row):
    with pytest.raises(Undecided, match=r"Row 4 is impossible: “1e25” .* 10,000,000,000"):
        read(f"k,n\n3,10\n2,5\n{row}\n")
