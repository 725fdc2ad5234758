"""Claude Code's log events. They hold no output of a tool, and text only if it is switched on."""

from typing import Any

from nirboard.events import Event
from nirboard.formats.logs.envelopes import LogRecord
from nirboard.formats.logs.harness import COMMAND, stamped, tool_use
from nirboard.formats.messages import first, tool_call
from nirboard.formats.spans import claude_code
from nirboard.formats.spans.span import Attributes


def decode(log: LogRecord) -> list[Event] | None:
    """One record's events, or None if its type is not known."""
    if (events := _events(log)) is None:
        return None
    for event in events:
        event.subagent = claude_code.is_aside(log.attributes)
    return stamped(events, log, harness="claude_code", mode=log.attributes.get("permission_mode"))


def _events(log: LogRecord) -> list[Event] | None:
    fields = log.attributes
    request: dict[str, Any] = {name: fields.get(name) for name in ("model", "request_id")}
    match log.name.removeprefix("claude_code."):
        case "user_prompt":
            return _prompt(fields)
        case "api_request":
            usage = claude_code.usage_of(fields)
            bill = Event(kind="usage", cost_usd=fields.get("cost_usd") or None, **request, **usage)
            return [Event(kind="assistant", **request), bill]
        case "assistant_response":
            text = claude_code.logged_text(fields.get("response"))
            return [Event(kind="assistant", text=text, **request)]
        case "api_error":
            return [Event(kind="api_error", **request)]
        case "tool_decision" if fields.get("decision") != "reject":
            return [Event(kind="meta")] if fields.get("permission_mode") else []
        case "tool_decision" | "tool_result":
            arguments = claude_code.tool_arguments(fields)
            call = tool_call(fields.get("tool_name"), arguments, fields.get("tool_use_id"))
            return tool_use(call, _result(fields), log)
    return None


def _prompt(fields: Attributes) -> list[Event]:
    events = claude_code.prompt_events(first(fields, "prompt", "prompt_text"))
    for event in events:
        if fields.get("command_name") or (event.text or "").startswith("/"):
            event.hints = {**(event.hints or {}), COMMAND: "true"}
    return events


def _result(fields: Attributes) -> Event:
    if first(fields, "decision", "decision_type") == "reject":
        return claude_code.refusal(first(fields, "source", "decision_source"))
    text = first(fields, "error", "error_type")
    return Event(kind="tool_result", is_error=claude_code.has_failed(fields), text=text)
