"""The event: what every log format is decoded into, and what the lake stores."""

from __future__ import annotations

from dataclasses import dataclass
from operator import attrgetter
from typing import Final

#: What the person, the model and its tools did.
CONVERSATION_KINDS: Final = ("user", "assistant", "tool_call", "tool_result", "interrupt")

#: Kinds that a model produced.
REPLY_KINDS: Final = ("assistant", "tool_call")

#: Kinds that judge a session rather than take part in it.
VERDICT_KINDS: Final = ("feedback", "outcome")

#: Kinds whose place among the others does not matter. `meta` holds only session-level fields.
ASIDE_KINDS: Final = (*VERDICT_KINDS, "meta")

#: `usage` is one model call's bill, for formats that do not put it on a single message.
KINDS: Final = (*CONVERSATION_KINDS, *VERDICT_KINDS, "api_error", "usage", "meta")

#: The kind of the text-free row that stands for a record that could not be read.
REJECTED: Final = "rejected"

#: Stands for a readable record with nothing in it for us. It is counted, and never stored.
IGNORED: Final = "ignored"

#: The `reason` on the `usage` event of a request whose messages its logger left out.
UNLOGGED: Final = "body not logged"

#: The hint on the failure of a trial that has no verdict. A verdict that comes later replaces it.
UNJUDGED: Final = "unjudged"

#: The `reason` on an event of which a cost or a count of tokens could not be read.
BAD_COST: Final = "cost unreadable"
BAD_TOKENS: Final = "tokens unreadable"

#: Fields that describe a whole session, on whichever of its events they stand.
SESSION_FIELDS: Final = (
    "user_id", "assigned_model", "probability", "task_id", "scenario", "track", "attributes",
)  # fmt: skip

USAGE_FIELDS: Final = (
    "input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens", "cost_usd",
)  # fmt: skip

TRACKS: Final = ("live", "shadow", "benchmark")

_usage_of: Final = attrgetter(*USAGE_FIELDS)
_NO_USAGE: Final = (None,) * len(USAGE_FIELDS)

#: The hint on a call that a script made. The script is the tool call, and this a part of it.
SCRIPTED: Final = "scripted"

#: The hint on a script whose own calls follow it as events.
OPENED: Final = "opened"

#: The hint on a call that starts a shell command whose text the log does not give.
UNREAD: Final = "unread"

#: The hint on a turn whose words its logger left out. Nothing can be read from it, good or bad.
WITHHELD: Final = "withheld"

#: The session attribute that holds a replay's id.
REPLAY: Final = "replay"


@dataclass(slots=True, kw_only=True)
class Event:
    """One message, tool call, tool result, rating, verdict or failed model call.

    A reader fills the native fields (docs/reference/formats/events.md), and may add the next five.
    The rest is stamped on afterwards.
    """

    kind: str

    session_id: str | None = None
    user_id: str | None = None
    event_id: str | None = None
    request_id: str | None = None
    time: int | None = None  # microseconds since 1970-01-01 UTC
    seq: int | None = None

    text: str | None = None
    model: str | None = None
    tool: str | None = None
    call_id: str | None = None
    command: str | None = None
    arguments: str | None = None  # JSON if the producer gave a structure
    exit_code: int | None = None
    is_error: bool | None = None
    value: float | None = None

    input_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    cache_write_1h_tokens: int | None = None  # those of `cache_write_tokens` kept for an hour
    service_tier: str | None = None  # such as fast, priority, flex or batch; None is standard

    assigned_model: str | None = None
    probability: float | None = None
    task_id: str | None = None
    scenario: str | None = None
    track: str | None = None
    attributes: dict[str, str] | None = None

    thread: str | None = None  # see identity.py
    parent_id: str | None = None  # the session that `session_id` was forked from, and joins
    subagent: bool | None = None  # the work of an agent that the session's model started
    hints: dict[str, str] | None = None  # for the reader's `assemble`: ids and flags, never text
    reason: str | None = None  # why there is no content

    id: int = 0  # keyed digest, signed 64-bit
    revision: int | None = None  # keyed digest of all that was logged of it but its time
    format: str | None = None  # the reader that decoded it
    source: str | None = None  # the file or table it was first read from
    line: int | None = None  # its record's place there
    shape: str | None = None  # of a person's turn: a keyed digest of how it begins
    work: list[str] | None = None  # keyed ids of the commits, pushes and pull requests it tells of
    erased: bool | None = None  # its text is gone
    kept_signals: str | None = None  # JSON: what was found in that text
    part: int = 0  # its place among the events of that line
    ends_record: bool = False  # set on one event of each record, so that records can be counted

    @property
    def has_usage(self) -> bool:
        return _usage_of(self) != _NO_USAGE


@dataclass(frozen=True)
class Rejection:
    """The records that were unreadable for one reason, and the first place where it happened."""

    reason: str
    count: int
    source: str | None
    line: int | None
