"""The paragraph and the methods of any finding, from what its view gives."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from betadesk import __version__
from betadesk.findings.finding import Finding
from betadesk.findings.shown_numbers import BETWEEN_ITEMS, sentences
from betadesk.questions.common.basis import filter_words, group_name, prior_words, rate_name
from betadesk.questions.common.control_group import group_names
from betadesk.questions.common.defaults import as_chosen
from betadesk.questions.pages import page_of
from betadesk.questions.sections import Section
from betadesk.questions.write_up import apa, procedure
from betadesk.questions.write_up.methods import Method, method_of
from betadesk.questions.write_up.runs import Runs
from betadesk.questions.write_up.settings import named_settings, shown
from betadesk.study.analysis import Analysis
from betadesk.study.keeping import Restored, choices_of
from betadesk.study.saved_findings import SavedFinding
from betadesk.study.study import Study

_OPENINGS = {
    "Data": "The data were",
    "Prior": "The prior was",
    "Prior for each group": "Each group's prior was",
    "Prior for the mean": "The prior for the mean was",
}
_IN_ORDER = ("sequence/", "test/sequence", "plan/monitoring")
_SOFTWARE = f"BetaDesk {__version__} calculated the results by formula and numerical integration."


class WriteUp(NamedTuple):
    """Only the `question` is written for a finding that has no answer.

    `scope` says which rows it is about, unless it is about all. `caution` says which of its choices no longer apply.
    `traits` are the priors and settings that could set it apart from another answer to the same question.
    """

    finding: Finding
    question: str
    scope: str = ""
    caution: str = ""
    grounds: str = ""
    methods: tuple[str, ...] = ()
    results: Runs = ()
    traits: tuple[str, ...] = ()

    def reply(self, in_apa_style: bool = False) -> Runs:
        return *(self.results if in_apa_style else (self.finding.answer,)), f" {self.caution}".rstrip()

    def paragraph(self, in_apa_style: bool = False) -> Runs:
        opening = sentences(self.scope, "" if in_apa_style else self.question)
        return f"{opening} ".lstrip(), *self.reply(in_apa_style)

    @property
    def account(self) -> str:
        """All that a paper would put under Methods."""
        return sentences(self.grounds, *self.methods)


def kept(section: Section, study: Study) -> SavedFinding:
    """With the defaults as they stand, since a tested value that followed the data would change the question."""
    view = section.definition
    settled = as_chosen(view.pinned(section.analysis(study)), view.settings)
    return SavedFinding(section.key, choices=choices_of(settled))


def title_of(section: Section) -> str:
    page = page_of(section)
    return f"{page.title} ({section.definition.title})" if len(page.keys) > 1 else page.title


def write_up(section: Section, restored: Restored) -> WriteUp:
    study, group = restored.study, restored.study.viewpoint.group
    if not section.question.compares_groups and group is not None and group not in study.trials.groups:
        missing = Finding(f"The table has no group “{group_name(group)}” any more.", is_answered=False)
        return WriteUp(missing, title_of(section))
    finding = section.ask(study)
    if not finding.is_answered:
        return WriteUp(finding, title_of(section))
    analysis, inputs = section.analysis(study), section.question.inputs(section.question.turned_to(study, section.view))
    method = method_of(section.key, study) or Method(page_of(section).title, "", "own")
    words = {each.name: text for each in inputs if (text := shown(each))}
    rate = rate_name(analysis) if method.model == "rate" else study.outcomes.rate
    try:
        question = method.asks.format_map(words | {"rate": rate})
    except KeyError:
        # Some controls appear only for some data.
        question = page_of(section).title
    names = [each.value for each in inputs if each.name in ("first", "second")] if method.model == "groups" else []
    pair = analysis.groups(names) if names else []
    settings = named_settings(inputs)
    # A plan for a new sample uses no rows, and does not miss the columns that it was set up with.
    used, caution = (analysis.before_any_trials(), "") if "fresh" in words else (analysis, restored.caution)
    methods = (
        *procedure.data(used, section.key.startswith(_IN_ORDER)),
        *([finding.method] if finding.method else _model(analysis, method, pair, finding)),
        _priors(study) if method.uses_all_priors else "",
        f"Settings: {'; '.join(settings)}." if settings and method.lists_settings else "",
        _SOFTWARE,
    )
    items = finding.basis.split(BETWEEN_ITEMS)
    return WriteUp(
        # The values and the workings hold on to everything that went into them, for each of perhaps 10,000 groups.
        replace(finding, values=dict, workings=None),
        question,
        _scope(analysis, items),
        caution,
        sentences(*map(_sentence, items)),
        tuple(filter(None, methods)),
        apa.results(finding, used, pair),
        (*(item for item in items if item and not item.startswith("Data: ")), *settings),
    )


def _scope(analysis: Analysis, items: list[str]) -> str:
    """A plan that does not look at the rows has none."""
    if not any(item.startswith("Data: ") for item in items):
        return ""
    group = "" if analysis.group is None else f"Only the group “{group_name(analysis.group)}”"
    return sentences(*(f"{each}." for each in (group, filter_words(analysis.study)) if each))


def _sentence(item: str) -> str:
    name, _, rest = item.partition(": ")
    if not item or rest.startswith("0 of 0"):
        return ""
    return f"{_OPENINGS[name]} {rest}." if name in _OPENINGS else f"{item}."


def _model(analysis: Analysis, method: Method, pair: list[Analysis], finding: Finding) -> Iterator[str]:
    if method.model == "groups":
        yield procedure.model_of_groups(pair or analysis.groups(group_names(analysis.study)))
    elif method.model == "rate":
        yield procedure.model_of_the_rate(analysis)
    yield method.how
    printed = finding.as_text() if method.where else ""
    yield from (sentence for phrase, sentence in method.where if phrase in printed)


def _priors(study: Study) -> str:
    return f"The study's priors: {'; '.join(prior_words(study, prior) for prior in study.priors)}."
