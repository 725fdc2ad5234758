"""What went into the lake, counted from its tables, and which part of that the gate must judge."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from nirboard.events import REJECTED, UNLOGGED, VERDICT_KINDS, Rejection
from nirboard.lake.reads import Read, latest_round, load_reads, reads_to_judge, tally
from nirboard.lake.runs import Run, load_runs
from nirboard.lake.tables import Lake


@dataclass(frozen=True)
class IntakeCounts:
    counts: dict[str, int]
    verdicts: int
    rejections: list[Rejection]
    reads: list[Read]  # those that this board answers for
    batch: int  # the newest that holds anything
    unchecked_from: int  # the oldest batch that no published board has vouched for
    tallies: list[tuple[int, int]] = field(default_factory=list)  # what each read is judged on
    round: list[Read] = field(default_factory=list)  # every read since the run before
    added: int = 0  # the readable records that those stored
    runs: list[Run] = field(default_factory=list)  # before this one, oldest first

    @property
    def warnings(self) -> list[str]:
        return [
            f"{rejection.count:,} ratings were rejected for a value other than 1 or 0. If they are "
            "stars, every one-star rating was read as good: log 1 or 0, and start a new lake."
            for rejection in self.rejections
            if rejection.reason.startswith("value is not")
        ]


def count_intake(lake: Lake, max_rejected_share: float = 1.0) -> IntakeCounts:
    runs, reads = load_runs(lake), load_reads(lake)
    groups = _tally(lake.read("events"))
    events = [group for group in groups if group.kind != REJECTED]
    vouched = max((run.batch for run in runs if run.status == "published"), default=0)
    finished, unrecorded = [run.finished for run in runs], _unrecorded(groups, reads)
    judged = reads_to_judge(reads, finished) + unrecorded
    round_ = latest_round(reads, finished) + unrecorded
    batches = {read.batch for read in round_}
    return IntakeCounts(
        counts={
            **_record_counts(groups),
            "events": sum(group.rows for group in events),
            "unlogged": sum(group.rows for group in events if group.reason == UNLOGGED),
        },
        verdicts=sum(group.rows for group in events if group.kind in VERDICT_KINDS),
        rejections=_rejections([group for group in groups if group.kind == REJECTED]),
        reads=judged,
        batch=max((group.batch for group in groups), default=0),
        unchecked_from=min(vouched + 1, max((group.batch for group in events), default=0)),
        tallies=[tally(read, reads, max_rejected_share) for read in judged],
        round=round_,
        added=sum(group.records for group in events if group.batch in batches),
        runs=runs,
    )


def _tally(events: DataFrame) -> list[Row]:
    """In two steps, because Spark sorts all the rows of a group to find its least struct."""
    source = F.when(F.col("kind") == REJECTED, F.col("source")).alias("source")
    by_source = events.groupBy("batch", "kind", "reason", source).agg(
        F.count("*").alias("rows"),
        F.count_if("ends_record").alias("records"),
        F.min("line").alias("line"),
    )
    groups = by_source.groupBy("batch", "kind", "reason").agg(
        F.sum("rows").alias("rows"),
        F.sum("records").alias("records"),
        F.min(F.struct("source", "line")).alias("place"),
    )
    return sorted(groups.collect(), key=lambda group: (group.batch, group.reason or ""))


def _record_counts(groups: Sequence[Row]) -> dict[str, int]:
    return {
        "records": sum(group.records for group in groups),
        "rejected": sum(group.records for group in groups if group.kind == REJECTED),
    }


def _rejections(groups: Sequence[Row]) -> list[Rejection]:
    sizes: Counter[str] = Counter()
    for group in groups:
        sizes[group.reason] += group.rows
    latest = {group.reason: group.place for group in groups}
    return [Rejection(reason, size, *latest[reason]) for reason, size in sizes.most_common()]


def _unrecorded(groups: Sequence[Row], reads: Sequence[Read]) -> list[Read]:
    """`prepare` can be killed after its append and before it has recorded what it read."""
    recorded = max((read.batch for read in reads if read.records), default=0)
    if not (later := [group for group in groups if group.batch > recorded]):
        return []
    name = "a prepare that was interrupted"
    return [Read(datetime.now(UTC), later[-1].batch, name, None, **_record_counts(later))]
