"""What a request and a response say, whichever API they belong to."""

from dataclasses import dataclass, field
from typing import Any

from nirboard.events import Event
from nirboard.formats.messages import (
    events_of,
    first,
    mapping,
    service_tier,
    structure,
    usage_fields,
)
from nirboard.formats.native import is_placeholder
from nirboard.formats.records import Record
from nirboard.formats.requests import clients, streams

REDACTED = "redacted-by-litellm"

SESSION_KEYS = (
    "session_id", "sessionId", "conversation_id", "conversationId", "thread_id", "threadId",
    "chat_id", "session", "conversation", "litellm_session_id",
)  # fmt: skip
_USER_KEYS = ("user_id", "userId", "end_user", "user", "safety_identifier")
_TAG_KEYS = (
    "metadata", "requestMetadata", "request_metadata", "request_tags", "databricks_options",
    "context", "custom_inputs",
)  # fmt: skip


@dataclass(slots=True, kw_only=True)
class Response:
    reply: list[Event] = field(default_factory=list)
    is_logged: bool = False
    failed: bool = False
    id: Any = None
    model: Any = None
    usage: dict[str, Any] = field(default_factory=dict)
    cost: Any = None
    time: Any = None
    ended: Any = None
    milliseconds: Any = None
    body: Record = field(default_factory=dict)


def read_history(request: Record) -> list[Event]:
    history = events_of(first(request, "messages", "input", "contents"), "user")
    return [] if _is_redacted(history) else history


def read_response(body: Any) -> Response:
    body = structure(body)
    if chunks := streams.chunks_of(body):
        body = streams.joined(chunks)[-1]
    if not isinstance(body, dict):
        return Response()
    messages = _reply_messages(body)
    reply = events_of(messages, "assistant")
    is_logged = messages is not None and not _is_redacted(reply)
    return Response(
        reply=reply if is_logged else [],
        is_logged=is_logged,
        failed=bool(body.get("error") or body.get("error_code")) or body.get("status") == "failed",
        id=identifier(first(body, "id", "responseId")),
        model=first(body, "model", "modelVersion"),
        usage=_usage(body),
        cost=mapping(body.get("usage")).get("cost"),
        time=first(body, "created", "created_at", "createTime") or None,
        ended=body.get("completed_at"),
        milliseconds=mapping(body.get("metrics")).get("latencyMs")
        or mapping(body.get(streams.METRICS)).get("invocationLatency"),
        body=body,
    )


def billed(usage: Any, *, cache_included: bool) -> dict[str, Any]:
    """No call takes no tokens: a logger that did not count them writes zeros."""
    fields = usage_fields(usage, cache_included=cache_included)
    return fields if any(fields.values()) else {}


def identifier(value: Any) -> Any:
    """None for a placeholder, which would gather strangers under one name."""
    if isinstance(value, dict):
        value = value.get("id")
    if isinstance(value, str):
        is_content = value.startswith("[") or "\n" in value  # as `conversation` may hold
        return None if is_content or is_placeholder(value) else value
    return value if type(value) in (int, float) else None


def session_in(*places: Record) -> Any:
    return _tagged(SESSION_KEYS, places)


def user_in(*places: Record) -> Any:
    return clients.user_and_session(_tagged(_USER_KEYS, places))[0]


def client_session_in(*places: Record) -> Any:
    return identifier(clients.user_and_session(_tagged(("user_id",), places))[1])


def declined_by(body: Record, asked_for: Any) -> Any:
    """Return the model that was meant to answer, if the response says that another took over."""
    for block in _entries(body.get("content")):
        if block.get("type") == "fallback":
            return mapping(first(block, "from", "from_")).get("model") or asked_for
    steps = _entries(mapping(body.get("usage")).get("iterations"))
    return asked_for if any(step.get("type") == "fallback_message" for step in steps) else None


def _entries(value: Any) -> list[Record]:
    return [mapping(entry) for entry in value] if isinstance(value, list) else []


def _tagged(keys: tuple[str, ...], places: tuple[Record, ...]) -> Any:
    for place in places:
        for tags in (place, *(mapping(place[key]) for key in _TAG_KEYS if key in place)):
            for key in keys:
                if key in tags and (value := identifier(tags[key])) is not None:
                    return value
    return None


def _reply_messages(body: Record) -> Any:
    """None if the body holds no reply. Of several candidates, clients take the first."""
    if choices := structure(first(body, "choices", "candidates")):
        message = mapping(first(mapping(choices[0]), "message", "content"))
        return message | {"role": "assistant"} if message else None
    if (output := structure(body.get("output"))) is not None:
        return output.get("message") if isinstance(output, dict) else output
    if "content" in body or "tool_calls" in body:
        return body | {"role": "assistant"}
    return body.get("messages")  # an agent's steps


def _usage(body: Record) -> dict[str, Any]:
    usage = mapping(first(body, "usage", "usageMetadata"))
    if tier := service_tier(body):
        usage = usage | {"service_tier": tier}
    is_anthropic = "content" in body and "input_tokens" in usage
    return billed(usage, cache_included=not is_anthropic and "inputTokens" not in usage)


def _is_redacted(events: list[Event]) -> bool:
    texts = {event.text for event in events if event.text}
    return texts == {REDACTED}
