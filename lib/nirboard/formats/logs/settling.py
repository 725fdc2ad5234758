"""Settles what no single log event of a harness shows. Other events pass through."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from nirboard.events import OPENED, REPLY_KINDS, SCRIPTED, Event
from nirboard.formats.logs.harness import COMMAND, SCRIPT
from nirboard.formats.spans.decoding import HARNESS_LOG
from nirboard.formats.spans.tree import hint, is_blank


def settle_harness_events(events: Iterable[Event]) -> Iterator[Event]:
    return _each_reply_once(_opened_scripts(_without_local_commands(events)))


def _without_local_commands(events: Iterable[Event]) -> Iterator[Event]:
    """A slash command is a turn if the model is asked to act on it, unlike /clear or /compact."""
    command: Event | None = None
    for event in events:
        if hint(event, HARNESS_LOG) and not event.subagent:
            if command and event.kind in (*REPLY_KINDS, "api_error"):
                yield command
                command = None
            if event.kind == "user":
                command = event if hint(event, COMMAND) else None
        if event is not command:
            yield event


def _opened_scripts(events: Iterable[Event]) -> Iterator[Event]:
    """Codex logs a script and each call that it made. What they printed counts once, as theirs."""
    waiting: dict[str | None, Event] = {}
    for event in events:
        if hint(event, HARNESS_LOG) and hint(event, SCRIPTED):
            yield from (replace(call, hints={OPENED: "true"}) for call in waiting.values())
            waiting.clear()
        if not (hint(event, HARNESS_LOG) and hint(event, SCRIPT)):
            yield event
        elif event.kind == "tool_call":
            waiting[event.call_id] = event
        elif call := waiting.pop(event.call_id, None):
            yield from (call, event)
        else:
            yield event if event.is_error else replace(event, text=None)


def _each_reply_once(events: Iterable[Event]) -> Iterator[Event]:
    """A request stands for its reply, unless the reply's own event follows it."""
    held: list[Event] = []
    for event in events:
        if held and event.request_id == held[0].request_id and event.kind in ("assistant", "usage"):
            if event.kind == "usage":
                held.append(event)
            else:
                held[0].text = held[0].text or event.text
            continue
        if held and (not hint(event, HARNESS_LOG) or event.kind == "meta"):
            yield event
            continue
        yield from held
        held = [event] if hint(event, HARNESS_LOG) and is_blank(event) and event.request_id else []
        if not held:
            yield event
    yield from held
