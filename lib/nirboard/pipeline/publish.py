"""Makes a run visible, whether or not it passed the gate: report, lake, then MLflow."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from pyspark.sql import functions as F

from nirboard.board.draft import Draft
from nirboard.bundled import release
from nirboard.home import InHome, write_whole
from nirboard.lake.reads import Read
from nirboard.lake.report_folders import draft_folder, report_folder, settle_drafts
from nirboard.lake.runs import Run, keep_rules
from nirboard.lake.tables import Lake, frame_of
from nirboard.lake.workspace import Workspace
from nirboard.monitor.settings import AlertSettings
from nirboard.monitor.watch import announce, watch
from nirboard.pipeline.coverage import coverage_of
from nirboard.pipeline.summary import summarise
from nirboard.privacy import DEMO_KEY
from nirboard.quality.coverage import Coverage
from nirboard.quality.data_docs import write_data_docs
from nirboard.quality.history import write_history
from nirboard.report.charts.pictures import pictures
from nirboard.report.exports import write_exports
from nirboard.report.page import render
from nirboard.report.prometheus import exposition
from nirboard.report.result import RunResult
from nirboard.report.summary import Planted
from nirboard.spark.arrow import schema_of
from nirboard.stats import Board, Pair, Row
from nirboard.tracking.send import TrackingError, log_waiting, queue
from nirboard.words import plural


def publish(
    workspace: Workspace,
    draft: Draft,
    alerts: AlertSettings,
    planted: Planted | None = None,
    show: Callable[[RunResult], None] | None = None,
) -> RunResult:
    """Write a run's report and its rows in the lake, then tell the webhook and MLflow.

    `show` gets the result as soon as it is published, as MLflow takes seconds more.
    """
    home, lake = workspace.home, workspace.lake
    with workspace.step("Writing the report"):
        settle_drafts(home, draft.intake.runs)
        run = _record(workspace, draft)
        page = report_folder(home, run) / "index.html"
        # A run that failed the gate has chosen no track.
        track = run.track or workspace.config.settings.board.track or "live"
        summary = summarise(workspace, run, draft, watch(workspace, draft, track, alerts), planted)
        coverage = coverage_of(workspace, draft, run)
        result = RunResult(replace(summary, window=summary.window or coverage.period), page)
        _write_data_docs(workspace, run, draft, coverage)
        _write_report(result, run, draft_folder(home, run))
        if draft.board:
            _store_board(lake, run.run_id, draft.board)
        keep_rules(home, workspace.config)
        queue(workspace, run, draft.intake.reads, result, coverage)
        lake.append("runs", frame_of(lake.spark, [run], schema_of(Run)))
        settle_drafts(home, [run])
    # The board is in the lake by now, and stays published whatever happens to the rest.
    result = _warned(result, *raise_alerts(workspace, result, track, alerts))
    try:
        write_history(home / InHome.REPORTS, {one.run_id for one in (*draft.intake.runs, run)})
    except OSError as error:
        result = _warned(result, f"The history of the Data Docs lacks this run: {error.strerror}.")
    if show:
        show(result)
    return _tracked(workspace, result)


def _tracked(workspace: Workspace, result: RunResult) -> RunResult:
    """Log the run to MLflow, after any that still wait. If that fails, it costs a warning."""
    run_id = result.summary.run_id
    try:
        with workspace.step("Logging to MLflow"):
            logged = log_waiting(workspace, recorded=[run_id])
    except TrackingError as error:
        return _warned(result, str(error))
    if earlier := len(logged) - 1:
        workspace.progress.note(f"Also logged {plural(earlier, 'earlier run')}")
    return replace(result, mlflow_run_id=logged[run_id])


def _warned(result: RunResult, *warnings: str) -> RunResult:
    summary = result.summary
    return replace(result, summary=replace(summary, warnings=[*summary.warnings, *warnings]))


def raise_alerts(
    workspace: Workspace, result: RunResult, track: str, alerts: AlertSettings
) -> list[str]:
    """Tell the webhook of a run's alerts, and write Prometheus's files. Returns any warnings."""
    summary, treatment = result.summary, workspace.config.settings.board.treatment
    run = {"run_id": summary.run_id, "track": track, "simulated": summary.simulated}
    told = run | {"report": str(result.report)}
    warnings = announce(workspace.home, summary.monitoring, told, alerts.webhook)
    folder = (alerts.prometheus.folder or workspace.home / InHome.METRICS).expanduser()
    name = quote(track if treatment == "model" else f"{track}-{treatment}", safe="")
    stable = [folder / f"nirboard-{name}.prom"] if summary.monitoring.current else []
    text = exposition(summary, {"track": track, "treatment": treatment})
    for path in (result.report.with_name("metrics.prom"), *stable):
        try:
            write_whole(path, text)
        except OSError as error:
            warnings.append(f"{path} could not be written: {error.strerror}.")
    return warnings


def _record(workspace: Workspace, draft: Draft) -> Run:
    intake, selection, config = draft.intake, draft.selection, workspace.config
    counts = dict(intake.counts)
    if selection:
        counts |= {"unmatched_feedback": intake.verdicts - selection.verdicts, **selection.counts}
        if config.settings.board.sources:
            counts |= _of_all_sources(workspace.lake, intake.verdicts, counts["sessions"])
    else:
        lake = workspace.lake
        counts["sessions"] = lake.read("sessions").count() if lake.exists("sessions") else 0
    return Run(
        run_id=draft.run_id,
        status="published" if draft.board else "failed",
        started=draft.started,
        finished=datetime.now(UTC),
        version=release(),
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
        simulated=selection.simulated if selection else _is_simulated(workspace.lake, intake.reads),
    )


def _of_all_sources(lake: Lake, verdicts: int, chosen: int) -> dict[str, int]:
    """A board of some sources has counted only their sessions."""
    totals = F.count("*"), F.sum("verdict_events")
    sessions, matched = lake.read("sessions").agg(*totals).collect()[0]
    return {
        "sessions": sessions,
        "sessions_other_source": sessions - chosen,
        "unmatched_feedback": verdicts - matched,
    }


def _is_simulated(lake: Lake, reads: Sequence[Read]) -> bool:
    """A run that failed the gate has chosen no sessions that could say so."""
    is_the_demos = lake.key_fingerprint() == DEMO_KEY.fingerprint
    return is_the_demos or any(read.census.is_simulated for read in reads)


def _store_board(lake: Lake, run_id: str, board: Board) -> None:
    rows = frame_of(lake.spark, board.rows, schema_of(Row))
    pairs = frame_of(lake.spark, board.pairs, schema_of(Pair))
    lake.append("boards", rows.select(F.lit(run_id).alias("run_id"), "*").coalesce(1))
    lake.append("pairs", pairs.select(F.lit(run_id).alias("run_id"), "*").coalesce(1))


def _write_data_docs(workspace: Workspace, run: Run, draft: Draft, coverage: Coverage) -> None:
    most_lost = workspace.config.settings.quality.max_rejected_share
    faults = [
        f"{read.source}: {fault}"
        for read, census in zip(draft.intake.reads, draft.intake.tallies, strict=True)
        for fault in census.faults(most_lost)
    ]
    folder = draft_folder(workspace.home, run) / "data-docs"
    write_data_docs(
        draft.gate, coverage, folder, run_id=run.run_id, simulated=run.simulated, faults=faults
    )


def _write_report(result: RunResult, run: Run, folder: Path) -> None:
    (folder / result.report.name).write_text(render(result.summary), encoding="utf-8")
    write_exports(result.summary, folder)
    for name, picture in pictures(result.summary).items():
        (folder / name).write_bytes(picture)
    for name, content in (
        ("board", result.to_dict()),
        ("configuration", json.loads(run.configuration)),
    ):
        (folder / f"{name}.json").write_text(json.dumps(content, indent=2, allow_nan=False))
