"""MLflow traces: as JSON, in Unity Catalog's views and annotations, and in inference tables."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nirboard.events import Event
from nirboard.formats.messages import first, mapping, structure
from nirboard.formats.records import Record
from nirboard.formats.spans.conventions import plain, role_of, unquoted
from nirboard.formats.spans.decoding import span_events, trace_events
from nirboard.formats.spans.envelopes import listed, read_span, time_of
from nirboard.formats.spans.ratings import rating
from nirboard.formats.spans.span import Role, Span, trace_id

_REQUEST_IDS = ("databricks_request_id", "client_request_id", "request_id")


def recognises(record: Record) -> bool:
    return _is_annotation(record) or _is_trace(record) or _is_trace(_served_trace(record))


def decode(record: Record) -> Iterator[Event]:
    if _is_annotation(record):
        return _annotation(record)
    if _is_trace(record):
        return _trace(record, names=[])
    return _trace(_served_trace(record), names=[record.get(name) for name in _REQUEST_IDS])


def _is_annotation(record: Record) -> bool:
    return "annotation_type" in record and "target_id" in record


def _is_trace(record: Record) -> bool:
    if "trace_id" in record and ("trace_metadata" in record or "assessments" in record):
        return True  # a row of a view, or of `mlflow.search_traces`
    if "info" not in record or "data" not in record:
        return False
    return first(mapping(record["info"]), "trace_id", "request_id") is not None


def _served_trace(row: Record) -> Record:
    """An agent's endpoint may return its trace. Most responses hold none, and are not parsed."""
    response = row.get("response", row)
    if isinstance(response, str) and '"databricks_output"' not in response:
        return {}
    return mapping(mapping(mapping(response).get("databricks_output")).get("trace"))


def _trace(record: Record, names: list[Any]) -> Iterator[Event]:
    if isinstance(structure(record.get("spans")), str):  # CSV holds them as Python prints them
        record = mapping(record.get("trace")) or record
    info = mapping(record.get("info")) or record
    if "mlflow.trace.sourceScorer" in mapping(info.get("tags")):
        return  # a judge at work
    spelled = first(info, "trace_id", "request_id")
    trace = trace_id(spelled)
    entries = listed((mapping(record.get("data")) or record).get("spans"))
    spans = [read_span(entry, trace) for entry in entries]
    description = list(_description(trace, info, [spelled, *names]))
    yield from description
    yield from span_events(_with_a_speaker(spans) if description[0].session_id else spans)
    for assessment in listed(info.get("assessments")):
        yield from _assessment(trace, assessment)


def _with_a_speaker(spans: list[Span]) -> list[Span]:
    """Where a chat's model call was not traced, its root span is taken for the agent."""
    if any(role_of(plain(span).attributes) is Role.MODEL for span in spans):
        return spans
    agent = {"mlflow.spanType": "AGENT"}
    return [
        replace(span, attributes=span.attributes | agent)
        if not span.parent_id and role_of(plain(span).attributes) is Role.STEP
        else span
        for span in spans
    ]


def _description(trace: str, info: Record, names: list[Any]) -> Iterator[Event]:
    metadata = mapping(info.get("tags")) | mapping(
        first(info, "trace_metadata", "request_metadata")
    )
    return trace_events(
        trace,
        names=[f"tr-{trace}", info.get("client_request_id"), *names],
        session_id=metadata.get("mlflow.trace.session"),
        user_id=metadata.get("mlflow.trace.user"),
    )


def _assessment(trace: str, assessment: Record) -> Iterator[Event]:
    is_human = mapping(assessment.get("source")).get("source_type") == "HUMAN"
    if is_human and assessment.get("feedback") is not None:
        yield rating(
            rating_id=assessment.get("assessment_id"),
            name=first(assessment, "assessment_name", "name"),
            value=mapping(assessment["feedback"]).get("value"),
            time=time_of(
                first(assessment, "last_update_time", "last_update_time_ms", "create_time")
            ),
            withdrawn=_is_false(assessment.get("valid")),
            trace=trace,
        )


def _annotation(row: Record) -> Iterator[Event]:
    target = row["target_id"]
    trace = trace_id(target if target.startswith("trace:/") else target.partition(":")[0])
    metadata, deleted = mapping(row.get("metadata")), time_of(row.get("deleted_at"))
    source = metadata.get("mlflow.source.source_type", "HUMAN" if deleted else None)
    if row["annotation_type"] == "METADATA":
        yield from _description(trace, mapping(row.get("value")), names=[])
    elif row["annotation_type"] == "FEEDBACK" and source == "HUMAN":
        updated = time_of(first(row, "updated_at", "created_at"))
        yield rating(
            rating_id=row["annotation_id"],
            name=row.get("name"),
            value=row.get("value"),
            time=max(filter(None, (updated, deleted)), default=None),
            withdrawn=deleted is not None or _is_false(metadata.get("mlflow.valid")),
            trace=trace,
        )


def _is_false(flag: Any) -> bool:
    return str(unquoted(flag)).lower() == "false"
