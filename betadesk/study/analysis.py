"""A study resolved once: the rows in play, the model that fits them, and what follows under the prior."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from msgspec import structs

from betadesk.core import Beta, Counts, Distribution, Interval, Ints, Point
from betadesk.core.groups import Difference
from betadesk.core.lots import LotCount
from betadesk.core.sampling import Assay, SamplingModel, UnitEstimate, VaryingRates
from betadesk.study.dataset import By
from betadesk.study.priors.prior import JEFFREYS, Prior
from betadesk.study.sample import (
    Sample,
    first_rows_sample,
    group_samples,
    later_rows_sample,
    pooled_sample,
    sample_of,
    tested_model,
)
from betadesk.study.settings.shared import IntervalSettings
from betadesk.study.strata import Strata, reversing_column, strata_of, within_column
from betadesk.study.study import Study
from betadesk.study.trials import Trials

_FLAT = Beta(1, 1)


@dataclass(frozen=True)
class Analysis:
    """Of one `group`, or of all rows together if that is None. Questions take every inference from here."""

    study: Study
    group: str | None
    prior: Prior
    sample: Sample

    @property
    def trials(self) -> Trials:
        return self.study.trials.of_group(self.group)

    @property
    def series(self) -> Trials:
        """The same in the order in which they happened, without the rows that are filtered out. It can be slow."""
        return self.study.dataset.series(self.group).trials

    @property
    def steps(self) -> int:
        """The length of the series."""
        return len(self.trials) - self.trials.tally.filtered

    @property
    def batch_ends(self) -> Ints:
        """The steps, from 0, after which the trials so far can be judged."""
        dataset = self.study.dataset
        return (
            dataset.tally_ends(self.group) if self.study.sampling.is_tally(dataset.roles) else np.arange(self.steps + 1)
        )

    def table_row(self, step: int) -> int:
        """The row of the table, counted from 0, that brings the series to this step."""
        return int(self.study.dataset.series(self.group).positions[step - 1]) % len(self.study.table)

    @property
    def counts(self) -> Counts:
        return self.sample.counts

    @property
    def varies(self) -> bool:
        """Whether each unit has a rate of its own. "The rate" is then their mean."""
        return self.sample.varies

    @property
    def assay(self) -> Assay | None:
        """The imperfect test or the pools, if any. "The rate" is then that of true cases among single samples."""
        return self.study.observing.assay

    @property
    def model(self) -> SamplingModel:
        return tested_model(self.counts, self.assay) if self.assay else self.sample.model

    @property
    def belief(self) -> Distribution:
        """The prior's distribution."""
        return self.prior.belief()

    @property
    def posterior(self) -> Distribution:
        return self.posterior_under(self.belief)

    @property
    def likelihood(self) -> Distribution:
        """Scaled to an area of 1."""
        return self.posterior_under(_FLAT)

    @property
    def predictive_rate(self) -> Distribution:
        """The rate of the trials to come: where rates vary, that of one new unit."""
        return self.predictive_rate_under(self.belief)

    @property
    def lot_size(self) -> int | None:
        """That of the lot which the trials were drawn from, if it is known.

        Under an imperfect test it is None: the lot is then taken as a large population, and only limits the trials.
        """
        return None if self.assay else self.study.observing.population

    @property
    def trials_left(self) -> int | None:
        """How many more the lot can give, if its size is known. It is negative if there are too many already."""
        observing = self.study.observing
        return observing.population and observing.population // observing.pool - self.counts.trials

    def lot(self, posterior: Distribution | None = None) -> LotCount:
        """The successes in that lot. "The rate" is then their share of it, and `posterior` only predicts the unseen."""
        return _lot(posterior or self.posterior, self.counts, self.lot_size or 0)

    def predictive_rate_under(self, belief: Distribution) -> Distribution:
        return _predictive_rate(self.model, belief)

    def posterior_under(self, belief: Distribution) -> Distribution:
        """Raises `ContradictionError` if the belief rules the data out."""
        return _posterior(self.model, belief)

    def log_evidence(self, belief: Distribution) -> float:
        return _log_evidence(self.model, belief)

    def support_interval(self, belief: Distribution) -> Interval:
        """The rates that the data made more plausible than they were under this belief."""
        return self.model.support_interval(belief)

    def conflicts_with(self, belief: Distribution, tail: float) -> bool:
        """Whether a belief gave data as extreme as these a chance below `tail` (Box, 1980).

        That chance is taken for each component, so that data in a gap between two peaks count too.
        """
        spread = belief.continuous_components()
        # Under a vague belief data at the very edge are extreme, but no less likely than any others.
        if spread and self.log_evidence(belief) > self.log_evidence(_FLAT) - math.log(2):
            return False
        components = [*spread, *((weight, Point(value)) for value, weight in belief.atoms().items())]
        seen = self.posterior_under(JEFFREYS.belief())
        # Two bounds nearly always settle it, at a tenth of the cost.
        middle, (low, high) = seen.median(), seen.central_interval(1 - tail)
        if sum(weight * min(each.cdf(middle), 1 - each.mass_below(middle)) for weight, each in components) > 2 * tail:
            return False
        if sum(weight * min(each.cdf(high), 1 - each.mass_below(low)) for weight, each in components) < tail / 2:
            return True
        gaps = ((weight, Difference(each, seen)) for weight, each in components)
        return sum(weight * min(gap.cdf(0), gap.sf(0)) for weight, gap in gaps) < tail

    def as_one_rate(self) -> "Analysis":
        return replace(self, sample=Sample(self.counts))

    def of_counts(self, counts: Counts) -> "Analysis":
        """Of some of the trials on their own, under Jeffreys."""
        return replace(self, prior=JEFFREYS, sample=Sample(counts))

    def before_any_trials(self) -> "Analysis":
        """With the same prior and settings, and an empty table."""
        blank = Study()
        study = structs.replace(self.study, table=blank.table, roles=blank.roles)
        return Analysis(study, None, self.prior, Sample(Counts(0, 0)))

    def after_row(self, row: int) -> "Analysis":
        """Of the first so many rows alone, under the model of them all."""
        if row == self.steps:
            return self
        by = self.sample.by if self.varies else None
        return replace(self, sample=first_rows_sample(self.study.dataset, self.group, row, by))

    def from_table_row(self, row: int) -> "Analysis":
        """Of that row, counted from 0, and those that happened after it."""
        return replace(self, sample=later_rows_sample(self.study.dataset, self.study.sampling, self.group, row))

    def groups(self, names: list[str]) -> list["Analysis"]:
        """Each of these groups on its own rows."""
        samples, own = group_samples(self.study.dataset, self.study.sampling), dict(self.study.groups.priors)
        return [Analysis(self.study, name, group_prior(self.study, own.get(name)), samples[name]) for name in names]

    def strata(self, pair: list["Analysis"]) -> Strata | None:
        """Those within which two groups have to be compared, if any."""
        return strata_of(self.study.dataset, (pair[0].group or "", pair[1].group or ""))

    def reversal(self, pair: list["Analysis"]) -> tuple[int, Strata] | None:
        """A column that the user has not allowed for, within which the comparison points the other way."""
        dataset, names = self.study.dataset, (pair[0].group or "", pair[1].group or "")
        column = reversing_column(dataset, names)
        return None if column is None else (column, within_column(dataset, names, column))

    def unit_estimates(self, settings: IntervalSettings) -> Sequence[UnitEstimate]:
        """Each unit's rate under partial pooling, in the order of the units."""
        estimates = self.sample.varying.unit_estimates(self.belief, settings.central_level)
        return [each._replace(interval=settings.ends(each.interval, 0.0, 1.0)) for each in estimates]

    def pooled(self, by: By) -> "Analysis":
        """With a rate for each group, or for each unit."""
        return replace(self, sample=pooled_sample(self.study.dataset, by, self.group))


