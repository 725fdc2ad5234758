"""Raw records to identified, redacted events, or to text-free rejected ones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, Final

import orjson

from nirboard import identity
from nirboard.config import SourceSettings
from nirboard.errors import UnreadableError
from nirboard.events import IGNORED, REJECTED, USAGE_FIELDS, Event
from nirboard.formats import files, likeness, native
from nirboard.formats.benchmarks import trials
from nirboard.formats.containers.mapping import FALLBACK_USER
from nirboard.formats.messages import people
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
from nirboard.local.lookalikes import Lookalikes
from nirboard.local.losses import FileWatch
from nirboard.local.renamed import joining_ids, note_renaming
from nirboard.local.repeats import Repeats
from nirboard.models import without_account
from nirboard.privacy import Anonymiser, Key, RedactionRules, Redactor
from nirboard.privacy.anonymiser import Keep
from nirboard.privacy.digests import digest_fences
from nirboard.signals import Specification
from nirboard.signals.tasks.openings import shape_of
from nirboard.signals.tasks.work import work_in

#: The hint on an event whose user came from `source.user_from`, and yields to a logged one.
ASSUMED_USER: Final = "assumed_user"

# A file's name, and the folders above it that are named for a date or for its session.
_OWN_NAMES = re.compile(r"(?:/(?:[\d-]{1,10}|[\da-f-]{32,36})){0,4}(?:^|/)[^/]*$")
_LONGEST_REASON = 256
_IDS_REMEMBERED = 4096
_OPENING_LINES = 8
_REVISIONS = 2**32  # enough to tell the forms of one event apart


@dataclass(frozen=True)
class Decoding:
    """What executors need to decode. It travels in a closure, out of Spark's plans and UI."""

    key: Key
    rules: RedactionRules
    keep: Keep
    plug_ins: Sequence[str] = ()
    specification: Specification | None = None  # says which lines to keep; None is what ships


class Decoder:
    """Decodes parts of one source. Its `census` counts all that it has decoded."""

    def __init__(self, decoding: Decoding) -> None:
        self.census = Census()
        self._decoding, self._key = decoding, decoding.key
        self._pseudonym = lru_cache(_IDS_REMEMBERED)(decoding.key.pseudonym)
        self._as_spelt = lru_cache(_IDS_REMEMBERED)(decoding.key.pseudonym_as_spelt)
        self._readers = load_readers(decoding.plug_ins)
        self._anonymiser = Anonymiser(
            decoding.key, decoding.rules, decoding.keep, decoding.specification
        )
        self._repeats = Repeats(self._anonymiser)
        self._lookalikes: Lookalikes | None = None  # of a file: the rows of a table have no order
        self._pairings = 0
        self._redact = Redactor(decoding.rules).redact

    def file(self, chunk: files.Chunk, settings: SourceSettings) -> Iterator[Event]:
        """One chunk of a file."""
        lines, self._lookalikes = self._lines(chunk, settings), Lookalikes()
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
        return self._anonymiser.lessons + self._pairings

    def _source_name(
        self, chunk: files.Chunk, settings: SourceSettings, opening: list[tuple[int, list[Event]]]
    ) -> str:
        """Name a file without the users of its first lines, so that all its chunks agree."""
        if chunk.start:
            start = replace(chunk, start=0, first_line=1)
            lines = Decoder(self._decoding)._lines(start, settings)
            opening = list(islice(lines, _OPENING_LINES))
        users = {event.user_id for _, events in opening for event in events if event.user_id}
        return self._anonymiser.source_name(files.stored_name(str(chunk.path), settings), users)

    def _lines(
        self, chunk: files.Chunk, settings: SourceSettings
    ) -> Iterator[tuple[int, list[Event]]]:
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

    def row(
        self,
        data: bytes,
        mapped: bytes | None,
        *,
        source: str,
        line: int | None,
        thread: str | None,
        rating_scale: str | None = None,
    ) -> list[Event]:
        """One row of a table. `mapped` holds the fields that the team's SQL computed."""
        fields = parse_record(mapped) if mapped else {}
        events = []
        for item in self._apart(files.Item.parsed(0, data)):
            whole = item._replace(mapped=fields) if fields else item
            events += self._read(whole, thread, None, rating_scale)
        return self._placed(events, source, line)

    def _placed(self, events: list[Event], source: str, line: int | None) -> list[Event]:
        for part, event in enumerate(events):
            event.source, event.line, event.part = source, line, part
            event.shape = self._shape(event, source) if event.kind == "user" else None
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
        self._seal(event, reader, container)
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

    def _seal(self, event: Event, reader: Reader, container: str | None) -> None:
        """Gives the event its id, which must be taken before redaction, then redacts it."""
        pseudonym = self._pseudonym
        if event.thread:
            event.thread = self._keyed_thread(event, event.thread, container)
        event.format, event.ends_record = reader.name, False
        event.erased = event.kept_signals = None
        event.id = self._key.digest64(identity.essence(event, unique_ids=reader.unique_ids))
        if reader is not native.READER:
            people.attribute(event)
        elif self._lookalikes:
            self._pairings += self._lookalikes.settle(event)
        self._key_work(event, reader)
        _drop_accounts(event)
        # A reader's ids may be plain digests of text, against which a guess could be checked.
        if event.event_id and reader is not native.READER:
            event.event_id = pseudonym("id", event.event_id)
        if event.request_id and event.request_id.startswith(identity.HISTORY):
            event.request_id = pseudonym("id", event.request_id)
        # Before redaction, so that other rules or another `keep` make no event look mended.
        event.revision = self._key.digest64(identity.content(event)) % _REVISIONS
        user = event.user_id
        raw_ids = joining_ids(event)
        self._repeats.anonymise(event)
        note_renaming(event, raw_ids)
        if user and "@" in user and (as_spelt := self._as_spelt(user)) != event.user_id:
            event.hints = (event.hints or {}) | {identity.AS_SPELT: as_spelt}
        event.thread = identity.thread_of(event)
        event.time = event.time or None  # 0 is what loggers write where they have no time

    def _key_work(self, event: Event, reader: Reader) -> None:
        """Records commits, pushes and pull requests by keyed id, before the text is cut."""
        names = event.work if reader is native.READER else None
        if event.kind == "tool_result" and event.text:
            names = work_in(event.text)
        event.work = [self._pseudonym("id", name) for name in names] if names else None
        if event.work and event.kind == "outcome":
            event.request_id = event.work[0]

    def _shape(self, turn: Event, source: str) -> str | None:
        """Where a turn names no user, its folder stands for the account."""
        if not (shape := shape_of(digest_fences(turn.text or "", self._key))):  # under any `keep`
            return None
        folder = "" if turn.user_id else _OWN_NAMES.sub("", source)
        return self._pseudonym("id", f"{folder}\0{shape}")

    def _keyed_thread(self, event: Event, thread: str, container: str | None) -> str:
        kind = next((kind for kind in identity.CLAIMS if thread.startswith(kind)), identity.TRACE)
        if kind == identity.FILE and container is None:
            raise UnreadableError("its format names no session; set source.thread")
        scope = {identity.FILE: container, identity.HISTORY: event.user_id}.get(kind)
        return kind + self._pseudonym("id", f"{thread}\0{scope or ''}")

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


def _drop_accounts(event: Event) -> None:
    """Take the cloud account out of the names of models, which hints may hold too."""
    event.model = event.model and without_account(event.model)
    event.assigned_model = event.assigned_model and without_account(event.assigned_model)
    if event.hints:
        event.hints = {name: without_account(hint) for name, hint in event.hints.items()}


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
