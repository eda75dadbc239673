"""Tables that hold more than trials: tallies, totals, percentages and running totals. A slash ends a line."""

import numpy as np
import pytest

from betadesk.files.import_attempt import attempted
from betadesk.files.import_request import Request
from betadesk.files.importing import Mapping, Undecided, read_trials, text_source
from betadesk.refusal import Refusal


def read(text, **said):
    return read_trials(text_source(text.replace("/", "\n")), Mapping(**said))


def counts(text, **said):
    return read(text, **said).trials.tally[:2]


def guessed(text, named, **said):
    """The table that a nod would give, after a question with these words."""
    with pytest.raises(Undecided, match=named):
        read(text, **said)
    return attempted(Request(text.replace("/", "\n"), mapping=Mapping(**said))).imported.trials


@pytest.mark.parametrize(
    "text",
    [
        "Result,Old,New/Pass,12,21/Fail,8,4",
        ",Old,New,Total/Yes,12,21,33/No,8,4,12/Total,20,25,45",
        ";Old;New;Zusammen/Ja;12;21;33/Nein;8;4;12/Zusammen;20;25;45",
        "Old\tNew/Yes\t12\t21/No\t8\t4",
        "Outcome,Old,New/Yes,12 (60%),21 (84%)/No,8 (40%),4 (16%)",
        "Outcome,Old,Old %,New,New %/Yes,12,60,21,84/No,8,40,4,16",
        "Result,Old,New/Passed,12,21/Tested,20,25",
        "Result,Old,New/Failed,8,4/Total,20,25",
        "Result,Old,New/Pass,12,21/Fail,8,4/Pass rate,60%,84%",
        ",,Arm,,Total/,,Old,New,/Cured,Yes,12,21,33/,No,8,4,12/Total,,20,25,45",
        "Method,Yes,No/Old,12,8/New,21,4",
    ],
)
def test_a_two_by_two_table_is_read_with_its_groups(text):
    assert read(text).trials.groups == {"Old": (12, 20), "New": (21, 25)}


@pytest.mark.parametrize(
    "text",
    [
        "Yes,17/No,8",
        "Yes: 17/No: 8",
        "no 8/yes 17",
        "Answer,Pupils,Share/Yes,17,68%/No,8,32%",
        "Answer,Frequency,Percent,Cumulative Percent/Yes,17,68.0,68.0/No,8,32.0,100.0/Total,25,100.0,",
        "Outcome,Count/Yes,17/No,8/Yhteensä,25",
        ",Yes,No/Count,17,8/Percent,68,32",
        "Arm,Outcome,Count/A,Yes,10/A,No,3/A,Total,13/B,Yes,7/B,No,5/B,Total,12",
        "Arm,Outcome,Count/A,Yes,10/A,No,3/B,Yes,7/B,No,5/All,Yes,17/All,No,8",
    ],
)
def test_a_tally_is_read(text):
    assert counts(text) == (17, 25)


def test_a_summary_may_have_thousands_and_an_odd_cell_is_named():
    assert counts('Outcome,A,B/Yes,30,"1,200"/No,75,"9,100"') == (1230, 10405)
    with pytest.raises(Undecided, match="“about 30” in column “A”"):
        read("Outcome,A,B/Yes,about 30,12/No,75,91")


def test_a_summary_in_other_words_needs_only_its_success():
    assert read(",Old,New/Cured,12,21/Died,8,4", success=("Cured",)).trials.groups == {"Old": (12, 20), "New": (21, 25)}


@pytest.mark.parametrize(
    ("text", "named", "said"),
    [
        ("Réponse;Nombre;Part/Oui;17;68/Non;8;32", "“Nombre” and “Part”", {}),
        ("Outcome,A,B/1,10,7/0,3,5", "“A” and “B”", {}),
        ("Sex,Outcome,A,B/M,Yes,4,3/M,No,1,2/F,Yes,6,4/F,No,2,3", "“A” and “B”", {}),
        ("Arm,Outcome,Pupils/A,Yes,10/A,No,3/B,Yes,7/B,No,5", "“Pupils”", {"outcome": "Outcome"}),
        ("Arm,0,1/A,3,10/B,5,7", "which column", {}),
        (",Cured,Died/A,10,3/B,7,5", "which column", {}),
        ("ward,yes,no,unsure,total/A,10,3,2,15/B,7,5,1,13", "“unsure”", {}),
    ],
)
def test_a_doubtful_summary_is_asked_about(text, named, said):
    assert guessed(text, named, **said).tally[:2] == (17, 25)


