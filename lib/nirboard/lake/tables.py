"""The lake: Delta tables in a folder or a catalog, and the few ways in which they are written.

Every change is an SQL statement or a DataFrame write, so a Spark Connect server needs no plug-in
for them. Statements hold only names: values travel in frames, and stay out of Delta's log.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, Row, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard.errors import LakeError
from nirboard.events import REJECTED, Event
from nirboard.lake.upgrade.older_rows import in_present_terms
from nirboard.spark.arrow import schema_of, to_batch
from nirboard.spark.session import configured

#: Raised when a release writes something that earlier ones would misread.
FORMAT_VERSION = 2

EVENT = schema_of(Event, times=["time"])

#: A file or table that holds an event, a digest of its copy, and the batch that first found it.
HOLDER = (
    T.StructType()
    .add("origin", T.StringType())
    .add("stamp", T.IntegerType())
    .add("batch", T.LongType())
)

#: The columns of `events` that tell how an event came to be stored. Keep them in any rewrite.
PROVENANCE = (
    T.StructType()
    .add("batch", T.LongType())  # that added it
    .add("revised", T.LongType())  # the batch that last replaced it
    .add("holders", T.ArrayType(HOLDER))  # null in a row of format 1
    .add("aliases", T.ArrayType(T.LongType()))  # the ids that its mended lines give
)

STORED = T.StructType([*EVENT, *PROVENANCE])

Table = Literal[
    "events", "reads", "forgotten", "links", "past_links", "work", "scratch", "signals", "sessions",
    "tasks", "redacted", "labels", "boards", "pairs", "runs",
]  # fmt: skip

#: The property of `events` that holds the lake's format.
FORMAT = "nirboard.format"

#: The property of `events` that tells which key the lake was made with.
KEY_FINGERPRINT = "nirboard.keyFingerprint"

_DELETION_VECTORS = "delta.enableDeletionVectors"
_RETENTION_CHECK = "spark.databricks.delta.retentionDurationCheck.enabled"

# What Spark says of a folder that is missing, or that a killed first write left without a commit.
_NO_TABLE = {
    "PATH_NOT_FOUND", "DELTA_PATH_DOES_NOT_EXIST", "DELTA_MISSING_DELTA_TABLE",
    "DELTA_TABLE_NOT_FOUND",
}  # fmt: skip


def quoted(name: str) -> str:
    """Quotes a name for SQL, whatever characters it holds."""
    return "`" + name.replace("`", "``") + "`"


def _declared(fields: Iterable[T.StructField]) -> str:
    return ", ".join(f"{quoted(field.name)} {field.dataType.simpleString()}" for field in fields)


def by_path(location: str) -> str:
    """The SQL name of the Delta table at a path."""
    return f"delta.{quoted(location)}"


def latest_version(spark: SparkSession, identifier: str) -> int:
    """The number of a Delta table's latest commit."""
    return int(spark.sql(f"DESCRIBE HISTORY {identifier} LIMIT 1").collect()[0]["version"])


def describe(spark: SparkSession, identifier: str) -> Row:
    """A Delta table's id, location, size, features and properties."""
    return spark.sql(f"DESCRIBE DETAIL {identifier}").collect()[0]


def frame_of(spark: SparkSession, items: Sequence[Any], schema: T.StructType) -> DataFrame:
    """A few dataclasses as a frame. Going through Arrow needs no Python worker to read it."""
    return spark.createDataFrame(pa.Table.from_batches([to_batch(items, schema)]), schema)


