"""Claude Code's own attribute names, which its spans and its log events share."""

from dataclasses import replace
from typing import Any, Final

from nirboard.events import WITHHELD, Event
from nirboard.formats.messages import first, mapping, message_events, usage_fields
from nirboard.formats.spans.span import BILLED, Attributes, Span

# What Claude Code and Codex log in place of a text that they were not asked to log.
_PLACEHOLDERS = ("<REDACTED>", "[REDACTED]")

#: The span of one prompt and all that it set off.
INTERACTION: Final = "claude_code.interaction"

_REQUEST = "claude_code.llm_request"
_TOOL = "claude_code.tool"
_PERMISSION = "claude_code.tool.blocked_on_user"
_EXECUTION = "claude_code.tool.execution"

# Any other source of a request is a sub-agent, or a chore such as a title or a compaction.
_MAIN_SOURCES = ("repl_main_thread", "sdk", "main")


def conventional(span: Span) -> Span:
    """The span with its facts under OpenTelemetry GenAI's names too. Others' spans are kept."""
    own = span.attributes
    if span.name == INTERACTION:
        added: Attributes = {"gen_ai.operation.name": "invoke_agent"}
    elif span.name == _REQUEST:
        reply = logged_text(own.get("response.model_output"))
        added = {
            "gen_ai.operation.name": "chat",
            "gen_ai.output.messages": [{"role": "assistant", "content": reply}],
            "gen_ai.usage.cost": own.get("cost_usd"),
            BILLED: usage_of(own),
        }
        span = replace(span, is_aside=is_aside(own), failed=span.failed or has_failed(own))
    elif span.name == _TOOL:
        added = {
            "gen_ai.tool.name": own.get("tool_name"),
            "gen_ai.tool.call.id": own.get("tool_use_id"),
            "gen_ai.tool.call.arguments": tool_arguments(own),
            "gen_ai.tool.call.result": dict(span.events).get("tool.output", {}).get("output"),
        }
    else:
        return span
    return replace(span, attributes=added | own)


def prompt_events(logged: Any) -> list[Event]:
    """The turn that a logged prompt is, if a person wrote it. A withheld one has no text."""
    if (text := logged_text(logged)) is None:
        return [Event(kind="user", hints={WITHHELD: "true"})]
    return message_events({"role": "user", "content": text})


def logged_text(value: Any) -> str | None:
    return value if isinstance(value, str) and value and value not in _PLACEHOLDERS else None


def tool_arguments(attributes: Attributes) -> Attributes:
    """A call's input, or as much of it as was logged. Only `full_command` is never cut short."""
    summary = mapping(attributes.get("tool_parameters")) or attributes
    named = {"command": summary.get("full_command"), "file_path": summary.get("file_path")}
    return mapping(attributes.get("tool_input")) | {k: v for k, v in named.items() if v}


def tool_failure(span: Span) -> Event | None:
    """The result of the tool call around this span, if this span says that it went wrong."""
    if span.name == _PERMISSION and span.attributes.get("decision") == "reject":
        return refusal(span.attributes.get("source"))
    if span.name == _EXECUTION and (span.failed or has_failed(span.attributes)):
        text = first(span.attributes, "error") or span.status_message
        return Event(kind="tool_result", is_error=True, text=text)
    return None


def refusal(source: Any) -> Event:
    """The result of a call that was not allowed, worded as the failure rules know it."""
    by_person = str(source).startswith("user")
    return Event(
        kind="tool_result",
        is_error=True,
        text="Rejected by the user" if by_person else "Denied by policy",
    )


def usage_of(request: Attributes) -> dict[str, Any]:
    """Native usage fields. Claude Code calls the standard speed `normal`."""
    renamed = {
        "cache_write_1h_tokens": request.get("cache_creation_1h_tokens"),
        "speed": None if request.get("speed") == "normal" else request.get("speed"),
    }
    return usage_fields(request | renamed, cache_included=False)


def has_failed(attributes: Attributes) -> bool:
    return attributes.get("success") in (False, "false")


def is_aside(attributes: Attributes) -> bool:
    """Whether a request or a call is outside the person's own conversation."""
    source = first(attributes, "query_source", "query_source_safe")
    return bool(attributes.get("agent_id") or (source and not source.startswith(_MAIN_SOURCES)))
