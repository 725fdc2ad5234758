"""Which conversation an event belongs to, and what makes it the same event when it is read again.

Lakes hold these ids. Any change here would make an upgraded release add every event anew.
"""

import hashlib
from typing import Any, Final

import orjson

from nirboard.errors import UnreadableError
from nirboard.events import SESSION_FIELDS, USAGE_FIELDS, VERDICT_KINDS, Event

# An event's thread is its session id, unless its reader gives one that starts with one of these.
# An event on such a thread that has a `session_id` names the session for the whole thread.

#: Followed by a trace's id.
TRACE: Final = "trace:"

#: Followed by a digest of a request's messages through the first reply. The user is added later.
HISTORY: Final = "history:"

#: Followed by a digest of a record that is a whole conversation.
RECORD: Final = "record:"

#: Followed by nothing: the event belongs with the rest of its file, or its `source.thread`.
FILE: Final = "file:"

# With no thread and no session id, an event gets one of these.

#: Events that name only a user and a time. They are cut into sessions at long gaps.
USER: Final = "user:"

#: Events that name only a request. They join the session that made it.
REQUEST: Final = "request:"

#: Starts a `request_id` that names a line. Sessions that hold the same line are copies, and join.
COPY: Final = "copy:"

#: When several threads hold one request, it belongs to the first of these, after a session id.
CLAIMS: Final = (USER, FILE, RECORD, TRACE, HISTORY, REQUEST)

#: The hint on an event whose time is no part of its id, since lakes hold the event without it.
TIME_APART: Final = "time_apart"

#: The hint that holds the pseudonym of a user's address as it was spelt, where that is another one.
AS_SPELT: Final = "user_as_spelt"


def digest(*parts: Any) -> str:
    """Of JSON values, for a reader's threads and event ids. It is keyed before it is stored."""
    return hashlib.blake2b(
        orjson.dumps(parts, option=orjson.OPT_SORT_KEYS), digest_size=16
    ).hexdigest()


def thread_of(event: Event) -> str:
    if thread := event.thread or event.session_id:
        return thread
    rates_a_request = event.request_id and event.kind in VERDICT_KINDS
    if event.user_id and event.time is not None and not rates_a_request:
        return USER + event.user_id
    if event.request_id:
        return REQUEST + event.request_id
    raise UnreadableError("no session_id, request_id, or user_id with a time")


def essence(event: Event, *, unique_ids: bool = False) -> bytes:
    """What an event's id digests. It leaves out what is often filled in later, such as cost."""
    thread, time = thread_of(event), _time(event)
    if event.event_id is None and event.kind in ("meta", "usage"):  # these fields are all it says
        content = [getattr(event, name) for name in (*SESSION_FIELDS, *USAGE_FIELDS)]
        place = (time, event.seq, event.request_id, event.session_id, event.parent_id)
        return digest(thread, event.kind, place, event.model, event.text, content).encode()
    if event.event_id is None:
        return orjson.dumps((
            thread, event.kind, None, time, event.seq, event.request_id, event.text,
            event.model, event.tool, event.call_id, event.command, event.arguments,
            event.exit_code, event.is_error, event.value,
        ))  # fmt: skip
    head = (None if unique_ids else thread, event.kind, event.event_id)
    is_revisable = event.kind in VERDICT_KINDS  # an edited rating keeps its producer's id
    return orjson.dumps((*head, time, event.value) if is_revisable else head)


def content(event: Event) -> bytes:
    """What an event's revision digests: every field but its time and its ids in the lake."""
    apart = event.id, event.time, event.revision
    event.id, event.time, event.revision = 0, None, None
    try:
        return orjson.dumps(event, option=orjson.OPT_SORT_KEYS)
    finally:
        event.id, event.time, event.revision = apart


def can_recur(event: Event) -> bool:
    """Whether an identical line in the same source is a second event rather than a copy.

    A person may well say "continue" twice; with no id, time or seq, the two lines are equal.
    """
    return event.event_id is None and _time(event) is None and event.seq is None


def _time(event: Event) -> int | None:
    return None if event.hints and TIME_APART in event.hints else event.time
