"""What every kind of file has in common: its parts, and the records they give."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from nirboard.errors import UnreadableError
from nirboard.formats.containers.packing import size_of
from nirboard.formats.records import ITEMS, Record, as_record, parse_record

Form: TypeAlias = Literal["lines", "document", "delimited", "parquet", "packed"]


@dataclass(frozen=True)
class Chunk:
    """Bytes `start` to `stop` of a file. Only Parquet and plain JSON Lines come in several."""

    path: Path
    start: int
    stop: int
    first_line: int
    form: Form = "lines"
    beside: Record = field(default_factory=dict, compare=False)  # see neighbours.py

    @classmethod
    def whole(cls, path: Path, form: Form) -> Self:
        return cls(path, 0, size_of(path), 1, form)


class Item(NamedTuple):
    """One record of a file, or the fault that stands in its place."""

    line: int
    data: bytes  # identifies it if it is rejected
    record: Record | None
    mapped: Record  # native fields that the source's settings give it
    fault: str | None = None
    members: Sequence["Item"] = ()  # an array's items, in case no reader takes it whole

    @classmethod
    def parsed(cls, line: int, data: bytes) -> Self:
        try:
            record = parse_record(data)
        except UnreadableError as error:
            return cls.faulty(line, data, error.reason)
        if not isinstance(values := record.get(ITEMS), list):
            return cls(line, data, record, {})
        array = hashlib.blake2b(data).digest()
        members = [cls._of(line, b"%b%d" % (array, n), value) for n, value in enumerate(values)]
        return cls(line, data, record, {}, members=members)

    @classmethod
    def _of(cls, line: int, data: bytes, value: Any) -> Self:
        try:
            return cls(line, data, as_record(value), {})
        except UnreadableError as error:
            return cls.faulty(line, data, error.reason)

    @classmethod
    def faulty(cls, line: int, data: bytes, fault: str) -> Self:
        return cls(line, data, None, {}, fault)
