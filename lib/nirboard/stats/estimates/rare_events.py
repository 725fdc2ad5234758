"""Widens the intervals of models that have few events.

A model with few events shows too little spread, and none at all if it has no event.
"""

from collections.abc import Iterator, Sequence
from typing import Final

import numpy as np

from nirboard.config import StatisticsSettings
from nirboard.stats.estimates.bootstrap import ROUNDING, normals
from nirboard.stats.metrics import Metric
from nirboard.stats.sums.cells import Cells, Floats, Ints

#: No model is taken to vary less than this many events would make it.
LEAST_EVENTS: Final = 2


def widen(
    values: Floats,
    cells: Cells,
    metric: Metric,
    models: Sequence[int],
    settings: StatisticsSettings,
) -> Floats:
    """Brings the replicates of a thin model up to the variance of all, scaled to its size."""
    size = cells.by_model(cells.raw[metric.denominator])[list(models)]
    share = size / size.sum()
    counts = [found[list(models)] for found in _event_buckets(cells, metric)]
    owed = np.max([_owed(found, share, settings.min_event_buckets) for found in counts], axis=0)
    variance = values[:, 1:].var(axis=1, ddof=1)
    lacking = owed * (share**2 @ variance) / share - variance
    wide = values.copy()
    for place in np.flatnonzero(lacking > 0).tolist():
        wide[place, 1:] += np.sqrt(lacking[place]) * _noise(cells, metric, models[place], settings)
    return wide


def _event_buckets(cells: Cells, metric: Metric) -> Iterator[Ints]:
    """For each model, the buckets with an event and, for a rate, those with a non-event."""
    events, chances = cells.raw[metric.numerator], cells.raw[metric.denominator]
    yield cells.buckets_with(np.abs(events))
    misses = chances - events
    if (misses >= -ROUNDING * chances).all():
        yield cells.buckets_with(misses * (misses > ROUNDING * chances))


def _owed(found: Ints, share: Floats, enough: int) -> Floats:
    """The part of the pooled variance that each model must have.

    One that was due plenty of events and has few is truly different, and keeps its own.
    """
    due = found.sum() * share
    floor = (found < LEAST_EVENTS) * LEAST_EVENTS / np.maximum(due, LEAST_EVENTS)
    return np.asarray((found < enough) * np.where(due < enough, 1, floor))


def _noise(cells: Cells, metric: Metric, model: int, settings: StatisticsSettings) -> Floats:
    """Standard normal draws. Other sessions get other draws, or a difference would cancel them."""
    own = cells.model == model
    where = [np.unique(keys[own]).tolist() for keys in (cells.bucket, cells.period, cells.stratum)]
    name = f"{cells.models[model]}:{metric.numerator}:{where}"
    return np.asarray(normals([name], settings)[0])
