"""OpenTelemetry log records, as a collector's file exporter writes them."""

from tests.formats.spans.shapes import START


def record(at, name, body=None, *, ids=None, **attributes):
    """Dots in attribute names are written as double underscores."""
    attributes = {key.replace("__", "."): value for key, value in attributes.items()}
    return {
        "observedTimeUnixNano": str(int((START + at) * 10**9)),
        "body": _value(body),
        "attributes": _pairs({"event.name": name} | attributes),
        **(ids or {}),
    }


def claude(at, name, **attributes):
    who = {"session.id": "s1", "user.id": "laptop", "user.account_uuid": "account-1"}
    return record(at, name, f"claude_code.{name}", **who, **attributes)


def codex(at, name, **attributes):
    return record(at, f"codex.{name}", conversation__id="c1", model="gpt-5", **attributes)


def batch(*records):
    resource = {"attributes": _pairs({"service.version": "9.1"})}
    return {"resourceLogs": [{"resource": resource, "scopeLogs": [{"logRecords": records}]}]}


def _pairs(values):
    return [{"key": key, "value": _value(value)} for key, value in values.items()]


def _value(value):
    match value:
        case dict():
            return {"kvlistValue": {"values": _pairs(value)}}
        case list():
            return {"arrayValue": {"values": list(map(_value, value))}}
        case None:
            return {}
    return {"stringValue": str(value)}
