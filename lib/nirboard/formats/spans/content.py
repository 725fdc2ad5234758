"""Finds the messages and the tool data on a span, wherever its instrumentation put them."""

import re
from collections.abc import Iterator
from typing import Any, Final

from nirboard.events import Event
from nirboard.formats.messages import first, mapping, message_events, structure, tool_call
from nirboard.formats.spans import conventions
from nirboard.formats.spans.span import Attributes, Span

#: Exceptions with which a tool waits for a person or hands over. They are no failures.
PAUSE: Final = re.compile(
    r"(?:[\w.]+\.)?(?:GraphInterrupt|NodeInterrupt|ParentCommand|ApprovalRequired|CallDeferred)\b"
    r"|[(\[]Interrupt\(value="
)

_ARGUMENTS = (
    "gen_ai.tool.call.arguments", "gen_ai.tool.args", "gcp.vertex.agent.tool_call_args",
    "tool_arguments", "ai.toolCall.args", *conventions.INPUT,
)  # fmt: skip
_RESULT = (
    "gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "tool_response",
    "ai.toolCall.result", *conventions.OUTPUT,
)  # fmt: skip

# Where a request, a response or an application's own arguments keep what was said, best first.
_HOLDERS = {
    "user": (
        "messages", "contents", "new_message", "question", "query", "user_input", "user_message",
        "input", "message", "prompt", "prompts", "task", "content", "text", "request", "inputs",
        "kwargs",
    ),
    "assistant": (
        "choices", "candidates", "generations", "final_answer", "answer", "messages", "message",
        "output", "response", "result", "completion", "content", "text",
    ),
}  # fmt: skip
_ALTERNATIVES = ("choices", "candidates")
_TYPED_HOLDERS = ("text", "Generation", "GenerationChunk", "LLMResult")

# OpenInference names each level of a flattened message twice.
_WRAPPERS = ("message", "message_content", "tool_call")


def history(span: Span) -> list[Event]:
    """The conversation that a span was given."""
    attributes = span.attributes
    messages = (
        _indexed(attributes, "llm.input_messages.")
        or _indexed(attributes, "gen_ai.prompt.")
        or list(_logged_messages(span))
    )
    return _said(messages or first(attributes, *conventions.INPUT), "user")


def handed(span: Span) -> list[Event]:
    """What a span that is no model call was given.

    OpenInference lists on a graph's span the first message of its state, which is the oldest of
    the conversation. So the span's own input comes first.
    """
    given = span.attributes.get("input.value")
    return (
        _said(given, "user")
        if given and "llm.input_messages.0.message.role" in span.attributes
        else history(span)
    )


def replies(span: Span) -> list[Event]:
    """What a span answered. A graph returns its whole state, so the history is left out."""
    attributes = span.attributes
    messages = (
        _indexed(attributes, "llm.output_messages.")
        or _indexed(attributes, "gen_ai.completion.")[:1]
        or list(_logged_choices(span))[:1]
    )
    output = messages or first(attributes, *conventions.OUTPUT) or _vercel_reply(attributes)
    events = _said(output, "assistant")
    asked = max((n for n, event in enumerate(events) if event.kind == "user"), default=-1)
    return [event for event in events[asked + 1 :] if event.kind != "interrupt"]


def tool_use(span: Span) -> tuple[Event, Event]:
    """A tool span's call and result."""
    attributes = span.attributes
    logged = dict(span.events)
    name = first(attributes, *conventions.TOOL_NAME, "traceloop.entity.name") or span.name
    request = logged.get("gen_ai.tool.message", {})
    arguments = first(attributes, *_ARGUMENTS) or request.get("content")
    output = conventions.unquoted(first(attributes, *_RESULT))
    if output is None:
        output = logged.get("gen_ai.choice", {}).get("message")
    if output is None and span.failed:
        raised = logged.get("exception", {})
        output = span.status_message or raised.get("exception.message")
        if PAUSE.match(kind := str(raised.get("exception.type")).rpartition(".")[2]):
            output = kind

    result = _result(output)
    result.call_id = first(attributes, *conventions.CALL_ID) or result.call_id
    result.tool, result.is_error = name, span.failed or result.is_error
    return tool_call(name, _keywords(arguments), result.call_id), result


