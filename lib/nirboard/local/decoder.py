"""Raw records to identified, redacted events, or to text-free rejected ones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, Final, NamedTuple

import orjson

from nirboard import identity
from nirboard.config import SourceSettings
from nirboard.errors import UnreadableError
from nirboard.events import IGNORED, REJECTED, USAGE_FIELDS, Event
from nirboard.formats import files, likeness, native
from nirboard.formats.benchmarks import trials
from nirboard.formats.containers.mapping import FALLBACK_USER
from nirboard.formats.reader import Reader
from nirboard.formats.records import (
    BESIDE,
    ITEMS,
    NOT_AN_OBJECT,
    Record,
    parse_record,
    passed_over,
    whole_characters,
)
from nirboard.formats.registry import load_readers
from nirboard.local.census import Census
from nirboard.local.grading import grade
from nirboard.local.losses import FileWatch
from nirboard.local.sealing import Line, Sealer
from nirboard.privacy import Anonymiser, Key, RedactionRules, Redactor
from nirboard.privacy.texts import Keep
from nirboard.signals import Specification

#: The hint on an event whose user came from `source.user_from`, and yields to a logged one.
ASSUMED_USER: Final = "assumed_user"

_LONGEST_REASON = 256
_OPENING_LINES = 8


@dataclass(frozen=True)
class Decoding:
    """What executors need to decode. It travels in a closure, out of Spark's plans and UI."""

    key: Key
    rules: RedactionRules
    keep: Keep
    plug_ins: Sequence[str] = ()
    specification: Specification | None = None  # says which lines to keep; None is what ships


class RawRow(NamedTuple):
    """One row of a table."""

    record: bytes
    mapped: bytes | None = None  # the fields that the team's SQL computed
    line: int | None = None
    thread: bytes | None = None  # what `source.thread` computed


class Decoder:
    """Decodes parts of one source. Its `census` counts all that it has decoded."""

    def __init__(self, decoding: Decoding) -> None:
        self.census = Census()
        self._decoding, self._key = decoding, decoding.key
        self._readers = load_readers(decoding.plug_ins)
        self._anonymiser = Anonymiser(
            decoding.key, decoding.rules, decoding.keep, decoding.specification
        )
        self._sealer = Sealer(decoding.key, self._anonymiser)
        self._redact = Redactor(decoding.rules).redact

    def file(self, chunk: files.Chunk, settings: SourceSettings) -> Iterator[Event]:
        """One chunk of a file."""
        self._sealer.start_file()
        lines = self._sealer.redacted(self._lines(chunk, settings))
        if not (opening := list(islice(lines, _OPENING_LINES))):
            return
        first, source = opening[0], self._source_name(chunk, settings, opening)
        if first[1][0].reason == native.UNKNOWN_FORMAT and self._is_no_log(chunk, settings):
            yield from self._placed([Event(kind=IGNORED, ends_record=True)], source, first[0])
            return
        watch = FileWatch(chunk.path)
        for line, events in chain(opening, lines):
            for event in self._placed(events, source, line):
                watch.see(event)
                yield event
        self.census.note_file(Path(source).name, chunk.stop - chunk.start, watch.loss())

    @property
    def lessons(self) -> int:
        """How often a line of a file has shown something that bears on how later ones are read."""
        return self._sealer.lessons

    def _source_name(
        self, chunk: files.Chunk, settings: SourceSettings, opening: list[Line]
    ) -> str:
        """Name a file without the users of its first lines, so that all its chunks agree."""
        if chunk.start:
            apart = Decoder(self._decoding)
            lines = apart._lines(replace(chunk, start=0, first_line=1), settings)
            opening = list(apart._sealer.redacted(islice(lines, _OPENING_LINES)))
        users = {event.user_id for _, events in opening for event in events if event.user_id}
        return self._anonymiser.source_name(files.stored_name(str(chunk.path), settings), users)

    def _lines(self, chunk: files.Chunk, settings: SourceSettings) -> Iterator[Line]:
        """Each line's events, which have their ids and are not redacted yet."""
        opening = files.opening(chunk.path, settings)
        container = f"{self._key.digest64(opening):x}"
        for whole in files.read_records(chunk, settings):
            for line, items in groupby(self._apart(whole), attrgetter("line")):
                events = []
                for item in items:
                    place = opening, b"%d" % line, item.data
                    events += self._read(item, container, place, settings.rating_scale)
                yield line, events

    def _is_no_log(self, chunk: files.Chunk, settings: SourceSettings) -> bool:
        """Whether a file is one JSON value that no reader knows and that holds no conversation."""
        if chunk.start or not likeness.is_beside_the_logs(chunk.path):
            return False
        first, *others = islice(files.read_records(chunk, settings), 2)
        return not others and all(
            item.record is not None
            and "kind" not in item.mapped
            and self._reader_of(item.record) is native.READER
            for item in self._apart(first)
        )

    def rows(
        self, rows: Iterable[RawRow], *, source: str, rating_scale: str | None = None
    ) -> Iterator[Event]:
        """Some rows of a table."""
        lines = ((row.line, self._row(row, rating_scale)) for row in rows)
        for line, events in self._sealer.redacted(lines):
            yield from self._placed(events, source, line)

    def _row(self, row: RawRow, scale: str | None) -> list[Event]:
        fields = parse_record(row.mapped) if row.mapped else {}
        container = None if row.thread is None else row.thread.decode(errors="replace")
        events = []
        for item in self._apart(files.Item.parsed(0, row.record)):
            whole = item._replace(mapped=fields) if fields else item
            events += self._read(whole, container, None, scale)
        return events

    def _placed(self, events: list[Event], source: str, line: int | None) -> list[Event]:
        for part, event in enumerate(events):
            event.source, event.line, event.part = source, line, part
            event.shape = self._sealer.shape(event, source) if event.kind == "user" else None
            self.census.count(event)
        return events

    def _apart(self, item: files.Item) -> Sequence[files.Item]:
        """An array's items, unless a reader takes it whole."""
        if not item.members or item.record is None:
            return [item]
        if self._reader_of(item.record) is native.READER:
            return [part for member in item.members for part in self._apart(member)]
        return [item, *(one for one in item.members if one.fault not in (None, NOT_AN_OBJECT))]

    def _read(
        self,
        item: files.Item,
        container: str | None,
        place: tuple[bytes, ...] | None,
        scale: str | None,
    ) -> list[Event]:
        """`place` identifies a rejected record of a file. A row is known by its content."""
        try:
            if item.record is None:
                raise UnreadableError(item.fault or "unreadable")
            events = self._events(item.record, item.mapped, container, scale)
        except UnreadableError as error:
            events = [self._rejected(error, b"\n".join(place) if place else _content(item))]
        # The last, because the first is often history that an earlier record has stored.
        events[-1].ends_record = True
        return events

    def _events(
        self, record: Record, mapped: Record, container: str | None, scale: str | None
    ) -> list[Event]:
        reader = native.READER if "kind" in mapped else self._reader_of(record)
        if reader is not native.READER:
            if reader.uses_neighbours:
                record = record | {BESIDE: mapped.get(BESIDE)}
            events = _decode(reader, record, native.read_fields(mapped), mapped.get(BESIDE, {}))
        elif record.get(ITEMS) == []:
            events = []
        else:
            events = [native.decode(record | mapped if mapped else record)]
        finished = [self._finished(event, reader, mapped, container, scale) for event in events]
        return finished or [Event(kind=IGNORED, format=reader.name)]

    def _finished(
        self, event: Event, reader: Reader, mapped: Record, container: str | None, scale: str | None
    ) -> Event:
        """A rating that cannot be used is rejected alone: its record may hold a whole trace."""
        if event.kind == IGNORED:
            event.format, event.reason = reader.name, self._redact(event.reason or "") or None
            return event
        _assume_user(event, mapped)
        try:
            grade(event, scale, self.census)
        except UnreadableError as error:
            return self._rejected(error, identity.essence(event) + repr(event.hints).encode())
        self._sealer.identify(event, reader, container)
        return event

    def _reader_of(self, record: Record) -> Reader:
        """Native is the last resort too, as its errors say best what a record lacks."""
        for reader in self._readers:
            try:
                if reader.recognises(record):
                    return reader
            except Exception:  # noqa: BLE001
                continue  # it was asked about a record of another shape
        return native.READER

    def _rejected(self, error: UnreadableError, content: bytes) -> Event:
        reason = self._redact(whole_characters(str(error.reason)))[:_LONGEST_REASON]
        return Event(kind=REJECTED, id=self._key.digest64(b"\0" + content), reason=reason)


