"""Tests the estimator on a team's own sessions, shuffled so that no model can be better."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Final

import numpy as np

from nirboard.errors import InputError
from nirboard.results import Result
from nirboard.stats.estimates.bootstrap import Estimate, Z
from nirboard.stats.estimates.eligibility import side_by_side
from nirboard.stats.estimates.improvement import Improvement
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.estimates.pairs import compare
from nirboard.stats.estimates.raw import wilson
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.summed import Summed
from nirboard.stats.sums.cells import Cells, Floats

POWER: Final = 0.8


@dataclass(frozen=True, kw_only=True)
class Sensitivity:
    """How small a gain the estimator could find for one model.

    `detectable` is the NIR that is found four times in five; None if NIR would be withheld.
    """

    model: str
    sessions: int
    found: float | None  # how often the planted NIR was
    detectable: float | None
    detectable_points: float


@dataclass(frozen=True, kw_only=True)
class SelfTest(Result):
    """The estimator's rate of false alarms and its sensitivity, on one metric."""

    metric: str
    trials: int
    false_alarms: float  # the share of trials that called any pair different
    false_alarms_low: float
    false_alarms_high: float
    planted: float
    models: list[Sensitivity]
    simulated: bool = False


def self_test(summed: Summed, metric: str, *, trials: int, planted: float) -> SelfTest:
    """Shuffle the sessions among the models `trials` times, and count the false alarms.

    It also says how often a NIR of `planted` would be found.
    """
    measure, ranked = summed.measures[metric], summed.roster.ranked
    models = sorted(measure.measurable(ranked))
    if ranked is None or len(models) < 2:
        raise InputError(f"a self-test needs two models that can be ranked on {metric}")
    boards = list(_shuffled_boards(summed, ranked, measure, models, trials))
    if len(boards) < trials / 2:
        raise InputError(f"too few sessions hold data on {metric} to shuffle them")
    alarms = np.mean([any(gap.significant for gap in compare(b.values)[1]) for b in boards])
    real = Improvement(ranked, measure, summed.settings, models)
    baseline = float(real.values[:, 0].mean()) if real.nir(models[0]) is not None else None
    low, high = wilson(float(alarms), len(boards), Z)
    return SelfTest(
        metric=metric,
        trials=len(boards),
        false_alarms=float(alarms),
        false_alarms_low=low,
        false_alarms_high=high,
        planted=planted,
        models=[_sensitivity(summed, boards, model, baseline, planted) for model in models],
    )


def _shuffled_boards(
    summed: Summed, ranked: Standardised, measure: Measure, models: list[int], trials: int
) -> Iterator[Improvement]:
    """A model's sessions in one bucket move together, so a user routed as one stays as one."""
    cells = _levelled(ranked, measure, models)
    sessions = cells.by_model(cells.sessions)[models]
    rng = np.random.default_rng(summed.settings.seed)
    for _ in range(trials):
        arms = rng.choice(models, (len(cells.models), cells.buckets), p=sessions / sessions.sum())
        if cells.plan.clusters.within_person:  # each person's sessions must stay apart
            arms[models] = rng.permuted(np.repeat([models], cells.buckets, axis=0).T, axis=0)
        dealt = replace(cells, model=arms[cells.model, cells.bucket])
        side = side_by_side(dealt, models, [], summed.settings)
        if side and measure.measurable(side) == set(models):
            yield Improvement(side, measure, summed.settings, models)


def _levelled(ranked: Standardised, measure: Measure, models: list[int]) -> Cells:
    """Takes the real gaps out, which shuffling would otherwise turn into noise.

    CUPED's products would no longer match, so the self-test goes without it.
    """
    cells = ranked.cells.where(np.isin(ranked.cells.model, models))
    weighted = dict(cells.weighted)
    for part in measure.parts:
        values = ranked.ratio(part, models)[:, 0]
        lead = (values - values.mean())[np.searchsorted(models, cells.model)]
        weighted[part.numerator] = (
            cells.weighted[part.numerator] - lead * weighted[part.denominator]
        )
    return replace(cells, weighted=weighted, plan=replace(cells.plan, covariates=()))


def _sensitivity(
    summed: Summed, boards: list[Improvement], model: int, baseline: float | None, planted: float
) -> Sensitivity:
    """Planting an effect moves an interval by that much, so its low end says what it would take."""
    needed: Floats = np.array([-Estimate.of(board.points(model)).low for board in boards])
    points, name = float(np.quantile(needed, POWER)), summed.cells.models[model]
    return Sensitivity(
        model=name,
        sessions=summed.first_pass.models[name].sessions,
        found=float(np.mean(needed < planted * baseline)) if baseline else None,
        detectable=points / baseline if baseline else None,
        detectable_points=points,
    )