def _result(output: Any) -> Event:
    """A framework's own tool message, or MCP's result, holds the flag and the id as well."""
    parsed = structure(output)
    fields = mapping(parsed)
    for wrapper in ("data", "output"):  # of LangChain's messages, and of OpenLLMetry's outputs
        if not (inner := mapping(fields.get(wrapper))).keys().isdisjoint(("lc", "tool_call_id")):
            fields = inner
    if "lc" in fields or "tool_call_id" in fields or "isError" in fields:
        message = fields if "lc" in fields else {**fields, "role": "tool"}
    else:
        is_shell_run = not fields.keys().isdisjoint(("exit_code", "exitCode", "return_code"))
        message = {"role": "tool", "content": parsed if is_shell_run else output}
    results = (event for event in message_events(message) if event.kind == "tool_result")
    return next(results, Event(kind="tool_result"))


def _keywords(arguments: Any) -> Any:
    """Decorators log a function's arguments as `args` and `kwargs`."""
    call = mapping(arguments)
    return call["kwargs"] if call.get("kwargs") and not call.get("args") else arguments


def _said(value: Any, role: str, *, is_field: bool = False) -> list[Event]:
    """Bare text is from `role`. JSON of no known layout is text, unless it is the whole input."""
    parsed = structure(value)
    if isinstance(parsed, dict):
        events = _said_in_object(parsed, role)
    elif isinstance(parsed, list):
        events = _said_in_array(parsed, role)
    else:
        events, is_field = [], True
    if not events and isinstance(value, str) and is_field:
        return message_events({"role": role, "content": value})
    return events


def _said_in_array(entries: list[Any], role: str) -> list[Event]:
    match entries:
        case ["user" | "human" | "assistant" | "ai" | "system" as speaker, str(text)]:
            return message_events({"role": speaker, "content": text})
    return [event for entry in entries for event in _said(entry, role)]


def _said_in_object(entry: Attributes, role: str) -> list[Event]:
    if _is_tool_definition(entry):
        return []
    if "tool.name" in entry:
        return [tool_call(entry["tool.name"], entry.get("tool.args"))]
    if not entry.keys().isdisjoint(("parts", "tool_calls")) and "type" not in entry:
        entry = {"role": role, **entry}
    if (events := message_events(entry)) or "role" in entry:
        return events
    if entry.get("type") and not str(entry["type"]).endswith(_TYPED_HOLDERS):
        return []
    for key in _HOLDERS[role]:
        if held := entry.get(key):
            return _said(held[0] if key in _ALTERNATIVES else held, role, is_field=True)
    match entry.get("args"):
        case [only]:  # of a decorated function; among several, the message cannot be told
            return _said(only, role)
    return []


def _is_tool_definition(message: Attributes) -> bool:
    """Langfuse lists the tools on offer as messages."""
    content = message.get("content")
    is_schema = isinstance(content, dict) and ("function" in content or "input_schema" in content)
    return is_schema and message.get("role") == "tool" and not message.get("tool_call_id")


def _indexed(attributes: Attributes, prefix: str) -> list[Any]:
    """Rebuilds the messages that were flattened to `prefix0.role`, `prefix0.content` and so on."""
    root: Attributes = {}
    for name, value in attributes.items():
        if name.startswith(prefix) and name[len(prefix) : len(prefix) + 1].isdigit():
            *path, leaf = (key for key in name[len(prefix) :].split(".") if key not in _WRAPPERS)
            holder = root
            for key in path:
                if not isinstance(holder.get(key), dict):
                    holder[key] = {}
                holder = holder[key]
            holder.setdefault(leaf, value)
    return _with_arrays(root) or []


def _with_arrays(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if value and all(key.isdigit() for key in value):
        return [_with_arrays(value[key]) for key in sorted(value, key=int)]
    return {key: _with_arrays(member) for key, member in value.items()}


def _logged(span: Span) -> Iterator[tuple[str, Attributes]]:
    """Span events with their bodies. Logfire keeps them in an attribute."""
    for name, attributes in span.events:
        yield name, mapping(attributes.get("gen_ai.event.content")) or attributes
    if isinstance(kept := structure(span.attributes.get("events")), list):
        yield from ((str(body.get("event.name")), body) for body in map(mapping, kept))


def _logged_messages(span: Span) -> Iterator[Attributes]:
    for name, body in _logged(span):
        match name.split("."):
            case ["gen_ai", role, "message"]:
                yield {**body, "role": role}


def _logged_choices(span: Span) -> Iterator[Attributes]:
    for name, body in _logged(span):
        if name == "gen_ai.choice":
            message = mapping(body.get("message"))
            if message.keys().isdisjoint(("role", "content", "tool_calls")):
                message = {"content": body.get("message")}
            yield {"tool_calls": body.get("tool_calls"), **message, "role": "assistant"}


def _vercel_reply(attributes: Attributes) -> Attributes:
    text, calls = attributes.get("ai.response.text"), attributes.get("ai.response.toolCalls")
    return {"role": "assistant", "content": text, "tool_calls": calls}
