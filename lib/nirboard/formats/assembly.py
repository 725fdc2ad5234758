"""Turns a session's stored events into what happened, each thing once."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, Final

from nirboard.events import SESSION_FIELDS, VERDICT_KINDS, Event
from nirboard.formats import native
from nirboard.formats.file_order import in_file_order
from nirboard.formats.messages.people import is_automatic
from nirboard.formats.messages.tools import with_windows_command
from nirboard.formats.reader import Reader, Vantage
from nirboard.scales import SCALE

#: A verdict waits for its revisions until this many more have come.
_VERDICTS_KEPT: Final = 10_000

#: The choice between two logs of one session is made on this many of its first events.
_EVENTS_HELD: Final = 10_000

#: The format of an empty event, which readers pass on, at which older verdicts are let go.
_PAUSE: Final = "(pause)"


def assemble(
    events: Iterable[Event], formats: Collection[str], readers: Mapping[str, Reader]
) -> Iterator[Event]:
    """Give what happened in a session, with its latest verdicts last.

    `formats` are those in which it has replies, or all of its formats if it has none.
    """
    witnesses = [readers[name] for name in sorted(formats) if name in readers]
    vantages = sorted({reader.vantage for reader in witnesses}) or [Vantage.GATEWAY]

    verdicts: list[Event] = []
    stream = _without_verdicts(map(with_windows_command, events), verdicts)
    if appended := {reader.name for reader in witnesses if reader.append_only}:
        stream = in_file_order(stream, appended)
    for settle in dict.fromkeys(reader.assemble for reader in witnesses):
        stream = settle(stream) if settle else stream
    stream = (one for one in stream if one.format == native.READER.name or not is_automatic(one))
    for event in _best_witness(stream, vantages, readers):
        if event.format == _PAUSE:
            yield from _settled(verdicts, keep=_VERDICTS_KEPT)
        else:
            yield event
    yield from _settled(verdicts, keep=0)


def _without_verdicts(events: Iterable[Event], verdicts: list[Event]) -> Iterator[Event]:
    for event in events:
        if event.kind in VERDICT_KINDS:
            verdicts.append(event)
            if len(verdicts) % _VERDICTS_KEPT == 0:
                yield Event(kind="meta", format=_PAUSE)
        else:
            yield event


def _best_witness(
    events: Iterator[Event], vantages: list[Vantage], readers: Mapping[str, Reader]
) -> Iterator[Event]:
    """Keep the nearest log that shows a person's words: a tracer may be told to record none."""
    held: list[Event] = []
    heard: set[Vantage] = set()
    if len(vantages) > 1:
        for event in islice(events, _EVENTS_HELD):
            held.append(event)
            reader = readers.get(event.format or "")
            if reader and event.kind == "user" and (event.text or event.erased):
                heard.add(reader.vantage)
                if vantages[0] in heard:
                    break
    best = min(heard.intersection(vantages), default=vantages[0])
    others = {
        name
        for name, reader in readers.items()
        if reader.vantage > best or vantages[0] <= reader.vantage < best
    }
    return _without_others(chain(held, events), others)


def _without_others(events: Iterable[Event], others: Collection[str]) -> Iterator[Event]:
    """Another log adds what it knows of the session, and usage or failed calls if need be."""
    spare: dict[str, list[Event]] = {"usage": [], "api_error": []}
    known: dict[str, Any] = {}
    for event in events:
        if event.format not in others:
            if "usage" in spare or event.kind in spare:
                spare.pop("usage" if event.has_usage else event.kind, None)
            yield event
            continue
        if event.kind in spare:
            spare[event.kind].append(event)
        for name in SESSION_FIELDS:
            known[name] = known.get(name) or getattr(event, name)
    for held in spare.values():
        yield from held
    if any(known.values()):
        yield Event(kind="meta", **known)


def _settled(verdicts: list[Event], *, keep: int) -> list[Event]:
    """Takes out all but the latest, and returns those of them that stand.

    An edit keeps its rating's id, and a deletion is an edit with no value. A rating that was
    read again, once its scale was known, replaces the reading that took it for a thumb.
    """
    if not verdicts:
        return []
    rescaled = {_rating(event) for event in verdicts if _is_scaled(event)}
    verdicts[:] = [e for e in verdicts if _is_scaled(e) or _rating(e) not in rescaled]
    verdicts.sort(key=_revision)
    latest = {(event.kind, event.event_id): event for event in verdicts}
    taken = verdicts[: max(len(verdicts) - keep, 0)]
    del verdicts[: len(taken)]
    return [
        event
        for event in taken
        if event.value is not None
        and (event.event_id is None or latest[event.kind, event.event_id] is event)
    ]


def _revision(event: Event) -> tuple[bool, int, bool]:
    """Of two readings of one revision, that with a value is the later."""
    return event.time is None, event.time or 0, bool(event.time) and event.value is not None


def _is_scaled(event: Event) -> bool:
    return SCALE in (event.hints or ())


def _rating(event: Event) -> tuple[object, ...]:
    return event.kind, event.event_id, event.time, event.seq, event.request_id
