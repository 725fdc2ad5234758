"""Finds the sessions of a gateway's log that are not one whole conversation.

Where requests name no session, their own content joins them. Two things defeat that, and a rate
over such sessions would be wrong, so they count for no model.
"""

from collections.abc import Iterable, Iterator
from typing import Final

from nirboard import identity
from nirboard.events import ASIDE_KINDS, REPLY_KINDS, Event
from nirboard.formats.messages.history import RESENT

#: The attribute of such a session. Its value is a key of `CAUSES`.
UNJOINED: Final = "unjoined"

CAUSES: Final = {
    "chain": "a previous_response_id names a response that the log lacks under that id",
    "examples": "different conversations open with the same example messages",
}


def flag_fragments(events: Iterable[Event]) -> Iterator[Event]:
    """Pass the events on, and add the `UNJOINED` attribute if it applies."""
    chain, opening = _Chain(), _Opening()
    for event in events:
        chain.add(event)
        opening.add(event)
        yield event
    for cause, witness in (("chain", chain.loose_end), ("examples", opening.second_question)):
        if witness:
            attributes = {UNJOINED: cause}
            yield Event(
                kind="meta", id=witness.id ^ 4, format=witness.format, attributes=attributes
            )


class _Chain:
    """Calls that each name the response before them, and whether the first call is among them."""

    def __init__(self) -> None:
        self._claim: Event | None = None
        self._has_head = False

    def add(self, event: Event) -> None:
        if event.kind == "meta" and event.request_id and event.request_id == event.thread:
            self._claim = event
        elif event.kind not in ASIDE_KINDS:
            self._has_head |= event.seq is not None or event.thread != event.session_id

    @property
    def loose_end(self) -> Event | None:
        return None if self._has_head else self._claim


class _Opening:
    """Replies that no logged call gave, and the questions that were asked straight after them."""

    def __init__(self) -> None:
        self._questions: list[Event] = []
        self._first_reply = self._first_call = float("inf")

    def add(self, event: Event) -> None:
        if event.seq is None or not (event.thread or "").startswith(identity.HISTORY):
            return
        if event.kind in REPLY_KINDS:
            self._first_reply = min(self._first_reply, event.seq)
        elif event.kind == "usage":
            self._first_call = min(self._first_call, event.seq)
        elif event.kind == "user" and RESENT not in (event.hints or ()):
            first = self._questions[0] if self._questions else event
            if (event.seq, event.thread) == (first.seq, first.thread):
                self._questions[1:] = [event]

    @property
    def second_question(self) -> Event | None:
        match self._questions:
            case [_, Event(seq=int(seq)) as second] if self._first_reply < seq < self._first_call:
                return second
        return None
