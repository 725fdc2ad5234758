"""Simulated raw tables, and lakes with a past."""

from collections.abc import Iterator
from datetime import timedelta
from functools import reduce
from pathlib import Path

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from benchmarks.week import week
from nirboard.configuration import Configuration
from nirboard.lake.attendance import update_attendance
from nirboard.lake.watermark import mark_scored
from nirboard.lake.workspace import open_workspace
from nirboard.pipeline.signals import rules_of
from nirboard.spark.arrow import in_batches

_SESSIONS_PER_FILE = 1_500
_LATE_SHARE = 0.01


def add_week(spark: SparkSession, table: Path, sessions: int, number: int) -> None:
    """The last hundredth of each file's events comes a week late, so old sessions are touched."""
    parts = max(2, sessions // _SESSIONS_PER_FILE)

    def split(number: int, part: int) -> tuple[list[bytes], list[bytes]]:
        records = list(week(sessions, number=number, part=part, parts=parts))
        cut = round(len(records) * (1 - _LATE_SHARE))
        return records[:cut], records[cut:]

    def write(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for part in (part for batch in batches for part in batch["id"].to_pylist()):
            late = split(number - 1, part)[1] if number else []
            for records in in_batches([*late, *split(number, part)[0]]):
                yield pa.record_batch([pa.array(records, pa.string())], ["payload"])

    rows = spark.range(parts, numPartitions=parts).mapInArrow(write, "payload string")
    rows.write.format("delta").mode("append").save(str(table))


def copy_back(home: Path, weeks: int) -> None:
    """Give a lake of one week so many earlier ones: its own rows, under other ids and times.

    Reading and scoring that many weeks would take an hour, and leave tables of the same size.
    """
    with open_workspace(home, Configuration.load()) as workspace:
        lake = workspace.lake
        for table in ("events", "signals", "tasks", "sessions"):
            copies = [_earlier(lake.read(table), number) for number in range(1, weeks + 1)]
            writer = reduce(DataFrame.union, copies).write.format("delta").mode("append")
            writer.save(f"{lake.location}/{table}")
        update_attendance(lake)
        mark_scored(lake, rules_of(workspace))


def _earlier(rows: DataFrame, weeks: int) -> DataFrame:
    moved = {"batch": F.lit(-weeks).cast("long")}
    for name in ("id", "event"):
        moved[name] = F.xxhash64(name, F.lit(weeks))
    for name in ("thread", "session_id", "session"):
        moved[name] = F.concat(name, F.lit(f"-{weeks}"))
    for name in ("time", "started", "ended"):
        moved[name] = F.col(name) - F.lit(timedelta(weeks=weeks))
    return rows.withColumns({name: new for name, new in moved.items() if name in rows.columns})
