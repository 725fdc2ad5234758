"""A run before it is published."""

from dataclasses import dataclass
from datetime import datetime

from nirboard.board.selection import Selection
from nirboard.board.spark_table import SparkTable
from nirboard.ingest.counts import IntakeCounts
from nirboard.quality.gate import Gate
from nirboard.stats import Board, Metrics


@dataclass
class Draft:
    """The gate's checks and the board so far. What follows a failed suite is never computed."""

    run_id: str
    started: datetime
    gate: Gate
    intake: IntakeCounts
    metrics: Metrics
    selection: Selection[SparkTable] | None = None
    board: Board | None = None
    as_of: datetime | None = None  # as it was asked for
