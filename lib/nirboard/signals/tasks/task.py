"""One row of the `tasks` table."""

from dataclasses import dataclass, field
from typing import Final, Literal

from nirboard.signals.session import Session

#: The signals that show why a task needed rework.
REWORK: Final = ("complaint", "correction", "redirection")

Outcome = Literal["delivered", "failed", "unknown"]


@dataclass(slots=True, kw_only=True)
class Task:
    """A request with its follow-ups, until the person starts on another goal. It holds no text."""

    start: int  # the place of its opening turn among the session's events, from 0
    event: int  # that turn's id
    task_id: str | None = None  # as logged
    started: int | None = None  # microseconds since 1970-01-01 UTC
    model: str | None = None  # the one that did the work
    outcome: Outcome = "unknown"
    outcome_source: str | None = None
    rework: bool = False  # the person objected to its work at least once
    turns: int = 0
    opening_words: int | None = None
    cost: float | None = None
    work: list[str] = field(default_factory=list)  # keyed ids of commits, pushes and pull requests


@dataclass(slots=True, kw_only=True)
class ScoredSession(Session):
    """A row of `sessions`, with its rows of `tasks`."""

    task_rows: list[Task] = field(default_factory=list)
