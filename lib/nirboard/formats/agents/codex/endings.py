"""How calls ended, as Codex logs it beside the output that the model is shown."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Final

from nirboard.events import Event
from nirboard.formats.agents.processes import ENDED, POLLS, RUNNING
from nirboard.formats.agents.stages import Stage, hint
from nirboard.formats.messages import first, mapping, text_of
from nirboard.formats.messages.tools import tool_call
from nirboard.formats.recent import Recent
from nirboard.formats.records import Record

#: On a `meta` event: it says whether the patch or MCP call that it names failed.
SETTLED: Final = "settled"

#: The process that a command ran as.
PROCESS: Final = "process"

PATCH_TOOL: Final = "apply_patch"
SHELL_TOOL: Final = "exec_command"

_CTRL_C: Final = "\\u0003"
_INTERRUPTED: Final = (130, -2)
_LIMIT: Final = 256


def ending(payload: Record) -> list[Event]:
    """Read the notice or item that ends a command, a patch or an MCP call."""
    call = first(payload, "call_id", "id")
    match payload:
        case {"type": "exec_command_end" | "CommandExecution", "exit_code": code}:
            text = first(payload, "aggregated_output", "stdout", "stderr")
            end = Event(kind="meta", call_id=call, exit_code=code, text=text, hints={ENDED: "1"})
            if payload.get("source") != "user_shell":
                end.command = tool_call(SHELL_TOOL, {"command": payload.get("command")}).command
            if payload["type"] == "CommandExecution":
                end.hints = {ENDED: "1", PROCESS: str(payload.get("process_id"))}
            return [end]
        case {"type": "mcp_tool_call_end" | "McpToolCall"}:
            named = mapping(payload.get("invocation")) or payload
            tool = f"mcp__{named.get('server')}__{named.get('tool')}"
            failure = mcp_failure(payload)
            end = Event(kind="meta", call_id=call, tool=tool, text=failure, hints={SETTLED: "1"})
            return [replace(end, is_error=failure is not None)]
    return []


def mcp_failure(item: Record) -> str | None:
    """Return what a failed MCP call said, or None if it went through."""
    result = mapping(item.get("result"))
    answer = mapping(result.get("Ok")) or result
    error: Any = result.get("Err") or mapping(item.get("error")).get("message")
    if error or first(answer, "isError", "is_error") or item.get("status") == "failed":
        return text_of(error or answer.get("content")) or ""
    return None


class McpResults(Stage):
    """Gives an MCP call's result the status that Codex logged just before it."""

    def __init__(self) -> None:
        self._ends: Recent[tuple[str | None, str | None], Event] = Recent(_LIMIT)

    def feed(self, event: Event) -> Iterator[Event]:
        call = event.thread, event.call_id
        if hint(event, SETTLED):
            self._ends[call] = event
        elif event.kind == "tool_result" and (end := self._ends.pop(call, None)):
            yield replace(event, is_error=end.is_error, text=end.text or event.text)
        else:
            yield event


class OwnStops(Stage):
    """A command that the model stopped has not failed, and no person has interrupted it.

    Codex logs a person's stop as an aborted turn, and never as a command's exit code.
    """

    def __init__(self) -> None:
        self._stopped: Recent[tuple[str | None, str | None], bool] = Recent(_LIMIT)

    def feed(self, event: Event) -> Iterator[Event]:
        if (polled := hint(event, POLLS)) and _CTRL_C in (event.arguments or ""):
            self._stopped[event.thread, polled] = True
        process = event.thread, hint(event, RUNNING) or hint(event, PROCESS)
        if event.exit_code and (
            self._stopped.pop(process, None) or event.exit_code in _INTERRUPTED
        ):
            event = replace(event, exit_code=None, is_error=False)
        yield event
