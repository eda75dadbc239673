"""What a question needs before it can be answered, and the buttons that supply it."""

from betadesk.core import Distribution
from betadesk.findings.inputs import Action
from betadesk.questions.common.basis import ASSUME_ONE_RATE, offers
from betadesk.study import observing
from betadesk.study.analysis import Analysis

ADD_PRIOR = Action("add_prior", "Add a second prior", None, "A best guess of 50%, which you can then change")
CHOOSE_COLUMNS = Action("choose_columns", "Choose a column…", None)
EXAMPLE = Action("example", "Show an example", None)
NEW_GROUP = Action("new_group", "Start a group…", None)
MOST_LISTED_UNITS = 50_000


class Needs(Exception):
    """A question cannot be answered yet. The message says what it needs, and the buttons supply it."""

    def __init__(self, message: str, *remedies: Action) -> None:
        super().__init__(message)
        self.remedies = remedies


def need_trials(analysis: Analysis) -> None:
    if not analysis.counts.trials:
        raise Needs("This needs some trials. Enter them on the right, or drop a file here.")


def need_posterior(analysis: Analysis) -> Distribution:
    if not analysis.posterior.is_proper:
        raise Needs("Under the Haldane prior this needs a success and a failure. Enter them, or choose another prior.")
    return analysis.posterior


def need_few_enough_units(pooled: Analysis) -> None:
    """For a view with a row for each. Half a million would take a minute and a gigabyte."""
    if (count := len(pooled.sample.units.trials)) > MOST_LISTED_UNITS:
        raise Needs(
            f"This gives each {pooled.sample.unit} an estimate of its own, for up to {MOST_LISTED_UNITS:,} of them, "
            f"and here there are {count:,}. Keep only some of the rows, or choose another column.",
            CHOOSE_COLUMNS,
        )


def need_one_rate(analysis: Analysis) -> None:
    if analysis.varies:
        raise Needs(
            f"This is worked out for one steady rate, but here the rate varies {analysis.sample.between}. "
            "Treating it as one rate would promise too much.",
            *offers(analysis),
        )


def need_one_lot(analysis: Analysis, size: int) -> None:
    """The trials have to be one random sample of the whole lot."""
    clear = observing.LOT.remedy
    if analysis.group is not None:
        together = Action("group", "Show all groups together", None)
        raise Needs("The lot size is that of all groups together, so it says nothing about one group.", together, clear)
    if (analysis.trials_left or 0) < 0:
        overdrawn = observing.overdrawn_words(analysis.counts.trials, size, analysis.study.observing.pool)
        raise Needs(f"{overdrawn} Correct the size or the trials.", clear)
    if analysis.varies and analysis.counts.trials < size:
        raise Needs(
            f"The rate varies {analysis.sample.between}, so these trials are not one random sample of one lot.",
            *offers(analysis),
            clear,
        )


def need_assay_alone(analysis: Analysis) -> None:
    """What the model of an imperfect test cannot be combined with."""
    test, plain = observing.TEST.noun, observing.TEST.remedy
    if analysis.varies:
        raise Needs(
            f"The rate varies {analysis.sample.between}, and that cannot be combined with {test}. "
            "Look at one of them at a time, or assume one rate, which gives too narrow an interval.",
            ASSUME_ONE_RATE,
            plain,
        )
    if not analysis.belief.is_proper:
        raise Needs(f"The Haldane prior gives no answer for {test}.", Action("jeffreys", "Use Jeffreys' prior", True))
