"""Random studies, with extremes in plenty, and what must never be shown for any of them."""

import re

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from betadesk.findings.figure import Band, Curve
from betadesk.refusal import Refusal
from betadesk.study.priors import basic, statements, values
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.settings.questions import EstimateSettings, HypothesisSettings, QuestionSettings
from betadesk.study.settings.shared import GroupSettings, IntervalSettings, ObservingSettings, SamplingSettings
from betadesk.study.study import Study
from tests.tables import Row, table_of

NOT_A_NUMBER = re.compile(r"\b((?i:nan|inf)|None)\b")


def possible(kind, *arguments, **named):
    def build(*drawn, **drawn_named):
        try:
            return kind(*drawn, **drawn_named)
        except Refusal:
            assume(False)

    return st.builds(build, *arguments, **named)


inner_rates = st.sampled_from([1e-6, 0.001, 0.05, 0.3, 0.5, 0.7, 0.95, 0.999999])
rates = inner_rates | st.sampled_from([0.0, 1.0])
shapes = st.sampled_from([1e-6, 0.01, 0.5, 1.0, 2.0, 12.0, 1000.0, 1e10])
spans = st.lists(rates, min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
descriptions = st.one_of(
    st.builds(basic.Shapes, shapes, shapes),
    st.builds(basic.Standard, st.sampled_from(["jeffreys", "uniform", "haldane", "near-haldane"])),
    st.builds(values.OneValue, rates),
    st.builds(values.ListOfValues, st.lists(st.tuples(inner_rates, rates), min_size=1, max_size=3).map(tuple)),
    st.sampled_from([statements.SureRange(), statements.Quantiles(), statements.ChipsInBins()]),
)
parts = possible(Part, descriptions) | possible(Part, st.builds(basic.Shapes, shapes, shapes), inner_rates, spans)


def priors(name, id):
    several = st.lists(parts, min_size=1, max_size=2).map(tuple)
    return possible(Prior, st.just(name), several, st.sampled_from([0.0, 0.0, 0.1]), id=st.just(id))


groups = st.sampled_from(["", "A", "B", "<i>C"])
batches = st.tuples(st.sampled_from([1, 2, 10, 2130, 10**9]), rates, groups).map(
    lambda drawn: Row(round(drawn[0] * drawn[1]), drawn[0], group=drawn[2])
)
singles = st.sampled_from([Row(0), Row(1)] * 4 + [Row(), Row(1, included=False)])
tables = (st.lists(batches, max_size=4) | st.lists(singles, max_size=12)).map(lambda rows: table_of(*rows))
lots = st.builds(ObservingSettings, st.sampled_from([1, 12, 2130, 10**9]))
accuracies = st.sampled_from(["", "51%", "99.9999%", "2 of 2", "103 of 122"])
assays = possible(ObservingSettings, st.none(), accuracies, accuracies, st.sampled_from([1, 1, 2, 1000]))
studies = st.builds(
    Study,
    priors=st.tuples(priors("One", 0)) | st.tuples(priors("One", 0), priors("Two", 1)),
    table=tables,
    interval=st.builds(
        IntervalSettings, st.sampled_from([0.95, 0.5, 0.999999]), st.sampled_from(["central", "hdi", "upper", "lower"])
    ),
    sampling=st.builds(SamplingSettings, st.sampled_from(["auto", "auto", "one", "varying"])),
    observing=st.just(ObservingSettings()) | lots | st.just(ObservingSettings()) | assays,
    groups=st.builds(GroupSettings, st.sampled_from([(), (("A", 0),), (("A", 0), ("B", 1))])),
    settings=st.builds(
        QuestionSettings,
        estimate=st.builds(EstimateSettings, st.none() | spans),
        test=st.builds(HypothesisSettings, value=inner_rates, side=st.sampled_from(["either", "above", "below"])),
    ),
)


def check_shown(finding):
    text = finding.as_text() + (finding.workings().as_text() if finding.workings else "")
    assert finding.answer
    finding.values()
    assert not NOT_A_NUMBER.search(text), text
    if figure := finding.figure:
        assert np.isfinite([figure.x.low, figure.x.high, figure.y.low, figure.y.high]).all()
        for mark in figure.marks:
            if isinstance(mark, Curve | Band):
                assert not np.isnan(np.concatenate(mark.sample(figure.x.low, figure.x.high))).any()
        if figure.readout:
            assert not NOT_A_NUMBER.search(figure.readout((figure.x.low + figure.x.high) / 2))
