"""The output of `codex exec --json`: a thread's id, then its turns and their items.

It holds no prompt, model or time. Its lines have no ids either, as items count from 0 in each run.
"""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from nirboard import identity
from nirboard.events import Event
from nirboard.formats.agents.codex.attributes import described
from nirboard.formats.agents.codex.endings import PATCH_TOOL, SHELL_TOOL, OwnStops, mcp_failure
from nirboard.formats.agents.context import context
from nirboard.formats.agents.stages import Stage, in_stages
from nirboard.formats.agents.totals import Remainder, with_total
from nirboard.formats.messages import mapping, usage_fields
from nirboard.formats.messages.tools import tool_call
from nirboard.formats.reader import Reader, Vantage
from nirboard.formats.records import Record, passed_over

_NAME: Final = "codex_exec"
_SILENT_ITEMS: Final = ("reasoning", "error")  # an item's error is a warning


def recognises(record: Record) -> bool:
    kind = record.get("type")
    if kind == "error":
        return record.keys() == {"type", "message"}
    is_named = isinstance(kind, str) and kind.startswith(("thread.", "turn.", "item."))
    return is_named and record.keys().isdisjoint(("data", "payload", "kind"))


def decode(record: Record) -> Iterator[Event]:
    for event in _events(record):
        event.thread = identity.FILE
        yield event


def _events(record: Record) -> list[Event]:
    match record:
        case {"type": "thread.started", "thread_id": thread}:
            return [
                Event(kind="meta", session_id=thread),
                described(context("codex", launcher="headless")),
            ]
        case {"type": "turn.completed"}:  # its usage is the whole thread's so far
            return with_total([], usage_fields(record.get("usage"), cache_included=True))
        case {"type": "error", "message": text} | {
            "type": "turn.failed",
            "error": {"message": text},
        }:
            return [Event(kind="api_error", text=text)]
        case {"type": "item.started", "item": {"type": "command_execution"} as item}:
            return [_command(item)]
        case {"type": "item.completed", "item": dict(item)}:
            return _item(item)
        case {"type": "turn.started" | "item.started" | "item.updated"}:
            return []
    return [passed_over(record["type"])]


def _item(item: Record) -> list[Event]:
    kind, name, status = item.get("type"), item.get("id"), item.get("status")
    result = Event(kind="tool_result", call_id=name, is_error=status in ("failed", "declined"))
    match kind:
        case "agent_message" | "plan":
            return [Event(kind="assistant", text=item.get("text"))]
        case "command_execution" if status == "declined":
            return [_command(item), replace(result, text="declined by the user")]
        case "command_execution":
            output, code = item.get("aggregated_output"), item.get("exit_code")
            return [_command(item), replace(result, text=output, exit_code=code)]
        case "file_change":
            return [tool_call(PATCH_TOOL, {"changes": _paths(item)}, name), result]
        case "mcp_tool_call":
            tool, failure = f"mcp__{item.get('server')}__{item.get('tool')}", mcp_failure(item)
            call = tool_call(tool, item.get("arguments"), name)
            return [call, replace(result, text=failure, is_error=failure is not None)]
        case "collab_tool_call":
            return [tool_call(item.get("tool"), None, name), result]
        case "web_search" | "todo_list":
            return [tool_call(kind, item.get("query"), name)]
    return [] if kind in _SILENT_ITEMS else [passed_over(kind)]


def _command(item: Record) -> Event:
    """Codex shows a command as the quoted line that starts its shell."""
    line = item["command"]
    try:
        words = shlex.split(line)
    except ValueError:
        words = []
    is_wrapped = len(words) == 3 and words[1] in ("-c", "-lc")
    return tool_call(SHELL_TOOL, {"command": words if is_wrapped else line}, item.get("id"))


def _paths(item: Record) -> list[str | None]:
    return [mapping(change).get("path") for change in item.get("changes") or ()]


class Restatements(Stage):
    """Drops what the stream says twice: a command as it ends, and the error that ends a turn."""

    def __init__(self) -> None:
        self._running: set[tuple[str | None, ...]] = set()
        self._error: str | None = None

    def feed(self, event: Event) -> Iterator[Event]:
        error, self._error = self._error, event.text if event.kind == "api_error" else None
        call = event.thread, event.call_id, event.command
        if call in self._running:
            self._running.remove(call)
            return
        if event.command:
            self._running.add(call)
        if error is None or error != self._error:
            yield event


READER = Reader(
    name=_NAME,
    recognises=recognises,
    decode=decode,
    assemble=in_stages(_NAME, Restatements, OwnStops, Remainder),
    vantage=Vantage.EXPORT,
)
