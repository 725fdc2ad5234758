"""The copies of events that a read found, set beside the events that the lake holds."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import groupby
from types import SimpleNamespace
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window, WindowSpec
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard.events import IGNORED, REJECTED
from nirboard.ingest.storing.coverage import HourCount
from nirboard.ingest.storing.revision import SoundRead, revise
from nirboard.ingest.storing.sketches import EventChange, Holder, LoggedCopy, Sketch, StoredEvent
from nirboard.lake.tables import EVENT, PROVENANCE
from nirboard.spark.arrow import as_frame, as_json, in_batches, json_rows, to_batch
from nirboard.spark.faults import discreet

_SKETCH = [field.name for field in fields(Sketch)]
_OF_A_COPY = ["origin", "stamp", "rank", "is_picked"]
_OF_A_ROW = ["batch", "holders", "aliases"]
_CHANGE = T.StructType(
    [
        T.StructField("id", T.LongType()),
        *(PROVENANCE[name] for name in _OF_A_ROW),
        T.StructField("copy_id", T.LongType()),
        T.StructField("origin", T.StringType()),
    ]
)
_HOUR = 3_600_000_000
_MOST_REPEATED = 1_000_000


def copies_in(decoded: DataFrame) -> DataFrame:
    """Each origin's best copy of each event, with its `stamp` and its `rank` among the origins."""
    # A reply is best known from its own request, and not from the history of a later one.
    best_first = (
        *(F.desc("is_picked"), F.col("time").asc_nulls_last(), F.isnull("model")),
        *("thread", "source", "line", "origin"),
    )
    in_origin = Window.partitionBy("partition_key", "id", "origin").orderBy(*best_first)
    return (
        numbered(decoded.where(F.col("kind") != IGNORED))
        .withColumn("rank", F.row_number().over(in_origin))
        .where(F.col("rank") == 1)
        .withColumn("rank", F.row_number().over(_among_copies().orderBy(*best_first)))
        .withColumn("stamp", _stamp())
    )


def numbered(events: DataFrame) -> DataFrame:
    """Number the lines that may recur within their source, in their ids.

    So the second "continue" of a file is a second event, and the second "continue" of that file's
    copy is the same one again.
    """
    in_source = Window.partitionBy("partition_key", "id", "source")
    place = F.row_number().over(in_source.orderBy(F.desc("is_picked"), "line", "part"))
    number = F.when(F.col("can_recur"), place - 1).otherwise(0)
    return (
        events.withColumn("partition_key", _partition_key("id"))
        .repartition("partition_key")
        .withColumn("id", F.col("id").bitwiseXOR(number))
    )


def unseen(copies: DataFrame, stored: DataFrame | None, batch: int) -> DataFrame:
    """One row of `events` for each id that `stored` lacks."""
    number = F.lit(batch).cast("long")
    holders = F.collect_list(F.struct("origin", "stamp", number.alias("batch")))
    once = (
        copies.where("is_picked")
        .withColumn("holders", F.sort_array(holders.over(_among_copies())))
        .where(F.col("rank") == 1)
    )
    if stored is not None:
        once = _beside(once, stored, "left_anti")
    return once.select(*EVENT.names, number.alias("batch"), "holders")


def all_unseen(decoded: DataFrame, batch: int) -> DataFrame:
    """Do what `unseen` does for a read of which nothing is stored.

    Most events have one copy, and those are spared the shuffle and the sorts that rank copies.
    """
    events, key = decoded.where(F.col("kind") != IGNORED), _partition_key("id")
    repeated = events.groupBy("id").count().where("count > 1").select(key.alias("key"))
    keys = repeated.limit(_MOST_REPEATED).toArrow()
    if len(keys) == _MOST_REPEATED:
        return unseen(copies_in(events), None, batch)
    contested = F.broadcast(as_frame(events.sparkSession, keys))
    alone, others = (events.join(contested, key == F.col("key"), how) for how in ("anti", "semi"))
    number = F.lit(batch).cast("long").alias("batch")
    holders = F.array(F.struct("origin", _stamp().alias("stamp"), number)).alias("holders")
    once = alone.where("is_picked").select(*EVENT.names, number, holders)
    return once.union(unseen(copies_in(others), None, batch)) if len(keys) else once


