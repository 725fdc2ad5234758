"""Describes a run in MLflow's terms, and sends it as soon as the store will take it."""

import re
from collections.abc import Collection, Sequence

from nirboard.errors import NirboardError
from nirboard.lake.reads import Read
from nirboard.lake.report_folders import settle_drafts
from nirboard.lake.runs import Run, load_runs
from nirboard.lake.workspace import Workspace
from nirboard.privacy import Redactor
from nirboard.quality.coverage import Coverage
from nirboard.report.result import RunResult
from nirboard.report.summary import RunSummary
from nirboard.tracking.description import describe_run, name_run
from nirboard.tracking.outbox import Outbox
from nirboard.tracking.record import RUN_ID, Input, TrackedRun, digest_of
from nirboard.tracking.standings import DECISION, standing_metrics, standing_params
from nirboard.tracking.store import Store
from nirboard.words import plural


class TrackingError(NirboardError):
    """The tracking store is down, or refused the run."""


def queue(
    workspace: Workspace, run: Run, reads: Sequence[Read], result: RunResult, coverage: Coverage
) -> None:
    """Put a run in MLflow's outbox. Do so before its `runs` row, so that none can be missed."""
    redact, summary = Redactor(workspace.config.redaction).redact, result.summary
    tracked = TrackedRun(
        name=name_run(run, coverage),
        description=describe_run(summary, coverage),
        published=run.status == "published",
        started=run.started,
        finished=run.finished,
        params={name: redact(value) for name, value in _params(workspace, run).items()},
        tags=_tags(run, summary, coverage),
        counts=_counts(summary, coverage),
        findings=_findings(summary),
        inputs=_inputs(reads, run.batch, redact(workspace.lake.location)),
        rows=summary.board.rows if summary.board else [],
        artifacts=result.report.parent,
    )
    Outbox(workspace.home).put(tracked)


def log_waiting(workspace: Workspace, recorded: Collection[str] = ()) -> dict[str, str]:
    """Log the runs in the outbox, oldest first, until one fails. Returns MLflow's id for each.

    `recorded` are known to have a `runs` row. A run that has none was killed, and is dropped.
    """
    from nirboard.tracking.log import log_run  # only now, as MLflow takes seconds to import

    outbox, logged = Outbox(workspace.home), {}
    store = Store.of(workspace.config.settings.mlflow, workspace.home)
    if outbox.waiting().keys() - recorded:
        runs = load_runs(workspace.lake)
        settle_drafts(workspace.home, runs)
        recorded = {run.run_id for run in runs}
    for run_id, file in outbox.waiting().items():
        if run_id in recorded:
            try:
                logged[run_id] = log_run(store, outbox.read(file))
            except Exception as error:  # noqa: BLE001 - from a database, HTTP client or bucket
                raise _still_waiting(workspace, store, error) from None
        file.unlink()
    return logged


def _still_waiting(workspace: Workspace, store: Store, error: Exception) -> TrackingError:
    outbox, words = Outbox(workspace.home), " ".join(str(error).split())
    cause = Redactor(workspace.config.redaction).redact(words.replace(store.uri, store.address))
    waiting = len(outbox.waiting())
    return TrackingError(
        f"{plural(waiting, 'run')} {'is' if waiting == 1 else 'are'} not in MLflow at "
        f"{store.address} yet. The next run, or `nirboard track` with this --config, logs what "
        f"waits in {outbox.folder}. The cause: {cause[:300]}"
    )


def _findings(summary: RunSummary) -> dict[str, str]:
    if summary.board:
        return standing_params(summary.board)
    return {DECISION: " ".join(["Refused.", *summary.unmet("critical")])}


def _tags(run: Run, summary: RunSummary, coverage: Coverage) -> dict[str, str]:
    board = summary.board
    rules = sorted({alert.rule for alert in summary.monitoring.alerts})
    return {
        RUN_ID: run.run_id,
        "date": coverage.date,
        **({"period_end": coverage.end.isoformat()} if coverage.end else {}),
        "lead": (board and board.lead) or "none",
        "winner": (board and board.decision.winner) or "none",
        "verdict": run.verdict or "none",
        "simulated": str(run.simulated).lower(),
        "gate": "passed" if summary.board else "failed",
        "alerts": ", ".join(rules) or "none",
    }


def _counts(summary: RunSummary, coverage: Coverage) -> dict[str, float]:
    """A rule that could not be judged has no count, rather than a reassuring 0."""
    alerts = summary.monitoring.alerts
    fired = [alert.rule for alert in alerts]
    by_rule = {
        "alerts." + re.sub(r"[^\w-]", "_", rule): fired.count(rule)
        for rule in (*summary.monitoring.judged, *fired)
    }
    return {
        **(standing_metrics(summary.board) if summary.board else {}),
        **summary.counts,
        "latest_read.records": coverage.records,
        "latest_read.rejected": coverage.rejected,
        "checks_failed": sum(not check.passed for check in summary.checks),
        "alerts": len(alerts),
        "alerts_new": sum(alert.new for alert in alerts),
        **by_rule,
    }


def _params(workspace: Workspace, run: Run) -> dict[str, str]:
    settings = workspace.config.settings
    chosen = sorted(settings.board.sources)
    params = {
        "track": run.track,
        "window": settings.board.window,
        "window_start": run.window_start and run.window_start.isoformat(),
        "window_end": run.window_end and run.window_end.isoformat(),
        "replay": settings.board.replay,
        "sources_digest": digest_of(chosen) if chosen else None,
        "design": settings.board.design,
        "treatment": settings.board.treatment,
        "strata": ", ".join(settings.board.strata) or None,
        "reference": ", ".join(settings.comparisons.reference) or None,
        "seed": run.seed,
        "replicates": settings.statistics.replicates,
        "half_life_days": settings.statistics.half_life_days,
        "batch": run.batch,
        "specification": run.specification,
        "metrics_digest": workspace.config.metrics.digest(),
        "corrected_by": "labels" if run.is_corrected else None,
        "redaction_digest": workspace.config.redaction.digest(),
        "nirboard_version": run.version,
    }
    return {name: str(value) for name, value in params.items() if value is not None}


def _inputs(reads: Sequence[Read], batch: int, lake_name: str) -> list[Input]:
    raw = [Input(read.source, "raw", read.version) for read in reads]
    return [*raw, Input(f"{lake_name}/events", "events", batch)]
