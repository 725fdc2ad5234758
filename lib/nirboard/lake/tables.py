"""The lake: Delta tables in a folder or a catalog, and the few ways in which they are written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pyarrow as pa
from delta.tables import DeltaMergeBuilder, DeltaTable
from pyspark.sql import Column, DataFrame, Row, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard.errors import LakeError
from nirboard.events import REJECTED, Event
from nirboard.spark.arrow import schema_of, to_batch

#: Raised when a release writes something that earlier ones would misread.
FORMAT_VERSION = 1

EVENT = schema_of(Event, times=["time"])

Table = Literal[
    "events", "reads", "forgotten", "links", "past_links", "work", "scratch", "signals", "sessions",
    "labels", "boards", "pairs", "runs",
]  # fmt: skip

_FORMAT = "nirboard.format"
_KEY = "nirboard.keyFingerprint"


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def by_path(location: str) -> str:
    """The SQL name of the Delta table at a path."""
    return f"delta.{quoted(location)}"


def latest_version(spark: SparkSession, identifier: str) -> int:
    return int(spark.sql(f"DESCRIBE HISTORY {identifier} LIMIT 1").collect()[0]["version"])


def describe(spark: SparkSession, identifier: str) -> Row:
    return spark.sql(f"DESCRIBE DETAIL {identifier}").collect()[0]


def frame_of(spark: SparkSession, items: Sequence[Any], schema: T.StructType) -> DataFrame:
    """A few dataclasses as a frame. Going through Arrow needs no Python worker to read it."""
    return spark.createDataFrame(pa.Table.from_batches([to_batch(items, schema)]), schema)


@dataclass(frozen=True)
class Lake:
    """Tables lie under `location`, or in the catalog's `schema`. `events` may lie elsewhere."""

    spark: SparkSession
    location: str
    schema: str | None = None
    events: str | None = None

    def name(self, table: Table) -> str:
        """As SQL calls it."""
        path = self._path(table)
        return by_path(path) if path else f"{self.schema}.{table}"

    def exists(self, table: Table) -> bool:
        if path := self._path(table):
            return bool(DeltaTable.isDeltaTable(self.spark, path))
        return self.spark.catalog.tableExists(self.name(table))

    def read(self, table: Table) -> DataFrame:
        path = self._path(table)
        reader = self.spark.read.format("delta")
        return reader.load(path) if path else reader.table(self.name(table))

    def collect(self, table: Table, without: Sequence[str] = ()) -> list[dict[str, Any]]:
        """All rows of a small table, with times in UTC; none if it has not been written yet."""
        return self.read(table).drop(*without).toArrow().to_pylist() if self.exists(table) else []

    def accepted(self) -> DataFrame:
        """`events`, without the rows that stand for unreadable records."""
        return self.read("events").where(F.col("kind") != REJECTED)

    def rejected(self) -> DataFrame:
        rows = self.read("events").where(F.col("kind") == REJECTED)
        return rows.select("id", "batch", "source", "line", "reason")

    def published_boards(self) -> DataFrame:
        """Board rows count only once their run is recorded: a killed run leaves some behind."""
        runs = self.read("runs").where(F.col("status") == "published")
        return self.read("boards").join(runs.select("run_id"), "run_id", "left_semi")

    def version(self, table: Table) -> int:
        return latest_version(self.spark, self.name(table))

    def detail(self, table: Table) -> Row:
        return describe(self.spark, self.name(table))

    def key_fingerprint(self) -> str | None:
        """The key that the lake was made with, or None before its first `prepare`."""
        if not self.exists("events"):
            return None
        properties: dict[str, str] = self.detail("events").properties
        if _FORMAT not in properties:
            place = self._path("events") or self.name("events")
            raise LakeError(f"{place} was not made by nirboard; use another lake")
        if int(properties[_FORMAT]) > FORMAT_VERSION:
            raise LakeError(
                f"the lake at {self.location} has format {properties[_FORMAT]}, and this release "
                f"reads up to {FORMAT_VERSION}; upgrade nirboard"
            )
        return properties[_KEY]

    def create(self, key_fingerprint: str) -> None:
        path, table = self._path("events"), DeltaTable.create(self.spark)
        (
            (table.location(path) if path else table.tableName(self.name("events")))
            .addColumns([*EVENT.fields, T.StructField("batch", T.LongType())])
            .partitionedBy("batch")
            .property(_FORMAT, str(FORMAT_VERSION))
            .property(_KEY, key_fingerprint)
            # Statistics copy text into Delta's log, and deletion vectors keep it in files:
            # either would outlast an erasure.
            .property("delta.dataSkippingStatsColumns", "time")
            .property("delta.enableDeletionVectors", "false")
            .execute()
        )

    def append(self, table: Table, rows: DataFrame) -> None:
        self._write(table, rows, "append")

    def overwrite(self, table: Table, rows: DataFrame) -> None:
        self._write(table, rows, "overwrite")

    def replace(self, table: Table, sessions: DataFrame | None, rows: DataFrame) -> None:
        """In one commit, deletes every row of `sessions` and inserts `rows`.

        An upsert would leave rows behind when a session loses its signals or joins another.
        """
        if sessions is None or not self.exists(table):
            self.append(table, rows)
            return
        keys = sessions.select(F.col("session").alias("_key"))
        source = rows.unionByName(keys, allowMissingColumns=True)
        values: dict[str, str | Column] = {name: f"new.{name}" for name in rows.columns}
        (
            self._merge(table, source, "old.session = new._key")
            .whenMatchedDelete()
            .whenNotMatchedInsert("new._key IS NULL", values)
            .withSchemaEvolution()
            .execute()
        )

    def delete(self, table: Table, keys: DataFrame) -> None:
        """Deletes the rows that match on `keys`' one column. Unlike a DELETE, it logs no value."""
        [name] = keys.columns
        self._merge(
            table, keys.distinct(), f"old.{name} = new.{name}"
        ).whenMatchedDelete().execute()

    def update(self, table: Table, changes: DataFrame, values: Mapping[str, Column]) -> None:
        """Sets `values` in the rows whose id is in `changes`. They may use `old.` and `new.`."""
        self._merge(table, changes, "old.id = new.id").whenMatchedUpdate(set=dict(values)).execute()

    def clear(self, table: Table) -> None:
        if self.exists(table):
            self._delta(table).delete()

    def compact(self, table: Table) -> int:
        """Merges small files. Returns the change in their number."""
        metrics = self._delta(table).optimize().executeCompaction().collect()[0].metrics
        return int(metrics.numFilesAdded - metrics.numFilesRemoved)

    def vacuum(self, table: Table, *, at_once: bool = True) -> None:
        """Removes files that the table no longer uses. `at_once` is safe only under the lock."""
        if not at_once:
            self._delta(table).vacuum()
            return
        guard = "spark.databricks.delta.retentionDurationCheck.enabled"
        before = self.spark.conf.get(guard, "true")
        self.spark.conf.set(guard, "false")
        try:
            self._delta(table).vacuum(0)
        finally:
            self.spark.conf.set(guard, str(before))

    def _merge(self, table: Table, source: DataFrame, match: str) -> DeltaMergeBuilder:
        return self._delta(table).alias("old").merge(source.alias("new"), match)

    def _delta(self, table: Table) -> DeltaTable:
        if path := self._path(table):
            return DeltaTable.forPath(self.spark, path)
        return DeltaTable.forName(self.spark, self.name(table))

    def _write(self, table: Table, rows: DataFrame, mode: str) -> None:
        writer = rows.write.format("delta").mode(mode).option("mergeSchema", "true")
        if table != "events":
            # Statistics would keep ids in Delta's log, which outlives an erasure.
            writer = writer.option("delta.dataSkippingNumIndexedCols", "0")
        if path := self._path(table):
            writer.save(path)
        else:
            writer.saveAsTable(self.name(table))

    def _path(self, table: Table) -> str | None:
        """None for a table that the catalog places."""
        if table == "events" and self.events:
            return self.events
        return None if self.schema else f"{self.location}/{table}"


def field_of(name: str) -> Column:
    """A column, or an entry of a map, as in `attributes.NAME` or `signal_counts.hazard`."""
    holder, _, key = name.partition(".")
    return F.try_element_at(holder, F.lit(key)) if key else F.col(holder)


def number_of(name: str) -> Column:
    """0 where the field is missing, or is no number."""
    return F.coalesce(field_of(name).try_cast("double"), F.lit(0.0))


def is_simulated() -> Column:
    return field_of("attributes.simulated") == "true"