@dataclass(frozen=True)
class ReadBesideLake:
    """The events that one read decoded, and those that the lake holds."""

    decoded: DataFrame
    stored: DataFrame

    @cached_property
    def copies(self) -> DataFrame:
        return copies_in(self.decoded)

    def hours(self, whole: DataFrame | None, *, reread: bool) -> list[HourCount]:
        """Count what is kept, changed and gone in each origin: for `reread`, by the hour.

        Only the origins that were read whole, whose events are `whole`, can show what is gone.
        """
        step = _HOUR if reread else None
        counts = self._present(step)
        if whole is not None:
            counts = counts.unionByName(self._gone(whole, step), allowMissingColumns=True)
        return [
            HourCount(**{name: _plain(x) for name, x in row.asDict().items() if x is not None})
            for row in counts.collect()
        ]

    def changes(self, read: SoundRead) -> DataFrame:
        """The rows of `events` that change. `kind` is null where only their provenance does."""
        row_thread = F.coalesce("old.thread", F.col("old.id").cast("string"))
        best_thread = F.first(_thread()).over(_among_copies().orderBy("rank"))
        logged = self._matched.select(
            F.coalesce(row_thread, best_thread).alias("group"), *_SKETCH, *_OF_A_COPY
        )
        groups = logged.select("group").union(self._threads_in_question(read))
        stored = self.stored.select(_thread().alias("group"), *_SKETCH, *_OF_A_ROW)
        both = logged.unionByName(stored.join(groups, "group", "left_semi"), True)
        in_order = both.repartition(F.xxhash64("group")).sortWithinPartitions("group")

        def decide(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for changes in in_batches(_changes(batches, read)):
                yield to_batch(list(map(_as_row, changes)), _CHANGE)

        content = self.copies.select(*EVENT.names, "origin").withColumnRenamed("id", "copy_id")
        decided = in_order.select(as_json(both, both.columns)).mapInArrow(discreet(decide), _CHANGE)
        return decided.join(content, ["copy_id", "origin"], "left").drop("copy_id", "origin")

    @cached_property
    def _matched(self) -> DataFrame:
        """Each copy without its text, and as `old` the stored event that it is a copy of."""
        return _beside(self.copies.select("partition_key", *_SKETCH, *_OF_A_COPY), self.stored)

    @cached_property
    def _holdings(self) -> DataFrame:
        """Each stored event once for each holder. A row of format 1 has its source's name."""
        origin = F.explode(F.coalesce("holders.origin", F.array("source"))).alias("origin")
        is_older = F.isnull("holders").alias("is_older")
        return self.stored.select("id", "kind", "thread", "time", "holders", is_older, origin)

    def _present(self, step: int | None) -> DataFrame:
        holder = F.get(F.filter("old.holders", lambda one: one.origin == F.col("origin")), 0)
        is_stored, is_event = F.isnotnull("old.id"), F.col("kind") != REJECTED
        is_namesake = _file_name("old.source") == _file_name("source")
        former_name = F.when(F.isnull("old.holders") & is_namesake, F.col("old.source"))
        was_held = holder.isNotNull() | former_name.isNotNull()
        is_kept = was_held & is_event & F.col("time").eqNullSafe(F.col("old.time"))
        is_changed = is_stored & F.col("is_picked") & ~holder.stamp.eqNullSafe(F.col("stamp"))
        time, position = F.unix_micros("time"), ("old.batch", F.coalesce("old.line", F.lit(0)))
        return self._matched.groupBy("origin", _hour(step), former_name.alias("former_name")).agg(
            F.min("source").alias("name"),
            F.count_if(is_event).alias("present"),
            F.min(time).alias("earliest"),
            F.percentile_approx(time, 0.5, 100).alias("middle"),
            F.max(time).alias("latest"),
            F.count_if(is_changed).alias("changed"),
            F.count_if(is_kept).alias("kept"),
            F.min(F.when(is_kept, time)).alias("kept_since"),
            F.max(F.when(is_kept, time)).alias("kept_until"),
            F.min(F.when(is_kept, F.array(*position))).alias("first"),
            F.max(F.when(is_kept, F.array(*position, F.coalesce("line", F.lit(0))))).alias("last"),
        )

    def _gone(self, whole: DataFrame, step: int | None) -> DataFrame:
        """With no `step`, only where it can matter: in the threads read, and in none, as
        a rejected record is.
        """
        opened = whole.select(F.explode(F.array("origin", "source")).alias("origin"))
        held = self._holdings.where(~F.col("is_older") | (F.col("kind") == REJECTED))
        held = held.join(opened, "origin", "left_semi")
        found = self._matched.select(F.col("old.id").alias("id"), "origin")
        gone = held.join(found, ["id", "origin"], "left_anti")
        if step:
            older = self._holdings.where("is_older").join(found, "id", "left_anti")
            gone = gone.unionByName(older)
        else:
            threads = self.decoded.select(F.col("thread").alias("read"))  # null in a census
            gone = gone.join(threads, F.col("thread").eqNullSafe(F.col("read")), "left_semi")
        return gone.groupBy("origin", _hour(step)).agg(
            F.count("*").alias("gone"), F.max(F.unix_micros("time")).alias("gone_until")
        )

    def _threads_in_question(self, read: SoundRead) -> DataFrame:
        """The threads that may lose an event though the read found none of theirs."""
        is_rejected = F.col("kind") == REJECTED
        may_go = self._holdings.where(F.col("is_older") | is_rejected | F.lit(read.reread))
        opened = self._frame([*read.coverage, *read.heirs])
        failed = F.exists("holders", lambda one: one.batch.isin(*read.held_batches))
        return (
            may_go.join(opened, "origin", "left_semi")
            .unionByName(self._holdings.where(is_rejected & failed))
            .select(_thread())
        )

    def _frame(self, origins: Collection[str]) -> DataFrame:
        table = pa.table({"origin": pa.array(origins, pa.string())})
        return as_frame(self.stored.sparkSession, table)


def _beside(copies: DataFrame, stored: DataFrame, how: str = "left") -> DataFrame:
    """Join copies to the stored events that have their id, or have it as an alias."""
    ids = F.array_append(F.coalesce("aliases", F.array()), F.col("id"))
    old = F.struct("id", "thread", "time", "source", "line", "batch", "holders").alias("old")
    known = stored.select(old, F.explode(ids).alias("known"))
    # Written as an equality, the id would become a join key, and the text be shuffled again.
    is_same = F.col("id").bitwiseXOR(F.col("known")) == 0
    return copies.join(known, (F.col("partition_key") == _partition_key("known")) & is_same, how)


def _changes(batches: Iterator[pa.RecordBatch], read: SoundRead) -> Iterator[EventChange]:
    rows = (row for batch in batches for row in json_rows(batch.column(0)))
    for _, members in groupby(rows, lambda row: row.pop("group")):
        stored, copies = [], []
        for given in members:
            if "origin" in given:
                copies.append(LoggedCopy(**given))
                continue
            if "holders" in given:
                given["holders"] = [_holder(**one) for one in given["holders"]]
            stored.append(StoredEvent(**given))
        yield from revise(stored, copies, read)


def _holder(origin: str, batch: int, stamp: int | None = None) -> Holder:
    return Holder(origin, stamp, batch)


def _as_row(change: EventChange) -> SimpleNamespace:
    return SimpleNamespace(
        id=change.id,
        batch=change.batch,
        holders=[holder._asdict() for holder in sorted(change.holders)],
        aliases=change.aliases or None,
        copy_id=change.content and change.content.id,
        origin=change.content and change.content.origin,
    )


def _plain(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _among_copies() -> WindowSpec:
    return Window.partitionBy("partition_key", "id")


def _stamp() -> Column:
    return F.hash("revision", "time")


def _thread() -> Column:
    """A rejected record has no thread, and stands alone."""
    return F.coalesce("thread", F.col("id").cast("string"))


def _hour(step: int | None) -> Column:
    return F.floor(F.unix_micros("time") / F.lit(step).cast("long")).alias("hour")


def _file_name(column: str) -> Column:
    return F.substring_index(column, "/", -1)


def _partition_key(column: str) -> Column:
    """The half of an id that numbering leaves alone: one shuffle by it serves every step."""
    return F.shiftright(column, 32)
