"""The messages that transcripts and `claude -p` both hold, as events."""

from collections.abc import Iterator
from typing import Final

from nirboard import identity
from nirboard.events import REPLY_KINDS, Event
from nirboard.formats.agents.runs import shows_a_file
from nirboard.formats.agents.totals import amounts_of
from nirboard.formats.messages import first, mapping, message_events, text_of, usage_fields
from nirboard.formats.messages.usage import billed_steps
from nirboard.formats.records import Record

APPROVED_PLAN: Final = "Implement the following plan:"

_NOT_TYPED: Final = (
    "isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isSidechain", "isSynthetic",
    "scheduledTaskId", "parent_tool_use_id",
)  # fmt: skip
_NO_CLEAN_EXIT: Final = ("interrupted", "backgroundTaskId", "returnCodeInterpretation")


def failure(message: Record) -> Event:
    return Event(kind="api_error", text=text_of(message.get("content")))


def reply(message: Record) -> Iterator[Event]:
    """Give one block of a reply, and the reply's usage so far."""
    model, reply_id = message.get("model"), message.get("id")
    if model == "<synthetic>":
        return
    events = message_events({"role": "assistant", "content": message["content"]})
    if usage := usage_fields(message.get("usage"), cache_included=False):
        events.append(Event(kind="usage", **usage))
    for event in events:
        event.request_id = reply_id
        event.model = model if event.kind in (*REPLY_KINDS, "usage") else None
        if reply_id:
            event.event_id = identity.digest(reply_id, event.call_id, event.text, amounts_of(event))
        yield event
    for number, step in enumerate(billed_steps(message.get("usage"), model)):
        step.event_id = reply_id and identity.digest(reply_id, "step", number)
        yield step


def prompt_or_results(record: Record, content: object) -> Iterator[Event]:
    """Give what a line in the user's role holds, without a prompt that it marks as a program's."""
    for event in message_events({"role": "user", "content": content}):
        if event.kind == "tool_result":
            _add_status(event, mapping(first(record, "toolUseResult", "tool_use_result")))
        elif not is_from_person(record):
            continue
        elif event.text and event.text.startswith(APPROVED_PLAN):
            event.text = APPROVED_PLAN  # the model wrote the rest
        yield event


def is_from_person(record: Record) -> bool:
    return (
        mapping(record.get("origin")).get("kind") in (None, "human")
        and record.get("promptSource") != "system"
        and record.get("turnOrigin") != "scheduled"
        and not any(map(record.get, _NOT_TYPED))
    )


def _add_status(result: Event, details: Record) -> None:
    """A shell result that is no error may still be running, or be a `grep` that exited with 1."""
    result.is_error = bool(result.is_error)
    if "file" in details or shows_a_file(result.text):
        result.tool = "Read"
    elif "stdout" in details and not result.is_error and not any(map(details.get, _NO_CLEAN_EXIT)):
        result.exit_code = 0
