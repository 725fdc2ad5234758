"""What the log events of Claude Code and Codex have in common."""

from typing import Any, Final

from nirboard import identity
from nirboard.events import Event
from nirboard.formats.agents.context import context
from nirboard.formats.logs.envelopes import LogRecord
from nirboard.formats.messages import first
from nirboard.formats.spans.decoding import HARNESS_LOG

#: On a prompt: it is a slash command, which is a turn only if the model answers it.
COMMAND: Final = "slash_command"

#: On a call and its result: it is a script, whose own calls are logged too.
SCRIPT: Final = "script"

# Claude Code's `user.id` names an installation, so it comes last.
_USER = ("enduser.id", "user.account_uuid", "user.account_id", "user.email", "user.id")


def stamped(events: list[Event], log: LogRecord, *, harness: str, mode: Any) -> list[Event]:
    """Gives one record's events their session, user, time and ids."""
    known = log.resource | log.attributes
    attributes = context(harness, version=first(known, "app.version", "service.version"))
    for event in events:
        event.session_id = first(known, "session.id", "conversation.id")
        event.user_id = first(known, *_USER)
        event.time = event.time or log.time
        event.seq = log.attributes.get("event.sequence")
        event.event_id = identity.digest(event.call_id or log.digest())
        event.hints = {HARNESS_LOG: "true", **(event.hints or {})}
        event.attributes = attributes | ({"permission_mode": mode} if mode else {})
    return events


def tool_use(call: Event, result: Event, log: LogRecord) -> list[Event]:
    """A call is logged when it ends. It began as much earlier as it lasted."""
    call.call_id = result.call_id = call.call_id or log.digest()
    result.tool = call.tool
    if log.time and (lasted := log.attributes.get("duration_ms")):
        call.time = log.time - int(float(lasted) * 1000)
    return [call, result]
