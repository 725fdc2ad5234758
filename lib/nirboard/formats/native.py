"""Native events: the format that teams log directly. See docs/reference/formats/events.md."""

import re
from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter
from sys import intern
from typing import Any

import orjson

from nirboard.errors import UnreadableError
from nirboard.events import BAD_COST, BAD_TOKENS, KINDS, TRACKS, USAGE_FIELDS, VERDICT_KINDS, Event
from nirboard.formats.likeness import likely_format
from nirboard.formats.reader import Reader
from nirboard.formats.records import Record, squeezed, whole_characters
from nirboard.formats.times import AmbiguousTimeError, parse_time
from nirboard.identity import TIME_APART
from nirboard.scales import THUMBS, is_scale, rated
from nirboard.signals.tasks.work import STATUSES, WORK_FIELDS, name_work

UNKNOWN_FORMAT = "of no known format, and has no kind field"

_WHO = frozenset({"session_id", "user_id", "request_id"})
_OTHER_TIMES = frozenset({"timestamp", "@timestamp", "ts", "datetime", "eventtime", "createdat"})
_PLACEHOLDERS = frozenset({
    "", "none", "null", "undefined", "unknown", "anonymous", "default", "default_user_id",
    "redacted-by-litellm",
})  # fmt: skip

_LONGEST_NAME = 256  # names reach text-free tables and reports, so prose must not pass as one
_LONGEST_ID = 1024
_LARGEST_AMOUNT = 10**12  # far above any real usage, and a session's sum cannot overflow
_FLAG_WORDS = dict.fromkeys(("true", "t", "yes", "y"), 1) | dict.fromkeys(
    ("false", "f", "no", "n"), 0
)


def decode(record: Record) -> Event:
    if not record.keys() <= FIELDS.keys():
        record = {field_name(name) or name: value for name, value in record.items()} | record
    try:
        fields = read_fields(record | {"value": None} if "value" in record else record)
    except UnreadableError:
        fields = _without_bad_usage(record)
    if "kind" not in fields:
        raise UnreadableError(_unknown(record))
    if fields["kind"] == "outcome" and _tells_of_work(record, fields):
        fields |= _fate_of_work(record)
    elif fields["kind"] in VERDICT_KINDS:
        fields |= _rating(fields["kind"], record)
    elif "value" in record:
        fields |= read_fields({"value": record["value"]})
    if isinstance(record.get("arguments"), str) and "arguments" in fields:
        fields["arguments"] = _as_if_structured(fields["arguments"])
    event = Event(**fields)
    if event.time is None:
        _take_other_time(event, record)
    return event


def _without_bad_usage(record: Record) -> dict[str, Any]:
    """A bad cost or count loses neither its event nor, unnoticed, a part of its session's sum."""
    fields = read_fields(record | dict.fromkeys((*USAGE_FIELDS, "value")))
    for name in USAGE_FIELDS:
        try:
            fields |= read_fields({name: record.get(name)})
        except UnreadableError:
            fields.setdefault("reason", BAD_COST if name == "cost_usd" else BAD_TOKENS)
    if "reason" not in fields or "kind" not in fields:
        return read_fields(record | {"value": None})
    return fields


def _take_other_time(event: Event, record: Record) -> None:
    """Read the time from a field such as `timestamp`, where that changes no event's thread."""
    if not event.session_id and event.user_id and event.request_id:
        return
    for name in record.keys() - FIELDS.keys():
        if squeezed(name) in _OTHER_TIMES:
            with suppress(ValueError):
                event.time = min(filter(None, (event.time, parse_time(record[name]))), default=None)
    if event.time and (event.session_id or event.request_id):
        event.hints = (event.hints or {}) | {TIME_APART: "true"}


def _unknown(record: Record) -> str:
    likely = likely_format(record)
    return f"{UNKNOWN_FORMAT}; likely {likely}" if likely else UNKNOWN_FORMAT


