"""Seeded studies such as users make: with roles, filters, pending rows, any prior, any model and any controls."""

from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from betadesk.findings.inputs import Choice, Number, Steps, Text, Toggle
from betadesk.refusal import Refusal
from betadesk.study import table_edits
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors import basic, earlier, statements, values
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.roles import Arm, Filter, Meaning, Roles, Threshold
from betadesk.study.study import Study
from tests.tables import table_with

COLUMNS = ("arm", "who", "site", "date", "result", "again", "score", "k", "f", "n")
ARM, WHO, SITE, DATE, RESULT, AGAIN, SCORE, K, F, N = range(len(COLUMNS))
_WORDS = Meaning(("yes",), ("no",))
_TEXTS = {
    "looks": ["every 5", "every 10 from 20", "8, 16, 24", "none"],
    "maximum": ["", "25", "40"],
    "bounds": ["3/13, 12/43", "0/5, -/10, 4/20"],
    "baseline_from": ["", "2026-01-03", "2"],
    "baseline_to": ["", "2026-01-15", "6"],
}


def pick(random, *options):
    return options[random.integers(len(options))]


def random_table(random, size):
    arm, who = random.integers(pick(random, 2, 2, 3, 4), size=size), random.integers(pick(random, 2, 5, 12), size=size)
    spread, centre = pick(random, 0, 0, 1.5), pick(random, -6, -2, 0, 0, 1, 3)
    log_odds = centre + spread * random.normal(size=12)[who] + pick(random, 0, 0.7) * arm
    rates, trials = 1 / (1 + np.exp(-log_odds)), random.integers(1, pick(random, 4, 40, 40, 2000), size)
    successes, pending = random.binomial(trials, rates), random.random(size) < pick(random, 0, 0, 0.2)

    def outcomes():
        return np.where(pending, "", np.where(random.random(size) < rates, "yes", "no"))

    columns = (
        np.array(["A", "B", "Control", "<i>D"])[arm],
        [f"P{each}" for each in who],
        random.choice(["North", "South", "West"], size),
        [f"2026-01-{day:02}" for day in random.integers(1, 29, size)],
        outcomes(),
        outcomes(),
        np.round(log_odds + random.logistic(size=size), 1),
        successes,
        trials - successes,
        trials,
    )
    return table_with(**{name: np.asarray(cells).tolist() for name, cells in zip(COLUMNS, columns, strict=True)})


def random_roles(random):
    trials = pick(
        random,
        *[Roles((Arm(outcome=RESULT),), meaning=_WORDS)] * 3,
        *[Roles((Arm(successes=K, trials=N),))] * 2,
        Roles((Arm(successes=K, failures=F),)),
        Roles((Arm(outcome=RESULT),), meaning=_WORDS, weight=N),
        Roles((Arm(outcome=SCORE),), meaning=Meaning(threshold=Threshold())),
        Roles((Arm(outcome=RESULT), Arm(outcome=AGAIN)), pick(random, True, False), _WORDS),
    )
    shares = {"group": (ARM, 0.65), "unit": (WHO, 0.25), "within": (SITE, 0.2), "order": (DATE, 0.3)}
    given = {role: id for role, (id, share) in shares.items() if random.random() < share}
    if trials.is_wide:
        given.pop("group", None)
    filters = Filter(SITE, ("North", "West")), Filter(DATE, low="2026-01-10"), Filter(ARM, ("A", "B"))
    return replace(trials, only=tuple(each for each in filters if random.random() < 0.12), **given)


def random_description(random):
    low, middle, high = np.sort(random.choice(np.arange(1, 100), 3, replace=False) / 100).tolist()
    return pick(
        random,
        basic.Standard(pick(random, "jeffreys", "uniform", "haldane", "near-haldane")),
        basic.Shapes(*(10 ** random.uniform(-1, 2.5, 2)).tolist()),
        basic.MeanAndSpread(middle, 0.08),
        basic.GuessAndWorth(middle, pick(random, 3.0, 20.0, 500.0)),
        statements.SureRange(0.9, low, high, pick(random, True, False)),
        statements.LikeliestAndBound(high, 0.95, "above", low),
        statements.Quantiles(((0.25, low), (0.75, high))),
        statements.ChipsInBins(tuple(random.integers(0, 5, 10).tolist())),
        earlier.EarlierStudy(3, 20, 0.5, pick(random, (), (), ((9, 30), (4, 41)))),
        values.OneValue(middle),
        values.ListOfValues(((0.3, low), (0.7, high))),
    )


def random_prior(random, name, id):
    while True:
        with suppress(Refusal):
            bounds = pick(random, *[None] * 7, (0.0, 0.4), (0.2, 0.9))
            parts = tuple(Part(random_description(random), 0.5, bounds) for _ in range(pick(random, 1, 1, 1, 2)))
            return Prior(name, parts, pick(random, 0.0, 0.0, 0.0, 0.1), id=id)


def random_observing(random, trials):
    lot = {"population": max(trials, 1) * pick(random, 1, 2, 50) + pick(random, 0, 7)}
    test = {
        "sensitivity": pick(random, "90%", "45 of 50", ""),
        "specificity": pick(random, "98%", "195 of 200", ""),
        "pool": pick(random, 1, 1, 5),
    }
    return pick(random, *[{}] * 8, lot, lot, test, test, lot | test)


def random_study(random):
    size = pick(random, 1, 4, 12, 12, 30, 30, 60)
    priors = [pick(random, Prior("One"), random_prior(random, "One", 0))]
    if random.random() < 0.4:
        priors.append(random_prior(random, "Two", 1))
    study = Study(
        table=random_table(random, size),
        roles=random_roles(random),
        outcomes=Outcomes(*pick(random, ("Yes", "No"), ("Cured", "Not cured"), ("Defective", "Fine"))),
        priors=tuple(priors),
        active=int(random.integers(len(priors))),
    )
    if random.random() < 0.2:
        study = table_edits.ticked(study, np.unique(random.integers(size, size=3)), False)
    if random.random() < 0.3:
        study = study.with_group_prior("A", pick(random, *priors).id)
    if study.trials.has_groups and random.random() < 0.2:
        study = study.with_settings("viewpoint", group=pick(random, *study.trials.groups))
    kind = pick(random, "central", "central", "central", "hdi", "upper", "lower")
    return (
        study.with_settings("interval", level=pick(random, 0.95, 0.95, 0.8, 0.999), kind=kind)
        .with_settings("sampling", rates=pick(random, "auto", "auto", "auto", "one", "varying"))
        .with_settings("observing", **random_observing(random, study.counts.trials))
    )


def with_random_controls(random, section, study):
    """Up to three of the view's own controls, set as the window sets them. It may refuse some."""
    question = section.question
    study = question.turned_to(study, section.view)
    for _ in range(random.integers(4)):
        controls = [
            each for each in question.inputs(study) if isinstance(each, Number | Choice | Toggle | Steps | Text)
        ]
        if controls:
            with suppress(Refusal):
                control = pick(random, *controls)
                study = question.edited(study, control.name, _random_value(random, control))
    return study


def _random_value(random, control):
    match control:
        case Number():
            return control.quantity.read(control.quantity.show(pick(random, *control.quantity.stops)))
        case Choice():
            return pick(random, *control.options).value
        case Steps():
            return int(random.integers(control.last + 1))
        case Toggle():
            return not control.value
    return pick(random, *_TEXTS.get(control.name, ["", "yes", "12"]))
