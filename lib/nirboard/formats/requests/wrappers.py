"""Requests and responses as a team's own logger saves them: paired, alone or streamed."""

from functools import partial
from typing import Any

from nirboard.events import Event
from nirboard.formats.messages import first, mapping, structure
from nirboard.formats.records import ITEMS, Record
from nirboard.formats.requests import apis, bodies, streams
from nirboard.formats.requests.call import Call
from nirboard.formats.requests.settling import are_different_models, gateway_reader

_REQUEST_KEYS = (
    "request", "request_body", "requestBody", "req", "responses_create_params", "params", "body",
)  # fmt: skip
_RESPONSE_KEYS = (
    "response", "response_body", "responseBody", "res", "resp", "completion", "chunks", "stream",
    "result", "output",
)  # fmt: skip
_TIME_KEYS = (
    "request_time", "start_time", "startTime", "started_at", "timestamp", "time", "ts",
    "created_at",
)  # fmt: skip

#: Formats that hold messages or responses among much else.
FOREIGN_KEYS = frozenset({
    "kind", "spans", "span_id", "spanId", "observations", "trajectory", "trajectory_format",
    "parentUuid", "parent_observation_id", "parentObservationId",
})  # fmt: skip


def unwrap(record: Record) -> tuple[Any, Any]:
    """The request's body and the response's. Either may be the record itself, or None."""
    request = first(record, *_REQUEST_KEYS)
    if "messages" in record or "contents" in record or ("input" in record and not request):
        given = record.get("input")
        request = given if isinstance(given, dict) else record
    if apis.of_response(record):
        return request, record
    held = (record.get(key) for key in _RESPONSE_KEYS)
    response = next((body for body in held if body and not isinstance(body, bool)), None)
    return _body(request), _body(response)


def api_of(record: Record) -> str | None:
    if not FOREIGN_KEYS.isdisjoint(record):
        return None
    request, response = unwrap(record)
    api = apis.of_response(record.get(ITEMS, response)) or streams.dialect(record)
    if api == "gemini" and request is None:
        return None  # its chunks look just like whole responses, and must not be stored singly
    return api or apis.of_request(request) or apis.of_embedding(response)


def decode(record: Record) -> list[Event]:
    if ITEMS in record:
        whole = streams.joined(streams.chunks_of(record[ITEMS]) or [])
        return [event for body in whole for event in _call({}, None, body).events()]
    if streams.dialect(record) and not record.get("candidates"):
        return _lone_chunk(record)
    request, response = unwrap(record)
    if apis.is_embedding(mapping(request), response):
        return []
    return _call(record, request, response).events()


def _call(record: Record, request: Any, body: Any) -> Call:
    asked, response = mapping(request), bodies.read_response(_as_body(body))
    own = {} if body is record else record
    held = mapping(own.get("response")) if response.body is not own.get("response") else {}
    seconds = first(own, "latency_sec", "latency_s", "duration_s", "duration_seconds")
    usage = response.usage or usage_beside(own)
    if usage and "custom_id" in own and str(own.get("id")).startswith("batch_req_"):
        usage = usage | {"service_tier": "batch"}
    return Call(
        request=asked,
        response=response,
        id=bodies.identifier(first(own, "request_id", "requestId", "call_id", "id")),
        other_ids=[held.get("request_id")],
        session_id=bodies.session_in(own),
        user_id=bodies.user_in(own),
        headers=mapping(
            first(own, "request_headers", "headers") or mapping(own.get("request")).get("headers")
        ),
        time=first(own, *_TIME_KEYS),
        ended=first(own, "end_time", "endTime", "ended_at"),
        milliseconds=first(own, "latency_ms", "duration_ms") or float(seconds or 0) * 1000,
        asked_for=asked.get("model") or own.get("model"),
        fell_back_from=fallback(asked, response.model),
        failed=bool(first(own, "error", "exception")),
        status=first(own, "status_code", "statusCode", "status") or first(held, "status_code"),
        usage=usage,
        cost=price(own),
        is_bare=request is None,
    )


def fallback(request: Record, answered: Any) -> Any:
    return request["model"] if are_different_models(request.get("model"), answered) else None


def price(record: Record) -> Any:
    """Loggers write 0 for a model whose price they do not know."""
    cost = first(record, "cost_usd", "cost", "total_cost")
    return None if isinstance(cost, dict) else cost or None


def usage_beside(record: Record) -> dict[str, Any]:
    usage = mapping(record.get("usage")) or record
    is_anthropic = "cache_read_input_tokens" in usage and "prompt_tokens" not in usage
    return bodies.billed(usage, cache_included=not is_anthropic)


def _lone_chunk(chunk: Record) -> list[Event]:
    """With a chunk to a line, text is read only where one chunk holds all of it."""
    if streams.holds_whole_response(chunk):
        return _call({}, None, chunk["response"]).events()
    is_last = all(choice.get("finish_reason") for choice in chunk.get("choices") or ())
    if is_last and chunk.get("id") and chunk.get("usage"):
        return _call({}, None, chunk | {"choices": None}).events()
    return []


def _as_body(response: Any) -> Any:
    """Some loggers keep only the reply's text."""
    response = structure(response)
    is_text = isinstance(response, str) and not response.startswith(("{", "[", "data:", "event:"))
    return {"content": response} if is_text else response


def _body(message: Any) -> Any:
    """An HTTP message, as in a batch's results, keeps its body beside its status."""
    return first(message, "body", "json") or message if isinstance(message, dict) else message


def _is_of(api: str, record: Record) -> bool:
    return api_of(record) == api


READERS = tuple(
    gateway_reader(api, partial(_is_of, api), decode)
    for api in ("openai_chat", "openai_responses", "anthropic_messages", "converse", "gemini")
)
