"""Names commits, pushes and pull requests, so that a later row can say what became of them.

The decoder keys every name before it is stored.
"""

import re
from collections.abc import Iterable
from typing import Final

from nirboard.events import Event

#: What can become of work, and whether that is good.
STATUSES: Final = {"merged": True, "ci_passed": True, "reverted": False, "ci_failed": False}

#: The fields by which a row can name work.
WORK_FIELDS: Final = ("commit", "push", "pull_request")

_SHORT_HASH: Final = 7  # the least that git prints
_HASH: Final = r"[0-9a-f]{7,64}"
_PULL_REQUEST: Final = (
    r"https?://[^\s/]{1,256}/(?P<repository>[\w./-]{1,256}?)"
    r"/(?:pull|pulls|-/merge_requests|pull-requests)/(?P<number>\d{1,9})"
)
# Only what git and its hosts' tools print on making one, and not a mention of it.
_PRINTED: Final = re.compile(
    rf"^(?:\[[^\]\n]{{1,256}} (?P<commit>{_HASH})\] "
    rf"|[ +]{{0,4}}{_HASH}\.{{2,3}}(?P<push>{_HASH}) +\S{{1,256}} -> "
    rf"|(?P<pull_request>{_PULL_REQUEST})\r?$)",
    re.MULTILINE,
)
_MOST_IN_A_RESULT: Final = 32


def name_work(field: str, value: str) -> str:
    """Give the one name that all spellings of a hash, or of a pull request's address, share.

    Raises:
        ValueError: The value is not what the field holds.
    """
    value = value.strip().lower()
    if field != "pull_request" and re.fullmatch(_HASH, value):
        return f"{field}:{value[:_SHORT_HASH]}"
    if field == "pull_request" and (address := re.match(_PULL_REQUEST, value)):
        return f"{field}:{address['repository']}/{address['number']}"
    raise ValueError(field)


def work_in(output: str) -> list[str]:
    """Name the commits, pushes and pull requests that a command's output reports making."""
    if output.startswith("{"):  # some harnesses wrap the output in JSON
        output = output.replace("\\n", "\n").replace('"', "\n")
    may_commit = output.startswith("[") or "\n[" in output
    may_push = " -> " in output and ".." in output
    if not (may_commit or may_push or "/pull" in output or "/merge_requests" in output):
        return []
    names = (
        name_work(field, found[field])
        for found in _PRINTED.finditer(output)
        for field in WORK_FIELDS
        if found[field]
    )
    return list(dict.fromkeys(names))[-_MOST_IN_A_RESULT:]


class Fates:
    """What rows have said became of a session's work.

    The latest word on a piece of work stands, but only a later merge undoes a revert.
    """

    def __init__(self) -> None:
        self._latest: dict[tuple[str, str], int] = {}  # when each was last said of each

    def add(self, row: Event) -> None:
        """Take an outcome, which may tell of work."""
        for work in row.work or ():
            if row.reason in STATUSES:
                said = work, str(row.reason)
                self._latest[said] = max(row.time or 0, self._latest.get(said, 0))

    def of(self, works: Iterable[str]) -> str | None:
        """Give a task's status: `reverted` if any of its work is, else the last one known."""
        known = list(filter(None, map(self._status, works)))
        return "reverted" if "reverted" in known else next(reversed(known), None)

    def _status(self, work: str) -> str | None:
        times = {s: self._latest[work, s] for s in STATUSES if (work, s) in self._latest}
        if "reverted" in times and times["reverted"] >= times.get("merged", 0):
            return "reverted"
        times.pop("reverted", None)
        return max(times, key=times.__getitem__, default=None)
