"""The paragraph and the methods of any finding, from what its view gives. No number is worked out here."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from betadesk import __version__
from betadesk.findings.finding import Finding
from betadesk.findings.inputs import Choice, Input, Number, Steps, Text, Toggle
from betadesk.findings.shown_numbers import counted, listed, sentences
from betadesk.questions.common.basis import BETWEEN_ITEMS, group_name, prior_words, rate_name
from betadesk.questions.common.defaults import as_chosen
from betadesk.questions.pages import page_of
from betadesk.questions.sections import Section
from betadesk.questions.write_up import apa
from betadesk.questions.write_up.methods import HIERARCHY, Method, method_of
from betadesk.questions.write_up.runs import Runs
from betadesk.study.analysis import Analysis
from betadesk.study.keeping import Restored, choices_of
from betadesk.study.saved_findings import SavedFinding
from betadesk.study.study import Study

_OPENINGS = {
    "Data": "The data were",
    "Prior": "The prior was",
    "Prior for each group": "Each group's prior was",
    "Prior for each arm": "Each arm's prior was",
    "Prior for the mean": "The prior for the mean was",
}
_WITHOUT_EFFECT = ("order", "pinned", "exact", "curve")


class WriteUp(NamedTuple):
    """Only the `question` is written for a finding that has no answer."""

    finding: Finding
    question: str
    grounds: str = ""
    methods: str = ""
    statistics: Runs = ()

    def reply(self, in_apa_style: bool = False) -> Runs:
        statistics = self.statistics if in_apa_style else ()
        return self.finding.answer, *statistics, f" {self.grounds}".rstrip()

    def paragraph(self, in_apa_style: bool = False) -> Runs:
        return f"{self.question} ", *self.reply(in_apa_style)


def kept(section: Section, study: Study) -> SavedFinding:
    """With the defaults as they stand, since a tested value that followed the data would change the question."""
    settled = as_chosen(section.analysis(study).study, section.question.views[section.view].settings)
    return SavedFinding(section.key, choices=choices_of(settled))


def title_of(section: Section) -> str:
    page = page_of(section)
    return f"{page.title} ({section.question.views[section.view].title})" if len(page.keys) > 1 else page.title


def write_up(section: Section, restored: Restored) -> WriteUp:
    study, group = restored.study, restored.study.viewpoint.group
    if not section.question.compares_groups and group is not None and group not in study.trials.groups:
        missing = Finding(f"The table has no group “{group_name(group)}” any more.", is_answered=False)
        return WriteUp(missing, title_of(section))
    finding = section.ask(study)
    if not finding.is_answered:
        return WriteUp(finding, title_of(section))
    analysis = section.analysis(study)
    method = method_of(section.key, study) or Method(page_of(section).title, "", "own")
    inputs = _inputs(section, study)
    words = {each.name: shown for each in inputs if (shown := _shown(each))}
    rate = rate_name(analysis) if method.model == "rate" else study.outcomes.rate
    try:
        question = method.asks.format_map(words | {"rate": rate})
    except KeyError:
        # Some controls appear only for some data.
        question = page_of(section).title
    methods = sentences(
        *_data(analysis),
        _model(analysis, method),
        method.how,
        _priors(study) if method.uses_all_priors else "",
        _settings(inputs) if method.lists_settings else "",
        f"Results were computed without sampling, in BetaDesk {__version__}.",
    )
    grounds = sentences(*map(_sentence, finding.basis.split(BETWEEN_ITEMS)), restored.caution)
    # The values and the workings hold on to everything that went into them, for each of perhaps 10,000 groups.
    printed = replace(finding, values=dict, workings=None)
    return WriteUp(printed, question, grounds, methods, apa.statistics(finding, analysis))


def _inputs(section: Section, study: Study) -> tuple[Input, ...]:
    return section.question.inputs(section.question.turned_to(study, section.view))


def _sentence(item: str) -> str:
    name, _, rest = item.partition(": ")
    if not item or rest.startswith("0 of 0"):
        return ""
    return f"{_OPENINGS[name]} {rest}." if name in _OPENINGS else f"{item}."


def _shown(control: Input) -> str:
    match control:
        case Number() if control.value is not None:
            return control.quantity.show(control.value)
        case Choice():
            return next((each.label for each in control.options if each.value == control.value), "")
        case Toggle():
            return "(ticked)" if control.value else ""
        case Steps() | Text():
            return str(control.value)
    return ""


def _settings(inputs: tuple[Input, ...]) -> str:
    """In the words of the page, where a control without a label carries on the phrase before it."""
    phrases: list[str] = []
    for each in {each.name: each for each in inputs}.values():
        if each.name in _WITHOUT_EFFECT or not (shown := _shown(each)):
            continue
        if phrases and not each.label and isinstance(each, Number):
            phrases[-1] += f" {shown}"
        elif phrases and each.label[:1].islower():
            phrases[-1] += f" {each.label} {shown}"
        else:
            phrases.append(sentences(each.label or each.spoken, shown))
    return f"Settings: {'; '.join(phrases)}." if phrases else ""


def _data(analysis: Analysis) -> Iterator[str]:
    study, trials = analysis.study, analysis.trials
    roles, tally = study.roles, trials.tally
    yield f"Each trial is “{study.outcomes.success}” or “{study.outcomes.failure}”, and rates are those of the first."
    jobs = {"groups come from": roles.group if trials.has_groups else None, "trials are clustered by": roles.unit}
    jobs |= {"comparison is within": roles.within, "rows are ordered by": roles.order}
    for job, column in jobs.items():
        if column is not None:
            yield f"The {job} the column “{study.table.column(column).name}”."
    reasons = {"with no outcome": tally.pending, "that could not be read": tally.unreadable}
    reasons |= {"unticked by hand": tally.unticked, "outside the filter": tally.filtered}
    if left_out := [f"{counted(rows, trials.noun)} {reason}" for reason, rows in reasons.items() if rows]:
        yield f"Left out: {listed(left_out)}."
    elif tally.trials:
        yield f"No {trials.noun} was left out."


def _model(analysis: Analysis, method: Method) -> str:
    if method.model == "own":
        return ""
    if method.model == "groups":
        return _model_of_groups(analysis)
    if not analysis.counts.trials:
        return "There were no trials yet, so the result rests on the prior."
    if analysis.assay:
        return (
            "The binomial likelihood allows for the test's sensitivity and specificity, and for any pooling of "
            "samples (Gelman & Carpenter, 2020)."
        )
    if analysis.varies:
        return f"Rates were allowed to vary {analysis.sample.between}, in {HIERARCHY}."
    if analysis.lot_size:
        return (
            "The trials were taken as a random sample of the lot, drawn without replacement (a hypergeometric "
            "likelihood). The prior is on the chance of each item."
        )
    return (
        "Trials were taken to be independent with one true rate, and the prior was updated with their binomial "
        "likelihood (Gelman et al., 2013)."
    )


def _model_of_groups(analysis: Analysis) -> str:
    roles = analysis.study.roles
    strata = (
        "Groups that are compared within a column, or on the same people or items, have one common odds ratio, from "
        "the likelihood given each stratum's total. Single matched pairs have a Dirichlet prior (Altham, 1971)."
    )
    has_strata = roles.within is not None or roles.unit is not None or (roles.is_wide and roles.paired)
    return sentences(
        "Each group's posterior comes from its own rows: by the binomial likelihood, or by a hierarchical "
        "Beta-binomial model if the result says that its rates vary (Gelman et al., 2013).",
        strata if has_strata else "",
    )


def _priors(study: Study) -> str:
    return f"The study's priors: {'; '.join(prior_words(study, prior) for prior in study.priors)}."
