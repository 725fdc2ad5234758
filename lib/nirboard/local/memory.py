"""The stages of a lake, run in memory on every core: events from files, and sessions from those."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Final, TypeVar

from nirboard import identity
from nirboard.config import Settings, SourceSettings
from nirboard.errors import InputError
from nirboard.events import ASIDE_KINDS, IGNORED, REPLY_KINDS, VERDICT_KINDS, Event
from nirboard.formats import files
from nirboard.local.census import Census
from nirboard.local.collector import collecting_seldom
from nirboard.local.decoder import Decoder, Decoding
from nirboard.local.losses import note_skipped
from nirboard.local.renamed import unite_ids
from nirboard.local.scoring import Scoring, SessionReader
from nirboard.privacy import Redactor
from nirboard.signals import Session, Signal
from nirboard.signals.tasks.attendance import attend_by_habit

#: What fits in memory: so many bytes of files, and so many events once they are unpacked.
MOST_BYTES: Final = 500 * 10**6
MOST_EVENTS: Final = 2_000_000

_CHUNK_BYTES: Final = 4 * 2**20
# Below these, starting other processes takes longer than the work.
_BYTES_TO_SHARE: Final = 4 * 2**20
_EVENTS_TO_SHARE: Final = 15_000
_SHARES_PER_CORE: Final = 2

Part = TypeVar("Part")
Done = TypeVar("Done")
Scored = tuple[Session, list[Signal]]


@dataclass
class DecodedLogs:
    """The events of some files, each once as in a lake, and the census of their records."""

    census: Census = field(default_factory=Census)
    _events: dict[int, Event] = field(default_factory=dict)
    _recurrences: Counter[tuple[int, str | None]] = field(default_factory=Counter)

    @property
    def events(self) -> list[Event]:
        """The events, with a text-free one for each record that was rejected."""
        return list(self._events.values())

    def add(self, event: Event) -> None:
        """Keep an event unless it is a copy. It is the twin of `ingest.storing.copies.unseen`."""
        if event.kind == IGNORED:
            return
        if identity.can_recur(event):
            place = event.id, event.source
            event.id ^= self._recurrences[place]
            self._recurrences[place] += 1
        if (held := self._events.setdefault(event.id, event)) is not event:
            self._events[event.id] = min(held, event, key=_precedence)
        if len(self._events) > MOST_EVENTS:
            raise _too_many_events()

    def drop_verdicts(self) -> None:
        """Leave out every rating and outcome."""
        self._events = {k: e for k, e in self._events.items() if e.kind not in VERDICT_KINDS}


@collecting_seldom()
def decode_files(
    paths: Sequence[Path], decoding: Decoding, settings: Settings, skipped: Sequence[Path] = ()
) -> DecodedLogs:
    """Decode and redact log files. It refuses more than fits in memory."""
    surveyed = files.survey(paths)
    size = sum(map(files.unpacked_size, surveyed))
    if size > MOST_BYTES:
        raise _too_large(
            f"{MOST_BYTES // 10**6} MB (a compressed file counts {files.PACKING} times)"
        )
    chunks = files.split_all(surveyed, _CHUNK_BYTES)
    decode, logs = partial(_decode, decoding, settings.source), DecodedLogs()
    for events, census in _on_every_core(decode, chunks, is_worth_it=size > _BYTES_TO_SHARE):
        for event in events:
            logs.add(event)
        logs.census.add(census)
    unite_ids(logs.events, decoding.key)
    note_skipped(logs.census, paths, skipped, Redactor(decoding.rules).redact)
    if not logs.census.has_sound_ratings(settings.quality.max_rejected_share):
        logs.drop_verdicts()
    return logs


@collecting_seldom()
def count_sessions(sessions: Mapping[str, list[Event]], scoring: Scoring) -> list[Scored]:
    """Score each session's ordered events into its row of `sessions`, and its signals."""
    is_worth_it = sum(map(len, sessions.values())) > _EVENTS_TO_SHARE
    shares = _on_every_core(
        partial(_count, scoring), list(sessions.items()), is_worth_it=is_worth_it
    )
    scored = [one for share in shares for one in share]
    attend_by_habit([row for row, _ in scored])
    return scored


def formats_of(events: Sequence[Event]) -> set[str]:
    """Name the readers whose `assemble` a session's events must pass through."""
    replying = {event.format or "" for event in events if event.kind in REPLY_KINDS}
    return replying or {event.format or "" for event in events if event.kind not in ASIDE_KINDS}


def _on_every_core(
    work: Callable[[Sequence[Part]], Done], parts: Sequence[Part], *, is_worth_it: bool
) -> Iterator[Done]:
    """Do `work` on consecutive shares of `parts`, and give the results in order."""
    if not is_worth_it or len(parts) < 2:
        yield work(parts)
        return
    from joblib import Parallel, cpu_count, delayed

    size = math.ceil(len(parts) / (cpu_count() * _SHARES_PER_CORE))
    shares = (parts[start : start + size] for start in range(0, len(parts), size))
    yield from Parallel(n_jobs=-1, return_as="generator")(map(delayed(work), shares))


def _decode(
    decoding: Decoding, source: SourceSettings, chunks: Sequence[files.Chunk]
) -> tuple[list[Event], Census]:
    decoder = Decoder(decoding)
    events = (event for chunk in chunks for event in decoder.file(chunk, source))
    if len(decoded := list(islice(events, MOST_EVENTS + 1))) > MOST_EVENTS:
        raise _too_many_events()
    return decoded, decoder.census


def _count(scoring: Scoring, sessions: Sequence[tuple[str, list[Event]]]) -> list[Scored]:
    reader, scored = SessionReader(scoring), list[Scored]()
    for name, events in sessions:
        signals: list[Signal] = []
        for result in reader.score(name, events, formats_of(events)):
            if isinstance(result, Session):
                scored.append((result, signals))
            else:
                signals += result[1]
    return scored


def _precedence(event: Event) -> tuple[bool, int, bool, str]:
    return event.time is None, event.time or 0, event.model is None, event.thread or ""


def _too_many_events() -> InputError:
    return _too_large(f"{MOST_EVENTS:,} events")


def _too_large(limit: str) -> InputError:
    return InputError(
        f"these logs are too large to read in memory, where the limit is {limit}; name fewer "
        "files, or use `nirboard run`, which has no limit"
    )
