"""What to say of a comparison within strata: whom it covers, how the strata differ, and its method."""

import re

import numpy as np

from betadesk.findings.shown_numbers import chance_words, counted, listed, sentences
from betadesk.questions.groups.strata_table import Comparison
from betadesk.study.strata import Average, Strata
from betadesk.study.study import Study

_MOST_TOLD = 4
_NOUN = re.compile(
    r"“(participant|subject|patient|respondent|student|pupil|user|customer|animal|pair|item|sample|rater|site|clinic)"
    r"s?[ _.]?(id|no|number)?”"
)
_METHODS = {
    "pairs": "The four kinds of matched pair have a Dirichlet(½, ½, ½, ½) prior, from whose posterior the difference "
    "between the rates follows (Altham, 1971).",
    "units": "Each {name} has a difference of its own between the two rates, and they count alike. These differences "
    "were taken as normal, with flat priors on their mean and on the logarithm of their standard deviation, so that "
    "the mean has the t distribution of a paired test (Gelman et al., 2013). Its standard error was not allowed "
    "below what binomial chance gives.",
    "strata": "Each group's rate was averaged over the same mix of {name}, with Cochran's weights, so the effect need "
    "not be the same in each. The average has the Beta posterior, under Jeffreys' prior, of a binomial sample with "
    "the same variance, and differences were integrated over those posteriors.",
}


def count_words(count: int, unit: str) -> str:
    """Such as "24 participants", where the column's name is a noun that is known."""
    if unit == "row":
        return counted(count, "pair")
    noun = _NOUN.fullmatch(unit.lower())
    return counted(count, noun[1]) if noun else f"{counted(count, 'value')} of {unit}"


def opening(strata: Strata) -> str:
    if not strata.are_units:
        return f"Allowing for {strata.name}"
    return (
        f"Over {count_words(strata.units, strata.unit)}{'' if strata.unit == 'row' else ' with trials in both groups'}"
    )


def scope(strata: Strata) -> str:
    if strata.unit == "row":
        return f"This goes by {count_words(strata.units, strata.unit)}."
    return (
        f"Both groups have the same {count_words(strata.units, strata.unit)}."
        if strata.are_units
        else f"This allows for {strata.name}."
    )


def uneven_words(strata: Strata) -> str:
    if strata.are_units or not strata.looks_uneven():
        return ""
    return f"The effect seems to differ from one {strata.name} to another, so the average does not hold for each."


def each_words(found: Comparison) -> str:
    """Of a few strata, each on its own."""
    if not 1 < len(found.each) <= _MOST_TOLD:
        return ""
    told = [
        f"{found.digits.points(each.difference, unit=False)} in “{each.label}” ({chance_words(each.first_higher)})"
        for each in found.each
        if each.first_higher is not None
    ]
    if not told:
        return ""
    unit = "ppm" if found.digits.in_ppm else "points"
    return f"Taken alone, the difference in {unit} (and the chance of {found.names[0]} being higher) is {listed(told)}."


def kinds(found: Comparison) -> dict[str, int]:
    """How many pairs have a success in both groups, in either alone, and in neither."""
    (first, second), counts = found.names, found.strata.counts
    tally = np.bincount(2 * counts[0] + counts[2], minlength=4).tolist()[::-1]
    return dict(zip(("In both", f"Only in {first}", f"Only in {second}", "In neither"), tally, strict=True))


def kinds_words(found: Comparison) -> str:
    if found.average.model != "pairs":
        return ""
    (first, second), (both, only_first, only_second, neither) = found.names, kinds(found).values()
    return (
        f"Pairs with “{found.study.outcomes.success}”: {both:,} in both, {only_first:,} only in {first}, "
        f"{only_second:,} only in {second} and {neither:,} in neither"
    )


def model_words(study: Study, strata: Strata, average: Average) -> str:
    said = {
        "pairs": "Prior for the kinds of pair: Jeffreys",
        "units": f"Each {strata.unit} may have a difference of its own, and their mean has a flat prior",
        "strata": f"Rates are for the same mix of {strata.name}, under Jeffreys' prior",
    }[average.model]
    return said if study.prior.is_vague else f"{said}; your prior is not used"


def method(strata: Strata, average: Average, with_odds_ratio: bool = False) -> str:
    said = _METHODS[average.model].format(name=strata.unit if average.model == "units" else strata.name)
    if not with_odds_ratio:
        return said
    return sentences(
        said,
        f"The odds ratio is taken to be the same in every {strata.name}. It comes from the likelihood given each "
        "one's total, and its prior is that of the odds under Beta(½, ½).",
        ""
        if average.model == "units"
        else "The Bayes factor sets that prior against an odds ratio of exactly 1 (Kass & Raftery, 1995).",
    )
