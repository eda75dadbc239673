"""The groups of a study, each with its counts and its prior."""

from typing import NamedTuple

from betadesk.core import Counts, Distribution
from betadesk.findings.inputs import Input, choice
from betadesk.questions.common.question import Needs
from betadesk.questions.common.summary import group_name
from betadesk.study.study import Study
from betadesk.study.trials import MAX_GROUPS


class Member(NamedTuple):
    name: str
    counts: Counts
    prior: Distribution

    def posterior(self) -> Distribution:
        posterior = self.prior.update(self.counts)
        if not posterior.is_proper:
            raise Needs(f"Under the Haldane prior, “{self.name}” needs a success and a failure. Choose another prior.")
        return posterior


def group_names(study: Study) -> list[str]:
    """Rows without a group make one, if they hold any trials."""
    return [name for name, (_, trials) in study.trials.groups.items() if name or trials]


def need_groups(study: Study) -> list[str]:
    names = group_names(study)
    if len(names) < 2:
        raise Needs(
            "This needs trials in at least two groups. Start a group with Data ▸ New Group and enter its trials. "
            "If a file has a column of groups, open it, press “Change…” above the tabs, and pick that column."
        )
    if len(names) > MAX_GROUPS:
        raise Needs(f"Up to {MAX_GROUPS:,} groups can be compared.")
    return names


def members(study: Study, names: list[str]) -> list[Member]:
    totals, own = study.trials.groups, dict(study.groups.priors)
    beliefs = {prior.name: prior.belief() for prior in study.priors}
    active = study.prior.belief()
    return [Member(group_name(name), Counts(*totals[name]), beliefs.get(own.get(name, ""), active)) for name in names]


def priors_words(study: Study, names: list[str]) -> str:
    present = set(names)
    own = [f"{prior} for “{group_name(group)}”" for group, prior in study.groups.priors if group in present]
    usual = f"Prior for each group: {study.prior_words()}"
    return f"{usual}, except {', '.join(own[:4])}{' and others' * (len(own) > 4)}" if own else usual


def better_input(study: Study) -> Input:
    labels = {"higher": "Higher is better", "lower": "Lower is better"}
    return choice("better", "", study.groups.better, labels, "Which rate is better")
