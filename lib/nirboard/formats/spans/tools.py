"""A tool call may be logged three times: asked for, run, and resent with its result."""

from collections import deque
from collections.abc import Iterable, Iterator

from nirboard.events import Event
from nirboard.formats.spans import decoding
from nirboard.formats.spans.content import PAUSE
from nirboard.formats.spans.span import Role
from nirboard.formats.spans.tree import Node

_MOST_OPEN = 256
_ITEM = ("fc_", "ctc_")


class Requests:
    """The calls that a model asked for and that have no result yet, perhaps till a later trace."""

    def __init__(self) -> None:
        self._open: deque[Event] = deque(maxlen=_MOST_OPEN)

    def ask(self, call: Event) -> None:
        call.call_id = call.call_id or _made_up_id(call)
        self._open.append(call)

    def abandon(self) -> None:
        self._open.clear()

    def answer(self, messages: Iterable[Event]) -> Iterator[Event]:
        """The results among a request's messages that are new: those whose calls are open."""
        for result in (event for event in messages if event.kind == "tool_result"):
            if call := next((call for call in self._open if _answers(result, call)), None):
                yield self._close(call, result)

    def run(self, span: Node, *, subagent: bool) -> Iterator[Event]:
        """A tool span's result, and its call unless a model's request already stands for it."""
        used = {event.kind: event for event in span.parts[decoding.USE]}
        if len(used) < 2 or _is_logged_twice(span):
            return
        ran, result = used["tool_call"], used["tool_result"]
        if call := self._request_for(ran):
            # An agent's span lists its requests when it ends, long after they were run.
            call.time = min(filter(None, (call.time, ran.time)), default=None)
        else:
            call, ran.subagent = ran, subagent or None
            self.ask(call)
            yield call
        if result.is_error and PAUSE.match(result.text or ""):
            return  # the call stays open, for the run that is resumed
        if result.text is not None or result.is_error or not _is_awaited(call, ran):
            yield self._close(call, result)

    def _request_for(self, ran: Event) -> Event | None:
        """By id, else by name and arguments, else by name: frameworks respell arguments."""
        named = [call for call in self._open if call.tool == ran.tool]
        same_id = (call for call in self._open if call.call_id == ran.call_id)
        same_use = (c for c in named if (c.command, c.arguments) == (ran.command, ran.arguments))
        return next(same_id, None) or next(same_use, None) or next(iter(named), None)

    def _close(self, call: Event, result: Event) -> Event:
        del self._open[next(n for n, other in enumerate(self._open) if other is call)]
        result.call_id, result.subagent = call.call_id, call.subagent
        if result.time and call.time:
            result.time = max(result.time, call.time)
        return result


def _answers(result: Event, call: Event) -> bool:
    """Some tracers give a Responses call its item's id, and the result the call's own."""
    is_item = str(call.call_id).startswith(_ITEM) and not str(result.call_id).startswith(_ITEM)
    if result.call_id and call.call_id != _made_up_id(call) and not is_item:
        return result.call_id == call.call_id
    return result.tool in (None, call.tool)


def _is_awaited(call: Event, ran: Event) -> bool:
    """Whether the next request will bring the output that the tool's own span left out."""
    return call is not ran and call.call_id == ran.call_id


def _is_logged_twice(span: Node) -> bool:
    """As by a framework and, inside its span, by an MCP client and server."""
    for outer in span.ancestors():
        if outer.role == Role.TOOL:
            return _tool(outer) == _tool(span)
        if outer.role != Role.STEP:
            break
    return False


def _tool(span: Node) -> str | None:
    return next((event.tool for event in span.parts[decoding.USE]), None)


def _made_up_id(call: Event) -> str:
    return f"span:{call.id}"
