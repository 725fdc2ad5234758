"""Gates that have judged some reads, and the coverage of their runs. None needs Spark."""

from collections import Counter
from datetime import UTC, datetime, timedelta

from nirboard.config import ConfigFiles
from nirboard.lake.reads import Read
from nirboard.local.census import Census
from nirboard.quality.coverage import Coverage
from nirboard.quality.gate import Gate
from nirboard.quality.suites import load_suites

END = datetime(2026, 9, 20, 23, 59, 59, 999_999, tzinfo=UTC)
TORN = Census(4987, rejections=Counter({"not valid JSON": 4987}))


def covering(**changes):
    week = {"start": END - timedelta(days=7), "end": END, "read_at": END + timedelta(hours=6)}
    counts = {"records": 4987, "rejected": 0, "lake_records": 4987, "lake_rejected": 0}
    return Coverage(**week | counts | {"batches": [4]} | changes)


def gate_on(*censuses, batch=4):
    gate = Gate(load_suites(ConfigFiles()), {"max_rejected_share": 0.05}, "run")
    gate.validate_reads(
        [
            (Read(END, batch, f"logs/{place}", None, census.records, census.rejected), census)
            for place, census in enumerate(censuses)
        ]
    )
    return gate
