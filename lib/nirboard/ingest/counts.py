"""What went into the lake, counted from its tables, and which part of that the gate must judge."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from nirboard.events import REJECTED, Rejection
from nirboard.ingest.groups import (
    EventGroup,
    RecordCounts,
    count_events,
    count_verdicts,
    rejections_in,
)
from nirboard.lake.reads import (
    Read,
    held_back,
    latest_round,
    load_reads,
    reads_to_judge,
    source_names,
    tally,
)
from nirboard.lake.runs import Run, load_runs
from nirboard.lake.tables import Lake
from nirboard.local.census import Census


@dataclass(frozen=True)
class IntakeCounts:
    """What the lake holds, and which of its reads and batches the gate must judge."""

    counts: dict[str, int]
    verdicts: int
    rejections: list[Rejection]
    reads: list[Read]  # those that this board answers for
    batch: int  # the newest that holds anything
    unchecked_from: int  # the oldest batch that no published board has vouched for
    unchecked: list[int]  # the batches that hold an event which was added or replaced since
    tallies: list[Census]  # what each read is judged on
    latest: RecordCounts  # of every read since the run before
    latest_batches: list[int]  # those that hold the records of `latest`
    runs: list[Run]  # before this one, oldest first
    sources: list[str]  # of all that the lake holds
    warnings: list[str]  # of reads that failed the gate before


def count_intake(lake: Lake, max_rejected_share: float = 1.0) -> IntakeCounts:
    """Count the lake's records and events, and find the reads that no board has answered for."""
    runs, reads = load_runs(lake), load_reads(lake)
    groups = _groups(lake.read("events"))
    events = [group for group in groups if group.kind != REJECTED]
    vouched = max((run.batch for run in runs if run.status == "published"), default=0)
    finished, unrecorded = [run.finished for run in runs], _unrecorded(groups, reads)
    judged = reads_to_judge(reads, finished) + unrecorded
    round_ = [read for read in latest_round(reads, finished) if read.named()] + unrecorded
    batches = {read.batch for read in round_}
    since = min(vouched + 1, max((g.revised or g.batch for g in events), default=0))
    return IntakeCounts(
        counts=count_events(groups),
        verdicts=count_verdicts(groups),
        rejections=rejections_in(groups),
        reads=judged,
        batch=max((group.revised or group.batch for group in groups), default=0),
        unchecked_from=since,
        unchecked=sorted({g.batch for g in events if (g.revised or g.batch) >= since}),
        tallies=[tally(read, reads, max_rejected_share) for read in judged],
        latest=RecordCounts(
            read=sum(read.records for read in round_),
            rejected=sum(read.rejected for read in round_),
            ignored=sum(read.ignored or 0 for read in round_),
            added=sum(group.records for group in events if group.batch in batches),
            held=sum(r.records - r.rejected - (r.ignored or 0) for r in round_ if r.is_held),
        ),
        latest_batches=sorted({read.batch for read in round_ if read.records}),
        runs=runs,
        sources=source_names([*reads, *unrecorded]),
        warnings=[*_held(reads, judged), *_unsound(reads, events, max_rejected_share)],
    )


def _held(reads: Sequence[Read], judged: Sequence[Read]) -> list[str]:
    latest = {read.source: read for read in held_back(reads)}
    return [
        f"Refused records are on no board: what was new in {read.source} on {read.time:%Y-%m-%d} "
        "failed the quality gate. Mend it and read it again, or give it up with "
        f"`nirboard drop --batch {read.batch}`."
        for read in latest.values()
        if read not in judged
    ]


def _unsound(reads: Sequence[Read], events: Sequence[EventGroup], most_lost: float) -> list[str]:
    """A lake of format 1 stored such reads, and does not say which events were later confirmed."""
    batches = {group.batch for group in events if group.revised is None}
    return [
        f"Batch {read.batch} of {read.source} failed the quality gate, but an earlier release "
        f"stored it. Read its logs again, or remove it with `nirboard drop --batch {read.batch}`."
        for read in reads
        if read.is_held is None and read.batch in batches and not read.passes(most_lost)
    ]


def _groups(events: DataFrame) -> list[EventGroup]:
    """Places are sought apart, so that no source or line is read unless something was rejected."""
    counted = events.groupBy("batch", "kind", "reason").agg(
        F.count("*").alias("rows"),
        F.count_if("ends_record").alias("records"),
        F.max("revised").alias("revised"),
    )
    groups = [EventGroup(place=(None, None), **row.asDict()) for row in counted.collect()]
    if any(group.kind == REJECTED for group in groups):
        places = _first_places(events.where(F.col("kind") == REJECTED))
        groups = [
            group._replace(place=places[group.batch, group.reason])
            if group.kind == REJECTED
            else group
            for group in groups
        ]
    return sorted(groups, key=lambda group: group.batch)


def _first_places(rejected: DataFrame) -> dict[tuple[int, str | None], Row]:
    """The first source and line of each batch and reason."""
    by_source = rejected.groupBy("batch", "reason", "source").agg(F.min("line").alias("line"))
    firsts = by_source.groupBy("batch", "reason").agg(F.min(F.struct("source", "line")))
    return {(batch, reason): place for batch, reason, place in firsts.collect()}


def _unrecorded(groups: Sequence[EventGroup], reads: Sequence[Read]) -> list[Read]:
    """`prepare` can be killed after its append and before it has recorded what it read."""
    recorded = max((read.batch for read in reads if read.records), default=0)
    if not (later := [group for group in groups if group.batch > recorded]):
        return []
    name = "a prepare that was interrupted"
    counts = count_events(later)
    return [
        Read(datetime.now(UTC), later[-1].batch, name, None, counts["records"], counts["rejected"])
    ]
