"""Erases stored text when it is due, and the old files in which it lives on."""

from collections.abc import Sequence
from datetime import datetime
from typing import get_args
from uuid import uuid4

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.errors import InputError, InternalError, UnfinishedErasureError
from nirboard.lake.reads import load_reads
from nirboard.lake.sessions import linked_events
from nirboard.lake.tables import Lake, Table
from nirboard.lake.workspace import Workspace
from nirboard.signals.tasks.tracker import OPENED

_TEXT = ("text", "command", "arguments")
_NAMING_PEOPLE = tuple(t for t in get_args(Table) if t not in ("forgotten", "boards", "pairs"))
_WORKING: tuple[Table, ...] = ("scratch", "past_links", "redacted")


def due_events(lake: Lake, cutoff: datetime | None) -> DataFrame:
    """Return the events that still have text, and happened or were read before any `cutoff`."""
    events = linked_events(lake).where(F.isnull("erased"))
    if cutoff is None:
        return events
    read_by_then = [read.batch for read in load_reads(lake) if read.records and read.time < cutoff]
    is_old = (F.col("time") < F.lit(cutoff)) | (F.col("batch") <= max(read_by_then, default=0))
    return events.where(is_old)


def erase_text(lake: Lake, events: DataFrame) -> None:
    """Erase the text of these events. The rows stay, so that no re-read adds them.

    Each text becomes a digest under a salt that is thrown away: nothing can be guessed from it,
    and a reader can still see that two copies are the same.
    """
    if not events.isEmpty():
        salted = _findings(lake, events).withColumn("salt", F.lit(uuid4().hex))
        lake.update("events", salted, _erasure())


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


def purge(workspace: Workspace, tables: Sequence[Table] = _NAMING_PEOPLE) -> None:
    """Remove the old files in which deleted rows live on. It ends time travel in those tables."""
    lake = workspace.lake
    try:
        with workspace.step("Removing old Delta files"):
            for table in filter(lake.exists, tables):
                if table in _WORKING:
                    lake.clear(table)
                lake.vacuum(table)
    except (InputError, InternalError) as error:
        raise UnfinishedErasureError(
            f"the lake's old files hold what was erased until they are vacuumed ({error})"
        ) from None
