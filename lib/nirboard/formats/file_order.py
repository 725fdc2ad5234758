"""Restores the order of an append-only log whose clock was set back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, pairwise
from typing import Final

from nirboard.events import CONVERSATION_KINDS, Event

_WINDOW: Final = 20_000  # events held at once

# In microseconds. Lines that are written together are often stamped a little out of order.
_JITTER: Final = 2_000_000
_SET_BACK: Final = 30_000_000


def in_file_order(events: Iterable[Event], formats: Collection[str]) -> Iterator[Event]:
    """Take events in order of time, and put those of a file whose clock went back in its order."""
    stream = iter(events)
    while window := list(islice(stream, _WINDOW)):
        files = defaultdict(list)
        for place, event in enumerate(window):
            if event.format in formats and event.line is not None and event.time is not None:
                files[event.source].append(place)
        for places in files.values():
            written = sorted((window[at] for at in places), key=lambda one: (one.line, one.part))
            if _was_set_back(written):
                for place, event in zip(places, written, strict=True):
                    window[place] = event
        yield from window


def _was_set_back(written: list[Event]) -> bool:
    """A file whose times go back at every other line was shuffled, and its times are right."""
    times = {one.line: one.time or 0 for one in written if one.kind in CONVERSATION_KINDS}
    steps = [later - earlier for earlier, later in pairwise(times.values())]
    backward = [step for step in steps if step < -_JITTER]
    return min(backward, default=0) < -_SET_BACK and 3 * len(backward) <= len(steps)
