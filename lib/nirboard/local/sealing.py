"""Gives decoded events their keyed ids, and then redacts them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Final

from nirboard import identity
from nirboard.errors import UnreadableError
from nirboard.events import Event
from nirboard.formats import native
from nirboard.formats.messages import people
from nirboard.formats.reader import Reader
from nirboard.local.lookalikes import Lookalikes
from nirboard.local.renamed import joining_ids, note_renaming
from nirboard.models import without_account
from nirboard.privacy import Anonymiser, Key
from nirboard.privacy.digests import digest_fences
from nirboard.privacy.texts import size_of
from nirboard.signals.tasks.openings import shape_of
from nirboard.signals.tasks.work import work_in

#: A record's place in its file or table, and its events.
Line = tuple[int | None, list[Event]]

# A file's name, and the folders above it that are named for a date or for its session.
_OWN_NAMES = re.compile(r"(?:/(?:[\d-]{1,10}|[\da-f-]{32,36})){0,4}(?:^|/)[^/]*$")
_IDS_REMEMBERED: Final = 4096
_REVISIONS: Final = 2**32  # enough to tell the forms of one event apart
_BYTES_AT_ONCE: Final = 2**20
_LINES_AT_ONCE: Final = 1024  # rejected and ignored records add no bytes


class Sealer:
    """Takes a source's events in their order: each to `identify`, then its line to `redacted`."""

    def __init__(self, key: Key, anonymiser: Anonymiser) -> None:
        self._key, self._anonymiser = key, anonymiser
        self._pseudonym = lru_cache(_IDS_REMEMBERED)(key.pseudonym)
        self._as_spelt = lru_cache(_IDS_REMEMBERED)(key.pseudonym_as_spelt)
        self._lookalikes: Lookalikes | None = None  # of a file: the rows of a table have no order
        self._pairings = 0
        self._waiting: list[Event] = []  # identified, and not yet redacted
        self._waiting_bytes = 0

    @property
    def lessons(self) -> int:
        """How often an event has shown something that bears on how later ones are read."""
        return self._anonymiser.lessons + self._pairings

    def start_file(self) -> None:
        """Note that the events which follow are those of one file."""
        self._lookalikes = Lookalikes()

    def identify(self, event: Event, reader: Reader, container: str | None) -> None:
        """Give an event its id and its revision, which no redaction rule or `keep` may move."""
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
            event.event_id = self._pseudonym("id", event.event_id)
        if event.request_id and event.request_id.startswith(identity.HISTORY):
            event.request_id = self._pseudonym("id", event.request_id)
        event.revision = self._key.digest64(identity.content(event)) % _REVISIONS
        self._waiting.append(event)
        self._waiting_bytes += size_of(event)

    def redacted(self, lines: Iterable[Line]) -> Iterator[Line]:
        """Yield each line once its events are redacted, which is done for many lines at a time.

        The lines must be decoded as they are asked for.
        """
        held = []
        for line in lines:
            held.append(line)
            if self._waiting_bytes >= _BYTES_AT_ONCE or len(held) >= _LINES_AT_ONCE:
                self._redact_waiting()
                yield from held
                held = []
        self._redact_waiting()
        yield from held

    def shape(self, turn: Event, source: str) -> str | None:
        """Digest how a redacted turn begins. With no user, its folder stands for the account."""
        if not (shape := shape_of(digest_fences(turn.text or "", self._key))):  # under any `keep`
            return None
        folder = "" if turn.user_id else _OWN_NAMES.sub("", source)
        return self._pseudonym("id", f"{folder}\0{shape}")

    def _redact_waiting(self) -> None:
        """The events of a record that was then rejected count too: one may fetch a secret."""
        events, self._waiting, self._waiting_bytes = self._waiting, [], 0
        before = [(event.user_id, joining_ids(event)) for event in events]
        self._anonymiser.anonymise(*events)
        for event, (user, raw_ids) in zip(events, before, strict=True):
            note_renaming(event, raw_ids)
            if user and "@" in user and (as_spelt := self._as_spelt(user)) != event.user_id:
                event.hints = (event.hints or {}) | {identity.AS_SPELT: as_spelt}
            event.thread = identity.thread_of(event)
            event.time = event.time or None  # 0 is what loggers write where they have no time

    def _key_work(self, event: Event, reader: Reader) -> None:
        """Record commits, pushes and pull requests by keyed id, before the text is cut."""
        names = event.work if reader is native.READER else None
        if event.kind == "tool_result" and event.text:
            names = work_in(event.text)
        event.work = [self._pseudonym("id", name) for name in names] if names else None
        if event.work and event.kind == "outcome":
            event.request_id = event.work[0]

    def _keyed_thread(self, event: Event, thread: str, container: str | None) -> str:
        kind = next((kind for kind in identity.CLAIMS if thread.startswith(kind)), identity.TRACE)
        if kind == identity.FILE and container is None:
            raise UnreadableError("its format names no session; set source.thread")
        scope = {identity.FILE: container, identity.HISTORY: event.user_id}.get(kind)
        return kind + self._pseudonym("id", f"{thread}\0{scope or ''}")


def _drop_accounts(event: Event) -> None:
    """Take the cloud account out of the names of models, which hints may hold too."""
    event.model = event.model and without_account(event.model)
    event.assigned_model = event.assigned_model and without_account(event.assigned_model)
    if event.hints:
        event.hints = {name: without_account(hint) for name, hint in event.hints.items()}
