"""Counts one session's events and signals into its row."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from nirboard.events import ASIDE_KINDS, REPLAY, REPLY_KINDS, Event
from nirboard.signals.detector import Moment, Signal
from nirboard.signals.execution import Execution
from nirboard.signals.experience import Experience
from nirboard.signals.session import Session
from nirboard.signals.specification import Limits
from nirboard.signals.tasks.attendance import attend
from nirboard.signals.tasks.task import ScoredSession, Task
from nirboard.signals.tasks.work import STATUSES
from nirboard.signals.usage import Usage, Waits
from nirboard.signals.verdict import Verdicts

_SESSION_FIELDS = ("user_id", "task_id", "scenario", "track", "probability", "format")
_NO_STEP = (*ASIDE_KINDS, "usage")

_description_of = attrgetter(*_SESSION_FIELDS)


class SessionCounter:
    def __init__(self, session: str, limits: Limits) -> None:
        self._row = ScoredSession(session=session)
        self._limits = limits
        self._calls: dict[tuple[str | None, bool, bool], int] = defaultdict(int)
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
        call = moment.call or event
        is_own = self._models.made(call.model, by_subagent=bool(call.subagent))
        self._execution.add(moment, is_own=is_own)
        if moment.said and not self._experience.turns:
            self._row.opening = event.shape
        if moment.turn or event.kind == "feedback" or "interrupt" in moment.found:
            self._row.answered = 1
        if event.has_usage:
            self._usage.add(event)
        if moment.said or moment.turn:
            self._experience.add(moment)
        if signals or moment.said or event.value is not None:
            self._verdicts.add(event, signals)
            self._count_signals(signals)
        if event.time is not None:
            self._span(event.time, late=event.kind in ASIDE_KINDS)
        if event.kind not in _NO_STEP:
            self._count_step(event)

    @property
    def cost(self) -> float | None:
        """The session's cost, if the log states the whole of it."""
        return self._usage.cost

    def session(self, tasks: Sequence[Task], cost: float | None) -> ScoredSession:
        """Complete the session's row, as it is when no other session is known."""
        row = self._row
        said = self._experience.columns(row.signal_counts)
        for column, value in (self._described | said).items():
            setattr(row, column, value)
        # Live and shadow events under one id would put a reply that no one saw on a live board.
        row.model = None if self._mixes_tracks else self._models.credited
        row.model_switches = self._models.switches
        self._count_usage(row, cost)
        is_live = row.track == "live"  # on another track, whoever answers is a program
        row.headless = int(not is_live or row.attributes.get("launcher") == "headless")
        row.answered *= is_live
        self._count_calls(row)
        self._count_verdicts(row)
        self._count_tasks(row, tasks)
        attend(row)
        return row

    def _count_usage(self, row: Session, cost: float | None) -> None:
        row.tokens, row.output_tokens = self._usage.tokens, self._usage.output_tokens
        row.has_tokens = int(self._usage.has_tokens)
        row.cost, row.has_cost = cost or 0.0, int(cost is not None)
        row.wait_seconds, row.waits = self._waits.seconds, self._waits.count

    def _count_verdicts(self, row: Session) -> None:
        if final := self._verdicts.final():
            row.confirmed, row.has_any_verdict, row.verdict_source = final.success, 1, final.source
        if logged := self._verdicts.logged():
            row.success, row.has_verdict = logged.success, 1
        if (last := self._verdicts.last_logged_at) is not None and row.started is not None:
            row.verdict_delay = max(last - row.started, 0) / 1e6
        is_trial = row.track == "benchmark" or (row.track != "live" and REPLAY in row.attributes)
        row.has_grade = int(bool(logged) or is_trial)
        row.graded_cost = row.cost * row.has_grade
        row.graded_success = row.success * row.has_cost
        row.costed_success = row.confirmed * row.has_cost

    def _count_tasks(self, row: ScoredSession, tasks: Sequence[Task]) -> None:
        own = [task for task in tasks if task.model is None or self._models.answers_for(task.model)]
        row.tasks = len(own)
        row.reworked_tasks = sum(task.rework for task in own)
        row.delivered_tasks = sum(task.outcome == "delivered" for task in own)
        followed = [task for task in own if task.outcome_source in STATUSES]
        row.followed_tasks = len(followed)
        row.kept_tasks = sum(task.outcome == "delivered" for task in followed)
        row.opening_words = tasks[0].opening_words if tasks else None
        row.task_rows = list(tasks)
        for task in tasks:
            task.model = task.model or row.model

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
        if failed or (replying and not self._replying):
            self._calls[event.model, bool(event.subagent), failed] += 1
        self._replying = replying

    def _count_calls(self, row: Session) -> None:
        """Whose session it is may only be known at its end, as when its first call failed."""
        for (model, subagent, failed), calls in self._calls.items():
            if self._models.made(model, by_subagent=subagent):
                row.model_calls += calls
                row.api_errors += calls * failed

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

    def answers_for(self, model: str) -> bool:
        """Whether the session's model answers for work that `model` did on the main thread.

        An assigned model answers for whatever took over, or a trial would lose its failures.
        """
        return bool(self._assigned) or model == self.credited

    def made(self, model: str | None, *, by_subagent: bool) -> bool:
        """Whether a call is the session's model's, as far as the log can tell."""
        if model is None or self.credited is None:
            return True
        return model == self.credited if by_subagent else self.answers_for(model)

    @property
    def credited(self) -> str | None:
        return self._assigned or self._first or self._called or None

    @property
    def switches(self) -> int:
        fell_back = self._first not in (None, self.credited)
        return self._changes + fell_back
