"""Running totals. They travel in hints, where nothing can add them up by mistake."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Final, TypeAlias

from nirboard import identity
from nirboard.events import USAGE_FIELDS, Event
from nirboard.formats import native
from nirboard.formats.agents.stages import Stage, hint

#: Usage, by the names of the native fields.
Amounts: TypeAlias = dict[str, Any]

_COST: Final = "cost_usd"
_CACHE: Final = ("cache_read_tokens", "cache_write_tokens")


def as_hints(total: Amounts) -> dict[str, str]:
    """Rounded, since redaction may take a long run of digits for a card number."""
    amounts = native.read_fields(total).items()
    return {name: str(round(amount, 7)) for name, amount in amounts if name in USAGE_FIELDS}


def total_of(event: Event) -> Amounts:
    """Empty if the event carries none, or if a team's redaction rule has garbled it."""
    given = {name: text for name in USAGE_FIELDS if (text := hint(event, name))}
    try:
        return {name: (float if name == _COST else int)(text) for name, text in given.items()}
    except ValueError:
        return {}


def amounts_of(event: Event) -> Amounts:
    return {name: amount for name in USAGE_FIELDS if (amount := getattr(event, name)) is not None}


def with_amounts(event: Event, amounts: Amounts) -> Event:
    fields: Amounts = {name: amounts.get(name) for name in USAGE_FIELDS}
    return replace(event, **fields)


def with_total(events: list[Event], total: Amounts, model: str | None = None) -> list[Event]:
    """Adds what a harness says that the run has taken so far. It writes 0 for what it cannot tell.

    A call with no price of its own is paid for by a priced total, and must not be priced again.
    """
    hints = as_hints({name: amount for name, amount in total.items() if amount})
    if not hints:
        return events
    for event in events:
        if _COST in hints and event.kind == "usage" and event.cost_usd is None:
            event.cost_usd = 0.0
    return [*events, Event(kind="meta", event_id=identity.digest(hints), model=model, hints=hints)]


class Remainder(Stage):
    """Bills, at the end, whatever the largest total holds beyond the calls that were itemised."""

    def __init__(self) -> None:
        self._itemised: Amounts = dict.fromkeys(USAGE_FIELDS, 0)
        self._total: Amounts = {}
        self._carrier: Event | None = None
        self._model: str | None = None
        self._time: int | None = None

    def feed(self, event: Event) -> Iterable[Event]:
        if total := total_of(event):
            self._carrier = event
            for name, amount in total.items():
                self._total[name] = max(amount, self._total.get(name, 0))
            return ()
        for name, amount in amounts_of(event).items():
            self._itemised[name] += amount
        if not event.subagent:
            self._model = event.model or self._model
        self._time = event.time
        return (event,)

    def finish(self) -> Iterator[Event]:
        if self._carrier and any((rest := self._rest()).values()):
            model = self._model or self._carrier.model
            yield replace(
                self._carrier, kind="usage", time=self._time, model=model, hints=None, **rest
            )

    def _rest(self) -> Amounts:
        rest = {name: total - self._itemised[name] for name, total in self._total.items()}
        if "input_tokens" in rest:  # a total that has no count for a cache holds it in its input
            rest["input_tokens"] -= sum(self._itemised[name] for name in _CACHE if name not in rest)
        return {name: max(round(amount, 7), 0) for name, amount in rest.items()}
