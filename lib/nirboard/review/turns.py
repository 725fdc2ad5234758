"""Finds what gets labelled: a person's turn that follows a reply, with just enough before it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nirboard.events import REPLY_KINDS, Event


@dataclass(frozen=True, kw_only=True)
class ReviewTurn:
    """A person's turn, with the request and the reply that came before it."""

    event: int
    session: str
    number: int  # among the session's turns that follow a reply, from 0
    request: str  # what the person said before
    tool_calls: int  # made since then
    reply: str  # the agent's last words
    text: str
    margin: float | None = None  # how far the classifier was from deciding otherwise
    objection: float | None = None  # its score; None in a language that is not supported


def follow_ups(session: str, events: Iterable[Event]) -> Iterator[ReviewTurn]:
    """Yield each of the person's turns that follows a reply.

    `reply` is what the detectors take for the agent's last words.
    """
    request, number, tool_calls = "", 0, 0
    reply: str | None = None
    answered = False
    for event in events:
        if event.subagent:
            continue
        if event.kind in REPLY_KINDS:
            tool_calls += event.kind == "tool_call"
            if event.kind == "assistant" and event.text:
                reply = event.text
            elif reply is None or answered:
                reply = ""
            answered = False
        elif event.kind == "user":
            text = event.text or ""
            if reply is not None:
                yield ReviewTurn(
                    event=event.id,
                    session=session,
                    number=number,
                    request=request,
                    tool_calls=tool_calls,
                    reply=reply,
                    text=text,
                )
                number += 1
            request, tool_calls, answered = text, 0, True
