"""Estimates what each model's metric would be if it served all of the traffic."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from nirboard.config import StatisticsSettings
from nirboard.stats.estimates.bootstrap import ROUNDING, draws
from nirboard.stats.estimates.rare_events import widen
from nirboard.stats.metrics import Metric
from nirboard.stats.sums.cells import Cells, Floats, total
from nirboard.stats.sums.covariates import product
from nirboard.stats.sums.plan import UNAIDED


class Standardised:
    """Some models on one task mix, which the sessions of every model in `cells` define.

    Each of `models` must have two or more buckets in every stratum of `cells`. A replicate adds
    up the buckets' leave-one-out influences instead of reweighting their sums, so it can never
    meet an empty cell, and a dominant bucket widens the interval as it should.
    """

    def __init__(self, cells: Cells, models: Sequence[int], settings: StatisticsSettings) -> None:
        self.cells = cells
        self.models = sorted(models)
        self._settings = settings
        self._replicates: dict[str | None, Floats] = {}

        strata, stratum = np.unique(cells.stratum, return_inverse=True)
        self._shape = (len(self.models), len(strata), cells.buckets)
        self._own = np.isin(cells.model, self.models)
        model = np.searchsorted(self.models, cells.model[self._own])
        keys = (model, stratum[self._own], cells.bucket[self._own])
        # Periods are merged, because a bucket is left out whole.
        flat, self._merged = np.unique(np.ravel_multi_index(keys, self._shape), return_inverse=True)
        self._model, self._stratum, self._bucket = np.unravel_index(flat, self._shape)

        mass = total(cells.mass, (stratum, cells.bucket), self._shape[1:])
        self._mix = mass.sum(axis=1) / mass.sum()
        in_bucket = mass.sum(axis=0)
        self._mix_influence = _per(mass - np.outer(self._mix, in_bucket), mass.sum() - in_bucket)

    def ratio(self, metric: Metric, models: Sequence[int]) -> Floats:
        """Return a row for each model: the metric's estimate, and then its replicates."""
        pool = sorted({*models, *self.measurable(metric)})
        values = widen(self._ratio(metric, pool), self.cells, metric, pool, self._settings)
        return np.asarray(values[np.searchsorted(pool, models)])

    def _ratio(self, metric: Metric, models: Sequence[int]) -> Floats:
        places = np.searchsorted(self.models, models)
        if metric.denominator is None:
            return np.asarray(self._adjusted(metric.numerator)[places])
        is_mean = {metric.numerator, metric.denominator} <= set(self.cells.plan.means)
        column = self._adjusted if is_mean else self._column
        return column(metric.numerator)[places] / column(metric.denominator)[places]

    def _adjusted(self, name: str) -> Floats:
        return self._column(name) - self._explained(name)

    def mean(self, sums: Floats) -> Floats:
        """Return each model's standardised mean of any weighted sums, with its replicates."""
        value, influence = self._linearise(sums)
        extra = draws(self._settings.seed, self._settings.replicates, self.cells.buckets)
        return np.column_stack([value, value[:, None] + influence @ extra.T])

    def within(self, cells: Cells) -> Cells:
        """Narrow other cells of the same sessions to these estimates' strata and periods."""
        inside = np.isin(cells.stratum, self.cells.stratum)
        return cells.where(inside & np.isin(cells.period, self.cells.period))

    def measurable(self, metric: Metric) -> set[int]:
        """Return the models whose denominator is spread widely enough to divide by."""
        spread = self.cells.buckets_with(self.cells.weighted[metric.denominator])
        least = self._column(metric.denominator).min(axis=1)
        return {
            model
            for place, model in enumerate(self.models)
            if least[place] > 0 and spread[model] >= self._settings.min_buckets
        }

    def event_buckets(self, metrics: Iterable[Metric], models: Sequence[int]) -> float:
        """Count the buckets in which the average model has anything in a numerator."""
        events = np.sum([np.abs(self.cells.raw[metric.numerator]) for metric in metrics], axis=0)
        return float(self.cells.buckets_with(events)[list(models)].mean())

    def largest_shares(self, metrics: Iterable[Metric], models: Sequence[int]) -> Floats:
        """Return the most that one bucket holds of each model's weight or denominators."""
        columns = {None, *(metric.denominator for metric in metrics)}
        sums = np.array(
            [self.cells.by_model_and_bucket(self.cells.weighted[c])[list(models)] for c in columns]
        )
        return np.asarray((sums.max(axis=2) / sums.sum(axis=2)).max(axis=0))

    def _column(self, name: str | None) -> Floats:
        if name not in self._replicates:
            self._replicates[name] = self.mean(self.cells.weighted[name])
        return self._replicates[name]

    def _explained(self, name: str) -> Floats | float:
        """CUPED: the part of each model's mean that its luck with the covariates accounts for."""
        plan, extra, keys = self.cells.plan, self.cells.extra, list(self._luck)
        name = name if name in plan.scales else name.removesuffix(UNAIDED)
        if not keys:
            return 0
        outcome, field = self.cells.weighted[name] * plan.scales[name], plan.field(name)
        spread = [
            [self._covariation(extra[a], extra[b], extra[product(a, b)]) for a in keys]
            for b in keys
        ]
        joint = [self._covariation(extra[a], outcome, extra[product(a, field)]) for a in keys]
        # A covariate that only rounding keeps from being constant within cells explains nothing.
        sizes, axes = np.linalg.eigh(spread)
        real = sizes > ROUNDING * self.cells.weight.sum()
        slopes = axes[:, real] @ (axes[:, real].T @ joint / sizes[real]) / plan.scales[name]
        return np.tensordot(slopes, np.array(list(self._luck.values())), axes=1)

    @cached_property
    def _luck(self) -> dict[str, Floats]:
        keys = [covariate.key for covariate in self.cells.plan.covariates if covariate.adjusts]
        means = {key: self.mean(self.cells.extra[key]) for key in keys}
        return {key: mean - mean.mean(axis=0) for key, mean in means.items()}

    def _covariation(self, first: Floats, second: Floats, products: Floats) -> float:
        """The sum of products about the means of each model and stratum."""
        a, b, ab, weight = (
            self.cells.by_model_and_stratum(sums)[self.models]
            for sums in (first, second, products, self.cells.weight)
        )
        return float((ab - _per(a * b, weight)).sum())

    def _linearise(self, column: Floats) -> tuple[Floats, Floats]:
        """Each model's standardised mean, and how much each bucket adds to it."""
        models, strata, buckets = self._shape
        cell = (self._model, self._stratum)
        sums = total(column[self._own], (self._merged,), self._model.shape)
        weight = total(self.cells.weight[self._own], (self._merged,), self._model.shape)
        cell_weight = total(weight, cell, (models, strata))
        mean = total(sums, cell, (models, strata)) / cell_weight

        residual = self._mix[self._stratum] * (sums - mean[cell] * weight)
        on_mean = _per(residual, cell_weight[cell] - weight)
        influence = total(on_mean, (self._model, self._bucket), (models, buckets))
        return mean @ self._mix, influence + mean @ self._mix_influence


def _per(residual: Floats, others: Floats) -> Floats:
    """The other buckets' weight can vanish in rounding beside an enormous one."""
    return np.asarray(np.divide(residual, others, out=np.zeros_like(residual), where=others > 0))
