"""Finds the stored event that a mended line stands for.

An event with no `event_id` is known by its content, so mending its model or time gives it a new
id. It is then one event that left its file and one that came, alike in all else.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeAlias

from nirboard.events import VERDICT_KINDS
from nirboard.ingest.storing.coverage import CoveredPeriod
from nirboard.ingest.storing.sketches import LoggedCopy, Sketch, StoredEvent

Mend: TypeAlias = tuple[StoredEvent, LoggedCopy]


def find_mends(
    gone: Sequence[StoredEvent], new: Sequence[LoggedCopy], coverage: CoveredPeriod
) -> list[Mend]:
    """Pair the events of one thread that left a file or table with those that came into it."""

    def moment(event: Sketch) -> Hashable:
        if event.time is None and event.seq is None:
            return (event.kind, event.line) if coverage.is_unshifted else None
        return event.kind, event.time, event.seq

    def content(event: Sketch) -> Hashable:
        return event.revision

    def record(event: Sketch) -> Hashable:
        """Of an earlier release's rows, since today's reader may give a record other kinds."""
        if isinstance(event, StoredEvent) and not event.is_of_format_1:
            return None
        return (event.time, event.line) if coverage.is_unshifted else event.time

    mends: list[Mend] = []
    for likeness in (moment, content, record):
        paired = {event for mend in mends for event in mend}
        left, came = [e for e in gone if e not in paired], [e for e in new if e not in paired]
        pairs = _pairs(left, came, likeness)
        mends += [pair for pair in pairs if likeness != content or not _is_repeat(pair, coverage)]
    if coverage.first is None and not _is_rewritten(gone, mends, coverage):
        mends = []
    paired = {event for mend in mends for event in mend}
    return [*mends, *(pair for pair in _pairs(gone, new, _verdict) if paired.isdisjoint(pair))]


def _verdict(event: Sketch) -> Hashable:
    """With no time, only its replacement says that a verdict no longer stands."""
    is_named = event.kind in VERDICT_KINDS and event.event_id and event.time is None
    return (event.kind, event.event_id) if is_named else None


def _pairs(
    gone: Sequence[StoredEvent], new: Sequence[LoggedCopy], likeness: Callable[[Sketch], Hashable]
) -> Iterator[Mend]:
    waiting = defaultdict[Hashable, deque[LoggedCopy]](deque)
    for copy in sorted(new, key=_order):
        waiting[likeness(copy)].append(copy)
    for row in sorted(gone, key=_order):
        if (alike := likeness(row)) is not None and waiting[alike]:
            yield row, waiting[alike].popleft()


def _order(event: Sketch) -> tuple[int, ...]:
    """The latest first, since the oldest may have expired."""
    return tuple(-(part or 0) for part in (event.time, event.line, event.part, event.id))


def _is_repeat(pair: Mend, coverage: CoveredPeriod) -> bool:
    """Whether the same words expired from the head of a log, and were said again at its end."""
    row, copy = pair
    if coverage.first is None:
        return False
    is_before = coverage.since is None or row.time is None or row.time < coverage.since
    is_at_head = is_before and (coverage.is_table or row.position < coverage.first)
    return is_at_head and coverage.is_appended(copy.time, copy.line)


def _is_rewritten(
    gone: Sequence[StoredEvent], mends: Sequence[Mend], coverage: CoveredPeriod
) -> bool:
    """Where a source kept nothing, only a thread that came back whole is no rotation."""
    in_place = coverage.is_table or all(row.line == copy.line for row, copy in mends)
    is_telling = len(mends) > 1 or all(row.time == copy.time for row, copy in mends)
    return len(mends) == len(gone) and in_place and is_telling
