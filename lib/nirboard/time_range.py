"""Ranges of time, and the microseconds since 1970 in which tables hold a moment."""

from datetime import UTC, datetime, timedelta
from typing import Final, NamedTuple

MICROSECONDS_PER_DAY: Final = 86_400_000_000

_EPOCH: Final = datetime.fromtimestamp(0, UTC)


class TimeRange(NamedTuple):
    """The time after `start` and up to `end`. None leaves that side open.

    A session with no time lies in every range that has no start.
    """

    start: datetime | None = None
    end: datetime | None = None

    def in_microseconds(self) -> tuple[int | None, int | None]:
        start, end = (None if moment is None else microseconds(moment) for moment in self)
        return start, end

    def __str__(self) -> str:
        if self.start and self.end:
            days = (self.end - self.start).days
            return f"the {'day' if days == 1 else f'{days} days'} to {self.end:%Y-%m-%d %H:%M} UTC"
        return f"all sessions up to {self.end:%Y-%m-%d %H:%M} UTC" if self.end else "all sessions"


def microseconds(moment: datetime) -> int:
    """Convert a moment to microseconds since 1970. One with no zone is taken for UTC."""
    aware = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return (aware - _EPOCH) // timedelta(microseconds=1)


def moment_of(micros: int) -> datetime:
    """Convert microseconds since 1970 to a moment in UTC."""
    return _EPOCH + timedelta(microseconds=micros)
