"""No two pages disagree about one quantity, whatever the roles, filters, priors and sampling model."""

import json
import tempfile
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from betadesk import cli
from betadesk.core import Counts
from betadesk.files import study_file
from betadesk.questions.common.defaults import as_chosen
from betadesk.questions.sections import SECTIONS
from betadesk.study.analysis import analyse
from betadesk.study.roles import Filter
from tests.asking import ask, differences, numbers
from tests.random_studies import ARM, K, N, pick, random_study, with_random_controls

seeded = settings(max_examples=settings().max_examples // 8, phases=[Phase.generate])


def values(key, study):
    """Empty where the view says that it has no answer."""
    finding = SECTIONS[key].ask(study)
    return finding.values() if finding.is_answered else {}


def assert_same(found, expected, key=""):
    assert not differences(numbers(found), numbers(expected)), key


def summary(values):
    return {name: values[name] for name in ("estimate", "interval")}


def group_labelled(study, label):
    return label if label in study.trials.groups else ""


def together(study):
    return study.with_settings("viewpoint", group=None)


def the_counts_are_those_of_reading_row_by_row(random, study):
    roles, successes, trials = study.roles, 0, 0
    for row in range(len(study.table)):
        cell, (piece, at) = partial(study.table.text, row), study.table.place(row)
        passes = (
            cell(each.column) in each.values if each.values else cell(each.column) >= each.low for each in roles.only
        )
        for arm in roles.arms if piece.included[at] and all(passes) else ():
            if arm.outcome is None:
                successes, trials = successes + int(cell(K)), trials + int(cell(N))
            elif text := cell(arm.outcome):
                weight = 1 if roles.weight is None else int(cell(N))
                is_success = float(text) >= 0 if roles.meaning.threshold else text == "yes"
                successes, trials = successes + (weight if is_success else 0), trials + weight
    assert analyse(study).counts == Counts(successes, trials)


def the_test_has_the_estimates_posterior(random, study):
    low, high = sorted(random.uniform(0.01, 0.99, 2).round(3).tolist())
    study = study.with_settings("estimate", span=(low, high)).with_settings("test", value=low, region=(low, high))
    estimate = values("estimate", study).get("posterior", {})
    if "below" in estimate and (test := values("test/value", study)):
        assert_same(test["chance_below"], estimate["below"])
    if "below" in estimate and (region := values("test/equivalence", study)):
        assert_same(estimate, {name: region[name] for name in ("below", "inside", "above")})


def the_interval_ends_where_the_test_says(random, study):
    study = study.with_settings("interval", kind="upper", level=0.9)
    if pieces := values("estimate", study).get("posterior", {}).get("interval"):
        end = pieces[0][1]
        if 1e-9 < end < 1 - 1e-6 and (
            test := values("test/value", as_chosen(study.with_settings("test", value=end), "test"))
        ):
            assert test["chance_below"] - 1e-5 <= 0.9 <= 1 - test["chance_above"] + 1e-5


def the_evidence_ends_at_the_tests(random, study):
    study = study.with_settings("test", value=pick(random, 0.1, 0.45), side=pick(random, "either", "above", "below"))
    if "log_bf10" in (test := values("test/value", study)) and (path := values("test/sequence", study)):
        assert_same(path["log_bf10"], test["log_bf10"])


def the_path_ends_at_the_estimate(random, study):
    estimate = values("estimate", study)
    for key in ("sequence/path", "sequence/replay"):
        if estimate and (path := values(key, study)):
            assert_same(path["by_row"][-1], summary(estimate["posterior"]))


def each_prior_has_the_estimate_that_it_would_give(random, study):
    study = together(study)
    compared = values("robustness/posteriors", study).get("estimates", {})
    for active, prior in enumerate(study.priors):
        own = [estimate for name, estimate in compared.items() if name.startswith(prior.name)]
        if own and (estimate := values("estimate", replace(study, active=active))):
            assert_same(own[0], estimate["posterior"]["estimate"])


def the_active_prior_has_the_estimate_of_the_group_on_show(random, study):
    compared, estimate = values("robustness/posteriors", study), values("estimate", study)
    if compared and estimate and estimate["posterior"]["interval"]:
        assert pytest.approx(estimate["posterior"]["estimate"], rel=2e-6) in list(compared["estimates"].values())


def the_next_trial_has_the_mean_rate(random, study):
    estimate, prediction = values("estimate", study), values("predict", study)
    if estimate and prediction and not study.observing.assay:
        mean, seen = estimate["posterior"]["mean"], SECTIONS["estimate"].analysis(study).counts
        if size := study.observing.population:
            mean = (mean * size - seen.successes) / (size - seen.trials)
        assert_same(prediction["next"], mean)
        one = values("predict", study.with_settings("predict", trials=1, successes=1))
        assert_same(one["at least 1"], mean)


def a_groups_row_is_its_estimate(random, study):
    for label, row in values("groups/all", study).get("groups", {}).items():
        name = group_labelled(study, label)
        shown = study.with_settings("viewpoint", group=name)
        assert_same(row, summary(values("estimate", shown)["posterior"]))
        if not study.roles.is_wide:
            only = (*(each for each in study.roles.only if each.column != ARM), Filter(ARM, (name,)))
            alone = replace(together(study), roles=replace(study.roles, only=only))
            alone = replace(alone, priors=(analyse(study, name).prior,), active=0)
            assert_same(row, summary(values("estimate", alone)["posterior"]))


def chance_shown(gap):
    """Within strata, `first_higher` is that of the common odds ratio."""
    return gap["chance_better"][0] if "strata" in gap else gap["first_higher"]


def the_comparisons_of_two_groups_are_one(random, study):
    names = [name for name, (_, trials) in study.trials.groups.items() if name and trials]
    if len(names) < 2:
        return
    first, second = random.permutation(names)[:2].tolist()
    study = study.with_settings("groups", better="higher", control=second)
    study = study.with_settings("comparison", pair=(first, second))
    pair, gap = values("groups/pair", study), values("groups/difference", study)
    if not (pair.get("chance_better") and gap) or gap["first_higher"] is None:
        return
    assert_same(pair["chance_better"][0], shown := chance_shown(gap))
    swapped = values("groups/difference", study.with_settings("comparison", pair=(second, first)))
    assert_same(swapped["log_bf_different"], gap["log_bf_different"])
    assert_same(chance_shown(swapped), pair["chance_better"][1])
    control = values("groups/control", study).get("groups", {}).get(first)
    if control and control["chance_better"] is not None:
        assert_same(control["chance_better"], shown)
        if "interval" in gap:
            assert_same(control["interval"], gap["interval"])
    best = values("groups/all", study).get("chance_best", {})
    if len(best) == 2 and best[first] is not None and not study.prior.belief().atoms():
        assert_same(best[first], gap["first_higher"])


def pooling_gives_the_estimate_and_the_test_of_each(random, study):
    study = together(study)
    pooled, each, estimate = (values(key, study) for key in ("groups/pooled", "test/each", "estimate"))
    is_pooled = each and "drawn towards the rest" in ask("test/each", study).answer
    if pooled and is_pooled and pooled["groups"].keys() == each["each"].keys():
        assert_same(
            {name: row["median"] for name, row in each["each"].items()},
            {name: row["median"] for name, row in pooled["groups"].items()},
        )
    sample = analyse(study).sample
    if (
        pooled
        and estimate
        and sample.varies
        and sample.by != "row"
        and set(sample.units.names()) == set(pooled["groups"])
    ):
        assert_same(pooled["population"]["median"], estimate["posterior"]["estimate"])


def a_tests_accuracy_is_the_rate_of_its_groups(random, study):
    study = study.with_settings("accuracy", positive=study.outcomes.success)
    if accuracy := values("groups/accuracy", study):
        estimate = values(
            "estimate", study.with_settings("viewpoint", group=group_labelled(study, accuracy["condition"]))
        )
        assert_same(accuracy["sensitivity"]["median"], estimate["posterior"]["median"])


def monitoring_ends_where_the_test_does(random, study):
    analysis, target = SECTIONS["estimate"].analysis(study), pick(random, 0.1, 0.45, 0.7)
    if not 0 < analysis.counts.trials <= 2000 or analysis.trials.tally.pending:
        return
    study = study.with_settings("monitoring", target=target, maximum=analysis.counts.trials, looks="none")
    monitored, test = values("plan/monitoring", study), values("test/value", study.with_settings("test", value=target))
    if monitored and test:
        assert (monitored["verdict"] == "success") == (test["chance_above"] > 0.9)
        assert monitored["taken"][-1]["successes"] == analysis.counts.successes


def the_command_line_gives_the_windows_numbers(random, study):
    section = SECTIONS[pick(random, *(key for key in SECTIONS if not key.startswith(("lessons", "plan"))))]
    study = with_random_controls(random, section, study)
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(StringIO()) as printed:
        (path := Path(folder, "a.betadesk")).write_bytes(study_file.encode(study))
        with patch("sys.argv", ["betadesk", "report", str(path), "--json", "--ask", section.key]), patch("gc.freeze"):
            assert cli.main() == 0
    for key in ("estimate", section.key):
        own = msgspec.json.encode(SECTIONS[key].ask(study).values(), enc_hook=lambda number: number.tolist())
        assert_same(json.loads(printed.getvalue())[key], json.loads(own))


AGREEMENTS = (
    the_counts_are_those_of_reading_row_by_row,
    the_test_has_the_estimates_posterior,
    the_interval_ends_where_the_test_says,
    the_evidence_ends_at_the_tests,
    the_path_ends_at_the_estimate,
    each_prior_has_the_estimate_that_it_would_give,
    the_active_prior_has_the_estimate_of_the_group_on_show,
    the_next_trial_has_the_mean_rate,
    a_groups_row_is_its_estimate,
    the_comparisons_of_two_groups_are_one,
    pooling_gives_the_estimate_and_the_test_of_each,
    a_tests_accuracy_is_the_rate_of_its_groups,
    monitoring_ends_where_the_test_does,
    the_command_line_gives_the_windows_numbers,
)


@seeded
@given(st.integers(0, 2**32))
def test_the_pages_agree(seed):
    study = random_study(np.random.default_rng(seed))
    for agreement in AGREEMENTS:
        agreement(np.random.default_rng(seed + 1), study)
