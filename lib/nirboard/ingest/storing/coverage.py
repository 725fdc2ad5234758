"""Which part of its past a file or table still covers.

A stored event that is missing from that part was deleted. One that is missing from outside it was
rotated, truncated or expired, and stays in the lake.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, Self, TypeAlias, TypeVar

Value = TypeVar("Value")

#: The batch and the line at which an event was stored. Later lines of a log sort later.
Position: TypeAlias = tuple[int, int]

# A few late events with old times can outlive the expiry of all that lay around them.
_STRAGGLERS: Final = 0.1


@dataclass(frozen=True, kw_only=True)
class HourCount:
    """What one read found of one hour of a file or table. Times are in microseconds."""

    origin: str  # or the name of the source, for rows of format 1 that are gone
    hour: int | None = None
    name: str | None = None  # as it is stored
    former_name: str | None = None  # under which rows of format 1 were read from it

    present: int = 0  # events that it holds now
    earliest: int | None = None
    middle: int | None = None
    latest: int | None = None
    changed: int = 0  # that are stored, but not as it now holds them

    kept: int = 0  # that were stored from it, and still have their time
    kept_since: int | None = None
    kept_until: int | None = None
    first: Position | None = None
    last: tuple[int, int, int] | None = None  # with the line that it is on now

    gone: int = 0  # that were stored from it, and that it no longer holds
    gone_until: int | None = None


@dataclass(frozen=True, kw_only=True)
class CoveredPeriod:
    """What a file or table that was read whole says of the events that were stored from it."""

    last_line: int | None  # None for a table, whose rows have no order
    since: int | None  # None if it covers no time of its past
    until: int | None
    kept_until: int | None
    first: Position | None  # None if it holds nothing that it held before
    last: tuple[int, int, int] | None

    @classmethod
    def of(cls, hours: Sequence[HourCount], last_line: int | None) -> Self:
        """Sum up the hours of one origin, with those of its former names."""
        is_continued = any(hour.kept for hour in hours)
        return cls(
            last_line=last_line,
            since=_start_of_kept(hours) if is_continued else _start_of_new_export(hours),
            until=max(_known(hour.latest for hour in hours), default=None),
            kept_until=max(_known(hour.kept_until for hour in hours), default=None),
            first=min(_known(hour.first for hour in hours), default=None),
            last=max(_known(hour.last for hour in hours), default=None),
        )

    @property
    def is_table(self) -> bool:
        return self.last_line is None

    @property
    def is_unshifted(self) -> bool:
        """Whether it is a file whose lines have the numbers under which they were stored."""
        return not self.is_table and self.last is not None and self.last[1] == self.last[2]

    def covers(self, time: int | None, position: Position) -> bool:
        """Whether an event lies in the part that is covered. A table is never cut at its end."""
        after_first = self.first is None or position > self.first
        before_last = self.is_table or self.last is None or position < self.last[:2]
        if time is None:
            return self.first is not None and after_first and before_last
        if self.since is None or self.until is None:
            return False
        is_expired = time < self.since or (
            time == self.since and not (after_first or self.is_table)
        )
        is_cut_off = time > self.until or (time == self.until and not before_last)
        return not is_expired and (self.is_table or not is_cut_off)

    def is_appended(self, time: int | None, line: int | None) -> bool:
        """Whether a new event comes after all those that were kept, as when a log grows."""
        by_line = self.is_table or self.last is None or (line or 0) > self.last[2]
        return by_line and (time is None or self.kept_until is None or time >= self.kept_until)


def _start_of_kept(hours: Sequence[HourCount]) -> int | None:
    """The time of the first event that was kept, apart from stragglers among the expired."""
    kept, gone, starts = Counter[int](), Counter[int](), dict[int, int]()
    for count in hours:
        hour = count.hour or 0
        gone[hour] += count.gone if count.gone_until is not None else 0
        if count.kept_since is not None:
            kept[hour] += count.kept
            starts[hour] = min(starts.get(hour, count.kept_since), count.kept_since)
    since, kept_before, gone_between, most = None, 0, 0, _STRAGGLERS * kept.total()
    for hour in sorted(kept.keys() | gone.keys()):
        if kept_before > most:
            break
        if hour in starts and kept_before <= _STRAGGLERS * gone_between:
            since = starts[hour]
        kept_before += kept[hour]
        gone_between += gone[hour] if kept_before else 0
    return since


def _start_of_new_export(hours: Sequence[HourCount]) -> int | None:
    """A source that kept nothing was rotated, unless most of it lies in the time that it held."""
    timed = sorted((h for h in hours if h.middle is not None), key=lambda h: h.middle or 0)
    gone_until = max(_known(hour.gone_until for hour in hours), default=None)
    if not timed or gone_until is None:
        return None
    present = sum(hour.present for hour in timed)
    within = sum(hour.present for hour in timed if (hour.middle or 0) <= gone_until)
    displaced = sum(hour.gone for hour in hours if (hour.hour or 0) >= (timed[0].hour or 0))
    is_export = 2 * within > present and 2 * within >= displaced
    return min(_known(hour.earliest for hour in timed)) if is_export else None


def _known(values: Iterable[Value | None]) -> list[Value]:
    return [value for value in values if value is not None]
