"""Langfuse: a trace with its observations and scores, or each as a row of its own."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from nirboard.events import Event
from nirboard.formats.messages import first, mapping
from nirboard.formats.records import Record
from nirboard.formats.spans import conventions
from nirboard.formats.spans.decoding import span_events
from nirboard.formats.spans.envelopes import listed, time_of
from nirboard.formats.spans.ratings import is_from_users, rating
from nirboard.formats.spans.span import WHOLE_TRACE, Span, trace_id

_TYPES = (
    "GENERATION", "SPAN", "EVENT", "TOOL", "AGENT", "CHAIN", "RETRIEVER", "EVALUATOR", "EMBEDDING",
    "GUARDRAIL",
)  # fmt: skip
_SOURCES = ("API", "ANNOTATION", "EVAL")
_TRACE_MARKS = ("bookmarked", "html_path", "htmlPath")

# Of the OpenTelemetry attributes that Langfuse keeps in `metadata`, those it has no column for.
_KEPT = (*conventions.TOOL_NAME, *conventions.CALL_ID, "gen_ai.response.id")

# Langfuse traces its own judges and prompt experiments, in environments that start so.
_INTERNAL = "langfuse-"

_CAPITAL = re.compile("[A-Z]")


def recognises(record: Record) -> bool:
    if isinstance(page := record.get("data"), list) and "meta" in record:
        if not page:  # the last page may be empty
            return True
        record = mapping(page[0])
    return _is_observation(record) or _is_score(record) or _is_trace(record)


def decode(record: Record) -> Iterator[Event]:
    is_page = isinstance(record.get("data"), list) and "meta" in record
    for entry in listed(record["data"]) if is_page else [record]:
        if _is_observation(entry):
            yield from span_events(_observation(entry))
        elif _is_score(entry):
            yield from _score(entry)
        else:
            yield from _trace(entry)


def _is_observation(record: Record) -> bool:
    return record.get("type") in _TYPES and ("trace_id" in record or "traceId" in record)


def _is_score(record: Record) -> bool:
    return record.get("source") in _SOURCES and "id" in record and "name" in record


def _is_trace(record: Record) -> bool:
    if "observations" in record and "id" in mapping(record.get("trace")):
        return True
    if "id" not in record or "timestamp" not in record:
        return False
    in_project = "project_id" in record or "projectId" in record
    is_export = in_project and "environment" in record and "tags" in record
    return is_export or "observations" in record or not record.keys().isdisjoint(_TRACE_MARKS)


def _trace(record: Record) -> Iterator[Event]:
    trace = _snake_case(mapping(record.get("trace")) or record)
    if _is_internal(trace):
        return
    # The download lists observations twice, the second time without their content.
    observations = listed(record.get("observations") or trace.get("observations"))
    spans = [span for entry in observations if entry for span in _observation(entry, trace["id"])]
    whole = Span(
        trace_id=trace_id(trace["id"]),
        span_id=WHOLE_TRACE,
        start=time_of(trace.get("timestamp")),
        attributes=_shared_attributes(trace),
    )
    yield from span_events([whole, *spans])
    for score in filter(None, listed(record.get("scores") or trace.get("scores"))):
        yield from _score({"trace_id": trace["id"]} | score)


def _observation(record: Record, trace: str | None = None) -> Iterator[Span]:
    row = _snake_case(record)
    if _is_internal(row):
        return
    kept = mapping(mapping(row.get("metadata")).get("attributes"))
    yield Span(
        trace_id=trace_id(trace or row["trace_id"]),
        span_id=str(row["id"]),
        parent_id=first(row, "parent_observation_id"),
        name=row.get("name"),
        start=time_of(row.get("start_time")),
        end=time_of(row.get("end_time")),
        failed=row.get("level") == "ERROR",
        status_message=first(row, "status_message"),
        attributes={name: kept.get(name) for name in _KEPT}
        | _shared_attributes(row)
        | {
            "langfuse.observation.type": row.get("type"),
            "langfuse.observation.model.name": first(row, "provided_model_name", "model"),
            "langfuse.observation.usage_details": _usage(row),
            "langfuse.observation.cost_details": mapping(row.get("cost_details"))
            or {"total": first(row, "total_cost", "calculated_total_cost")},
        },
    )


def _shared_attributes(row: Record) -> Record:
    """Named as Langfuse's own SDKs name them on an OpenTelemetry span."""
    return {
        "langfuse.session.id": row.get("session_id"),
        "langfuse.user.id": row.get("user_id"),
        "langfuse.observation.input": conventions.unquoted(row.get("input")),
        "langfuse.observation.output": conventions.unquoted(row.get("output")),
    }


def _usage(row: Record) -> Record:
    """Before there were details, usage could also be in characters or seconds."""
    older = mapping(row.get("usage"))
    counts = {side: older.get(side) for side in ("input", "output")}
    return mapping(row.get("usage_details")) or (
        counts if older.get("unit") in (None, "TOKENS") else {}
    )


def _score(record: Record) -> Iterator[Event]:
    row = _snake_case(record)
    source, name = row.get("source"), row.get("name")
    subject = _snake_case(mapping(row.get("subject")))  # where version 3 of the API names them
    row |= {"trace_id": subject.get("trace_id") or row.get("trace_id")}
    if subject.get("kind") in ("trace", "session"):
        row[f"{subject['kind']}_id"] = subject.get("id")
    trace, session = first(row, "trace_id"), first(row, "session_id")
    is_human = source == "ANNOTATION" or (source == "API" and is_from_users(name))
    if is_human and (trace or session):
        yield rating(
            rating_id=row["id"],
            name=name,
            value=_value(row),
            time=time_of(first(row, "updated_at", "timestamp")),
            withdrawn=row.get("is_deleted") in (1, "1", "true"),
            trace=trace_id(trace) if trace else None,
            session_id=session,
        )


def _value(score: Record) -> Any:
    """A category's number is whatever its team chose, or 0, so its label is read."""
    value = first(score, "value")
    if score.get("data_type") == "BOOLEAN" and value is not None:
        return float(value) == 1
    return first(score, "string_value") or value


def _is_internal(row: Record) -> bool:
    return str(row.get("environment")).startswith(_INTERNAL)


def _snake_case(record: Record) -> Record:
    return {_snake(name): value for name, value in record.items() if value is not None}


@lru_cache(256)
def _snake(name: str) -> str:
    return _CAPITAL.sub(lambda capital: "_" + capital[0].lower(), name)
