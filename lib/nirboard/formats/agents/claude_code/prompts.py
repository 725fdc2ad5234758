"""Settles the turns that one line does not show: queued, scheduled, or a plan's approval."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from nirboard import identity
from nirboard.events import REPLY_KINDS, Event
from nirboard.formats.agents.claude_code.messages import APPROVED_PLAN
from nirboard.formats.agents.stages import Stage, hint
from nirboard.formats.messages import text_of, typed_by_person
from nirboard.formats.records import Record

_QUEUE: Final = "queue"
_FIRE: Final = "fire"
_LONGEST_QUEUE: Final = 64
_SAME_MOMENT: Final = 1_000_000  # microseconds

_REFUSAL: Final = "The user doesn't want to proceed"
_GAVE_REASONS: Final = "the user said"


def queue_operation(record: Record) -> Iterator[Event]:
    """Give what happened to the queue of prompts, unless it happened to a program's notice."""
    operation, content = str(record.get("operation")), text_of(record.get("content"))
    if operation == "remove" and not str(record.get("reason", "absorbed")).startswith("absorbed"):
        operation = "withdraw"
    typed = typed_by_person(content) if content else None
    if typed or not content:
        name = identity.digest(operation, record.get("timestamp"), content)
        yield Event(kind="meta", event_id=name, text=typed, hints={_QUEUE: operation})


def not_typed(prompt: object) -> Event:
    """Say that a prompt which left the queue was a program's."""
    return Event(kind="meta", text=text_of(prompt), hints={_QUEUE: "disown"})


def scheduler_fired() -> Event:
    return Event(kind="meta", hints={_QUEUE: _FIRE})


def _is_answer(event: Event) -> bool:
    return event.kind in (*REPLY_KINDS, "api_error") and not event.subagent


def _at_once(one: Event, other: Event) -> bool:
    return bool(one.time and other.time and abs(one.time - other.time) < _SAME_MOMENT)


def _same_words(one: Event, other: Event) -> bool:
    return (one.text or "").split() == (other.text or "").split()


class Scheduled(Stage):
    """Drops a scheduler's prompt: the one that it queued, or else the next after it fired."""

    def __init__(self) -> None:
        self._fire: Event | None = None
        self._queued: Event | None = None
        self._scheduled: Event | None = None

    def feed(self, event: Event) -> Iterator[Event]:
        if hint(event, _QUEUE) == _FIRE:
            self._fire = event
        elif hint(event, _QUEUE) == "enqueue":
            self._queued = event
        if self._fire and self._queued and _at_once(self._fire, self._queued):
            self._scheduled, self._fire, self._queued = self._queued, None, None
            yield replace(self._scheduled, hints={_QUEUE: "disown"})
        elif event.kind == "user" and self._fire:
            self._fire = None
        elif event.kind == "user" and self._scheduled and _same_words(event, self._scheduled):
            self._scheduled = None
        else:
            if _is_answer(event) or event.kind == "interrupt":
                self._fire = None
            yield event


class QueuedPrompts(Stage):
    """Makes a turn of a prompt that was typed while the model worked, and has no line of its own.

    Such a prompt is enqueued and then removed. One that is dequeued gets a line, and one that is
    popped went back to the editor.
    """

    def __init__(self) -> None:
        self._waiting: deque[Event] = deque(maxlen=_LONGEST_QUEUE)
        self._absorbed: deque[Event] = deque(maxlen=_LONGEST_QUEUE)
        self._turn: Event | None = None

    def feed(self, event: Event) -> Iterator[Event]:
        if operation := hint(event, _QUEUE):
            self._operate(operation, event)
            return
        if event.kind == "user":
            self._turn = event
            self._forget(event)
        elif _is_answer(event):
            yield from self.finish()
        yield event

    def finish(self) -> Iterator[Event]:
        while self._absorbed:
            yield replace(self._absorbed.popleft(), kind="user", hints=None)

    def _operate(self, operation: str, event: Event) -> None:
        if operation == "enqueue":
            is_logged = (
                self._turn and _at_once(self._turn, event) and _same_words(self._turn, event)
            )
            if event.text and not is_logged:
                self._waiting.append(event)
        elif operation == "remove":
            for prompt in list(self._waiting):
                # With no prompt named, all leave but slash commands, which wait for the turn's end.
                if _same_words(prompt, event) if event.text else (prompt.text or "")[:1] != "/":
                    self._waiting.remove(prompt)
                    self._absorbed.append(prompt)
        elif operation == "popAll":
            self._waiting.clear()
        elif event.text:
            self._forget(event)
        elif self._waiting and operation in ("dequeue", "withdraw"):
            self._waiting.popleft()

    def _forget(self, logged: Event) -> None:
        for is_same in (_same_words, _at_once):
            for prompts in (self._absorbed, self._waiting):
                if found := next((one for one in prompts if is_same(one, logged)), None):
                    prompts.remove(found)
                    return


class ApprovedPlans(Stage):
    """Approving a plan into a fresh context is logged as a refusal and an interrupt. It is neither.

    It is known by having no reasons, and nothing after it but the plan.
    """

    def __init__(self) -> None:
        self._plan: str | None = None
        self._held: list[Event] = []

    def feed(self, event: Event) -> Iterator[Event]:
        if self._is_bare_refusal(event) or (self._held and event.kind == "interrupt"):
            self._held.append(event)
            return
        if event.kind == "user" and event.text == APPROVED_PLAN:
            yield from self.finish()
        elif event.kind == "user" or _is_answer(event):
            yield from self._held
            self._held = []
        if event.kind == "tool_call" and event.tool == "ExitPlanMode":
            self._plan = event.call_id
        yield event

    def finish(self) -> Iterator[Event]:
        held, self._held = self._held, []
        return (replace(one, text=None, is_error=False) for one in held if one.kind != "interrupt")

    def _is_bare_refusal(self, event: Event) -> bool:
        if event.kind != "tool_result" or self._plan is None or event.call_id != self._plan:
            return False
        text = event.text or ""
        return text.startswith(_REFUSAL) and _GAVE_REASONS not in text.lower()
