"""The `reads` table: what each `prepare` found in each source, and which files it need not reopen.

A file is marked as read in the row that tallies it, after its events are stored. So a lost mark
only causes a second read, which adds nothing.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from types import SimpleNamespace
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard.lake.tables import Lake, frame_of
from nirboard.local.census import Census
from nirboard.spark.arrow import as_frame, schema_of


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
    is_held: bool | None = None  # it failed the gate, so its events were not stored
    places: list[str] | None = None  # the names of its folders, files or table, until dropped
    origins: list[str] | None = None  # of each place

    def named(self) -> list[tuple[str, str | None]]:
        """The name and origin of each place that has not been dropped. Format 1 kept no origins."""
        if self.places is None or self.origins is None:
            return [(name, None) for name in self.source.split(", ")]
        return [
            (name, origin or None) for name, origin in zip(self.places, self.origins, strict=True)
        ]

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


class Bookmark(NamedTuple):
    """How much of a file is read, and a keyed digest of that part. A size of 0 marks nothing."""

    file: int  # a keyed digest of its path
    size: int = 0
    digest: int = 0


class Done(NamedTuple):
    """What a read leaves for the next ones."""

    marks: Collection[int] = ()  # of the files that need not be opened again
    bookmarks: Collection[Bookmark] = ()  # one for every file that it opened


def record_reads(lake: Lake, reads: Sequence[Read], done: Sequence[Done]) -> None:
    """Add reads, each with what need not be read again."""
    lake.append("reads", _frame(lake, reads, done))


def rewrite_reads(
    lake: Lake, reads: Sequence[Read], unmark: Callable[[Read], bool] = lambda _: False
) -> None:
    """Replace the stored reads by these. All lose their bookmarks, some their marks."""
    stored = {(row["time"], row["source"]): row.get("marks") for row in lake.collect("reads")}
    marks = [() if unmark(read) else stored[read.time, read.source] or () for read in reads]
    lake.overwrite("reads", _frame(lake, reads, list(map(Done, marks))))


def _frame(lake: Lake, reads: Sequence[Read], done: Sequence[Done]) -> DataFrame:
    rows = [
        SimpleNamespace(**vars(read), marks=list(marks), bookmarks=list(bookmarks))
        for read, (marks, bookmarks) in zip(reads, done, strict=True)
    ]
    schema = schema_of(Read).add("marks", T.ArrayType(T.LongType()))
    schema = schema.add("bookmarks", T.ArrayType(schema_of(Bookmark)))
    return frame_of(lake.spark, rows, schema).coalesce(1)


def load_reads(lake: Lake) -> list[Read]:
    """Oldest first."""
    reads = (Read(**row) for row in lake.collect("reads", without=["marks", "bookmarks"]))
    return sorted(reads, key=lambda read: read.time)


def already_read(lake: Lake, marks: Collection[int], max_rejected_share: float) -> set[int]:
    """A read with too many rejected records marks nothing, so bad logs fail until mended."""
    if not lake.exists("reads") or "marks" not in (reads := lake.read("reads")).columns:
        return set()
    passed = reads.where(_passes(max_rejected_share))
    asked = as_frame(lake.spark, pa.table({"mark": pa.array(marks, pa.int64())}))
    found = passed.select(F.explode("marks").alias("mark")).join(asked, "mark", "left_semi")
    return set(found.toArrow()["mark"].to_pylist())


def last_bookmarks(
    lake: Lake, files: Collection[int], max_rejected_share: float
) -> dict[int, Bookmark]:
    """Find the bookmark that the latest read of each of these files left."""
    if not lake.exists("reads") or "bookmarks" not in (reads := lake.read("reads")).columns:
        return {}
    asked = as_frame(lake.spark, pa.table({"file": pa.array(files, pa.int64())}))
    left = reads.select("time", _passes(max_rejected_share).alias("passes"), F.inline("bookmarks"))
    rows = left.join(asked, "file", "left_semi").toArrow().sort_by("time").to_pylist()
    return {
        row["file"]: Bookmark(row["file"], row["size"] if row["passes"] else 0, row["digest"])
        for row in rows
    }


def _passes(max_rejected_share: float) -> Column:
    return F.col("rejected") <= max_rejected_share * F.col("records")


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
    latest = {read.source: read for read in latest_round(reads, runs_finished)}
    return [read for read in latest.values() if read.named()]


def held_back(reads: Sequence[Read]) -> list[Read]:
    """The reads that failed the gate, and whose source was not since read soundly or dropped."""
    held: dict[str, list[Read]] = {}
    for read in reads:
        held[read.source] = [*held.get(read.source, ()), read] if read.is_held else []
    return [read for own in held.values() for read in own if read.named()]


def source_names(reads: Sequence[Read]) -> list[str]:
    """Name every folder, file and table that has given the lake events, and was not dropped."""
    sound = (read for read in reads if read.records and not read.is_held)
    return sorted({name for read in sound for name, _ in read.named()})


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
