"""Remembers which local files show which sessions' text, so that `forget` can find them."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from nirboard.home import InHome, write_private
from nirboard.identity import USER


def register_page(home: Path, page: Path, sessions: Iterable[str]) -> None:
    """Call it before writing the page. One in the home is still found if the home moves."""
    home, page = home.resolve(), page.resolve()
    place = page.relative_to(home) if page.is_relative_to(home) else page
    names = {name for session in sessions for name in (session, _thread_of(session))}
    entry = {"page": str(place), "sessions": sorted(map(_blind, names))}
    with (home / InHome.PAGES).open("a", encoding="utf-8") as register:
        register.write(json.dumps(entry) + "\n")


def pages_showing(home: Path, sessions: Iterable[str]) -> list[Path]:
    """A page that was written again counts by its latest content."""
    if not (home / InHome.PAGES).is_file():
        return []
    wanted = set(map(_blind, sessions))
    entries = map(json.loads, (home / InHome.PAGES).read_text(encoding="utf-8").splitlines())
    shown = {home.resolve() / entry["page"]: entry["sessions"] for entry in entries}
    return [page for page, held in shown.items() if page.is_file() and wanted.intersection(held)]


def _thread_of(session: str) -> str:
    """A stretch of a user's thread is named by its start, which a late event can move."""
    return session.rsplit("@", 1)[0] if session.startswith(USER) else session


def _blind(session: str) -> str:
    return hashlib.sha256(session.encode()).hexdigest()[:16]


def write_page(home: Path, page: Path, sessions: Iterable[str], parts: Iterable[str]) -> None:
    """Write a private file that shows these sessions' text, where `forget` can find it."""
    register_page(home, page, sessions)
    write_private(page, parts)
