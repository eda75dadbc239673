import pytest

from betadesk.examples import all_examples
from tests.desk import Column

EXPECTED = {
    "Two batters": ("Estimate", "Chance of 18%", "Prior", "0.564"),
    "A slightly biased coin": ("Trial by trial", "Row 3", "95%", "0.5091 to 0.5512"),
    "Three people say no": ("Estimate", "Mean", "Posterior", "0.125"),
    "Ten heads in a row": ("Robustness", "Jeffreys", "Estimate", "0.955"),
    "Nine heads in ten": ("Test", "Bayes factor", "H₁", "BF₁₀ = 39.67"),
    "Rare defects": ("Estimate", "Mean", "Posterior", "35.0 ppm"),
    "Two fertilisers": ("Groups", "Chance that", "New", "0.950"),
    "Eight clinics": ("Groups", "Clinic C", "Observed", "0.480"),
    "An A-B-C test": ("Groups", "B", "Lift", "+17%"),
    "No worse than the usual treatment": ("Plan", "Plan", "Power", "0.803"),
    "A year of three lines": ("Trial by trial", "Line A", "Data", "444 of 20,740"),
    "Accept or reject a lot": ("Plan", "Bad lot", "Accepted", "0.098"),
    "An audit of 500 entries": ("Estimate", "95% bound", "Items", "at most 37"),
    "A herd with an imperfect test": ("Estimate", "Average", "Observed", "0.240"),
    "How good is a screening test": ("Groups", "Cases found", "Median", "0.8987"),
    "When to stop a study": ("Plan", "Look at 20", "“Responded”", "14 of 20"),
    "Design a one-arm trial": ("Plan", "Average patients at 20%", "Simon's optimal", "20.6"),
}


@pytest.mark.parametrize("title", [example.title for example in all_examples()])
def test_an_example_opens_on_its_tab_with_its_notes_and_numbers(desk, title):
    tab, row, column, number = EXPECTED[title]
    desk.command(title)
    assert (desk.bench.questions.question.title, desk.number(row, column)) == (tab, number)
    assert desk.window.notes_banner.isVisible()
    assert desk.bench.document.path is None


def test_the_two_batters_do_what_their_notes_say(desk):
    desk.command("Two batters")
    desk.choose("Active prior", "Regular")
    assert desk.number("Chance of 18%", "Prior") == "0.890"
    desk.choose("Active prior", "Newcomer")
    desk.click_cell(0, Column.INCLUDED)
    assert desk.number("Mean", "Posterior") == f"{6 / 18:.3f}"
