import math
import re

import pytest
from msgspec.structs import replace

from betadesk import __version__, examples
from betadesk.findings.finding import Table
from betadesk.findings.inputs import Choice, Number
from betadesk.findings.shown_numbers import from_log
from betadesk.questions.common.summary import summarise
from betadesk.questions.groups.pair import chosen
from betadesk.questions.lessons import COURSE, LESSONS
from betadesk.questions.pages import example_for
from betadesk.questions.plan.one_arm.rule_controls import LOCK
from betadesk.questions.sections import SECTIONS, section_on_show
from betadesk.questions.write_up.methods import HIERARCHY, METHODS, method_of
from betadesk.questions.write_up.paragraph import kept, write_up
from betadesk.questions.write_up.references import WORKS
from betadesk.reports.blocks import Paragraph
from betadesk.reports.content import blocks
from betadesk.reports.entries import entries
from betadesk.study import role_edits, table_edits
from betadesk.study.keeping import Restored, restored
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.basic import Shapes
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.roles import GROUP
from betadesk.study.saved_findings import SavedFinding
from tests.asking import UNEVEN_LOTS, numbers, set_for, study_of, written

NUMBER = re.compile(r"\d*\.\d+|\d+(?:,\d{3})*")
CITATION = re.compile(r"\(([A-Z][^()]*, \d{4})\)")
SITES = study_of(North=(7, 20), South=(30, 40))
STUDIES = (
    set_for("estimate", SITES, kind="hdi").with_added_prior(Prior("Wide", (Part(Shapes(1, 1)),))),
    study_of(UNEVEN_LOTS),
    study_of([1, 0, 1, 1, 0, 1, 1, 1]),
)


def text_of(report):
    return [block.text for block in report if isinstance(block, Paragraph) and block.style != "byline"]


def numbers_in(*texts):
    return set(NUMBER.findall(" ".join(texts)))


def controls_of(section, study):
    inputs = section.question.inputs(section.question.turned_to(study, section.view))
    typed = [each for each in inputs if isinstance(each, Number) and each.value is not None]
    chosen = [option.label for each in inputs if isinstance(each, Choice) for option in each.options]
    return [*(each.quantity.show(each.value) for each in typed), *chosen, *(f"{e.label} {e.value}" for e in inputs)]


def summaries(section, study):
    if not section.key.startswith(("test/", "groups/pair", "groups/difference")):
        return []
    analysis = section.analysis(study)
    return map(summarise, chosen(analysis) if section.question.compares_groups else [analysis])


def check_numbers(section, study):
    """A number is on the page in the same digits, or else is one of the finding's values, rounded.

    Gives whether the view had an answer.
    """
    up, finding, method = write_up(section, Restored(study)), section.ask(study), METHODS[section.key]
    if not finding.is_answered:
        return False
    assert finding.answer in "".join(up.paragraph())
    page = numbers_in(finding.answer, finding.basis, study.outcomes.success, *controls_of(section, study))
    assert numbers_in(*up.paragraph(), up.grounds) <= page
    page |= numbers_in(finding.as_text())
    if (log_factor := finding.values().get("log_bf10")) is not None:
        page |= numbers_in(from_log(log_factor))
    values = [abs(each) for each in numbers(finding.values()).values() if isinstance(each, int | float)]
    values += [1 - each for each in values] + [
        study.counts.trials,
        section.analysis(study).study.settings.test.value,
        0.999,
        0.001,
    ]
    values += [math.exp(abs(each)) for name, each in finding.values().items() if "log_bf" in name and each]
    values += [each for summary in summaries(section, study) for each in (summary.estimate or 0, *summary.ends)]
    for text in numbers_in(*up.results) - page:
        half_a_digit = 0.51 * 10.0 ** -len(text.partition(".")[2])
        assert any(abs(float(text.replace(",", "")) - value) <= half_a_digit for value in values), text

    tally = study.trials.tally
    left_out = (f"{rows:,}" for rows in (tally.pending, tally.unreadable, tally.unticked, tally.filtered))
    page |= numbers_in(method.how, HIERARCHY, __version__, *left_out, *(prior.words() for prior in study.priors))
    assert numbers_in(CITATION.sub("", " ".join(up.methods))) <= page
    assert set(CITATION.findall(up.account)) <= WORKS.keys()
    return True


def studies_for(section):
    if section.question is LESSONS:
        return [LESSONS.own_study(section.view, step) for step in range(len(COURSE[section.view].steps) + 1)]
    return [*STUDIES, study_of(), examples.by_title()[example_for(section)].load()]


def test_every_view_has_its_question_and_methods():
    assert SECTIONS.keys() <= METHODS.keys(), "Add the view to questions/write_up/methods.py."


@pytest.mark.parametrize("section", SECTIONS.values(), ids=list(SECTIONS))
def test_every_number_in_a_paragraph_is_its_findings(section):
    assert sum(check_numbers(section, study) for study in studies_for(section)), "No study gives this view an answer."


