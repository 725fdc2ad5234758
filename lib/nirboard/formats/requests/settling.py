"""Settles what no single request shows: retries, cached replies, second logs and fallbacks."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from nirboard import identity
from nirboard.events import CONVERSATION_KINDS, REPLY_KINDS, Event
from nirboard.formats.messages.history import RESENT, each_once
from nirboard.formats.reader import Reader, Vantage
from nirboard.formats.recent import Recent
from nirboard.formats.records import Record
from nirboard.formats.requests.fragments import flag_fragments

# The caller's own mistakes, such as a misspelt model. Trying another then is no fallback.
_CALLERS_FAULT = ("400", "401", "403", "404", "422")
_REMEMBERED = 50_000

_FAMILY = re.compile(
    r"(?<![a-z])(gpt|o(?=\d)|claude|gemini|gemma|llama|mistral|qwen|deepseek|grok|kimi|glm)\D*(\d)"
)
_TIER = re.compile(r"(?<![a-z])(mini|nano|haiku|sonnet|opus|flash|lite|pro)(?![a-z])")


def gateway_reader(
    name: str, recognises: Callable[[Record], bool], decode: Callable[[Record], Iterable[Event]]
) -> Reader:
    return Reader(
        name=name,
        recognises=recognises,
        decode=decode,
        assemble=assemble,
        vantage=Vantage.GATEWAY,
        version=2,
    )


def hints(**given: Any) -> dict[str, str]:
    """For `assemble`. What is false or missing is left out."""
    return {name: str(value) for name, value in given.items() if value}


def assemble(events: Iterable[Event]) -> Iterator[Event]:
    said = _without_retries(each_once(flag_fragments(events)))
    return _with_fallback(_behind_aliases(_each_call_once(said)))


def _hint(event: Event, name: str) -> str | None:
    return event.hints.get(name) if event.hints else None


def _without_retries(events: Iterable[Event]) -> Iterator[Event]:
    """A failed attempt that joined from a thread of its own brought a copy of the question."""
    unanswered: Recent[int, None] = Recent(_REMEMBERED)
    for event in events:
        if event.kind in REPLY_KINDS:
            unanswered.clear()
        elif event.kind in CONVERSATION_KINDS:
            words = hash((event.kind, event.seq, event.call_id, event.text))
            if words in unanswered:
                continue
            if _hint(event, "unanswered"):
                unanswered[words] = None
        if event.kind == "user" and (_hint(event, "untimed") or _hint(event, RESENT)):
            event.time = None  # it shares its reply's time, and the wait would read as 0
        yield event


def _each_call_once(events: Iterable[Event]) -> Iterator[Event]:
    """A response's id recurs in a second log of the call, or when a cache answers a new one."""
    repliers: Recent[str, str] = Recent(_REMEMBERED)
    billers: Recent[str, tuple[str | None, bool]] = Recent(_REMEMBERED)
    unbilled: Recent[str, None] = Recent(_REMEMBERED)
    for event in events:
        if not (name := event.request_id):
            yield event
        elif event.kind in REPLY_KINDS:
            threads = repliers.setdefault(name, event.thread or ""), event.thread or ""
            if threads[0] == threads[1] or not any(map(_is_loose, threads)):
                unbilled[name] = None
                yield event
        elif event.kind == "usage" and _hint(event, "call") and event.has_usage:
            log, is_known = (event.format, _is_loose(event.thread)), name in billers
            if billers.setdefault(name, log) == log:
                yield from _cached_turn(event) if is_known and name not in unbilled else ()
                yield event
            unbilled.pop(name, None)
        else:
            yield event


def _is_loose(thread: str | None) -> bool:
    return (thread or "").startswith(identity.REQUEST)


def _cached_turn(bill: Event) -> Iterator[Event]:
    """Its words are the earlier turn's to the letter, so they were stored only once."""
    if _hint(bill, "answers_person"):
        yield Event(kind="user", id=bill.id ^ 1, format=bill.format)
        yield Event(kind="assistant", id=bill.id ^ 2, format=bill.format, model=bill.model)


def _behind_aliases(events: Iterable[Event]) -> Iterator[Event]:
    """Give a failure that was logged under an alias the model that answered its retry."""
    waiting: list[Event] = []
    for event in events:
        waiting.append(event)
        if event.kind == "usage" and _is_main_call(event):
            for failure in filter(_is_outage, waiting):
                failure.model = failure.model if _meant(failure, event) else event.model
        elif _is_outage(waiting[0]):
            continue
        yield from waiting
        waiting = []
    yield from waiting


def _is_main_call(event: Event) -> bool:
    return bool(_hint(event, "call")) and not event.subagent


def _is_outage(event: Event) -> bool:
    is_failure = event.kind != "usage" and _is_main_call(event)
    return is_failure and _hint(event, "status") not in _CALLERS_FAULT


def _with_fallback(events: Iterable[Event]) -> Iterator[Event]:
    """A session counts for the model meant to open it. Said last, so a logged assignment wins."""
    failure = success = None
    for event in events:
        if _is_main_call(event) and success is None:
            if event.kind == "usage":
                success = event
            elif _is_outage(event):
                failure = failure or event
        yield event
    if success and (meant := _meant(failure, success)):
        yield Event(kind="meta", id=success.id ^ 3, format=success.format, assigned_model=meant)


def _meant(failure: Event | None, success: Event) -> str | None:
    if failure and failure.model != success.model:
        names = _hint(failure, "asked_for"), _hint(success, "asked_for")
        is_rerouted = all(names) and names[0] not in (names[1], success.model)
        if is_rerouted or are_different_models(failure.model, success.model):
            return failure.model
    return _hint(success, "fell_back_from")


def are_different_models(one: Any, other: Any) -> bool:
    """Only if both plainly name a model: an alias or a dated version is no fallback."""
    kinds = _kind_of(one), _kind_of(other)
    return all(kinds) and kinds[0] != kinds[1]


def _kind_of(model: Any) -> tuple[Any, ...]:
    name = str(model).lower().rpartition("/")[2][:256]
    family = _FAMILY.search(name)
    return (*family.groups(), set(_TIER.findall(name))) if family else ()
