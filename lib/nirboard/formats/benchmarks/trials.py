"""A trial: one attempt by one model at one task. Its verdict and its trajectory may lie apart."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final, TypeAlias

from nirboard import identity
from nirboard.errors import UnreadableError
from nirboard.events import ASIDE_KINDS, UNJUDGED, Event
from nirboard.formats.messages import usage_fields
from nirboard.formats.reader import Reader, Vantage
from nirboard.formats.records import STAND_INS, Record

#: What a layout says of each file that it knows: facts for its readers, or None if it is no log.
Roles: TypeAlias = dict[Path, Record | None]

_TRIAL: Final = "$trial"
_ATTEMPTS: Final = "attempts"


@dataclass(frozen=True, kw_only=True)
class BenchmarkTrial:
    """One trial, as the files that hold its result describe it."""

    session: str
    task: str
    model: str | None
    score: Any = None  # None if it crashed, or was never judged
    started: Any = None
    judged: Any = None
    prompt: str | None = None
    tokens: dict[str, Any] = field(default_factory=dict)  # its input includes the cache
    cost: Any = None
    fault: str | None = None  # why its verdict cannot be told

    def session_fields(self) -> dict[str, Any]:
        """Give the fields that put a session on the benchmark track, under its task and model."""
        return {"task_id": self.task, "assigned_model": self.model, "track": "benchmark"}


def trial_events(trial: BenchmarkTrial, conversation: list[Event]) -> list[Event]:
    """Make a trial one session: its description, its conversation in order, and its verdict."""
    events = [Event(kind="meta", **trial.session_fields()), *conversation]
    for seq, event in enumerate(events):
        event.event_id, event.seq = str(seq), seq
    events[0].time = trial.started
    events.append(_verdict(trial))
    for event in events:
        event.session_id = trial.session
    return events


def _verdict(trial: BenchmarkTrial) -> Event:
    if trial.fault:
        raise UnreadableError(trial.fault)
    if trial.score is None:
        return Event(kind="outcome", event_id=UNJUDGED, value=0, hints={UNJUDGED: "true"})
    if not isinstance(trial.score, int | float) or not 0 <= trial.score <= 1:
        raise UnreadableError("a trial's score is not one number from 0 to 1")
    is_solved = math.isclose(trial.score, 1, abs_tol=1e-6)  # partial credit is no success
    return Event(kind="outcome", event_id="verdict", value=is_solved, time=trial.judged)


def as_results(trials: list[BenchmarkTrial]) -> Record:
    """Give the role of a file that is read as these trials, in place of its own content."""
    return {STAND_INS: [{_TRIAL: trial} for trial in trials]}


def as_trajectory(trials: list[BenchmarkTrial]) -> Record:
    """Give the role of a log, in any format, that tells how these trials went."""
    return {_ATTEMPTS: {trial.task: trial for trial in trials}}


def links(events: list[Event], beside: Record) -> Iterator[Event]:
    """Join a trajectory's record to its trial. Its own events, and so their ids, do not change."""
    attempts: dict[str | None, BenchmarkTrial] = beside.get(_ATTEMPTS, {})
    first = next((event for event in events if event.kind not in ASIDE_KINDS), None)
    if not (attempts and first):
        return
    trial = next(iter(attempts.values())) if len(attempts) == 1 else attempts.get(first.task_id)
    if trial:
        yield Event(
            kind="meta",
            event_id=identity.digest(trial.session, first.session_id, first.thread),
            thread=first.thread,
            session_id=first.session_id or trial.session,
            parent_id=trial.session,
            time=first.time or trial.started,
            seq=-1,  # the trial's word on the task comes before the trajectory's guess
            **trial.session_fields(),
        )


def result_events(trial: BenchmarkTrial) -> list[Event]:
    """Make a session of what a trial's result alone says."""
    events = [Event(kind="user", text=trial.prompt)] if trial.prompt else []
    if any(trial.tokens.values()) or trial.cost:
        tokens = usage_fields(trial.tokens, cache_included=True)
        events.append(Event(kind="usage", model=trial.model, cost_usd=trial.cost or None, **tokens))
    for event in events:
        event.time = trial.started
    return trial_events(trial, events)


READER = Reader(
    name="benchmark_trial",
    recognises=lambda record: isinstance(record.get(_TRIAL), BenchmarkTrial),
    decode=lambda record: result_events(record[_TRIAL]),
    vantage=Vantage.GATEWAY,  # a trajectory knows better, so its bill counts if it has one
)
