"""Sessions that fit in memory."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any, Final, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nirboard.stats.comparisons.redraw import Redraw
from nirboard.stats.sums.cells import Floats, Ints, encode
from nirboard.stats.sums.groups import Groups
from nirboard.stats.sums.hashing import buckets_of
from nirboard.stats.sums.plan import NOBODY, REPOSITORIES, UNTIMED, Plan
from nirboard.stats.sums.sessions import (
    NO_STRATUM,
    NUMERAL,
    OTHER,
    Arithmetic,
    Columns,
    bin_labels,
    locate,
    wrong_type,
)

_ROWS: Final = ((), "count_all")


class _Fields:
    """A table of fields. Each label is grouped once, however many passes ask for it."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self.groups = cache(lambda name: Groups.of(table[name]))


@dataclass(frozen=True)
class ArrowSessions:
    """The `Sessions` protocol over an Arrow table."""

    table: pa.Table
    columns: Columns
    paired_on: tuple[str, ...] = ()

    def first_pass(self, values: Sequence[str]) -> pa.Table:
        fields = self._fields(values)
        table, models = fields.table, fields.groups("model")
        extents = {"model": models.values, "sessions": models.sizes}
        ranged = ["time", *self.columns.number_fields(values)]
        counted = {name: table[name].is_valid() for name in (*self.columns.id_fields, *ranged)}
        counted["user_or_task"] = pc.or_(counted["user"], counted["task"])
        for name, is_given in counted.items():
            extents[f"{name}_count"] = models.count(is_given)
        for name in ranged:
            extents[f"{name}_min"], extents[f"{name}_max"] = models.extremes(table[name])
        for name in ("user", "task"):
            extents[f"{name}s"] = pa.repeat(_count(fields.groups(name).values), len(models.values))
        return pa.table(extents)

    def aggregate(self, plan: Plan) -> pa.Table:
        fields = self._fields(plan.values)
        table = fields.table
        labels = {name: fields.groups(name) for name in ("model", *self.columns.stratum_fields)}
        arithmetic = _arithmetic(table, plan.weights.end)
        places = {
            "bucket": self._buckets(fields, plan),
            "period": _periods(table["time"], plan.edges),
            "kind": plan.survey.kind(arithmetic).astype(np.int64),
            "repository": _repositories(fields, plan),
        }
        terms = plan.terms(arithmetic)
        if not plan.facets:
            return _sums(labels, places, terms)
        return pa.concat_tables(
            _sums(labels | _facet(table, facet, levels), places, terms)
            for facet, levels in plan.facets.items()
        )

    def histograms(
        self, values: Sequence[str], terms: Mapping[str, Callable[[Arithmetic], Any]]
    ) -> pa.Table:
        table = self._fields(values).table
        arithmetic = _arithmetic(table, end=0)
        rows = pa.concat_tables(
            pa.table({"model": table["model"], "value": term(arithmetic)}).append_column(
                "name", pa.repeat(name, len(table))
            )
            for name, term in terms.items()
        )
        counts = rows.group_by(["model", "name", "value"]).aggregate([_ROWS])
        return counts.rename_columns({"count_all": "sessions"})

    def levels(self, limit: int) -> pa.Table:
        fields = next(iter(self._read.values()), None) or self._fields(())  # any has the labels
        order = [("sessions", "descending"), ("level", "ascending")]
        return pa.concat_tables(
            _levels(fields, facet).sort_by(order)[:limit] for facet in self.columns.label_fields
        )

    def crossovers(self, starts: Sequence[int]) -> int:
        fields = self._fields(()).table
        met = fields.append_column("period", pa.array(_periods(fields["time"], starts)))
        met = met.group_by(["user", "period"]).aggregate([("model", "count_distinct")])
        crossed = met.filter(pc.field("model_count_distinct") > 1)
        return int(pc.count_distinct(crossed["user"]).as_py())

    def paired(self, models: Sequence[str]) -> Self:
        return replace(self, paired_on=tuple(models))

    def gathered(self, values: Sequence[str]) -> Self:  # noqa: ARG002
        return self

    def redraw(self, plan: Plan, test: Redraw) -> pa.Table:
        read = self._fields(plan.values)
        fields = read.table
        inputs = test.inputs(lambda name: _operand(fields, name, plan.weights.end), plan)
        inputs |= {name: fields[name] for name in ("model", *self.columns.stratum_fields)}
        inputs["period"] = _periods(fields["time"], plan.edges)
        inputs["unit"] = self._ids(read, test.unit_fields, plan)
        return test.sums(pa.table(inputs).filter(pc.field("model").isin(test.pair)))

    def _buckets(self, fields: _Fields, plan: Plan) -> Ints:
        if plan.clusters.within_person:
            return _people(fields.table)
        names, buckets = plan.clusters.fields, partial(buckets_of, seed=plan.seed, by=plan.hash)
        if names[0] != "session" and not fields.table[names[0]].null_count:
            groups = fields.groups(names[0])  # which the first pass has found
            return buckets(groups.values, plan.buckets)[groups.codes]
        if plan.clusters.complete:
            clusters = _first_of(fields.table, names)
        else:
            clusters = self._ids(fields, names, plan)
        return buckets(clusters.combine_chunks(), plan.buckets)

    def _ids(self, fields: _Fields, names: Sequence[str], plan: Plan) -> pa.ChunkedArray:
        """Rows with none of `names` are numbered by content, never by position."""
        table, labels = fields.table, ["model", *self.columns.stratum_fields]
        known = _first_of(table, names)
        keys = [*(fields.groups(n).codes for n in labels), np.asarray(known.is_valid(), np.int64)]
        group = Groups.crossing(keys).codes
        ordering = (table[name] for name in ("time", *self.columns.number_fields(plan.values)))
        content = [np.asarray(column.fill_null(0)) for column in ordering if _count(column)]
        if self.columns.facet_fields:
            content.append(encode(table, list(self.columns.facet_fields))[1])
        # NumPy sorts small whole numbers by radix.
        order = np.lexsort([_narrowed(key) for key in (*reversed(content), group)])
        sizes, number = np.bincount(group), np.empty_like(order)
        number[order] = np.arange(1, len(order) + 1) - np.repeat(sizes.cumsum() - sizes, sizes)
        numerals = pa.array(np.arange(sizes.max(initial=0) + 1)).cast(pa.large_string())
        parts = [*(table[name] for name in labels), numerals.take(number)]
        made_up = pc.binary_join_element_wise(*parts, pa.scalar(":", pa.large_string()))
        return pc.coalesce(known, made_up) if _count(known) else made_up

    def _fields(self, values: Sequence[str]) -> _Fields:
        if (key := tuple(values)) not in self._read:
            self._read[key] = _Fields(self._typed(values))
        return self._read[key]

    @cached_property
    def _read(self) -> dict[tuple[str, ...], _Fields]:
        return {}

    def _typed(self, values: Sequence[str]) -> pa.Table:
        columns = self.columns
        labels = columns.label_fields.items()
        fields = pa.table(
            {"model": self._label(columns.model), "time": self._time(columns.time)}
            | {"repository": self._label(columns.repository)}
            | {field: self._level(name).fill_null(NO_STRATUM) for field, name in labels}
            | {field: self._label(name) for field, name in columns.id_fields.items()}
            | {field: self._number(name) for field, name in columns.number_fields(values).items()}
        )
        return _pair(fields, self.paired_on) if self.paired_on else fields

    def _level(self, name: str) -> pa.ChunkedArray:
        if (edges := self.columns.bins.get(name)) is None:
            return self._label(name)
        numbers = self._number(name)
        bins = np.searchsorted(edges, np.asarray(numbers.fill_null(0)), side="right")
        labels = pa.array(bin_labels(edges), pa.large_string()).take(bins)
        return pc.if_else(numbers.is_valid(), labels, None)

    def _column(self, name: str | None, *, numeric: bool = False) -> pa.ChunkedArray:
        if name is None:
            return pa.chunked_array([pa.nulls(self.table.num_rows)])
        maps = [field.name for field in self.table.schema if pa.types.is_map(field.type)]
        column, key = locate(name, self.table.column_names, maps)
        found = self.table[column]
        if key is not None:
            found = pc.map_lookup(found, pa.scalar(key, found.type.key_type), "first")
            if numeric and _is_number(found.type):
                found = found.cast(pa.float64(), safe=False).fill_null(0)
            elif numeric and name in self.columns.numerals:
                numerals = pc.if_else(pc.match_substring_regex(found, NUMERAL), found, None)
                found = numerals.cast(pa.float64())
        return found.cast(found.type.value_type) if pa.types.is_dictionary(found.type) else found

    def _label(self, name: str | None) -> pa.ChunkedArray:
        column = self._column(name)
        if pa.types.is_floating(column.type):
            column = _as_ids(column)
        try:
            text = column.cast(pa.large_string())
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            raise wrong_type(str(name), "nested or binary data", "names") from None
        has_blanks = _count(text) and pc.min(pc.binary_length(text)).as_py() == 0
        return pc.if_else(pc.equal(text, ""), None, text) if has_blanks else text

    def _number(self, name: str | None) -> pa.ChunkedArray:
        column = self._column(name, numeric=True)
        if column.null_count == len(column):
            return pa.chunked_array([pa.nulls(len(column), pa.float64())])
        if not _is_number(column.type):
            raise wrong_type(str(name), str(column.type), "numbers or booleans")
        numbers = column.cast(pa.float64(), safe=False)
        is_nan = pc.is_nan(numbers)
        return pc.if_else(is_nan, np.inf, numbers) if pc.any(is_nan).as_py() else numbers

    def _time(self, name: str | None) -> pa.ChunkedArray:
        column = self._column(name)
        tests = (pa.types.is_timestamp, pa.types.is_date, pa.types.is_null)
        if not any(test(column.type) for test in tests):
            raise wrong_type(str(name), str(column.type), "timestamps")
        return column.cast(pa.timestamp("us", "UTC"), safe=False).cast(pa.int64())


