"""Gathers all that the report, the exports and MLflow say about a run."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from itertools import islice, takewhile
from pathlib import Path

from pyspark.sql import functions as F

from nirboard.board.draft import Draft
from nirboard.board.other_tracks import other_tracks
from nirboard.canary.decisions import latest_looks
from nirboard.events import VERDICT_KINDS
from nirboard.ingest.counts import IntakeCounts
from nirboard.lake.report_folders import report_folder
from nirboard.lake.runs import Run
from nirboard.lake.sessions import linked_events
from nirboard.lake.tables import Lake
from nirboard.lake.workspace import Workspace
from nirboard.monitor.alert import Monitoring
from nirboard.quality.history import HISTORY_LINK
from nirboard.report.reconciliation import reconcile
from nirboard.report.summary import PastBoard, Planted, RunSummary, lead_metrics
from nirboard.review.calibration.record import latest_record
from nirboard.stats import Row
from nirboard.stats.board import ALL

_MOST_BOARDS = 26


def summarise(
    workspace: Workspace, run: Run, draft: Draft, monitoring: Monitoring, planted: Planted | None
) -> RunSummary:
    """Gather all that the report, the exports and MLflow say about a run."""
    selection, board, intake = draft.selection, draft.board, draft.intake
    outside = _outside_sessions(workspace.lake, intake)
    sources = [
        read.source + ("" if read.version is None else f" (version {read.version})")
        for read in intake.reads
    ]
    return RunSummary(
        run_id=run.run_id,
        finished=run.finished,
        board=board,
        metrics=draft.metrics,
        lead=lead_metrics(board) if board else [],
        track=run.track or "",
        window=str(selection.window) if selection else "",
        counts=run.counts,
        success_sources=selection.success_sources if selection else {},
        rejections=intake.rejections,
        checks=draft.gate.checks,
        data_docs="data-docs/index.html",
        lineage={
            "Sources": "; ".join(intake.sources),
            "Sources last read": "; ".join(sources),
            "Events batch": str(run.batch),
            "Signal specification": run.specification,
            "Seed": str(run.seed),
            "nirboard": run.version,
        },
        warnings=[*(selection.warnings if selection else []), *_doubts(workspace, intake)],
        sources=intake.sources,
        simulated=run.simulated,
        planted=planted,
        as_of=run.window_end,
        quality_history=HISTORY_LINK,
        failed_before=_failed_before(workspace.home, intake.runs),
        reconciliation=reconcile(intake.latest, run.counts, outside, board),
        history=past_boards(workspace.lake, run, intake.runs),
        other_tracks=other_tracks(
            selection, board, workspace.config, draft.as_of, workspace.progress
        )
        if selection and board
        else [],
        canaries=latest_looks(workspace),
        monitoring=monitoring,
        detector_accuracy=latest_record(workspace.home),
    )


def _doubts(workspace: Workspace, intake: IntakeCounts) -> list[str]:
    most_lost = workspace.config.settings.quality.max_rejected_share
    latest = [line for one in intake.tallies for line in (*one.faults(most_lost), *one.remarks())]
    return [*latest, *intake.warnings]


def _failed_before(home: Path, runs: Sequence[Run]) -> list[str]:
    """Links to the Data Docs of the last few runs that failed since a board was published."""
    failed = takewhile(lambda run: run.status == "failed", reversed(runs))
    return [f"../{report_folder(home, run).name}/data-docs/index.html" for run in islice(failed, 5)]


def past_boards(lake: Lake, run: Run, earlier: Sequence[Run]) -> list[PastBoard]:
    """Find the earlier boards that measure the same thing, oldest first.

    Of several that end on one day, the last to be published stands.
    """
    if run.status != "published":
        return []
    subject = _subject(run)
    alike = [
        other
        for other in earlier
        if other.status == "published"
        and _subject(other) == subject
        and other.as_of.date() < run.as_of.date()
    ]
    by_day = {other.as_of.date(): other for other in alike}
    chosen = [by_day[day] for day in sorted(by_day)[-_MOST_BOARDS:]]
    if not chosen:
        return []
    rows = _overall_rows(lake, [other.run_id for other in chosen])
    return [PastBoard(other.run_id, other.as_of, rows[other.run_id]) for other in chosen]


def _subject(run: Run) -> tuple[object, ...]:
    """Boards that differ in any of these measure different things."""
    recorded = json.loads(run.configuration)
    board = [recorded["board"].get(name) or None for name in ("treatment", "replay", "sources")]
    return run.specification, run.track, run.simulated, board, recorded["metrics"]


def _overall_rows(lake: Lake, run_ids: list[str]) -> dict[str, list[Row]]:
    stored = lake.read("boards").where(F.col("run_id").isin(run_ids) & (F.col("slice") == ALL))
    names = {field.name for field in fields(Row)}
    rows = defaultdict(list)
    for row in stored.toArrow().to_pylist():
        rows[row["run_id"]].append(Row(**{name: row[name] for name in names & row.keys()}))
    return rows


def _outside_sessions(lake: Lake, intake: IntakeCounts) -> tuple[int, int]:
    """Count the events that are in no session: ratings and outcomes, then all others."""
    if not lake.exists("sessions"):
        return intake.verdicts, intake.counts["events"] - intake.verdicts
    if not lake.exists("links"):  # every event names its session
        return 0, 0
    events = linked_events(lake)
    is_verdict = F.col("kind").isin(*VERDICT_KINDS)
    outside = events.join(lake.read("sessions"), "session", "left_anti")
    verdicts, others = outside.agg(F.count_if(is_verdict), F.count_if(~is_verdict)).collect()[0]
    return verdicts, others
