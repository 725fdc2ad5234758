"""Finds the batches that a read overlaps, so that it is set beside those and no others."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.events import IGNORED, REJECTED
from nirboard.ingest.storing.copies import numbered
from nirboard.lake.reach import having


def overlapped(stored: DataFrame, decoded: DataFrame, whole: DataFrame | None) -> DataFrame | None:
    """Return the stored events of every batch that a read may change, or None if there is none.

    Such a batch has an event of the read, or one that the origins which were read whole may have
    lost: in one of their threads, or rejected from them. `whole` has the events of those origins.
    """
    events = decoded.where(F.col("kind") != IGNORED)
    recurring = numbered(events.where("can_recur"))
    sought = events.where("NOT can_recur").select("id").union(recurring.select("id"))
    held = _each(stored, "concat(array(id), coalesce(aliases, array()))")
    if whole is not None:
        names = whole.select(F.explode(F.array("thread", "origin", "source")).alias("name"))
        sought = sought.union(names.dropna().distinct().select(F.xxhash64("name")))
        rejected = stored.where(F.col("kind") == REJECTED)
        places = stored.select("batch", F.col("thread").alias("key")).union(
            _each(rejected, "coalesce(holders.origin, array(source))")
        )
        held = held.union(places.withColumn("key", F.xxhash64("key")))
    found = having(held, F.col("key"), sought, events.count()).select("batch").distinct()
    batches = [row.batch for row in found.collect()]
    return stored.where(F.col("batch").isin(batches)) if batches else None


def _each(stored: DataFrame, keys: str) -> DataFrame:
    return stored.select("batch", F.explode(F.expr(keys)).alias("key"))
