"""Pi's session files: a header, then a line for each entry of a tree of messages."""

import re
from collections.abc import Iterator
from typing import Final

from nirboard import identity
from nirboard.events import Event
from nirboard.formats.agents.context import context
from nirboard.formats.messages import mapping, message_events, text_of
from nirboard.formats.reader import Reader
from nirboard.formats.records import Record, passed_over

_NAME: Final = "pi"
_SILENT: Final = (
    "model_change", "thinking_level_change", "compaction", "branch_summary", "custom",
    "custom_message", "label", "session_info",
)  # fmt: skip
_EXIT: Final = re.compile(r"Command exited with code (-?\d{1,10})")
_SESSION_FILE: Final = re.compile(r"_([0-9a-f-]{36})\.jsonl\Z")


def recognises(record: Record) -> bool:
    if not isinstance(kind := record.get("type"), str) or not {"id", "timestamp"} <= record.keys():
        return False
    if kind == "session":
        return "cwd" in record
    return "parentId" in record and (kind == "custom" or "data" not in record)


def decode(record: Record) -> list[Event]:
    if record["type"] == "session":
        events = [_describe(record)]
    elif record["type"] == "message":
        events = list(_message(record["message"]))
    else:
        return [] if record["type"] in _SILENT else [passed_over(record["type"])]
    for part, event in enumerate(events):
        event.thread, event.time = identity.FILE, record["timestamp"]
        event.event_id = f"{record['id']}/{record['timestamp']}/{part}"  # a fork copies both
    return events


def _describe(header: Record) -> Event:
    parent = _SESSION_FILE.search(header.get("parentSession") or "")
    return Event(
        kind="meta",
        session_id=header["id"],
        parent_id=parent[1] if parent else None,
        attributes=context(_NAME, directory=header["cwd"]),
    )


def _message(message: Record) -> Iterator[Event]:
    """Give a message's events. Other roles hold a person's own commands and extensions' notes."""
    match message["role"]:
        case "user":
            yield from message_events({"role": "user", "content": message["content"]})
        case "assistant":
            for event in _reply(message):
                event.model, event.request_id = message.get("model"), message.get("responseId")
                yield event
            if message.get("stopReason") == "aborted":
                yield Event(kind="interrupt")
        case "toolResult":
            yield _result(message)


def _reply(message: Record) -> Iterator[Event]:
    yield from message_events({"role": "assistant", "content": message["content"]})
    usage = mapping(message.get("usage"))
    if usage.get("input") or usage.get("output"):
        yield Event(
            kind="usage",
            input_tokens=usage.get("input"),
            cache_read_tokens=usage.get("cacheRead"),
            cache_write_tokens=usage.get("cacheWrite"),
            output_tokens=usage.get("output"),
            cost_usd=mapping(usage.get("cost")).get("total") or None,  # 0 if Pi knows no price
        )
    if message.get("stopReason") == "error":
        yield Event(kind="api_error", text=message.get("errorMessage"))


def _result(message: Record) -> Event:
    text, is_error = text_of(message.get("content")) or "", bool(message.get("isError"))
    output, _, status = text.rpartition("\n")
    if is_error and status in ("Command aborted", "Operation aborted"):
        return Event(kind="interrupt")
    result = Event(kind="tool_result", text=text, is_error=is_error)
    result.tool, result.call_id = message.get("toolName"), message.get("toolCallId")
    if result.tool == "bash" and not is_error:
        result.exit_code = 0
    elif result.tool == "bash" and (ended := _EXIT.fullmatch(status)):
        result.text, result.exit_code = output.rstrip(), int(ended[1])
    return result


READER = Reader(name=_NAME, recognises=recognises, decode=decode, unique_ids=True)
