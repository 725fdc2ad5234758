"""The commands that take something out of a lake at once: `forget` and `redact`."""

from dataclasses import dataclass
from pathlib import Path

from nirboard.erase.forget import list_session, list_user
from nirboard.erase.pages import pages_left
from nirboard.erase.redact import redact_events
from nirboard.erase.sweep import sweep
from nirboard.erase.upkeep import finish_erasure, warn_of_pages
from nirboard.errors import InputError
from nirboard.lake.memory import ERASING
from nirboard.lake.workspace import Workspace, key_of_lake, remember
from nirboard.pipeline.signals import update_signals
from nirboard.privacy.texts import Keep
from nirboard.results import Result


@dataclass(frozen=True)
class Forgotten(Result):
    """What `forget` erased, and the pages that showed it."""

    sessions: int
    events: int
    pages_deleted: list[Path]
    pages_elsewhere: list[Path]  # outside the home, so left for their owner to delete


@dataclass(frozen=True)
class Redacted(Result):
    """How many stored events were redacted again, the digest of the rules, and what changed."""

    events: int
    redaction: str
    changed: int
    pages_deleted: list[Path]


def forget(workspace: Workspace, *, user: str | None, session: str | None) -> Forgotten:
    """Erase a user, or else a session, from the lake and the home. Either may be a pseudonym."""
    with workspace.step("Finding the sessions"):
        key = key_of_lake(workspace)
        if user is not None:
            is_known = list_user(workspace.lake, key, user)
        else:
            is_known = list_session(workspace, key, session or "")
        if not is_known:
            what = "session" if user is None else "user"
            raise InputError(f"the lake holds nothing of that {what}")
        workspace.lake.set_properties("events", {ERASING: "true"})
    swept = sweep(workspace, key)
    warn_of_pages(workspace)
    update_signals(workspace, apply_new_rules=False)
    finish_erasure(workspace, key)
    return Forgotten(swept.sessions, swept.events, swept.pages, pages_left(workspace.home))


def redact(workspace: Workspace, keep: Keep) -> Redacted:
    """Apply the configured rules to every stored event, and cut its text down to `keep`."""
    with workspace.step("Opening the lake"):
        key = key_of_lake(workspace)
        remember(workspace, key)
        events = workspace.lake.accepted().count()
    changed, pages = redact_events(workspace, key, keep, withdraw=True)
    warn_of_pages(workspace)
    update_signals(workspace, apply_new_rules=False)
    finish_erasure(workspace, key)
    return Redacted(events, workspace.config.redaction.digest(), changed, pages)
