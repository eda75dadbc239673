"""The groups of a study, each analysed on its own, and what every comparison of them has to say."""

from betadesk.core import Counts, Distribution, progress
from betadesk.core.sampling.varying_rates import LEAST_UNITS
from betadesk.findings.inputs import Choice, Input, Option
from betadesk.findings.shown_numbers import fraction, joined, listed
from betadesk.questions.common.basis import data_words, filter_words, group_name, prior_words
from betadesk.questions.common.control_group import group_names
from betadesk.questions.common.grouping import group_options, split_offers
from betadesk.questions.common.needs import CHOOSE_COLUMNS, NEW_GROUP, Needs, need_trials
from betadesk.study.analysis import Analysis
from betadesk.study.dataset import By
from betadesk.study.roles import TYPED_ROLES
from betadesk.study.study import MOST_PRIORS, Study
from betadesk.study.trials import MAX_GROUPS

_MOST_NAMED = 3
_NO_GROUP = Option(None, "no group")


def need_groups(study: Study) -> list[str]:
    names = group_names(study)
    if len(names) < 2:
        raise Needs(
            "This compares groups, such as two treatments or several classes, and your trials are not in groups yet.",
            *split_offers(study, has_groups=False),
            NEW_GROUP if study.roles == TYPED_ROLES else CHOOSE_COLUMNS,
        )
    if len(names) > MAX_GROUPS:
        raise Needs(f"Up to {MAX_GROUPS:,} groups can be compared.")
    return names


def need_groups_or_units(analysis: Analysis) -> By:
    """Without three groups, those who gave the trials take their place."""
    has_units = analysis.study.roles.unit is not None and len(group_names(analysis.study)) < LEAST_UNITS
    if not has_units:
        need_groups(analysis.study)
    need_trials(analysis)
    return "unit" if has_units else "group"


def name_of(member: Analysis) -> str:
    return group_name(member.group)


def named(members: list[Analysis]) -> str:
    names = [f"“{name_of(each)}”" for each in members[:_MOST_NAMED]]
    return listed([*names, f"{len(members) - len(names):,} more"] if len(members) > len(names) else names)


def posteriors(members: list[Analysis]) -> list[Distribution]:
    found = []
    for index, member in enumerate(members):
        progress.tell(index / len(members))
        found.append(member.posterior)
        if not found[-1].is_proper:
            raise Needs(
                f"Under the Haldane prior, “{name_of(member)}” needs a success and a failure. Choose another prior."
            )
    return found


def too_small(analysis: Analysis, members: list[Analysis]) -> list[Analysis]:
    """Those with none of the rarer outcome, where the overall rate would give less than one.

    Their posteriors are mostly prior, and a vague prior's long tail would win any ranking. A group that the user has
    described by a prior of its own is ranked by that.
    """
    whole = analysis.counts
    rarer = min(whole.successes, whole.failures)

    def is_too_small(member: Analysis) -> bool:
        counts = member.counts
        seen = counts.successes if whole.successes <= whole.failures else counts.failures
        return member.prior.is_vague and not seen and rarer * counts.trials < max(whole.trials, 1)

    return list(filter(is_too_small, members))


def too_small_on(pair: list[Analysis], first: Counts, second: Counts) -> list[Analysis]:
    """The same for two groups, going by these of their trials alone."""
    whole = Counts(first.successes + second.successes, first.trials + second.trials)
    return too_small(pair[0].of_counts(whole), [pair[0].of_counts(first), pair[1].of_counts(second)])


def too_small_words(analysis: Analysis, small: list[Analysis]) -> str:
    if not small:
        return ""
    whole, outcomes = analysis.counts, analysis.study.outcomes
    if len(small) == 1:
        return f"{named(small)}, with {fraction(small[0].counts)}, has too few trials to rank."
    rarer = outcomes.success if whole.successes <= whole.failures else outcomes.failure
    return f"{named(small)} have too few trials to rank: none has had a “{rarer}” yet."


def unused_prior_words(study: Study, members: list[Analysis]) -> str:
    if study.prior.is_vague or any(member.prior is study.prior for member in members):
        return ""
    return "Your prior is not used here until you say which group it describes."


def priors_words(study: Study, members: list[Analysis]) -> str:
    by_prior: dict[int, list[Analysis]] = {}
    for member in members:
        by_prior.setdefault(member.prior.id, []).append(member)
    *special, usual = sorted(by_prior.values(), key=lambda own: (len(own), own[0].prior.is_vague))
    if not special:
        return f"Prior for each group: {prior_words(study, usual[0].prior)}"
    own = "; ".join(f"for {named(each)}, {prior_words(study, each[0].prior)}" for each in special)
    return f"Priors: {own}; otherwise {prior_words(study, usual[0].prior)}"


def pair_basis(analysis: Analysis, pair: list[Analysis], *others: str) -> str:
    data = ", ".join(f"{fraction(each.counts)} in “{name_of(each)}”" for each in pair)
    return joined(data_words(analysis, data), filter_words(analysis.study), *others)


def models_words(members: list[Analysis]) -> str:
    if varying := [member for member in members if member.varies]:
        return f"Rates vary {varying[0].sample.between} in {named(varying)}: medians"
    if uneven := [member for member in members if member.sample.should_vary]:
        return f"One rate for each group, as you chose, though it may vary within {named(uneven)}"
    return ""


def results(members: list[Analysis]) -> dict[str, Distribution]:
    if len(members) > MOST_PRIORS:
        raise Needs(
            "There are too many groups to carry over. Pick one as the current group, or let them inform each other."
        )
    return {name_of(member): member.predictive_rate for member in members}


def prior_inputs(study: Study) -> tuple[Input, ...]:
    """For a prior that is not vague. Given to every group, it would be counted once for each."""
    names = group_names(study)
    described = [group for group, id in study.groups.priors if id == study.prior.id and group in study.trials.groups]
    is_stratified = study.roles.within is not None or study.dataset.unit == "row"
    if study.prior.is_vague or len(names) < 2 or len(described) > 1 or is_stratified:
        return ()
    value = next((group for group in described if group in names), None)
    options = _NO_GROUP, *group_options(tuple(names))
    return (Choice("described_group", "My prior describes", value, "The others take Jeffreys.", options=options),)
