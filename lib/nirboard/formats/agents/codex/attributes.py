"""The attributes of a Codex session: where and how it was run."""

from typing import Final

from nirboard import identity
from nirboard.events import Event
from nirboard.formats.agents.context import context, repository_name
from nirboard.formats.messages import mapping
from nirboard.formats.records import Record

_HEADLESS_ORIGINATORS: Final = ("codex_exec", "codex_sdk")


def described(attributes: dict[str, str], hints: dict[str, str] | None = None) -> Event:
    """Make the event that carries attributes. Saying them again in a file adds no second one."""
    name = identity.digest(attributes, hints)
    return Event(kind="meta", event_id=name, attributes=attributes, hints=hints)


def attributes_of(header: Record) -> dict[str, str]:
    """Read a rollout's header. The git remote names the repository better than a folder does."""
    places = mapping(header.get("git")).get("repository_url"), header.get("cwd")
    named = (p for p in places if isinstance(p, str) and (repository_name(p) or "").strip("."))
    version, directory = header.get("cli_version"), next(named, None)
    return context("codex", version=version, directory=directory, launcher=_launcher(header))


def is_subagent(header: Record) -> bool:
    return "subagent" in mapping(header.get("source")) or header.get("thread_source") == "subagent"


def _launcher(header: Record) -> str | None:
    source, originator = header.get("source"), str(header.get("originator"))
    if (
        is_subagent(header)
        or source in ("exec", "mcp")
        or originator.startswith(_HEADLESS_ORIGINATORS)
    ):
        return "headless"
    return "interactive" if source in ("cli", "vscode") else None
