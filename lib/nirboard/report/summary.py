"""All that a report knows about a run. None of it is conversation text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Protocol

from nirboard.events import Rejection
from nirboard.monitor.alert import Monitoring
from nirboard.stats import Board

if TYPE_CHECKING:
    from nirboard.canary.result import CanaryResult
    from nirboard.report.causes import Cause
    from nirboard.stats import Board, Metrics, Row
    from nirboard.stats.comparisons.tracks import OtherTrack

Planted = dict[str, dict[str, float]]


@dataclass(frozen=True)
class ReconciliationLine:
    """A line of the reconciliation: a total, or with `change` what is added to or taken from it.

    Records, events and sessions each have an account. Within one, each total is the one before it
    plus the changes between them, if any. The next opens directly after its last total.
    """

    label: str
    count: int
    change: bool = False


@dataclass(frozen=True)
class PastBoard:
    """The rows, overall and by scenario, of an earlier run with the same track and treatment."""

    run_id: str
    as_of: datetime  # the end of its window, else when it ran
    rows: list[Row]
    has_same_rules: bool = True  # for signals, metrics and the use of labels
    has_same_window: bool = True  # in length


@dataclass(frozen=True)
class RefusedRun:
    """A run since the last board that failed the quality gate."""

    records: int  # in the reads that it judged
    data_docs: str  # a link, relative to the page


class CheckOutcome(Protocol):
    """The result of one data-quality check. A failed `critical` one withholds the board."""

    @property
    def table(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def severity(self) -> str: ...
    @property
    def passed(self) -> bool: ...
    @property
    def observed(self) -> str: ...
    @property
    def is_vacuous(self) -> bool: ...  # it passed only for want of data


@dataclass(frozen=True)
class RunSummary:
    """All that the report, the exports and MLflow say about a run."""

    run_id: str
    finished: datetime
    board: Board | None  # None when the quality gate failed
    metrics: Metrics
    lead: list[str]  # the metrics that open the page
    track: str
    window: str  # in words
    counts: dict[str, int]  # a run that stopped early has only some
    success_sources: dict[str, int]
    rejections: list[Rejection]
    checks: Sequence[CheckOutcome]
    data_docs: str | None  # a link, relative to the page
    lineage: dict[str, str]
    warnings: list[str]
    simulated: bool
    planted: dict[str, dict[str, float]] | None  # the true NIR, by metric and model
    reconciliation: list[ReconciliationLine]  # from the records read to the sessions ranked
    history: list[PastBoard]  # under the same rules, oldest first, one for each `as_of`
    as_of: datetime | None  # the end of the window
    other_tracks: list[OtherTrack]
    canaries: list[CanaryResult]
    monitoring: Monitoring
    quality_history: str | None  # a link to the Data Docs of all runs, relative to the page
    detector_accuracy: dict[str, Any] | None  # the home's latest `calibrate`, as its JSON
    sources: Sequence[str] = ()  # all that the board draws on
    previous: PastBoard | None = None  # under any rules
    refused: Sequence[RefusedRun] = ()
    unread: Mapping[str, int] = field(default_factory=dict)  # of the latest read, by reason
    causes: Sequence[Cause] = ()
    options: Sequence[str] = ()  # the flags that lead a command to this run's lake

    def unmet(self, severity: str) -> list[str]:
        """Word the failed checks of one severity, but for those that the verdict has given."""
        board = self.board
        told = () if board is None else ("design", "boards") if board.shortfall else ("design",)
        return [
            f"Not met: {check.description} Found: {check.observed.rstrip('.')}."
            for check in self.checks
            if check.severity == severity and not check.passed and check.table not in told
        ]

    @property
    def is_preview(self) -> bool:
        """Whether the board was made in memory, with no quality gate and nothing stored."""
        return self.data_docs is None


def lead_metrics(board: Board) -> list[str]:
    """Choose what opens a report: the board's lead, else the scores that need no verdict."""
    if board.lead:
        return [board.lead]
    measured = list(dict.fromkeys(row.metric for row in board.rows if row.status != "no_data"))
    return [name for name in ("reliability", "steerability") if name in measured] or measured[:1]