def test_two_trials_are_no_summary():
    assert counts("id,y/1,yes/2,no") == counts("name,age,outcome/Ann,30,yes/Bob,41,no") == (1, 2)
    assert guessed("outcome,rt/yes,512/no,640", "“rt”").tally[:2] == (1, 2)


def test_a_third_count_is_named():
    assert read("team,wins,draws,losses/A,3,2,1/B,2,5,4/C,9,0,1").summary.endswith("“draws” not counted")


ROWS = "Oulu,5,110/Turku,3,95/Pori,9,140"
TOTALS = {
    "in another language": f"{ROWS}/Yhteensä,17,345",
    "first": f"Suomi,17,345/{ROWS}",
    "in the middle": "Oulu,5,110/Suomi,17,345/Turku,3,95/Pori,9,140",
    "without a label": f"{ROWS}/,17,345",
    "slightly off": f"Total,17,346/{ROWS}",
    "unlabelled and slightly off": "Suomi,17,346/Oulu,5,60/Kemi,0,50/Turku,3,45/Salo,0,50/Pori,9,140",
    "then an average": f"{ROWS}/Total,17,345/Mean,5.7,115",
    "then an average, in another language": f"{ROWS}/Yhteensä,17,345/Keskiarvo,6,115",
    "then a fraction, in another language": f"{ROWS}/Yhteensä,17,345/Keskiarvo,5.67,115",
    "after an average, in another language": f"{ROWS}/Keskiarvo,6,115/Yhteensä,17,345",
    "an average alone": f"{ROWS}/Average,6,115",
    "subtotals": "Oulu,5,110/Turku,3,95/Total west,8,205/Pori,9,140/Total east,9,140",
    "subtotals in another language": "a1,2,70/a2,3,41/Summa,5,111/b1,3,94/b2,9,140/Summa,12,234/Kaikki,17,345",
    "subtotals above": "North,5,111/Oulu,2,70/Kemi,3,41/South,12,234/Turku,3,94/Pori,9,140/Grand Total,17,345",
}


@pytest.mark.parametrize("rows", TOTALS.values(), ids=TOTALS)
def test_totals_are_left_out(rows):
    imported = read(f"town,k,n/{rows}")
    assert imported.trials.tally[:3] == (17, 345, 0)
    assert "left out (total)" in imported.summary


@pytest.mark.parametrize(
    "text",
    [
        "k,n/5,110/3,95/9,140/17,345",
        f"town,k,n/{ROWS}/Suomi,17,349",
        f"town,k,n/{ROWS}/Total,17,345/Least,3,95/Most,9,140",
        f"town,k,n/{ROWS}/Keskiarvo,6,115",
        "sex,age,k,n/M,old,2,70/M,young,3,94/F,old,3,41/F,young,9,140/Persons,old,5,111/Persons,young,12,234",
    ],
)
def test_a_possible_total_is_asked_about(text):
    assert guessed(text, "like (a total|totals)").tally[:2] == (17, 345)


def test_a_total_may_take_in_a_row_with_a_gap():
    assert counts(f"town,k,n/{ROWS}/Kemi,NA,60/Yhteensä,17,405") == (17, 345)


def test_a_row_that_only_looks_like_a_total_can_be_counted():
    assert counts(f"town,k,n/{ROWS}/Helsinki,17,345", skip_totals=False) == (34, 690)
    assert guessed("arm,k,n/Control,30,300/Red,10,100/Blue,12,100/Green,8,100", "Row 2")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("A,1,50/B,2,100/C,3,150/D,1,50", (7, 350)),
        ("Low,3,10/Average,8,40/High,2,30", (13, 80)),
        ("All Saints,30,90/Hill,20,40/Dale,22,30", (72, 160)),
        ("total,3,10/partial,1,12/total,4,20/partial,2,9/total,1,8/partial,5,30", (16, 89)),
    ],
)
def test_batches_are_not_taken_for_totals(rows, expected):
    assert counts(f"kind,k,n/{rows}") == expected


