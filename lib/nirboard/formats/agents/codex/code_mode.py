"""Code mode, in which the model calls its tools from a script that it passes to `exec`.

A script is one tool call. The commands and patches in it follow as calls of their own, and each
gets its result from Codex's record of its end or, failing that, from what the script printed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Final

from nirboard.events import OPENED, SCRIPTED, UNREAD, Event
from nirboard.formats.agents.codex.endings import PATCH_TOOL, PROCESS, SETTLED, SHELL_TOOL
from nirboard.formats.agents.codex.javascript import ScriptCall, calls_in
from nirboard.formats.agents.processes import ENDED, POLLS, RUNNING
from nirboard.formats.agents.stages import Stage, hint
from nirboard.formats.messages import first, mapping, parts
from nirboard.formats.messages.tools import tool_call
from nirboard.formats.messages.values import structure
from nirboard.formats.recent import Recent

#: On a `meta` event: its file records the end of every command.
LOGS_ENDS: Final = "logs_ends"

#: On a `meta` event: it holds one of the things that a script printed.
PRINTED: Final = "printed"

SCRIPT_TOOL: Final = "exec"

_SHELL_TOOLS: Final = (SHELL_TOOL, "shell_command", "shell")
_SHOWS_STATUS: Final = "shows_status"  # on a call whose script prints exit codes
_NESTED_ID: Final = "exec-"
_STATE: Final = re.compile(r"Script (?:(completed|failed|terminated)|running with cell ID (\S+))\n")
_ERROR: Final = "Script error:\n"
_EXIT_CODE: Final = re.compile(r"\bexit(?:[_ ]code)?[=: ]+(-?\d{1,3})\b", re.IGNORECASE)
_MOST_PRINTED: Final = 128
_LIMIT: Final = 64


def nested_calls(script: Event) -> Iterator[Event]:
    """Yield the commands, polls and patches that a call of `exec` holds."""
    code = script.arguments or ""
    hints = {SCRIPTED: script.call_id or ""}
    if "exit_code" in code:
        hints[_SHOWS_STATUS] = "1"
    for number, call in enumerate(filter(None, map(_as_event, calls_in(code))), start=1):
        name = f"{script.call_id}.{number}"
        yield replace(call, call_id=name, hints=hints | (call.hints or {}))


def _as_event(call: ScriptCall) -> Event | None:
    given = {name: v for name, v in mapping(call.argument).items() if type(v) in (str, int)}
    if call.tool in _SHELL_TOOLS:
        event = tool_call(call.tool, {"cmd": first(mapping(call.argument), "cmd", "command")})
        return replace(event, arguments=None, hints=None if event.command else {UNREAD: "1"})
    if call.tool == "write_stdin":
        return replace(tool_call(call.tool, given), hints={POLLS: str(given.get("session_id"))})
    if call.tool == PATCH_TOOL:
        return tool_call(call.tool, call.argument if type(call.argument) is str else None)
    return None


def printed(call_id: str | None, output: Any) -> Iterator[Event]:
    """Yield each thing that a script printed, which its result holds only joined together."""
    texts = parts.texts(parts.split(output))
    if not (texts and _STATE.match(texts[0])):
        return
    for number, text in enumerate(texts[1 : _MOST_PRINTED + 2]):
        event = Event(kind="meta", call_id=call_id, text=text, hints={PRINTED: str(number)})
        fields = mapping(structure(text))
        if isinstance(fields.get("output"), str):
            code, process = fields.get("exit_code"), fields.get("session_id")
            event.text, event.exit_code = fields["output"], code if type(code) is int else None
            if process is not None and event.exit_code is None:
                event.hints = {PRINTED: str(number), RUNNING: str(process)}
        yield event


@dataclass(slots=True)
class _Script:
    call: Event
    calls: list[Event] = field(default_factory=list)  # its own, while they have no result
    printed: list[Event] = field(default_factory=list)
    result: Event | None = None
    is_opened: bool = False  # whether it is known to have called a tool


@dataclass(slots=True)
class _Thread:
    """The scripts of one file."""

    logs_ends: bool = False
    unannounced: _Script | None = None  # its call is held until its own calls are known
    answered: _Script | None = None  # what it printed comes next
    latest: _Script | None = None
    scripts: Recent[str | None, _Script] = field(default_factory=lambda: Recent(_LIMIT))
    cells: Recent[str, _Script] = field(default_factory=lambda: Recent(_LIMIT))

    def feed(self, event: Event) -> Iterator[Event]:
        if hint(event, PRINTED) is not None:
            if self.answered and len(self.answered.printed) <= _MOST_PRINTED:
                self.answered.printed.append(event)
        elif hint(event, SCRIPTED) is not None and self.latest:
            yield from self._add(self.latest, event)
        else:
            yield from self.flush()
            yield from self._take(event)

    def flush(self) -> Iterator[Event]:
        if script := self.unannounced:
            self.unannounced = None
            yield script.call
        if script := self.answered:
            self.answered = None
            yield from self._close(script)

    def _add(self, script: _Script, call: Event) -> Iterator[Event]:
        if not script.is_opened:
            script.is_opened, self.unannounced = True, None
            yield replace(script.call, hints={OPENED: "1"})
        if hint(call, UNREAD) and self.logs_ends:
            return  # if it runs, its end will give its text
        script.calls.append(call)
        yield call

    def _take(self, event: Event) -> Iterator[Event]:
        is_nested = (event.call_id or "").startswith(_NESTED_ID)
        self.logs_ends |= bool(hint(event, LOGS_ENDS))
        if event.kind == "tool_call" and event.tool == SCRIPT_TOOL:
            self.scripts[event.call_id] = self.latest = self.unannounced = _Script(event)
        elif is_nested and hint(event, ENDED):
            yield from self._command_ended(event)
        elif is_nested and hint(event, SETTLED):
            yield from self._call_of(event)
            yield replace(event, kind="tool_result", hints=None)
        elif event.kind == "tool_result" and event.call_id in self.scripts:
            yield from self._answer(self.scripts[event.call_id], event)
        else:
            cell = (
                mapping(structure(event.arguments)).get("cell_id") if event.tool == "wait" else None
            )
            if script := self.cells.get(str(cell)):
                self.scripts[event.call_id] = script
            yield event

    def _answer(self, script: _Script, result: Event) -> Iterator[Event]:
        """Take the result of a script, or of a call that waited for it."""
        state = _STATE.match(result.text or "")
        if state is None:  # refused, or aborted by the person
            yield result
            return
        script.result, self.answered = result, script
        if state[2]:
            self.cells[state[2]], script.result = script, None

    def _command_ended(self, end: Event) -> Iterator[Event]:
        result = replace(end, kind="tool_result", command=None)
        result.hints = {PROCESS: hint(end, PROCESS) or ""}
        for script in reversed(self.scripts.values()):
            for call in script.calls:
                if call.command is not None and call.command == end.command:
                    script.calls.remove(call)
                    yield replace(result, call_id=call.call_id)
                    return
        if end.command:
            yield from self._call_of(replace(end, tool=SHELL_TOOL))
            yield result

    def _call_of(self, end: Event) -> Iterator[Event]:
        """Make the call that only its end tells of."""
        if self.latest:
            self.latest.is_opened = True
        call = replace(end, kind="tool_call", text=None, exit_code=None, is_error=None)
        yield replace(call, hints={SCRIPTED: "1"})

    def _close(self, script: _Script) -> Iterator[Event]:
        if (result := script.result) is None:
            return
        _, threw, error = (result.text or "").rpartition(_ERROR)
        failed = (result.text or "").startswith("Script failed")
        patches = [call for call in script.calls if call.tool == PATCH_TOOL]
        others = [call for call in script.calls if call.tool != PATCH_TOOL]
        shown = [part for part in script.printed if not (part.text or "").startswith(_ERROR)]
        if not self.logs_ends:
            yield from _results(others, shown, len(patches), result)
        script.calls = [call for call in others if call.command and self.logs_ends]
        script.printed = []
        if failed:
            culprit = patches[-1] if patches and PATCH_TOOL in error else result
            text = error if threw else result.text
            yield replace(result, call_id=culprit.call_id, text=text, is_error=True)
        elif script.is_opened:
            for patch in patches:
                yield replace(result, id=patch.id, call_id=patch.call_id, text=None, is_error=False)
        else:
            yield replace(result, is_error=False)


def _results(calls: list[Event], shown: list[Event], patches: int, end: Event) -> Iterator[Event]:
    """Share out what a script printed. A call whose output cannot be told apart gets no result."""
    if len(calls) == 1 and len(shown) > 1 and not patches:
        told = next((p for p in shown if p.exit_code is not None or hint(p, RUNNING)), shown[0])
        shown = [replace(told, text="\n".join(part.text or "" for part in shown))]
    if len(shown) != len(calls):
        return
    for call, part in zip(calls, shown, strict=True):
        code = part.exit_code
        if code is None and hint(call, _SHOWS_STATUS):
            lines = (part.text or "").strip().split("\n")
            status = _EXIT_CODE.search(lines[-1]) or _EXIT_CODE.search(lines[0])
            code = int(status[1]) if status else None
        if not hint(call, UNREAD):
            yield replace(
                part, kind="tool_result", call_id=call.call_id, exit_code=code, time=end.time
            )


class Scripts(Stage):
    """Pairs the calls that scripts made with their results."""

    def __init__(self) -> None:
        self._threads: Recent[str | None, _Thread] = Recent(_LIMIT * _LIMIT)

    def feed(self, event: Event) -> Iterator[Event]:
        thread = self._threads[event.thread] = self._threads.get(event.thread) or _Thread()
        return thread.feed(event)

    def finish(self) -> Iterator[Event]:
        for thread in self._threads.values():
            yield from thread.flush()
