"""Rows in groups, known by whole numbers: text is hashed once, and the rest is arithmetic."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Final, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nirboard.stats.sums.cells import Floats, Ints
from nirboard.stats.sums.sessions import PRECISION, SCALE

_SUM: Final = pa.decimal128(38, SCALE)
_LARGEST_EXACT: Final = 2**53


@dataclass(frozen=True)
class Groups:
    """The distinct values of a column, null among them, and each row's place in that list."""

    values: pa.Array
    codes: Ints

    @classmethod
    def of(cls, column: pa.ChunkedArray | pa.Array) -> Self:
        if 0 < column.null_count == len(column):
            return cls(pa.nulls(1, column.type), np.zeros(len(column), np.int64))
        coded = column.dictionary_encode(null_encoding="encode")
        coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
        return cls(coded.dictionary, np.asarray(coded.indices, dtype=np.int64))

    @classmethod
    def crossing(cls, keys: Iterable[Ints]) -> Self:
        """The combinations of some small numbers that occur. Each is known by one of its rows."""
        first, *others = keys
        first = first - first.min(initial=0)
        for key in others:
            low, high = (int(key.min()), int(key.max())) if len(key) else (0, 0)
            if low < high:
                first = _dense(first) if first.max() > len(first) else first
                first = first * (high - low + 1) + (key - low)
        codes = _dense(first)
        rows = np.empty(codes.max(initial=-1) + 1, np.int64)
        rows[codes] = np.arange(len(codes))
        return cls(pa.array(rows), codes)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.values))

    def count(self, holds: pa.ChunkedArray) -> Ints:
        if pc.all(holds).as_py():
            return self.sizes
        rows = np.asarray(holds) if pc.any(holds).as_py() else slice(0)
        return np.bincount(self.codes[rows], minlength=len(self.values))

    def extremes(self, column: pa.ChunkedArray) -> tuple[pa.Array, pa.Array]:
        """The least and the greatest value of each group; null where it has none."""
        if column.null_count == len(column):
            return (nothing := pa.nulls(len(self.values), column.type)), nothing
        least, greatest = self._aggregate(column, "min_max").flatten()
        return least, greatest

    def sums(self, term: Floats) -> pa.Array:
        """As decimals, so that the order of the rows cannot matter."""
        if not term.any():
            return pa.repeat(pa.scalar(0, _SUM), len(self.values))
        term = term.astype(np.float64, copy=False)
        # Whole numbers add up exactly as floats too, and many times faster.
        if (term == term.round()).all() and np.abs(term).sum() < _LARGEST_EXACT:
            return pa.array(np.bincount(self.codes, term).astype(np.int64)).cast(_SUM)
        exact = pa.array(term).cast(pa.decimal128(PRECISION, SCALE))
        return self._aggregate(exact, "sum").cast(_SUM)

    def _aggregate(self, column: pa.ChunkedArray | pa.Array, function: str) -> pa.Array:
        rows = pa.table({"code": self.codes, "column": column})
        groups = rows.group_by("code").aggregate([("column", function)]).sort_by("code")
        return groups[f"column_{function}"].combine_chunks()


def _dense(numbers: Ints) -> Ints:
    """Equal numbers stay equal, and none is left out between 0 and the largest."""
    if numbers.max(initial=0) > len(numbers):
        return Groups.of(pa.array(numbers)).codes
    return np.asarray((np.cumsum(np.bincount(numbers) > 0) - 1)[numbers])
