"""The `forgotten` table: whose events were erased, and must not come back with the next read."""

import hashlib
from dataclasses import dataclass
from typing import Literal, Self

from pyspark.sql import DataFrame, Observation, Window
from pyspark.sql import functions as F

from nirboard.events import VERDICT_KINDS
from nirboard.spark.arrow import schema_of


@dataclass(frozen=True)
class Listed:
    """A row of `forgotten`."""

    kind: Literal["user", "thread"]
    pseudonym: str
    since: int | None = None  # one session of a user's thread is a stretch of time
    until: int | None = None

    @classmethod
    def thread(cls, name: str, since: int | None = None, until: int | None = None) -> Self:
        return cls("thread", hashlib.sha256(name.encode()).hexdigest(), since, until)


LISTED = schema_of(Listed, times=["since", "until"])


def mark_forgotten(
    events: DataFrame, forgotten: DataFrame, newly_forgotten: Observation | None = None
) -> DataFrame:
    """Add `is_forgotten` to events.

    `newly_forgotten` learns the digests of the `threads` that are not yet listed.
    A user or a session may be named on one event alone, which condemns its whole thread. But
    someone who only rated a conversation takes just that rating with them.
    """
    keys = {
        "by_user": F.col("user_id"),
        "by_thread": F.sha2("thread", 256),
        "by_session": F.sha2("session_id", 256),
        "by_parent": F.sha2("parent_id", 256),
    }
    marked = events
    for name, key in keys.items():
        span = F.struct("since", "until")
        listed = forgotten.groupBy(F.col("pseudonym").alias("listed")).agg(
            F.collect_set(span).alias(name)
        )
        marked = marked.join(F.broadcast(listed), key == F.col("listed"), "left").drop("listed")

    by_user = F.col("by_user").isNotNull()
    spreads = F.coalesce("by_session", "by_parent").isNotNull() | (
        by_user & ~F.col("kind").isin(*VERDICT_KINDS)
    )
    if newly_forgotten:
        unlisted = F.when(spreads & F.isnull("by_thread"), keys["by_thread"])
        marked = marked.observe(newly_forgotten, F.collect_set(unlisted).alias("threads"))
    # Rejected rows have no thread, and would otherwise all meet in one task.
    thread = Window.partitionBy(F.coalesce("thread", F.col("id").cast("string")))
    by_thread = F.exists(
        "by_thread", lambda s: s.since.isNull() | F.col("time").between(s.since, s.until)
    )
    is_forgotten = by_user | F.coalesce(by_thread, F.lit(False)) | F.max(spreads).over(thread)
    return marked.select(*events.columns, is_forgotten.alias("is_forgotten"))
