"""Gives an id one name in a read and in the lake. `local/renamed.py` says why, and is its twin."""

from collections.abc import Callable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.identity import REQUEST
from nirboard.lake.tables import Lake
from nirboard.local.renamed import JOINING_IDS, RENAMED
from nirboard.privacy import Key
from nirboard.spark.faults import discreet

_CHANGING = ("thread", *JOINING_IDS)


def unite_ids(
    lake: Lake,
    stored: DataFrame,
    read: DataFrame,
    key: Key,
    before_renaming: Callable[[DataFrame], None],
) -> DataFrame:
    """Rename the `stored` ids that a read has renamed, and return the read with the lake's names.

    `before_renaming` is given each stored id that will change, beside its new name. The read is
    evaluated several times, so persist it first.
    """
    fresh = _renamed_in(read)
    if has_fresh := fresh.count():  # `isEmpty` would decode one partition at a time
        if not (names := _new_names(stored, fresh, key)).isEmpty():
            before_renaming(names.toDF("old", "new"))
            _rename_stored(lake, stored, names)
        if lake.exists("forgotten"):
            _follow_forgotten(lake, read)
    known = _renamed_in(stored).union(fresh) if has_fresh else _renamed_in(stored)
    if lake.exists("forgotten"):
        known = known.union(lake.read("forgotten").select("pseudonym"))
    if not has_fresh and known.isEmpty():
        return read
    emptied = F.transform_values("hints", lambda k, v: F.when(k == RENAMED, "").otherwise(v))
    return _with_names(read, _new_names(read, known, key)).withColumn("hints", emptied)


def _renamed_in(events: DataFrame) -> DataFrame:
    """Pseudonymous ids, as the digests by which the list of the forgotten knows them too."""
    is_renamed = F.map_contains_key("hints", RENAMED) | F.col("session_id").startswith("id-")
    ids = events.where(is_renamed).select(F.explode(F.array(*JOINING_IDS)).alias("id"))
    return ids.where(F.col("id").startswith("id-")).select(F.sha2("id", 256).alias("digest"))


def _new_names(events: DataFrame, renamed: DataFrame, key: Key) -> DataFrame:
    """Each `raw` id of the events whose `new` name is among the renamed."""

    def name(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            names = [key.pseudonym("id", raw) for raw in batch["raw"].to_pylist()]
            yield batch.append_column("new", pa.array(names, pa.string()))

    ids = events.select(F.explode(F.array(*JOINING_IDS)).alias("raw"))
    raw = ids.where(~F.col("raw").startswith("id-")).distinct()
    named = raw.mapInArrow(discreet(name), "raw string, new string")
    return named.join(renamed, F.sha2("new", 256) == F.col("digest"), "left_semi")


def _with_names(events: DataFrame, names: DataFrame) -> DataFrame:
    if names.isEmpty():
        return events
    thread, raw, new = F.col("thread"), F.col("raw"), F.col("new")
    new_thread = (
        F.when(thread == raw, new)
        .when(thread == F.concat(F.lit(REQUEST), raw), F.concat(F.lit(REQUEST), new))
        .otherwise(thread)
    )
    for field in JOINING_IDS:
        joined = events.join(names, F.col(field) == raw, "left")
        renamed = joined.withColumns({field: F.coalesce(new, field), "thread": new_thread})
        events = renamed.drop("raw", "new")
    return events


def _rename_stored(lake: Lake, stored: DataFrame, names: DataFrame) -> None:
    ids = stored.select("id", *_CHANGING)
    changes = _with_names(ids, names).subtract(ids)
    lake.update("events", changes, {name: f"new.{name}" for name in _CHANGING})


def _follow_forgotten(lake: Lake, read: DataFrame) -> None:
    """List the pseudonym of each session that was forgotten under its raw id."""
    forgotten, raw = lake.read("forgotten"), F.try_element_at("hints", F.lit(RENAMED))
    sessions = read.select(raw.alias("pseudonym"), F.sha2("session_id", 256).alias("new"))
    found = forgotten.join(sessions.distinct(), "pseudonym").withColumn("pseudonym", F.col("new"))
    if not (missing := found.select(*forgotten.columns).subtract(forgotten)).isEmpty():
        lake.append("forgotten", missing.coalesce(1))
