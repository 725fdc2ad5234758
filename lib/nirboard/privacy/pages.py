"""Remembers which local files show which sessions' text, so that erasure can find them."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from nirboard.home import InHome, append_record, read_records, write_private
from nirboard.identity import USER

#: The register knows a session by this many digits of its name's SHA-256.
BLIND_LENGTH: Final = 16


@dataclass(frozen=True)
class RegisteredPage:
    """A file that nirboard wrote, and that still exists."""

    path: Path
    sessions: frozenset[str]  # blinded
    is_withdrawn: bool  # it shows erased text, and is its owner's to delete


def write_page(home: Path, page: Path, sessions: Iterable[str], parts: Iterable[str]) -> None:
    """Write a private file that shows these sessions' text, where erasure can find it."""
    register_page(home, page, sessions)
    write_private(page, parts)


def register_page(home: Path, page: Path, sessions: Iterable[str]) -> None:
    """Note which sessions a page shows. Call it before writing the page."""
    _note(home, page, {blind(name) for session in sessions for name in _names_of(session)})


def registered_pages(home: Path) -> list[RegisteredPage]:
    """List the pages that still exist. One that was written again counts by its latest content."""
    latest = {entry["page"]: entry for entry in read_records(home / InHome.PAGES)}
    return [
        RegisteredPage(path, frozenset(entry["sessions"]), entry.get("withdrawn", False))
        for place, entry in latest.items()
        if (path := home.resolve() / place).is_file()
    ]


def pages_showing(home: Path, sessions: Iterable[str]) -> list[Path]:
    """List the pages that show any of these sessions, or of these users' threads."""
    wanted = set(map(blind, sessions))
    return [page.path for page in registered_pages(home) if wanted & page.sessions]


def mark_withdrawn(home: Path, page: Path) -> None:
    """Note that a page shows text which the lake no longer has."""
    _note(home, page, (), withdrawn=True)


def follow_renames(home: Path, renames: Mapping[str, str]) -> None:
    """Let pages be found under the new names of their sessions, or of their users' threads."""
    blinded = {blind(old): blind(new) for old, new in renames.items()}
    for page in registered_pages(home):
        if new := {blinded[name] for name in page.sessions & blinded.keys()} - page.sessions:
            _note(home, page.path, page.sessions | new)


def blind(session: str) -> str:
    """Return what the register holds in place of a session's name."""
    return hashlib.sha256(session.encode()).hexdigest()[:BLIND_LENGTH]


def _names_of(session: str) -> set[str]:
    """A stretch of a user's thread is named by its start, which a late event can move."""
    return {session, session.rsplit("@", 1)[0] if session.startswith(USER) else session}


def _note(home: Path, page: Path, blinded: Iterable[str], **facts: bool) -> None:
    """A page in the home is noted by its place there, so that it is found if the home moves."""
    home, page = home.resolve(), page.resolve()
    place = page.relative_to(home) if page.is_relative_to(home) else page
    append_record(home / InHome.PAGES, {"page": str(place), "sessions": sorted(blinded), **facts})
