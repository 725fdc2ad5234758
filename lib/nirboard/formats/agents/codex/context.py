"""The attributes of a Codex session: where and how it was run."""

import re
from typing import Any

from nirboard import identity
from nirboard.events import Event
from nirboard.formats.messages import first, mapping
from nirboard.formats.records import Record

_HOME = re.compile(r"(?:\w:|/mnt/\w)?/(?:(?:home|Users)/[^/]+|root)", re.IGNORECASE)
_HEADLESS_ORIGINATORS = ("codex_exec", "codex_sdk")


def described(hints: dict[str, str] | None = None, **attributes: Any) -> list[Event]:
    """Make the event that carries those of the attributes that are known, once for each file."""
    known = {name: value for name, value in attributes.items() if value and isinstance(value, str)}
    if not known:
        return []
    return [Event(kind="meta", event_id=identity.digest(known), attributes=known, hints=hints)]


def launcher(header: Record) -> str | None:
    """Tell whether a person or a program started the session, if the header says."""
    source, originator = header.get("source"), str(header.get("originator"))
    is_subagent = "subagent" in mapping(source) or header.get("thread_source") == "subagent"
    if is_subagent or source in ("exec", "mcp") or originator.startswith(_HEADLESS_ORIGINATORS):
        return "headless"
    return "interactive" if source in ("cli", "vscode") else None


def repository(header: Record) -> str | None:
    """Return the last part of the git remote or the folder, unless that names an account."""
    place = first(mapping(header.get("git")), "repository_url") or header.get("cwd") or ""
    path = re.split("[?#]", str(place))[0].replace("\\", "/").rstrip("/")
    name = re.split("[/:]", path)[-1].removesuffix(".git")
    return None if _HOME.fullmatch(path) or "@" in name else name
