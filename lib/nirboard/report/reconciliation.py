"""From the records read to the sessions ranked, with a line for every one that is dropped."""

from collections.abc import Iterator, Mapping

from nirboard.ingest.groups import RecordCounts
from nirboard.report.summary import ReconciliationLine
from nirboard.stats import Board
from nirboard.stats.board import ALL


def reconcile(
    latest: RecordCounts, counts: Mapping[str, int], outside: tuple[int, int], board: Board | None
) -> list[ReconciliationLine]:
    """Draw up three accounts: of records, of events and of sessions. A change of 0 is left out.

    `outside` counts the events that are in no session: ratings and outcomes, then all others.
    """
    lines = [*_records(latest, counts), *_events(counts, outside), *_sessions(counts, board)]
    return [line for line in lines if line.count or not line.change]


def _records(latest: RecordCounts, counts: Mapping[str, int]) -> Iterator[ReconciliationLine]:
    read, rejected, ignored, added, held = latest
    stored = counts["records"] - counts["rejected"]
    yield ReconciliationLine("Records in the latest read", read)
    yield _change("Unreadable", -rejected)
    yield _change("With no event in them", -ignored)
    yield _change("Held back by the quality gate", -held)
    yield _change(
        "Stored already, repeated, or of someone forgotten",
        added - (read - rejected - ignored - held),
    )
    yield _change("Stored by earlier reads", stored - added)
    yield ReconciliationLine("Readable records in the lake", stored)


def _events(counts: Mapping[str, int], outside: tuple[int, int]) -> Iterator[ReconciliationLine]:
    events = counts["events"]
    verdicts, others = outside
    yield ReconciliationLine("Events in those records", events)
    yield _change("Ratings and outcomes that have found no session", -verdicts)
    yield _change("Bills and failed calls that have found no conversation", -others)
    yield ReconciliationLine("Events in sessions", events - verdicts - others)


def _sessions(counts: Mapping[str, int], board: Board | None) -> Iterator[ReconciliationLine]:
    yield ReconciliationLine("Sessions that those events make", counts["sessions"])
    if "sessions_used" not in counts:
        return
    yield _change("Of other sources", -counts.get("sessions_other_source", 0))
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
