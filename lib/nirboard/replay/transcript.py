"""Turns a runner's output into one session of redacted events.

The runner has no say in whose session it is.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from nirboard.errors import UnreadableError
from nirboard.events import REPLAY, REPLY_KINDS, USAGE_FIELDS, VERDICT_KINDS, Event
from nirboard.formats import native
from nirboard.formats.records import parse_record
from nirboard.models import Models
from nirboard.privacy import Anonymiser
from nirboard.replay.plan import Attempt
from nirboard.replay.process import Fault, Output

#: Session attributes: why a run counts as a failure; that its replies named another model.
FAULT: Final = "replay_fault"
RENAMED: Final = "replay_renamed"

#: Ids, times, the track, the task and the rest are dropped, so no event can join another session.
_RUNNERS_FIELDS: Final = (
    "kind", "text", "model", "tool", "call_id", "command", "arguments", "exit_code", "is_error",
    "value", *USAGE_FIELDS,
)  # fmt: skip
_MODEL_CALLS: Final = (*REPLY_KINDS, "api_error", "usage")


@dataclass(frozen=True)
class Transcript:
    """One attempt's redacted events, and why it failed, if it did."""

    attempt: Attempt
    events: list[Event]
    failure: str | None  # in words that quote nothing
    is_silent: bool  # the runner printed no event at all


@dataclass(frozen=True)
class Transcriber:
    """Reads, redacts and labels what a runner printed."""

    anonymiser: Anonymiser
    models: Models
    copies_messages: bool = True  # whether a shadow run stores the live message again

    def transcribe(self, attempt: Attempt, output: Output) -> Transcript:
        """Turn one attempt's output into events. A fault makes the session a failure."""
        said, unreadable = _read(output.stdout)
        fault, failure = _judge(output, said, unreadable)
        events = [self._opening(attempt, said, fault), *_as_counted(said, failure)]
        for seq, event in enumerate(events):
            event.session_id, event.event_id, event.seq = attempt.session, str(seq), seq
            event.model = attempt.model if event.kind in _MODEL_CALLS else None
            event.time = round((output.started + (output.seconds if seq else 0)) * 1e6)
            self.anonymiser.anonymise(event)
        # `prepare` renames this pseudonym once more. A user's tasks are then resampled together,
        # and still count towards nothing of that user's own.
        events[0].user_id = attempt.task.user
        return Transcript(attempt, events, failure, is_silent=not said)

    def _opening(self, attempt: Attempt, said: list[Event], fault: Fault | None) -> Event:
        named = {self.models.canonical(event.model) for event in said if event.kind in REPLY_KINDS}
        renamed = "true" if named - {None, self.models.canonical(attempt.model)} else None
        attributes = {REPLAY: attempt.replay, FAULT: fault, RENAMED: renamed}
        return Event(
            kind="user",
            text=attempt.task.prompt if self.copies_messages or not attempt.task.session else None,
            assigned_model=attempt.model,
            task_id=attempt.task.pairing_id,
            scenario=attempt.task.scenario,
            track=attempt.track,
            attributes={name: value for name, value in attributes.items() if value},
        )


def _read(stdout: bytearray) -> tuple[list[Event], str | None]:
    """The events up to the first line that is none, and what is wrong with that line."""
    events = []
    for line in filter(bytes.strip, bytes(stdout).split(b"\n")):
        try:
            record = parse_record(line).items()
            allowed = {k: v for k, v in record if native.field_name(k) in _RUNNERS_FIELDS}
            events.append(native.decode(allowed))
        except UnreadableError as error:
            return events, error.reason
    return events, None


def _judge(
    output: Output, said: list[Event], unreadable: str | None
) -> tuple[Fault | None, str | None]:
    if output.fault == "crash":
        return "crash", f"exit code {output.exit_code}"
    if output.fault:
        return output.fault, output.fault.replace("_", " ")
    if unreadable:
        return "unreadable_output", f"event {len(said) + 1}: {unreadable}"
    return (None, None) if said else ("no_output", "no output")


def _as_counted(said: list[Event], failure: str | None) -> Iterator[Event]:
    """What a failed run spent still counts, and a success that it claimed does not."""
    echoes_the_task = bool(said) and said[0].kind == "user"
    for event in said[echoes_the_task:]:
        if not (failure and event.kind in VERDICT_KINDS):
            yield event
    if failure:
        yield Event(kind="api_error", text=f"The run failed: {failure}.")
        yield Event(kind="outcome", value=0)
