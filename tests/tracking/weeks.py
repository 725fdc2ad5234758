"""Weekly runs whose boards come from the real estimator, and go to MLflow as a job's would."""

from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace
from uuid import uuid4

from nirboard.configuration import Configuration
from nirboard.lake.runs import Run
from nirboard.quality.data_docs import write_data_docs
from nirboard.report.result import RunResult
from nirboard.tracking.send import log_waiting, queue
from tests.quality.gates import END, TORN, covering, gate_on
from tests.report.summaries import sessions_of, summary_of


def log_week(home, number, models, *, days=7, source=()):
    """Log the board of `models`, or without any a refused run. Return its result."""
    end, run_id = END + timedelta(weeks=number), uuid4().hex
    config = Configuration.load(None, window=f"{days}d", source=list(source) or None)
    gate = None if models else gate_on(TORN, batch=number + 1)
    refused = {"board": None, "checks": gate.checks} if gate else {}
    summary = summary_of(sessions_of(models or {"a": (0.5, 40)}), run_id=run_id, **refused)
    summary = replace(summary, sources=list(source), warnings=[f"{s} is late." for s in source])
    coverage = covering(
        start=end - timedelta(days=days),
        end=end,
        batches=[number + 1],
        rejected=0 if models else TORN.rejected,
    )
    run = Run(
        run_id=run_id,
        status="published" if models else "failed",
        started=end + timedelta(hours=6),
        finished=end + timedelta(hours=7),
        version="0",
        sources="[]",
        batch=number + 1,
        configuration="{}",
        specification=config.signals.digest(),
        seed=0,
        counts=summary.counts,
        track="live" if models else None,
        window_start=coverage.start if models else None,
        window_end=end if models else None,
        verdict=summary.board.verdict if models else None,
        simulated=False,
    )
    workspace = SimpleNamespace(home=home, config=config, lake=SimpleNamespace(location="lake"))
    page = home / "reports" / run_id / "index.html"
    if gate:
        faults = [f"{source}: no record could be read." for source in summary.sources]
        folder = page.parent / "data-docs"
        write_data_docs(gate, coverage, folder, run_id=run_id, simulated=False, faults=faults)
    queue(workspace, run, [], RunResult(summary, page), coverage)
    return RunResult(summary, page, log_waiting(workspace, [run_id])[run_id])


def lead_rows(result):
    board = result.board
    return {row.model: row for row in board.rows if (row.metric, row.slice) == (board.lead, "all")}