def _count(column: pa.ChunkedArray | pa.Array) -> int:
    return int(len(column) - column.null_count)


def _first_of(table: pa.Table, names: Sequence[str]) -> pa.ChunkedArray:
    given = [table[name] for name in names if _count(table[name])]
    return pc.coalesce(*given) if given else table[names[0]]


def _narrowed(numbers: Floats | Ints) -> Floats | Ints:
    """The same numbers in 16 bits, if they fit."""
    with np.errstate(invalid="ignore"):
        short: Any = numbers.astype(np.int16)
    return short if np.array_equal(short, numbers) else numbers


def _as_ids(floats: pa.ChunkedArray) -> pa.ChunkedArray:
    """Whole numbers again, since pandas turns a column of them into floats once it has a gap."""
    floats = pc.if_else(pc.is_nan(floats), None, floats)
    try:
        return floats.cast(pa.int64())
    except pa.ArrowInvalid:
        return floats


def _is_number(kind: pa.DataType) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    return any(test(kind) for test in tests)


def _people(fields: pa.Table) -> Ints:
    named = fields.select(["user", "time"]).filter(pc.field("user").is_valid())
    people = named.group_by("user").aggregate([("time", "min"), _ROWS])
    people = people.sort_by([(key, "ascending") for key in ("time_min", "count_all", "user")])
    places = pc.index_in(fields["user"], people["user"].combine_chunks())
    return np.asarray(pc.add(places, 1).fill_null(NOBODY), dtype=np.int64)


