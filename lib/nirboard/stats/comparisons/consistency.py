"""Tests whether a model's gain holds across the slices of a field, or comes from one of them."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from nirboard.stats.board import ALL, Row
from nirboard.stats.estimates.bootstrap import Estimate, noise_of
from nirboard.stats.estimates.eligibility import side_by_side
from nirboard.stats.estimates.improvement import Improvement
from nirboard.stats.estimates.pairs import all_at_once
from nirboard.stats.estimates.slices import sliced_fields
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.findings import Consistency
from nirboard.stats.summed import Summed, is_outcome
from nirboard.stats.sums.cells import Floats

_Pattern = Literal["holds", "one_slice", "reverses", "unclear"]

_WORDS: dict[_Pattern, str] = {
    "holds": "holds across {field}: it is above the baseline in all {count} slices judged",
    "one_slice": "comes from {slice}: it is clearly larger there, and not clear without it",
    "reverses": "reverses in {slice}, where it is clearly below the baseline",
    "unclear": "may not hold across {field}: in {slice} it is below the baseline, within noise",
}


class _Split(NamedTuple):
    slice: str
    inside: Standardised
    outside: Standardised


def judge_consistency(summed: Summed, rows: Sequence[Row]) -> Iterator[Consistency]:
    """Say how each clear gain on a headline metric is spread over each field's slices."""
    gains = [
        row
        for row in rows
        if row.slice == ALL and row.metric in summed.headline and row.rank and _is_clear_gain(row)
    ]
    for field in sliced_fields(summed) if gains else ():
        splits = [] if is_outcome(field, summed.metrics) else list(_splits(summed, field))
        yield from filter(None, (_judge(summed, row, field, splits) for row in gains))


def _is_clear_gain(row: Row) -> bool:
    return row.points_low is not None and 0 < row.points_low != row.points_high


def _splits(summed: Summed, field: str) -> Iterator[_Split]:
    """Every slice keeps the board's roster, so that gains in different slices are comparable."""
    ranked = summed.roster.ranked
    assert ranked is not None
    for value in summed.levels[field]:
        cells, here = summed.split(field, value)
        inside, outside = (
            side_by_side(ranked.within(cells.where(part)), ranked.models, [], summed.settings)
            for part in (here, ~here)
        )
        if inside and outside:
            yield _Split(f"{field}={value}", inside, outside)


def _judge(summed: Summed, row: Row, field: str, splits: list[_Split]) -> Consistency | None:
    measure, model = summed.measures[row.metric], summed.cells.models.index(row.model)
    ranked = sorted(measure.measurable(summed.roster.ranked))
    splits = [s for s in splits if all(measure.measurable(side) >= {*ranked} for side in s[1:])]
    if len(splits) < 2:
        return None

    def gain(side: Standardised) -> Floats:
        return Improvement(side, measure, summed.settings, ranked).points(model)

    inside = np.array([gain(split.inside) for split in splits])
    pattern, place = _pattern(inside, np.array([gain(split.outside) for split in splits]))
    where = None if place is None else splits[place].slice
    words = _WORDS[pattern].format(field=field, slice=where, count=len(splits))
    return Consistency(
        metric=row.metric,
        model=row.model,
        field=field,
        pattern=pattern,
        slice=where,
        note=f"{row.model}'s gain {words}.",
    )


def _pattern(inside: Floats, outside: Floats) -> tuple[_Pattern, int | None]:
    """Losing significance on fewer sessions is not enough to put a gain down to one slice."""
    noise, weakest = noise_of(inside), int(inside[:, 0].argmin())
    for place, test in enumerate(all_at_once(inside, noise)):
        if test.significant and test.difference < 0:
            return "reverses", place
    for place, test in enumerate(all_at_once(inside - outside, noise)):
        if test.significant and test.difference > 0 and Estimate.of(outside[place]).low <= 0:
            return "one_slice", place
    return ("holds", None) if inside[weakest, 0] > 0 else ("unclear", weakest)
