"""Gathers all that the report, the exports and MLflow say about a run."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import fields
from datetime import timedelta
from itertools import islice, takewhile
from pathlib import Path

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.board.draft import Draft
from nirboard.board.other_tracks import other_tracks
from nirboard.canary.decisions import latest_looks
from nirboard.events import VERDICT_KINDS
from nirboard.ingest.counts import IntakeCounts
from nirboard.lake.report_folders import report_folder
from nirboard.lake.runs import Run
from nirboard.lake.sessions import linked_events
from nirboard.lake.tables import Lake, field_of
from nirboard.lake.workspace import Workspace
from nirboard.monitor.alert import Monitoring
from nirboard.quality.history import HISTORY_LINK
from nirboard.report.causes import ERRORS, SignalGroup, commonest_causes
from nirboard.report.changes import SCENARIO
from nirboard.report.reconciliation import reconcile
from nirboard.report.summary import PastBoard, Planted, RefusedRun, RunSummary, lead_metrics
from nirboard.review.calibration.record import latest_record
from nirboard.signals.tasks.task import REWORK
from nirboard.stats import Row
from nirboard.stats.board import ALL

_MOST_BOARDS = 26


def summarise(
    workspace: Workspace, run: Run, draft: Draft, monitoring: Monitoring, planted: Planted | None
) -> RunSummary:
    """Gather all that the report, the exports and MLflow say about a run."""
    selection, board, intake = draft.selection, draft.board, draft.intake
    outside = _outside_sessions(workspace.lake, intake)
    past = past_boards(workspace.lake, run, intake.runs)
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
        refused=_refused(workspace.home, intake.runs),
        unread=sum((read.census.rejections for read in intake.reads), Counter()),
        causes=commonest_causes(_signals(workspace.lake, selection.sessions.frame, board.treatment))
        if selection and board
        else [],
        options=_options(workspace),
        reconciliation=reconcile(intake.latest, run.counts, outside, board),
        history=[one for one in past if one.has_same_rules],
        previous=past[-1] if past else None,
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


def _refused(home: Path, runs: Sequence[Run]) -> list[RefusedRun]:
    """The last few runs that failed the gate since a board was published."""
    failed = takewhile(lambda run: run.status == "failed", reversed(runs))
    return [
        RefusedRun(
            records=sum(read["records"] for read in json.loads(run.sources)),
            data_docs=f"../{report_folder(home, run).name}/data-docs/index.html",
        )
        for run in islice(failed, 5)
    ]


def _options(workspace: Workspace) -> list[str]:
    files = workspace.config.files
    config = files.folder or files.main
    return ["--home", str(workspace.home), *(["--config", str(config.resolve())] if config else [])]


def _signals(lake: Lake, sessions: DataFrame, treatment: str) -> list[SignalGroup]:
    """Count the chosen sessions' signals, but for those of a sub-agent's or a later model."""
    own = sessions.select(
        "session",
        F.col("model").alias("credited"),
        field_of(treatment).alias("treatment"),
        field_of("attributes.repository").alias("repository"),
    )
    signals = lake.read("signals").where(F.col("name").isin(*REWORK, *ERRORS))
    if "tool" not in signals.columns:  # the first release scored them
        signals = signals.withColumn("tool", F.lit(None).cast("string"))
    groups = (
        signals.join(own, "session")
        .where(F.col("model").isNull() | (F.col("model") == F.col("credited")))
        .groupBy("treatment", "name", "rule", "cause", "tool", "repository")
        .count()
    )
    return [SignalGroup(*row) for row in groups.collect()]


def past_boards(lake: Lake, run: Run, earlier: Sequence[Run]) -> list[PastBoard]:
    """Find the earlier boards of the same sessions' kind, oldest first.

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
    rows = _rows(lake, [other.run_id for other in chosen])
    return [
        PastBoard(
            other.run_id,
            other.as_of,
            rows[other.run_id],
            has_same_rules=_rules(other) == _rules(run),
            has_same_window=_length(other) == _length(run) is not None,
        )
        for other in chosen
    ]


def _subject(run: Run) -> tuple[object, ...]:
    """Boards that differ in any of these are about different things."""
    board = json.loads(run.configuration)["board"]
    chosen = [board.get(name) or None for name in ("treatment", "replay", "sources")]
    return run.track, run.simulated, chosen


def _rules(run: Run) -> tuple[object, ...]:
    return run.specification, json.loads(run.configuration)["metrics"], run.is_corrected


def _length(run: Run) -> timedelta | None:
    return run.as_of - run.window_start if run.window_start else None


def _rows(lake: Lake, run_ids: list[str]) -> dict[str, list[Row]]:
    """Read each run's overall rows, and the latest run's rows by scenario too."""
    by_scenario = (F.col("run_id") == run_ids[-1]) & F.col("slice").startswith(SCENARIO)
    is_wanted = F.col("run_id").isin(run_ids) & ((F.col("slice") == ALL) | by_scenario)
    names = {field.name for field in fields(Row)}
    rows = defaultdict(list)
    for row in lake.read("boards").where(is_wanted).toArrow().to_pylist():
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
