"""Which of a trace's prompts a person wrote, and which model calls were answering them."""

from dataclasses import dataclass, field

from nirboard.events import Event
from nirboard.formats.messages.people import AUTOMATIC
from nirboard.formats.spans import decoding
from nirboard.formats.spans.span import Role
from nirboard.formats.spans.tree import Node, hint

_RECENT = 8  # calls: guardrails and titles may come between a reply and the next message


@dataclass
class TraceTurn:
    """A person's message, and the model calls and tool runs that followed it."""

    entry: Node | None  # the outermost span that was handed the message
    steps: list[Node] = field(default_factory=list)
    calls: list[Node] = field(default_factory=list)  # the model calls that no tool made

    @property
    def prompt(self) -> Event | None:
        """The person's message. A model's span around several calls may show only the last."""
        entry = self.entry
        is_late = entry and entry.role == Role.MODEL and hint(entry.prompt, decoding.ANSWERED)
        sources = (*self.calls, entry) if is_late else (entry, *self.calls)
        return next((node.prompt for node in sources if node and node.prompt), None)

    @property
    def answer(self) -> Event | None:
        """What the person was shown, if the trace says."""
        given = self.entry.parts[decoding.ANSWER] or self.entry.replies if self.entry else []
        return next((event for event in reversed(given) if event.text), None)

    @property
    def place(self) -> tuple[str, str] | None:
        """Where the message stands in its conversation, if the history before it was sent."""
        for prompt in (self.prompt, *(call.prompt for call in self.calls)):
            if _depth(prompt):
                return hint(prompt, decoding.DEPTH), hint(prompt, decoding.FOLLOWS)
        return None

    def disown(self, opening: str) -> None:
        """Takes the conversation's first message off the entry, if the model was asked another.

        A graph's span may show its whole state by that message alone.
        """
        asked = [call.prompt for call in self.calls if _depth(call.prompt)]
        is_another = asked and not any(opening in _text(prompt) for prompt in asked)
        if is_another and self.entry and _text(self.entry.prompt) == opening:
            self.entry.parts[decoding.PROMPT] = []

    def main_calls(self) -> set[Node]:
        """The calls in the person's own conversation, and not a router's or a sub-agent's."""
        if not self.calls:
            return set()
        asked, answer = _text(self.prompt), _text(self.answer)
        calls = [c for c in self.calls if not (asked and hint(c.prompt, AUTOMATIC))] or self.calls
        lead = max(calls, key=lambda call: _claim(call, asked, answer))
        return {
            call
            for call in calls
            if _text(call.prompt) in ("", asked, _text(lead.prompt))
            and (call.model == lead.model or call.calls_tools or call.failed)
        }


def split(nodes: list[Node], calls: list[Node]) -> list[TraceTurn]:
    """A trace is one turn, unless it holds a chat that goes on."""
    turns: list[TraceTurn] = []
    is_call = set(calls)
    for node in nodes:
        if node not in is_call and node.role != Role.TOOL:
            continue
        is_own_call = node in is_call and not node.is_delegated
        if not turns or (is_own_call and _opens_turn(node, turns[-1])):
            turns.append(TraceTurn(_entry(node)))
        turns[-1].steps.append(node)
        if is_own_call:
            turns[-1].calls.append(node)
    return turns


def _entry(step: Node) -> Node | None:
    handed = [node for node in step.ancestors() if node.prompt and not node.is_delegated]
    return handed[-1] if handed else None


def _opens_turn(call: Node, turn: TraceTurn) -> bool:
    """Whether it brings a new message, right after the reply that ended `turn`."""
    prompt = call.prompt
    if not turn.calls or not _depth(prompt) or hint(prompt, decoding.ANSWERED):
        return False
    is_within_entry = any(node is turn.entry for node in call.ancestors())
    if is_within_entry or turn.steps[-1].role == Role.TOOL:
        return False
    return any(
        _depth(prompt) > _depth(earlier.prompt)
        and hint(prompt, decoding.FOLLOWS) == hint(earlier.replies[-1], decoding.LENGTH)
        for earlier in turn.calls[-_RECENT:]
    )


def _claim(call: Node, asked: str, answer: str) -> tuple[bool, bool, bool, bool, int]:
    """How likely a call is to be the one that answered. Routers and guardrails say little."""
    prompt, said = _text(call.prompt), [_text(reply) for reply in call.replies]
    was_shown = bool(answer) and answer in said
    length = sum(map(len, said)) or sum(b.output_tokens or 0 for b in call.parts[decoding.BILL])
    return not call.failed, was_shown, prompt == asked, asked in prompt, length


def _text(event: Event | None) -> str:
    return (event.text or "") if event else ""


def _depth(prompt: Event | None) -> int:
    depth = hint(prompt, decoding.DEPTH)
    return int(depth) if depth.isdigit() else 0
