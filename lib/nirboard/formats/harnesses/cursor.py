"""Cursor's agent transcripts. They hold prompts, replies and calls, but no results or model."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Final

from nirboard import identity
from nirboard.events import Event
from nirboard.formats.agents.context import context
from nirboard.formats.messages import mapping, message_events
from nirboard.formats.messages.parts import split, texts
from nirboard.formats.reader import Reader
from nirboard.formats.records import BESIDE, Record

_NAME: Final = "cursor"
_HIDDEN_THOUGHTS: Final = "[REDACTED]"
_TIMESTAMP: Final = re.compile(
    r"<timestamp>\w+, (\w{3} \d\d?, \d{4}, \d\d?:\d\d [AP]M) \(UTC(?:([+-]\d\d?)(?::(\d\d))?)?\)"
)


def recognises(record: Record) -> bool:
    if record.get("type") == "turn_ended":
        return "status" in record
    return record.keys() == {"role", "message"} and "content" in mapping(record["message"])


def decode(record: Record) -> list[Event]:
    """Give a line's events. Only the file's name says which session they belong to."""
    beside = mapping(record.get(BESIDE))
    session, parent = beside.get("name"), beside.get("parent")
    events = list(_events(record))
    for event in events:
        event.session_id, event.thread = session, None if session else identity.FILE
        event.parent_id, event.subagent = parent, bool(parent)
    return [event for event in events if not (parent and event.kind in ("user", "interrupt"))]


def _events(record: Record) -> Iterator[Event]:
    match record:
        case {"role": "user", "message": {"content": content}}:
            yield from _prompt("\n".join(texts(split(content))))
        case {"role": "assistant", "message": {"content": content}}:
            for event in message_events({"role": "assistant", "content": content}):
                event.text = event.text and event.text.removesuffix(_HIDDEN_THOUGHTS).rstrip()
                if event.text or event.kind != "assistant":
                    yield event
        case {"status": "aborted"} | {"error": "User aborted request"}:
            yield Event(kind="interrupt")
        case {"status": "error"}:
            yield Event(kind="api_error", text=record.get("error"))


def _prompt(text: str) -> list[Event]:
    """Give a person's turn. All that stands outside `<user_query>` is Cursor's own."""
    preamble, _, rest = text.partition("<user_query>")
    query = rest.rpartition("</user_query>")[0] or rest
    events = message_events({"role": "user", "content": query})
    for event in events:
        event.time, event.attributes = _time(preamble), context(_NAME)
    return events


def _time(preamble: str) -> int | None:
    if not (stamp := _TIMESTAMP.search(preamble)):
        return None
    offset = f"{int(stamp[2] or 0):+03}{stamp[3] or '00'}"
    return int(datetime.strptime(stamp[1] + offset, "%b %d, %Y, %I:%M %p%z").timestamp()) * 10**6


READER = Reader(name=_NAME, recognises=recognises, decode=decode, uses_neighbours=True)
