"""What a report says, and in which order."""

import pytest
from msgspec.structs import replace

from betadesk import examples
from betadesk.findings.finding import Table
from betadesk.questions.sections import SECTIONS
from betadesk.questions.write_up.paragraph import kept, write_up
from betadesk.reports import added
from betadesk.reports.blocks import Heading, Paragraph, Picture, kept_with_next
from betadesk.reports.content import blocks
from betadesk.reports.entries import entries
from betadesk.study import role_edits
from betadesk.study.figure_choices import FigureChoices
from betadesk.study.keeping import Restored
from betadesk.study.priors.basic import Shapes
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.roles import GROUP, Arm, Meaning, Roles
from betadesk.study.saved_findings import ReportOptions
from betadesk.study.study import Study
from tests.asking import set_for, study_of
from tests.tables import table_with

ESTIMATE = SECTIONS["estimate"]
SITES = study_of(North=(7, 20), South=(30, 40))
NORTH = role_edits.only_where(SITES, GROUP, "North")
OUTCOMES = Meaning(("yes",), ("no",))


def reported(study, *findings, **options):
    return blocks(replace(study, report=findings or None, report_options=ReportOptions(**options)), "Name")


def under(heading, report):
    texts, start = [], report.index(Heading(heading)) + 1
    while start < len(report) and isinstance(report[start], Paragraph):
        texts.append(report[start].text)
        start += 1
    return texts


def headings(report):
    return [block.text for block in report if isinstance(block, Heading)]


def in_apa_style(key, study):
    return "".join(write_up(SECTIONS[key], Restored(study)).paragraph(in_apa_style=True))


def test_conclusions_lead_with_what_sets_them_apart_and_leave_out_the_grounds():
    firm = SITES.with_prior(Prior(parts=(Part(Shapes(13, 27)),)))
    report = reported(SITES, kept(ESTIMATE, SITES), kept(ESTIMATE, NORTH))
    whole, north = under("Conclusions", report)
    assert whole.startswith("What is the rate")
    assert north.startswith("Only rows where “Group” is “North”.")
    assert "Jeffreys" not in whole + north
    first, second = headings(reported(SITES, kept(ESTIMATE, SITES), kept(ESTIMATE, firm)))[2:4]
    assert first.startswith("1. Prior: Jeffreys")
    assert second.startswith("2. Prior: Beta(13, 27)")


def test_a_long_answer_is_summed_up_and_given_whole_with_its_finding():
    study, section = examples.by_title()["A year of three lines"].load(), SECTIONS["sequence/models"]
    report, finding = (
        reported(study, kept(section, study), kept(ESTIMATE, study), prints_notes=False),
        section.ask(study),
    )
    assert finding.headline.verdict in under("Conclusions", report)[0]
    assert finding.answer not in under("Conclusions", report)[0]
    assert finding.answer in under(headings(report)[2], report)


def test_the_users_words_come_first_and_a_caption_is_used_throughout():
    finding = replace(kept(ESTIMATE, SITES), caption="All sites", comment="As we hoped.")
    report = reported(replace(SITES, notes="Ship it."), finding, purpose="We asked")
    assert headings(report)[1:4] == ["Summary", "Conclusion", "All sites"]
    assert under("Summary", report) == ["We asked.", "Ship it."]
    assert under("Conclusion", report)[0].startswith("All sites. Taking all groups together, the ")
    assert under("All sites", report)[-1] == "As we hoped."
    assert any(block.text.startswith("Figure 1. All sites.") for block in report if isinstance(block, Paragraph))


@pytest.mark.parametrize("example", examples.all_examples(), ids=lambda example: example.title)
def test_an_examples_tips_are_not_printed(example):
    assert not example.load().report_options.prints_notes


def test_a_short_report_has_no_tables_methods_or_references():
    report = reported(SITES, is_short=True)
    assert not {"Methods", "References"} & set(headings(report))
    assert {type(block) for block in report} == {Heading, Paragraph, Picture}


