"""What a log format must provide. docs/guides/readers.md shows how a team writes its own."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from nirboard.events import Event
from nirboard.formats.records import Record


class Vantage(IntEnum):
    """How near to the person a log was written. Of two logs of one session, the nearer counts."""

    CLIENT = 0
    EXPORT = 1  # converted from a client's own log
    TRACER = 2
    GATEWAY = 3


@dataclass(frozen=True, kw_only=True)
class Reader:
    name: str

    #: Whether a record is of this format, by its content alone. Called for every record.
    recognises: Callable[[Record], bool]

    #: One record's events, in order. It remembers nothing, and may raise UnreadableError.
    decode: Callable[[Record], Iterable[Event]]

    #: Settles what no single record shows: streamed copies, running totals, parent spans. It gets
    #: one session's ordered, redacted events, without verdicts, and passes on those of other
    #: formats. A session may be too long to hold in memory.
    assemble: Callable[[Iterable[Event]], Iterator[Event]] | None = None

    vantage: Vantage = Vantage.CLIENT

    #: Whether an `event_id` is unique everywhere, and not only within its thread.
    unique_ids: bool = False

    #: Whether `decode` wants what the neighbours of a record's file say, under `records.BESIDE`.
    uses_neighbours: bool = False

    #: Whether a file's lines stand in the order in which they happened, whatever their times say.
    append_only: bool = False

    #: Raise it when `assemble` changes, and stored sessions are scored afresh.
    version: int = 1
