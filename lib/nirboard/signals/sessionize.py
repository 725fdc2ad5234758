"""Groups events into ordered sessions in memory. `spark/sessionize.py` is its twin for a lake."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter

from nirboard.events import ASIDE_KINDS, CONVERSATION_KINDS, REJECTED, VERDICT_KINDS, Event
from nirboard.identity import CLAIMS, COPY, USER, thread_of

#: Links can form long chains, as when each call names only the one before. Each round doubles
#: how far they reach; the limit only ends a cycle.
LINK_ROUNDS = 20

_links_of = attrgetter("thread", "session_id", "parent_id", "request_id")


def sessionize(events: Iterable[Event], *, gap_minutes: float) -> dict[str, list[Event]]:
    """Events that have found no session, such as a rating of an unknown request, are left out."""
    pieces = _pieces([event for event in events if event.kind != REJECTED], gap_minutes)
    links = _named_links(pieces) | _request_links(pieces)
    for _ in range(LINK_ROUNDS):
        further = {piece: links.get(session, session) for piece, session in links.items()}
        if further == links:
            break
        links = further
    sessions = defaultdict(list)
    for name, members in pieces.items():
        sessions[links.get(name, name)].extend(members)
    return {name: _ordered(found) for name, found in sorted(sessions.items()) if _is_session(found)}


def _pieces(events: Sequence[Event], gap_minutes: float) -> dict[str, list[Event]]:
    """Each thread whole, except that a user's is cut at gaps. A rating never opens a piece."""
    pieces = defaultdict(list)
    open_pieces: dict[str, tuple[str, int]] = {}
    for event in sorted(events, key=lambda event: (event.time or 0, event.kind in VERDICT_KINDS)):
        name = thread = thread_of(event)
        if thread.startswith(USER) and event.session_id is None and event.time is not None:
            name, last = open_pieces.get(thread, (thread, None))
            if event.kind not in VERDICT_KINDS:
                if last is None or event.time - last > gap_minutes * 60e6:
                    name = f"{thread}@{event.time}"
                open_pieces[thread] = name, event.time
        pieces[name].append(event)
    return pieces


def _named_links(pieces: dict[str, list[Event]]) -> dict[str, str]:
    """From a thread to the session that it names, and from a session to its parent or its copy."""
    events = [event for members in pieces.values() for event in members]
    first_copies: dict[str | None, str] = {}
    for event in events:
        if event.session_id and (event.request_id or "").startswith(COPY):
            known = first_copies.get(event.request_id, event.session_id)
            first_copies[event.request_id] = min(known, event.session_id)
    targets = defaultdict(set)
    for thread, session, forked_from, request in set(map(_links_of, events)):
        copied = first_copies.get(request)
        for child, parent in ((thread, session), (session, forked_from), (session, copied)):
            if child and parent and child != parent:
                targets[child].add(parent)
    return {child: min(parents) for child, parents in targets.items()}


def _request_links(pieces: dict[str, list[Event]]) -> dict[str, str]:
    """From a piece to the stronger piece that holds its requests or work, if there is just one."""
    holders = defaultdict(set)
    for name, members in pieces.items():
        for event in members:
            for request in filter(None, (event.request_id, *(event.work or ()))):
                holders[request].add((_claim(event), name))
    owners = defaultdict(set)
    for claims in holders.values():
        strongest, owner = min(claims)
        if sum(claim == strongest for claim, _ in claims) == 1:
            for claim, name in claims:
                if claim > strongest and name != owner:
                    owners[name].add(owner)
    return {name: found.pop() for name, found in owners.items() if len(found) == 1}


def _claim(event: Event) -> int:
    if event.thread == event.session_id:
        return -1
    return next(rank for rank, kind in enumerate(CLAIMS) if thread_of(event).startswith(kind))


def _is_session(events: Sequence[Event]) -> bool:
    """A lone interrupt is none: a transcript may open on the last line of the one before it."""
    others = (event for event in events if event.kind != "interrupt")
    return any(e.kind in CONVERSATION_KINDS or e.thread == e.session_id for e in others)


def _ordered(events: list[Event]) -> list[Event]:
    timed = all(event.time is not None or event.kind in ASIDE_KINDS for event in events)

    def position(event: Event) -> tuple[int | str, ...]:
        """What is missing comes last."""
        time, seq, source, line = event.time if timed else None, event.seq, event.source, event.line
        return (
            time is None, time or 0, seq is None, seq or 0,
            source is None, source or "", line is None, line or 0, event.part, event.id,
        )  # fmt: skip

    return sorted(events, key=position)
