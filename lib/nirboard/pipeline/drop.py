"""Takes a source or a batch out of the lake."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.erase.pages import pages_of, take_back
from nirboard.erase.rewrite import sessions_with
from nirboard.errors import ConfigError, InputError
from nirboard.events import REJECTED
from nirboard.ingest.holdings import NamedSources
from nirboard.ingest.origins import in_brief
from nirboard.lake.reads import Read, load_reads, rewrite_reads, source_names
from nirboard.lake.retention import purge
from nirboard.lake.workspace import Workspace
from nirboard.pipeline.signals import run_signals
from nirboard.privacy.audit import audit
from nirboard.results import Result

_ACTIONS = """
    WHEN MATCHED AND size(new.holders) = 0 THEN DELETE
    WHEN MATCHED THEN UPDATE SET holders = new.holders
"""


@dataclass(frozen=True)
class Dropped(Result):
    """What `drop` removed, and the sources that the lake still has."""

    events: int
    shared: int  # events that stay, because another source or batch holds them too
    sources: list[str]


@dataclass(frozen=True)
class _Target:
    """Some sources, one batch, or that batch of those sources."""

    sources: NamedSources | None
    batch: int | None

    def takes(self, holder: Column) -> Column:
        in_batch = F.lit(True) if self.batch is None else holder.batch == self.batch
        return in_batch & self.sources.include(holder) if self.sources else in_batch

    def takes_older(self) -> Column:
        in_batch = F.lit(True) if self.batch is None else F.col("batch") == self.batch
        return in_batch & (self.sources.gave() if self.sources else F.isnull("holders"))

    def meets(self, read: Read, name: str, origin: str | None) -> bool:
        is_in_batch = self.batch in (None, read.batch)
        return is_in_batch and (not self.sources or self.sources.overlap(name, origin))


def drop(workspace: Workspace, sources: Sequence[str], batch: int | None) -> Dropped:
    """Remove the events that only these sources, or only this batch, gave the lake.

    The pages that show them go too.
    Labels stay, and count again if their events are read again. After a kill, run it again.
    """
    lake = workspace.lake
    with workspace.step("Dropping the events"):
        target = _Target(NamedSources.of(sources, workspace) if sources else None, batch)
        reads, touched = load_reads(lake), _touched(lake.read("events"), target)
        is_event, is_shared = F.col("kind") != REJECTED, F.size("holders") > 0
        events, shared, origins = touched.agg(
            F.count_if(is_event & ~is_shared),
            F.count_if(is_event & is_shared),
            F.array_distinct(F.flatten(F.collect_set("origins"))),
        ).collect()[0]
        is_known = any(target.meets(read, *place) for read in reads for place in read.named())
        if not (events or origins or is_known):
            raise InputError(_nothing_to_drop(reads, batch))
        audit(workspace.home, "drop", events=events)
        gone = sessions_with(lake, touched.where(is_event & ~is_shared))
        take_back(workspace, pages_of(workspace.home, gone))
        # First, so that no file is ever taken for read while the lake lacks its events.
        rewrite_reads(lake, reads, unmark=lambda read: _lies_over(read, origins))
        lake.merge("events", touched, "old.id = new.id", _ACTIONS)
    with suppress(ConfigError):  # scores made under other rules are left to the next run
        run_signals(workspace, rescore=False)
    purge(workspace)
    with workspace.step("Recording the drop"):
        reads = _without_the_gone(reads, target, lake.read("events"))
        rewrite_reads(lake, reads)
    return Dropped(events, shared, source_names(reads))


def _touched(events: DataFrame, target: _Target) -> DataFrame:
    """The rows that lose a holder. The others are heard again, as their copy may be another."""
    others = F.filter("holders", lambda holder: ~target.takes(holder))
    unheard = F.transform(others, lambda one: one.withField("stamp", F.lit(None).cast("int")))
    is_touched = F.exists("holders", target.takes).eqNullSafe(True) | target.takes_older()
    return events.where(is_touched).select(
        "id",
        "kind",
        F.coalesce(unheard, F.array()).alias("holders"),
        F.col("holders.origin").alias("origins"),
    )


def _lies_over(read: Read, origins: Sequence[str]) -> bool:
    return any(origin.startswith(tuple(read.origins or ())) for origin in origins)


def _without_the_gone(reads: Sequence[Read], target: _Target, events: DataFrame) -> list[Read]:
    """Take out of each read the places that were dropped, unless the lake holds part of one."""
    left = events.where(F.col("kind") != REJECTED)
    held = F.explode(F.coalesce("holders.origin", F.array("source"))).alias("origin")
    origins = [row.origin for row in left.select(held).distinct().collect()]
    prefixes = {f"{origin}/"[: end + 1] for origin in origins for end in _slashes(f"{origin}/")}

    def stays(read: Read, name: str, origin: str | None) -> bool:
        is_held = target.batch is None and (origin or f"{name}/") in prefixes
        return is_held or not target.meets(read, name, origin)

    kept = [[place for place in read.named() if stays(read, *place)] for read in reads]
    return [
        read
        if own == read.named()
        else replace(read, places=[name for name, _ in own], origins=[o or "" for _, o in own])
        for read, own in zip(reads, kept, strict=True)
    ]


def _slashes(origin: str) -> list[int]:
    return [at for at, character in enumerate(origin) if character == "/"]


def _nothing_to_drop(reads: Sequence[Read], batch: int | None) -> str:
    if batch is None:
        names = ", ".join(in_brief(source_names(reads))) or "none"
        return f"the lake holds nothing of that source; it has {names}"
    batches = sorted({read.batch for read in reads if read.records and read.named()})
    latest = ", ".join(map(str, batches[-8:])) or "none"
    return f"the lake holds nothing of batch {batch}; its latest batches are {latest}"
