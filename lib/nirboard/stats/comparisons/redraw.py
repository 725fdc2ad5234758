"""Draws the router's choices between two models again. Executors run this on their own rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
import pyarrow as pa

from nirboard.stats.estimates.bootstrap import hashes_of, uniform
from nirboard.stats.sums.cells import Floats, Mask, encode
from nirboard.stats.sums.plan import Plan

DRAWS: Final = 999

_CHUNK: Final = 1024


@dataclass(frozen=True)
class Redraw:
    """The plan for drawing the router's choice between two models again.

    `chances` gives, by period, the first model's chance among the two; NaN if either had none.
    Without it the two were alone, and a session's logged probability tells both chances.
    """

    pair: tuple[str, str]
    unit_fields: tuple[str, ...]
    strata: tuple[str, ...]
    values: tuple[str, ...]
    chances: tuple[float, ...] | None  # the last is that of sessions with no time
    epochs: tuple[int, ...]  # likewise
    seed: int

    @property
    def keys(self) -> list[str]:
        return [*self.strata, "epoch", "draw", "arm"]

    @property
    def schema(self) -> pa.Schema:
        sums = ["mass", "weight", *(f"sum{place}" for place in range(len(self.values)))]
        return pa.schema(
            dict.fromkeys(self.strata, pa.string())
            | dict.fromkeys(["epoch", "draw", "arm"], pa.int64())
            | dict.fromkeys(sums, pa.float64())
        )

    def inputs(self, column: Callable[[str], Any], plan: Plan) -> dict[str, Any]:
        """Return the columns that `sums` needs of each session."""
        values = {f"sum{i}": column(plan.field(name)) for i, name in enumerate(self.values)}
        return {"mass": plan.mass(column), "probability": column("probability"), **values}

    def sums(self, rows: pa.Table) -> pa.Table:
        """Sum the rows by stratum, epoch, draw and arm. Draw 0 is what the router really did."""
        first = np.asarray(rows["model"]) == self.pair[0]
        logged, period = np.asarray(rows["probability"]), np.asarray(rows["period"])
        by_log = np.where(first, logged, 1 - logged)
        chance = by_log if self.chances is None else np.array(self.chances)[period]
        labels, stratum = encode(rows, self.strata) if len(rows) else ((), period)
        epoch, contested = np.array(self.epochs)[period], (chance > 0) & (chance < 1)
        parts = [self.schema.empty_table()]
        for s, e in sorted(set(zip(stratum[contested], epoch[contested], strict=True))):
            own = np.flatnonzero(contested & (stratum == s) & (epoch == e))
            sums = sum(
                self._draw(rows.take(chunk), first[chunk], chance[chunk])
                for chunk in np.split(own, range(_CHUNK, len(own), _CHUNK))
            )
            draw, arm = np.divmod(np.arange(2 * (DRAWS + 1)), 2)
            keys = [np.full(len(draw), key) for key in (*labels[s], e)]
            columns = [*keys, draw, arm, *np.reshape(sums, (len(draw), -1)).T]
            parts.append(pa.table(columns, schema=self.schema))
        return pa.concat_tables(parts)

    def _draw(self, rows: pa.Table, first: Mask, chance: Floats) -> Floats:
        units = hashes_of(rows["unit"].to_pylist(), self.seed)
        picked = uniform(units + np.arange(DRAWS + 1, dtype=np.uint64)[:, None]) < chance
        picked[0] = first
        mass = np.asarray(rows["mass"])
        values = [np.ones(len(rows)), *(rows[f"sum{i}"] for i in range(len(self.values)))]
        terms = [
            np.column_stack([mass, (np.array(values) * mass / p).T]) for p in (chance, 1 - chance)
        ]
        return np.stack([picked @ terms[0], ~picked @ terms[1]], axis=1)
