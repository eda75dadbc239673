"""How the findings that were added to a report stand to the study as it is now."""

from msgspec.structs import replace

from betadesk.questions.sections import Section
from betadesk.questions.write_up.methods import METHODS
from betadesk.questions.write_up.paragraph import kept
from betadesk.refusal import Refusal
from betadesk.reports.entries import Entry
from betadesk.study.figure_choices import FigureChoices
from betadesk.study.keeping import has_earlier_priors, restored
from betadesk.study.saved_findings import SavedFinding
from betadesk.study.study import Study


def new_finding(study: Study, section: Section) -> SavedFinding:
    """Its figure does not take a title that was written for another finding."""
    figure = study.figure_choices(section.key)
    if any(each.question == section.key and each.figure.title == figure.title for each in study.report or ()):
        figure = replace(figure, title="")
    return replace(kept(section, study), figure=figure)


def with_figure(study: Study, section: Section, figure: FigureChoices) -> tuple[SavedFinding, ...] | None:
    """The report, once these choices have been made for the figure on screen."""
    return study.report and tuple(
        replace(each, figure=figure) if is_on_show(each, section, study) else each for each in study.report
    )


def is_on_show(saved: SavedFinding, section: Section, study: Study) -> bool:
    if saved.question != section.key:
        return False
    try:
        return _what_counts(section, restored(study, saved.choices).study) == _what_counts(section, study)
    except Refusal:
        return False


def _what_counts(section: Section, study: Study) -> tuple[object, ...]:
    analysis, view = section.analysis(study), section.definition
    own = view.pinned(analysis).settings_named(view.settings) if view.settings else None
    shared = study.interval, study.sampling, study.observing, study.groups
    return study.roles, analysis.group, study.prior.parts, own, *shared


def has_earlier_prior(entry: Entry, study: Study) -> bool:
    """A finding whose grounds name no prior does not rest on the study's."""
    method, choices = METHODS.get(entry.saved.question), entry.saved.choices
    if not (method and choices):
        return False
    uses_all = method.uses_all_priors
    uses_one = any(trait.startswith("Prior") for trait in entry.written.traits)
    return (uses_all or uses_one) and has_earlier_priors(choices, study, uses_all)
