"""The ways in which log records are saved: OTLP, and rows such as the console exporter's."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from nirboard import identity
from nirboard.formats.messages import first, mapping
from nirboard.formats.records import Record
from nirboard.formats.spans.envelopes import listed, read_attributes, time_of, typed
from nirboard.formats.spans.span import Attributes, hex_id

_OTLP = ("resourceLogs", "resource_logs")
_METRICS = ("resourceMetrics", "resource_metrics")
_PRODUCERS = ("claude_code.", "codex.", "gen_ai.")
_TIME = ("timeUnixNano", "time_unix_nano", "timestamp", "time")
_OBSERVED = ("observedTimeUnixNano", "observed_time_unix_nano", "observed_timestamp")


@dataclass(frozen=True, slots=True, kw_only=True)
class LogRecord:
    name: str
    time: int | None
    trace_id: str | None
    span_id: str | None
    body: Any
    attributes: Attributes
    resource: Attributes

    def digest(self) -> str:
        """Stands for the id that a record lacks. What a collector may add is left out."""
        place = [self.attributes.get(name) for name in ("event.sequence", "gen_ai.response.id")]
        return identity.digest(self.name, self.time, self.span_id, self.body, *map(str, place))


def holds_logs(record: Record) -> bool:
    if any(key in record for key in _OTLP) or holds_metrics(record):
        return True
    return "body" in record and "attributes" in record and _read(record).name.startswith(_PRODUCERS)


def holds_metrics(record: Record) -> bool:
    """A collector may write them to the same file. They only sum what the records say."""
    return any(key in record for key in _METRICS)


def logs_in(record: Record) -> list[LogRecord]:
    return [_read(record)] if "body" in record else list(_batched(record))


def _batched(record: Record) -> Iterator[LogRecord]:
    for batch in listed(first(record, *_OTLP)):
        resource = _resource(batch)
        for scope in listed(first(batch, "scopeLogs", "scope_logs")):
            for entry in listed(first(scope, "logRecords", "log_records")):
                yield _read(entry | {"body": typed(entry.get("body"))}, resource)


def _read(entry: Record, resource: Attributes | None = None) -> LogRecord:
    attributes, body = read_attributes(entry.get("attributes")), entry.get("body")
    times = (*map(entry.get, (*_TIME, *_OBSERVED)), attributes.get("event.timestamp"))
    return LogRecord(
        name=_name(attributes.get("event.name"), first(entry, "eventName", "event_name"), body),
        time=next(filter(None, map(time_of, times)), None),
        trace_id=hex_id(first(entry, "traceId", "trace_id"), 32),
        span_id=hex_id(first(entry, "spanId", "span_id"), 16),
        body=body,
        attributes=attributes,
        resource=_resource(entry) if resource is None else resource,
    )


def _resource(holder: Record) -> Attributes:
    return read_attributes(mapping(holder.get("resource")).get("attributes"))


def _name(attribute: Any, field: Any, body: Any) -> str:
    """Claude Code's full name is the body. Any other body is text, and must not be reported."""
    if body == f"claude_code.{attribute}":
        return str(body)
    return str(attribute or field or "")
