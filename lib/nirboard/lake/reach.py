"""Finds the stored events that newer ones can reach, so that the rest are not linked again.

Every link runs through a name that two events share: a thread, a session, a request or a piece of
work. The *reach* of some events is all that a chain of shared names leads to. It holds each of its
sessions whole, and nothing outside it bears on its links.
"""

from dataclasses import dataclass
from typing import Final

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.identity import USER
from nirboard.spark.arrow import as_frame

#: Each round scans the names of the older events. A longer chain is left to a whole linking.
_MOST_ROUNDS: Final = 8

#: Up to this many keys go to every task, so that the rows which they pick are not shuffled.
_MOST_BROADCAST: Final = 2_000_000

_NAMES: Final = ("thread", "session_id", "parent_id", "request_id", "work")


@dataclass(frozen=True)
class Reach:
    """The names that new events lead to, as digests, and the batches that have any of them."""

    keys: NDArray[np.int64]
    batches: list[int]

    def events(self, stored: DataFrame) -> DataFrame:
        """Keep the events that are reached. Other batches are not opened."""
        return self.named(stored.where(F.col("batch").isin(self.batches)), "thread")

    def named(self, rows: DataFrame, column: str) -> DataFrame:
        """Keep the rows whose thread or session, in `column`, is reached."""
        return _among(rows, _key(column), self.keys)


def reach_of(events: DataFrame, after: int) -> Reach | None:
    """Find the reach of the batches after `after`. None if it takes too many rounds."""
    older = events.where(F.col("batch") <= after)
    keys, batches = _keys_of(events.where(F.col("batch") > after))
    unfollowed = keys
    for _ in range(_MOST_ROUNDS):
        found, theirs = _keys_of(_among(_each_name(older), _key("name"), unfollowed))
        batches |= theirs
        unfollowed = np.setdiff1d(found, keys, assume_unique=True)
        if not len(unfollowed):
            return Reach(keys, sorted(batches))
        keys = np.concatenate([keys, unfollowed])
    return None


def having(rows: DataFrame, key: Column, keys: DataFrame, count: int) -> DataFrame:
    """Keep the rows whose `key` is among the `count` values in the one column of `keys`."""
    wanted = keys.toDF("wanted")
    sent = F.broadcast(wanted) if count <= _MOST_BROADCAST else wanted
    return rows.join(sent, key == F.col("wanted"), "left_semi")


def _among(rows: DataFrame, key: Column, keys: NDArray[np.int64]) -> DataFrame:
    return having(rows, key, as_frame(rows.sparkSession, pa.table({"key": keys})), len(keys))


def _keys_of(events: DataFrame) -> tuple[NDArray[np.int64], set[int]]:
    found = _each_name(events).select("batch", _key("name").alias("key")).distinct().toArrow()
    return np.asarray(found["key"].unique()), set(found["batch"].unique().to_pylist())


def _each_name(events: DataFrame) -> DataFrame:
    own = F.array("thread", F.nullif("session_id", "thread"), "parent_id", "request_id")
    names = F.explode(F.concat(own, F.coalesce("work", F.array()))).alias("name")
    return events.select("batch", *_NAMES, names).where(F.isnotnull("name"))


def _key(column: str) -> Column:
    """A stretch goes by its user's thread. Two names with one digest only widen a reach."""
    name = F.col(column)
    return F.xxhash64(
        F.when(name.startswith(USER), F.substring_index(name, "@", 1)).otherwise(name)
    )
