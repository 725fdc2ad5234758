"""LiteLLM's standard logging payload, and the rows of its `LiteLLM_SpendLogs` table."""

import base64
import re
import string
from typing import Any

from nirboard.events import REPLY_KINDS, Event
from nirboard.experiment import marks
from nirboard.formats.messages import first, mapping, service_tier, structure
from nirboard.formats.records import Record, passed_over
from nirboard.formats.requests import bodies
from nirboard.formats.requests.call import Call
from nirboard.formats.requests.settling import are_different_models, gateway_reader

# A call that failed inside the proxy has no type.
_CONVERSATION_CALL = re.compile(
    r"a?(text_)?completion|a?responses|anthropic_messages|a?generate_content(_stream)?"
    r"|pass_through_endpoint|a?llm_passthrough_route|"
)
_CUT = re.compile(r"\.\.\. \(litellm_truncated[^()]{0,512}\)(?: \.\.\.)?")
_HEALTH_CHECK = "litellm-internal-health-check"
_WRAPPED_ID = re.compile(rb"litellm:.*;response_id:([\w.:-]+)")
_WORD = string.ascii_letters + string.digits + string.punctuation


def decode(record: Record) -> list[Event]:
    if not _CONVERSATION_CALL.fullmatch(record.get("call_type") or ""):
        return []
    if "embed" in str(record.get("model")):
        return []
    metadata = mapping(record.get("metadata"))
    if _is_gateways_own(record, metadata):
        return [passed_over("the gateway's own call")]
    logged = mapping(metadata.get("spend_logs_metadata"))
    events = _call(record, logged).events()
    events[:0] = _providers_name(events[-1])
    if marks.MODEL in logged:
        _note_assignment(events, logged, answered=record.get("model_group"))
    for event in events:
        event.text, event.command, event.arguments = (
            text and _without_cut_words(text)
            for text in (event.text, event.command, event.arguments)
        )
    return events


def _is_gateways_own(record: Record, metadata: Record) -> bool:
    """Say whether LiteLLM made the call itself: a health check, a router's classifier, a judge."""
    tags = structure(record.get("request_tags"))
    names = [record.get("api_key"), metadata.get("user_api_key_alias")]
    is_probe = _HEALTH_CHECK in (names + tags if isinstance(tags, list) else names)
    return is_probe or bool(metadata.get("internal_call_origin"))


def _providers_name(bill: Event) -> list[Event]:
    """Link the provider's id for a response, by which the next call names it, to LiteLLM's.

    LiteLLM wraps that id in base64. Where it encrypts it as well, the link is lost.
    """
    try:
        wrapped = base64.b64decode(str(bill.request_id).removeprefix("resp_"))
    except ValueError:
        return []
    if not (found := _WRAPPED_ID.fullmatch(wrapped)):
        return []
    name = found[1].decode()
    if bill.thread:
        link = Event(kind="meta", thread=bill.thread, request_id=name)
    else:
        link = Event(kind="meta", session_id=name, parent_id=bill.session_id)
    link.event_id, link.user_id = name, bill.user_id
    return [link]


def _note_assignment(events: list[Event], logged: Record, *, answered: Any) -> None:
    """It goes on the bill or the failure, the one event that no other request repeats."""
    call, model = events[-1], logged[marks.MODEL]
    call.assigned_model, call.probability = model, logged.get(marks.PROBABILITY)
    call.attributes = {marks.ALLOCATION: str(logged.get(marks.VERSION))}
    field, stratum = logged.get(marks.FIELD), logged.get(marks.STRATUM)
    if field == "scenario":  # one guessed from the text could have had other shares
        call.scenario = stratum or "unlabelled"
    elif field and stratum:
        call.attributes[field.removeprefix("attributes.")] = stratum
    # The hook assigns a model group. Any of its deployments is that model, and no fallback.
    for event in events:
        if answered == model and event.kind in REPLY_KINDS and event.model:
            event.model = model