def analyse(study: Study, group: str | None = None) -> Analysis:
    """Quick: the slow work is left until a question asks for it."""
    prior = study.prior if group is None else group_prior(study, dict(study.groups.priors).get(group))
    return Analysis(study, group, prior, sample_of(study.dataset, study.sampling, group))


def log_bf_different(groups: list[Analysis]) -> float:
    """Of a rate for each group against one for them all. No prior enters, as none could describe both."""
    successes, trials = np.array([(each.counts.successes, each.counts.trials) for each in groups]).T
    return VaryingRates(successes, trials).log_bayes_factor()


def group_prior(study: Study, own: int | None) -> Prior:
    """A vague prior goes to every group. Any other, given to each, would be counted once for each."""
    return study.prior_with(own) or (study.prior if study.prior.is_vague else JEFFREYS)


@lru_cache(maxsize=64)
def _posterior(model: SamplingModel, belief: Distribution) -> Distribution:
    return model.posterior(belief)


@lru_cache(maxsize=64)
def _log_evidence(model: SamplingModel, belief: Distribution) -> float:
    return model.log_evidence(belief)


@lru_cache(maxsize=4)
def _predictive_rate(model: SamplingModel, belief: Distribution) -> Distribution:
    return model.predictive_rate(belief)


_lot = lru_cache(maxsize=16)(LotCount)
