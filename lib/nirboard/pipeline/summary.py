"""Gathers all that the report, the exports and MLflow say about a run."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from itertools import islice, takewhile
from pathlib import Path

from pyspark.sql import functions as F

from nirboard.board.build import Draft
from nirboard.board.other_tracks import other_tracks
from nirboard.canary.decisions import latest_looks
from nirboard.lake.report_folders import report_folder
from nirboard.lake.runs import Run
from nirboard.lake.tables import Lake
from nirboard.lake.workspace import Workspace
from nirboard.monitor.watch import watch
from nirboard.quality.history import HISTORY_LINK
from nirboard.report.reconciliation import reconcile
from nirboard.report.summary import PastBoard, Planted, RunSummary, lead_metrics
from nirboard.review.calibration.record import latest_record
from nirboard.stats import Row
from nirboard.stats.board import ALL

_MOST_BOARDS = 26


def summarise(workspace: Workspace, run: Run, draft: Draft, planted: Planted | None) -> RunSummary:
    selection = draft.selection
    sources = [
        read.source + ("" if read.version is None else f" (version {read.version})")
        for read in draft.intake.reads
    ]
    return RunSummary(
        run_id=run.run_id,
        finished=run.finished,
        board=draft.board,
        metrics=draft.metrics,
        lead=lead_metrics(draft.board) if draft.board else [],
        track=run.track or "",
        window=str(selection.window) if selection else "",
        counts=run.counts,
        success_sources=selection.success_sources if selection else {},
        rejections=draft.intake.rejections,
        checks=draft.gate.checks,
        data_docs="data-docs/index.html",
        lineage={
            "Sources last read": "; ".join(sources),
            "Events batch": str(run.batch),
            "Signal specification": run.specification,
            "Seed": str(run.seed),
            "nirboard": run.version,
        },
        warnings=[*(selection.warnings if selection else []), *draft.intake.warnings],
        simulated=run.simulated,
        planted=planted,
        as_of=run.window_end,
        quality_history=HISTORY_LINK,
        failed_before=_failed_before(workspace.home, draft.intake.runs),
        reconciliation=reconcile(workspace.lake, draft.intake, run.counts, draft.board),
        history=past_boards(workspace.lake, run, draft.intake.runs),
        other_tracks=other_tracks(workspace, draft),
        canaries=latest_looks(workspace),
        monitoring=watch(workspace, draft),
        detector_accuracy=latest_record(workspace.home),
    )


def _failed_before(home: Path, runs: Sequence[Run]) -> list[str]:
    """Links to the Data Docs of the last few runs that failed since a board was published."""
    failed = takewhile(lambda run: run.status == "failed", reversed(runs))
    return [f"../{report_folder(home, run).name}/data-docs/index.html" for run in islice(failed, 5)]


def past_boards(lake: Lake, run: Run, earlier: Sequence[Run]) -> list[PastBoard]:
    """Oldest first. Of several that end on one day, the last to be published stands."""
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
    board = [recorded["board"].get(name) for name in ("treatment", "replay")]
    return run.specification, run.track, run.simulated, board, recorded["metrics"]


def _overall_rows(lake: Lake, run_ids: list[str]) -> dict[str, list[Row]]:
    stored = lake.read("boards").where(F.col("run_id").isin(run_ids) & (F.col("slice") == ALL))
    names = {field.name for field in fields(Row)}
    rows = defaultdict(list)
    for row in stored.toArrow().to_pylist():
        rows[row["run_id"]].append(Row(**{name: row[name] for name in names & row.keys()}))
    return rows
