"""Erases stored text when it is due, and the old files in which it lives on."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.lake.reads import load_reads
from nirboard.lake.sessions import linked_events
from nirboard.lake.tables import Lake, Table
from nirboard.lake.workspace import Workspace
from nirboard.signals.tasks.tracker import OPENED

_TEXT = ("text", "command", "arguments")
_NAMING_SESSIONS: tuple[Table, ...] = (
    "events", "links", "past_links", "work", "scratch", "signals", "sessions", "tasks",
    "labels",
)  # fmt: skip


def erase_due_text(workspace: Workspace) -> None:
    """Erase the text that is no longer kept. The rows stay, so that no re-read adds them.

    Each text becomes a digest under a salt that is thrown away: nothing can be guessed from it,
    and a reader can still see that two copies are the same.
    """
    lake, privacy = workspace.lake, workspace.config.settings.privacy
    if privacy.keep == "none":
        is_due = F.lit(True)
    elif privacy.retention_days:
        cutoff = datetime.now(UTC) - timedelta(days=privacy.retention_days)
        read_by_then = [r.batch for r in load_reads(lake) if r.records and r.time < cutoff]
        is_due = (F.col("time") < F.lit(cutoff)) | (F.col("batch") <= max(read_by_then, default=0))
    else:
        return
    with workspace.step("Erasing text that is no longer kept"):
        due = linked_events(lake).where(F.isnull("erased") & is_due)
        if not due.isEmpty():
            salted = _findings(lake, due).withColumn("salt", F.lit(uuid4().hex))
            lake.update("events", salted, _erasure())
        lake.vacuum("events")


def _findings(lake: Lake, events: DataFrame) -> DataFrame:
    """For each event, what was read from text that is about to go: signals, tasks, scenario."""
    if not lake.exists("sessions"):
        return events.select("id", "scenario", "kept_signals")
    found = lake.read("signals").drop("session", "specification")
    if lake.exists("tasks"):
        words = F.col("opening_words").cast("double").alias("score")
        openings = lake.read("tasks").select("event", F.lit(OPENED).alias("name"), words)
        found = found.unionByName(openings, allowMissingColumns=True)
    each = F.struct(*found.columns)
    as_json = F.to_json(F.sort_array(F.collect_list(each))).alias("kept_signals")
    signals = found.groupBy(F.col("event").alias("id")).agg(as_json)
    return (
        events.select("id", "session")
        .join(lake.read("sessions").select("session", "scenario"), "session", "left")
        .join(signals, "id", "left")
    )


def _erasure() -> dict[str, str]:
    marks = {
        name: f"'[digest:' || left(sha2(new.salt || old.{name}, 256), 12) || ']'" for name in _TEXT
    }
    return marks | {
        "erased": "true",
        "kept_signals": "new.kept_signals",
        "scenario": "coalesce(old.scenario, new.scenario)",
    }


def purge(workspace: Workspace) -> None:
    """Removes the old files in which deleted rows live on. It ends time travel in those tables."""
    lake = workspace.lake
    with workspace.step("Removing old Delta files"):
        for name in _NAMING_SESSIONS:
            if name in ("scratch", "past_links"):
                lake.clear(name)
            if lake.exists(name):
                lake.vacuum(name)
