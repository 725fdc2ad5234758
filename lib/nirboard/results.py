"""What the Python API returns: objects that can also give what `--json` prints."""

from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Result:
    """Base of a command's result."""

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with `--json`, as plain values."""
        return asdict(self, dict_factory=lambda pairs: {name: _plain(x) for name, x in pairs})


def _plain(value: object) -> object:
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, datetime):
        return value.isoformat()
    return str(value) if isinstance(value, Path) else value
