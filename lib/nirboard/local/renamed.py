"""An id that one event shows to name a person must be renamed in every event that has it.

An outcome in another file may hold the session's id and no user, and would lose its session.
`lake/renamed.py` is the twin of `unite_ids` for a lake.
"""

import hashlib
from collections.abc import Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Final

from nirboard.events import Event
from nirboard.identity import REQUEST
from nirboard.privacy import Key
from nirboard.privacy.marks import utf8

#: The ids by which events of different files find each other.
JOINING_IDS: Final = ("session_id", "parent_id", "task_id", "request_id")

#: The hint on an event of which one of those ids became a pseudonym. Until `unite_ids` empties it,
#: it holds the digest by which the list of the forgotten may know the session's raw id.
RENAMED: Final = "renamed"

joining_ids: Final = attrgetter(*JOINING_IDS)


def note_renaming(event: Event, raw_ids: tuple[str | None, ...]) -> None:
    """Give an event the hint if its `joining_ids` are no longer `raw_ids`."""
    if joining_ids(event) != raw_ids:
        digest = hashlib.sha256(utf8(raw_ids[0])).hexdigest() if raw_ids[0] else ""
        event.hints = (event.hints or {}) | {RENAMED: digest}


def unite_ids(events: Sequence[Event], key: Key) -> None:
    """Rename, in place, each id whose pseudonym another of the events has."""
    renamed: set[str | None] = set()
    for event in events:
        if event.hints and RENAMED in event.hints:
            event.hints[RENAMED] = ""
            renamed.update(joining_ids(event))
    pseudonym = cache(partial(key.pseudonym, "id"))
    for event in events if renamed else ():
        for field, raw in zip(JOINING_IDS, joining_ids(event), strict=True):
            if raw and (new := pseudonym(raw)) in renamed:
                setattr(event, field, new)
                event.thread = {raw: new, REQUEST + raw: REQUEST + new}.get(
                    event.thread or "", event.thread
                )
