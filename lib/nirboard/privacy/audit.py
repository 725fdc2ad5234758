"""A record of each time that conversation text was shown, sent or erased. It holds none itself."""

import getpass
import os
from datetime import UTC, datetime
from pathlib import Path

from nirboard.home import InHome, append_record, read_records


def audit(home: Path, command: str, **facts: str | int | None) -> None:
    """Call it before acting, so that nothing happens if the record cannot be written."""
    entry = {"time": datetime.now(UTC).isoformat(), "account": _account(), "command": command}
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    append_record(home / InHome.AUDIT, entry | facts)


def last_use(home: Path, command: str) -> datetime | None:
    """Return when the command last left a record, if it ever did."""
    uses = [entry for entry in read_records(home / InHome.AUDIT) if entry.get("command") == command]
    return datetime.fromisoformat(uses[-1]["time"]) if uses else None


def _account() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"uid {os.getuid()}"
