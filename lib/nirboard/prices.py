"""What a call costs: list prices from the table that `genai-prices` bundles, and a team's own.

The table takes most of a second to import, so it is loaded only once a name or a call needs it.
Its updater is never started, so nothing is fetched.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from typing import TYPE_CHECKING, Annotated, Any, Final, TypeAlias

from pydantic import Field, PositiveInt

from nirboard.config import Section
from nirboard.events import Event

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice, Provider

_Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]

#: US dollars for a million tokens, by the kind of token.
Rates: TypeAlias = dict[str, float]

#: The date that ends the name of one version of a model.
DATE: Final = re.compile(r"[-@]20\d\d-?\d\d-?\d\d$")

_KINDS: Final = ("input", "cache_read", "cache_write", "cache_write_1h", "output")
_KIND_OF_FIELD: Final = {f"{kind}_mtok": kind for kind in _KINDS}
_SEPARATOR: Final = re.compile(r"[.@_ ]")
_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
# When a call has no time. The present would give the same events another cost on another day.
_UNDATED: Final = datetime(2026, 12, 1, tzinfo=UTC)

_as_float: Final = cache(float)  # a `Decimal` is converted by way of its text


class Prices(Section, frozen=True):
    """US dollars for a million tokens. One that is left out is the table's, or else unknown."""

    input: _Price | None = None
    cache_read: _Price | None = None
    cache_write: _Price | None = None
    cache_write_1h: _Price | None = None
    output: _Price | None = None
    up_to: PositiveInt | None = None  # the longest prompt that these prices hold for
    tiers: dict[str, _Price] = Field(default_factory=dict)  # multiples of the standard prices

    def cost(self, call: Event, listed: "ModelInfo | None" = None) -> float | None:
        """Return what a call cost, or None if any of its tokens has no price.

        A long prompt or another tier scales these prices as it scales those of the `listed` model.
        """
        tokens = _tokens(call)
        prompt = sum(tokens.values()) - tokens.get("output", 0)
        if self.up_to and prompt > self.up_to:
            return None
        rates = self._rates(listed, _time(call), prompt, call.service_tier)
        if not tokens.keys() <= rates.keys():
            return None
        return sum([count * rates[kind] for kind, count in tokens.items()]) / 1_000_000

    def _rates(
        self, listed: "ModelInfo | None", time: datetime, prompt: int, tier: str | None
    ) -> Rates:
        multiple = self.tiers.get(tier) if tier else 1.0
        usual = listed.get_prices(time) if listed else None
        charged = usual
        if multiple is None:
            multiple, charged = 1.0, _tier_prices(listed, time, tier) if listed else None
            if charged is None:
                return {}
        rates = _at_length(charged, prompt)
        base = _at_length(usual, 0) if self._own else {}
        for kind, own in self._own.items():
            like = kind if base.get(kind) else "input"
            rates[kind] = own * (rates[like] / base[like] if base.get(like) else 1)
        return rates if multiple == 1 else {kind: rate * multiple for kind, rate in rates.items()}

    @cached_property
    def _own(self) -> Rates:
        return {kind: rate for kind in _KINDS if (rate := getattr(self, kind)) is not None}


def spelling_key(name: str) -> str:
    """Return what the spellings of a name share: claude-sonnet-4.5 is Claude-Sonnet-4-5."""
    key = _SEPARATOR.sub("-", name.casefold())
    return DATE.sub(lambda date: "-" + date[0].replace("-", ""), key)


def find_listed(provider: str, name: str) -> "ModelInfo | None":
    """Return a provider's entry for a model, or for a dated version of it.

    The table also matches by a name's start, which would price a new model as an older one. So
    the entry must spell the name out.
    """
    seller = _providers().get(provider)
    entry = seller.find_model(name) if seller else None
    if entry is None:
        return None
    spellings = {spelling_key(spelling) for spelling in (entry.id, *_spelt_out(entry.match))}
    forms = (form + end for form in (name, DATE.sub("", name)) for end in ("", "-latest"))
    return None if spellings.isdisjoint(map(spelling_key, forms)) else entry


@cache
def _providers() -> "dict[str, Provider]":
    from genai_prices.data import providers

    return {provider.id: provider for provider in providers}


def _spelt_out(clause: Any) -> Iterator[str]:
    for inner in getattr(clause, "or_", ()):
        yield from _spelt_out(inner)
    if name := getattr(clause, "equals", None) or getattr(clause, "starts_with", None):
        yield name


def _tokens(call: Event) -> dict[str, int]:
    written = call.cache_write_tokens or 0
    for_an_hour = min(call.cache_write_1h_tokens or 0, written)
    counts = (
        call.input_tokens, call.cache_read_tokens, written - for_an_hour, for_an_hour,
        call.output_tokens,
    )  # fmt: skip
    return {kind: count for kind, count in zip(_KINDS, counts, strict=True) if count}


def _time(call: Event) -> datetime:
    return _UNDATED if call.time is None else _EPOCH + timedelta(microseconds=call.time)


def _tier_prices(listed: "ModelInfo", time: datetime, tier: str | None) -> "ModelPrice | None":
    """Return a tier's prices, which the table dates from the day on which it recorded them.

    They hold for an earlier call too, if the standard prices were the same then.
    """
    for variant in listed.price_variants or ():
        if list(variant.when.values()) == [tier]:
            start = getattr(variant.constraint, "start_date", _EPOCH)
            recorded = max(time, datetime(start.year, start.month, start.day, tzinfo=UTC))
            if listed.get_prices(recorded) == listed.get_prices(time):
                return listed.get_prices(recorded, variant.when)
    return None


def _at_length(prices: "ModelPrice | None", prompt: int) -> Rates:
    """Return the rates for a prompt of this length. Past a threshold, every token costs more."""
    if prices is None:
        return {}
    rates = {}
    for field, price in vars(prices).items():  # asking for an absent price is slow
        if price is None or field not in _KIND_OF_FIELD:
            continue
        charged = getattr(price, "base", price)
        for tier in getattr(price, "tiers", ()):
            if prompt > tier.start:
                charged = tier.price
        rates[_KIND_OF_FIELD[field]] = _as_float(charged)
    return rates
