"""Tells a native event that is logged twice from another event that only has the same id."""

from dataclasses import dataclass
from typing import Final

from nirboard.errors import UnreadableError
from nirboard.events import CONVERSATION_KINDS, Event
from nirboard.formats.recent import Recent

REUSED_ID: Final = (
    "its event_id is that of an earlier event with other content; give each event an id of its "
    "own, and log it once it is whole"
)

_REMEMBERED: Final = 50_000


@dataclass(slots=True)
class _Calls:
    """A thread's tool calls that have no result yet, and the time of the latest."""

    open: int = 0
    time: int = 0


class Lookalikes:
    """Follows the native events of one file. The first event to have an id always keeps it."""

    def __init__(self) -> None:
        self._seen: Recent[int, int] = Recent(_REMEMBERED)
        self._calls: Recent[str | None, _Calls] = Recent(_REMEMBERED)

    def settle(self, event: Event) -> bool:
        """Give a second result its own id. Raises UnreadableError where an id is reused.

        It must see the event after its id is made, and before its text is redacted. Returns whether
        it is a call or a result that only its place among the others tells apart.
        """
        if event.kind not in CONVERSATION_KINDS:
            return False
        if event.event_id is not None:
            content = hash((event.text, event.command, event.arguments))
            if self._seen.setdefault(event.id, content) != content:
                raise UnreadableError(REUSED_ID)
        elif event.kind.startswith("tool") and event.call_id is None and event.seq is None:
            self._pair(event)
            return True
        return False

    def _pair(self, event: Event) -> None:
        """Two results may be alike to the second. Each is real while a call awaits one."""
        if event.time is None:
            return  # see identity.can_recur
        calls = self._calls.setdefault(event.session_id or event.user_id, _Calls())
        alike = self._seen.get(event.id, 0)
        if event.kind == "tool_call":
            if not alike:
                self._seen[event.id], calls.open, calls.time = 1, calls.open + 1, event.time
        elif not alike or (calls.open and calls.time <= event.time):
            self._seen[event.id], calls.open = alike + 1, max(calls.open - 1, 0)
            event.id ^= alike
