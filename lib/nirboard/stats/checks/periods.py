"""Lays the router's configured periods over the periods that the cells are cut into."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nirboard.config import Allocation
from nirboard.stats.sums.cells import Cells, Floats, Ints, Mask
from nirboard.time_range import microseconds


@dataclass(frozen=True)
class Schedule:
    """The shares that the router planned, for each period of the cells.

    Epoch n is the nth allocation. Epoch 0 holds the sessions that none is known to cover.
    """

    allocations: Sequence[Allocation]
    edges: tuple[int, ...]
    place: int | None = None  # among a stratum's labels, of the one by which shares differ

    def epochs(self, periods: Ints) -> Ints:
        """Return the epoch in which each period lies."""
        starts = [microseconds(a.start) for a in self.allocations if a.start]
        firsts = np.array([self.edges.index(start) + 1 for start in starts], dtype=np.int64)
        undated = len(self.allocations) - len(starts)
        epochs = undated + np.searchsorted(firsts, periods, side="right")
        return np.where(periods < 0, 0, epochs) if starts else np.asarray(epochs)

    def shares(self, model: str, periods: Ints, stratum: str | None = None) -> Floats:
        """Return the share planned for `model` in each period, or NaN where none was planned."""
        plans = [a.strata.get(stratum or "", a.shares) for a in self.allocations]
        planned = [plan.get(model, 0) / sum(plan.values()) if plan else np.nan for plan in plans]
        return np.array([np.nan, *planned])[self.epochs(periods)]

    def planned(self, model: str, cells: Cells) -> Floats:
        """Return the share planned for `model` in each cell, by its period and stratum."""
        shares = self.shares(model, cells.period)
        if self.place is not None:
            for stratum in {name for a in self.allocations for name in a.strata}:
                inside = cells.labelled(self.place, stratum)
                shares[inside] = self.shares(model, cells.period[inside], stratum)
        return shares

    def covers(self, model: str, periods: Ints, shares: Floats | None = None) -> Mask:
        """Mark the periods in which the router is known to have given `model` a fixed share.

        A share of 0 does not count.
        """
        shares = self.shares(model, periods) if shares is None else shares
        return np.asarray((self.epochs(periods) > 0) & (shares != 0))

    @property
    def models(self) -> list[str]:
        plans = [plan for a in self.allocations for plan in (a.shares, *a.strata.values())]
        return sorted({name for plan in plans for name in plan or ()})
