"""Which data a run describes: its period, and the batches that it read."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from nirboard.words import day, plural


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """The period and the records of one run, as its quality pages and MLflow both state them."""

    start: datetime | None  # without an end, the last time that the lake holds
    end: datetime | None  # None if the logs have no times, or were held back before any was stored
    read_at: datetime
    batches: list[int]  # since the run before; empty if nothing was new
    records: int  # of those batches
    rejected: int
    held: int = 0  # readable, and kept out of the lake with the rest of their read
    lake_records: int
    lake_rejected: int

    @property
    def date(self) -> str:
        """The day that the run's name begins with: its period's last, else that of its read."""
        return f"{(self.end or self.read_at).astimezone(UTC):%Y-%m-%d}"

    @property
    def period(self) -> str:
        """`7 Sep to 21 Sep 2026`, or as much of that as is known."""
        if self.end is None:
            stored = f" (the lake ends on {_dated(self.start)})" if self.start else ""
            return f"logs read on {_dated(self.read_at)}{stored}"
        if self.start is None:
            return f"logs up to {_dated(self.end)}"
        # A window holds what comes after its start, which is often a day's last moment.
        first, last = _dated(min(self.start + timedelta.resolution, self.end)), _dated(self.end)
        return last if first == last else f"{first.removesuffix(last[-5:])} to {last}"

    @property
    def account(self) -> str:
        """Count the records of this run's batches, and those of the whole lake."""
        held = f", {self.held:,} held back" if self.held else ""
        own = f"{self._batch_names}: {_records(self.records, self.rejected)}{held}"
        latest = f"The latest read was {own}." if self.batches else "No record was new."
        if (self.lake_records, self.lake_rejected) == (self.records, self.rejected):
            return latest
        lake = _records(self.lake_records, self.lake_rejected)
        return f"{latest} Over all its batches, the lake counts {lake}."

    @property
    def _batch_names(self) -> str:
        first, last = min(self.batches, default=0), max(self.batches, default=0)
        return f"batch {last}" if first == last else f"batches {first} to {last}"


def _records(records: int, rejected: int) -> str:
    return f"{plural(records, 'record')}, {f'{rejected:,}' if rejected else 'none'} unreadable"


def _dated(when: datetime) -> str:
    return f"{day(when)} {when.astimezone(UTC):%Y}"
