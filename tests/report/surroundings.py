"""Everything that a summary holds besides its board, filled in for the given models."""

from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta

from nirboard.canary.result import Bound, CanaryResult
from nirboard.monitor.alert import Alert, Monitoring, Resolution
from nirboard.report.causes import Cause
from nirboard.report.summary import PastBoard, ReconciliationLine
from nirboard.review.calibration.accuracy import Accuracy, Change, Rate
from nirboard.stats.comparisons.tracks import OtherTrack

AS_OF = datetime(2026, 9, 27, 22, 41, tzinfo=UTC)
RECOVERY = Resolution(
    rule="complaints",
    incident="complaints-1",
    title="Complaints are back to normal",
    detail="From 9.0% to 4.1%.",
    recovered=True,
)


def surrounded(summary):
    overall = [row for row in summary.board.rows if row.slice == "all"]
    first, *_, last = (row for row in overall if row.metric == "success")
    return replace(
        summary,
        as_of=summary.as_of or AS_OF,
        history=summary.history
        or [PastBoard("earlier", AS_OF - timedelta(weeks=n), overall) for n in (2, 1)],
        causes=[Cause(first.model, "errors", "Bad path", 3, 1, {last.model: 3}, {last.model: 2})],
        reconciliation=[
            ReconciliationLine("Records read", 91_003),
            ReconciliationLine("Could not be read", -3, change=True),
            ReconciliationLine("Further events in the same records", 40, change=True),
            ReconciliationLine("Events", 91_040),
        ],
        other_tracks=[
            OtherTrack(
                track="benchmark",
                board=replace(summary.board, rows=overall),
                disagreements=[f"{last.model} is first on the benchmark, and last live."],
            )
        ],
        canaries=[look(last.model, first.model)],
        monitoring=Monitoring(
            alerts=[alert(last.model)],
            recoveries=[RECOVERY],
            judged=["errors"],
            unjudged={"cost": "No prices."},
        ),
        quality_history="../data-docs/index.html",
        detector_accuracy=calibration(first),
    )


def look(candidate, incumbent):
    return CanaryResult(
        candidate=candidate,
        incumbent=incumbent,
        as_of=AS_OF,
        decision="roll_back",
        reasons=["Success is worse than its margin allows."],
        bounds=[
            Bound(metric="success", difference=-0.08, low=-0.13, high=-0.03, margin=0),
            Bound(metric="shell_error_rate", difference=0.002, low=-0.02, high=0.024, margin=0.01),
        ],
        sessions={candidate: 800, incumbent: 7200},
        more_sessions=None,
    )


def alert(model):
    return Alert(
        rule="errors",
        incident="errors-1",
        new=True,
        title=f"Shell errors rose for {model}",
        detail="From 4.0% to 9.0% (95% interval of the rise 3.1 to 6.9 points).",
        causes=[f"Most of it is in the tool {model}."],
        sessions=[f"session of {model}"],
    )


def calibration(row):
    rate = Rate(0.9, 0.8, 0.95, 60, 55.0)
    rows = [Accuracy("praise", None, rate, None), Accuracy("praise", row.model, rate, rate)]
    return {
        "time": "2026-09-20T10:00:00Z",
        "sample": "20260918",
        "specification": "abc123",
        "simulated": False,
        "accuracy": list(map(asdict, rows)),
        "drift": [asdict(Change("praise", "precision", 0.99, 0.9, -0.2, -0.01, drifted=True))],
        "warnings": [],
    }
