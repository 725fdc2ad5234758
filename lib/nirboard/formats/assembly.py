"""Turns a session's stored events into what happened, each thing once."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, Final

from nirboard.events import SESSION_FIELDS, VERDICT_KINDS, Event
from nirboard.formats import native
from nirboard.formats.messages.people import is_automatic
from nirboard.formats.messages.tools import with_windows_command
from nirboard.formats.reader import Reader, Vantage
from nirboard.scales import SCALE

#: A verdict waits for its revisions until this many more have come.
_VERDICTS_KEPT: Final = 10_000

#: The format of an empty event, which readers pass on, at which older verdicts are let go.
_PAUSE: Final = "(pause)"


def assemble(
    events: Iterable[Event], formats: Collection[str], readers: Mapping[str, Reader]
) -> Iterator[Event]:
    """`formats` are those in which the session has replies. Its latest verdicts come last."""
    witnesses = [readers[name] for name in sorted(formats) if name in readers]
    nearest = min((reader.vantage for reader in witnesses), default=Vantage.GATEWAY)
    farther = {name for name, reader in readers.items() if reader.vantage > nearest}

    verdicts: list[Event] = []
    stream = _without_verdicts(map(with_windows_command, events), verdicts)
    for settle in dict.fromkeys(reader.assemble for reader in witnesses):
        stream = settle(stream) if settle else stream
    for event in _nearest_only(stream, farther):
        if event.format == _PAUSE:
            yield from _settled(verdicts, keep=_VERDICTS_KEPT)
        elif event.format == native.READER.name or not is_automatic(event):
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


def _nearest_only(events: Iterable[Event], farther: Collection[str]) -> Iterator[Event]:
    """A farther log adds what it knows of the session, and usage or failed calls if need be."""
    spare: dict[str, list[Event]] = {"usage": [], "api_error": []}
    known: dict[str, Any] = {}
    for event in events:
        if event.format not in farther:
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
