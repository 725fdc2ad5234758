"""What a harness says of itself in its requests to a gateway: the session, and who is asking."""

import re
from typing import Any

from nirboard.events import Event
from nirboard.formats.messages import first, mapping, text_of
from nirboard.formats.messages.people import holds_errand, is_errand
from nirboard.formats.records import Record

# Older releases append the session to the user's id. Newer ones send both in a JSON object.
_USER_AND_SESSION = re.compile(r"(user_\w{1,128}?)_account_[\w-]{0,64}_session_([\w-]+)")
_SUBAGENT_MARKS = ("cc_is_subagent=true", "Agent threads always have their cwd reset")
_SUBAGENT_HEADERS = ("x-claude-code-agent-id", "x-openai-subagent")
_MAIN_MARK = "You are an interactive"


def user_and_session(user_id: Any) -> tuple[Any, Any]:
    """Return the two ids that Claude Code packs into `metadata.user_id`, or else it and None."""
    if isinstance(user_id, str) and (found := _USER_AND_SESSION.fullmatch(user_id)):
        return found[1], found[2]
    named = mapping(user_id)
    return first(named, "account_uuid", "device_id") or user_id, named.get("session_id")


def is_subagent(request: Record, headers: Record) -> bool:
    """Say whether a request's headers or system prompt show that no person is speaking."""
    if any(value and name.lower() in _SUBAGENT_HEADERS for name, value in headers.items()):
        return True
    system = _system_prompt(request)
    return any(mark in system for mark in _SUBAGENT_MARKS) or holds_errand(system)


def is_side_call(request: Record, history: list[Event]) -> bool:
    """Say whether a request is housekeeping, such as a quota probe or the naming of a session."""
    system = _system_prompt(request)
    is_helper = bool(system) and _MAIN_MARK not in system and not request.get("tools")
    opening = next((event.text for event in history if event.kind == "user"), None)
    return is_helper or request.get("max_tokens") == 1 or is_errand(opening or "")


def _system_prompt(request: Record) -> str:
    messages = request.get("messages")
    opening = mapping(messages[0]) if isinstance(messages, list) and messages else {}
    inline = opening.get("content") if opening.get("role") == "system" else None
    return text_of(request.get("system") or inline) or ""
