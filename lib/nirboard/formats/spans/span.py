"""The one shape that every envelope is unwrapped into."""

import base64
import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Final, TypeAlias

Attributes: TypeAlias = dict[str, Any]

#: The id of the span that stands for a trace's own fields. Spans with no parent belong to it.
WHOLE_TRACE: Final = "trace"

#: The attribute under which a producer's own module hands over its tokens, as native fields.
BILLED: Final = "nirboard.usage"

_HEX = re.compile(r"(?:0x|tr-|trace:/[^/]+/)?([0-9a-fA-F]{16}|[0-9a-fA-F]{32})")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{11}=|[A-Za-z0-9+/]{22}==")


class Role(StrEnum):
    MODEL = "model"
    TOOL = "tool"
    AGENT = "agent"
    HELPER = "helper"  # a retriever, guardrail or the like: nothing under it talks to the person
    STEP = "step"  # anything else


@dataclass(frozen=True, slots=True, kw_only=True)
class Span:
    trace_id: str
    span_id: str
    parent_id: str | None = None
    name: str | None = None
    start: int | None = None
    end: int | None = None
    failed: bool = False
    is_aside: bool = False  # its producer says that it does not talk to the person
    status_message: str | None = None
    attributes: Attributes = field(default_factory=dict)
    events: list[tuple[str, Attributes]] = field(default_factory=list)


def hex_id(value: Any, digits: int) -> str | None:
    """An OpenTelemetry id in one spelling, so that exports and ratings agree. Others are kept."""
    if not value:
        return None
    if not isinstance(value, str):
        return f"{int(value):0{digits}x}"
    if _BASE64.fullmatch(value):
        value = base64.b64decode(value).hex()
    elif match := _HEX.fullmatch(value):
        value = match[1].lower()
    return str(value) if value.strip("0") else None


def trace_id(value: Any) -> str:
    if (found := hex_id(value, 32)) is None:
        raise ValueError("no trace id")
    return found
