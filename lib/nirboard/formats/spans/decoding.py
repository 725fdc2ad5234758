"""One span's events. Alone, a span cannot tell which of them count, so `assemble` decides.

Every span gives a `meta` event that places it in its trace. Of a resent conversation only the
person's latest message and what followed the last reply are kept: the rest was on earlier spans.
"""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, Final

from nirboard import identity
from nirboard.events import REPLY_KINDS, Event
from nirboard.formats.messages import first, typed_by_person
from nirboard.formats.spans import claude_code, content, conventions
from nirboard.formats.spans.bills import bill_of
from nirboard.formats.spans.span import WHOLE_TRACE, Role, Span

#: Hints on all of a span's events.
TRACE: Final = "in_trace"
SPAN: Final = "in_span"

#: On the event that places it.
PARENT: Final = "parent"
ROLE: Final = "role"
NAME: Final = "name"
ASIDE: Final = "aside"

#: Which part of its span an event is.
PART: Final = "part"
PLACE: Final = "place"
PROMPT: Final = "prompt"
SENT: Final = "sent"  # tool results and interrupts that came with the prompt
HISTORY: Final = "history"  # messages logged one by one, which `assemble` makes those two of
REPLY: Final = "reply"
ANSWER: Final = "answer"  # the output of a span that called no model itself
USE: Final = "use"
OUTCOME: Final = "outcome"  # the result of the tool call around the span
BILL: Final = "bill"
FAILURE: Final = "failure"

#: On a prompt: how many replies precede it, the length of the last, and whether one follows it.
DEPTH: Final = "depth"
FOLLOWS: Final = "follows"
ANSWERED: Final = "answered"

#: On a reply: its length before redaction, which a later prompt's FOLLOWS will equal.
LENGTH: Final = "length"

#: On an event that a harness logged itself. Its spans tell the same, and less.
HARNESS_LOG: Final = "harness_log"

# Agents that act in plain text hand their tools' output back in the person's role, and a paused
# graph is resumed with a command in the place of a message.
_OBSERVATIONS = ("Observation:", "Call id:", "Command(resume=")


def span_events(spans: Iterable[Span]) -> Iterator[Event]:
    for span in map(claude_code.conventional, map(conventions.plain, spans)):
        yield from _stamped(span, _parts(span))


def history_events(span: Span, said: list[Event], message_id: str) -> Iterator[Event]:
    """One message of the conversation that a model call was given, logged apart from the rest."""
    yield from span_events([span])
    for event in said:
        event.hints = {LENGTH: _length(event)}
    for event in _stamped(span, [(HISTORY, said)]):
        event.event_id = identity.digest(event.event_id, message_id)
        yield event


def request_parts(history: list[Event]) -> dict[str, list[Event]]:
    """What is new in the conversation that a model call was given."""
    return {PROMPT: _prompt(history), SENT: _sent(history)}


def _stamped(span: Span, parts: Iterable[tuple[str, list[Event]]]) -> Iterator[Event]:
    where = {TRACE: reference(span.trace_id), SPAN: reference(span.span_id)}
    for part, events in parts:
        for number, event in enumerate(events):
            event.thread = identity.TRACE + span.trace_id
            event.event_id = identity.digest(
                where, part, number, event.text is None, event.session_id, event.user_id
            )
            event.hints = {**where, PART: part, **(event.hints or {})}
            event.time = _time(event, part, span)
            yield event


def trace_events(
    trace: str, *, names: Iterable[Any] = (), session_id: Any = None, user_id: Any = None
) -> Iterator[Event]:
    """What is known of a whole trace. `names` are the other ids by which a rating may mean it."""
    for name in dict.fromkeys(filter(None, (trace, *names))):
        yield Event(
            kind="meta",
            thread=identity.TRACE + trace,
            event_id=identity.digest(trace, name, session_id, user_id),
            request_id=name,
            session_id=session_id,
            user_id=user_id,
        )


def reference(span_or_trace_id: str) -> str:
    """Hints are redacted, and some producers' ids look like keys or card numbers. This does not."""
    return "s" + identity.digest(span_or_trace_id)[:15]


def _time(event: Event, part: str, span: Span) -> int | None:
    is_input = part in (PLACE, PROMPT, SENT) or (part == USE and event.kind == "tool_call")
    return span.start if is_input else span.end or span.start