def _rating(kind: str, record: Record) -> dict[str, Any]:
    value, scale = record.get("value"), record.get("scale")
    if value is None or not str(value).strip():
        raise UnreadableError(f"{kind} with no value")
    try:
        return rated(value, likely=THUMBS, stated=scale if is_scale(scale) else None)
    except ValueError:
        raise UnreadableError("value is not a number, or a word such as good or bad") from None


def _tells_of_work(record: Record, fields: Record) -> bool:
    """A row with both a value and a session is a verdict, whatever else it holds."""
    is_verdict = record.get("value") not in (None, "") and not _WHO.isdisjoint(fields)
    return not is_verdict and any(record.get(name) for name in WORK_FIELDS)


def _fate_of_work(record: Record) -> dict[str, Any]:
    """The fields of a row that says what became of a commit, a push or a pull request."""
    field = next(name for name in WORK_FIELDS if record.get(name))
    status = re.sub(r"[ -]", "_", str(record.get("status")).strip().lower())
    if status not in STATUSES:
        raise UnreadableError(f"status is not one of {', '.join(STATUSES)}")
    try:
        name = name_work(field, str(record[field]))
    except ValueError:
        expected = "an address" if field == "pull_request" else "a hash of 7 or more digits"
        raise UnreadableError(f"{field} is not {expected}") from None
    return {"request_id": name, "work": [name], "reason": status, "value": float(STATUSES[status])}


def is_placeholder(value: object) -> bool:
    """What loggers write where they have no id. Taken for one, it would merge strangers."""
    return isinstance(value, str) and value.strip().lower() in _PLACEHOLDERS


def field_name(name: str) -> str | None:
    """The native field that a column's name spells, in any case and spacing."""
    return _SQUEEZED_FIELDS.get(squeezed(name))


def read_fields(record: Record) -> dict[str, Any]:
    """Unknown and blank fields are left out; a known one of the wrong type rejects the record."""
    fields = {}
    for name, value in record.items():
        if value is None or name not in FIELDS:
            continue
        if isinstance(value, str) and name != "text":
            bare = value.strip()
            if not bare or (name in _WHO and bare.lower() in _PLACEHOLDERS):
                continue
        read, expected = FIELDS[name]
        try:
            fields[intern(name)] = read(value)  # a keyword that is interned is found much sooner
        except AmbiguousTimeError as error:
            raise UnreadableError(f"{name} {error}") from None
        except (TypeError, ValueError, OverflowError):
            raise UnreadableError(f"{name} is not {expected}") from None
    return fields


def check(event: Event) -> None:
    """Holds another reader's event to the native types: one wrong value would fail its batch.

    So a reader may pass on what its record holds, such as a time in any spelling, a number in a
    string, or `arguments` as a structure.
    """
    fields = zip(FIELDS, _values_of(event), strict=True)
    given = {name: value for name, value in fields if value is not None}
    checked = read_fields(given)
    if "kind" not in checked:
        raise UnreadableError("an event with no kind")
    for name in given:
        setattr(event, name, checked.get(name))
    if event.parent_id is not None:
        event.parent_id = read_fields({"session_id": event.parent_id}).get("session_id")
    if event.hints is not None:
        event.hints = read_fields({"attributes": event.hints})["attributes"]
    event.thread = None if event.thread is None else _text(event.thread)
    event.reason = None if event.reason is None else _text(event.reason)[:_LONGEST_NAME]
    event.subagent = bool(event.subagent) or None


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return whole_characters(value)


def _short(longest: int) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        # A table stores a column of whole numbers as doubles once it has held a null.
        text = whole_characters(value).strip() if isinstance(value, str) else str(_whole(value))
        if len(text) > longest:
            raise ValueError
        return text

    return read


def _one_of(choices: tuple[str, ...]) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        return choices[choices.index(value if value in choices else _text(value).strip().lower())]

    return read


