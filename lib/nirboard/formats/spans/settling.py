"""`assemble` for every trace format: each turn, call and bill once, in the order they happened."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from nirboard.events import Event
from nirboard.formats.spans import decoding, tree
from nirboard.formats.spans.span import Role
from nirboard.formats.spans.tools import Requests
from nirboard.formats.spans.tree import Node, hint, is_blank
from nirboard.formats.spans.turns import TraceTurn, split

#: Traces of one session overlap, and none says when it is complete. One is taken to be so when
#: this many more have begun.
_MOST_OPEN = 64

_SESSION_FIELDS = (
    "user_id", "assigned_model", "probability", "task_id", "scenario", "track", "attributes",
)  # fmt: skip


def assemble(events: Iterable[Event]) -> Iterator[Event]:
    """What it has settled belongs to no trace any more, so a second pass changes nothing."""
    conversation = _Conversation()
    for group in _by_trace(_until_logged(events)):
        is_trace = hint(group[0], decoding.TRACE)
        yield from map(_settled, conversation.settle(group)) if is_trace else group


def _settled(event: Event) -> Event:
    return replace(event, hints={**(event.hints or {}), decoding.TRACE: ""})


def _until_logged(events: Iterable[Event]) -> Iterator[Event]:
    """Leaves out the spans of a harness from the moment at which its own log events begin."""
    is_logged = False
    for event in events:
        is_logged = is_logged or bool(hint(event, decoding.HARNESS_LOG))
        if not (is_logged and hint(event, decoding.TRACE)):
            yield event


def _by_trace(events: Iterable[Event]) -> Iterator[list[Event]]:
    """An event of no span is a group of its own, which waits for the traces begun before it."""
    waiting: dict[str | int, list[Event]] = {}
    for number, event in enumerate(events):
        trace = hint(event, decoding.TRACE)
        if not trace and event.kind == "meta":
            yield [event]
            continue
        waiting.setdefault(trace or number, []).append(event)
        if len(waiting) > _MOST_OPEN:
            yield _oldest(waiting)
    while waiting:
        yield _oldest(waiting)


def _oldest(waiting: dict[str | int, list[Event]]) -> list[Event]:
    """Takes out the first group, with any trace in which a second tracer logged the same call."""
    group = waiting.pop(next(iter(waiting)))
    if responses := _responses(group):
        end = group[-1].time or 0
        for key in list(takewhile(lambda key: (waiting[key][0].time or 0) < end, waiting)):
            if not responses.isdisjoint(_responses(waiting[key])):
                group += waiting.pop(key)
    return group


def _responses(group: list[Event]) -> set[str]:
    bills = (event for event in group if event.kind == "usage" and hint(event, decoding.TRACE))
    return {bill.request_id for bill in bills if bill.request_id}


class _Conversation:
    """All that one trace needs to know of those before it."""

    def __init__(self) -> None:
        self._requests = Requests()
        self._opening: str | None = None
        self._asked: str | None = None
        self._place: tuple[str, str] | None = None
        self._unanswered = False

    def settle(self, events: list[Event]) -> Iterator[Event]:
        nodes = tree.grow(events)
        calls = tree.model_calls(nodes)
        bills = {node: node.parts[decoding.BILL][-1] for node in tree.bills(nodes)}
        yield from _descriptions(nodes)
        for turn in split(nodes, calls):
            yield from self._turn(turn, bills)
        # An outer span's total, where the calls inside it have no usage of their own.
        models = {call.model for call in calls}
        only_model = models.pop() if len(models) == 1 else None
        yield from (replace(bill, model=bill.model or only_model) for bill in bills.values())

    def _turn(self, turn: TraceTurn, bills: dict[Node, Event]) -> Iterator[Event]:
        if self._opening:
            turn.disown(self._opening)
        sent = turn.calls[0].parts[decoding.SENT] if turn.calls else []
        yield from self._requests.answer(sent)
        if (prompt := turn.prompt) and self._is_new(prompt, turn):
            self._requests.abandon()
            self._opening = self._opening or prompt.text
            self._asked, self._place = prompt.text, turn.place
            yield from (event for event in sent if event.kind == "interrupt")
            yield replace(prompt, kind="user")
        self._unanswered = bool(turn.calls) and all(call.failed for call in turn.calls)
        work = sorted(self._work(turn, bills), key=lambda event: event.time or 0)
        yield from _with_answer(work, turn.answer)

    def _is_new(self, prompt: Event, turn: TraceTurn) -> bool:
        """Not so when a tool loop goes on, a failed call is retried, or a reply is made afresh."""
        if hint(prompt, decoding.ANSWERED):
            return False
        is_resent = self._unanswered or (turn.place is not None and turn.place == self._place)
        return not (is_resent and prompt.text == self._asked)

    def _work(self, turn: TraceTurn, bills: dict[Node, Event]) -> Iterator[Event]:
        main, is_aside = turn.main_calls(), False
        for step in turn.steps:
            if step.role == Role.TOOL:
                yield from self._requests.run(step, subagent=is_aside or step.is_delegated)
                continue
            if not step.is_delegated:
                is_aside = step not in main
            yield from self._requests.answer(step.parts[decoding.SENT])
            yield from self._model_call(step, bills.pop(step, None), subagent=step not in main)

    def _model_call(self, call: Node, bill: Event | None, *, subagent: bool) -> Iterator[Event]:
        for event in (*(call.parts[decoding.FAILURE] or call.replies), *filter(None, [bill])):
            event.subagent = subagent or None
            if event.kind == "tool_result":  # of a tool that the provider or the agent ran itself
                yield from self._requests.answer([event])
                continue
            if event.kind == "tool_call":
                self._requests.ask(event)
            yield event


def _with_answer(work: list[Event], answer: Event | None) -> list[Event]:
    """Some tracers log the text of the agent's answer, and none of its model calls'."""
    replies = [event for event in work if event.kind == "assistant" and not event.subagent]
    if answer and replies and is_blank(replies[-1]):
        replies[-1].text = answer.text
    return work


def _descriptions(nodes: list[Node]) -> Iterator[Event]:
    """Of the events that place spans, those that say something new about the session."""
    known: set[str] = set()
    for place in (event for node in nodes for event in node.parts[decoding.PLACE]):
        given = {name for name in _SESSION_FIELDS if getattr(place, name) is not None}
        if given - known:
            known |= given
            yield place
