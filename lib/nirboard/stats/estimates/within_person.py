"""Compares each person with themselves, for boards on which people chose their own model."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from nirboard.config import StatisticsSettings
from nirboard.stats.estimates.bootstrap import ALPHA, ROUNDING, Z, draws, normals
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.metrics import Metric
from nirboard.stats.sums.cells import Cells, Floats, Ints, total
from nirboard.stats.sums.plan import NOBODY


def standardise(cells: Cells, models: Sequence[int], settings: StatisticsSettings) -> Standardised:
    """Put models on one footing: on the same people if they chose, else on one task mix."""
    kind = WithinPerson if cells.plan.clusters.within_person else Standardised
    return kind(cells, models, settings)


class _Fit(NamedTuple):
    values: Floats
    people: Ints  # the buckets of those who count
    influence: Floats  # by model and person
    variance: Floats  # of each model's distance from the mean, if a unit had a variance of 1


class WithinPerson(Standardised):
    """Some models on the same people, by least squares with an effect for each block.

    A block is one person's work in one repository and stratum. One that holds a single model
    tells nothing, so bots and people who keep to one model drop out. The replicates come from a
    jackknife over people, stretched to Student's t.
    """

    def __init__(self, cells: Cells, models: Sequence[int], settings: StatisticsSettings) -> None:
        super().__init__(cells, models, settings)
        self._own = self._own & (cells.bucket != NOBODY)
        keys = [key[self._own] for key in (cells.bucket, cells.repository, cells.stratum)]
        shape = [int(key.max(initial=0)) + 1 for key in keys]
        blocks, block = np.unique(np.ravel_multi_index(keys, shape), return_inverse=True)
        self._person = np.unravel_index(blocks, shape)[0]
        self._keys = (block, np.searchsorted(self.models, cells.model[self._own]))
        self.linked = cache(self._linked)

    def ratio(self, metric: Metric, models: Sequence[int]) -> Floats:
        pool = sorted({*models, *self.linked(metric.denominator)})
        columns, raw = (metric.numerator, metric.denominator), self.cells.raw
        top, bottom = (self.cells.weighted[name] for name in columns)
        if self._is_per_unit(metric):
            events, chances = (raw[name] for name in columns)
            is_count = ((events == events.round()) & (events >= 0) & (events <= chances)).all()
            values = self._estimate(top, bottom, pool, is_binomial=bool(is_count))
        else:
            above, below = (self._estimate(sums, self.cells.weight, pool) for sums in (top, bottom))
            values = above / below
        if pool == self.models and {*filter(None, columns)} <= {*self.cells.plan.means}:
            size = bottom.sum() / self.cells.weight.sum()
            lucky, exposed = (self._explained(name) if name else 0 for name in columns)
            values = (values * size - lucky) / (size - exposed)
        return np.asarray(values[np.searchsorted(pool, models)])

    def mean(self, sums: Floats) -> Floats:
        return self._estimate(sums, self.cells.weight, self.models)

    def measurable(self, metric: Metric) -> set[int]:
        """Return the models that enough people used beside another, where the metric applies."""
        models, cells = sorted(self.linked(metric.denominator)), self.cells
        if not models or self._is_per_unit(metric):
            return set(models)
        least = self._estimate(cells.weighted[metric.denominator], cells.weight, models).min(axis=1)
        return set(models) if (least > 0).all() else set()

    def event_buckets(self, metrics: Iterable[Metric], models: Sequence[int]) -> float:
        """Count the average model's sessions with an event, since a team has few buckets."""
        events = np.sum([np.abs(self.cells.raw[metric.numerator]) for metric in metrics], axis=0)
        sessions = np.minimum(np.ceil(events), self.cells.sessions)
        return float(self.cells.by_model(sessions)[list(models)].mean())

    def largest_shares(self, metrics: Iterable[Metric], models: Sequence[int]) -> Floats:  # noqa: ARG002
        """Return no share, because the jackknife allows for a person who holds much."""
        return np.zeros(len(models))

    def _is_per_unit(self, metric: Metric) -> bool:
        """Cost per success is not: failures cost too."""
        raw = self.cells.raw
        return not raw[metric.numerator][raw[metric.denominator] == 0].any()

    def _by_block(self, sums: Floats) -> Floats:
        return total(sums[self._own], self._keys, (len(self._person), len(self.models)))

    def _linked(self, denominator: str | None) -> set[int]:
        """The busiest group of models that are joined by enough people who used two of them."""
        weight = self._by_block(self.cells.weighted[denominator])
        used = (weight > 0).astype(np.float64)
        links = (_products(used, used, self._person) > 0).sum(axis=0) >= self._settings.min_people
        np.fill_diagonal(links, val=False)
        if not links.any():
            return set()
        group = np.arange(len(links)) == (weight.sum(axis=0) * links.any(axis=0)).argmax()
        for _ in links:
            group = group | links[group].any(axis=0)
        return {self.models[place] for place in np.flatnonzero(group)}

    def _estimate(
        self, sums: Floats, weights: Floats, models: Sequence[int], *, is_binomial: bool = False
    ) -> Floats:
        places, settings = np.searchsorted(self.models, models), self._settings
        events, chances = (self._by_block(column)[:, places] for column in (sums, weights))
        fit = _fit(events, chances, self._person)
        extra = draws(settings.seed, settings.replicates, self.cells.buckets)[:, fit.people]
        variance, others = (fit.influence**2).sum(axis=1), len(models) - 1
        # A few people can agree by luck, but no rate is surer than independent sessions make it.
        rate = events.sum() / chances.sum()
        lacking = np.maximum(is_binomial * rate * (1 - rate) * fit.variance - variance, 0)
        # The values hold for these people, so their mean varies only as much as the gaps imply.
        spread = np.sqrt([*(lacking * len(models) / others), variance.mean() / others])
        name = f"{events.sum():.6g}:{chances.sum():.6g}"
        noise = spread[:, None] * normals([f"{name}:{i}" for i in range(len(spread))], settings)
        values = np.clip(
            fit.values, 0 if (events >= 0).all() else None, 1 if is_binomial else np.inf
        )
        deviations = fit.influence @ extra.T + noise[:-1] + noise[-1]
        return np.column_stack([values, values[:, None] + deviations])


