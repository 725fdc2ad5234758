"""What monitoring found in one run. None of it is conversation text."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from nirboard.words import printable

if TYPE_CHECKING:
    from nirboard.monitor.incident_file import IncidentFile


@dataclass(frozen=True, kw_only=True)
class Alert:
    """One thing that is wrong, with its figures, its likely causes and sessions to read."""

    rule: str
    incident: str  # the same for as long as the same thing stays wrong
    new: bool  # no earlier run has reported this incident
    title: str
    detail: str  # the figures, with their interval
    causes: list[str] = field(default_factory=list)  # sentences, likeliest first
    sessions: list[str] = field(default_factory=list)  # ids of some to read
    symptoms: list[str] = field(default_factory=list)  # what else fired, in the same traffic
    model: str | None = None  # like the next two: None unless it lies in just one
    scenario: str | None = None
    tool: str | None = None
    since: str | None = None  # when it was first reported, in ISO 8601

    def lines(self) -> list[str]:
        """Return all but the title as lines of text, for a terminal or a chat."""
        read = [f"Sessions to read: {', '.join(self.sessions)}"] if self.sessions else []
        lines = [self.detail, *self.causes, *(f"Also: {s}" for s in self.symptoms), *read]
        return [printable(" ".join(line.split())) for line in lines]  # an id may hold anything


@dataclass(frozen=True, kw_only=True)
class Resolution:
    """The end of an incident. `recovered` is False if it ended without getting better."""

    rule: str
    incident: str
    title: str
    detail: str
    recovered: bool


@dataclass(frozen=True, kw_only=True)
class Monitoring:
    """The alerts and recoveries of one run, and the rules that it could or could not apply."""

    alerts: list[Alert] = field(default_factory=list)
    judged: list[str] = field(default_factory=list)  # the rules that were applied
    unjudged: dict[str, str] = field(default_factory=dict)  # the others, each with the reason
    recoveries: list[Resolution] = field(default_factory=list)
    current: bool = True  # a run about the past sends nothing, and ends no incident
    warnings: list[str] = field(default_factory=list)
    incident_file: IncidentFile | None = field(
        default=None, repr=False
    )  # for the next run, if it has changed