def _parts(span: Span) -> Iterator[tuple[str, list[Event]]]:
    role = conventions.role_of(span.attributes)
    yield PLACE, [_place(span, role)]
    if role is Role.TOOL:
        yield USE, list(content.tool_use(span))
    elif failure := claude_code.tool_failure(span):
        yield OUTCOME, [failure]
    elif span.name == claude_code.INTERACTION:
        yield (
            PROMPT,
            _as_meta(_prompt(claude_code.prompt_events(span.attributes.get("user_prompt")))),
        )
    elif role is not Role.HELPER:
        yield from _exchange(span, role)


def _place(span: Span, role: Role) -> Event:
    hints = {ROLE: role.value}
    if role is Role.MODEL:
        hints[NAME] = reference(span.name or "")
    if span.is_aside:
        hints[ASIDE] = "true"
    if span.span_id != WHOLE_TRACE:
        hints[PARENT] = reference(span.parent_id or WHOLE_TRACE)
    return Event(
        kind="meta",
        request_id=span.trace_id,
        session_id=first(span.attributes, *conventions.SESSION),
        user_id=first(span.attributes, *conventions.USER),
        hints=hints,
    )


def _exchange(span: Span, role: Role) -> Iterator[tuple[str, list[Event]]]:
    """A span that may be a model call always gives a reply, or `assemble` would not be run."""
    attributes = span.attributes
    history = content.history(span) if role is Role.MODEL else content.handed(span)
    bill = bill_of(attributes)
    replies = content.replies(span) if role is not Role.STEP or not span.parent_id else []
    if not (role is Role.MODEL or (role is Role.AGENT and (replies or bill))):
        yield PROMPT, _as_meta(_prompt(history))
        yield ANSWER, _as_meta([event for event in replies if event.kind == "assistant"][-1:])
        yield BILL, [Event(kind="usage", **bill)] if bill else []
        return

    model = conventions.model_of(attributes)
    yield from request_parts(history).items()
    yield REPLY, [_from_model(reply, model) for reply in replies or [Event(kind="assistant")]]
    if bill:
        response = conventions.response_id_of(attributes)
        yield BILL, [Event(kind="usage", model=model, request_id=response, **bill)]
    if span.failed and role is Role.MODEL:
        yield FAILURE, [Event(kind="api_error", model=model)]


def _prompt(history: list[Event]) -> list[Event]:
    asked = [n for n, event in enumerate(history) if _is_asking(event)]
    if not asked:
        return []
    before, (prompt, *after) = history[: asked[-1]], history[asked[-1] :]
    replies = [event for event in before if event.kind in REPLY_KINDS]
    follows = _length(replies[-1]) if replies else "0"
    prompt.hints = {**(prompt.hints or {}), DEPTH: str(len(replies)), FOLLOWS: follows}
    if any(event.kind != "assistant" for event in after):  # a reply alone is a prefill
        prompt.hints[ANSWERED] = "true"
    return [prompt]


def _is_asking(event: Event) -> bool:
    return event.kind == "user" and not (event.text or "").startswith(_OBSERVATIONS)


def _sent(history: list[Event]) -> list[Event]:
    """A result is given its tool's name, by which the output of a file read is kept private."""
    replied = max((n for n, event in enumerate(history) if event.kind in REPLY_KINDS), default=-1)
    tools = {event.call_id: event.tool for event in history if event.kind == "tool_call"}
    sent = [event for event in history[replied + 1 :] if event.kind != "user"]
    results = [event for event in sent if event.kind == "tool_result"]
    in_order = [*tools.values()][-len(results) :]  # for results under another id than their calls
    for result, tool in zip_longest(results, in_order[: len(results)]):
        result.tool = tools.get(result.call_id, tool)
    return sent


def _from_model(reply: Event, model: str | None) -> Event:
    if reply.kind in REPLY_KINDS:
        reply.model, reply.hints = model, {LENGTH: _length(reply)}
    return reply


def _length(event: Event) -> str:
    """As it was logged. A stored event has it as a hint, since its text may have been cut."""
    return (event.hints or {}).get(LENGTH) or str(len("".join((event.text or "").split())))


def _as_meta(events: list[Event]) -> list[Event]:
    """Most steps' inputs are nobody's turn, and must not make a session if no model is called."""
    for event in events:
        if event.kind == "user" and event.text:  # to agree with the model call's copy of it
            event.text = typed_by_person(event.text) or event.text
        event.kind = "meta"
    return events
