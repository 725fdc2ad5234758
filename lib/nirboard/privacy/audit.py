"""A record of each time that conversation text was shown, sent or erased. It holds none itself."""

import getpass
import json
import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from nirboard.home import InHome


def audit(home: Path, command: str, **facts: str | int | None) -> None:
    """Call it before acting, so that nothing happens if the record cannot be written."""
    entry = {"time": datetime.now(UTC).isoformat(), "account": _account(), "command": command}
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor = os.open(home / InHome.AUDIT, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as log:
        log.write(json.dumps(entry | facts) + "\n")


def last_use(home: Path, command: str) -> datetime | None:
    """A line that a full disk cut short is passed over."""
    if not (home / InHome.AUDIT).is_file():
        return None
    for line in reversed((home / InHome.AUDIT).read_bytes().splitlines()):
        with suppress(ValueError, LookupError, TypeError):
            if (entry := json.loads(line))["command"] == command:
                return datetime.fromisoformat(entry["time"])
    return None


def _account() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"uid {os.getuid()}"