def _repositories(fields: _Fields, plan: Plan) -> Ints:
    if not plan.by_repository:
        return _constant(np.int64(0), len(fields.table))
    names = fields.groups("repository")
    buckets = buckets_of(names.values.fill_null(""), REPOSITORIES, seed=plan.seed, by=plan.hash)
    return buckets[names.codes]


def _arithmetic(fields: pa.Table, end: int) -> Arithmetic:
    return Arithmetic(cache(lambda name: _operand(fields, name, end)), np.where, np.floor, np.log)


def _operand(fields: pa.Table, name: str, end: int) -> Floats:
    if name == "age":
        age = np.maximum(end - np.asarray(fields["time"]), 0)
        return np.asarray(age, dtype=np.float64)
    column, missing = fields[name.removeprefix("has_")], 1.0 if name == "probability" else 0.0
    if not _count(column):
        return _constant(np.float64(missing), len(fields))
    known = column.is_valid() if name.startswith("has_") else column.fill_null(missing)
    return np.asarray(known, dtype=np.float64)


def _constant(value: np.generic, rows: int) -> NDArray[Any]:
    """A column of one value, which takes no memory."""
    return np.broadcast_to(value, rows)


def _sums(labels: dict[str, Groups], places: dict[str, Ints], terms: dict[str, Floats]) -> pa.Table:
    cells = Groups.crossing([*(label.codes for label in labels.values()), *places.values()])
    rows = np.asarray(cells.values)
    return pa.table(
        {name: label.values.take(label.codes[rows]) for name, label in labels.items()}
        | {name: place[rows] for name, place in places.items()}
        | {"sessions": cells.sizes}
        | {name: cells.sums(term) for name, term in terms.items()}
    )


def _levels(fields: _Fields, facet: str) -> pa.Table:
    levels, has_user = fields.groups(facet), fields.table["user"].is_valid()
    pairs = np.asarray(Groups.crossing([levels.codes, fields.groups("user").codes]).values)
    named = pairs[np.asarray(has_user)[pairs]]
    return pa.table({
        "facet": pa.repeat(facet, len(levels.values)),
        "level": levels.values,
        "sessions": levels.sizes,
        "with_user": levels.count(has_user),
        "users": np.bincount(levels.codes[named], minlength=len(levels.values)),
    })  # fmt: skip


def _facet(fields: pa.Table, facet: str, kept: Sequence[str]) -> dict[str, Groups]:
    level = fields[facet]
    level = pc.if_else(pc.is_in(level, pa.array(kept, level.type)), level, OTHER)
    return {
        "facet": Groups(pa.array([facet]), np.zeros(len(level), np.int64)),
        "level": Groups.of(level),
    }


def _pair(fields: pa.Table, models: Sequence[str]) -> pa.Table:
    runs = fields.group_by(["task", "model"]).aggregate([_ROWS])
    reach = runs.filter(pc.field("model").isin(models)).group_by("task").aggregate([_ROWS])
    shared = reach.filter(pc.field("count_all") == len(models))["task"]
    kept = fields.join(
        runs.filter(pc.field("task").isin(shared.combine_chunks())),
        ["task", "model"],
        None,
        "inner",
    )
    mass = pc.divide(kept["mass"].fill_null(1), kept["count_all"])
    return kept.drop_columns(["mass", "count_all"]).append_column("mass", mass)


def _periods(time: pa.ChunkedArray, edges: Sequence[int]) -> Ints:
    if not _count(time):
        return _constant(np.int64(UNTIMED), len(time))
    passed = np.searchsorted(np.array(edges, np.int64), np.asarray(time.fill_null(0)), side="right")
    return np.where(np.asarray(time.is_valid()), passed, UNTIMED)