@pytest.mark.parametrize(
    "rows",
    [
        "Oulu,44,50/Turku,8,10/Pori,19,20/Kemi,180,200/Salo,8,10/Vaasa,18,20/Lahti,10,10/Espoo,47,50/Kotka,26,30",
        "Oulu,45,50/Turku,18,20/Pori,19,20/Kemi,8,10/Salo,93,100/Vaasa,183,200",
        "Oulu,18,20/Turku,45,50/Pori,92,100/Kemi,179,200/Salo,17,20/Vaasa,8,10",
        "Lot 1,7,8/Lot 2,3,3/,17,19/Lot 4,4,5/Lot 5,3,3",
        "Rework,0,30/Lot 1,0,20/Lot 2,0,10",
        "Lot 1,7,10/,24,40/Lot 3,12,20/Lot 4,17,30",
    ],
)
def test_sums_that_may_agree_by_chance_are_asked_about(rows):
    with pytest.raises(Undecided, match=r"like (a total|totals)"):
        read(f"batch,k,n/{rows}")


def test_random_batches_are_never_left_out_and_their_total_never_counted():
    random, towns = np.random.default_rng(3), ["Oulu", "Turku", "Pori", "Kemi", "Salo", "Vaasa", "Lahti", "Espoo"]
    for _ in range(150):
        trials = random.integers(30, 500, random.integers(3, 9))
        successes = random.binomial(trials, 0.3)
        rows = [f"{town},{k},{n}" for town, k, n in zip(towns, successes, trials, strict=False)]
        expected = successes.sum(), trials.sum()
        assert counts("/".join(["town,k,n", *rows]), running_totals=False) == expected
        rows.insert(random.integers(len(rows) + 1), "Suomi,{},{}".format(*expected))
        assert counts("/".join(["town,k,n", *rows]), running_totals=False, skip_totals=True) == expected


def test_totals_below_single_trials_are_left_out():
    assert counts("id,y/1,1/2,0/3,1/4,1/Summe,3/Mean,0.75") == (3, 4)
    assert counts("id,y,note/1,0,/2,0,/3,1,all good") == (1, 3)


@pytest.mark.parametrize(
    "text",
    [
        "class,Pass %,N/A,75,40/B,66.7,30",
        "class,passed,total/A,75%,40/B,67 %,30",
        "class,Success rate,Trials/A,0.75,40/B,0.667,30",
        "class;Yes %;No %;n/A;75;25;40/B;66,7;33,3;30",
        "class,Passed,Pass %,Total/A,30,75,40/B,20,67,30",
        "class,Passed,Total/,(%),(n)/A,75,40/B,67,30",
        "class,Passed,,Total/,n,%,/A,30,75,40/B,20,67,30",
        "class,Events per 1000,n/A,750,40/B,667,30",
        "class,Pass %,N/A,75,40/B,66.7,30/Total,71.4,70",
    ],
)
def test_percentages_with_their_trials_are_read(text):
    assert counts(text) == (50, 70)


@pytest.mark.parametrize(
    ("text", "named", "expected"),
    [
        ("Klasse;Bestanden (%);Schüler/A;75;40/B;66,7;30", "which column", (50, 70)),
        ("class,Yes,No,n/A,75,25,40/B,67,33,30", "add up to 100", (50, 70)),
        ("lot,Defect %,Inspected/A,0.5,1000/B,0.2,2000", "0.5% or 50%", (9, 3000)),
        ("class,Pass %,N/A,75,40/B,33,10", "no whole number out of 10", (30, 40)),
    ],
)
def test_doubtful_percentages_are_asked_about(text, named, expected):
    assert guessed(text, named).tally[:2] == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Outcome,Percent/Yes,75/No,25", {}),
        ("Outcome,Percent/Yes,75/No,25", {"weight": "Percent"}),
        ("class,Yes %,No %/A,75,25/B,60,40", {}),
        ("class,n,Percent/A,30,60/B,20,40", {}),
        ("class,Yes %,No %/A,75,25/B,60,40", {"successes": "Yes %", "failures": "No %"}),
    ],
)
def test_percentages_alone_are_no_trials(text, said):
    with pytest.raises(Refusal, match=r"Percent|Yes %"):
        read(text, **said)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("k,n/0,2/0,2/2,5/2,5/3,9", (3, 9)),
        ("k,n/9,30/8,25/6,20/4,15/3,10/1,5", (9, 30)),
        ("arm,k,n/A,1,1/B,0,1/A,1,2/B,1,2/A,2,3/B,1,3/A,3,4/B,1,4", (4, 8)),
    ],
    ids=["with rows that add nothing", "newest first", "in arms that take turns"],
)
def test_running_totals_are_asked_about(text, expected):
    assert guessed(text, "running totals").tally[:2] == expected


def test_long_running_totals_are_asked_about_even_in_chosen_columns():
    assert guessed("a,b/1,2/1,4/2,6/4,8/5,10/5,12", "running totals", successes="a", trials="b").tally[:2] == (5, 12)
