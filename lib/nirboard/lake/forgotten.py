"""The `forgotten` table: whose events were erased, and must not come back with the next read."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

from pyspark.sql import DataFrame, Observation, Window
from pyspark.sql import functions as F

from nirboard.events import VERDICT_KINDS
from nirboard.identity import AS_SPELT, USER
from nirboard.lake.tables import Lake, frame_of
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


def add_forgotten(lake: Lake, entries: Iterable[Listed]) -> None:
    """Add entries to the list, in one commit."""
    if listed := list(set(entries)):
        lake.append("forgotten", frame_of(lake.spark, listed, LISTED).coalesce(1))


@dataclass(frozen=True)
class Register:
    """The whole list, on the driver."""

    users: set[str]
    threads: dict[str, list[Listed]]

    @classmethod
    def of(cls, lake: Lake) -> Self:
        """Read the list. A lake that has forgotten no one gives an empty one."""
        users, threads = set(), defaultdict(list)
        if lake.exists("forgotten"):
            times = {name: F.unix_micros(name) for name in ("since", "until")}
            for row in lake.read("forgotten").withColumns(times).collect():
                if row.kind == "user":
                    users.add(row.pseudonym)
                else:
                    threads[row.pseudonym].append(Listed(**row.asDict()))
        return cls(users, dict(threads))

    def has_session(self, session: str) -> bool:
        """Whether a session of this name was forgotten."""
        thread, _, start = session.rpartition("@")
        if not (thread.startswith(USER) and start.isdecimal()):
            return Listed.thread(session).pseudonym in self.threads
        return thread.removeprefix(USER) in self.users or any(
            (entry.since or 0) <= int(start) <= (entry.until or int(start))
            for entry in self.threads.get(Listed.thread(thread).pseudonym, ())
        )


def mark_forgotten(
    events: DataFrame, forgotten: DataFrame, newly_forgotten: Observation | None = None
) -> DataFrame:
    """Add `is_forgotten` to events.

    `newly_forgotten` observes whom the events show to be missing from the list: see `found_by`.
    A user or a session may be named on one event alone, which condemns its whole thread. But
    someone who only rated a conversation takes just that rating with them.
    """
    # Format 1 listed an address, and its thread, under the pseudonym of one spelling.
    as_spelt = F.try_element_at("hints", F.lit(AS_SPELT))
    keys = {
        "by_user": F.col("user_id"),
        "by_spelling": as_spelt,
        "by_spelt_thread": F.sha2(F.replace("thread", "user_id", as_spelt), 256),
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

    by_user = F.coalesce("by_user", "by_spelling").isNotNull()
    spreads = F.coalesce("by_session", "by_parent").isNotNull() | (
        by_user & ~F.col("kind").isin(*VERDICT_KINDS)
    )
    if newly_forgotten:
        unlisted = F.when(spreads & F.isnull("by_thread"), keys["by_thread"])
        respelt = F.when(by_user & F.isnull("by_user"), F.col("user_id"))
        marked = marked.observe(
            newly_forgotten,
            F.collect_set(unlisted).alias("thread"),
            F.collect_set(respelt).alias("user"),
        )
    # Rejected rows have no thread, and would otherwise all meet in one task.
    thread = Window.partitionBy(F.coalesce("thread", F.col("id").cast("string")))
    spans = F.flatten(F.array_compact(F.array("by_thread", "by_spelt_thread")))
    by_thread = F.exists(
        spans, lambda s: s.since.isNull() | F.col("time").between(s.since, s.until)
    )
    is_forgotten = by_user | F.coalesce(by_thread, F.lit(False)) | F.max(spreads).over(thread)
    return marked.select(*events.columns, is_forgotten.alias("is_forgotten"))


def found_by(newly_forgotten: Observation) -> list[Listed]:
    """Return the entries that `mark_forgotten` found missing, once its events have been written."""
    found = newly_forgotten.get
    return [Listed(kind, name) for kind in ("user", "thread") for name in found[kind]]
