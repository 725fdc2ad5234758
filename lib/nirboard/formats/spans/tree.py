"""One trace's stored events, as the spans that they came from."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from nirboard.events import Event
from nirboard.formats.spans import decoding
from nirboard.formats.spans.span import WHOLE_TRACE, Role

_DEEPEST = 256  # far below it lie only cycles
_MOST_AT_ONCE = 256  # model calls among which a twin is looked for


@dataclass(eq=False)
class Node:
    parts: defaultdict[str, list[Event]] = field(default_factory=lambda: defaultdict(list))
    parent: "Node | None" = None
    role: str = Role.STEP
    name: str = ""
    is_aside: bool = False
    start: int = 0
    end: int = 0

    def ancestors(self) -> Iterator["Node"]:
        """From its parent outwards."""
        node = self.parent
        for _ in range(_DEEPEST):
            if node is None or node is self:
                return
            yield node
            node = node.parent

    def wrappers(self) -> Iterator["Node"]:
        """The ancestors that may describe the same work: those with no tool in between."""
        for node in self.ancestors():
            if node.delegates:
                return
            yield node

    @property
    def delegates(self) -> bool:
        return self.role in (Role.TOOL, Role.HELPER)

    @property
    def is_delegated(self) -> bool:
        return self.is_aside or any(node.delegates for node in self.ancestors())

    @property
    def prompt(self) -> Event | None:
        return next(iter(self.parts[decoding.PROMPT]), None)

    @property
    def replies(self) -> list[Event]:
        """If any has content, without the blank that an export of the unfinished span left."""
        replies = self.parts[decoding.REPLY]
        return [event for event in replies if not is_blank(event)] or replies[:1]

    @property
    def failed(self) -> bool:
        return bool(self.parts[decoding.FAILURE])

    @property
    def model(self) -> str | None:
        return next((event.model for event in self.replies if event.model), None)

    @property
    def calls_tools(self) -> bool:
        return any(event.kind == "tool_call" for event in self.replies)


def hint(event: Event | None, name: str) -> str:
    return (event.hints or {}).get(name, "") if event else ""


def is_blank(reply: Event) -> bool:
    return reply.kind == "assistant" and not reply.text


def grow(events: Iterable[Event]) -> list[Node]:
    """The spans in the order in which they began. One whose parent is missing joins the trace's."""
    nodes: defaultdict[str, Node] = defaultdict(Node)
    for event in events:
        node = nodes[hint(event, decoding.SPAN)]
        node.parts[hint(event, decoding.PART)].append(event)
        node.start, node.end = node.start or event.time or 0, event.time or 0
    whole = nodes.get(decoding.reference(WHOLE_TRACE))
    for node in nodes.values():
        for place in node.parts[decoding.PLACE]:
            node.role = hint(place, decoding.ROLE)
            node.parent = nodes.get(hint(place, decoding.PARENT), whole)
            node.name, node.is_aside = hint(place, decoding.NAME), bool(hint(place, decoding.ASIDE))
        if history := node.parts[decoding.HISTORY]:
            node.parts.update(decoding.request_parts(history))
        if node.parent:
            node.parent.parts[decoding.USE] += node.parts[decoding.OUTCOME]
    ordered = sorted(nodes.values(), key=lambda node: (node.start, node.end))
    _nest_twins(ordered)
    return ordered


def _nest_twins(nodes: list[Node]) -> None:
    """Two tracers may log one call side by side. The later is put inside, as if it were nested."""
    running: deque[Node] = deque(maxlen=_MOST_AT_ONCE)
    billed = [node for node in nodes if node.role == Role.MODEL and node.parts[decoding.BILL]]
    for node in sorted(billed, key=lambda node: (node.start, -node.end)):
        twins = (other for other in running if other.end > node.start and _are_twins(other, node))
        twin = next(twins, None)
        if twin and twin not in node.ancestors() and node not in twin.ancestors():
            node.parent = twin
        running.appendleft(node)


def _are_twins(outer: Node, inner: Node) -> bool:
    """By the response's id. Without one, spans of two kinds must agree in all that they say."""
    bills = outer.parts[decoding.BILL][-1], inner.parts[decoding.BILL][-1]
    if all(bill.request_id for bill in bills):
        return bills[0].request_id == bills[1].request_id
    said = {node.replies[0].text for node in (outer, inner) if node.replies} - {None}
    counts = {(bill.input_tokens, bill.output_tokens) for bill in bills}
    return (
        outer.name != inner.name and inner.end <= outer.end and len(counts) == 1 and len(said) < 2
    )


def model_calls(nodes: list[Node]) -> list[Node]:
    """Nested instrumentations each log a call. The innermost stands for it, with all they know."""
    wrapped: defaultdict[Node, list[Node]] = defaultdict(list)
    candidates = [node for node in nodes if node.replies]
    outer = {wrapper for node in candidates for wrapper in node.wrappers()}
    calls = [node for node in candidates if node not in outer]
    for call in calls:
        for wrapper in call.wrappers():
            wrapped[wrapper].append(call)
    for call in calls:
        for wrapper in call.wrappers():
            _inherit(call, wrapper, is_same_call=wrapped[wrapper] == [call])
    return calls


def bills(nodes: list[Node]) -> list[Node]:
    """The spans whose usage counts: an outer span's only sums or repeats that of inner ones."""
    billed = [node for node in nodes if node.parts[decoding.BILL]]
    summing: set[Node] = set()
    for node in billed:
        summing.update(node.wrappers())
        # A call's own bill stands, even if its tool made further calls inside its span.
        summing.update(n for n in node.ancestors() if n.role != Role.MODEL and not n.calls_tools)
    return [node for node in billed if node not in summing]


def _inherit(call: Node, wrapper: Node, *, is_same_call: bool) -> None:
    model = call.model or wrapper.model
    if is_same_call and wrapper.role == Role.MODEL:
        for part in (decoding.PROMPT, decoding.SENT):
            call.parts[part] = call.parts[part] or wrapper.parts[part]
        if wrapper.replies and all(map(is_blank, call.replies)):
            call.parts[decoding.REPLY] = wrapper.replies
            if not call.parts[decoding.BILL]:
                call.parts[decoding.FAILURE] = (
                    call.parts[decoding.FAILURE] or wrapper.parts[decoding.FAILURE]
                )
        for own, outer in zip(
            call.parts[decoding.BILL], wrapper.parts[decoding.BILL], strict=False
        ):
            for name in ("cost_usd", "cache_write_1h_tokens", "service_tier"):
                setattr(own, name, getattr(own, name) or getattr(outer, name))
    for part in (decoding.REPLY, decoding.BILL, decoding.FAILURE):
        for event in call.parts[part]:
            event.model = model