def _call(record: Record, logged: Record) -> Call:
    metadata = mapping(record.get("metadata"))
    request, response = _request(record), bodies.read_response(record.get("response"))
    own_id = first(record, "id", "request_id")
    failed = (record.get("status") or metadata.get("status")) == "failure"
    if not failed:
        response.id = response.id or (own_id and str(own_id).partition("_cache_hit")[0])
    hashed = {"session_id": logged.get(marks.SESSION), "user_id": logged.get(marks.USER)}
    tags = [hashed, mapping(metadata.get("requester_metadata")), logged]
    users = (record.get("end_user"), record.get("user"), metadata.get("user_api_key_user_id"))
    error = mapping(record.get("error_information") or metadata.get("error_information"))
    model = _deployment(record, metadata)
    return Call(
        request=request,
        response=response,
        id=own_id,
        other_ids=[record.get("litellm_call_id") or metadata.get("litellm_call_id")],
        session_id=bodies.session_in(*tags),
        doubtful_session_id=bodies.identifier(first(record, "session_id", "trace_id")),
        client_session_id=bodies.client_session_in(*tags, {"user_id": record.get("end_user")}),
        user_id=bodies.user_in(*tags, request) or next(filter(bodies.identifier, users), None),
        headers=_headers(record, metadata),
        time=record.get("startTime"),
        ended=record.get("endTime"),
        model=model,
        asked_for=first(record, "model_group", "model"),
        fell_back_from=_fell_back_from(record, metadata, request, model),
        failed=failed,
        status=error.get("error_code") if failed else None,
        usage=_usage(record, metadata, response),
        cost=_cost(record),
    )


def _request(record: Record) -> Record:
    """A spend log's `messages` stays empty, and its prompts are in `proxy_server_request`."""
    sent = mapping(record.get("proxy_server_request"))
    sent = mapping(sent.get("body")) or sent or mapping(record.get("model_parameters"))
    messages = structure(record.get("messages"))
    return sent | {"messages": record["messages"]} if messages else sent


def _headers(record: Record, metadata: Record) -> Record:
    sent = mapping(record.get("proxy_server_request"))
    logged = first(metadata, "requester_custom_headers", "headers")
    return mapping(logged or sent.get("headers") or mapping(sent.get("metadata")).get("headers"))


def _deployment(record: Record, metadata: Record) -> Any:
    """Not the response's model, which a failed or redacted call lacks: one model, one name."""
    model = first(record, "model", "model_group")
    if model != record.get("model_group"):
        return model
    priced_as = mapping(
        record.get("model_map_information") or metadata.get("model_map_information")
    )
    behind = mapping(record.get("hidden_params")).get("litellm_model_name")
    behind = behind or priced_as.get("model_map_key")
    return behind if behind and model not in behind else model


def _fell_back_from(record: Record, metadata: Record, request: Record, model: Any) -> Any:
    """`model_group` is the group that answered, so a fallback shows only against the first one."""
    group = record.get("model_group")
    if original := metadata.get("original_model_group"):
        return original if original != group else None
    named = request.get("model")
    return named if group and named != group and are_different_models(named, model) else None


def _usage(record: Record, metadata: Record, response: bodies.Response) -> dict[str, Any]:
    usage = (
        bodies.billed(metadata.get("usage_object"), cache_included=True)
        or response.usage
        or bodies.billed(record, cache_included=True)
    )
    tier = service_tier(response.body)
    return usage | {"service_tier": tier} if usage and tier else usage


def _cost(record: Record) -> Any:
    """It is 0 for a reply from the cache, which is free, and for a model with no known price."""
    cost = float(first(record, "response_cost", "spend") or 0)
    return cost if cost or str(record.get("cache_hit")).lower() == "true" else None


def _without_cut_words(text: str) -> str:
    """LiteLLM drops the middle of long strings. Redaction would not know half a secret."""
    pieces = _CUT.split(text)
    for after in range(1, len(pieces)):
        pieces[after - 1] = pieces[after - 1].rstrip(_WORD)
        key_body, footer, rest = pieces[after].partition("-----END")
        is_headless_key = footer and "-----BEGIN" not in key_body
        pieces[after] = footer + rest if is_headless_key else pieces[after].lstrip(_WORD)
    return " … ".join(pieces)


READERS = (
    gateway_reader("litellm", lambda row: "response_cost" in row and "startTime" in row, decode),
    gateway_reader("litellm_spend", lambda row: "spend" in row and "startTime" in row, decode),
)
