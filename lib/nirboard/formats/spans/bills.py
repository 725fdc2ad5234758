"""The tokens and the cost that a span reports."""

from typing import Any

from nirboard.formats.messages import first, mapping, usage_fields
from nirboard.formats.spans.conventions import response_of
from nirboard.formats.spans.span import BILLED, Attributes

_COUNTS = {
    "input_tokens": (
        "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt",
    ),
    "output_tokens": (
        "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens",
        "llm.token_count.completion",
    ),
    "cache_read_tokens": (
        "gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens",
        "gen_ai.usage.input_tokens.cached", "gen_ai.usage.details.cache_read_tokens",
        "llm.token_count.prompt_details.cache_read", "ai.usage.cachedInputTokens",
        "gen_ai.usage.cache_read_tokens", "gen_ai.usage.cached_tokens",
        "gen_ai.usage.cached_input_tokens", "gen_ai.usage.input_tokens.cache_read",
        "gen_ai.usage.prompt_tokens_details.cached_tokens", "llm.usage.cache_read_input_tokens",
        "gen_ai.usage.details.cache_read_input_tokens",
        "ai.usage.inputTokenDetails.cacheReadTokens",
    ),
    "cache_write_tokens": (
        "gen_ai.usage.cache_creation.input_tokens", "gen_ai.usage.cache_creation_input_tokens",
        "gen_ai.usage.cache_write.input_tokens", "gen_ai.usage.cache_write_input_tokens",
        "gen_ai.usage.details.cache_write_tokens", "llm.token_count.prompt_details.cache_write",
        "gen_ai.usage.cache_write_tokens", "gen_ai.usage.cache_creation_tokens",
        "gen_ai.usage.input_tokens.cache_write", "llm.usage.cache_creation_input_tokens",
        "gen_ai.usage.details.cache_creation_input_tokens",
        "ai.usage.inputTokenDetails.cacheWriteTokens",
    ),
    "cache_write_1h_tokens": ("anthropic.usage.cache_creation.ephemeral_1h_input_tokens",),
    "service_tier": ("openai.response.service_tier", "gen_ai.openai.response.service_tier"),
}  # fmt: skip
_OPENAI_MARKS = ("prompt_tokens", "input_tokens_details", "input_token_details")
_DURATIONS = ("5m", "1h")
_TOTAL_COST = ("llm.cost.total", "gen_ai.usage.cost", "gen_ai.cost.total_cost", "operation.cost")
_COST_PARTS = (
    "llm.cost.prompt", "llm.cost.completion", "gen_ai.usage.input_cost", "gen_ai.usage.output_cost",
)  # fmt: skip


def bill_of(attributes: Attributes) -> dict[str, Any]:
    """Native usage fields. Tracers write 0 for what they do not know, so 0 is left unknown."""
    tokens = next((found for read in _READERS if any((found := read(attributes)).values())), {})
    cost = _cost(attributes)
    return {**tokens, "cost_usd": cost} if cost else tokens


def _from_envelope(attributes: Attributes) -> dict[str, Any]:
    return mapping(attributes.get(BILLED))


def _from_attributes(attributes: Attributes) -> dict[str, Any]:
    counts = {field: first(attributes, *names) for field, names in _COUNTS.items()}
    return usage_fields(counts, cache_included=True)


def _from_mlflow(attributes: Attributes) -> dict[str, Any]:
    return usage_fields(attributes.get("mlflow.chat.tokenUsage"), cache_included=True)


def _from_response(attributes: Attributes) -> dict[str, Any]:
    response = response_of(attributes)
    return usage_fields(response.get("usage"), cache_included="stop_reason" not in response)


def _from_langfuse(attributes: Attributes) -> dict[str, Any]:
    """Langfuse puts each token in one bucket, but keeps what some SDKs send as it came."""
    details = mapping(attributes.get("langfuse.observation.usage_details"))
    if "input" not in details and "output" not in details:
        return usage_fields(details, cache_included=any(map(details.__contains__, _OPENAI_MARKS)))
    buckets = {name: float(count or 0) for name, count in details.items()}
    counts = {
        "input_tokens": buckets.get("input", 0),
        "output_tokens": buckets.get("output", 0),
        "cache_read_tokens": _largest(buckets, "cache_read", "cached"),
        "cache_write_tokens": _cache_writes(buckets),
        "cache_write_1h_tokens": _largest(buckets, "1h"),
    }
    overlaps = counts["input_tokens"] + counts["output_tokens"] == buckets.get("total") or any(
        name.startswith(("prompt_details.", "details.")) for name in buckets
    )
    if not overlaps:
        for name, count in buckets.items():
            side, _, detail = name.partition("_")
            if side in ("input", "output") and detail and not _is_cached(detail):
                counts[f"{side}_tokens"] += count
    return usage_fields(counts, cache_included=overlaps)


def _cache_writes(buckets: dict[str, float]) -> float:
    """The bucket with no duration is the sum of the others, or the rest if `total` shows it."""
    timed = sum(_largest(buckets, duration) for duration in _DURATIONS)
    untimed = {name: n for name, n in buckets.items() if not any(d in name for d in _DURATIONS)}
    rest = _largest(untimed, "cache_creation", "cache_write")
    are_apart = sum(buckets.values()) == 2 * buckets.get("total", 0)
    return timed + rest if are_apart else max(timed, rest)


def _is_cached(bucket: str) -> bool:
    return any(mark in bucket for mark in ("cache", *_DURATIONS))


def _largest(buckets: dict[str, float], *marks: str) -> float:
    return max((n for name, n in buckets.items() if any(m in name for m in marks)), default=0)


_READERS = (_from_envelope, _from_langfuse, _from_mlflow, _from_attributes, _from_response)


def _cost(attributes: Attributes) -> float:
    itemised = mapping(first(attributes, "langfuse.observation.cost_details", "mlflow.llm.cost"))
    total = first(itemised, "total", "total_cost") or first(attributes, *_TOTAL_COST)
    parts = itemised.values() or map(attributes.get, _COST_PARTS)
    return float(total or 0) or sum(float(part or 0) for part in parts)
