"""Remembers which local files show which sessions' text, so that `forget` can find them."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

from nirboard.identity import USER

_REGISTER = "pages.jsonl"


def register_page(home: Path, page: Path, sessions: Iterable[str]) -> None:
    """Call it before writing the page. One in the home is still found if the home moves."""
    home, page = home.resolve(), page.resolve()
    place = page.relative_to(home) if page.is_relative_to(home) else page
    names = {name for session in sessions for name in (session, _thread_of(session))}
    entry = {"page": str(place), "sessions": sorted(map(_blind, names))}
    with (home / _REGISTER).open("a", encoding="utf-8") as register:
        register.write(json.dumps(entry) + "\n")


def pages_showing(home: Path, sessions: Iterable[str]) -> list[Path]:
    """A page that was written again counts by its latest content."""
    if not (home / _REGISTER).is_file():
        return []
    wanted = set(map(_blind, sessions))
    entries = map(json.loads, (home / _REGISTER).read_text(encoding="utf-8").splitlines())
    shown = {home.resolve() / entry["page"]: entry["sessions"] for entry in entries}
    return [page for page, held in shown.items() if page.is_file() and wanted.intersection(held)]


def _thread_of(session: str) -> str:
    """A stretch of a user's thread is named by its start, which a late event can move."""
    return session.rsplit("@", 1)[0] if session.startswith(USER) else session


def _blind(session: str) -> str:
    return hashlib.sha256(session.encode()).hexdigest()[:16]


def write_private(home: Path, path: Path, sessions: Iterable[str], parts: Iterable[str]) -> None:
    """Only its owner can read the file, `forget` can find it, and a failure leaves none of it."""
    register_page(home, path, sessions)
    path.unlink(missing_ok=True)  # an existing file would keep its mode
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace", newline="") as file:
            file.writelines(parts)
    except BaseException:
        path.unlink()
        raise
