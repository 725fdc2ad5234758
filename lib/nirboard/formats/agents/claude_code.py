"""Claude Code's session transcripts: one line for each block of a message."""

from collections.abc import Iterator
from typing import Final

from nirboard import identity
from nirboard.events import REPLY_KINDS, Event
from nirboard.formats.agents.runs import shows_a_file
from nirboard.formats.agents.stages import Stage, in_stages
from nirboard.formats.agents.totals import Amounts, amounts_of, with_amounts
from nirboard.formats.messages import mapping, message_events, text_of, usage_fields
from nirboard.formats.reader import Reader
from nirboard.formats.recent import Recent
from nirboard.formats.records import Record

_NAME: Final = "claude_code"
_MESSAGES: Final = ("user", "assistant")
_SESSIONLESS: Final = ("summary", "file-history-", "attribution-snapshot")
_FOREIGN_KEYS: Final = frozenset({"id", "kind", "role", "traceId", "message", "messages"})
_NOT_TYPED: Final = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isSidechain")
_NO_CLEAN_EXIT: Final = ("interrupted", "backgroundTaskId", "returnCodeInterpretation")
_APPROVED_PLAN: Final = "Implement the following plan:"
_OPEN_REPLIES: Final = 4096


def recognises(record: Record) -> bool:
    kind = record.get("type")
    if not isinstance(kind, str):
        return False
    if "sessionId" not in record:
        return kind.startswith(_SESSIONLESS) and ("leafUuid" in record or "messageId" in record)
    if kind in _MESSAGES:
        return "parentUuid" in record or isinstance(record.get("message"), dict)
    return "parentUuid" in record or (kind.islower() and _FOREIGN_KEYS.isdisjoint(record))


def decode(record: Record) -> Iterator[Event]:
    for part, event in enumerate(_events(record)):
        event.session_id, event.time = record["sessionId"], record.get("timestamp")
        event.subagent = record.get("isSidechain")
        if event.event_id is None and record.get("uuid"):
            event.event_id = f"{record['uuid']}/{part}"
        yield event


def _events(record: Record) -> Iterator[Event]:
    match record:
        case {"type": "assistant", "isApiErrorMessage": True}:
            yield Event(kind="api_error", text=text_of(mapping(record["message"]).get("content")))
        case {"type": "assistant"}:
            yield from _reply(mapping(record["message"]))
        case {"type": "user"}:
            yield from _prompt_or_results(record, mapping(record["message"])["content"])
        case {"type": "system", "subtype": "api_error"}:
            yield Event(kind="api_error")
        case {"attachment": {"type": "queued_command", "prompt": prompt} as queued}:
            if queued.get("commandMode") in (None, "prompt"):  # typed while the agent was busy
                yield from _prompt_or_results(record | queued, prompt)
        case _:
            return
    # The copied lines that say so lose to their originals, so the link needs an event of its own.
    if parent := mapping(record.get("forkedFrom")).get("sessionId"):
        yield Event(kind="meta", event_id=f"fork/{record['sessionId']}", parent_id=parent)


def _reply(message: Record) -> Iterator[Event]:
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


def _prompt_or_results(record: Record, content: object) -> Iterator[Event]:
    for event in message_events({"role": "user", "content": content}):
        if event.kind == "tool_result":
            _add_status(event, mapping(record.get("toolUseResult")))
        elif not _is_from_person(record):
            continue
        elif event.text and event.text.startswith(_APPROVED_PLAN):
            event.text = _APPROVED_PLAN  # the model wrote the rest
        yield event


def _is_from_person(record: Record) -> bool:
    origin = mapping(record.get("origin")).get("kind")
    return origin in (None, "human") and not any(map(record.get, _NOT_TYPED))


def _add_status(result: Event, details: Record) -> None:
    """A shell result that is no error may still be running, or be a `grep` that exited with 1."""
    result.is_error = bool(result.is_error)
    if "file" in details or shows_a_file(result.text):
        result.tool = "Read"
    elif "stdout" in details and not result.is_error and not any(map(details.get, _NO_CLEAN_EXIT)):
        result.exit_code = 0


class BilledOnce(Stage):
    """Each line of a reply repeats its usage so far. Only what a line adds is billed."""

    def __init__(self) -> None:
        self._billed: Recent[str, Amounts] = Recent(_OPEN_REPLIES)

    def feed(self, event: Event) -> Iterator[Event]:
        if event.kind != "usage" or event.request_id is None:
            yield event
            return
        billed, amounts = self._billed.get(event.request_id, {}), amounts_of(event)
        grown = {name: count for name, count in amounts.items() if count > billed.get(name, 0)}
        self._billed[event.request_id] = billed | grown
        if grown:
            yield with_amounts(event, {name: grown[name] - billed.get(name, 0) for name in grown})


READER = Reader(
    name=_NAME,
    recognises=recognises,
    decode=decode,
    assemble=in_stages(_NAME, BilledOnce),
    unique_ids=True,
)
