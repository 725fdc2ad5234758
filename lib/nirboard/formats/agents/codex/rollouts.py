"""Puts a Codex session together from its files: its own, and those of its forks and sub-agents.

A fork opens with a copy of its parent's history, stamped with the fork's time. The copy counts
only where the original is missing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Final

from nirboard.events import REPLY_KINDS, Event
from nirboard.formats.agents.stages import Stage, hint
from nirboard.formats.agents.totals import Amounts, total_of, with_amounts
from nirboard.formats.recent import Recent

# Hints on `meta` events.
HEADER: Final = "header"  # FORK, if the file may open with another's history
TURN: Final = "turn"  # the id of the turn that begins, where the version gives one
ECHO: Final = "echo"  # a user message as the model saw it, which a person may not have written
TIER: Final = "service_tier"  # the tier from here on, which is passed on to each bill

#: The hint on a `usage` event that is one call's own bill, and no running total.
ITEMISED: Final = "itemised"

FORK: Final = "fork"
STANDARD: Final = "standard"

_TIME_ORDERED_ID: Final = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f-]{21}")  # UUID version 7
_COPYING_MICROSECONDS: Final = 1_000_000
_ABORTED: Final = re.compile(r"(?:Wall time: .*\n)?aborted by user")
_RELAYING_MICROSECONDS: Final = 250_000
_FILES: Final = 4096
_EVENTS: Final = 200_000


@dataclass(slots=True)
class _Rollout:
    """What the lines of one file have said so far."""

    header: Event | None = None
    parent_is_subagent: bool = False
    model: str | None = None
    turn: str = ""
    tier: str | None = None
    itemised_turn: str | None = None  # the last turn whose calls had bills of their own
    declares_prompts: bool = False
    echo: Event | None = None
    prompt: Event | None = None
    total: Amounts = field(default_factory=dict)

    @property
    def is_fork(self) -> bool:
        return self.header is not None and hint(self.header, HEADER) == FORK

    @property
    def session(self) -> str | None:
        return self.header.session_id if self.header else None

    def is_by_subagent(self, event: Event) -> bool:
        if self.header is None:
            return False
        inherited = self.is_fork and self._predates(self.header, event)
        return self.parent_is_subagent if inherited else bool(self.header.subagent)

    def _predates(self, header: Event, event: Event) -> bool:
        session = header.session_id or ""
        if _TIME_ORDERED_ID.fullmatch(self.turn) and _TIME_ORDERED_ID.fullmatch(session):
            return self.turn < session
        return (event.time or 0) - (header.time or 0) < _COPYING_MICROSECONDS

    def bill(self, usage: Event) -> Event:
        """The total's growth. A first total may be inherited, and a lower one was reset."""
        before, self.total = self.total, total_of(usage)
        growth = {name: count - before.get(name, 0) for name, count in self.total.items()}
        if before and growth and min(growth.values()) >= 0:
            return with_amounts(usage, growth)
        return usage


def _is_relayed(earlier: Event, prompt: Event) -> bool:
    """Whether a prompt is the last one again, sooner than a person could send it."""
    gap = (prompt.time or 0) - (earlier.time or 0)
    return prompt.text == earlier.text and gap < _RELAYING_MICROSECONDS


class Rollouts(Stage):
    def __init__(self) -> None:
        self._files: Recent[str | None, _Rollout] = Recent(_FILES)
        self._first_seen: Recent[int, _Rollout] = Recent(_EVENTS)
        self._turn_owners: Recent[str, _Rollout] = Recent(_EVENTS)
        self._times_said: Recent[int, int] = Recent(_EVENTS)

    def feed(self, event: Event) -> Iterator[Event]:
        file = self._files[event.thread] = self._files.get(event.thread) or _Rollout()
        if event.kind == "meta":
            yield from self._note(file, event)
            return
        if event.kind == "user":
            earlier, file.prompt = file.prompt, event
            file.declares_prompts, file.echo = True, None
            if earlier and _is_relayed(earlier, event):
                return
        else:
            file.prompt = None
        if file.echo and event.kind in REPLY_KINDS:
            yield from self._settle(file, replace(file.echo, kind="user", hints=None))
            file.echo = None
        yield from self._settle(file, event)

    def _note(self, file: _Rollout, meta: Event) -> Iterator[Event]:
        if (turn := hint(meta, TURN)) is not None:
            file.turn, file.model = turn or file.turn, meta.model or file.model
            if turn and turn not in self._turn_owners:
                self._turn_owners[turn] = file
        elif tier := hint(meta, TIER):
            file.tier = None if tier == STANDARD else tier
        elif meta.call_id:
            yield from self._settle(file, meta)
        elif hint(meta, ECHO):
            file.echo = None if file.declares_prompts else meta
        elif hint(meta, HEADER) and file.header:
            file.parent_is_subagent |= bool(meta.subagent)
        else:
            file.header = meta if hint(meta, HEADER) else file.header
            yield meta

    def _settle(self, file: _Rollout, event: Event) -> Iterator[Event]:
        is_total = event.kind == "usage" and not hint(event, ITEMISED)
        if is_total:
            event = file.bill(event)
        elif event.kind == "usage":
            file.itemised_turn = file.turn
        if self._is_copy(file, event) or (is_total and file.itemised_turn == file.turn):
            return
        event.subagent = file.is_by_subagent(event) or None
        if event.kind in (*REPLY_KINDS, "usage", "api_error", "meta"):
            event.model = event.model or file.model
        if event.kind == "usage":
            event.service_tier = event.service_tier or file.tier
        if not self._is_staged(file, event):
            yield event

    def _is_staged(self, file: _Rollout, event: Event) -> bool:
        """Whether an event reads like a person's prompt or stop, and is an agent's.

        A fork that is made in the middle of a turn closes its copy of that turn as interrupted.
        """
        if event.kind == "interrupt":
            is_copied_turn = file.is_fork and self._turn_owners.get(file.turn, file) is not file
            return is_copied_turn or bool(file.header and file.header.subagent)
        is_stop = event.kind == "tool_result" and _ABORTED.match(event.text or "") is not None
        return bool(event.subagent) and (is_stop or event.kind == "user")

    def _is_copy(self, file: _Rollout, event: Event) -> bool:
        content = self._fingerprint(file, event)
        original = self._first_seen.get(content)
        if original is None:
            self._first_seen[content] = file
            return False
        return original is not file and (file.is_fork or original.session == file.session)

    def _fingerprint(self, file: _Rollout, event: Event) -> int:
        """Without the time, which a copy loses. A person's second "continue" is not their first."""
        if hint(event, ITEMISED):
            return hash(event.event_id)
        if event.kind == "usage":
            return hash(tuple(file.total.items()) or event.id)
        said = hash((file.turn, event.kind, event.call_id, event.command, event.text))
        here = hash((event.thread, said))
        self._times_said[here] = times = self._times_said.get(here, 0) + 1
        return hash((said, times))