def test_methods_say_once_what_was_done_and_nothing_else():
    keys = "groups/pair", "groups/control", "test/value"
    report = reported(SITES, *(kept(SECTIONS[key], SITES) for key in keys))
    methods = " ".join(under("Methods", report))
    assert methods.count("The outcome is") == methods.count("Each group's prior was updated") == 1
    assert "Findings 1 and 2." in methods
    assert "Tested rate = 50%" in methods
    assert not any(word in methods for word in ("hierarchical", "Margin"))
    # A lot of known size has no Bayes factor.
    lot = SITES.with_settings("observing", population=500)
    assert "Bayes factor" not in write_up(SECTIONS["test/value"], Restored(lot)).account
    start = report.index(Heading("References"))
    assert set(range(start - 1, len(report) - 1)) <= kept_with_next(report)


def test_an_apa_test_has_its_estimate_once_and_no_question():
    # Beta(4, 1) has the mean 4/5, the quantiles p^(1/4), and 15/16 of its mass above one half.
    study = study_of([(3, 3)]).with_prior(Prior(parts=(Part(Shapes(1, 1)),)))
    assert in_apa_style("test/value", set_for("test/value", study, value=0.5)) == (
        "The analysis included 3 trials. The estimated rate of “Yes” was M = .800, 95% CrI [.398, .994]. "
        "The posterior probability that it was above .50 was .938."
    )


def test_apa_results_count_the_participants():
    table = table_with(Participant=list("AABBCCDD"), Correct=["yes", "no", "yes", "yes", "no", "yes", "yes", ""])
    study = Study(table=table, roles=Roles((Arm(outcome=1),), meaning=OUTCOMES, unit=0))
    assert in_apa_style("estimate", study).startswith("The analysis included 4 participants and 7 trials.")


def test_apa_results_keep_the_chance_of_a_range_and_say_when_there_are_no_trials():
    batters = examples.by_title()["Two batters"].load()
    assert "prior alone" in in_apa_style("estimate", batters)
    assert "The chance that it is 18% to 48%" in in_apa_style("estimate", replace(batters, table=SITES.table))


def test_apa_results_keep_a_caution():
    study = study_of([(90, 100)]).with_prior(Prior(parts=(Part(Shapes(10, 90)),)))
    caution = ESTIMATE.question.caution(ESTIMATE.analysis(study)).words or ESTIMATE.ask(study).answer.split(". ")[-1]
    assert "prior" in caution
    assert caution in in_apa_style("estimate", study)


def test_the_listing_leads_with_the_identifier_and_marks_a_missing_outcome():
    wordy = {f"Remark {number}": ["word " * 10] * 2 for number in range(4)}
    table = table_with(Amount=[10.5, 20.5], Invoice=["I-1", "I-2"], Approved=["yes", ""], **wordy)
    report = reported(Study(table=table, roles=Roles((Arm(outcome=2),), meaning=OUTCOMES)), lists_trials=True)
    listing = [block for block in report if isinstance(block, Table)][-1]
    assert listing.headings[:4] == ("Row", "Invoice", "Amount", "Approved")
    assert listing.rows[1][:4] == ("2", "I-2", "20.5", "(missing)")
    assert under("The trials", report) == ["There is no room for “Remark 2” and “Remark 3”."]


def test_a_finding_from_before_any_data_follows_the_first_file():
    study = Study(table=table_with(Cured=["yes", "no", "no"]), roles=Roles((Arm(outcome=0),), meaning=OUTCOMES))
    (entry,) = entries(replace(study, report=(kept(ESTIMATE, Study()),)))
    assert "1 of 3" in entry.written.grounds
    assert not entry.written.caution


def test_a_view_that_is_added_twice_has_a_title_for_each_figure():
    def titled(study, title):
        figure = FigureChoices(title)
        return replace(study, figures=(("estimate", figure),), report=added.with_figure(study, ESTIMATE, figure))

    def with_added(study):
        return replace(study, report=(*(study.report or ()), added.new_finding(study, ESTIMATE)))

    study = with_added(replace(titled(with_added(SITES), "All"), roles=NORTH.roles))
    assert [entry.figure.title for entry in entries(study)] == ["All", ""]
    assert [entry.figure.title for entry in entries(titled(study, "North"))] == ["All", "North"]


@pytest.mark.parametrize("key", ["estimate", "groups/pair"])
def test_an_apa_paragraph_gives_no_rate_a_second_time_as_a_percentage(key):
    text = in_apa_style(key, study_of(New=(7, 20), Usual=(2, 9)))
    assert "%" not in text.replace("95% CrI", "")
