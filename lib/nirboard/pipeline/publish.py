"""Makes a run visible, whether or not it passed the gate: report, lake, then MLflow."""

import json
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from pyspark.sql import functions as F

from nirboard import __version__
from nirboard.board.build import Draft
from nirboard.lake.report_folders import draft_folder, report_folder, settle_drafts
from nirboard.lake.runs import Run, keep_rules
from nirboard.lake.tables import Lake, frame_of
from nirboard.lake.workspace import Workspace
from nirboard.monitor.watch import announce
from nirboard.pipeline.summary import summarise
from nirboard.privacy import DEMO_KEY
from nirboard.quality.data_docs import write_data_docs
from nirboard.quality.history import write_history
from nirboard.report.charts.pictures import pictures
from nirboard.report.exports import write_exports
from nirboard.report.page import render
from nirboard.report.result import RunResult
from nirboard.report.summary import Planted
from nirboard.spark.arrow import schema_of
from nirboard.stats import Board, Pair, Row
from nirboard.tracking.send import TrackingError, queue, track


def publish(workspace: Workspace, draft: Draft, planted: Planted | None = None) -> RunResult:
    home, lake = workspace.home, workspace.lake
    with workspace.step("Writing the report"):
        settle_drafts(home, draft.intake.runs)
        run = _record(workspace, draft)
        folder = report_folder(home, run)
        result = RunResult(summarise(workspace, run, draft, planted), folder / "index.html")
        _write_report(result, run, draft, draft_folder(home, run))
        if draft.board:
            _store_board(lake, run.run_id, draft.board)
        keep_rules(home, workspace.config)
        queue(workspace, run, draft, result.summary, folder)
        lake.append("runs", frame_of(lake.spark, [run], schema_of(Run)))
        settle_drafts(home, [run])
    # The board is in the lake by now, and stays published whatever happens to the rest.
    warnings = [*result.summary.warnings, *announce(workspace, result.summary, result.report)]
    try:
        write_history(folder.parent, {known.run_id for known in (*draft.intake.runs, run)})
    except OSError as error:
        warnings.append(f"The history of the Data Docs lacks this run: {error.strerror}.")
    try:
        with workspace.step("Logging to MLflow"):
            logged = track(workspace, run, draft, folder)
        result = replace(result, mlflow_run_id=logged)
    except TrackingError as error:
        warnings.append(str(error))
    return replace(result, summary=replace(result.summary, warnings=warnings))


def _record(workspace: Workspace, draft: Draft) -> Run:
    intake, selection, config = draft.intake, draft.selection, workspace.config
    counts = dict(intake.counts)
    if selection:
        counts |= {"unmatched_feedback": intake.verdicts - selection.verdicts, **selection.counts}
    else:
        lake = workspace.lake
        counts["sessions"] = lake.read("sessions").count() if lake.exists("sessions") else 0
    return Run(
        run_id=draft.run_id,
        status="published" if draft.board else "failed",
        started=draft.started,
        finished=datetime.now(UTC),
        version=__version__,
        sources=json.dumps([asdict(read) for read in intake.reads], default=str),
        batch=intake.batch,
        configuration=json.dumps(config.for_the_record()),
        specification=config.signals.digest(),
        seed=config.settings.statistics.seed,
        counts=counts,
        track=selection.track if selection else None,
        window_start=selection.window.start if selection else None,
        window_end=selection.window.end if selection else None,
        verdict=draft.board.verdict if draft.board else None,
        simulated=selection.simulated if selection else _is_the_demos(workspace.lake),
    )


def _is_the_demos(lake: Lake) -> bool:
    """A run that failed the gate has chosen no sessions that could say so."""
    return lake.key_fingerprint() == DEMO_KEY.fingerprint


def _store_board(lake: Lake, run_id: str, board: Board) -> None:
    rows = frame_of(lake.spark, board.rows, schema_of(Row))
    pairs = frame_of(lake.spark, board.pairs, schema_of(Pair))
    lake.append("boards", rows.select(F.lit(run_id).alias("run_id"), "*").coalesce(1))
    lake.append("pairs", pairs.select(F.lit(run_id).alias("run_id"), "*").coalesce(1))


def _write_report(result: RunResult, run: Run, draft: Draft, folder: Path) -> None:
    write_data_docs(draft.gate, folder / "data-docs", run_id=run.run_id, simulated=run.simulated)
    (folder / result.report.name).write_text(render(result.summary), encoding="utf-8")
    write_exports(result.summary, folder)
    for name, picture in pictures(result.summary).items():
        (folder / name).write_bytes(picture)
    for name, content in (
        ("board", result.to_dict()),
        ("configuration", json.loads(run.configuration)),
    ):
        (folder / f"{name}.json").write_text(json.dumps(content, indent=2, allow_nan=False))
