"""The `reads` table: what each `prepare` found in each source, and which files it need not reopen.

A file is marked as read in the row that tallies it, after its events are stored. So a lost mark
only causes a second read, which adds nothing.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from types import SimpleNamespace

import pyarrow as pa
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard.lake.tables import Lake, frame_of
from nirboard.local.census import Census
from nirboard.spark.arrow import schema_of


@dataclass(frozen=True)
class Read:
    """What one `prepare` found in one source, whether or not the lake had it already."""

    time: datetime
    batch: int
    source: str
    version: int | None  # of a Delta table
    records: int
    rejected: int
    ignored: int | None = None  # readable, with no event in them
    unchanged_files: int | None = None  # left unopened
    census_json: str | None = None  # what `census` is read from

    @property
    def census(self) -> Census:
        """What it found and lost. Of a read that kept no census, only the records are known."""
        if self.census_json:
            return Census.from_json(self.census_json)
        rejections = Counter({"not recorded": self.rejected})
        return Census(self.records, rejections=+rejections, is_increment=bool(self.unchanged_files))

    def passes(self, max_rejected_share: float) -> bool:
        """Whether this read, taken alone, is sound."""
        return self.census.is_sound(max_rejected_share)


def record_reads(lake: Lake, reads: Sequence[Read], marks: Sequence[Collection[int]]) -> None:
    rows = [
        SimpleNamespace(**vars(read), marks=list(own))
        for read, own in zip(reads, marks, strict=True)
    ]
    schema = schema_of(Read).add("marks", T.ArrayType(T.LongType()))
    lake.append("reads", frame_of(lake.spark, rows, schema).coalesce(1))


def load_reads(lake: Lake) -> list[Read]:
    """Oldest first."""
    reads = (Read(**row) for row in lake.collect("reads", without=["marks"]))
    return sorted(reads, key=lambda read: read.time)


def already_read(lake: Lake, marks: Collection[int], max_rejected_share: float) -> set[int]:
    """A read with too many rejected records marks nothing, so bad logs fail until mended."""
    if not lake.exists("reads") or "marks" not in (reads := lake.read("reads")).columns:
        return set()
    passed = reads.where(F.col("rejected") <= max_rejected_share * F.col("records"))
    asked = lake.spark.createDataFrame(pa.table({"mark": pa.array(marks, pa.int64())}))
    found = passed.select(F.explode("marks").alias("mark")).join(asked, "mark", "left_semi")
    return set(found.toArrow()["mark"].to_pylist())


def latest_round(reads: Sequence[Read], runs_finished: Sequence[datetime]) -> list[Read]:
    """The last read, and those with no run between them and it."""
    ordered = sorted(reads, key=lambda read: read.time)
    before = [time for time in runs_finished if ordered and time < ordered[-1].time]
    return [read for read in ordered if not before or read.time > max(before)]


def reads_to_judge(reads: Sequence[Read], runs_finished: Sequence[datetime]) -> list[Read]:
    """The latest read of each source in the latest round.

    Judging the whole lake would let good weeks hide a bad one, and would fail for ever after the
    logs were mended. Judging only new rows would pass the same bad logs on a rerun.
    """
    return list({read.source: read for read in latest_round(reads, runs_finished)}.values())


def tally(read: Read, reads: Sequence[Read], max_rejected_share: float) -> Census:
    """The census that `read` is judged on.

    One that found nothing new answers for the source's last that did, unless that one failed:
    its files have then been taken away.
    """
    if read.unchanged_files and not read.records and read.passes(max_rejected_share):
        earlier = (
            other
            for other in reversed(reads)
            if other.source == read.source and other.records and other.passes(max_rejected_share)
        )
        read = next(earlier, read)
    return read.census
