"""What a Claude Code session took, from each reply's usage and the totals that it states."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Final

from nirboard import identity
from nirboard.events import Event
from nirboard.formats.agents.stages import Stage, hint
from nirboard.formats.agents.totals import Amounts, amounts_of, as_hints, total_of, with_amounts
from nirboard.formats.messages import mapping
from nirboard.formats.recent import Recent

_OPEN_REPLIES: Final = 4096
_REQUESTED: Final = "requested"
_TOKENS: Final = {
    "input_tokens": "inputTokens",
    "cache_read_tokens": "cacheReadInputTokens",
    "cache_write_tokens": "cacheCreationInputTokens",
    "output_tokens": "outputTokens",
}


def stated_total(cost: Any, by_model: Any) -> Iterator[Event]:
    """Give the session's running total, unless Claude Code had to guess at a price."""
    usages = [mapping(usage) for usage in mapping(by_model).values()]
    if cost and usages and all(usage.get("costBasis") != "unknown" for usage in usages):
        tokens = {name: sum(used.get(key) or 0 for used in usages) for name, key in _TOKENS.items()}
        hints = as_hints(tokens | {"cost_usd": cost})
        yield Event(kind="meta", event_id=identity.digest(hints), hints=hints)


def requested(model: str) -> Event:
    """Name the model that the session asks for. A suffix such as `[1m]` sizes its context."""
    name = model.partition("[")[0]
    return Event(kind="meta", event_id=f"model/{name}", hints={_REQUESTED: name})


class FailedModel(Stage):
    """A failed call names no model. Until one has answered, it is the model that was requested."""

    def __init__(self) -> None:
        self._requested: str | None = None
        self._is_answered = False

    def feed(self, event: Event) -> Iterator[Event]:
        if model := hint(event, _REQUESTED):
            self._requested = model
            return
        self._is_answered |= event.model is not None
        is_nameless = event.kind == "api_error" and not self._is_answered
        yield replace(event, model=self._requested) if is_nameless else event


class BilledOnce(Stage):
    """Each line of a reply repeats its usage so far. Only what a line adds is billed."""

    def __init__(self) -> None:
        self._billed: Recent[str, Amounts] = Recent(_OPEN_REPLIES)

    def feed(self, event: Event) -> Iterator[Event]:
        if event.kind != "usage" or event.request_id is None:
            yield event
            return
        billed, amounts = self._billed.get(event.request_id, {}), amounts_of(event)
        grown = {name: count for name, count in amounts.items() if count > billed.get(name, 0)}
        self._billed[event.request_id] = billed | grown
        if grown:
            added = with_amounts(event, {name: grown[name] - billed.get(name, 0) for name in grown})
            if hour := added.cache_write_1h_tokens:
                added.cache_write_1h_tokens = min(hour, added.cache_write_tokens or 0) or None
            yield added


class StatedTotal(Stage):
    """Bills the largest stated total, which holds compactions and interrupted calls as well.

    A total with fewer tokens than the replies show is out of date, and is not used.
    """

    def __init__(self) -> None:
        self._itemised: Counter[str] = Counter()
        self._largest: Event | None = None
        self._cost = 0.0

    def feed(self, event: Event) -> Iterator[Event]:
        if not (total := total_of(event)):
            self._itemised.update(amounts_of(event))
            yield event
        elif total.get("cost_usd", 0) > self._cost:
            self._largest, self._cost = event, total["cost_usd"]

    def finish(self) -> Iterator[Event]:
        if self._largest is None:
            return
        total = total_of(self._largest)
        rest = {name: total.get(name, 0) - self._itemised[name] for name in _TOKENS}
        if min(rest.values()) >= 0:
            yield with_amounts(replace(self._largest, hints=None), rest | {"cost_usd": self._cost})
