"""Requests resend their whole conversation. This makes each message count once."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, Final

from nirboard import identity
from nirboard.events import REPLY_KINDS, Event
from nirboard.formats.messages.dialects import message_events
from nirboard.formats.messages.parts import HOSTED_FAILURE
from nirboard.formats.messages.people import without_markup
from nirboard.formats.messages.values import structure
from nirboard.formats.recent import Recent

#: The hint on a message that an earlier request must have carried too.
RESENT: Final = "resent"

_REMEMBERED = 50_000
_SPACES = bytes(code for code in range(128) if chr(code).isspace())


def exchange(
    messages: Any,
    replies: Any,
    *,
    time: Any,
    model: str | None,
    request_id: str | None,
    session_id: str | None = None,
    thread: str | None = None,
) -> list[Event]:
    """A request's history and its reply. Each is a list of messages, one message, or plain text.

    An event's id digests all that was said up to it, so a copy in a later request has the same id.
    Only the reply gets the model and the request's id.
    """
    history, reply = events_of(messages, "user"), events_of(replies, "assistant")
    events = chain(history, reply)
    if thread is None and session_id is None:
        thread = history_thread(events)
    for event in events:
        event.time, event.session_id, event.thread = time, session_id, thread
    for event in reply:
        event.request_id = request_id
        event.model = model if event.kind in REPLY_KINDS else None
    return events


def events_of(messages: Any, role: str) -> list[Event]:
    """Plain text is taken as a message from `role`."""
    parsed = structure(messages)
    listed = parsed if isinstance(parsed, list) else [parsed]
    if isinstance(messages, str) and not all(isinstance(entry, dict) for entry in listed):
        listed = [{"role": role, "content": messages}]
    return [event for message in listed for event in message_events(message)]


def chain(history: list[Event], reply: list[Event], *, after: str = "") -> list[Event]:
    """Gives each event its id and place. `after` names history that the provider keeps."""
    events, link, seq = history + reply, after, -1
    for event in events:
        if _is_unchained(event):
            event.event_id, event.seq = identity.digest(link, event.text), max(seq, 0)
        else:
            link, seq = identity.digest(link, *_content(event)), seq + 1
            event.event_id, event.seq = link, seq
    for event in history[: len(history) - len(unread_part(history))]:
        event.hints = {RESENT: "true"}
    _name_results(events)
    return events


def unread_part(history: list[Event]) -> list[Event]:
    """What came after the model last spoke."""
    return list(takewhile(lambda event: event.kind not in REPLY_KINDS, reversed(history)))[::-1]


def opening(events: list[Event]) -> tuple[list[Event], list[Event]]:
    """All before the first reply, and that reply. A greeting replies to nobody."""
    start = next((n for n, event in enumerate(events) if event.kind == "user"), 0)
    end = next((n for n in range(start, len(events)) if events[n].kind in REPLY_KINDS), len(events))
    return events[:end], list(takewhile(lambda event: event.kind in REPLY_KINDS, events[end:]))


def history_thread(events: list[Event]) -> str:
    """A call's id tells two like replies apart, and survives a client that drops their text."""
    asked, reply = opening([event for event in events if not _is_unchained(event)])
    call = next(((event.tool, event.call_id) for event in reply if event.call_id), None)
    answer = call or [_content(event) for event in reply]
    return identity.HISTORY + identity.digest([_content(event) for event in asked], answer)


def each_once(events: Iterable[Event]) -> Iterator[Event]:
    """For `assemble`: drops the copies that got new ids because a client cut or edited history.

    Such a copy was resent, has been seen, and stands in a place that is already taken.
    """
    seen: Recent[int, None] = Recent(_REMEMBERED)
    furthest = -1
    for event in events:
        if event.seq is not None and event.kind not in ("usage", "api_error", "meta"):
            content = hash((event.kind, event.call_id or _content(event)))
            if RESENT in (event.hints or ()) and event.seq <= furthest and content in seen:
                continue
            seen[content], furthest = None, max(furthest, event.seq)
        yield event


def _name_results(events: list[Event]) -> None:
    """By its tool's name, a result is known for a file's content and is not stored."""
    tools = {}
    for event in events:
        if event.kind == "tool_call":
            tools[str(event.call_id)] = event.tool
        elif event.kind == "tool_result" and event.call_id:
            event.tool = tools.get(str(event.call_id))


def _is_unchained(event: Event) -> bool:
    """Say whether an event is no part of the ids that lakes hold for what follows it.

    Those are a slash command, a queued message, and the failure of a tool that the vendor runs.
    """
    if event.reason == HOSTED_FAILURE:
        return True
    return event.kind == "user" and bool(event.text and not without_markup(event.text))


def _content(event: Event) -> tuple[str, ...]:
    """Without whitespace, which clients trim and dialects put between blocks."""
    text = without_markup(event.text) if event.kind == "user" and event.text else event.text
    fields = (event.kind, text, event.tool, event.command, event.arguments)
    return tuple([_without_spaces(str(field)) if field else "" for field in fields])


def _without_spaces(text: str) -> str:
    if text.isascii():  # many times faster
        return text.encode().translate(None, _SPACES).decode()
    return "".join(text.split())