@pytest.mark.parametrize("example", examples.all_examples(), ids=lambda example: example.title)
def test_an_examples_report_opens_with_its_question_and_answer(example):
    study = example.load()
    section, first = section_on_show(study), text_of(blocks(study, example.title))[0]
    purpose = study.report_options.purpose
    assert purpose
    assert first.startswith(purpose)
    question, _, rest = first.removeprefix(f"{purpose} ").partition("? ")
    assert re.fullmatch(re.sub(r"\\{\w+\\}", ".+", re.escape(method_of(section.key, study).asks)), f"{question}?")
    finding = section.ask(study)
    assert finding.answer in rest or finding.headline.verdict in rest
    assert any(finding.answer in text for text in text_of(blocks(study, example.title)))
    for saved in (SavedFinding(section.key), *(study.report or ())):
        assert check_numbers(SECTIONS[saved.question], restored(study, saved.choices).study)


def test_a_question_that_is_asked_twice_is_answered_in_one_paragraph():
    first = text_of(blocks(examples.by_title()["Two batters"].load(), ""))[0]
    # The 2.5% and 97.5% points of Beta(2, 4) and of Beta(8, 16).
    assert re.search(r"\? The newcomer\. .* 5\.3% and 72%.* The regular\. .* 16% and 53%", first)
    assert first.count("?") == 1


def test_a_protocol_gives_its_thresholds_and_no_empty_count():
    study = set_for("plan/monitoring", study_of(), futility=0.07, certainty=0.93)
    for key in ("plan/monitoring", "plan/operating"):
        assert all(part in written(key, study) for part in ("7%", "93%"))
        assert "0 of 0." not in written(key, study)


def with_kept(study, key="estimate"):
    return replace(study, report=(kept(SECTIONS[key], study),))


def paragraph_of(study):
    written = entries(study)[0].written
    return f"{''.join(written.paragraph())} {written.grounds}"


def test_a_kept_finding_holds_its_filter_through_a_rename_and_says_when_its_column_is_gone():
    study = replace(with_kept(role_edits.only_where(SITES, GROUP, "North")), roles=SITES.roles)
    assert "7 of 20" in paragraph_of(study)
    assert "Left out: 1 row outside the filter." in entries(study)[0].written.methods
    study = table_edits.with_column_renamed(study, GROUP, "Site")
    assert "“Site” is “North”" in paragraph_of(study)
    study = table_edits.with_column(table_edits.without_column(study, GROUP), "Other")
    assert all(part in paragraph_of(study) for part in ("37 of 60", "“Site”, which the table no longer has"))


def test_a_kept_finding_outlives_its_prior_and_takes_new_names_for_the_outcomes():
    study = with_kept(SITES.with_added_prior(Prior("Firm", (Part(Shapes(13, 27)),)))).without_active_prior()
    study = replace(study, outcomes=Outcomes("Cured", "Not"))
    assert all(part in paragraph_of(study) for part in ("“Cured” is about 50%", "Beta(13, 27)"))


def test_a_kept_default_stays_while_the_data_change():
    study = with_kept(study_of([(19, 100_000)]), "test/value")
    assert "above or below 200 ppm?" in paragraph_of(replace(study, table=SITES.table))


def test_a_finding_without_an_answer_is_only_named_as_left_out():
    north = kept(SECTIONS["estimate"], SITES.with_settings("viewpoint", group="North"))
    report = north, kept(SECTIONS["groups/pair"], SITES), kept(SECTIONS["estimate"], SITES)
    found = blocks(replace(study_of([(3, 9)]), report=report), "Name")
    texts = text_of(found)
    assert "about 35%" in texts[0]
    assert sum("has no answer" in text for text in texts) == 2
    assert sum(text.startswith("The outcome is") for text in texts) == 1
    assert __version__ in found[1].text


def test_a_kept_rule_is_reported_as_locked_only_if_it_is_the_one_that_was_locked():
    section, study = SECTIONS["plan/monitoring"], study_of([1, 1, 0])
    strict = set_for(section.key, study, futility=0.3)
    study = replace(study, report=(kept(section, study), kept(section, strict)))
    locked = section.question.edited(section.question.turned_to(study, "operating"), LOCK.name, True)
    same, other = (entry.written.finding for entry in entries(locked))
    assert (same.answer, same.basis) == (section.ask(locked).answer, section.ask(locked).basis)
    assert ("draft" in same.answer, "draft" in other.answer, "30%" in other.basis) == (False, True, True)


def test_the_parts_of_a_protocol_are_tables_with_their_own_headings():
    study = with_kept(study_of([1, 1, 0]), "plan/monitoring")
    tables = [block for block in blocks(study, "Protocol") if isinstance(block, Table)]
    assert {"After trials", "True rate"} <= {table.headings[0] for table in tables}
    assert all(any(row) for table in tables for row in table.texts())
