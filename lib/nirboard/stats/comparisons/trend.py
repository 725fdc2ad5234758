"""Compares two stretches of time on one roster and one task mix, so that only models differ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from nirboard.stats.estimates.bootstrap import ROUNDING, Estimate, noise_of
from nirboard.stats.estimates.eligibility import side_by_side
from nirboard.stats.estimates.improvement import Improvement
from nirboard.stats.estimates.measures import Measure, without_data
from nirboard.stats.estimates.pairs import Difference, all_at_once, compare
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.estimates.timeline import large_enough, moment, steady
from nirboard.stats.estimates.within_person import standardise
from nirboard.stats.findings import Movement, Trend
from nirboard.stats.summed import Summed
from nirboard.stats.sums.cells import Cells, Floats, total
from nirboard.time_range import TimeRange


def make_trend(summed: Summed, metrics: Sequence[str]) -> Trend | None:
    """Measure how each model moved between two stretches, or return None if there are none."""
    if summed.stretches is None:
        return None
    cells, settings = summed.cells, summed.settings
    parts = [cells.where(summed.timeline.between(s).holds(cells)) for s in summed.stretches]
    present = large_enough if summed.design == "paired" else steady
    models = sorted(set(present(parts[0], settings)) & set(present(parts[1], settings)))
    sides = _on_one_mix(summed, parts, models) if len(models) >= 2 else []
    before, after = map(_in_words, summed.stretches)
    if not sides:
        note = (
            "Nothing can be compared: that takes two models that served the same strata throughout "
            f"both periods, with {settings.min_sessions} sessions in each."
        )
        return Trend(before=before, after=after, movements=[], notes=[note])
    movements = [found for name in metrics for found in _movements(summed, sides, name)]
    notes = list(_notes(summed, parts, sides))
    return Trend(before=before, after=after, movements=movements, notes=notes)


def _on_one_mix(summed: Summed, parts: list[Cells], models: list[int]) -> list[Standardised]:
    """Scales each side's mass to the mix of both. The router's periods keep their own weight."""
    sides = [side_by_side(part, models, models, summed.settings) for part in parts]
    kept = [side.cells for side in sides if side]
    if len(kept) < 2:
        return []
    tasks = [labels[: len(summed.columns.strata)] for labels in summed.cells.strata]
    numbers = {task: number for number, task in enumerate(dict.fromkeys(tasks))}
    task = np.array([numbers[task] for task in tasks])
    masses = np.array([total(c.mass, (task[c.stratum],), (len(numbers),)) for c in kept])
    pooled = masses.sum(axis=0) * masses.all(axis=0)
    if not pooled.any():
        return []
    scaled = (
        replace(cells, mass=cells.mass * (pooled / np.where(own, own, 1))[task[cells.stratum]])
        for cells, own in zip(kept, masses, strict=True)
    )
    return [
        standardise(c.where(pooled[task[c.stratum]] > 0), models, summed.settings) for c in scaled
    ]


def _movements(summed: Summed, sides: list[Standardised], name: str) -> Iterator[Movement]:
    measure, names = summed.measures[name], summed.cells.models
    models = sorted(set.intersection(*(_measurable(summed, side, measure) for side in sides)))
    if len(models) < 2:
        return
    baseline = summed.study.reference_among(names, models) or models
    boards = [Improvement(side, measure, summed.settings, baseline, models) for side in sides]
    points = [np.array([board.points(model) for model in models]) for board in boards]
    nirs = [nir for board in boards for model in models if (nir := board.nir(model)) is not None]
    relative = len(nirs) == 2 * len(models)
    before, after = np.split(np.array(nirs), 2) if relative else points
    noise = ROUNDING if relative else max(noise_of(board.values) for board in boards)
    ranks = [[place.rank for place in compare(side)[0]] for side in points]
    changes, swaps = _changes(before, after, noise)
    for i, change in enumerate(changes):
        yield Movement(
            metric=name,
            model=names[models[i]],
            figure="nir" if relative else "points",
            before=float(before[i, 0]),
            after=float(after[i, 0]),
            change=change.difference,
            low=change.low,
            high=change.high,
            moved=change.significant,
            rank_before=ranks[0][i],
            rank_after=ranks[1][i],
            overtook=[names[models[b]] for a, b in swaps if a == i],
            overtaken_by=[names[models[a]] for a, b in swaps if b == i],
            se=Estimate.of(after[i] - before[i]).se,
        )


def _measurable(summed: Summed, side: Standardised, measure: Measure) -> set[int]:
    """What stopped being logged in one stretch has not moved; it is missing."""
    missing = (without_data(part, side.cells, summed.first_pass.values) for part in measure.parts)
    return measure.measurable(side).difference(*missing)


def _changes(
    before: Floats, after: Floats, noise: float
) -> tuple[list[Difference], list[tuple[int, int]]]:
    """Each model's change, and the pairs whose first went from behind to ahead beyond noise.

    Models and pairs are tested as one family. Apart, each would add its own false alarms.
    """
    pairs = list(permutations(range(len(before)), 2))
    old, new = (np.array([side[a] - side[b] for a, b in pairs]) for side in (before, after))
    tests = all_at_once(np.vstack([after - before, new - old]), noise)
    changes, gaps = tests[: len(before)], tests[len(before) :]
    swaps = [p for i, p in enumerate(pairs) if gaps[i].significant and old[i, 0] < 0 < new[i, 0]]
    return changes, swaps


def _notes(summed: Summed, parts: list[Cells], sides: list[Standardised]) -> Iterator[str]:
    names, models = summed.cells.models, sides[0].models
    baseline = summed.study.reference_among(names, models) or models
    listed = ", ".join(names[model] for model in baseline)
    yield f"Both periods have one task mix, and the mean of these as their baseline: {listed}."
    served = {int(model) for part in parts for model in np.unique(part.model)}
    if absent := sorted(served - set(models)):
        left_out = ", ".join(names[model] for model in absent)
        yield f"Left out, for too few sessions or for not serving throughout both: {left_out}."
    used = sum(side.cells.sessions.sum() for side in sides) / sum(p.sessions.sum() for p in parts)
    if used < 1:
        yield f"{1 - used:.1%} of sessions lie in strata too thin to compare, and are left out."


def _in_words(stretch: TimeRange) -> str:
    start, end = stretch.in_microseconds()
    assert end is not None
    return f"{'the start' if start is None else moment(start)} to {moment(end)} UTC"
