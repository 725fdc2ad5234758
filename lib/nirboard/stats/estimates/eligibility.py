"""Decides which models are ranked in a slice, and on which strata. Nothing is imputed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nirboard.config import StatisticsSettings
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.estimates.timeline import Timeline, large_enough
from nirboard.stats.estimates.within_person import WithinPerson, standardise
from nirboard.stats.sums.cells import Cells, Floats, Mask, total


@dataclass(frozen=True)
class Roster:
    """The models that are ranked in one slice, and those that are not.

    `reasons` says why each model outside the ranking is there; some are still `provisional`.
    """

    ranked: Standardised | None
    provisional: dict[int, Standardised]
    reasons: dict[int, str]
    dropped_share: float = 0.0


def make_roster(
    cells: Cells, timeline: Timeline, settings: StatisticsSettings, cluster: str
) -> Roster:
    """Choose the models that have enough sessions in a shared period and shared strata."""
    window = cells.where(timeline.window.holds(cells))
    large = large_enough(window, settings)
    reasons = _too_small(cells, window, large, settings, cluster)
    for model in set(large) & set(timeline.partial):
        reasons[model] = f"It served only from {timeline.dates(timeline.partial[model])}."

    supported, mix = support(window, settings), _mix(window)
    candidates = [model for model in large if model not in reasons]
    for model in _demotions(window, candidates, supported, settings):
        candidates.remove(model)
        reasons[model] = (
            f"It has enough sessions in strata that hold {mix[supported[model]].sum():.0%} of the "
            f"traffic, and ranked models must share {settings.min_coverage:.0%}."
        )
    for model in _unlinked(window, candidates, settings):
        candidates.remove(model)
        reasons[model] = (
            f"Fewer than {settings.min_people} people used both it and another model on like work."
        )
    if len(candidates) < 2:
        alone = dict.fromkeys(candidates, "No other model can be ranked beside it.")
        return Roster(None, {}, reasons | alone)

    kept = _shared(supported, candidates)
    ranked = standardise(window.where(kept[window.stratum]), candidates, settings)
    provisional = {}
    for model in sorted(set(large) - set(candidates)):
        period = window.where(timeline.partial.get(model, timeline.window).holds(window))
        if beside := side_by_side(period, [model, *candidates], [model], settings):
            provisional[model] = beside
    return Roster(ranked, provisional, reasons, float(mix[~kept].sum()))


def _unlinked(cells: Cells, models: Sequence[int], settings: StatisticsSettings) -> set[int]:
    """The models that cannot be compared within people, on a board that must be."""
    if not cells.plan.clusters.within_person or len(models) < 2:
        return set()
    return set(models) - WithinPerson(cells, models, settings).linked(None)


def _too_small(
    cells: Cells, window: Cells, large: list[int], settings: StatisticsSettings, cluster: str
) -> dict[int, str]:
    logged, sessions = cells.by_model(cells.sessions), window.by_model(window.sessions)
    buckets = window.buckets_with(window.weight)
    reasons = {}
    for model in set(np.flatnonzero(logged).tolist()) - set(large):
        needs = []
        if (short := settings.min_sessions - int(sessions[model])) > 0:
            needs.append(_more(short, "session"))
        if (narrow := settings.min_buckets - int(buckets[model])) > max(short, 0):
            needs.append(f"sessions from at least {_more(narrow, cluster)}")
        where = " in the shared period" if sessions[model] < logged[model] else ""
        reasons[model] = f"A rank needs {' and '.join(needs)}{where}."
    return reasons


def _more(count: int, noun: str) -> str:
    return f"{count:,} more {noun}{'s' if count > 1 else ''}"


def support(cells: Cells, settings: StatisticsSettings) -> Mask:
    """Mark, by model and stratum, the cells that have enough buckets.

    Within people any cell serves, since a stratum counts only where one person used two models.
    """
    shape = (len(cells.models), len(cells.strata))
    if cells.plan.clusters.within_person:
        return np.ones(shape, dtype=bool)
    cell = np.ravel_multi_index((cells.model, cells.stratum), shape)
    occupied = np.unique((cell * cells.buckets + cells.bucket)[cells.weight > 0])
    buckets = np.bincount(occupied // cells.buckets, minlength=shape[0] * shape[1])
    return buckets.reshape(shape) >= settings.min_cell_buckets


def _shared(supported: Mask, models: Sequence[int]) -> Mask:
    return np.asarray(supported[models].all(axis=0))


def _mix(cells: Cells) -> Floats:
    mass = total(cells.mass, (cells.stratum,), (len(cells.strata),))
    return mass / mass.sum() if mass.any() else mass


def _demotions(
    cells: Cells, candidates: list[int], supported: Mask, settings: StatisticsSettings
) -> list[int]:
    """The narrowest candidates, as many as must go for the others to share enough traffic."""
    mix, sessions = _mix(cells), cells.by_model(cells.sessions)
    queue = sorted(candidates, key=lambda m: (mix[supported[m]].sum(), sessions[m], m))
    for gone in range(len(queue)):
        coverage = mix[_shared(supported, queue[gone:])].sum()
        if coverage > 0 and round(coverage, 12) >= settings.min_coverage:
            return queue[:gone]
    return queue


def side_by_side(
    cells: Cells, models: Sequence[int], large: Sequence[int], settings: StatisticsSettings
) -> Standardised | None:
    """Standardise `models` on the strata that they share.

    It returns None unless each model in `large` has enough sessions there.
    """
    cells = cells.where(_shared(support(cells, settings), models)[cells.stratum])
    if not cells.mass.any() or not set(large) <= set(large_enough(cells, settings)):
        return None
    return None if _unlinked(cells, models, settings) else standardise(cells, models, settings)
