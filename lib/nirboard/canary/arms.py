"""The two arms of a trial, session by session, and the gap between them on any ratio.

The gap is a least-squares fit with an effect for each cell of equal odds and for each regular
person, so neither a ramp nor a harsh colleague is credited to a model.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Literal, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nirboard.stats.sums.cells import Floats, Ints, Mask
from nirboard.stats.sums.sessions import locate
from nirboard.time_range import MICROSECONDS_PER_DAY

#: What got a model at random: each session, each user, each task both, or nothing that is known.
Routing = Literal["session", "user", "paired", "chosen"]

#: The column that holds the candidate's chance against the incumbent, where that is known.
ODDS: Final = "odds"

#: A person's own effect costs one of their sessions, so people with fewer than this share one.
_REGULAR: Final = 10
_MAPS: Final = ("attributes", "signal_counts")
_SWEEPS: Final = 200
_SETTLED: Final = 1e-9


class Contrast(NamedTuple):
    """Each arm's value on the same people and cells, and what each session adds to their gap."""

    values: Floats  # the candidate's, then the incumbent's
    influence: Floats


@dataclass(frozen=True)
class Arms:
    """Rows of the `sessions` table, each of which is the candidate's or the incumbent's."""

    table: pa.Table
    candidate: str
    routing: Routing = "session"
    strata: Sequence[str] = ()

    def where(self, keep: Mask) -> Self:
        return replace(self, table=self.table.filter(keep))

    def numbers(self, name: str | None) -> Floats:
        """Return a column, with 0 for null. No name gives 1 for every session."""
        if name is None:
            return np.ones(self.table.num_rows)
        if name not in self._numbers:
            self._numbers[name] = np.asarray(self._column(name).cast(pa.float64()).fill_null(0))
        return self._numbers[name]

    @cached_property
    def _numbers(self) -> dict[str, Floats]:
        return {}

    @cached_property
    def is_candidate(self) -> Mask:
        return np.asarray(pc.equal(self.table["model"], self.candidate), dtype=bool)

    @cached_property
    def started(self) -> Ints:
        return np.asarray(self.table["started"].cast(pa.int64()).fill_null(0))

    @cached_property
    def day(self) -> Ints:
        """Each session's place among the days that have any."""
        return _crossed(self.started // MICROSECONDS_PER_DAY)

    @cached_property
    def owner(self) -> Ints:
        """Each session's person, or its task in a paired run. One with neither is its own."""
        code = self._codes("task_id" if self.routing == "paired" else "user_id")
        return _crossed(np.where(code < 0, -1 - np.arange(len(code)), code))

    @cached_property
    def peers(self) -> Ints:
        """Sessions with one code are alike but for their model: by odds, or else by owner."""
        if self.routing in ("session", "user"):
            return self.odds
        return self._codes("task_id" if self.routing == "paired" else "user_id") + 1

    @cached_property
    def unit(self) -> Ints:
        """Sessions of different units are independent."""
        return self.owner if self.routing in ("user", "paired") else np.arange(len(self.owner))

    @cached_property
    def odds(self) -> Ints:
        """Sessions with one code had the same chances. Where these are unknown, a day stands in."""
        if self.routing == "paired":
            return np.zeros_like(self.day)
        known = np.round(self.numbers(ODDS) * 200).astype(np.int64)
        return _crossed(np.where(self._has_odds, known, -1 - self.day))

    def sizes(self, among: Mask | None = None, *, units: bool = False) -> Ints:
        """Count the candidate's and the incumbent's sessions, or their units."""
        arms = [self.is_candidate, ~self.is_candidate]
        arms = arms if among is None else [arm & among for arm in arms]
        return np.array([len(np.unique(self.unit[a])) if units else a.sum() for a in arms])

    def contrast(self, numerator: Floats, denominator: Floats) -> Contrast | None:
        """Compare the arms on a ratio of totals. It is None if they never meet in a cell."""
        top, mass = self._weight * numerator, self._weight * denominator
        arm = self.is_candidate.astype(np.float64)
        lean = arm - _fitted(mass * arm, mass, (self._cell, self._person(mass > 0)))
        information = float(mass * lean @ arm)
        if information <= 1e-6 * mass.sum():
            return None
        values = np.array([top * lean @ arm, top * lean @ (arm - 1)]) / information
        residuals = self.residuals(top - (values[0] - values[1]) * mass * arm, mass)
        return Contrast(values, lean * residuals / information)

    def residuals(self, totals: Floats, mass: Floats) -> Floats:
        """Return what is left of each session's total, once its cell and person have theirs."""
        person = self._person(mass > 0)
        left = totals - mass * _fitted(totals, mass, (self._cell, person))
        if self.routing == "paired":
            return left
        count = np.bincount(person, mass > 0)[person]  # a person's mean took up part of each
        return np.asarray(left * np.sqrt(count / np.maximum(count - 1, 1)))

    def variance(self, influence: Floats) -> float:
        """Add up what the units add to a gap. Where people choose, the larger of two counts."""
        groupings = (self.unit, self.owner) if self.routing == "chosen" else (self.unit,)
        return max(float((np.bincount(group, influence) ** 2).sum()) for group in groupings)

    def _person(self, counts: Mask) -> Ints:
        if self.routing == "user":
            return np.zeros_like(self.owner)
        is_regular = np.bincount(self.owner, counts)[self.owner] >= _REGULAR
        return np.where(is_regular | (self.routing == "paired"), self.owner + 1, 0)

    @cached_property
    def _cell(self) -> Ints:
        return _crossed(self.odds, *map(self._codes, self.strata))

    @cached_property
    def _has_odds(self) -> Mask:
        return np.asarray(self.table[ODDS].is_valid(), dtype=bool)

    @cached_property
    def _weight(self) -> Floats:
        """Repeats of a task share one weight. A lone probability stands in for unknown odds."""
        if self.routing == "paired":
            runs = 2 * self.owner + self.is_candidate
            return np.asarray(1 / np.bincount(runs)[runs])
        chance = self.numbers("probability")
        return 1 / chance if chance.all() and not self._has_odds.any() else self.numbers(None)

    def _codes(self, name: str) -> Ints:
        labels = self._column(name).cast(pa.string()).combine_chunks().dictionary_encode()
        return np.asarray(labels.indices.fill_null(-1), dtype=np.int64)

    def _column(self, name: str) -> pa.ChunkedArray:
        if name in self.table.column_names:
            return self.table[name]
        column, key = locate(name, self.table.column_names, _MAPS)
        found = self.table[column]
        return pc.map_lookup(found, pa.scalar(key, found.type.key_type), "first")


def _crossed(*codes: Ints) -> Ints:
    """Number the distinct combinations of some codes from 0, in their order."""
    place = np.zeros_like(codes[0])
    for code in codes:
        distinct, own = np.unique(code, return_inverse=True)
        place = np.unique(place * len(distinct) + own, return_inverse=True)[1]
    return place


def _fitted(totals: Floats, mass: Floats, groupings: Sequence[Ints]) -> Floats:
    """Fit `totals / mass` as a sum of one effect for each grouping, by alternating their means."""
    fit = np.zeros_like(mass)
    sizes = [np.maximum(np.bincount(group, mass), _SETTLED) for group in groupings]
    tolerance = _SETTLED * np.abs(totals).sum() / mass.sum() if mass.any() else np.inf
    for _ in range(_SWEEPS):
        before = fit
        for group, size in zip(groupings, sizes, strict=True):
            fit = fit + (np.bincount(group, totals - mass * fit) / size * (size > _SETTLED))[group]
        if np.abs(fit - before).max() <= tolerance:
            break
    return fit
