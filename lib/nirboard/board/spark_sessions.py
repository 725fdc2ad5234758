"""Sessions in Spark, summed for the estimator in a few actions whatever the metrics and slices."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from typing import Any, Self

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.pandas.types import from_arrow_schema

from nirboard.lake.tables import quoted
from nirboard.stats.comparisons.redraw import Redraw
from nirboard.stats.sums.arrow import ArrowSessions
from nirboard.stats.sums.plan import NOBODY, REPOSITORIES, UNTIMED, Plan
from nirboard.stats.sums.sessions import (
    CELL_KEYS,
    NO_STRATUM,
    NUMERAL,
    OTHER,
    PRECISION,
    SCALE,
    Arithmetic,
    Columns,
    bin_labels,
    locate,
    wrong_type,
)

_NUMBERS = (T.NumericType, T.BooleanType, T.NullType)
_TIMES = (T.TimestampType, T.TimestampNTZType, T.NullType)
_NESTED = (T.ArrayType, T.MapType, T.StructType)


@dataclass(frozen=True)
class SparkSessions:
    """The `Sessions` protocol over a DataFrame, which each pass reads and must not change."""

    frame: DataFrame
    columns: Columns
    paired_on: tuple[str, ...] = ()

    def first_pass(self, values: Sequence[str]) -> pa.Table:
        fields = self._fields(values)
        ranged = ["time", *self.columns.number_fields(values)]
        extents = fields.groupBy("model").agg(
            F.count("*").alias("sessions"),
            F.count(F.coalesce("user", "task")).alias("user_or_task_count"),
            *_of_each("count", [*self.columns.id_fields, *ranged]),
            *_of_each("min", ranged),
            *_of_each("max", ranged),
        )
        if self.columns.user is None and self.columns.task is None:
            return extents.withColumns({"users": F.lit(0), "tasks": F.lit(0)}).toArrow()
        # Apart from the rest: a distinct count would carry every other aggregate per user.
        distinct = [F.count_distinct(name).alias(f"{name}s") for name in ("user", "task")]
        return extents.crossJoin(fields.agg(*distinct)).toArrow()

    def aggregate(self, plan: Plan) -> pa.Table:
        keys = ["model", *self.columns.stratum_fields]
        arithmetic = _arithmetic(plan.weights.end)
        terms, repository = plan.terms(arithmetic), F.coalesce("repository", F.lit(""))
        repository = _hashed(repository, plan, REPOSITORIES) if plan.by_repository else F.lit(0)
        exact = T.DecimalType(PRECISION, SCALE)
        sessions = self._in_buckets(plan).select(
            *keys,
            *plan.facets,
            "bucket",
            _period(plan.edges).alias("period"),
            plan.survey.kind(arithmetic).cast("long").alias("kind"),
            repository.alias("repository"),
            *(term.cast(exact).alias(f"term_{name}") for name, term in terms.items()),
        )
        if plan.facets:
            levels = {
                facet: F.when(F.col(facet).isin(list(kept)), F.col(facet)).otherwise(OTHER)
                for facet, kept in plan.facets.items()
            }
            sessions, keys = sessions.select("*", _each_of(levels)), [*keys, "facet", "level"]
        cells = sessions.groupBy(*keys, *CELL_KEYS).agg(
            F.count("*").alias("sessions"), *(F.sum(f"term_{name}").alias(name) for name in terms)
        )
        return cells.toArrow()

    def histograms(
        self, values: Sequence[str], terms: Mapping[str, Callable[[Arithmetic], Any]]
    ) -> pa.Table:
        arithmetic = _arithmetic(end=0)
        found = _each_of({name: term(arithmetic).cast("double") for name, term in terms.items()})
        rows = self._fields(values).select("model", found).toDF("model", "name", "value")
        return rows.groupBy(*rows.columns).agg(F.count("*").alias("sessions")).toArrow()

    def levels(self, limit: int) -> pa.Table:
        labels = {facet: F.col(facet) for facet in self.columns.label_fields}
        sessions = self._fields(()).select("user", _each_of(labels))
        levels = sessions.groupBy("facet", "level").agg(
            F.count("*").alias("sessions"),
            F.count("user").alias("with_user"),
            F.count_distinct("user").alias("users"),
        )
        place = F.row_number().over(
            Window.partitionBy("facet").orderBy(F.desc("sessions"), "level")
        )
        return levels.withColumn("place", place).where(F.col("place") <= limit).toArrow()

    def members(self) -> DataFrame:
        """Each session that counts: its `session`, its `model` and its label fields."""
        return self._fields(()).select("session", "model", *self.columns.label_fields)

    def crossovers(self, starts: Sequence[int]) -> int:
        met = self._fields(()).groupBy("user", _period(starts))
        crossed = met.agg((F.min("model") != F.max("model")).alias("crossed")).where("crossed")
        return int(crossed.agg(F.count_distinct("user")).collect()[0][0])

    def paired(self, models: Sequence[str]) -> Self:
        return replace(self, paired_on=tuple(models))

    def gathered(self, values: Sequence[str]) -> ArrowSessions:
        entries: dict[str, list[str]] = {}
        for holder, key in map(self._locate, self.columns.names(values)):
            entries.setdefault(holder, []).extend(filter(None, [key]))
        needed = self.frame.select(*starmap(_with_only, entries.items()))
        return ArrowSessions(needed.toArrow(), self.columns, self.paired_on)

    def redraw(self, plan: Plan, test: Redraw) -> pa.Table:
        def summed(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                yield from test.sums(pa.table(batch)).to_batches()

        inputs = test.inputs(lambda name: _operand(name, plan.weights.end), plan)
        inputs |= {"period": _period(plan.edges), "unit": self._id(test.unit_fields, plan)}
        pair = self._fields(plan.values).where(F.col("model").isin(list(test.pair)))
        rows = pair.select("model", *test.strata, *(c.alias(name) for name, c in inputs.items()))
        parts = rows.mapInArrow(summed, from_arrow_schema(test.schema))
        sums = [F.sum(name).alias(name) for name in test.schema.names if name not in test.keys]
        return parts.groupBy(*test.keys).agg(*sums).toArrow()

    def _in_buckets(self, plan: Plan) -> DataFrame:
        fields, clusters = self._fields(plan.values), plan.clusters
        if clusters.within_person:
            return fields.join(F.broadcast(_people(fields)), "user", "left").fillna(
                {"bucket": NOBODY}
            )
        names = clusters.fields
        cluster = F.coalesce(*names) if clusters.complete else self._id(names, plan)
        return fields.withColumn("bucket", _hashed(cluster, plan, plan.buckets))

    def _id(self, names: Sequence[str], plan: Plan) -> Column:
        """Rows with none of `names` are numbered by content, so partitioning cannot matter."""
        known, labels = F.coalesce(*names), ["model", *self.columns.stratum_fields]
        numbers = ["time", *self.columns.number_fields(plan.values)]
        content = [F.coalesce(name, F.lit(0)) for name in numbers]
        order = Window.partitionBy(*labels, known).orderBy(*content, *self.columns.facet_fields)
        number = F.row_number().over(order)
        return F.coalesce(known, F.concat_ws(":", *labels, number.cast("string")))

    def _fields(self, values: Sequence[str]) -> DataFrame:
        if (key := tuple(values)) not in self._read:
            self._read[key] = self._typed(values)
        return self._read[key]

    @cached_property
    def _read(self) -> dict[tuple[str, ...], DataFrame]:
        return {}

    def _typed(self, values: Sequence[str]) -> DataFrame:
        columns = self.columns
        labels = columns.label_fields.items()
        fields = (
            {"model": self._label(columns.model), "time": self._time(columns.time)}
            | {"repository": self._label(columns.repository)}
            | {field: F.coalesce(self._level(name), F.lit(NO_STRATUM)) for field, name in labels}
            | {field: self._label(name) for field, name in columns.id_fields.items()}
            | {field: self._number(name) for field, name in columns.number_fields(values).items()}
        )
        named = self.frame.select(*(column.alias(field) for field, column in fields.items()))
        return _pair(named, self.paired_on) if self.paired_on else named

    def _level(self, name: str) -> Column:
        if (edges := self.columns.bins.get(name)) is None:
            return self._label(name)
        number, (*lower, top) = self._number(name), bin_labels(edges)
        level = F.when(number >= edges[-1], top)
        for edge, label in zip(edges, lower, strict=True):
            level = level.when(number < edge, label)
        return level

    def _column(self, name: str | None) -> tuple[Column, T.DataType]:
        if name is None:
            return F.lit(None), T.NullType()
        holder, key = self._locate(name)
        column, kind = F.col(quoted(holder)), self.frame.schema[holder].dataType
        if key is None:
            return column, kind
        assert isinstance(kind, T.MapType)
        return F.try_element_at(column, F.lit(key)), kind.valueType

    def _locate(self, name: str) -> tuple[str, str | None]:
        schema = self.frame.schema
        maps = [field.name for field in schema if isinstance(field.dataType, T.MapType)]
        return locate(name, schema.names, maps)

    def _label(self, name: str | None) -> Column:
        column, kind = self._column(name)
        if isinstance(kind, _NESTED):
            raise wrong_type(str(name), "nested data", "names")
        return F.nullif(column.cast("string"), F.lit(""))

    def _number(self, name: str | None) -> Column:
        column, kind = self._column(name)
        in_map = name is not None and name not in self.frame.columns
        if in_map and isinstance(kind, T.StringType) and name in self.columns.numerals:
            return F.when(column.rlike(NUMERAL), column.try_cast("double"))
        if not isinstance(kind, _NUMBERS):
            raise wrong_type(str(name), kind.simpleString(), "numbers or booleans")
        number = F.nanvl(column.cast("double"), F.lit(math.inf))
        return F.coalesce(number, F.lit(0.0)) if in_map else number

    def _time(self, name: str | None) -> Column:
        column, kind = self._column(name)
        if not isinstance(kind, _TIMES):
            raise wrong_type(str(name), kind.simpleString(), "timestamps")
        return F.unix_micros(column.cast("timestamp"))


def _with_only(name: str, keys: Sequence[str]) -> Column:
    """A column. Of a map, only these keys."""
    column = F.col(quoted(name))
    return F.map_filter(column, lambda key, _: key.isin(*keys)).alias(name) if keys else column


def _people(fields: DataFrame) -> DataFrame:
    named = fields.where(F.col("user").isNotNull()).groupBy("user")
    people = named.agg(F.min("time").alias("first"), F.count("*").alias("sessions"))
    everyone = Window.partitionBy(F.col("sessions") > 0)
    order = everyone.orderBy(F.asc_nulls_last("first"), "sessions", "user")
    return people.select("user", F.row_number().over(order).alias("bucket"))


def _arithmetic(end: int) -> Arithmetic:
    return Arithmetic(
        column=lambda name: _operand(name, end),
        where=lambda condition, then, otherwise: F.when(condition, then).otherwise(otherwise),
        floor=lambda number: F.floor(number).cast("double"),
        log=F.log,
    )


def _operand(name: str, end: int) -> Column:
    if name == "age":
        return F.greatest(F.lit(end) - F.col("time"), F.lit(0)).cast("double")
    if name.startswith("has_"):
        return F.col(name.removeprefix("has_")).isNotNull().cast("double")
    return F.coalesce(name, F.lit(1.0 if name == "probability" else 0.0))


def _of_each(aggregate: str, fields: Sequence[str]) -> list[Column]:
    return [F.expr(f"{aggregate}({quoted(f)}) AS {quoted(f'{f}_{aggregate}')}") for f in fields]


def _each_of(levels: Mapping[str, Column]) -> Column:
    """Repeats a session for each `facet`, with its `level` there."""
    pairs = [F.struct(F.lit(f).alias("facet"), level.alias("level")) for f, level in levels.items()]
    return F.inline(F.array(*pairs))


def _pair(fields: DataFrame, models: Sequence[str]) -> DataFrame:
    needed = F.when(F.col("model").isin(list(models)), F.col("model"))
    reach = F.size(F.collect_set(needed).over(Window.partitionBy("task")))
    repeats = F.count("*").over(Window.partitionBy("task", "model"))
    return (
        fields.where(F.col("task").isNotNull())
        .withColumn("reach", reach)
        .where(F.col("reach") == len(models))
        .withColumn("mass", F.coalesce("mass", F.lit(1.0)) / repeats)
        .drop("reach")
    )


def _hashed(name: Column, plan: Plan, buckets: int) -> Column:
    if plan.hash == "murmur3":
        return F.pmod(F.hash(F.lit(str(plan.seed)), name), F.lit(buckets)).cast("long")
    digest = F.sha2(F.concat(F.lit(f"{plan.seed}:"), name), 256)
    return F.conv(F.substring(digest, 1, 8), 16, 10).cast("long") % buckets


def _period(edges: Sequence[int]) -> Column:
    time = F.col("time")
    period = F.when(time.isNull(), UNTIMED)
    for passed, edge in enumerate(edges):
        period = period.when(time < edge, passed)
    return period.otherwise(len(edges))