def _fit(events: Floats, chances: Floats, person: Ints) -> _Fit:
    """Fit each block's rates as a block's effect plus a model's, and leave out each person."""
    mixed = np.count_nonzero(chances, axis=1) > 1
    events, chances, person = events[mixed], chances[mixed], person[mixed]
    share = chances / chances.sum(axis=1, keepdims=True)
    people, starts = np.unique(person, return_index=True)
    scores = np.add.reduceat(events - share * events.sum(axis=1, keepdims=True), starts)
    identity = np.eye(chances.shape[1])
    information = identity * np.add.reduceat(chances, starts)[:, None] - _products(
        chances, share, person
    )

    whole = information.sum(axis=0)
    inverse = np.linalg.pinv(whole, rcond=ROUNDING, hermitian=True)
    effects = inverse @ scores.sum(axis=0)
    # The constant makes the effects sum to 0. The ridge serves if one person joins two groups.
    without = whole - information + whole.trace() * (1 + ROUNDING * identity)
    moves = np.linalg.solve(without, (scores - information @ effects)[:, :, None])[:, :, 0]

    own = np.divide(
        events - effects * chances, chances, out=np.zeros_like(events), where=chances > 0
    )
    overlap = (chances * (1 - share)).sum(axis=1)
    level = np.average(own.sum(axis=1) / np.count_nonzero(chances, axis=1), weights=overlap)
    users = np.count_nonzero(np.add.reduceat(chances, starts), axis=0)
    return _Fit(level + effects, people, _stretched(moves.T, users), inverse.diagonal())


def _stretched(moves: Floats, users: Ints) -> Floats:
    """Scale each model's moves against the most used one to Student's t on its own people."""
    from scipy.special import stdtrit  # importing it takes longer than a whole small board

    freedom = np.maximum(users - 1, 1)
    scale = np.sqrt(freedom / (freedom + 1)) * stdtrit(freedom, 1 - ALPHA / 2) / Z
    stretched = (moves - moves[users.argmax()]) * scale[:, None]
    return np.asarray(stretched - stretched.mean(axis=0))


def _products(first: Floats, second: Floats, person: Ints) -> Floats:
    """For each person, the sum of the outer products of their blocks' rows."""
    cuts = np.flatnonzero(np.diff(person)) + 1
    pairs = zip(np.split(first, cuts), np.split(second, cuts), strict=True)
    return np.array([one.T @ other for one, other in pairs])
