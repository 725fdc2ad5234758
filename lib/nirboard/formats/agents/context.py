"""The attributes that say where and how a harness ran a session."""

import re
from typing import Any, Final

_SEPARATOR: Final = re.compile(r"[\\/:]+")
_HOMES: Final = ("home", "users")


def context(
    harness: str,
    *,
    version: Any = None,
    directory: Any = None,
    launcher: str | None = None,
    permission_mode: Any = None,
) -> dict[str, str]:
    """Give a session's attributes, without those that its log does not state."""
    known = {
        "harness": harness,
        "harness_version": version,
        "repository": repository_name(directory) if isinstance(directory, str) else None,
        "launcher": launcher,
        "permission_mode": permission_mode,
    }
    return {name: str(value) for name, value in known.items() if value}


def repository_name(place: str) -> str | None:
    """Give the last part of a path or a remote. A home folder has none: it names an account."""
    *above, name = ["", *filter(None, _SEPARATOR.split(place))]
    is_home = name in ("root", "~") or (bool(above) and above[-1].lower() in _HOMES)
    return None if is_home else name.removesuffix(".git") or None
