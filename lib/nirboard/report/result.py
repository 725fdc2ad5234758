"""A finished run, as the Python API returns it and `--json` prints it."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from nirboard.report.summary import CheckOutcome, RunSummary


@dataclass(frozen=True)
class RunResult:
    """A finished run. `summary.board` is None if the quality gate failed."""

    summary: RunSummary
    report: Path
    mlflow_run_id: str | None = None

    def failed(self, severity: str) -> list[CheckOutcome]:
        return [c for c in self.summary.checks if c.severity == severity and not c.passed]

    def to_dict(self) -> dict[str, Any]:
        summary = self.summary
        failed = [check.description for check in self.failed("critical")]
        nothing = {"verdict": None, "reasons": failed, "notes": [], "rows": [], "pairs": []}
        return {
            "run_id": summary.run_id,
            "status": "published" if summary.board else "failed",
            "simulated": summary.simulated,
            "report": str(self.report),
            "mlflow_run_id": self.mlflow_run_id,
            "track": summary.track or None,
            "window": summary.window or None,
            "counts": summary.counts,
            "success_sources": summary.success_sources,
            "rejections": [asdict(rejection) for rejection in summary.rejections],
            "checks": [vars(check) for check in summary.checks],
            "warnings": summary.warnings,
            "planted": summary.planted,
            "reconciliation": [asdict(tally) for tally in summary.reconciliation],
            "alerts": [asdict(alert) for alert in summary.monitoring.alerts],
            "recoveries": [asdict(recovery) for recovery in summary.monitoring.recoveries],
            "rules_judged": summary.monitoring.judged,
            "rules_unjudged": summary.monitoring.unjudged,
            "other_tracks": [asdict(other) for other in summary.other_tracks],
            **(summary.board.to_dict() if summary.board else nothing),
        }
