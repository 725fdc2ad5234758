"""Gemini CLI's chats: one JSON document, or lines that repeat a message each time it grows."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Final

from nirboard import identity
from nirboard.events import REPLY_KINDS, Event
from nirboard.formats.agents.context import context
from nirboard.formats.agents.stages import Stage, hint, in_stages
from nirboard.formats.messages import first, mapping, message_events, text_of, tool_call
from nirboard.formats.messages.parts import split
from nirboard.formats.reader import Reader
from nirboard.formats.records import BESIDE, Record, passed_over

_NAME: Final = "gemini_cli"
_SUBAGENT: Final = "subagent"
_RESTORED: Final = "restored"
_MESSAGE_KEYS: Final = frozenset({
    "id", "timestamp", "type", "content", "displayContent", "thoughts", "tokens", "model",
    "toolCalls",
})  # fmt: skip
_QUOTED_FILES: Final = "--- Content from referenced files ---"
_QUOTED_CODE: Final = "Here is the updated code:"
_CANCELLED: Final = "[Operation Cancelled] Reason: "
_FOOTER: Final = re.compile(r"(Exit Code|Signal|Background PIDs|Process Group PGID): (.*)")
_OUTPUT: Final = re.compile(r"^(?:Output|Stdout): (?:\(empty\)$)?", re.MULTILINE)


def recognises(record: Record) -> bool:
    if "projectHash" in record:
        return "sessionId" in record
    if len(record) == 1:
        return "$set" in record or "$rewindTo" in record
    is_message = {"id", "timestamp", "type", "content"} <= record.keys()
    return is_message and (record["type"] == "gemini" or record.keys() <= _MESSAGE_KEYS)


def decode(record: Record) -> list[Event]:
    if "sessionId" in record:
        messages = record.get("messages") or ()
        events = [_describe(record), *(event for held in messages for event in _message(held))]
    elif "type" not in record:  # what was rewound or rewritten still happened, on its own line
        return []
    elif record["type"] in ("user", "gemini", "info", "warning", "error"):
        events = _message(record)
    else:
        return [passed_over(record["type"])]
    for event in events:
        event.session_id = record.get("sessionId")
        event.thread = None if "messages" in record else identity.FILE
    return events


def _describe(header: Record) -> Event:
    form = "document" if "messages" in header else "lines"  # resuming turns one into the other
    event_id = f"{header['sessionId']}/{header.get('startTime')}/{form}"
    event = Event(kind="meta", event_id=event_id, time=header.get("startTime"))
    if header.get("kind") == _SUBAGENT:
        event.hints = {_SUBAGENT: "true"}
        event.parent_id = mapping(header.get(BESIDE)).get("parent")
    else:
        event.attributes = context(_NAME)
    return event


def _message(message: Record) -> list[Event]:
    events = list(_events(message, message.get("content")))
    for event in events:
        event.event_id = f"{message.get('id')}/{message.get('timestamp')}/{event.event_id or ''}"
        event.time = event.time or message.get("timestamp")
        if event.kind in (*REPLY_KINDS, "usage"):
            event.model, event.request_id = message.get("model"), message.get("id")
    return events


def _events(message: Record, content: object) -> Iterator[Event]:
    match message["type"]:
        case "user":
            yield from _prompt(split(message.get("displayContent") or content))
        case "gemini" if isinstance(content, list) and not message.get("model"):
            yield Event(kind="meta", hints={_RESTORED: "true"})
        case "gemini":
            said = [part for part in split(content) if "text" in part]
            yield from message_events({"role": "assistant", "content": said})
            yield from _bill(mapping(message.get("tokens")))
            for number, call in enumerate(message.get("toolCalls") or ()):
                yield from _tool(call, call.get("id") or f"{message.get('id')}/{number}")
        case "info" if text_of(content) == "Request cancelled.":
            yield Event(kind="interrupt")
        case "error" if "API Error" in (text_of(content) or ""):
            yield Event(kind="api_error", text=text_of(content))


def _prompt(parts: list[Record]) -> list[Event]:
    """Give a person's turn, without the files that it mentions. Results come with calls."""
    if any("functionResponse" in part for part in parts):
        return []
    texts = [part["text"] for part in parts if "text" in part]
    typed = "\n".join(texts).partition(_QUOTED_FILES)[0]
    return message_events({"role": "user", "content": typed if texts else parts})


