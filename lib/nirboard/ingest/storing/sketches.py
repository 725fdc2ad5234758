"""Events without their text: all that decides whether one replaces or removes another."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nirboard.ingest.storing.coverage import Position


class Holder(NamedTuple):
    """A file or table that holds an event. See `lake.tables.HOLDER`."""

    origin: str
    stamp: int | None  # None once another holder was dropped, so that this one is heard again
    batch: int


@dataclass(slots=True, kw_only=True, eq=False)
class Sketch:
    """The fields of an event that say which one it is, and where it was read."""

    id: int
    kind: str
    thread: str | None = None
    format: str | None = None
    time: int | None = None
    seq: int | None = None
    event_id: str | None = None
    request_id: str | None = None
    model: str | None = None
    revision: int | None = None
    source: str | None = None
    line: int | None = None
    part: int | None = None


@dataclass(slots=True, kw_only=True, eq=False)
class LoggedCopy(Sketch):
    """An event as one file or table holds it now."""

    origin: str
    stamp: int  # a digest of its revision and its time
    rank: int  # among the copies of its id, from 1 for the best
    is_picked: bool  # False where a filter passed it over, so that it only shows that it exists


@dataclass(slots=True, kw_only=True, eq=False)
class StoredEvent(Sketch):
    """An event as the lake holds it."""

    batch: int
    holders: list[Holder] | None = None
    aliases: list[int] = field(default_factory=list)

    @property
    def is_of_format_1(self) -> bool:
        """Whether an earlier release stored it, and no source has shown it since."""
        return self.holders is None

    @property
    def position(self) -> Position:
        return self.batch, self.line or 0


@dataclass(slots=True)
class EventChange:
    """What becomes of one row of `events`. A row with no holder is deleted."""

    id: int
    batch: int
    holders: list[Holder]
    aliases: list[int]
    content: LoggedCopy | None = None  # the copy that it takes its fields from
