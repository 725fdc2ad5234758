"""Codex's log events. They hold no text of a reply, and a prompt only if it is switched on."""

import re

from nirboard.events import SCRIPTED, Event
from nirboard.formats.agents.processes import POLLS, RUNNING, unwrap
from nirboard.formats.logs.envelopes import LogRecord
from nirboard.formats.logs.harness import SCRIPT, stamped, tool_use
from nirboard.formats.messages import mapping, tool_call, usage_fields
from nirboard.formats.spans.claude_code import has_failed, logged_text, prompt_events
from nirboard.formats.spans.span import Attributes

_COUNTS = {
    "input_tokens": "input_token_count",
    "output_tokens": "output_token_count",
    "cache_read_tokens": "cached_token_count",
    "cache_write_tokens": "cache_write_token_count",
}
_REFUSALS = ("denied", "abort")
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)


def decode(log: LogRecord) -> list[Event] | None:
    """One record's events, or None if its type is not known."""
    if (events := _events(log)) is None:
        return None
    for event in events:
        if event.kind in ("assistant", "tool_call", "usage", "api_error"):
            event.model = log.attributes.get("model")
    return stamped(events, log, harness="codex", mode=log.attributes.get("approval_policy"))


def _events(log: LogRecord) -> list[Event] | None:
    fields = log.attributes
    match log.name.removeprefix("codex."):
        case "conversation_starts":
            return [Event(kind="meta")] if fields.get("approval_policy") else []
        case "user_prompt":
            return prompt_events(fields.get("prompt"))
        case "api_request" | "websocket_request":
            return [Event(kind="api_error")] if _is_failed_call(fields) else []
        case "sse_event" | "websocket_event":
            return _completion(fields) if fields.get("event.kind") == "response.completed" else []
        case "tool_decision":
            by_person = str(fields.get("source")).lower() == "user"
            refused = str(fields.get("decision")).startswith(_REFUSALS)
            return [Event(kind="interrupt")] if by_person and refused else []
        case "tool_result":
            return _tool_use(log)
    return None


def _is_failed_call(fields: Attributes) -> bool:
    """Codex also logs its requests for other things, such as the list of models."""
    is_model_call = "responses" in fields.get("endpoint", "responses")
    status = int(fields.get("http.response.status_code") or 0)
    return is_model_call and (status >= 400 or bool(fields.get("error.message")))


def _completion(fields: Attributes) -> list[Event]:
    """A request that only warms the cache has a bill and no reply."""
    if fields.get("error.message"):
        return [Event(kind="api_error")]
    counts = {name: fields.get(spelling) for name, spelling in _COUNTS.items()}
    usage = usage_fields(counts, cache_included=True)
    reply = [Event(kind="assistant")] if usage.get("output_tokens") else []
    return [*reply, Event(kind="usage", **usage)] if usage else []


def _tool_use(log: LogRecord) -> list[Event]:
    fields = log.attributes
    arguments, output = logged_text(fields.get("arguments")), logged_text(fields.get("output"))
    call = tool_call(fields.get("tool_name"), arguments, fields.get("call_id"))
    # A command that ran is a `success` whatever its exit code, which only the output gives.
    result = Event(kind="tool_result", text=output, is_error=has_failed(fields) or None)
    call.hints, result.hints = {}, {}
    if call.tool == "exec":
        call.hints[SCRIPT] = result.hints[SCRIPT] = "true"
    elif str(call.call_id).startswith("exec-"):
        call.hints[SCRIPTED] = "true"
    if call.tool == "write_stdin":
        call.hints[POLLS] = str(mapping(arguments).get("session_id"))
    elif running := _STILL_RUNNING.search(output or ""):
        result.hints[RUNNING] = running[1]
    if call.command or POLLS in call.hints:
        unwrap(result)
    return tool_use(call, result, log)
