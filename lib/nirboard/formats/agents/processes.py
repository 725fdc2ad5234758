"""Shell results, and the exit codes of commands that outlive their call."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from nirboard.events import Event
from nirboard.formats.agents.stages import Stage, hint
from nirboard.formats.recent import Recent
from nirboard.signals.shell.result import read_result

#: On a result: the process that is still running.
RUNNING: Final = "running"

#: On a call: the process that it waits for, or types into.
POLLS: Final = "polls"

#: On a `meta` event: it holds the exit code and the output of the call that it names.
ENDED: Final = "ended"

_LIMIT: Final = 64
_KEPT_OUTPUT: Final = 20_000


def unwrap(result: Event) -> None:
    """Moves the exit code out of a result's text. The header goes too: it repeats the command."""
    if result.text:
        shell = read_result("", result)
        result.text, result.exit_code = shell.output, shell.exit_code


class LateExits(Stage):
    """Holds back the result of a running command until its end is known, or the turn is over."""

    def __init__(self) -> None:
        self._held: list[Event] = []
        self._polls: Recent[tuple[str | None, str | None], str] = Recent(_LIMIT)
        self._ends: Recent[tuple[str | None, str | None], Event] = Recent(_LIMIT)
        self._now: int | None = None

    def feed(self, event: Event) -> Iterator[Event]:
        call = event.thread, event.call_id
        if hint(event, ENDED):
            self._ends[call] = event
            yield from self._release([held for held in self._held if self._has_ended(held)])
            return
        if event.kind == "user":
            yield from self.finish()
        if event.kind != "meta":
            self._now = event.time
        if process := hint(event, POLLS):
            self._polls[call] = process
        if event.kind != "tool_result":
            yield event
        elif process := self._polls.pop(call, None):
            yield from self._polled(process, event)
        elif hint(event, RUNNING):
            self._held.append(event)
            yield from self._release([event] if self._has_ended(event) else self._held[:-_LIMIT])
        else:
            yield event

    def finish(self) -> Iterator[Event]:
        return self._release(self._held[:])

    def _polled(self, process: str, poll: Event) -> Iterator[Event]:
        """The exit code is the command's, so it does not count against the poll as well."""
        for held in self._held:
            if held.thread == poll.thread and hint(held, RUNNING) == process:
                held.text = f"{held.text or ''}\n{poll.text or ''}".strip()[-_KEPT_OUTPUT:]
                if poll.exit_code is not None:
                    held.exit_code = poll.exit_code
                    yield from self._release([held])
                break
        yield poll if poll.exit_code is None else replace(poll, exit_code=None, is_error=False)

    def _has_ended(self, result: Event) -> bool:
        return (result.thread, result.call_id) in self._ends

    def _release(self, results: list[Event]) -> Iterator[Event]:
        """They take the present time, so that the session's clock never runs back."""
        for result in results:
            self._held.remove(result)
            if end := self._ends.get((result.thread, result.call_id)):
                result.exit_code, result.text = end.exit_code, end.text or result.text
            yield replace(result, time=self._now)
