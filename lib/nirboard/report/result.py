"""A finished run, as the Python API returns it and `--json` prints it."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from nirboard.errors import GateError
from nirboard.report.changes import what_changed
from nirboard.report.summary import CheckOutcome, RunSummary
from nirboard.stats import Board
from nirboard.stats.board import NO_DECISION


@dataclass(frozen=True)
class RunResult:
    """A finished run: its board, its report, and all that the report says."""

    summary: RunSummary
    report: Path
    mlflow_run_id: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)  # a demo's or a replay's own keys

    @property
    def board(self) -> Board:
        """The board. It raises FailedRunError if the quality gate withheld it."""
        if self.summary.board is None:
            raise FailedRunError(self)
        return self.summary.board

    def checked(self) -> Self:
        """Return this result, or raise FailedRunError if the quality gate withheld its board."""
        _ = self.board
        return self

    def failed(self, severity: str) -> list[CheckOutcome]:
        """List the quality checks of this severity that were not met."""
        return [c for c in self.summary.checks if c.severity == severity and not c.passed]

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with `--json`."""
        summary = self.summary
        failed = [check.description for check in self.failed("critical")]
        nothing: dict[str, Any] = {
            "verdict": None, "lead": None, "reasons": failed, "notes": [], "rows": [], "pairs": [],
            "decision": asdict(NO_DECISION),
        }  # fmt: skip
        return {
            "run_id": summary.run_id,
            "status": "preview"
            if summary.is_preview
            else "published"
            if summary.board
            else "failed",
            "simulated": summary.simulated,
            "report": str(self.report),
            "mlflow_run_id": self.mlflow_run_id,
            "track": summary.track or None,
            "window": summary.window or None,
            "sources": list(summary.sources),
            "counts": summary.counts,
            "success_sources": summary.success_sources,
            "rejections": [asdict(rejection) for rejection in summary.rejections],
            "checks": [vars(check) for check in summary.checks],
            "warnings": summary.warnings,
            "changes": what_changed(summary),
            "causes": [asdict(cause) for cause in summary.causes],
            "planted": summary.planted,
            "reconciliation": [asdict(tally) for tally in summary.reconciliation],
            "alerts": [asdict(alert) for alert in summary.monitoring.alerts],
            "recoveries": [asdict(recovery) for recovery in summary.monitoring.recoveries],
            "rules_judged": summary.monitoring.judged,
            "rules_unjudged": summary.monitoring.unjudged,
            "other_tracks": [asdict(other) for other in summary.other_tracks],
            **(summary.board.to_dict() if summary.board else nothing),
            **self.extra,
        }

    def __repr__(self) -> str:
        return f"<RunResult {self.summary.run_id[:8]}, with its report at {self.report}>"

    def _repr_html_(self) -> str | None:
        board = self.summary.board
        return board._repr_html_() if board else None


class FailedRunError(GateError):
    """A run failed the quality gate. `result` has its checks and its report."""

    def __init__(self, result: RunResult) -> None:
        failed = result.failed("critical")
        super().__init__([f"{c.table}: {c.description} ({c.observed})" for c in failed])
        self.result = result
