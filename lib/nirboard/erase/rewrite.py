"""Changes stored events in place, and all that goes by their sessions' names with them."""

from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.erase.pages import on_pages
from nirboard.identity import AS_SPELT, USER
from nirboard.lake.memory import ERASING
from nirboard.lake.sessions import linked_events
from nirboard.lake.tables import Lake, quoted
from nirboard.lake.workspace import Workspace
from nirboard.privacy.pages import follow_renames


def rewrite_events(workspace: Workspace, changes: DataFrame, columns: Sequence[str]) -> None:
    """Set these columns in the events that `changes` has by id, and have them scored again."""
    lake = workspace.lake
    lake.set_properties("events", {ERASING: "true"})
    work = sessions_with(lake, changes)
    if lake.exists("work"):
        work = work.union(lake.read("work").select("session"))
    lake.overwrite("work", work.distinct())
    for name in {"thread", "session_id"}.intersection(columns):
        old = lake.read("events").select("id", F.col(name).alias("old"))
        renames = old.join(changes, "id").where(F.col("old") != F.col(name)).select("old", name)
        follow_renames(workspace.home, dict(on_pages(workspace.home, renames, "old")))
    lake.update("events", changes, {name: f"new.{quoted(name)}" for name in columns})


def before_renaming(workspace: Workspace, renames: DataFrame) -> None:
    """Have pages follow their sessions from `old` to `new` names, and the old ones erased."""
    workspace.lake.set_properties("events", {ERASING: "true"})
    follow_renames(workspace.home, dict(on_pages(workspace.home, renames, "old")))


def sessions_with(lake: Lake, events: DataFrame) -> DataFrame:
    """Return the `session` of each of these events, as the last scoring found it."""
    return linked_events(lake).join(events.select("id"), "id", "left_semi").select("session")


def unite_spellings(workspace: Workspace) -> None:
    """Give the pseudonym of an address to the events that format 1 stored under one spelling of it.

    The two are known to be one person from any event that has been read since with that spelling.
    """
    events = workspace.lake.read("events")
    as_spelt = F.try_element_at("hints", F.lit(AS_SPELT)).alias("user_id")
    people = events.select(as_spelt, F.col("user_id").alias("person")).dropna().distinct()
    old, new = F.col("user_id"), F.col("person")
    is_own_thread = F.col("thread") == F.concat(F.lit(USER), old)
    changes = events.join(people, "user_id").select(
        "id",
        new.alias("user_id"),
        F.when(is_own_thread, F.concat(F.lit(USER), new))
        .otherwise(F.col("thread"))
        .alias("thread"),
        F.transform_values("attributes", lambda _, x: F.replace(x, old, new)).alias("attributes"),
    )
    with workspace.step("Joining the spellings of each address"):
        if not changes.isEmpty():
            rewrite_events(workspace, changes, changes.columns[1:])


def rename_labels(lake: Lake) -> None:
    """Give each label the present name of its event's session."""
    if not lake.exists("labels"):
        return
    now = linked_events(lake).select(F.col("id").alias("event"), F.col("session").alias("now"))
    labels = lake.read("labels").join(now, "event", "left")
    if not labels.where("session != now").isEmpty():
        renamed = labels.withColumn("session", F.coalesce("now", "session"))
        lake.overwrite("labels", renamed.select(*lake.read("labels").columns))
