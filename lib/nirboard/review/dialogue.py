"""Turns a session into chat messages, in the form that TRL and chat templates take."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from nirboard.events import REPLY_KINDS, Event
from nirboard.signals import Signal
from nirboard.signals.detector import OBJECTIONS
from nirboard.signals.verdict import Verdicts

Message = dict[str, Any]


@dataclass
class Reply:
    """All that the agent did between two of the person's turns, and how they took it."""

    start: int
    end: int
    good: bool | None = None
    confirmed: bool = False
    refused: bool = False  # the person stopped one of its calls with an objection


@dataclass
class Dialogue:
    """Builds a session's redacted messages and judged replies, one event at a time."""

    redact: Callable[[str], str]
    messages: list[Message] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    verdicts: Verdicts = field(default_factory=Verdicts)
    characters: int = 0
    _reaction: list[Signal] = field(default_factory=list)
    _tools: dict[str | None, str] = field(default_factory=dict)

    def add(self, event: Event, signals: list[Signal]) -> None:
        """Take in the next event and its signals. A sub-agent's events make no message."""
        self.verdicts.add(event, signals)
        if event.subagent:
            return
        self.characters += len(event.text or "") + len(event.arguments or event.command or "")
        if event.kind == "user":
            self._hear(event, signals)
        elif event.kind in REPLY_KINDS and self.messages:
            self._answer(event)
        elif event.kind == "tool_result" and self._is_replying() and event.call_id in self._tools:
            if any(signal.name in OBJECTIONS for signal in signals):
                self.replies[-1].good, self.replies[-1].refused = False, True
            name, text = self._tools[event.call_id], self.redact(event.text or "")
            self.messages.append({"role": "tool", "name": name, "content": text})

    def _is_replying(self) -> bool:
        return bool(self.messages) and self.messages[-1]["role"] != "user"

    def _hear(self, event: Event, signals: list[Signal]) -> None:
        if self._is_replying():
            self._reaction = []
        self._reaction += signals
        if self.replies and not self.replies[-1].refused:
            _judge(self.replies[-1], event, self._reaction)
        self._say("user", event.text)

    def _answer(self, event: Event) -> None:
        if event.kind == "assistant" and not event.text:
            return
        if not self._is_replying():
            self.replies.append(Reply(len(self.messages), len(self.messages)))
        self._say("assistant", event.text if event.kind == "assistant" else None)
        if event.kind == "tool_call":
            name = self._tools[event.call_id] = event.tool or "shell"
            function = {"name": name, "arguments": self._redacted(_arguments(event))}
            calls = self.messages[-1].setdefault("tool_calls", [])
            calls.append({"type": "function", "function": function})
        self.replies[-1].end = len(self.messages)

    def _say(self, role: str, text: str | None) -> None:
        """Many chat templates refuse two messages in a row from one role."""
        if not self.messages or self.messages[-1]["role"] != role:
            self.messages.append({"role": role, "content": ""})
        last = self.messages[-1]
        last["content"] = "\n\n".join(filter(None, (last["content"], self.redact(text or ""))))

    def _redacted(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.redact(key): self._redacted(entry) for key, entry in value.items()}
        if isinstance(value, list):
            return list(map(self._redacted, value))
        return self.redact(value) if isinstance(value, str) else value


def _judge(reply: Reply, turn: Event, reaction: Iterable[Signal]) -> None:
    signals, verdicts = list(reaction), Verdicts()
    verdicts.add(turn, signals)
    if verdict := verdicts.final():
        reply.good = reply.confirmed = verdict.success == 1
    elif any(signal.name == "praise" for signal in signals):
        reply.good = True


def _arguments(call: Event) -> dict[str, Any]:
    try:
        parsed = json.loads(call.arguments or "", parse_constant=str)
    except ValueError:
        parsed = None
    if isinstance(parsed, dict):
        return parsed
    if call.command is not None:
        return {"command": call.command}
    return {"input": call.arguments} if call.arguments else {}
