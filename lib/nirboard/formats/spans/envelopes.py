"""The ways in which OpenTelemetry spans are saved: OTLP, Tempo, Jaeger, rows and SDK dumps."""

from collections.abc import Iterator
from typing import Any

from nirboard.errors import UnreadableError
from nirboard.formats.messages import first, mapping, structure
from nirboard.formats.records import Record
from nirboard.formats.spans.span import Attributes, Span, hex_id, trace_id
from nirboard.formats.times import parse_time

_OTLP = ("resourceSpans", "resource_spans")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
_HOLDERS = (*_OTLP, *_SCOPES, "batches", "spans", "trace", "result", "data")
_DEEPEST = 6

_TRACE_ID = ("trace_id", "traceId", "traceID")
_SPAN_ID = ("span_id", "spanId", "spanID")
_PARENT_ID = ("parent_span_id", "parentSpanId", "parentSpanID", "parent_id", "parentId")
_START = ("start_time_unix_nano", "startTimeUnixNano", "start_time", "startTime")
_END = ("end_time_unix_nano", "endTimeUnixNano", "end_time", "endTime")
_ERRORS = ("2", "ERROR", "STATUS_CODE_ERROR", "STATUSCODE.ERROR")

# Phoenix exports these as objects, one level for each dot of an attribute's name.
_NESTED = ("openinference", "llm", "tool", "input", "output", "session", "user")


def holds_spans(record: Record) -> bool:
    return any(key in record for key in _OTLP) or next(_entries(record), None) is not None


def spans_in(record: Record) -> list[Span]:
    return [read_span(entry) for entry in _entries(record, strictly=True)]


def read_span(entry: Record, trace: str | None = None) -> Span:
    ids = mapping(first(entry, "context", "spanContext")) or entry
    attributes = read_attributes(first(entry, "attributes", "tags"))
    if (span_id := hex_id(first(ids, *_SPAN_ID), 16)) is None:
        raise UnreadableError("a span has no id")
    start, end = _interval(entry)
    failed, message = _status(entry, attributes)
    return Span(
        trace_id=trace or trace_id(first(ids, *_TRACE_ID)),
        span_id=span_id,
        parent_id=hex_id(_parent(entry), 16),
        name=first(entry, "name", "operationName"),
        start=start,
        end=end,
        failed=failed,
        status_message=message,
        attributes=attributes,
        events=[_event(event) for event in listed(first(entry, "events", "span_events", "logs"))],
    )


def listed(value: Any) -> list[Record]:
    """An array of objects that may be missing, or saved as JSON at either level."""
    value = structure(value) or []
    if not isinstance(value, list):
        raise TypeError("not an array")
    return [mapping(entry) for entry in value]


def time_of(value: Any) -> int | None:
    """A span that has not ended says 0."""
    if isinstance(value, list):  # the JavaScript SDK's seconds and nanoseconds
        return int(value[0]) * 10**6 + int(value[1]) // 1000
    return None if value in (None, "", 0, "0") else parse_time(value)


def _entries(record: Record, *, strictly: bool = False, depth: int = 0) -> Iterator[Record]:
    """Once a record is known to be ours, a broken span must reject it, not go missing."""
    if _is_span(record):
        yield record
    elif depth < _DEEPEST and (key := next((key for key in _HOLDERS if record.get(key)), None)):
        held = record[key] if key in ("trace", "result", "data") else structure(record[key])
        for entry in held if isinstance(held, list) else [held]:
            if strictly and key == "spans":
                yield mapping(entry)
            elif isinstance(entry, dict):
                yield from _entries(entry, strictly=strictly, depth=depth + 1)


def _is_span(record: Record) -> bool:
    """A log line may name its span too, but has no start."""
    if record.keys().isdisjoint(_START):
        return False
    ids = mapping(first(record, "context", "spanContext")) or record
    return not (ids.keys().isdisjoint(_SPAN_ID) or ids.keys().isdisjoint(_TRACE_ID))


def _parent(entry: Record) -> Any:
    links = [mapping(first(entry, "parent", "parentSpanContext")), *listed(entry.get("references"))]
    named = (first(link, *_SPAN_ID) for link in links if link.get("refType") != "FOLLOWS_FROM")
    return first(entry, *_PARENT_ID) or next(filter(None, named), None)


def _interval(entry: Record) -> tuple[int | None, int | None]:
    start, end = time_of(first(entry, *_START)), time_of(first(entry, *_END))
    if start is not None and "operationName" in entry:  # Jaeger
        end = start + int(entry.get("duration") or 0)
    return start, end


def _status(entry: Record, attributes: Attributes) -> tuple[bool, str | None]:
    status = structure(entry.get("status"))
    if not isinstance(status, dict):
        status = {
            "code": status or entry.get("status_code"),
            "message": entry.get("status_message"),
        }
    code = first(status, "code", "status_code") or attributes.get("otel.status_code")
    failed = (
        str(code).upper() in _ERRORS
        or attributes.get("error") in (True, "true")
        or attributes.get("gen_ai.tool.status") == "error"
        or bool(attributes.get("error.type"))
    )
    message = first(status, "message", "description") or attributes.get("otel.status_description")
    return failed, message


def _event(event: Record) -> tuple[str, Attributes]:
    attributes = read_attributes(first(event, "attributes", "fields"))
    return str(first(event, "name", "event_name") or attributes.get("event")), attributes


def read_attributes(given: Any) -> Attributes:
    """Attributes by their dotted names, whether saved as pairs or as an object."""
    given = structure(given) or {}
    if isinstance(given, list):
        return {pair["key"]: typed(pair.get("value")) for pair in given}
    attributes = dict(given)
    for name in _NESTED:
        if isinstance(given.get(name), dict):
            attributes.update(_dotted(name, given[name]))
    return attributes


def _dotted(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict | list) or name.endswith((".value", ".arguments")):
        yield name, value
        return
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _dotted(f"{name}.{key}", member)


def typed(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type. Jaeger does not."""
    if not isinstance(value, dict):
        return value
    if (array := first(value, "arrayValue", "array_value")) is not None:
        return [typed(member) for member in array.get("values") or ()]
    if (pairs := first(value, "kvlistValue", "kvlist_value")) is not None:
        return read_attributes(pairs.get("values"))
    return first(value, *value)
