"""No question may depend on what class a distribution has, or on the model's having a closed form."""

from dataclasses import dataclass

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.special import gammaln, log_expit

from betadesk.core import Counts
from betadesk.core.sampling import SamplingModel
from betadesk.findings.figure import Band, Curve
from betadesk.questions.sections import SECTIONS
from betadesk.study import sample
from betadesk.study.priors.basic import Shapes
from betadesk.study.priors.prior import Part, Prior
from tests.asking import differences, numbers, study_of
from tests.tables import table_of_counts


@dataclass(frozen=True)
class BinomialByQuadrature(SamplingModel):
    counts: Counts

    def log_likelihood(self, log_odds):
        k, f, t = self.counts.successes, self.counts.failures, np.asarray(log_odds)
        orders = gammaln(k + f + 1) - gammaln(k + 1) - gammaln(f + 1)
        return orders + (k * log_expit(t) if k else np.zeros(t.shape)) + (f * log_expit(-t) if f else 0)

    def landmarks(self):
        return np.array([np.log((self.counts.successes + 0.5) / (self.counts.failures + 0.5))])


def study_for(key):
    """A new table each time, so that nothing is remembered from the other way of answering."""
    outcomes = [1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1]
    study = (
        study_of(A=outcomes, B=outcomes[2:9], C=(4, 11))
        if key.startswith(("groups", "test/each"))
        else study_of(outcomes)
    )
    if key == "sequence/coin":
        study = replace(study, table=table_of_counts(outcomes, simulated=True))
    priors = Prior("Mine", (Part(Shapes(5, 3)),)), Prior("Theirs", (Part(Shapes(2, 6)),), doubt=0.1, id=1)
    return replace(study, priors=priors).with_group_prior("A", 0).with_settings("estimate", span=(0.6, 0.8))


def curves(figure):
    drawn = [mark for mark in figure.marks if isinstance(mark, Curve | Band)]
    return [(mark.label, len(mark.sample(figure.x.low, figure.x.high)[0]) > 1) for mark in drawn]


@pytest.mark.parametrize("general_prior", [False, True])
@pytest.mark.parametrize("key", [key for key in SECTIONS if not key.startswith("lessons")])
def test_every_question_gets_the_closed_forms_answers_by_quadrature(key, general_prior, monkeypatch):
    closed = SECTIONS[key].ask(study_for(key))
    expected = {path: value for path, value in numbers(closed.values()).items() if path[-1] not in ("alpha", "beta")}

    monkeypatch.setattr(sample, "Binomial", BinomialByQuadrature)
    if general_prior:
        as_described, no_data = Prior.belief, BinomialByQuadrature(Counts(0, 0))
        monkeypatch.setattr(Prior, "belief", lambda prior: no_data.posterior(as_described(prior)))
    general = SECTIONS[key].ask(study_for(key))

    assert closed.is_answered
    assert expected
    assert not differences(numbers(general.values()), expected)
    assert general.answer == closed.answer
    assert curves(general.figure) == curves(closed.figure)


def test_the_quadrature_is_really_used(monkeypatch):
    monkeypatch.setattr(sample, "Binomial", BinomialByQuadrature)
    assert "alpha" not in SECTIONS["estimate"].ask(study_for("estimate")).values()["posterior"]
