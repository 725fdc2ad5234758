"""The blocks, parts and items that messages are made of."""

from collections.abc import Iterable, Iterator
from typing import Any, Final, TypeAlias

from nirboard.events import Event
from nirboard.formats.messages.tools import tool_call
from nirboard.formats.messages.values import canonical, first, mapping, structure

Part: TypeAlias = dict[str, Any]

#: The `reason` of a result that stands for the failed status of a tool that the vendor runs.
HOSTED_FAILURE: Final = "the vendor's tool failed"

_HOSTED_CALLS = (
    "code_interpreter_call", "file_search_call", "image_generation_call", "mcp_call",
    "web_search_call",
)  # fmt: skip
_TEXTS = ("text", "input_text", "output_text", "refusal")
_ATTACHMENTS = (
    "image", "image_url", "input_image", "audio", "input_audio", "video", "file", "input_file",
    "document", "blob", "uri", "inlineData", "inline_data", "fileData", "file_data",
)  # fmt: skip
_THOUGHTS = ("thinking", "redacted_thinking", "reasoning", "reasoningContent")

# Converse and Gemini give a part no type: its one key says what it is.
_CALL_KEYS = ("toolUse", "functionCall", "function_call")
_RESULT_KEYS = ("toolResult", "functionResponse", "function_response")
_CALL_ENDINGS = ("_call", "tool_use", "tool-call", "toolCall")
_RESULT_ENDINGS = ("_call_output", "tool_result", "tool-result", "tool_call_response")
_CALL_IDS = (
    "call_id", "tool_call_id", "tool_use_id", "toolUseId", "toolUseID", "toolCallId", "id",
)  # fmt: skip
_FAILED = ("error", "failed", "rejected-by-user")


def split(content: Any) -> list[Part]:
    """A table that met both strings and lists in `content` stores the lists as JSON."""
    if isinstance(content, str) and content.startswith("[{"):
        parsed = structure(content)
        if isinstance(parsed, list) and all(map(_is_part, parsed)):
            return parsed
    entries = content if isinstance(content, list) else [content]
    return [
        entry if isinstance(entry, dict) else {"text": str(entry)}
        for entry in entries
        if entry is not None
    ]


def texts(parts: Iterable[Part]) -> list[str]:
    found = (first(part, "text", "content", "refusal") for part in parts if _is_text(part))
    values = (text.get("value") if isinstance(text, dict) else text for text in found)
    return [text for text in values if isinstance(text, str)]


def text_of(content: Any) -> str | None:
    """A tool's output as text, whether it is a string, a list of parts or any other value."""
    if content is None:
        return None
    parts = split(content)
    if all(map(_is_part, parts)):
        return "\n".join(texts(parts) + [canonical(p["json"]) for p in parts if p.get("json")])
    return canonical(content)


def actions(parts: Iterable[Part]) -> Iterator[Event]:
    for part in parts:
        if is_result(part):
            yield result(part)
        elif _is_call(part):
            yield call(part)
            if part.get("type") == "mcp_call" and (outcome := first(part, "error", "output")):
                yield result({**part, "output": outcome, "is_error": bool(part.get("error"))})
            elif _type(part) in _HOSTED_CALLS and part.get("status") == "failed":
                call_id = first(part, *_CALL_IDS)
                yield Event(
                    kind="tool_result", call_id=call_id, is_error=True, reason=HOSTED_FAILURE
                )


def call(part: Part) -> Event:
    body = mapping(first(part, "function", "custom", *_CALL_KEYS)) or part
    name = first(body, "name", "toolName") or _type(part).removesuffix("_call") or None
    arguments = first(body, "arguments", "input", "args", "action", "operation", "parameters")
    return tool_call(name, arguments, first(part, *_CALL_IDS) or first(body, *_CALL_IDS))


def result(part: Part) -> Event:
    body = mapping(first(part, *_RESULT_KEYS)) or part
    outcome = mapping(body.get("run")) or body  # Amp keeps it one level down
    output = first(outcome, "content", "output", "response", "result", "error")
    is_error = first(outcome, "is_error", "isError")
    is_vendors_error = isinstance(output, dict) and _type(output).endswith("_tool_result_error")
    if is_error is None and (is_vendors_error or outcome.get("status") in _FAILED):
        is_error = True
    text, exit_code = _shell_output(output) or (text_of(output), None)
    call_id = first(body, *_CALL_IDS)
    return Event(
        kind="tool_result", call_id=call_id, text=text, is_error=is_error, exit_code=exit_code
    )


def is_result(part: Part) -> bool:
    return _type(part).endswith(_RESULT_ENDINGS) or _is_keyed(part, _RESULT_KEYS)


def is_attachment(part: Part) -> bool:
    return _type(part) in _ATTACHMENTS or _is_keyed(part, _ATTACHMENTS)


def _shell_output(output: Any) -> tuple[str, int] | None:
    """Hosted shells, and Amp's, give the streams and the exit code as fields."""
    runs = output if isinstance(output, list) else [output]
    if not runs or not all(isinstance(run, dict) for run in runs):
        return None
    holders = (mapping(run.get("outcome")) or run for run in runs)
    codes = [first(holder, "exit_code", "exitCode", "return_code") for holder in holders]
    streams = [run[key] for run in runs for key in ("output", "stdout", "stderr") if key in run]
    if not streams or not all(type(code) is int for code in codes):
        return None
    return "\n".join(str(stream) for stream in streams if stream), next(filter(None, codes), 0)


def _type(part: Part) -> str:
    return str(part.get("type") or "")


def _is_keyed(part: Part, keys: tuple[str, ...]) -> bool:
    return not part.get("type") and any(isinstance(part.get(key), dict) for key in keys)


def _is_call(part: Part) -> bool:
    kind = _type(part)
    return kind == "function" or kind.endswith(_CALL_ENDINGS) or _is_keyed(part, _CALL_KEYS)


def _is_text(part: Part) -> bool:
    return not part.get("thought") and (_type(part) in _TEXTS or not part.get("type"))


def _is_part(value: Any) -> bool:
    """Strict, since a tool's own JSON must not lose its other fields by passing for a part."""
    if not isinstance(value, dict):
        return False
    if kind := _type(value):
        return kind in (*_TEXTS, *_ATTACHMENTS, *_THOUGHTS) or _is_call(value) or is_result(value)
    keys = {key for key, entry in value.items() if entry is not None}
    known = ("text", "json", "cachePoint", *_ATTACHMENTS, *_THOUGHTS, *_CALL_KEYS, *_RESULT_KEYS)
    return len(keys) == 1 and keys.pop() in known
