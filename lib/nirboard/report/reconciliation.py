"""From the records read to the sessions ranked, with a line for every one that is dropped."""

from collections.abc import Iterator, Mapping

from pyspark.sql import functions as F

from nirboard.events import VERDICT_KINDS
from nirboard.ingest.counts import IntakeCounts
from nirboard.lake.sessions import stored_links, with_sessions
from nirboard.lake.tables import Lake
from nirboard.report.summary import ReconciliationLine
from nirboard.stats import Board
from nirboard.stats.board import ALL


def reconcile(
    lake: Lake, intake: IntakeCounts, counts: Mapping[str, int], board: Board | None
) -> list[ReconciliationLine]:
    """Three accounts: of records, of events and of sessions. A change of 0 is left out."""
    lines = [*_records(intake), *_events(lake, intake), *_sessions(counts, board)]
    return [line for line in lines if line.count or not line.change]


def _records(intake: IntakeCounts) -> Iterator[ReconciliationLine]:
    read = sum(read.records for read in intake.round)
    rejected = sum(read.rejected for read in intake.round)
    ignored = sum(read.ignored or 0 for read in intake.round)
    stored = intake.counts["records"] - intake.counts["rejected"]
    yield ReconciliationLine("Records in the latest read", read)
    yield _change("Unreadable", -rejected)
    yield _change("With no event in them", -ignored)
    yield _change(
        "Stored already, repeated, or of someone forgotten",
        intake.added - (read - rejected - ignored),
    )
    yield _change("Stored by earlier reads", stored - intake.added)
    yield ReconciliationLine("Readable records in the lake", stored)


def _events(lake: Lake, intake: IntakeCounts) -> Iterator[ReconciliationLine]:
    events = intake.counts["events"]
    verdicts, others = _outside_sessions(lake, intake)
    yield ReconciliationLine("Events in those records", events)
    yield _change("Ratings and outcomes that have found no session", -verdicts)
    yield _change("Bills and failed calls that have found no conversation", -others)
    yield ReconciliationLine("Events in sessions", events - verdicts - others)


def _outside_sessions(lake: Lake, intake: IntakeCounts) -> tuple[int, int]:
    """Ratings and outcomes, and all other events."""
    if not lake.exists("sessions"):
        return intake.verdicts, intake.counts["events"] - intake.verdicts
    if (links := stored_links(lake)) is None:  # every event names its session
        return 0, 0
    events = with_sessions(lake.accepted(), links)
    is_verdict = F.col("kind").isin(*VERDICT_KINDS)
    outside = events.join(lake.read("sessions"), "session", "left_anti")
    verdicts, others = outside.agg(F.count_if(is_verdict), F.count_if(~is_verdict)).collect()[0]
    return verdicts, others


def _sessions(counts: Mapping[str, int], board: Board | None) -> Iterator[ReconciliationLine]:
    yield ReconciliationLine("Sessions that those events make", counts["sessions"])
    if "sessions_used" not in counts:
        return
    yield _change("With no model", -counts["sessions_without_model"])
    yield _change("On another track, or of another replay", -counts["sessions_other_track"])
    yield _change("Outside the window", -counts["sessions_outside_window"])
    yield ReconciliationLine("Sessions in the window", counts["sessions_used"])
    if board is None:
        return
    yield _change("Of tasks that some model did not run", board.sessions - counts["sessions_used"])
    ranked = {row.model: row.sessions for row in board.rows if row.slice == ALL and row.rank}
    yield _change("Of models that could not be ranked", sum(ranked.values()) - board.sessions)
    compared = (board.sessions_ranked or 0) if ranked else 0
    unshared = "In a period or stratum that the ranked models do not share"
    yield _change(unshared, compared - sum(ranked.values()))
    yield ReconciliationLine("Sessions ranked", compared)


def _change(label: str, count: int) -> ReconciliationLine:
    return ReconciliationLine(label, count, change=True)
