"""The sums that rules are judged on. Their size depends on the settings, not on the traffic."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Final, NamedTuple, Protocol, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from nirboard.monitor.scope import Scope
from nirboard.stats.sums.cells import Floats

BEFORE: Final = 0
RECENT: Final = 1

#: As a numerator or a denominator: 1 for each session.
SESSIONS: Final = "sessions"


class Ratio(NamedTuple):
    """The two columns whose sums make a rate."""

    numerator: str
    denominator: str = SESSIONS


FAILED_CALLS: Final = Ratio("failures", "calls")


@dataclass(frozen=True)
class Counts:
    """The sums of a ratio's numerator and denominator in one cell.

    Each array has a row for BEFORE and one for RECENT, and a column for each bucket.
    """

    top: Floats
    bottom: Floats
    people: NDArray[np.bool_]  # by the user's bucket, even where sessions are what varies

    @classmethod
    def total(cls, parts: Iterable["Counts"]) -> Self:
        tops, bottoms, people = zip(*((p.top, p.bottom, p.people) for p in parts), strict=True)
        return cls(np.sum(tops, axis=0), np.sum(bottoms, axis=0), np.any(people, axis=0))

    def size(self, stretch: int) -> float:
        return float(self.bottom[stretch].sum())

    def rate(self, stretch: int) -> float:
        return float(self.top[stretch].sum()) / self.size(stretch)

    def buckets(self, stretch: int) -> int:
        return int(np.count_nonzero(self.bottom[stretch]))

    def users(self, stretch: int) -> int:
        """Count the users in a stretch. It is a lower bound, as two may share a bucket."""
        return int(self.people[stretch].sum())


#: One ratio, by model and scenario, and for calls also by tool.
Tally = Mapping[Scope, Counts]


@dataclass(frozen=True)
class Failures:
    """The calls of one cell that failed in one way, in one stretch."""

    cell: Scope
    kind: str
    stretch: int
    calls: int
    people: frozenset[int]
    sessions: Sequence[str]  # a few, those with most first


class Traffic(Protocol):
    """Both stretches of one track. Nothing is read until it is asked for."""

    @property
    def least_users(self) -> int:
        """The fewest users that a scenario or a tool needs to be named, singling no one out."""

    def tally(self, ratio: Ratio) -> Tally: ...

    def failures(self) -> Sequence[Failures]: ...

    def worst(self, ratio: Ratio, scope: Scope, rate: float, direction: int) -> Sequence[str]:
        """List the recent sessions that lie furthest from `rate`, in that direction."""


def tally_of(rows: pa.Table, ratio: Ratio, buckets: int) -> Tally:
    """Gather summed rows into the counts of each cell.

    `rows` has a scope's fields, `stretch`, `bucket`, `person` and the ratio's columns.
    """
    fields = [field for field in Scope._fields if field in rows.column_names]
    names = [rows[field].combine_chunks().dictionary_encode() for field in fields]
    sizes = [len(column.dictionary) or 1 for column in names]
    codes = np.ravel_multi_index([column.indices.to_numpy() for column in names], sizes)
    used, cell = np.unique(codes, return_inverse=True)
    stretch, bucket, person = (rows[key].to_numpy() for key in ("stretch", "bucket", "person"))

    def summed(column: str, by: NDArray[np.int64]) -> Floats:
        sums = np.zeros((len(used), 2, buckets))
        np.add.at(sums, (cell, stretch, by), rows[column].to_numpy())
        return sums

    top, bottom = (summed(column, bucket) for column in ratio)
    people = summed(ratio.denominator, person) > 0
    labels = [
        column.dictionary.take(places).to_pylist()
        for column, places in zip(names, np.unravel_index(used, sizes), strict=True)
    ]
    return {
        Scope(*scope): Counts(top[i], bottom[i], people[i])
        for i, scope in sorted(enumerate(zip(*labels, strict=True)), key=lambda pair: pair[1])
        if people[i].any()
    }


def within(tally: Tally, scope: Scope) -> Tally:
    """Keep the cells that lie in a scope."""
    return {cell: counts for cell, counts in tally.items() if cell.overlaps(scope)}


def split(tally: Tally, fields: Sequence[str]) -> dict[Scope, Tally]:
    """Divide the cells by their values of these fields."""
    parts: dict[Scope, dict[Scope, Counts]] = defaultdict(dict)
    for cell, counts in tally.items():
        parts[cell.only(fields)][cell] = counts
    return dict(parts)


def slices(tally: Tally, whole: Scope, fields: Sequence[str]) -> Iterator[tuple[Scope, Tally]]:
    """Yield the scope `whole`, and every part of it that some of `fields` pick out."""
    free = [field for field in fields if field not in whole.named]
    for size in range(len(free) + 1):
        for chosen in combinations(free, size):
            yield from split(within(tally, whole), [*whole.named, *chosen]).items()


def may_name(scope: Scope, users: int, least: int) -> bool:
    """Say whether a scope has enough users to be named in an alert.

    A model is named whoever used it, as on a board.
    """
    return users >= least or (scope.scenario is None and scope.tool is None)
