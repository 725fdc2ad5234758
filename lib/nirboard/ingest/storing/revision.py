"""The rules by which a sound read adds, replaces and removes stored events.

They see one thread at a time, and no text. docs/reference/lake.md says them in words.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Final, Self

from nirboard.events import REJECTED
from nirboard.formats import native
from nirboard.ingest.storing.coverage import CoveredPeriod, HourCount
from nirboard.ingest.storing.mends import find_mends
from nirboard.ingest.storing.sketches import EventChange, Holder, LoggedCopy, Sketch, StoredEvent

_REDACTED: Final = "[REDACTED"


@dataclass(frozen=True, kw_only=True)
class SoundRead:
    """One read of a source, which passed the gate."""

    batch: int
    reread: bool = False
    roots: tuple[str, ...] = ()  # the origins under which it listed every file
    held_batches: Collection[int] = ()  # the source's reads that failed since its last sound one
    resumed: Collection[str] = ()  # the origins of which it read only what they had gained
    coverage: Mapping[str, CoveredPeriod] = field(default_factory=dict)  # of each origin read whole
    heirs: Mapping[str, list[str]] = field(default_factory=dict)  # the origins of a former name

    def covering(self, hours: Sequence[HourCount], last_lines: Mapping[str, int | None]) -> Self:
        """Add what the origins in `last_lines`, which were read whole, still cover."""
        own, heirs = defaultdict(list), defaultdict(list)
        for hour in hours:
            own[hour.origin].append(hour)
        coverage = {}
        for origin, last_line in last_lines.items():
            names = {name for hour in own[origin] for name in (hour.name, hour.former_name) if name}
            former = [hour for name in names for hour in own[name]]
            coverage[origin] = CoveredPeriod.of(own[origin] + former, last_line)
            for name in names:
                heirs[name].append(origin)
        return replace(self, coverage=coverage, heirs=dict(heirs))


def revise(
    stored: Sequence[StoredEvent], copies: Sequence[LoggedCopy], read: SoundRead
) -> Iterator[EventChange]:
    """Say what changes in one thread, given its stored events and its copies in the source."""
    thread = _Thread(stored, copies, read)
    for row in stored:
        if change := thread.change_of(row):
            yield change
    yield from thread.additions()


class _Thread:
    """Matches a thread's copies to its rows, and finds the holders that have deleted a row."""

    def __init__(
        self, stored: Sequence[StoredEvent], copies: Sequence[LoggedCopy], read: SoundRead
    ) -> None:
        self._read = read
        self._copies = sorted(copies, key=lambda copy: copy.rank)
        self._logged = defaultdict[str, list[LoggedCopy]](list)
        for copy in self._copies:
            self._logged[copy.origin].append(copy)
        self._rows = {id_: row for row in stored for id_ in (row.id, *row.aliases)}
        self._part_namesakes()
        self._deleted = defaultdict[StoredEvent, set[str]](set)
        for origin, held in self._held(stored).items():
            self._account_for(origin, held)
        self._own = defaultdict[StoredEvent, list[LoggedCopy]](list)
        for copy in self._copies:
            if row := self._rows.get(copy.id):
                self._own[row].append(copy)

    def change_of(self, row: StoredEvent) -> EventChange | None:
        """Say what becomes of a stored event. A holder is heard only when its copy has changed."""
        before = {holder.origin: holder for holder in row.holders or ()}
        holders = {o: holder for o, holder in before.items() if not self._lets_go(row, holder)}
        copies, content = self._own[row], None
        for copy in filter(lambda copy: copy.is_picked, copies):
            known = before.get(copy.origin)
            is_echo = _is_echo(copy, row, self._read.coverage.get(copy.origin))
            # Read whole, the file would have given the better copy that its earlier part holds.
            is_later_line = copy.origin in self._read.resumed
            is_outranked = is_later_line and _precedence(copy) >= _precedence(row)
            if known and (known.stamp == copy.stamp or is_echo or is_outranked):
                continue
            batch = row.batch if row.is_of_format_1 else self._read.batch
            holders[copy.origin] = Holder(copy.origin, copy.stamp, known.batch if known else batch)
            differs = (copy.revision, copy.time) != (row.revision, row.time)
            if (differs or (known and known.stamp is None)) and not is_echo:
                content = content or copy
        named = [*row.aliases, *(copy.id for copy in copies if copy.is_picked)]
        aliases = [i for i in dict.fromkeys(named) if i != row.id and self._rows.get(i) is row]
        is_dead = row.is_of_format_1 and self._deleted[row] and not copies
        if holders == before and aliases == row.aliases and not (content or is_dead):
            return None
        return EventChange(row.id, row.batch, list(holders.values()), aliases, content)

    def additions(self) -> Iterator[EventChange]:
        """Give each event that the lake lacks its best copy, and all its holders."""
        new, batches = defaultdict(list), self._batches_of_gains()
        for copy in self._copies:
            if copy.is_picked and copy.id not in self._rows:
                new[copy.id].append(copy)
        for id_, copies in new.items():
            holders = [Holder(copy.origin, copy.stamp, self._read.batch) for copy in copies]
            yield EventChange(id_, batches.get(copies[0], self._read.batch), holders, [], copies[0])

    def _part_namesakes(self) -> None:
        """A source that holds an event beside its mended form has two events."""
        for copies in self._logged.values():
            taken = {copy.id for copy in copies}
            for copy in copies:
                if (row := self._rows.get(copy.id)) and row.id != copy.id:
                    if row.id in taken:
                        del self._rows[copy.id]
                    taken.add(row.id)

    def _held(self, stored: Sequence[StoredEvent]) -> dict[str, list[StoredEvent]]:
        """The rows that each origin which was read whole is known to have held."""
        held, read = defaultdict(list), self._read
        for row in stored:
            origins = [holder.origin for holder in row.holders or ()]
            if row.is_of_format_1:  # a redacted name may be that of several people's files
                origins = [
                    origin
                    for origin in read.heirs.get(row.source or "", ())
                    if _REDACTED not in (row.source or "")
                    or origin in self._logged
                    or read.coverage[origin].is_table
                    or row.kind == REJECTED
                ]
            for origin in filter(read.coverage.__contains__, origins):
                held[origin].append(row)
        return held

    def _account_for(self, origin: str, held: Sequence[StoredEvent]) -> None:
        """Take each row that has left an origin as mended, deleted, or merely out of its reach."""
        coverage, copies = self._read.coverage[origin], self._logged.get(origin, [])
        present = {self._rows.get(copy.id) for copy in copies}
        gone = [row for row in held if row not in present]
        new = [copy for copy in copies if copy.id not in self._rows]
        mends = dict(find_mends(gone, new, coverage)) if gone and new else {}
        self._rows |= {copy.id: row for row, copy in mends.items()}
        # A thread that went as a whole is judged by its start, so that no half of it is left.
        times = [row.time for row in held if row.time is not None]
        start = min(times) if times and len(gone) == len(held) and not mends else None
        logged_times = {copy.time for copy in copies}
        for row in gone:
            is_covered = coverage.covers(start or row.time, row.position)
            if row not in mends and (
                row.kind == REJECTED
                or (self._read.reread and is_covered)
                or _was_misread(row, coverage, logged_times)
            ):
                self._deleted[row].add(origin)

    def _lets_go(self, row: StoredEvent, holder: Holder) -> bool:
        read, deleters, copies = self._read, self._deleted[row], self._own[row]
        if holder.origin in deleters:
            return True
        if row.kind == REJECTED:
            return holder.batch in read.held_batches and not copies
        # The file that first held it may since have been renamed.
        return bool(deleters) and not copies and holder.origin.startswith(read.roots)

    def _batches_of_gains(self) -> dict[LoggedCopy, int]:
        """An event that an earlier release missed joins the batch of the line after it.

        Events are ordered by batch before line, so it would otherwise come out of turn.
        """
        batches = {}
        for copies in self._logged.values():
            after = None
            for copy in sorted(copies, key=lambda c: (c.line or 0, c.part or 0), reverse=True):
                if row := self._rows.get(copy.id):
                    after = row.batch if row.is_of_format_1 else None
                elif after is not None:
                    batches[copy] = after
        return batches


