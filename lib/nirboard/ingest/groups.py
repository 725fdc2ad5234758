"""The counts of records and events that a report gives, from events that are summed in groups."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from nirboard.events import REJECTED, UNLOGGED, VERDICT_KINDS, Rejection


class EventGroup(NamedTuple):
    """The stored events of one batch, kind and reason."""

    batch: int
    kind: str
    reason: str | None
    rows: int
    records: int
    place: tuple[str | None, int | None]  # the source and line of the first, if they are rejected
    revised: int | None = None  # the latest batch that replaced any of them


class RecordCounts(NamedTuple):
    """What became of the records in the latest read."""

    read: int
    rejected: int
    ignored: int  # readable, with no event in them
    added: int  # readable, and not stored before
    held: int = 0  # readable, in a read that failed the gate


def count_events(groups: Sequence[EventGroup]) -> dict[str, int]:
    """Count the records, those that were rejected, the events, and those with no logged body."""
    events = [group for group in groups if group.kind != REJECTED]
    return {
        "records": sum(group.records for group in groups),
        "rejected": sum(group.records for group in groups if group.kind == REJECTED),
        "events": sum(group.rows for group in events),
        "unlogged": sum(group.rows for group in events if group.reason == UNLOGGED),
    }


def count_verdicts(groups: Sequence[EventGroup]) -> int:
    """Count the ratings and outcomes."""
    return sum(group.rows for group in groups if group.kind in VERDICT_KINDS)


def rejections_in(groups: Sequence[EventGroup]) -> list[Rejection]:
    """List the reasons for which records were rejected, commonest first, each with a late place."""
    sizes: Counter[str] = Counter()
    places = {}
    for group in sorted(groups, key=lambda group: (group.batch, group.reason or "")):
        if group.kind == REJECTED and group.reason:
            sizes[group.reason] += group.rows
            places[group.reason] = group.place
    return [Rejection(reason, size, *places[reason]) for reason, size in sizes.most_common()]
