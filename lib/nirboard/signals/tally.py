"""Counts one session's events and signals into its row."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from nirboard.events import ASIDE_KINDS, REPLY_KINDS, Event
from nirboard.signals.detector import Moment, Signal
from nirboard.signals.execution import Execution
from nirboard.signals.experience import Experience
from nirboard.signals.session import Session
from nirboard.signals.specification import Limits
from nirboard.signals.usage import Usage, Waits
from nirboard.signals.verdict import Verdicts

_SESSION_FIELDS = ("user_id", "task_id", "scenario", "track", "probability", "format")
_NO_STEP = (*ASIDE_KINDS, "usage")

_description_of = attrgetter(*_SESSION_FIELDS)


class SessionCounter:
    def __init__(self, session: str, limits: Limits) -> None:
        self._row = Session(session=session)
        self._limits = limits
        self._described: dict[str, Any] = {}
        self._last_description: tuple[Any, ...] = ()
        self._models = ModelTracker()
        self._usage = Usage()
        self._waits = Waits()
        self._verdicts = Verdicts()
        self._execution = Execution(self._row)
        self._experience = Experience()
        self._replying = False
        self._tracks: dict[str | None, str] = {}  # by format, as some readers only guess
        self._mixes_tracks = False

    def assume(self, scenario: str | None) -> None:
        """The scenario that stands if the log names none."""
        self._row.scenario = scenario or self._row.scenario

    def add(self, moment: Moment, signals: Sequence[Signal]) -> None:
        event = moment.event
        self._row.events += 1
        self._describe(event)
        self._models.add(event)
        self._waits.add(event)
        self._execution.add(moment)
        if event.has_usage:
            self._usage.add(event)
        if moment.said or moment.turn:
            self._experience.add(moment)
        if signals or event.value is not None:
            self._verdicts.add(event, signals)
            self._count_signals(signals)
        if event.time is not None:
            self._span(event.time, late=event.kind in ASIDE_KINDS)
        if event.kind not in _NO_STEP:
            self._count_step(event)

    def session(self) -> Session:
        row, verdict, cost = self._row, self._verdicts.final(), self._usage.cost
        success = verdict.success if verdict else 0.0
        said: dict[str, Any] = self._experience.columns(row.signal_counts)
        return replace(
            row,
            **self._described,
            **said,
            # Live and shadow events under one id would put a reply that no one saw on a live board.
            model=None if self._mixes_tracks else self._models.credited,
            model_switches=self._models.switches,
            success=success,
            has_verdict=int(verdict is not None),
            verdict_source=verdict.source if verdict else None,
            tokens=self._usage.tokens,
            output_tokens=self._usage.output_tokens,
            has_tokens=int(self._usage.has_tokens),
            cost=cost or 0.0,
            has_cost=int(cost is not None),
            costed_success=0.0 if cost is None else success,
            wait_seconds=self._waits.seconds,
            waits=self._waits.count,
        )

    def _describe(self, event: Event) -> None:
        if event.track:
            self._mixes_tracks |= self._tracks.setdefault(event.format, event.track) != event.track
        description = _description_of(event)
        if description != self._last_description:
            self._last_description = description
            for name, value in zip(_SESSION_FIELDS, description, strict=True):
                if value not in (None, ""):
                    self._described.setdefault(name, value)
        for key, value in event.attributes.items() if event.attributes else ():
            if len(self._row.attributes) < self._limits.attributes:
                self._row.attributes.setdefault(key, value)

    def _span(self, time: int, *, late: bool) -> None:
        """A verdict may come days afterwards, so it dates only a session that has no other time."""
        row = self._row
        if row.started is None or row.ended is None:
            row.started = row.ended = time
        elif time > row.ended and not late:
            row.ended = time
        elif time < row.started and not late:
            row.started = time

    def _count_step(self, event: Event) -> None:
        replying, failed = event.kind in REPLY_KINDS, event.kind == "api_error"
        self._row.model_calls += failed or (replying and not self._replying)
        self._row.api_errors += failed
        self._replying = replying

    def _count_signals(self, signals: Sequence[Signal]) -> None:
        counts = self._row.signal_counts
        for signal in signals:
            counts[signal.name] = counts.get(signal.name, 0) + 1


class ModelTracker:
    """Which model a session counts for, and how often another took over."""

    def __init__(self) -> None:
        self._assigned: str | None = None
        self._first: str | None = None
        self._latest: str | None = None
        self._called: str | None = None
        self._changes = 0

    def add(self, event: Event) -> None:
        self._assigned = self._assigned or event.assigned_model
        if event.model and event.kind in REPLY_KINDS and not event.subagent:
            self._changes += self._latest not in (None, event.model)
            self._first, self._latest = self._first or event.model, event.model
        elif event.kind in ("api_error", "usage") and not event.subagent:
            self._called = self._called or event.model

    @property
    def credited(self) -> str | None:
        return self._assigned or self._first or self._called or None

    @property
    def switches(self) -> int:
        fell_back = self._first not in (None, self.credited)
        return self._changes + fell_back