@dataclass(frozen=True)
class Lake:
    """Reads and writes nirboard's Delta tables.

    They lie under `location`, or in the catalog's `schema`. `events` may lie elsewhere.
    """

    spark: SparkSession
    location: str
    schema: str | None = None
    events: str | None = None

    def name(self, table: Table) -> str:
        """The table's name in SQL."""
        path = self._path(table)
        return by_path(path) if path else f"{self.schema}.{table}"

    def exists(self, table: Table) -> bool:
        """Whether the table has been created. A table that cannot be opened raises an error."""
        if (path := self._path(table)) is None:
            return self.spark.catalog.tableExists(self.name(table))
        if not all(folder.is_dir() for folder in on_disk(path)):  # far quicker than asking Spark
            return False
        try:
            return bool(self.read(table).columns)
        except AnalysisException as error:
            if error.getCondition() in _NO_TABLE:
                return False
            raise

    def read(self, table: Table) -> DataFrame:
        """The table's rows."""
        path = self._path(table)
        reader = self.spark.read.format("delta")
        rows = reader.load(path) if path else reader.table(self.name(table))
        if table == "sessions":
            return in_present_terms(rows)
        # A field that is newer than the lake is null until the next append adds its column.
        newer = [f for f in STORED if f.name not in rows.columns] if table == "events" else []
        return (
            rows.withColumns({f.name: F.lit(None).cast(f.dataType) for f in newer})
            if newer
            else rows
        )

    def collect(self, table: Table, without: Sequence[str] = ()) -> list[dict[str, Any]]:
        """All rows of a small table, with times in UTC; none if it has not been written yet."""
        return self.read(table).drop(*without).toArrow().to_pylist() if self.exists(table) else []

    def accepted(self) -> DataFrame:
        """`events`, without the rows that stand for unreadable records."""
        return self.read("events").where(F.col("kind") != REJECTED)

    def rejected(self) -> DataFrame:
        """Where each unreadable record was found, and why it was rejected."""
        rows = self.read("events").where(F.col("kind") == REJECTED)
        return rows.select("id", "batch", "source", "line", "reason")

    def published(self, table: Literal["boards", "pairs"]) -> DataFrame:
        """The rows of published runs. A killed run leaves others behind."""
        runs = self.read("runs").where(F.col("status") == "published")
        return self.read(table).join(runs.select("run_id"), "run_id", "left_semi")

    def version(self, table: Table) -> int:
        """The number of the table's latest commit."""
        return latest_version(self.spark, self.name(table))

    def detail(self, table: Table) -> Row:
        """The table's id, location, size, features and properties."""
        return describe(self.spark, self.name(table))

    def properties(self) -> dict[str, str] | None:
        """What the lake says of itself, or None before its first `prepare`."""
        if not self.exists("events"):
            return None
        properties: dict[str, str] = self.detail("events").properties
        if FORMAT not in properties:
            place = self._path("events") or self.name("events")
            raise LakeError(f"{place} was not made by nirboard; use another lake")
        if int(properties[FORMAT]) > FORMAT_VERSION:
            raise LakeError(
                f"the lake at {self.location} has format {properties[FORMAT]}, and this release "
                f"reads up to {FORMAT_VERSION}; upgrade nirboard"
            )
        return properties

    def set_properties(self, table: Table, properties: Mapping[str, str]) -> None:
        """Sets some of a table's properties, in one commit. They must hold no quote."""
        pairs = ", ".join(f"'{name}' = '{value}'" for name, value in properties.items())
        self.spark.sql(f"ALTER TABLE {self.name(table)} SET TBLPROPERTIES ({pairs})")

    def key_fingerprint(self) -> str | None:
        """The key that the lake was made with, or None before its first `prepare`."""
        properties = self.properties()
        return None if properties is None else properties[KEY_FINGERPRINT]

    def add_newer_columns(self) -> None:
        """Gives `events` the columns that it lacks, so that a statement can name them."""
        held = self.spark.table(self.name("events")).columns
        if newer := [field for field in STORED if field.name not in held]:
            self.spark.sql(f"ALTER TABLE {self.name('events')} ADD COLUMNS ({_declared(newer)})")

    def create(self, key_fingerprint: str, properties: Mapping[str, str] | None = None) -> None:
        """Creates an empty `events` table, with the lake's format, its key and `properties`."""
        others = "".join(f"'{name}' = '{value}', " for name, value in (properties or {}).items())
        # Statistics copy text into Delta's log, and deletion vectors keep it in files: either
        # would outlast an erasure.
        self.spark.sql(
            f"""
            CREATE TABLE {self.name("events")} ({_declared(STORED)})
            USING delta PARTITIONED BY (batch)
            TBLPROPERTIES (
                {others}'{FORMAT}' = '{FORMAT_VERSION}',
                '{KEY_FINGERPRINT}' = '{key_fingerprint}',
                'delta.dataSkippingStatsColumns' = 'time',
                '{_DELETION_VECTORS}' = 'false'
            )
            """
        )

    def append(self, table: Table, rows: DataFrame) -> None:
        """Adds rows in one commit, creating the table or new columns as needed."""
        self._write(table, rows, "append")

    def overwrite(self, table: Table, rows: DataFrame) -> None:
        """Replaces all of the table's rows in one commit."""
        self._write(table, rows, "overwrite")

    def replace(
        self, table: Table, stale: DataFrame | None, rows: DataFrame, key: str = "session"
    ) -> None:
        """In one commit, deletes every row whose `key` is in `stale`, and inserts `rows`.

        An upsert would leave rows behind when a session loses its signals or joins another.
        """
        if stale is None or not self.exists(table):
            self.append(table, rows)
            return
        keys = stale.select(F.col(key).alias("_key"))
        source = rows.unionByName(keys, allowMissingColumns=True)
        names = list(map(quoted, rows.columns))
        insert = f"INSERT ({', '.join(names)}) VALUES ({', '.join(f'new.{n}' for n in names)})"
        actions = f"WHEN MATCHED THEN DELETE WHEN NOT MATCHED AND new._key IS NULL THEN {insert}"
        self.merge(table, source, f"old.{key} = new._key", actions, add_columns=True)

    def delete(self, table: Table, keys: DataFrame) -> None:
        """Deletes the rows that match on `keys`' one column. Unlike a DELETE, it logs no value."""
        [name] = map(quoted, keys.columns)
        self.merge(table, keys.distinct(), f"old.{name} = new.{name}", "WHEN MATCHED THEN DELETE")

    def update(
        self, table: Table, changes: DataFrame, values: Mapping[str, str], key: str = "id"
    ) -> None:
        """Sets columns in the rows whose `key` is in `changes`.

        `values` are SQL expressions over the stored row, `old`, and the row of `changes`, `new`.
        Data belongs in a column of `changes`, never in an expression.
        """
        assignments = ", ".join(f"{quoted(name)} = {sql}" for name, sql in values.items())
        action = f"WHEN MATCHED THEN UPDATE SET {assignments}"
        self.merge(table, changes, f"old.{quoted(key)} = new.{quoted(key)}", action)

    def clear(self, table: Table) -> None:
        """Deletes every row of the table, if it exists."""
        if self.exists(table):
            self.spark.sql(f"DELETE FROM {self.name(table)}")

    def compact(self, table: Table) -> int:
        """Merges small files. Returns the change in their number."""
        metrics = self.spark.sql(f"OPTIMIZE {self.name(table)}").collect()[0].metrics
        return int(metrics.numFilesAdded - metrics.numFilesRemoved)

    def drop_deletion_vectors(self, table: Table) -> None:
        """Turns deletion vectors off, and rewrites the files whose deleted rows they hide."""
        if "deletionVectors" in self.detail(table).tableFeatures:
            self.set_properties(table, {_DELETION_VECTORS: "false"})
            self.spark.sql(f"REORG TABLE {self.name(table)} APPLY (PURGE)")

    def vacuum(self, table: Table, *, at_once: bool = True) -> None:
        """Removes files that the table no longer uses. `at_once` is safe only under the lock."""
        if not at_once:
            self.spark.sql(f"VACUUM {self.name(table)}")
            return
        with configured(self.spark, {_RETENTION_CHECK: "false"}):
            self.spark.sql(f"VACUUM {self.name(table)} RETAIN 0 HOURS")

    def merge(
        self, table: Table, source: DataFrame, on: str, actions: str, *, add_columns: bool = False
    ) -> int:
        """Merges `source`, called `new`, into the table, called `old`. Counts the rows deleted."""
        merge = "MERGE WITH SCHEMA EVOLUTION" if add_columns else "MERGE"
        view = f"nirboard_{uuid4().hex}"
        source.createTempView(view)
        try:
            counts = self.spark.sql(
                f"{merge} INTO {self.name(table)} AS old USING {view} AS new ON {on} {actions}"
            )
            return int(counts.collect()[0].num_deleted_rows)
        finally:
            self.spark.catalog.dropTempView(view)

    def _write(self, table: Table, rows: DataFrame, mode: str) -> None:
        if table == "events":  # a thread repeats its ids, paths and commands, which then compress
            rows = rows.repartition(F.xxhash64("thread"))
            rows = rows.sortWithinPartitions("batch", "thread", "line", "part")
        writer = rows.write.format("delta").mode(mode).option("mergeSchema", "true")
        if table != "events":
            # Statistics would keep ids in Delta's log, and deletion vectors rows in files.
            writer = writer.option("delta.dataSkippingNumIndexedCols", "0")
            writer = writer.option(_DELETION_VECTORS, "false")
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
    """A field as a number. It is 0 where the field is missing, or is no number."""
    return F.coalesce(field_of(name).try_cast("double"), F.lit(0.0))


def has_treatment(field: str) -> Column:
    """Say whether a session has a value in the field that a board compares."""
    return F.coalesce(field_of(field) != "", F.lit(False))


def is_simulated() -> Column:
    """True for the rows that came from the simulator."""
    return field_of("attributes.simulated") == "true"


def on_disk(*addresses: str | None) -> list[Path]:
    """Return the folders of those addresses that lie on this machine."""
    local = [address for address in addresses if address and address.startswith("file:")]
    return [Path(re.sub(r"^file:(//[^/]*)?", "", address)) for address in local]
