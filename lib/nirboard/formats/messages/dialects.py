"""One message or item, in any provider's or framework's dialect, as events."""

from collections.abc import Iterator
from typing import Any

from nirboard.events import Event
from nirboard.formats.messages import parts
from nirboard.formats.messages.parts import Part
from nirboard.formats.messages.people import is_interrupt, turn_text
from nirboard.formats.messages.values import first, mapping, structure

_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "agent", "chatbot", "tool-call"), "assistant"),
    **dict.fromkeys(("tool", "function", "ipython", "tool-response"), "tool"),
}


def message_events(message: Any) -> list[Event]:
    """What the person, the model and its tools said. Instructions and thinking are dropped."""
    message = _unwrapped(mapping(message))
    role = _role(message)
    if role is None:
        return [] if message.get("role") else list(parts.actions([message]))
    content = first(message, "content", "parts", "contents", "text", "refusal")
    if role == "tool":
        return _results(message, content)
    blocks = parts.split(content)
    if role == "user":
        results = list(parts.actions(blocks))
        return [*results, *_turn(blocks, results)]
    return [*_answer(blocks), *_actions(message, blocks)]


def _unwrapped(message: Part) -> Part:
    """LangChain saves a message inside an object that names its class."""
    if "lc" in message and isinstance(path := message.get("id"), list) and path:
        return {"type": path[-1], **mapping(message.get("kwargs"))}
    if "role" not in message and isinstance(message.get("data"), dict):
        return {"type": message.get("type"), **message["data"]}
    return message


def _role(message: Part) -> str | None:
    if not message.get("role") and message.get("type") == "function" and "content" not in message:
        return None  # a call on its own, not the result of one
    name = str(first(message, "role", "type")).lower().removeprefix("messagerole.")
    return _ROLES.get(name.removesuffix("chunk").removesuffix("message"))


def _turn(blocks: list[Part], results: list[Event]) -> Iterator[Event]:
    texts = parts.texts(blocks)
    if any(map(is_interrupt, texts)):
        yield Event(kind="interrupt")
    if text := turn_text(texts, (one.text for one in results if isinstance(one.text, str))):
        yield Event(kind="user", text=text)
    elif any(map(parts.is_attachment, blocks)) and not any(map(parts.is_result, blocks)):
        yield Event(kind="user")


def _answer(blocks: list[Part]) -> Iterator[Event]:
    text = "\n".join(parts.texts(blocks)).strip()
    if text.startswith("<think>"):  # open-weight models think aloud, and clients resend the rest
        text = text.partition("</think>")[2].strip()
    if text:
        yield Event(kind="assistant", text=text)


def _actions(message: Part, blocks: list[Part]) -> list[Event]:
    """LangChain lists a call both among the blocks and beside them."""
    events = list(parts.actions(blocks))
    in_blocks = {event.call_id for event in events}
    listed = (parts.call(mapping(entry)) for entry in _listed_calls(message))
    return events + [call for call in listed if call.call_id not in in_blocks]


def _listed_calls(message: Part) -> list[Any]:
    for place in (message, mapping(message.get("additional_kwargs"))):
        if calls := structure(
            first(place, "tool_calls", "toolCalls") or place.get("function_call")
        ):
            return calls if isinstance(calls, list) else [calls]
    return []


def _results(message: Part, content: Any) -> list[Event]:
    blocks = [] if first(message, "tool_call_id", "toolCallId") else parts.split(content)
    results = [parts.result(block) for block in blocks if parts.is_result(block)]
    return results or [parts.result({**message, "content": content})]
