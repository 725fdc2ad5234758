"""GenAI content in log records: a whole model call in one, or one message in each.

A record is read as a span inside the one that it names. So it stands alone, and beside that
span the call still counts once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from nirboard.events import Event
from nirboard.formats.logs.envelopes import LogRecord
from nirboard.formats.messages import mapping, message_events
from nirboard.formats.records import passed_over
from nirboard.formats.spans.decoding import history_events, span_events
from nirboard.formats.spans.span import Span

_DETAILS = "gen_ai.client.inference.operation.details"
_CHOICE = "gen_ai.choice"
_ROLES = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}

NAMES: Final = frozenset({_DETAILS, _CHOICE, *_ROLES})


def decode(logs: Sequence[LogRecord]) -> Iterator[Event]:
    tools: dict[str | None, str | None] = {}
    for log in logs:
        body = mapping(log.body)
        if log.name == _DETAILS:
            span = _span(log, log.digest())
            yield from span_events([replace(span, attributes=span.attributes | body)])
            continue
        span = _span(log, f"{log.span_id}/messages")
        if not (log.trace_id and log.span_id):  # nothing says which call it belongs to
            yield passed_over(log.name)
        elif log.name != _CHOICE:
            said = message_events({**body, "role": _ROLES[log.name]})
            _name_results(said, tools)
            yield from history_events(span, said, log.digest())
        elif not int(body.get("index") or 0):
            yield from span_events([replace(span, events=[(_CHOICE, body)])])


def _span(log: LogRecord, span_id: str) -> Span:
    return Span(
        trace_id=log.trace_id or log.digest(),
        span_id=span_id,
        parent_id=log.span_id,
        start=log.time,
        end=log.time,
        failed=bool(log.attributes.get("error.type")),
        attributes={"gen_ai.operation.name": "chat"} | log.attributes,
    )


def _name_results(said: list[Event], tools: dict[str | None, str | None]) -> None:
    """By its tool's name, the output of a file read is kept private."""
    for event in said:
        if event.kind == "tool_call":
            tools[event.call_id] = event.tool
        elif event.kind == "tool_result":
            event.tool = tools.get(event.call_id)
