"""Token counts, under their many names and two conventions."""

from typing import Any

from nirboard.events import Event
from nirboard.formats.messages.values import first, mapping

_INPUT = ("input_tokens", "prompt_tokens", "inputTokens", "promptTokens", "promptTokenCount")
_OUTPUT = (
    "output_tokens", "completion_tokens", "outputTokens", "completionTokens",
    "candidatesTokenCount",
)  # fmt: skip
_CACHE_READ = (
    "cache_read_input_tokens", "cached_tokens", "cached_input_tokens", "cache_read_tokens",
    "cacheReadInputTokens", "cacheReadInputTokenCount", "cachedContentTokenCount",
    "prompt_cache_hit_tokens", "cache_read",
)  # fmt: skip
_CACHE_WRITE = (
    "cache_creation_input_tokens", "cache_creation_tokens", "cache_write_tokens",
    "cacheCreationInputTokens", "cacheWriteInputTokens", "cacheWriteInputTokenCount",
    "cache_creation",
)  # fmt: skip
_HOUR_CACHE_WRITE = ("ephemeral_1h_input_tokens", "cache_write_1h_tokens", "cacheWrite1h")
_DURATIONS = ("cache_creation", "cache_creation_token_details")
_OUTPUT_DETAILS = ("completion_tokens_details", "output_tokens_details")
_STANDARD_TIERS = ("standard", "default", "auto", "on_demand")
_DETAILS = ("prompt_tokens_details", "input_tokens_details", "input_token_details")


def usage_fields(usage: Any, *, cache_included: bool) -> dict[str, Any]:
    """The native token fields that `usage` gives, with its service tier if that is not standard.

    Whether the input count includes the cache depends on the log's format, not on the model's
    vendor: OpenAI's, Gemini's and OpenTelemetry's do, and Anthropic's and Bedrock's do not.
    """
    usage = mapping(usage)
    places = (usage, mapping(first(usage, *_DETAILS)))
    fresh, output = _count(_INPUT, usage), _count(_OUTPUT, usage)
    read, written = _count(_CACHE_READ, *places), _count(_CACHE_WRITE, *places)
    if reasoning := _reasoning_apart(usage, (fresh or 0) + (output or 0)):
        output = (output or 0) + reasoning
    if cache_included and fresh is not None:
        # Some proxies leave cache writes, or the whole cache, out of a count that should hold it.
        for cached in (read or 0, written or 0):
            if cached > fresh:
                break
            fresh -= cached
    fields = {
        "input_tokens": fresh,
        "cache_read_tokens": read,
        "cache_write_tokens": written,
        "output_tokens": output,
        "cache_write_1h_tokens": _written_for_an_hour(*places) if written else None,
        "service_tier": service_tier(usage) if fresh or output else None,
    }
    return {name: count for name, count in fields.items() if count is not None}


def service_tier(*places: dict[str, Any]) -> str | None:
    """The first tier, other than the standard one, that a usage, response or setting names."""
    for place in places:
        tiers = (
            place.get("speed"),
            first(place, "service_tier", "serviceTier", "trafficType"),
        )
        for given in tiers:
            tier = given.get("type") if isinstance(given, dict) else given  # as Bedrock has it
            if isinstance(tier, str) and tier and tier.lower() not in _STANDARD_TIERS:
                return tier.lower().removeprefix("on_demand_")
    return None


def billed_steps(usage: Any, model: Any) -> list[Event]:
    """A `usage` event for each step that Anthropic bills and leaves out of a call's own counts.

    They are an advisor's answers, at the advisor's price, and compactions. Each is marked as a
    sub-agent's, so that its model is not taken for the session's. The caller gives them their ids.
    """
    steps = mapping(usage).get("iterations")
    return [
        Event(kind="usage", model=step.get("model") or model, subagent=True, **fields)
        for step in map(mapping, steps if isinstance(steps, list) else ())
        if step.get("type") in ("advisor_message", "compaction")
        and (fields := usage_fields(step, cache_included=False))
    ]


def _reasoning_apart(usage: dict[str, Any], counted: float) -> float | None:
    """The reasoning tokens that the output count lacks: Gemini's, and any that the total shows."""
    if thoughts := _count(("thoughtsTokenCount",), usage):
        return thoughts
    reasoning = _count(("reasoning_tokens",), usage, mapping(first(usage, *_OUTPUT_DETAILS)))
    is_apart = reasoning and _count(("total_tokens",), usage) == counted + reasoning
    return reasoning if is_apart else None


def _written_for_an_hour(*places: dict[str, Any]) -> float | None:
    durations = [mapping(first(place, *_DURATIONS)) for place in places]
    bedrock = places[0].get("cacheDetails")
    for detail in map(mapping, bedrock if isinstance(bedrock, list) else ()):
        if detail.get("ttl") == "1h":
            return _count(_INPUT, detail) or None
    return _count(_HOUR_CACHE_WRITE, *places, *durations) or None


def _count(names: tuple[str, ...], *places: dict[str, Any]) -> float | None:
    """The largest, since a proxy that gives two spellings may leave one of them at 0."""
    found = [
        float(value) if isinstance(value, str) else value
        for place in places
        for name in names
        if (value := place.get(name)) not in (None, "") and not isinstance(value, dict)
    ]
    return max(found, default=None)
