"""Holds the sums that every estimate is made from, in the same order from every backend."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nirboard.stats.sums.plan import Plan
from nirboard.stats.sums.sessions import CELL_KEYS

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Cells:
    """The sums as parallel arrays: one entry per model, stratum and combination of `CELL_KEYS`.

    `raw` and `weighted` hold each column's sums; under None are those of the constant 1, the
    denominator of a plain mean. `nonzero` counts the sessions in which a column is not 0. `extra`
    has what CUPED and the design's checks need. Cells of a facet are split by `level` too.
    """

    models: tuple[str, ...]
    strata: tuple[tuple[str, ...], ...]
    levels: tuple[str, ...]
    plan: Plan

    model: Ints
    stratum: Ints
    bucket: Ints
    period: Ints
    kind: Ints
    repository: Ints
    level: Ints

    mass: Floats
    raw: dict[str | None, Floats]
    weighted: dict[str | None, Floats]
    nonzero: dict[str, Floats]
    extra: dict[str, Floats]

    @classmethod
    def collect(cls, table: pa.Table, plan: Plan, stratum_fields: Sequence[str]) -> Self:
        """Sort the table that a backend's `aggregate` gave, and turn it into arrays."""
        split = ["level"] if plan.facets else []
        keys = ["model", *stratum_fields, *CELL_KEYS, *split]
        table = table.sort_by([(key, "ascending") for key in keys])

        def sums(name: str) -> Floats:
            return np.asarray(pc.cast(table[name], pa.float64()))

        def values(kind: str) -> dict[str | None, Floats]:
            return {v: sums(f"{kind}_{plan.field(v)}") / by for v, by in plan.summed.items()}

        models, model = encode(table, ["model"])
        strata, stratum = encode(table, stratum_fields)
        levels, level = encode(table, split)
        raw = {None: sums("sessions"), **values("raw")}
        uniform = plan.weights.uniform
        weighted = raw if uniform else {None: sums("weight"), **values("weighted")}
        capped: dict[str | None, Floats] = {
            v: sums(f"capped_{plan.field(v)}") / plan.scales[v] for v in plan.caps
        }
        return cls(
            models=tuple(name for (name,) in models),
            strata=strata,
            levels=tuple("".join(label) for label in levels),
            plan=plan,
            model=model,
            stratum=stratum,
            **{key: np.asarray(table[key], dtype=np.int64) for key in CELL_KEYS},
            level=level,
            mass=raw[None] if uniform else sums("mass"),
            raw=raw,
            weighted={**weighted, **capped},
            nonzero={name: sums(f"nonzero_{plan.field(name)}") for name in plan.required},
            extra={
                name.removeprefix("extra_"): sums(name)
                for name in table.column_names
                if name.startswith("extra_")
            },
        )

    @property
    def buckets(self) -> int:
        return self.plan.buckets

    @property
    def sessions(self) -> Floats:
        return self.raw[None]

    @property
    def weight(self) -> Floats:
        return self.weighted[None]

    def where(self, keep: Mask) -> Self:
        """Keep the cells that a mask marks. Models and strata keep their numbers."""
        if keep.all():
            return self
        places = np.flatnonzero(keep)
        return replace(
            self,
            model=self.model[places],
            stratum=self.stratum[places],
            bucket=self.bucket[places],
            period=self.period[places],
            kind=self.kind[places],
            repository=self.repository[places],
            level=self.level[places],
            mass=self.mass[places],
            raw={name: sums[places] for name, sums in self.raw.items()},
            weighted={name: sums[places] for name, sums in self.weighted.items()},
            nonzero={name: sums[places] for name, sums in self.nonzero.items()},
            extra={name: sums[places] for name, sums in self.extra.items()},
        )

    def crossed(self, epoch: Ints, epochs: int | None = None) -> Self:
        """Split each stratum by the `epoch` of its cells, which becomes its last label."""
        epochs = epochs or int(epoch.max()) + 1
        strata = tuple((*labels, str(place)) for labels in self.strata for place in range(epochs))
        return replace(self, strata=strata, stratum=self.stratum * epochs + epoch)

    def uncrossed(self, labels: int) -> Self:
        """Merge the strata that agree in their first `labels` labels."""
        strata = tuple(dict.fromkeys(own[:labels] for own in self.strata))
        merged = np.array([strata.index(own[:labels]) for own in self.strata])
        return replace(self, strata=strata, stratum=merged[self.stratum])

    def labelled(self, place: int, value: str) -> Mask:
        """Mark the cells whose stratum has `value` as its label in `place`."""
        return np.array([labels[place] == value for labels in self.strata])[self.stratum]

    def by_model_and_stratum(self, sums: Floats) -> Floats:
        return total(sums, (self.model, self.stratum), (len(self.models), len(self.strata)))

    def by_model(self, sums: Floats) -> Floats:
        return total(sums, (self.model,), (len(self.models),))

    def by_model_and_bucket(self, sums: Floats) -> Floats:
        return total(sums, (self.model, self.bucket), (len(self.models), self.buckets))

    def buckets_with(self, sums: Floats) -> Ints:
        """Count, for each model, the buckets in which `sums` is not 0."""
        return np.asarray(np.count_nonzero(self.by_model_and_bucket(sums), axis=1))


def total(sums: Floats, keys: tuple[Ints, ...], shape: tuple[int, ...]) -> Floats:
    """Adds up `sums` into a dense array indexed by `keys`."""
    flat = np.bincount(np.ravel_multi_index(keys, shape), sums, minlength=int(np.prod(shape)))
    return flat.astype(np.float64, copy=False).reshape(shape)


def encode(table: pa.Table, fields: Sequence[str]) -> tuple[tuple[tuple[str, ...], ...], Ints]:
    """Return some text columns' distinct combinations, sorted, and each row's among them."""
    code = np.zeros(table.num_rows, dtype=np.int64)
    first = np.zeros(1, dtype=np.int64)
    for field in fields:
        rank = np.asarray(pc.rank(table[field], tiebreaker="dense"), dtype=np.int64)
        combined = code * (rank.max() + 1) + rank
        _, first, code = np.unique(combined, return_index=True, return_inverse=True)
    return tuple(tuple(table[field][int(row)].as_py() for field in fields) for row in first), code
