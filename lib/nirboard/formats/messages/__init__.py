"""Chat messages in every dialect. Readers unwrap their envelope and leave the rest to this."""

from nirboard.formats.messages.dialects import message_events
from nirboard.formats.messages.history import each_once, events_of, exchange
from nirboard.formats.messages.parts import text_of
from nirboard.formats.messages.people import is_interrupt, typed_by_person
from nirboard.formats.messages.tools import tool_call
from nirboard.formats.messages.usage import billed_steps, service_tier, usage_fields
from nirboard.formats.messages.values import first, mapping, structure

__all__ = [
    "billed_steps",
    "each_once",
    "events_of",
    "exchange",
    "first",
    "is_interrupt",
    "mapping",
    "message_events",
    "service_tier",
    "structure",
    "text_of",
    "tool_call",
    "typed_by_person",
    "usage_fields",
]
