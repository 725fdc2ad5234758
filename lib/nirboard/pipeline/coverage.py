"""Finds the period of a run's data, also where the gate refused it before a window was chosen."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from pyspark.sql import functions as F

from nirboard.board.draft import Draft
from nirboard.lake.reads import Read
from nirboard.lake.runs import Run
from nirboard.lake.tables import Lake
from nirboard.lake.workspace import Workspace
from nirboard.quality.coverage import Coverage
from nirboard.time_range import TimeRange, moment_of


def coverage_of(workspace: Workspace, draft: Draft, run: Run) -> Coverage:
    """Gather the period and the counts of records by which a run is named and described."""
    intake, period = draft.intake, _period(workspace, draft, run)
    return Coverage(
        start=period.start,
        end=period.end,
        read_at=max((read.time for read in intake.reads), default=run.started),
        batches=intake.latest_batches,
        records=intake.latest.read,
        rejected=intake.latest.rejected,
        held=intake.latest.held,
        lake_records=run.counts["records"],
        lake_rejected=run.counts["rejected"],
    )


def _period(workspace: Workspace, draft: Draft, run: Run) -> TimeRange:
    """The board's window, else the one that it would have had.

    Logs that are held back give their own period. If they have no time that can be read, they
    must still not take the name of the week before.
    """
    if run.window_start:
        return TimeRange(run.window_start, run.window_end)
    first, last = _span(workspace.lake, run.track, draft.as_of or run.started)
    if not draft.as_of and (held := [read for read in draft.intake.reads if read.is_held]):
        return period_of(held) or TimeRange(start=last)
    end, days = draft.as_of or last, workspace.config.settings.board.window_days
    return TimeRange(end - timedelta(days=days) if end and days and last else first, end)


def period_of(reads: Sequence[Read]) -> TimeRange | None:
    """Return the period of some reads' events, if they have times. None ends after its read."""
    times = [min(moment_of(time), read.time) for read in reads for time in read.census.times]
    return TimeRange(min(times), max(times)) if times else None


def _span(lake: Lake, track: str | None, until: datetime) -> TimeRange:
    """From the first session's start to the last one's."""
    if not lake.exists("sessions"):
        return TimeRange()
    sessions = lake.read("sessions").where(F.col("started") <= F.lit(until))
    if track:
        sessions = sessions.where(F.col("track") == track)
    started = F.unix_micros("started")
    [ends] = sessions.agg(F.min(started), F.max(started)).collect()
    return TimeRange(*(None if end is None else moment_of(end) for end in ends))