def _bill(tokens: Record) -> Iterator[Event]:
    """Bill a reply. Its input includes the cache, and its output leaves out the thoughts."""
    fresh, cached, output, thoughts, tool = (
        tokens.get(name) or 0 for name in ("input", "cached", "output", "thoughts", "tool")
    )
    if fresh or output:
        yield Event(
            kind="usage",
            input_tokens=max(fresh - cached, 0) + tool,
            cache_read_tokens=cached,
            output_tokens=output + thoughts,
        )


def _tool(call: Record, call_id: str) -> Iterator[Event]:
    asked = tool_call(call["name"], call.get("args"), call_id)
    asked.event_id = call_id
    yield asked
    if call.get("status") not in ("success", "error", "cancelled"):
        return
    text = _answer(split(call.get("result"))).removeprefix(_CANCELLED)
    if call["status"] == "cancelled" and not text.startswith("User denied"):
        yield Event(kind="interrupt", event_id=call_id, time=call.get("timestamp"))
        return
    result = Event(kind="tool_result", event_id=call_id, time=call.get("timestamp"), text=text)
    result.tool, result.call_id, result.is_error = asked.tool, call_id, call["status"] != "success"
    if asked.command:
        _take_exit_code(result, text.split("\n"))
    else:
        result.text = text.partition(_QUOTED_CODE)[0]
    yield result


def _answer(parts: list[Record]) -> str:
    responses = (mapping(mapping(part.get("functionResponse")).get("response")) for part in parts)
    text = text_of(next((first(held, "error", "output") for held in responses if held), None)) or ""
    return text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")


def _take_exit_code(result: Event, lines: list[str]) -> None:
    """Take a command's output out of its labels. Newer releases do not log an exit code of 0."""
    labels = list(takewhile(bool, map(_FOOTER.fullmatch, reversed(lines))))
    footer = {label[1]: label[2] for label in reversed(labels) if label}
    body = "\n".join(lines[: len(lines) - len(labels)])
    if start := _OUTPUT.search(body):
        result.text = body[start.end() :].removesuffix("\nError: (none)")
        code = footer.get("Exit Code", "0")
        if footer.get("Signal", "(none)") != "(none)":
            result.is_error = True
        elif code.removeprefix("-").isdecimal() and not (result.is_error and code == "0"):
            result.exit_code = int(code)


class SubagentChats(Stage):
    """Marks the work in a sub-agent's file, whose first line alone says what it is."""

    def __init__(self) -> None:
        self._threads: set[str | None] = set()

    def feed(self, event: Event) -> Iterator[Event]:
        if hint(event, _SUBAGENT):
            self._threads.add(event.thread)
        if event.thread in self._threads:
            event.subagent = True
        if not (event.subagent and event.kind in ("user", "interrupt")):
            yield event


class RestoredHistory(Stage):
    """Drops the turns that compression logs again, each followed by a reply that no model gave."""

    def __init__(self) -> None:
        self._turn: Event | None = None

    def feed(self, event: Event) -> Iterator[Event]:
        if hint(event, _RESTORED):
            self._turn = None
            return
        yield from self.finish()
        if event.kind == "user":
            self._turn = event
        else:
            yield event

    def finish(self) -> Iterator[Event]:
        turn, self._turn = self._turn, None
        if turn:
            yield turn


READER = Reader(
    name=_NAME,
    recognises=recognises,
    decode=decode,
    assemble=in_stages(_NAME, SubagentChats, RestoredHistory),
    unique_ids=True,
    uses_neighbours=True,
)
