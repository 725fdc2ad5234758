"""One line or row of JSON, as a record."""

import json
import re
from functools import lru_cache
from typing import Any, TypeAlias

import orjson

from nirboard.errors import UnreadableError
from nirboard.events import IGNORED, Event

Record: TypeAlias = dict[str, Any]

#: The only key of the record that stands for a whole array.
ITEMS = "$items"

#: The key under which a record is given what its file's neighbours say (see neighbours.py).
BESIDE = "$beside"

#: Among those facts: the records that are read in place of the file's own content.
STAND_INS = "$stand_ins"

NOT_AN_OBJECT = "not a JSON object"
UNDECODABLE = "holds a torn character, or text in another encoding; save the file as UTF-8"
#: How a reason ends when its fault has cost more than one record.
REST_UNREAD = "the rest was not read"
TOO_DENSE = "holds over a million JSON values that are nearly empty"

GZIP_MAGIC = b"\x1f\x8b"
_SCHEMA_REGISTRY_MAGIC = b"\x00"
_MANY_OBJECTS = 10**6
_BYTES_PER_OBJECT = 16
_BYTES_PER_RECORD = 40
_SPACING = re.compile(r"[\s_-]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TYPE_NAME = re.compile(r"[A-Za-z$_][\w./:$-]{0,63}", re.ASCII)


def parse_record(data: bytes) -> Record:
    if is_too_dense(data):
        raise UnreadableError(TOO_DENSE)
    try:
        record = orjson.loads(data)
    except orjson.JSONDecodeError:
        record = _parse_leniently(data)
    if isinstance(record, list) and len(record) > most_records_in(len(data)):
        raise UnreadableError(TOO_DENSE)
    return as_record(record)


def as_record(value: Any) -> Record:
    if isinstance(value, dict):
        return value
    if isinstance(value, list) and (not value or any(isinstance(item, dict) for item in value)):
        return {ITEMS: value}
    raise UnreadableError(NOT_AN_OBJECT)


def passed_over(type_name: object) -> Event:
    """Stand for a record of a type that its reader does not know, so that it is counted by name.

    The name reaches reports, so anything but a short identifier is left out.
    """
    is_name = isinstance(type_name, str) and _TYPE_NAME.fullmatch(type_name)
    return Event(kind=IGNORED, reason=str(type_name) if is_name else "(unnamed)")


def is_too_dense(data: bytes) -> bool:
    """Whether JSON is so crowded with objects that they would fill memory, as no real log is."""
    if len(data) < _MANY_OBJECTS:
        return False
    objects = data.count(b"{") + data.count(b"[")
    return objects > max(_MANY_OBJECTS, len(data) // _BYTES_PER_OBJECT)


def most_records_in(size: int) -> int:
    """How many items an array of `size` bytes may have. With more, they cannot be events."""
    return max(_MANY_OBJECTS, size // _BYTES_PER_RECORD)


def whole_characters(text: str) -> str:
    """Half a surrogate pair cannot be written as UTF-8."""
    if text.isascii():
        return text
    try:
        text.encode("utf-32")  # many times faster than a search
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


@lru_cache(4096)
def squeezed(name: str) -> str:
    """The same for Session ID, sessionId and session_id."""
    return _SPACING.sub("", name).lower()


def _parse_leniently(data: bytes) -> Any:
    """Real logs hold what orjson refuses: half an emoji, NaN, raw tabs."""
    if data.startswith((GZIP_MAGIC, _SCHEMA_REGISTRY_MAGIC)):
        raise UnreadableError("compressed or framed, not JSON")
    try:
        value = json.loads(data.decode("utf-8-sig"), strict=False, parse_constant=lambda _: None)
        return orjson.loads(whole_characters(json.dumps(value, ensure_ascii=False)))
    except UnicodeDecodeError:
        raise UnreadableError(UNDECODABLE) from None
    except ValueError:
        raise UnreadableError("not valid JSON") from None
    except RecursionError:
        raise UnreadableError("not valid JSON, or nested deeper than 1,024 levels") from None