def _decode(reader: Reader, record: Record, mapped: dict[str, Any], beside: Record) -> list[Event]:
    """Whatever a reader raises or returns costs one record. Its message may quote that record."""
    try:
        events = [_event(event) for event in reader.decode(record)]
        kept = [event for event in events if event.kind != IGNORED]
        kept = [*trials.links(kept, beside), *kept]
        _overrule(kept, mapped)
        for event in kept:
            native.check(event)
    except UnreadableError:
        raise
    except Exception:  # noqa: BLE001
        raise UnreadableError(f"not a well-formed {reader.name} record") from None
    return [*(passed_over(event.reason) for event in events if event.kind == IGNORED), *kept]


def _event(value: object) -> Event:
    if not isinstance(value, Event):
        raise TypeError
    return value


def _overrule(events: list[Event], mapped: dict[str, Any]) -> None:
    if not (events and mapped):
        return
    billed = next((event for event in reversed(events) if event.has_usage), events[-1])
    for event in events:
        for name, value in mapped.items():
            if name not in USAGE_FIELDS or event is billed:
                setattr(event, name, value)
        if "session_id" in mapped:  # the team's word is better than a guess from the content
            event.thread = event.parent_id = None


def _assume_user(event: Event, mapped: Record) -> None:
    if event.user_id is None and FALLBACK_USER in mapped:
        event.user_id = native.read_fields({"user_id": mapped[FALLBACK_USER]}).get("user_id")
        event.hints = (event.hints or {}) | {ASSUMED_USER: "true"}


def _content(row: files.Item) -> bytes:
    """Of a native row, only its native fields: the others change when a table is back-filled."""
    record = (row.record or {}) | row.mapped
    try:
        fields = {name: repr(value) for name, value in record.items() if name in native.FIELDS}
    except RecursionError:
        return row.data
    return orjson.dumps(fields, option=orjson.OPT_SORT_KEYS) if "kind" in fields else row.data
