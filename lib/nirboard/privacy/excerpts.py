"""The excerpt form of an event: what the lake keeps by default, and what detectors read."""

from typing import Any

from nirboard.events import Event
from nirboard.privacy.arguments import rewrite_arguments
from nirboard.privacy.cutting import cut, is_long
from nirboard.privacy.digests import (
    digest,
    digest_fences,
    digest_lines,
    digest_patch,
    fences,
    is_patch,
)
from nirboard.privacy.keys import Key
from nirboard.privacy.rules import ExcerptRules, RedactionRules
from nirboard.privacy.scripts import excerpt_script, is_script
from nirboard.privacy.shell import excerpt_command


def excerpt(event: Event, key: Key, rules: RedactionRules) -> None:
    """Turns code into digests and cuts long text, in place. Idempotent, under any key.

    Redact first: a cut can part a secret from the name or the header that gives it away.
    """
    limits = rules.excerpts
    if event.text and event.kind == "tool_result":
        is_file = is_file_read(event, limits)
        event.text = digest(event.text, key) if is_file else cut(event.text, limits)
    elif event.text:
        event.text = _excerpt_message(event.text, key, limits)
    if event.command:
        event.command = excerpt_command(event.command, key, limits)
    if event.arguments and is_script(event.tool, event.arguments):
        event.arguments = excerpt_script(event.arguments, key)
    elif event.arguments:
        field = "command" if event.command else ""
        event.arguments = rewrite_arguments(
            event.arguments,
            as_json=lambda value: _excerpt_value(value, "", key, limits),
            as_text=lambda text: _excerpt_string(text, field, key, limits),
        )
    if event.attributes:
        event.attributes = {name: cut(value, limits) for name, value in event.attributes.items()}


def is_file_read(result: Event, limits: ExcerptRules) -> bool:
    """A failed read holds an error message, which detectors need, and no file."""
    if result.tool is None or result.is_error or result.exit_code:
        return False
    return result.tool.rpartition("__")[2] in limits.read_tools  # mcp__server__tool


def _excerpt_message(text: str, key: Key, limits: ExcerptRules) -> str:
    text = digest_fences(text, key)
    if not is_long(text, limits):
        return text
    # A fence may open at the end of a long line of prose, which a cut is free to shorten.
    blocks = ((max(fence.start, fence.code_start - 100), fence.end) for fence in fences(text))
    return digest_fences(cut(text, limits, whole=blocks), key)


def _excerpt_value(value: Any, field: str, key: Key, limits: ExcerptRules) -> Any:
    if isinstance(value, str):
        return _excerpt_string(value, field, key, limits)
    if isinstance(value, list):
        return [_excerpt_value(item, field, key, limits) for item in value]
    if not isinstance(value, dict):
        return value
    names_a_file = not value.keys().isdisjoint(limits.path_fields)
    return {
        name: digest_lines(member, key)
        if names_a_file and name in limits.content_fields and isinstance(member, str)
        else _excerpt_value(member, name, key, limits)
        for name, member in value.items()
    }


def _excerpt_string(text: str, field: str, key: Key, limits: ExcerptRules) -> str:
    if field in limits.edit_fields:
        return digest_lines(text, key)
    if field in limits.patch_fields or is_patch(text):
        return digest_patch(text, key)
    if field in limits.command_fields:
        return excerpt_command(text, key, limits)
    return _excerpt_message(text, key, limits)