def _number(value: Any) -> float:
    if isinstance(value, bool):
        raise TypeError
    return float(value)


def _whole(value: Any) -> int:
    if type(value) is not int:
        number = _number(value)
        # Past 2^53 a float has lost digits, and two ids could become one.
        if not number.is_integer() or (abs(number) > 2**53 and not isinstance(value, str)):
            raise ValueError
        value = int(value) if isinstance(value, str) and value.isdigit() else int(number)
    return int(value)


def _int64(value: Any) -> int:
    number = _whole(value)
    if not -(2**63) <= number < 2**63:
        raise ValueError
    return number


def _amount(value: Any) -> float:
    number = _number(value)
    if not 0 <= number <= _LARGEST_AMOUNT:
        raise ValueError
    return number


def _count(value: Any) -> int:
    is_plain = type(value) is int and 0 <= value <= _LARGEST_AMOUNT
    return value if is_plain else _whole(_amount(value))


def _probability(value: Any) -> float:
    number = _number(value)
    if not 0 < number <= 1:
        raise ValueError
    return number


def _flag(value: Any) -> bool:
    if isinstance(value, str):
        word = value.strip().lower()
        value = _FLAG_WORDS[word] if word in _FLAG_WORDS else float(word)
    if value not in (0, 1):
        raise ValueError
    return bool(value)


def _json(value: Any) -> str:
    """Keys are sorted because a table does not keep their order, and ids must not differ."""
    if isinstance(value, str):
        return _text(value)
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()


def _as_if_structured(text: str) -> str:
    """CSV can hold an object only as text, and the event must have the same id there."""
    try:
        return _json(orjson.loads(text)) if text.lstrip().startswith(("{", "[")) else text
    except (TypeError, ValueError):
        return text


def _attributes(value: Any) -> dict[str, str]:
    mapping = orjson.loads(value) if isinstance(value, str) else value
    if not isinstance(mapping, dict):
        raise TypeError
    return {_text(name): _json(entry) for name, entry in mapping.items() if entry is not None}


_ID = (_short(_LONGEST_ID), f"an id of at most {_LONGEST_ID} characters")
_NAME = (_short(_LONGEST_NAME), f"a name of at most {_LONGEST_NAME} characters")
_COUNT = (_count, "a whole number, 0 or more")

#: For each native field: how it is read, and what to tell a user that it should have been.
FIELDS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "kind": (_one_of(KINDS), f"one of {', '.join(KINDS)}"),
    "session_id": _ID,
    "user_id": _ID,
    "event_id": _ID,
    "request_id": _ID,
    "time": (parse_time, "a date with its year, or an epoch"),
    "seq": (_int64, "a whole number"),
    "text": (_text, "a string"),
    "model": _NAME,
    "tool": _NAME,
    "call_id": _ID,
    "command": (_text, "a string"),
    "arguments": (_json, "JSON nested under 255 levels"),
    "exit_code": (_int64, "a whole number"),
    "is_error": (_flag, "true or false"),
    "value": (lambda value: float(_flag(value)), "1 or 0"),
    "input_tokens": _COUNT,
    "cache_read_tokens": _COUNT,
    "cache_write_tokens": _COUNT,
    "output_tokens": _COUNT,
    "cost_usd": (_amount, "a number, 0 or more"),
    "cache_write_1h_tokens": _COUNT,
    "service_tier": _NAME,
    "assigned_model": _NAME,
    "probability": (_probability, "a number above 0 and at most 1"),
    "task_id": _ID,
    "scenario": _NAME,
    "track": (_one_of(TRACKS), f"one of {', '.join(TRACKS)}"),
    "attributes": (_attributes, "an object"),
}

_values_of = attrgetter(*FIELDS)
_SQUEEZED_FIELDS = {squeezed(name): name for name in FIELDS}

READER = Reader(
    name="native",
    recognises=lambda record: record.get("kind") in KINDS,
    decode=lambda record: [decode(record)],
)