def _was_misread(row: StoredEvent, coverage: CoveredPeriod, logged_times: set[int | None]) -> bool:
    """Whether the record of an earlier release's event is still there, and no longer gives it."""
    if not row.is_of_format_1 or coverage.first is None:
        return False
    if not coverage.is_unshifted:
        return row.time is not None and row.time in logged_times
    # A row of an older batch came from a file of the same name that was rotated away.
    return row.batch >= coverage.first[0] and (row.line or 0) <= (coverage.last_line or 0)


def _is_echo(copy: LoggedCopy, row: StoredEvent, coverage: CoveredPeriod | None) -> bool:
    """Whether a copy only repeats an event, as the history in a later request does."""
    if copy.format == native.READER.name:
        return False
    is_same_request = copy.request_id == row.request_id
    is_same_file = copy.source == row.source and is_same_request and copy.part == row.part
    is_unrotated = bool(copy.request_id or (coverage and coverage.first))
    if copy.line == row.line and (row.is_of_format_1 or (is_same_file and is_unrotated)):
        return False
    theirs, ours = _precedence(copy), _precedence(row)
    return theirs > ours or (theirs == ours and not is_same_request)


def _precedence(event: Sketch) -> tuple[float, bool, str]:
    return math.inf if event.time is None else event.time, event.model is None, event.thread or ""
