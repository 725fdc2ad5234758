"""Brings `events` into line with one read, in one commit."""

from collections.abc import Mapping

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.events import REJECTED
from nirboard.ingest.storing.copies import ReadBesideLake, all_unseen, copies_in, unseen
from nirboard.ingest.storing.overlap import overlapped
from nirboard.ingest.storing.revision import SoundRead
from nirboard.lake.tables import EVENT, STORED, Lake, quoted

_TEXT = ("text", "command", "arguments")
_PLACE = ("line", "part", "ends_record")


def store_rejections(lake: Lake, decoded: DataFrame, batch: int) -> None:
    """Store of a read that failed the gate only where its unreadable records are."""
    rejected = copies_in(decoded.where(F.col("kind") == REJECTED))
    stored = lake.read("events").where(F.col("kind") == REJECTED)
    lake.append("events", unseen(rejected, stored, batch))


def store_new(lake: Lake, decoded: DataFrame, batch: int) -> None:
    """Store a sound read of which the lake holds nothing."""
    lake.append("events", all_unseen(decoded, batch))


def store_events(
    lake: Lake, decoded: DataFrame, read: SoundRead, last_lines: Mapping[str, int | None]
) -> int:
    """Store a sound read, and count the rows removed. `last_lines` has the origins read whole.

    Most reads only add, and those are an append, which rewrites no file.
    """
    is_resumed = F.col("origin").isin(*read.resumed).eqNullSafe(True)
    whole = decoded.where(~is_resumed) if last_lines else None
    events = lake.read("events")
    stored = events if read.reread or read.held_batches else overlapped(events, decoded, whole)
    if stored is None:
        store_new(lake, decoded, read.batch)
        return 0
    both = ReadBesideLake(decoded, stored)
    hours = both.hours(whole, reread=read.reread)
    if not (read.held_batches or any(hour.changed or hour.gone for hour in hours)):
        lake.append("events", unseen(both.copies, both.stored, read.batch))
        return 0
    lake.add_newer_columns()
    both = ReadBesideLake(decoded, lake.read("events"))
    changes = both.changes(read.covering(hours, last_lines))
    revised = changes.withColumn("revised", F.lit(read.batch).cast("long"))
    return lake.merge("events", revised, "old.id = new.id", _actions())


def _actions() -> str:
    inserted = {name: f"new.{quoted(name)}" for name in STORED.names}
    inserted["revised"] = "nullif(new.revised, new.batch)"
    provenance = "holders = new.holders, aliases = new.aliases"
    content = ", ".join(f"{quoted(name)} = {sql}" for name, sql in _replacement().items())
    return f"""
        WHEN MATCHED AND size(new.holders) = 0 THEN DELETE
        WHEN MATCHED AND new.kind IS NULL THEN UPDATE SET {provenance}
        WHEN MATCHED THEN UPDATE SET {provenance}, {content}, revised = new.revised
        WHEN NOT MATCHED THEN INSERT ({", ".join(map(quoted, inserted))})
            VALUES ({", ".join(inserted.values())})
    """


def _replacement() -> dict[str, str]:
    """A replaced event keeps its id, its place among its neighbours, and any erasure."""
    values = {name: f"new.{quoted(name)}" for name in EVENT.names}
    for name in ("id", "erased", "kept_signals"):
        del values[name]
    is_in_place = "old.holders IS NOT NULL AND old.source = new.source"
    values |= {name: f"IF({is_in_place}, old.{name}, new.{name})" for name in _PLACE}
    values |= {name: f"IF(old.erased OR {_cuts(name)}, old.{name}, new.{name})" for name in _TEXT}
    return values | {"scenario": "coalesce(new.scenario, IF(old.erased, old.scenario, NULL))"}


def _cuts(name: str) -> str:
    """A lake of format 1 does not say how much text it kept, so none of that is cut."""
    is_excerpt = f"(contains(new.{name}, '[cut:') OR contains(new.{name}, '[digest:'))"
    return f"(old.holders IS NULL AND {is_excerpt} AND length(old.{name}) > length(new.{name}))"
