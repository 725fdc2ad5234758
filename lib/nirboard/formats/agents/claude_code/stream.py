"""The output of `claude -p --output-format stream-json`, and the Agent SDK's messages."""

from collections.abc import Iterator
from typing import Final

from nirboard.events import Event
from nirboard.formats.agents.claude_code import bills, messages
from nirboard.formats.agents.context import context
from nirboard.formats.agents.stages import in_stages
from nirboard.formats.messages import mapping
from nirboard.formats.reader import Reader, Vantage
from nirboard.formats.records import Record, passed_over

_NAME: Final = "claude_code_stream"
_OWN_KEYS: Final = frozenset({"uuid", "parent_tool_use_id", "total_cost_usd", "mcp_servers"})
_FOREIGN_KEYS: Final = frozenset({"kind", "role", "messages"})
_CONTROL: Final = ("control_request", "control_response", "control_cancel_request", "keep_alive")
_BOOKKEEPING: Final = ("system", "stream_event", "rate_limit_event", "tool_progress", *_CONTROL)


def recognises(record: Record) -> bool:
    kind = record.get("type")
    if not isinstance(kind, str) or not _FOREIGN_KEYS.isdisjoint(record):
        return False
    if kind in ("user", "assistant") and not isinstance(record.get("message"), dict):
        return False
    return kind in _CONTROL or ("session_id" in record and not _OWN_KEYS.isdisjoint(record))


def decode(record: Record) -> list[Event]:
    kind = record["type"]
    if kind not in ("user", "assistant", "result", *_BOOKKEEPING):
        return [passed_over(kind)]
    events = list(_events(record))
    for part, event in enumerate(events):
        event.session_id, event.time = record["session_id"], record.get("timestamp")
        event.subagent = event.subagent or bool(record.get("parent_tool_use_id"))
        if event.event_id is None and record.get("uuid"):
            event.event_id = f"{record['uuid']}/{part}"
    return events


def _events(record: Record) -> Iterator[Event]:
    match record:
        case {"type": "assistant", "error": str(), "message": {"model": "<synthetic>"} as message}:
            yield messages.failure(message)
        case {"type": "assistant"}:
            yield from messages.reply(record["message"])
        case {"type": "user"}:
            yield from messages.prompt_or_results(record, record["message"]["content"])
        case {"type": "system", "subtype": "api_retry"}:
            yield Event(kind="api_error")
        case {"type": "system", "subtype": "init"}:
            yield Event(kind="meta", event_id="init", attributes=_attributes(record))
            if isinstance(model := record.get("model"), str):
                yield bills.requested(model)
        case {"type": "result"}:
            by_model = mapping(record.get("modelUsage"))
            yield from bills.stated_total(record.get("total_cost_usd"), by_model)


def _attributes(init: Record) -> dict[str, str]:
    return context(
        "claude_code",
        version=init.get("claude_code_version"),
        directory=init.get("cwd"),
        launcher="headless",
        permission_mode=init.get("permissionMode"),
    )


READER = Reader(
    name=_NAME,
    recognises=recognises,
    decode=decode,
    assemble=in_stages(_NAME, bills.FailedModel, bills.BilledOnce, bills.StatedTotal),
    vantage=Vantage.EXPORT,  # the session's own transcript has its prompts and times as well
)
